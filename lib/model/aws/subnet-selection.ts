// Which of a network's subnets a load balancer uses.
import { Cidr } from '../../core/cidr';
import { distinct } from '../../core/collections';
import { type Finding, type Path, refuse, refuseAt, warning } from '../../core/findings';
import { checkChoice, listOf } from '../../core/input';
import { isEdgeZone, zonesIn } from '../../core/zones';
import { CARRIER_RANGE, holdsNodes, isSmallForLoadBalancers, LOAD_BALANCER_PREFIX } from '../../layout/clouds';
import type { Subnet, TierType } from '../../layout/types';
import { CHOICE, type Choices } from '../choices';
import { type SubnetKind, subnetKind } from './live';
import type { LoadBalancerSubnets, NetworkModel, NetworkSubnet, Scheme } from './network';

export function isPublic(subnet: Pick<Subnet, 'type'>): boolean {
  return subnetKind(subnet) === 'Public';
}

/** The subnets of a zone that have one of `types`, in the order of `types`. */
export function subnetsIn(
  subnets: readonly NetworkSubnet[],
  zone: string,
  types: readonly TierType[],
): NetworkSubnet[] {
  return types.flatMap((type) => subnets.filter((subnet) => subnet.zone === zone && subnet.type === type));
}

/** The types of subnet that nodes are in. With no private or public subnet, they can only be in isolated ones. */
export function internalTypes(subnets: readonly Subnet[]): TierType[] {
  return subnets.some(holdsNodes) ? ['private', 'public'] : ['isolated'];
}

/** What a selection of subnets asks for by name. */
export interface NamedInSelection {
  readonly zone: boolean;
  readonly tier: boolean;
}

/** An idle zone and a pod tier must be asked for by name, so that nothing lands in them by default. */
export function isSelectable(
  { zone, type }: Pick<NetworkSubnet, 'zone' | 'type'>,
  nodeZones: readonly string[],
  named: NamedInSelection = { zone: false, tier: false },
): boolean {
  return (named.zone || nodeZones.includes(zone)) && (named.tier || type !== 'pods');
}

/** The pod subnets in the zones where `selected` has a private subnet. Those pods need the routes that their nodes get. */
export function podSubnetsBeside<T extends Pick<NetworkSubnet, 'zone' | 'type'>>(
  selected: readonly T[],
  all: readonly T[],
): T[] {
  const zones = zonesIn(selected.filter(({ type }) => type === 'private'));
  return all.filter(({ type, zone }) => type === 'pods' && zones.includes(zone));
}

/** Leaves out Local and Wavelength Zones, unless there are no others. */
export function withoutEdgeZones(zones: readonly string[]): readonly string[] {
  return zones.every(isEdgeZone) ? zones : zones.filter((zone) => !isEdgeZone(zone));
}

/** Other networks seldom have a route to 100.64.0.0/10, so the subnets there come last. */
export function routableFirst(subnets: readonly NetworkSubnet[]): NetworkSubnet[] {
  const isUnrouted = ({ cidr }: NetworkSubnet): number => Number(CARRIER_RANGE.contains(Cidr.parse(cidr)));
  return subnets.toSorted((a, b) => isUnrouted(a) - isUnrouted(b));
}

export function chooseLoadBalancerSubnets(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  choices: Choices,
  tiers: Readonly<Partial<Record<Scheme, string>>> = {},
): LoadBalancerSubnets {
  const choose = (scheme: Scheme): NetworkSubnet[] => {
    const stated = tiers[scheme] && tierInNodeZones(['loadBalancerTiers', scheme], tiers[scheme], subnets, nodeZones);
    return withoutEdgeZones(nodeZones).flatMap((zone) => {
      const candidates = stated
        ? stated.filter((subnet) => subnet.zone === zone)
        : subnetsIn(subnets, zone, typesFor(scheme, subnets));
      return choices.pickTier(CHOICE.loadBalancerTier(scheme, zone), candidates) ?? [];
    });
  };
  return { internal: choose('internal'), external: choose('external') };
}

