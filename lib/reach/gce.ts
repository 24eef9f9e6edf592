// What each range of a GCE subnet reaches, from VMs and pods that have no external address.
import { Cidr } from '../core/cidr';
import { groupBy, memoized } from '../core/collections';
import { membersBy } from '../resources/members';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_NAT, GCE_NETWORK, GCE_PEERING, GCE_PRIVATE_SERVICES, GCE_ROUTE, GCE_SUBNET } from '../resources/types';
import { Value } from '../resources/value';
import { type Destination, EVERYWHERE, INTERNET, ipv4Range, isOnInternet, toDestination } from './destination';
import { allowedPorts, type FilterRule } from './filters';
import { firewallsIn, rulesFor } from './firewalls';
import { Nats } from './gce-nats';
import { networkKey, rangesOf, type SubnetRange } from './gce-ranges';
import { Ports } from './ports';
import {
  ANY_SERVICE,
  behind,
  exitAt,
  nowhere,
  type NetworkPath,
  type Reach,
  reached,
  type Side,
  type SubnetReach,
  unknown,
} from './reach';
import { chooseRoute, type Route } from './routing';

export const GOOGLE_APIS = "Google's APIs";
/** Starts the name of a service that is another network. */
export const PEERED_NETWORK = 'the peered network ';

const NO_ACCESS = 'the subnet has Private Google Access off, and no Cloud NAT';
const NEXT_HOPS = ['next_hop_ip', 'next_hop_ilb', 'next_hop_instance', 'next_hop_vpn_tunnel'];
const DEFAULT_PRIORITY = 1000;
/** private.googleapis.com. A network with no default route reaches Google's APIs by a route to here. */
const PRIVATE_APIS = ipv4Range(Cidr.parse('199.36.153.8/32'));

/** What the subnets of one network share. */
interface Network {
  choose(to: Destination): ReturnType<typeof chooseRoute>;
  readonly destinations: readonly Destination[];
  readonly egressRules: readonly FilterRule[];
  readonly services: readonly [name: string, path: NetworkPath][];
}

export function gceReach(side: Side): Reach {
  const { resources } = side;
  const routesByNetwork = membersBy(resources, GCE_ROUTE, 'network', GCE_NETWORK);
  const connections = membersBy(resources, [...GCE_PEERING, ...GCE_PRIVATE_SERVICES], 'network', GCE_NETWORK);
  const firewalls = firewallsIn(resources);
  const [peerings, otherPeerings] = [resources, side.other].map((each) => new Peerings(each));
  const networks = memoized<string, Network>();

  const describeNetwork = (key: string | undefined, member: Resource): Network => {
    // A route with tags applies to only some VMs.
    const own = groupBy(routesByNetwork.of(key).map(toRoute), ({ props }) => props.get('tags').absent);
    const routes = [...(own.get(true) ?? []), ...defaultRoute(resources.at(key), member)];
    const perhaps = [...(own.get(false) ?? []), ...routesByNetwork.perhapsOf(key).map(toRoute)];
    const choices = memoized<string, ReturnType<typeof chooseRoute>>();
    const unplaced = connections.perhapsOf(key);
    return {
      choose: (to) => choices(`${to.key} ${to.cidr}`, () => chooseRoute(routes, perhaps, to)),
      destinations: [EVERYWHERE, ...[...routes, ...perhaps].map(({ destination }) => destination)],
      egressRules: rulesFor(firewalls.of(key), true),
      services: [
        [ANY_SERVICE, unplaced.length > 0 ? unknown(unplaced) : nowhere([])],
        ...connections.of(key).map((each) => toPeer(each, resources, peerings, otherPeerings)),
      ],
    };
  };

  const describe = (range: SubnetRange): SubnetReach => {
    const { subnet } = range;
    const key = networkKey(subnet, resources);
    const network = networks(key, () => describeNetwork(key, subnet));
    const viaNat = Nats.of(resources).pathFrom(range);
    const access = subnet.props.get('private_ip_google_access').flag(false);
    // A range that a NAT covers has Private Google Access whatever its subnet says.
    const toApis = access
      ? reached(undefined, [])
      : access === false
        ? { ...viaNat, obstacle: viaNat.obstacle && NO_ACCESS }
        : unknown([]);
    const apiPaths = [INTERNET, PRIVATE_APIS].map((to) =>
      pastEgressRules(follow(network, to, toApis, resources), network.egressRules, to),
    );
    const apis = { ...(apiPaths.find(({ end }) => end === 'reached') ?? apiPaths[0]), exit: undefined };
    return {
      ...range,
      network: key,
      profile: `${key ?? range.key} ${viaNat.end} ${viaNat.through.map(({ address }) => address)}`,
      isPublic: false,
      destinations: network.destinations,
      services: new Map([[GOOGLE_APIS, behind([subnet], apis)], ...network.services]),
      path: (to) => pastEgressRules(follow(network, to, viaNat, resources), network.egressRules, to),
    };
  };

  const ordinary = resources
    .ofType(...GCE_SUBNET)
    .filter(({ props }) => /^PRIVATE(_RFC_1918)?$/.test(props.get('purpose').text('PRIVATE') ?? 'PRIVATE'));
  const subnets = ordinary.flatMap(rangesOf).map(describe);
  const withSubnets = new Set(subnets.map(({ network }) => network));
  const serving = new Set(subnets.flatMap((each) => each.path(INTERNET).through));
  const elsewhere = resources
    .ofType(...GCE_ROUTE, ...GCE_PEERING, ...GCE_PRIVATE_SERVICES)
    .filter((each) => !withSubnets.has(networkKey(each, resources)));
  return { subnets, unplaced: [...elsewhere, ...resources.ofType(...GCE_NAT).filter((nat) => !serving.has(nat))] };
}

