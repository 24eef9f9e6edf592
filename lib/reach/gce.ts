// What each range of a GCE subnet reaches, from VMs and pods that have no external address.
import { groupBy, memoized } from '../core/collections';
import { membersBy } from '../resources/members';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_NAT, GCE_NETWORK, GCE_PEERING, GCE_PRIVATE_SERVICES, GCE_ROUTE, GCE_SUBNET } from '../resources/types';
import { Value } from '../resources/value';
import { type Destination, EVERYWHERE, INTERNET, isOnInternet, toDestination } from './destination';
import { allowedPorts, type FilterRule } from './filters';
import { firewallsIn, rulesFor } from './firewalls';
import { natCovers, natExit, networkKey, rangesOf, type SubnetRange } from './gce-ranges';
import { Ports } from './ports';
import {
  ANY_SERVICE,
  behind,
  exitAt,
  nowhere,
  type Path,
  type Reach,
  reached,
  type Side,
  type SubnetReach,
  unknown,
} from './reach';
import { chooseRoute, type Route } from './routing';

export const GOOGLE_APIS = "Google's APIs";

const NEXT_HOPS = ['next_hop_ip', 'next_hop_ilb', 'next_hop_instance', 'next_hop_vpn_tunnel'];
const DEFAULT_PRIORITY = 1000;
/** private.googleapis.com. A network with no default route reaches Google's APIs by a route to here. */
const PRIVATE_APIS = new Value('199.36.153.8/32');

export function gceReach(side: Side): Reach {
  const { resources } = side;
  const routesByNetwork = membersBy(resources, GCE_ROUTE, 'network', GCE_NETWORK);
  const connections = membersBy(resources, [...GCE_PEERING, ...GCE_PRIVATE_SERVICES], 'network', GCE_NETWORK);
  const natsByNetwork = groupBy(resources.ofType(...GCE_NAT), (nat) => networkKey(nat, resources));
  const firewalls = firewallsIn(resources);
  const peersOf = memoized<string, [string, Path][]>();

  const describe = (range: SubnetRange): SubnetReach => {
    const { subnet } = range;
    const network = networkKey(subnet, resources);
    const nats = [...(network ? (natsByNetwork.get(network) ?? []) : []), ...(natsByNetwork.get(undefined) ?? [])];
    const viaNat = throughNat(range, network ? nats : resources.ofType(...GCE_NAT), resources);

    // A route with tags applies to only some VMs.
    const own = groupBy(routesByNetwork.of(network).map(toRoute), ({ props }) => props.get('tags').absent);
    const routes = [...(own.get(true) ?? []), ...defaultRoute(resources.at(network), subnet)];
    const perhaps = [...(own.get(false) ?? []), ...routesByNetwork.perhapsOf(network).map(toRoute)];
    const route = (to: Destination, viaGateway: Path): Path => {
      const { best, rivals } = chooseRoute(routes, perhaps, to);
      const through = [...(best ? [best] : []), ...rivals].map(({ resource }) => resource);
      if (rivals.length > 0) return unknown([...through, ...viaGateway.through]);
      if (!best) return nowhere([]);
      const hop = best.props.get(...NEXT_HOPS);
      if (!best.props.get('next_hop_gateway').absent)
        return behind(through, isOnInternet(to) ? viaGateway : nowhere([]));
      return reached(exitAt('gateway', hop, resources.find(hop, best.resource)), through);
    };

    const egress = rulesFor(firewalls.of(network), true);
    const access = subnet.props.get('private_ip_google_access').flag(false);
    // A range that a NAT covers has Private Google Access whatever its subnet says.
    const toApis = access ? reached(undefined, []) : access === false ? viaNat : unknown([]);
    const apiPaths = [INTERNET, toDestination(PRIVATE_APIS, subnet)].map((to) => route(to, toApis));
    return {
      ...range,
      network,
      isPublic: false,
      destinations: [EVERYWHERE, ...[...routes, ...perhaps].map(({ destination }) => destination)],
      services: new Map([
        [
          ANY_SERVICE,
          connections.perhapsOf(network).length > 0 ? unknown(connections.perhapsOf(network)) : nowhere([]),
        ],
        [
          GOOGLE_APIS,
          behind([subnet], { ...(apiPaths.find(({ end }) => end === 'reached') ?? apiPaths[0]), exit: undefined }),
        ],
        ...peersOf(network, () => connections.of(network).map((each) => toPeer(each, side))),
      ]),
      path: (to) => pastEgressRules(route(to, viaNat), egress, to),
    };
  };

  const ordinary = resources
    .ofType(...GCE_SUBNET)
    .filter(({ props }) => /^PRIVATE(_RFC_1918)?$/.test(props.get('purpose').text('PRIVATE') ?? 'PRIVATE'));
  const subnets = ordinary.flatMap(rangesOf).map(describe);
  const networks = new Set(subnets.map(({ network }) => network));
  const serving = new Set(subnets.flatMap((each) => each.path(INTERNET).through));
  const elsewhere = resources
    .ofType(...GCE_ROUTE, ...GCE_PEERING, ...GCE_PRIVATE_SERVICES)
    .filter((each) => !networks.has(networkKey(each, resources)));
  return { subnets, unplaced: [...elsewhere, ...resources.ofType(...GCE_NAT).filter((nat) => !serving.has(nat))] };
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

function throughNat(range: SubnetRange, nats: readonly Resource[], resources: Resources): Path {
  const byAnswer = groupBy(nats, (nat) => natCovers(nat, range, resources));
  const [nat] = byAnswer.get(true) ?? [];
  if (!nat)
    return byAnswer.has(undefined) ? unknown(byAnswer.get(undefined)!) : nowhere([], 'no Cloud NAT covers the range');
  const { exit, addresses } = natExit(nat, resources);
  return reached(exit, [nat, ...addresses]);
}

/** A peering works once each network has one with the other. */
function toPeer(connection: Resource, { resources, other }: Side): [name: string, path: Path] {
  if (!GCE_PEERING.includes(connection.type)) return ['private services', reached(undefined, [connection])];
  const value = connection.props.get('peer_network');
  const peer = resources.find(value, connection, ...GCE_NETWORK);
  const name = `the peered network ${peer ? nameOf(peer) : (value.text()?.split('/').at(-1) ?? `of ${nameOf(connection)}`)}`;
  const [back, missing] = [resources, other].map((side) => peeringBack(connection, resources, side));
  if (back || !missing) return [name, reached(undefined, back ? [connection, back] : [connection])];
  return [name, nowhere([connection, missing], 'the other network has no peering with this one')];
}

/** The peering of the other network, in `side`. `peering` itself is in `resources`. */
export function peeringBack(peering: Resource, resources: Resources, side = resources): Resource | undefined {
  const ends = (each: Resource, among: Resources): (string | undefined)[] =>
    ['network', 'peer_network'].map((key) => among.keyOf(each.props.get(key), each, ...GCE_NETWORK));
  const wanted = ends(peering, resources).reverse().join('\n');
  return side.ofType(...GCE_PEERING).find((each) => ends(each, side).join('\n') === wanted);
}

/** Whatever no rule denies is allowed out. */
function pastEgressRules(path: Path, rules: readonly FilterRule[], to: Destination): Path {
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
