// Follows each route of an AWS subnet to its end.
import type { Cidr } from '../core/cidr';
import { memoized } from '../core/collections';
import { findSubnets } from '../resources/consumers';
import { type Members, membersBy } from '../resources/members';
import { linkTo, nameOf, type Resource } from '../resources/resource';
import {
  INSTANCE,
  isA,
  NAT_GATEWAY,
  NETWORK_INTERFACE,
  PEERING,
  SUBNET,
  TRANSIT_ATTACHMENT,
  VPC,
  VPC_RANGE,
} from '../resources/types';
import type { Value } from '../resources/value';
import { zoneOf } from '../resources/zones';
import { type Acl, Acls, destinationsIn, filtered, intoOwnSubnet, NAT_PORTS, textOfAcl } from './aws-acls';
import { Endpoints } from './aws-endpoints';
import { Attachments } from './aws-gateways';
import { isInternetGateway, RouteTables, type Table } from './aws-tables';
import { type Destination, EVERYWHERE, INTERNET, ipv4Range, isEverywhere, isOnInternet } from './destination';
import { Ports } from './ports';
import {
  behind,
  eitherOf,
  type Exit,
  exitAt,
  nowhere,
  type NetworkPath,
  type Reach,
  reached,
  type Side,
  type SubnetReach,
  udpThroughGateway,
  unknown,
} from './reach';
import { chooseRoute, type Route } from './routing';

/** The properties by which a route names where it leads. */
const TARGETS = [
  'nat_gateway_id',
  'transit_gateway_id',
  'vpc_peering_connection_id',
  'egress_only_internet_gateway_id',
  'egress_only_gateway_id',
  'vpc_endpoint_id',
  'gateway_id',
  'instance_id',
  'network_interface_id',
  'core_network_arn',
  'carrier_gateway_id',
  'local_gateway_id',
];
const OWN_ADDRESSES: Exit = { kind: 'hosts', name: "each host's own address", ids: [] };
const LOCAL: NetworkPath = { ...reached(undefined, [], Ports.ALL), end: 'local' };
/** NAT gateways can be in a row, and by mistake in a circle. */
const MOST_HOPS = 3;

/** Traffic on its way. `subnet` is the one whose table it is at. */
interface Hop {
  readonly subnet: Resource;
  readonly to: Destination;
  readonly count: number;
}

type Outline = Pick<SubnetReach, 'isPublic' | 'destinations' | 'filter'>;

export function awsReach(side: Side): Reach {
  return new AwsReach(side).reach();
}

class AwsReach {
  private readonly tables: RouteTables;
  private readonly acls: Acls;
  private readonly endpoints: Endpoints;
  private readonly attachments: Attachments;
  private readonly furtherRanges: Members<Resource>;
  private readonly filtersAtGateways: boolean;
  private readonly attachedSubnets: ReadonlySet<Resource | undefined>;
  private readonly profiles = memoized<string, Outline>();
  private readonly tablesOf = memoized<Resource, ReturnType<RouteTables['of']>>();
  private readonly aclsOf = memoized<Resource, Acl>();
  private readonly choices = memoized<string, ReturnType<typeof chooseRoute>>();

  constructor(private readonly side: Side) {
    this.tables = new RouteTables(side);
    this.acls = new Acls(side);
    this.endpoints = new Endpoints(side.resources, this.tables);
    this.attachments = new Attachments(side, (host, subnet) => this.inside(host, subnet));
    this.furtherRanges = membersBy(side.resources, VPC_RANGE, 'vpc_id', VPC);
    const homesOf = (types: readonly string[]): (Resource | undefined)[] =>
      side.resources.ofType(...types).flatMap((gateway) => findSubnets(gateway, side.resources));
    this.attachedSubnets = new Set(homesOf(TRANSIT_ATTACHMENT));
    this.filtersAtGateways = [...homesOf(NAT_GATEWAY), ...this.attachedSubnets].some(
      (home) => home && destinationsIn(this.acl(home)).some((range) => !isEverywhere(range)),
    );
  }

  public reach(): Reach {
    const subnets = this.side.resources.ofType(...SUBNET).map((subnet) => this.describe(subnet));
    return { subnets, unplaced: [...this.tables.unplaced(), ...this.acls.unplaced()] };
  }

  private describe(subnet: Resource): SubnetReach {
    const network = this.vpcOf(subnet);
    const { tables } = this.routing(subnet);
    const acl = this.acl(subnet);
    const hasIpv6 = !subnet.props.get('ipv6_cidr_block', 'ipv6_ipam_pool_id').absent;
    // The ACL of a NAT gateway's or an attachment's subnet can tell its clients apart, and an attachment bypasses its own.
    const isApart = this.filtersAtGateways || this.attachedSubnets.has(subnet);
    const place = isApart ? subnet.address : (zoneOf(subnet) ?? subnet.address);
    const profile = [network, place, hasIpv6, acl.isKnown, acl.resource?.address, ...tables.map(({ key }) => key)].join(
      '\n',
    );
    return {
      key: subnet.address,
      name: nameOf(subnet),
      subnet,
      cidr: subnet.props.get('cidr_block').cidr(),
      network,
      profile,
      ...this.profiles(profile, () => this.outline(tables, acl, network, hasIpv6)),
      services: this.endpoints.of(subnet, network),
      path: (to) =>
        to.form === 'ipv6' && !hasIpv6 ? nowhere([subnet]) : filtered(this.route({ subnet, to, count: 0 }), acl, to),
    };
  }

