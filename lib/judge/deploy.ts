// A deploy: the resources before it and after it, and what the engine does to each.
import { distinct, groupBy, memoized } from '../core/collections';
import type { Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import { normal } from '../resources/value';

export interface Change {
  /** With `forget`, the resource leaves the stack or the state, and stays in the cloud. */
  readonly action: 'add' | 'change' | 'replace' | 'delete' | 'forget';
  readonly before?: Resource;
  readonly after?: Resource;
  /** The properties that differ. For a replacement, those that cause it. */
  readonly fields: readonly string[];
  /** The old resource goes last: after the new one is made, and after those that used it are updated. */
  readonly deletesLast?: boolean;
  /** A replacement leaves the old resource in the cloud. */
  readonly keepsOld?: boolean;
  /** A clause that says why, for a change that the engine does not show. */
  readonly reason?: string;
}

/** A change of a resource that is there both before and after. */
export type Update = Change & { readonly before: Resource; readonly after: Resource };

export interface Deploy {
  readonly engine: 'CloudFormation' | 'Terraform';
  readonly before: readonly Resource[];
  /** Without those that are forgotten. */
  readonly after: readonly Resource[];
  readonly changes: readonly Change[];
  /** The resources of which it cannot be told whether they change, or how. */
  readonly unsure: readonly Resource[];
  /** The replacements, and the moves of routes, that happen only if a value which is written in another way is another value. */
  readonly possible?: readonly Change[];
}

const ONLY_DESCRIBES = /^(tags|tagsall|(terraform|effective)?labels|description|timeouts)$/;

export function resourceOf({ before, after }: Change): Resource {
  return (after ?? before)!;
}

/** A deploy, indexed for the questions that the judge asks of it. */
export class Edit {
  public readonly before: Resources;
  /** What is in the cloud afterwards, whether it is still managed or not. */
  public readonly after: Resources;
  /** Without those that only change tags and descriptions. */
  public readonly changes: readonly Change[];
  public readonly engine: Deploy['engine'];
  private readonly byAddress: Map<string, Change>;
  private readonly actions = memoized<string, Set<Change['action']>>();
  private users?: Map<string, { user: Resource }[]>;
  private readonly uses = memoized<Resource, Resource[]>();
  private readonly mentions = memoized<Resource, Resource[]>();

  constructor({ engine, before, after, changes }: Deploy) {
    const forgotten = changes.filter(({ action }) => action === 'forget').map(resourceOf);
    this.engine = engine;
    this.before = new Resources(before);
    this.after = new Resources([...after, ...forgotten]);
    this.changes = changes.filter(
      ({ action, fields }) => action !== 'change' || fields.some((field) => !ONLY_DESCRIBES.test(normal(field))),
    );
    this.byAddress = new Map(this.changes.map((change) => [resourceOf(change).address, change]));
  }

  /** The changes in place and the replacements. */
  public get updates(): Update[] {
    return this.changes.filter((change): change is Update => Boolean(change.before && change.after));
  }

  /** Whether what the cloud has at this address is there both before and after. */
  public keeps(resource: Resource | undefined): boolean {
    return this.before.at(resource?.address) !== undefined && !this.destroys(resource);
  }

  /** A resource of either side has the same change. */
  public changeOf(resource: Resource | undefined): Change | undefined {
    return resource && this.byAddress.get(resource.address);
  }

  /** Whether what the cloud has at this address today is gone afterwards. */
  public destroys(resource: Resource | undefined): boolean {
    const change = this.changeOf(resource);
    return change?.action === 'delete' || (change?.action === 'replace' && !change.keepsOld);
  }

  /** Whether what the cloud has at an address afterwards is new. */
  public readonly creates = (address: string): boolean => {
    return ['add', 'replace'].includes(this.byAddress.get(address)?.action ?? '');
  };

  /** Those of `resources` that the deploy does something to in the cloud. */
  public changedAmong(resources: readonly Resource[]): Change[] {
    return distinct(resources.flatMap((each) => this.changeOf(each) ?? [])).filter(({ action }) => action !== 'forget');
  }

  /** Whether a resource that goes may be the same as one of its type that comes. */
  public mayRename({ action, before }: Change): boolean {
    return action !== 'replace' && this.actionsOn([before!.type]).has('add');
  }

  /** What the deploy does to any resource of some types. */
  public actionsOn(types: readonly string[]): Set<Change['action']> {
    const actions = (): Set<Change['action']> =>
      new Set(this.changes.flatMap((change) => (types.includes(resourceOf(change).type) ? change.action : [])));
    return this.actions(String(types), actions);
  }

  /** What refers to a resource before the deploy. */
  public usersOf({ address }: Resource): Resource[] {
    this.users ??= groupBy(
      this.before.all.flatMap((user) => this.mentionedBy(user).map((used) => ({ user, used }))),
      ({ used }) => used.address,
    );
    return (this.users.get(address) ?? []).map(({ user }) => user);
  }

  /** What a resource refers to before the deploy, or has a value worked out from. */
  public mentionedBy(resource: Resource): Resource[] {
    const before = this.before.at(resource.address);
    return before ? this.mentions(before, () => this.before.mentionedIn(before.props, before)) : [];
  }

  /** What a resource refers to before the deploy. */
  public usedBy(resource: Resource): Resource[] {
    const before = this.before.at(resource.address);
    return before ? this.uses(before, () => this.before.usedBy(before)) : [];
  }
}
