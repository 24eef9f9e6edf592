// Routes to other networks, and the peerings that some of them go through.
import { Cidr } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { type Path, refuse, refuseAt } from '../../core/findings';
import { checkSubset, isToken } from '../../core/input';
import { zonesIn } from '../../core/zones';
import { holdsNodes } from '../../layout/clouds';
import type { LayoutRecord } from '../../layout/types';
import { checkNoEarlierBalancer, checkPeer, type NamedRanges } from '../connections';
import { type Link, namesIn, ResourceList, textOf } from '../resources';
import { isIpv6 } from './acl-rules';
import type { AwsPart, NetworkModel, NetworkSubnet, VpcFacts } from './network';
import type { AwsResource } from './resources';
import { tierInNodeZones } from './subnet-selection';
import type { NextHop } from './vpc';

/** A route to another network. */
export interface Route {
  /** What to reach: an IPv4 or IPv6 range, or the ID of a prefix list. A range may contain the VPC's own, which stays local. */
  readonly destination: string;
  /** What the traffic goes through. A new VPC is attached to a transit gateway or a VPN gateway. The last three must be in the VPC. */
  readonly kind: 'transit-gateway' | 'peering' | 'vpn-gateway' | 'nat-gateway' | 'instance' | 'internet-gateway';
  /** The ID of the gateway, the peering connection or the instance. */
  readonly id: string;
  /**
   * The tiers that get the route. Pod tiers get it with any tier that holds nodes.
   * @default - the tiers that hold nodes or pods
   * @minItems 1 @maxItems 64 @uniqueItems @whenEmpty mean every usual tier
   */
  readonly tiers?: readonly string[];
  /**
   * The zones whose subnets get the route.
   * @default - all zones
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
   */
  readonly zones?: readonly string[];
  /**
   * A tier to put a private NAT gateway in, in each node zone. The route's traffic then comes from that tier's addresses.
   * @default - the traffic keeps its addresses
   */
  readonly privateNat?: string;
}

export const ROUTE_PREFIXES: Readonly<Record<Route['kind'], string>> = {
  'transit-gateway': 'tgw',
  peering: 'pcx',
  'vpn-gateway': 'vgw',
  'nat-gateway': 'nat',
  instance: 'i',
  'internet-gateway': 'igw',
};
const INSIDE_THE_VPC: readonly Route['kind'][] = ['nat-gateway', 'instance', 'internet-gateway'];

export interface PlannedRoute extends Route {
  /** Those that route straight to its target. */
  readonly subnets: readonly NetworkSubnet[];
  /** By the subnet of each private NAT gateway, those that route through it. */
  readonly translated: ReadonlyMap<NetworkSubnet, readonly NetworkSubnet[]>;
}

/** Which subnets of a network can reach its peer. */
export interface PeerTiers {
  /**
   * This network's tiers that get routes to the peer. Pod tiers get them with any tier that holds nodes.
   * @default - every tier but the utility one
   * @minItems 1 @maxItems 64 @uniqueItems @whenEmpty mean every usual tier
   */
  readonly tiers?: readonly string[];
}

/** The options of `peerWith`. */
export interface PeeringOptions extends PeerTiers {
  /**
   * The same as `tiers`, for the peer. For a plain `IVpc`, they are subnet groups.
   * @default - every tier but the utility one; for a plain `IVpc`, its subnets that are not public, if it has any
   * @minItems 1 @maxItems 64 @uniqueItems @whenEmpty mean every usual tier
   */
  readonly peerTiers?: readonly string[];
  /**
   * The ranges of a plain `IVpc` to route to.
   * @default - its first range
   * @format ipv4-range @minItems 1 @maxItems 50 @uniqueItems
   */
  readonly peerCidrs?: readonly string[];
}