  private outline(tables: readonly Table[], acl: Acl, vpc: string | undefined, hasIpv6: boolean): Outline {
    const routes = tables.flatMap((table) => [...table.routes, ...table.perhaps]);
    const answers = tables.map((table) => this.tables.isPublic(table));
    const destinations = [
      ...destinationsIn(acl),
      EVERYWHERE,
      ...routes.map(({ destination }) => destination),
      ...routes.flatMap((route) => this.peerRanges(route, vpc)),
      ...this.rangesOf(vpc).flatMap((cidr) => (cidr ? ipv4Range(cidr) : [])),
    ];
    return {
      isPublic: answers.every((answer) => answer === answers[0]) ? answers[0] : undefined,
      destinations: destinations.filter(({ form }) => hasIpv6 || form !== 'ipv6'),
      filter: textOfAcl(acl),
    };
  }

  private route(hop: Hop): NetworkPath {
    const { subnet, to } = hop;
    const { tables, through } = this.routing(subnet);
    const isLocal = this.rangesOf(this.vpcOf(subnet)).some((range) => to.cidr && range?.contains(to.cidr));
    if (isLocal) return LOCAL;
    return behind(through, eitherOf(tables.map((table) => this.inTable(table, hop))));
  }

  private inTable({ key, routes, perhaps, isComplete }: Table, hop: Hop): NetworkPath {
    const { to } = hop;
    const { best, rivals } = this.choices(`${key} ${to.key} ${to.cidr}`, () => chooseRoute(routes, perhaps, to));
    const considered = [...(best ? [best] : []), ...rivals].map(({ resource }) => resource);
    // A table that is made elsewhere may have a narrower route than any that we see.
    if (rivals.length > 0 || (!isComplete && best?.destination.key !== to.key)) return unknown(considered);
    return best ? behind(considered, this.follow(best, hop)) : nowhere([]);
  }

  private follow({ props, resource }: Route, hop: Hop): NetworkPath {
    const { resources, other } = this.side;
    const key = TARGETS.find((each) => !props.get(each).absent);
    if (key === undefined || props.unknown) return unknown([]);
    const id = props.get(key);
    if (id.text() === 'local') return LOCAL;
    const types = key === 'vpc_peering_connection_id' ? PEERING : [];
    const paths = resources.candidates(id, resource, ...types).map((target) => {
      // It refers to a resource that a condition leaves out, or to one of a type that is not read.
      const isUnread = !target && id.unknown?.target !== undefined && !other.at(id.unknown.target);
      if (isUnread) return unknown([]);
      const missing = target ? undefined : other.find(id, resource, ...types);
      if (missing && !resources.at(missing.address)) return nowhere([missing], `${nameOf(missing)} does not exist`);
      return behind(target ? [target] : [], this.arrive(key, id, resource, target, hop));
    });
    return eitherOf(paths);
  }

  /** `id` is the value of the route's property `key`, and `target` is what it refers to, if that is here. */
  private arrive(key: string, id: Value, route: Resource, target: Resource | undefined, hop: Hop): NetworkPath {
    const { resources } = this.side;
    const { subnet, to } = hop;
    if (key === 'nat_gateway_id' && target) return this.throughNat(target, hop);
    if (key === 'nat_gateway_id') return isOnInternet(to) ? reached(exitAt('nat', id, target), []) : unknown([]);
    if (isA(target, INSTANCE, NETWORK_INTERFACE) && isOnInternet(to)) return this.throughNat(target!, hop);
    if (key.startsWith('egress_only')) return isOnInternet(to) ? reached(OWN_ADDRESSES, []) : nowhere([]);

    const vpc = this.vpcOf(subnet);
    const attached = (path: NetworkPath): NetworkPath =>
      this.attachments.onto(path, subnet, vpc, resources.keyOf(id, route));
    if (isInternetGateway(id, route, resources))
      return isOnInternet(to) ? attached(reached(OWN_ADDRESSES, [], Ports.ALL)) : nowhere([]);
    // It may be an internet gateway as well as a VPN gateway.
    if (key === 'gateway_id' && !target && id.unknown) return unknown([]);
    const path = reached(exitAt('gateway', id, target), [], isOnInternet(to) ? Ports.NONE : Ports.ALL);
    if (!isA(target, PEERING)) return attached(path);
    // A peering reaches the other VPC, and nothing beyond it.
    const ranges = this.rangesOf(this.peerOf(target!, vpc));
    return ranges.some((range) => !range || !to.cidr || range.contains(to.cidr)) ? path : nowhere([]);
  }