/** `viaGateway` is what becomes of traffic that is routed to the internet gateway. */
function follow(network: Network, to: Destination, viaGateway: NetworkPath, resources: Resources): NetworkPath {
  const { best, rivals } = network.choose(to);
  const through = [...(best ? [best] : []), ...rivals].map(({ resource }) => resource);
  if (rivals.length > 0) return unknown([...through, ...viaGateway.through]);
  if (!best) return nowhere([]);
  if (!best.props.get('next_hop_gateway').absent) return behind(through, isOnInternet(to) ? viaGateway : nowhere([]));
  const hop = best.props.get(...NEXT_HOPS);
  return reached(exitAt('gateway', hop, resources.find(hop, best.resource)), through);
}

function toRoute(resource: Resource): Route {
  const { props } = resource;
  const priority = props.get('priority').number(DEFAULT_PRIORITY);
  return { resource, props, priority, destination: toDestination(props.get('dest_range'), resource) };
}

/** The route to the internet that Google gives each network. One that is made elsewhere is taken to have kept it. */
function defaultRoute(network: Resource | undefined, subnet: Resource): Route[] {
  if (network?.props.get('delete_default_routes_on_create').flag(false)) return [];
  const props = new Value({ next_hop_gateway: 'default-internet-gateway' });
  return [{ resource: network ?? subnet, props, destination: EVERYWHERE, priority: DEFAULT_PRIORITY }];
}

/** A peering works once each network has one with the other. */
function toPeer(
  connection: Resource,
  resources: Resources,
  here: Peerings,
  otherSide: Peerings,
): [name: string, path: NetworkPath] {
  if (!GCE_PEERING.includes(connection.type)) return ['private services', reached(undefined, [connection])];
  const value = connection.props.get('peer_network');
  const peer = resources.find(value, connection, ...GCE_NETWORK);
  const name = PEERED_NETWORK + (peer ? nameOf(peer) : (value.text()?.split('/').at(-1) ?? `of ${nameOf(connection)}`));
  const [back, missing] = [here, otherSide].map((each) => each.from(here.endsOf(connection).reverse()));
  if (back || !missing) return [name, reached(undefined, back ? [connection, back] : [connection])];
  return [name, nowhere([connection, missing], 'the other network has no peering with this one')];
}

export class Peerings {
  private readonly byEnds: Map<string, Resource[]>;

  constructor(private readonly resources: Resources) {
    this.byEnds = groupBy(resources.ofType(...GCE_PEERING), (each) => this.endsOf(each).join('\n'));
  }

  /** The keys of its own network and of the other. */
  public endsOf(peering: Resource): (string | undefined)[] {
    return ['network', 'peer_network'].map((key) =>
      this.resources.keyOf(peering.props.get(key), peering, ...GCE_NETWORK),
    );
  }

  public from(ends: readonly (string | undefined)[]): Resource | undefined {
    return this.byEnds.get(ends.join('\n'))?.[0];
  }
}

/** Whatever no rule denies is allowed out. */
function pastEgressRules(path: NetworkPath, rules: readonly FilterRule[], to: Destination): NetworkPath {
  if (rules.length === 0 || path.end !== 'reached') return path;
  const implied = { ...rules[0], order: Infinity, allows: true, range: EVERYWHERE, protocol: 'all', ports: Ports.ALL };
  const outbound = allowedPorts([...rules, implied], to);
  const through = [...rules.map(({ resource }) => resource), ...path.through];
  if (!outbound) return unknown(through);
  return {
    ...path,
    outbound,
    through,
    obstacle: outbound.size === 0 ? 'a firewall rule denies the traffic' : undefined,
  };
}