/** `exists` is false for a VPC that the next deploy makes. */
export function planRoutes(
  routes: readonly Route[] = [],
  subnets: readonly NetworkSubnet[],
  vpc: VpcFacts,
  nodeZones: readonly string[],
  exists: boolean,
): PlannedRoute[] {
  return routes.map((route, index) => {
    const destination = Cidr.tryParse(route.destination);
    const local = destination && vpc.ranges.find((range) => Cidr.parse(range).contains(destination));
    if (local) {
      const fault = `${route.destination} is inside the VPC's own ${local}, and AWS refuses that`;
      refuseAt(['routes', index, 'destination'], 'invalid-route', fault, 'name a range outside it');
    }
    if (!exists && INSIDE_THE_VPC.includes(route.kind) && !isToken(route.id)) {
      const fault = `leads to "${route.id}", which belongs to another VPC than this new one`;
      refuseAt(
        ['routes', index],
        'invalid-route',
        fault,
        'put the subnets in that VPC, or add the route once this one is deployed',
      );
    }
    const isDefault = (subnet: NetworkSubnet): boolean => holdsNodes(subnet) || subnet.type === 'pods';
    const ofTiers = subnetsOfTiers(['routes', index, 'tiers'], route.tiers, subnets, isDefault);
    checkSubset(['routes', index, 'zones'], route.zones, zonesIn(ofTiers));
    const chosen = ofTiers.filter(({ zone }) => route.zones?.includes(zone) ?? true);
    if (route.privateNat === undefined) return { ...route, subnets: chosen, translated: new Map() };

    const path = ['routes', index, 'privateNat'];
    const hosts = tierInNodeZones(path, route.privateNat, subnets, nodeZones);
    const clients = chosen.filter(({ tier }) => tier !== route.privateNat);
    if (clients.length === 0)
      refuseAt(
        path,
        'no-subnet',
        `"${route.privateNat}" is the only tier with this route, so nothing would use its gateways`,
        'name another in tiers, or remove privateNat',
      );
    const translated = groupBy(
      clients,
      ({ zone }) =>
        hosts.find((host) => host.zone === zone) ?? hosts.toSorted((a, b) => a.zone.localeCompare(b.zone))[0],
    );
    return { ...route, subnets: subnets.filter(({ tier }) => tier === route.privateNat), translated };
  });
}

export function isPrefixList(destination: string): boolean {
  return destination.startsWith('pl-');
}

/** A range has a slash of its own. */
export function destinationIn(routeKey: string): string {
  return /(pl-[^/]+|[^/]+\/\d+)$/.exec(routeKey)![0];
}

/** The argument of a route that has this destination, under either engine. */
export function destinationProperty(destination: string): string {
  if (isPrefixList(destination)) return 'destinationPrefixListId';
  return isIpv6(destination) ? 'destinationIpv6CidrBlock' : 'destinationCidrBlock';
}

function subnetsOfTiers(
  path: Path,
  tiers: readonly string[] | undefined,
  subnets: readonly NetworkSubnet[],
  isDefault: (subnet: NetworkSubnet) => boolean,
): NetworkSubnet[] {
  const known = [...new Set(subnets.map(({ tier }) => tier))];
  checkSubset(path, tiers, known);
  const chosen = subnets.filter((subnet) => tiers?.includes(subnet.tier) ?? isDefault(subnet));
  if (chosen.length === 0)
    refuseAt(path, 'no-subnet', 'is missing, so no subnet would get the route', `give some of ${known.join(', ')}`);
  return subnets.filter((subnet) => chosen.includes(subnet) || (subnet.type === 'pods' && chosen.some(holdsNodes)));
}

