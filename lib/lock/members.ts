// Which of an app's resources belong to a network: its own, the parts that the app has added to it, and what stands in it.
import { groupBy } from '../core/collections';
import { isNetworkPart } from '../judge/kinds';
import { consumerKind, placerOf, subnetsOf } from '../resources/consumers';
import { EXPORT, type Resource, USER_OF_SUBNETS } from '../resources/resource';
import { Resources } from '../resources/resources';
import * as types from '../resources/types';
import { linksIn } from '../resources/value';

/** What an app's part of a network must refer to, in order to be in it. */
const HOLDERS = [
  ...[types.VPC, types.SUBNET, types.ROUTE_TABLE, types.ACL],
  ...[types.GCE_NETWORK, types.GCE_SUBNET, types.GCE_ROUTER],
];
/** The parts that decide what a subnet reaches. An app's own firewalls guard its own hosts, and are not the network's. */
const PARTS = [
  ...[types.VPC_RANGE, types.SUBNET, types.ROUTE_TABLE, types.ROUTE, types.TABLE_ASSOCIATION, types.PEERING],
  ...[types.MAIN_TABLE_ASSOCIATION, types.ACL, types.ACL_RULE, types.ACL_ASSOCIATION, types.ENDPOINT],
  ...[types.INTERNET_GATEWAY, types.EGRESS_ONLY_GATEWAY, types.VPN_GATEWAY, types.GATEWAY_ATTACHMENT],
  ...[types.NAT_GATEWAY, types.TRANSIT_ATTACHMENT, types.ENDPOINT_ASSOCIATION],
  ...[types.GCE_SUBNET, types.GCE_ROUTE, types.GCE_ROUTER, types.GCE_NAT, types.GCE_PEERING],
];
/** An app's part brings these with it. A peering is in both of its networks, whichever makes it. */
const BROUGHT = [types.INTERNET_GATEWAY, types.VPN_GATEWAY, types.ELASTIC_IP];

/** Whether it only stands in a network, as a cluster or a load balancer does, and is no part of one. */
export function isOccupant(resource: Resource): boolean {
  const kind = consumerKind(resource);
  return resource.type === USER_OF_SUBNETS || (kind !== undefined && !types.isA(resource, ...PARTS));
}

/** The resources of a whole app, indexed once for all its networks. */
export class AppResources {
  private readonly resources: Resources;
  private readonly owned: Map<unknown, Resource[]>;
  /** The resources that no network makes, by each address and each subnet ID that they refer to. */
  private readonly users: Map<string, { user: Resource }[]>;

  /** `ownerOf` gives the network that makes a resource, if one does. */
  constructor(
    all: readonly Resource[],
    private readonly ownerOf: (resource: Resource) => object | undefined,
  ) {
    const isList = ({ type }: Resource): boolean => type === USER_OF_SUBNETS;
    this.resources = new Resources(all.filter((each) => !isList(each)));
    this.owned = groupBy(this.resources.all, ownerOf);
    const others = [...(this.owned.get(undefined) ?? []), ...all.filter((each) => isList(each) && !ownerOf(each))];
    const uses = others.flatMap((user) => this.referencesOf(user).map((used) => ({ user, used })));
    this.users = groupBy(uses, ({ used }) => used);
  }

  /** `subnetIds` are those of the network's subnets that were looked up. */
  public membersOf(network: object, subnetIds: readonly string[]): Resource[] {
    const members = new Set(this.owned.get(network)?.filter(({ type }) => isNetworkPart(type)));
    const usersOf = (key: string): Resource[] => this.users.get(key)?.map(({ user }) => user) ?? [];
    for (const id of subnetIds) usersOf(id).forEach((user) => isOccupant(user) && members.add(user));
    for (const member of members) {
      for (const user of usersOf(member.address)) if (this.joins(user, member)) members.add(user);
      if (isOccupant(member)) continue;
      for (const used of this.resources.usedBy(member))
        if (
          types.isA(used, types.PEERING) ||
          (types.isA(used, ...BROUGHT) && !this.ownerOf(member) && !this.ownerOf(used))
        )
          members.add(used);
    }
    // A resource that is understood needs no stand-in.
    const understood = new Set([...members].flatMap(({ type, address }) => (type === USER_OF_SUBNETS ? [] : address)));
    return [...members].filter(({ type, address }) => type !== USER_OF_SUBNETS || !understood.has(address));
  }

  private joins(user: Resource, member: Resource): boolean {
    if (user.type === EXPORT) return !isOccupant(member) || this.ownerOf(member) !== undefined;
    if (isOccupant(user)) return true;
    if (types.isA(user, types.SECURITY_GROUP_RULE))
      return this.resources.find(user.props.get('group_id', 'security_group_id'), user) === member;
    return types.isA(user, ...PARTS) && types.isA(member, ...HOLDERS);
  }

  private referencesOf(user: Resource): string[] {
    const { resources } = this;
    if (!isOccupant(user)) {
      const isWanted = user.type === EXPORT || types.isA(user, types.SECURITY_GROUP_RULE, ...PARTS);
      return isWanted ? linksIn(user.props.raw) : [];
    }
    const placer = placerOf(user, resources);
    if (placer && placer !== user) return [placer.address];
    return subnetsOf(user).flatMap(
      (subnet) => resources.find(subnet, user, ...types.GCE_SUBNET)?.address ?? subnet.text() ?? [],
    );
  }
}