  /** `nat` is a NAT gateway, or an instance that serves as one. The traffic goes on by the table of its subnet. */
  private throughNat(nat: Resource, { subnet, to, count }: Hop): NetworkPath {
    const { resources } = this.side;
    const address = nat.props.get('allocation_id');
    const elasticIp = resources.find(address, nat);
    const exit = exitAt('nat', address, address.absent ? nat : elasticIp);
    const before = elasticIp ? [elasticIp] : [];
    const [home] = findSubnets(nat, resources);
    // NAT64 goes on over IPv4.
    const onwardTo = to.form === 'ipv6' ? INTERNET : to;
    const isPrivate = nat.props.get('connectivity_type').text() === 'private';
    if (!home) {
      const isRegional = nat.props.get('availability_mode').text() === 'regional';
      if (!isOnInternet(onwardTo)) return isRegional ? nowhere(before) : unknown(before);
      return isPrivate ? unknown(before) : reached(exit, before);
    }
    const [ownVpc, natVpc] = [subnet, home].map((each) => resources.at(this.vpcOf(each)));
    if (ownVpc && natVpc && ownVpc !== natVpc) return nowhere([], `${nameOf(nat)} is in another VPC`);
    if (count === MOST_HOPS) return nowhere([]);

    const acl = this.acl(home);
    const onward = filtered(this.route({ subnet: home, to: onwardTo, count: count + 1 }), acl, onwardTo, NAT_PORTS);
    if (onward.end === 'nowhere' && isOnInternet(onwardTo))
      return { ...onward, obstacle: `${nameOf(nat)} has no way to an internet gateway` };
    if (onward.end !== 'reached') return onward;
    const isDirect = onward.exit?.kind === 'hosts';
    if (isDirect && isPrivate) return nowhere(onward.through, `${nameOf(nat)} is private, and has no public address`);

    const entering = this.inside(home, subnet);
    if (entering.end === 'unknown') return unknown(onward.through);
    const shut = entering.inbound.size === 0 && `${nameOf(acl.resource!)} keeps the traffic from ${nameOf(nat)}`;
    return {
      ...behind(before, onward),
      exit: isDirect ? exit : onward.exit?.kind === 'gateway' ? translated(onward.exit, nat) : onward.exit,
      outbound: onward.outbound.and(entering.inbound),
      inbound: Ports.NONE,
      udp: udpThroughGateway(onward, entering),
      bypass: undefined,
      obstacle: onward.obstacle ?? (shut || undefined),
    };
  }

  /** What the ACL of `host` leaves of the traffic between a gateway in it and a subnet of its VPC. */
  private inside(host: Resource, subnet: Resource): NetworkPath {
    const range = subnet.props.get('cidr_block').cidr();
    return (host === subnet ? intoOwnSubnet : filtered)(LOCAL, this.acl(host), range ? ipv4Range(range) : INTERNET);
  }

  /** A route to a peering may be wider than the VPC that it reaches. */
  private peerRanges({ props, resource }: Route, vpc: string | undefined): Destination[] {
    const peering = this.side.resources.find(props.get('vpc_peering_connection_id'), resource, ...PEERING);
    return peering ? this.rangesOf(this.peerOf(peering, vpc)).flatMap((cidr) => (cidr ? ipv4Range(cidr) : [])) : [];
  }

  private peerOf(peering: Resource, vpc: string | undefined): string | undefined {
    const sides = ['vpc_id', 'peer_vpc_id'].map((key) => this.side.resources.keyOf(peering.props.get(key), peering));
    return sides.includes(vpc) ? sides.find((side) => side !== vpc) : undefined;
  }

  /** Each range that is unknown is undefined. */
  private rangesOf(vpc: string | undefined): (Cidr | undefined)[] {
    const further = this.furtherRanges
      .of(vpc)
      .filter(({ props }) => !props.get('cidr_block', 'ipv4_ipam_pool_id').absent);
    return [this.side.resources.at(vpc), ...further].map((each) => each?.props.get('cidr_block').cidr());
  }

  private vpcOf(subnet: Resource): string | undefined {
    return this.side.resources.keyOf(subnet.props.get('vpc_id'), subnet, ...VPC);
  }

  private routing(subnet: Resource): ReturnType<RouteTables['of']> {
    return this.tablesOf(subnet, () => this.tables.of(subnet));
  }

  private acl(subnet: Resource): Acl {
    return this.aclsOf(subnet, () => this.acls.of(subnet));
  }
}

/** The other side of the gateway sees the NAT's address, so this is another way out than the gateway alone. */
function translated({ kind, name, ids }: Exit, nat: Resource): Exit {
  return { kind, name: `${name} behind ${nameOf(nat)}`, ids: [[...ids, linkTo(nat)]] };
}
