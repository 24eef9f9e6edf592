// What a synth has emitted, as the resources that each network's lock entry stores.
import { AS_WRITTEN } from '../checks/assumptions';
import { readWithConsumers } from '../checks/readers/cloudformation';
import { subnetUsersInConfigs, subnetUsersInTemplates } from '../checks/readers/subnet-users';
import type { Template } from '../checks/readers/template';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import { groupBy } from '../core/collections';
import { fieldsOf } from '../core/source';
import { isNetworkPart } from '../judge/kinds';
import { AppResources, isOccupant } from '../lock/members';
import { reducedProps } from '../lock/reduce';
import { type Placed, rootOf, storeValue, withoutNumber } from '../lock/stored';
import { type Resource, USER_OF_SUBNETS } from '../resources/resource';
import { linksIn } from '../resources/value';
import type { Scope } from './scope';

/** A nested stack comes after its parent. */
export interface Output {
  readonly templates?: readonly Template[];
  readonly configs?: readonly Config[];
  /** True for a module, in which every resource is the network's. */
  readonly isOneNetwork?: boolean;
}

/** What tells a network's resources from the rest of the app. */
export interface Maker {
  /** The network's construct, and those that have added to it. */
  readonly scopes: readonly Scope[];
  /** The construct of each key of its model. */
  readonly constructs: readonly (readonly [key: string, construct: Scope])[];
  /** On AWS, each subnet's key, or its ID if it was looked up. */
  readonly subnets: readonly { readonly key: string; readonly isIsolated: boolean }[];
}

export class EmittedApp {
  /** The names of its top-level stacks. */
  public readonly stacks: ReadonlySet<string>;
  private readonly app: AppResources;
  private readonly owners: Map<string, Maker>;
  private readonly keys = new Map<string, string>();
  private readonly movedFrom: Map<string, { from: string }[]>;

  constructor({ templates = [], configs = [], isOneNetwork }: Output, makers: readonly Maker[]) {
    const named = withIds(templates);
    const lists = [...subnetUsersInTemplates(named), ...subnetUsersInConfigs(configs)];
    const resources = [...readWithConsumers(named, AS_WRITTEN), ...readConfigs(configs)];
    this.stacks = new Set([...templates, ...configs].map(({ stackName }) => rootOf(stackName!)));
    this.movedFrom = groupBy(configs.flatMap(movesIn), ({ to }) => to);

    this.owners = this.findOwners(resources, makers);
    const ownerOf = (resource: Resource): Maker | undefined =>
      isOneNetwork && isNetworkPart(resource.type) ? makers[0] : this.owners.get(resource.address);
    this.app = new AppResources([...resources, ...lists], ownerOf);
  }

  public storedOf(maker: Maker): Placed[] {
    const subnets = new Map(maker.subnets.map((subnet) => [subnet.key, subnet]));
    const members = this.app.membersOf(maker, [...subnets.keys()]);
    const addresses = new Set(members.map(({ address }) => address));
    const listed = ({ props }: Resource): object => {
      const own = props
        .all('subnets')
        .filter((each) => subnets.has(each.text()!) || addresses.has(each.unknown?.target ?? ''));
      const areIsolated = own.every(
        (each) => subnets.get(each.text() ?? this.keys.get(each.unknown!.target!)!)?.isIsolated,
      );
      // Isolated subnets hold databases, and a DB subnet group gains a subnet without harm.
      return { subnets: own.map(({ raw }) => raw), can_grow: areIsolated || undefined };
    };

    return members.map((member) => {
      const { type, at, address, stack, retainedOn } = member;
      const key = this.owners.get(address) === maker ? this.keys.get(address) : undefined;
      const refer = (other: string): string =>
        other.startsWith(`${stack} `) ? other.slice(stack.length + 1) : withoutNumber(other);
      const props = type === USER_OF_SUBNETS ? listed(member) : reducedProps(member, key !== undefined);
      const others = this.movedFrom.size > 0 ? linksIn(props).filter((link) => !addresses.has(link)) : [];
      const moved = [address, ...others].flatMap((to) =>
        this.formerAddresses(to).map((from) => [`@${refer(from)}`, `@${refer(to)}`] as const),
      );
      return {
        stack: withoutNumber(stack),
        id: refer(address),
        type,
        key,
        path: key ? undefined : at.construct,
        props: storeValue(props, refer),
        retainedOn: retainedOn?.length ? retainedOn : undefined,
        moved: moved.length > 0 ? moved : undefined,
      };
    });
  }

  /** By address. It also finds each resource's key: a construct stands for the first part of a network that is in it. */
  private findOwners(resources: readonly Resource[], makers: readonly Maker[]): Map<string, Maker> {
    const byPath = new Map<string, Maker>();
    const unmatched = new Map<string, string>();
    for (const maker of makers) {
      for (const { node } of maker.scopes) byPath.set(node.path, maker);
      for (const [key, { node }] of maker.constructs.toReversed()) {
        byPath.set(node.path, maker);
        unmatched.set(node.path, key);
      }
    }
    const owners = new Map<string, Maker>();
    for (const resource of resources.filter(({ type }) => isNetworkPart(type))) {
      const ids = resource.at.construct?.split('/') ?? [];
      const paths = ids.map((_, index) => ids.slice(0, ids.length - index).join('/'));
      const keyed = paths.slice(0, 2).find((path) => unmatched.has(path));
      if (keyed) this.keys.set(resource.address, unmatched.get(keyed)!);
      unmatched.delete(keyed!);
      const owner = byPath.get(paths.find((path) => byPath.has(path))!);
      if (owner && (keyed || !isOccupant(resource))) owners.set(resource.address, owner);
    }
    return owners;
  }

  private formerAddresses(address: string): string[] {
    const found = new Set([address]);
    for (const each of found) this.movedFrom.get(each)?.forEach(({ from }) => found.add(from));
    return [...found].slice(1);
  }
}

function withIds(templates: readonly Template[]): Template[] {
  const named = new Map<Template, Template>();
  const names = new Set<string | undefined>();
  templates.forEach((template, index) => {
    const { stackName, parent } = template;
    const home = parent && { ...parent, template: named.get(parent.template)! };
    const isNamesake = !parent && names.has(stackName);
    names.add(stackName);
    named.set(template, { ...template, id: isNamesake ? `${stackName}#${index}` : stackName, parent: home });
  });
  return [...named.values()];
}

function movesIn({ file, body }: Config): { from: string; to: string }[] {
  return [body.moved ?? []]
    .flat()
    .map(fieldsOf)
    .map(({ from, to }) => ({ from: `${file} ${from}`, to: `${file} ${to}` }));
}