/** The subnets of a tier that a prop names, for something that each node zone needs. */
export function tierInNodeZones(
  path: Path,
  tier: string,
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
): NetworkSubnet[] {
  checkChoice(path, tier, distinct(subnets.map((subnet) => subnet.tier)));
  return withoutEdgeZones(nodeZones).map(
    (zone) =>
      subnets.find((subnet) => subnet.tier === tier && subnet.zone === zone) ??
      refuseAt(path, 'no-subnet', `"${tier}" has no subnet in ${zone}, which has nodes`, 'give the tier that zone too'),
  );
}

/**
 * The subnets of an application load balancer, which needs two zones. With one node zone, it borrows an idle zone.
 * `otherFix` ends each refusal, for a caller that has a further fix to offer.
 */
export function applicationSubnets(
  network: NetworkModel,
  scheme: Scheme,
  otherFix = '',
  own = network.loadBalancerSubnets[scheme],
): readonly NetworkSubnet[] {
  const [{ zone, type, tier }] = own;
  const subnets =
    own.length > 1 || isEdgeZone(zone) ? own : [...own, ...idleSubnets(network, scheme, tier).slice(0, 1)];
  if (subnets.length < 2 && !isEdgeZone(zone)) {
    refuse(
      'needs-two-zones',
      `an application load balancer needs two zones, and the network has ${type === 'utility' ? 'public' : 'node'} subnets only in ${zone}`,
      `add a second zone to zones and keep nodeZones: ["${zone}"]${otherFix}`,
    );
  }
  const small = subnets.find(({ cidr }) => isSmallForLoadBalancers(Cidr.tryParse(cidr)));
  if (small) {
    refuse(
      'small-load-balancer-subnet',
      `${small.name} (${small.cidr}) is too small for an application load balancer, which needs ` +
        `/${LOAD_BALANCER_PREFIX} or larger`,
      `use a larger range or tier${otherFix}`,
    );
  }
  return subnets;
}

/** The idle zone of `multiZoneSubnets` comes first, since the lock keeps that choice. In it, `tier` does. */
function idleSubnets(
  { subnets, multiZoneSubnets, nodeZones }: NetworkModel,
  scheme: Scheme,
  tier: string,
): NetworkSubnet[] {
  const preferred = [...multiZoneSubnets, ...subnets];
  return withoutEdgeZones(zonesIn(preferred))
    .filter((zone) => !nodeZones.includes(zone))
    .flatMap((zone) => [
      ...subnets.filter((subnet) => subnet.zone === zone && subnet.tier === tier),
      ...subnetsIn(preferred, zone, typesFor(scheme, subnets)),
    ]);
}

function typesFor(scheme: Scheme, subnets: readonly Subnet[]): TierType[] {
  return scheme === 'internal' ? internalTypes(subnets) : ['utility', 'public'];
}

/** Warns of node zones that have no public subnet, where other zones have one. */
export function coverageFindings(subnets: readonly Subnet[], nodeZones: readonly string[]): Finding[] {
  const publicZones = zonesIn(subnets.filter(isPublic));
  const unreached = withoutEdgeZones(nodeZones).filter((zone) => !publicZones.includes(zone));
  if (publicZones.length === 0 || unreached.length === 0) return [];
  const idle = publicZones.filter((zone) => !nodeZones.includes(zone));
  const fix = `add a utility subnet in ${listOf(unreached)}`;
  return [
    warning(
      'nodes-without-load-balancer',
      `no internet-facing load balancer reaches the nodes in ${listOf(unreached)}, as there is no public subnet`,
      fix,
    ),
    ...(idle.length === 0
      ? []
      : [
          warning(
            'load-balancer-zone-without-nodes',
            `there is a public subnet in ${listOf(idle)} but there are no nodes, ` +
              'so a load balancer there has nothing to send to',
            `${fix}, and use that`,
          ),
        ]),
  ];
}

export function selectedSubnets({ subnets, nodeZones }: NetworkModel, kind: SubnetKind): NetworkSubnet[] {
  return subnets.filter((subnet) => subnetKind(subnet) === kind && isSelectable(subnet, nodeZones));
}