/** `attachments` has those of transit gateways, by ID. */
export function addConnections(
  resources: ResourceList<AwsResource>,
  routes: readonly PlannedRoute[],
  vpc: VpcFacts,
  attachments: ReadonlyMap<string, NonNullable<NextHop['dependsOn']>[number]>,
): void {
  for (const [index, { destination, kind, id, subnets, translated }] of routes.entries()) {
    const attachment =
      kind === 'vpn-gateway' && !vpc.live
        ? resources.add([], { kind: 'vpn-attachment', vpc: vpc.link, vpnGatewayId: id })
        : attachments.get(id);
    const hop = { target: { type: kind, id }, dependsOn: attachment && [attachment] };
    const path = ['routes', index, 'destination'];
    addRoutesTo(resources, destination, subnets, hop, path);
    for (const [{ link }, clients] of translated) {
      const gateway = resources.add(namesIn(link), { kind: 'private-nat-gateway', subnet: link });
      addRoutesTo(resources, destination, clients, { target: { type: 'nat-gateway', id: gateway } }, path);
    }
  }
}

/** Subnets that share a table get one route. */
function addRoutesTo(
  resources: ResourceList<AwsResource>,
  destination: string,
  subnets: readonly NetworkSubnet[],
  hop: NextHop,
  path?: Path,
): void {
  for (const [{ routeTable, name }] of groupBy(subnets, (subnet) => textOf(subnet.routeTable)).values()) {
    const names = [...namesIn(routeTable), destination];
    if (resources.has('route', names)) {
      const fix = 'remove one from routes, or give each its own tiers';
      if (path) refuseAt(path, 'invalid-route', `${destination} would be a second route there for subnet ${name}`, fix);
      refuse('invalid-route', `subnet ${name} would have two routes to ${destination}`, fix);
    }
    resources.add(names, { kind: 'route', routeTable, destination, ...hop });
  }
}

/** The other network, as one side of a peering knows it. It has `vpcId` on the side that asks, and `connectionId` on the other. */
export interface Peer extends NamedRanges, PeerTiers {
  /** Tells it from the network's other peers, in keys and IDs. */
  readonly key: string;
  readonly vpcId?: string;
  readonly region?: string;
  readonly ownerId?: string;
  readonly connectionId?: string;
  /** Whether this side has a resource that accepts the connection. CloudFormation accepts it from the side that asks. */
  readonly accepts?: boolean;
}

/** One network's side of a peering. */
export function planPeering(
  network: NetworkModel,
  name: string,
  peer: Peer,
): AwsPart & { connection: Link<'peering'> } {
  const { key, vpcId, region, ownerId, connectionId, accepts } = peer;
  checkNoEarlierBalancer(network.admitsPeers);
  checkPeer({ name, ranges: network.vpc.ranges }, network.peers ?? [], peer);
  const resources = new ResourceList(network.resources);
  const connection =
    connectionId === undefined
      ? resources.add([key], {
          kind: 'peering',
          vpc: network.vpc.link,
          peerVpcId: vpcId!,
          peerRegion: region,
          peerOwnerId: ownerId,
        })
      : accepts
        ? resources.add([key], { kind: 'peering-accepter', connectionId })
        : connectionId;
  const subnets = subnetsOfTiers(['tiers'], peer.tiers, network.subnets, ({ type }) => type !== 'utility');
  for (const range of peer.ranges)
    addRoutesTo(resources, range, subnets, { target: { type: 'peering', id: connection } });
  return {
    connection: connection as Link<'peering'>,
    peers: [{ name: peer.name, ranges: peer.ranges }],
    resources: resources.byKey,
    choices: {},
    findings: [],
  };
}

/** The ranges of a VPC that others reach, and those that only pods have. Pod ranges are often reused, and never routed. */
export function splitRanges(
  ranges: readonly string[],
  { subnets }: Pick<LayoutRecord, 'subnets'>,
): { routed: string[]; pods: string[] } {
  const isForPods = (range: string): boolean => {
    const inside = subnets.filter(({ cidr }) => cidr && Cidr.parse(range).contains(Cidr.parse(cidr)));
    return inside.length > 0 && inside.every(({ type }) => type === 'pods');
  };
  const pods = ranges.slice(1).filter(isForPods);
  return { routed: ranges.filter((range) => !pods.includes(range)), pods };
}
