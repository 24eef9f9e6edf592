// The form of a cloud's change rules: one row for each kind of resource. changes.ts works out the rest from them.
import type { FindingId } from '../core/catalogue';
import type { Finding } from '../core/findings';
import type { ResourceBase } from './resources';
import { digestIfLong, type Fields, type Recorded, shorten, type Snapshot } from './snapshot';

/** What a deploy does to one resource. `change` is an update in place. */
export interface Change {
  readonly key: string;
  readonly action: 'add' | 'change' | 'replace' | 'delete';
  readonly before?: Recorded;
  readonly after?: Recorded;
  /** The fields that differ, or that refer to a resource which is replaced. */
  readonly fields: readonly string[];
}

/** A change of a resource that may be deployed. */
export type ChangeOfExisting = Change & { readonly before: Recorded };

export interface ChangeRule<Resource = never> {
  /** What a message calls the resource. `names` are those in its key. */
  title(fields: Fields, names: readonly string[]): string;
  /** What the lock keeps of the resource, if not all its fields. If this returns undefined, the lock keeps nothing. */
  record?(resource: Resource): object | undefined;
  /** The fields whose change replaces the resource. Any other field is updated in place. */
  readonly replacedBy?: readonly string[];
  /** For a field of `replacedBy`: the changes that are made in place after all. */
  readonly inPlace?: Readonly<Record<string, (from: unknown, to: unknown) => boolean>>;
  /** The fields that the functions of this row read. They are recorded in full, however long. */
  readonly reads?: readonly string[];
  /** Why the cloud refuses a change, with steps that work. `all` has every change of the deploy, by key. */
  refusal?(change: Change, all: ReadonlyMap<string, Change>): Finding | undefined;
  /** What the resource holds that no other may hold at the same time. */
  holds?(fields: Fields, snapshot: Snapshot, key: string): readonly Holding[];
  /** What is lost when the resource is deleted or replaced. A kind with none can go without harm. */
  readonly loss?: Loss;
  /** The traffic that any change of the resource cuts or lets in. traffic.ts makes these findings. */
  traffic?(change: Change, title: string, edit: Edit): readonly Finding[];
}

/** A whole network, before and after a deploy. */
export interface Edit {
  readonly before: Snapshot;
  readonly after: Snapshot;
}

export interface Holding {
  /** What it is, for a message. Two holdings clash if this text is equal, or if both have a range and those overlap. */
  readonly what: string;
  readonly range?: string;
  /** If it is unique only within something, what that is. Holdings within different things never clash. */
  readonly within?: string;
  /** Set if it is itself a resource of the model. Once that is replaced, the new one is another thing. */
  readonly key?: string;
  /** The edit that frees it. It completes the sentence "First …". */
  readonly release: string;
}

export interface Loss {
  /** The id of the finding. */
  readonly id: FindingId;
  /** The whole message, or undefined if this change does no harm. It is also asked about an update in place. */
  message(change: ChangeOfExisting, title: string, edit: Edit): string | undefined;
  /** The fields that refer to what this resource is a part of. If the loss of that is reported, this one is left out. */
  readonly partOf?: readonly string[];
}

/** What deploys a network. */
export type Engine = 'CloudFormation' | 'Terraform';

export interface ChangeRules {
  readonly engine: Engine;
  /** Whether it deletes a resource before it creates the replacement, and before it updates whatever used that resource. */
  readonly deletesFirst: boolean;
  /** Fields that are left out of every kind, since the lock guards them elsewhere or they can change freely. */
  readonly unrecorded: readonly string[];
  readonly kinds: Readonly<Record<string, ChangeRule>>;
}

/** A row for each kind of `Resource`, so that a new kind does not compile until it has one. */
export type RulesFor<Resource extends ResourceBase> = {
  readonly [Kind in Resource['kind']]: ChangeRule<Extract<Resource, { kind: Kind }>>;
};

/** The usual loss: the resource is deleted or replaced, and `effect` says what that does. */
export function lossOf(id: FindingId, effect: string, partOf?: readonly string[]): Loss {
  return { id, partOf, message: (change, title) => lossText(effect, change, title) };
}

export function lossText(effect: string, { action }: Change, title: string): string | undefined {
  return action === 'change' ? undefined : `the next deploy ${action}s ${title}, so ${effect}`;
}

/** The loss of a subnet, or on GCE of a secondary range. */
export const SUBNET_LOSS: Loss = {
  id: 'subnet-removed',
  message: ({ action }, title) =>
    ({
      delete: `${title} is removed, and the next deploy deletes it`,
      replace: `the next deploy replaces ${title}, and whatever runs in it`,
    })[action as string],
};

export function rangeHolding(cidr: unknown, release: string): Holding {
  return { what: `the range ${cidr}`, range: String(cidr), release };
}

/** What the lock keeps of some resources, by key. `nameToken` is told the key of the resource that has the token. */
export function recordAll(
  { kinds, unrecorded }: ChangeRules,
  resources: Readonly<Record<string, ResourceBase>>,
  nameToken: (token: string, key: string) => string,
): Record<string, Fields> {
  const records = Object.entries(resources).flatMap(([key, resource]) => {
    const { record = (whole: object): object => whole, replacedBy = [], reads = [] } = kinds[resource.kind];
    const kept = record(resource as never);
    if (!kept) return [];
    const fields = Object.entries(shorten(kept, (token) => nameToken(token, key)))
      .filter(([name]) => name !== 'kind' && !unrecorded.includes(name))
      .map(([name, value]) => [name, [...replacedBy, ...reads].includes(name) ? value : digestIfLong(value)]);
    return [[key, Object.fromEntries(fields)]];
  });
  return Object.fromEntries(records);
}
