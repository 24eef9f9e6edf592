// Checked props, as the planner needs them.
import { Cidr } from '../core/cidr';
import { type Path, refuseAt } from '../core/findings';
import { checkDistinct, checkEach, checkKeys } from '../core/input';
import { CLOUDS, holdsNodes } from './clouds';
import { type Instance, instanceOfType, KUBELET_MAX_PODS, maxPodsOn } from './instance-types';
import { cannotAssociate } from './range-faults';
import { defaultTiers, type TierContext, type TierSpec, toTierSpec } from './tiers';
import type { AddressOptions, Cloud, HeldRange, NetworkLayoutProps, PodNetworking, Tier, Subnet } from './types';

export interface HeldBlock extends Omit<HeldRange, 'cidr'> {
  readonly cidr: Cidr;
  /** Another construct holds it as room to grow, and has no subnet there yet. */
  readonly isRoom?: boolean;
}

/** What a construct tells the planner, beyond the props of `NetworkLayout.plan`. */
export interface PlanContext {
  /** The network is someone else's, so `cidr` says only where to look for room. */
  readonly inSharedVpc?: boolean;
  /** Limits subnets with no stated size to a /20 or a /24, so that we do not fill someone else's VPC. */
  readonly capDefaultSizes?: boolean;
  /** kOps runs the cluster, and gives each node a /24 of an alias range. */
  readonly underKops?: boolean;
  /** The region has a proxy-only subnet already, so no room is held for one. */
  readonly hasProxySubnet?: boolean;
  readonly nameOf?: TierContext['nameOf'];
  /** Whether something else made this subnet, and so chose its size. */
  readonly isAdopted?: (subnet: Subnet) => boolean;
  /** The advice that ends a refusal: how to replace these subnets on purpose, or with no names, the whole network. */
  readonly howToReplace?: (names?: readonly string[]) => string;
  /** The command that carries a tier over to a new name. */
  readonly howToRename?: (from: string, to: string) => string;
  /** The command that frees the retired ranges. */
  readonly howToFree?: string;
}

/** Props that have been checked, with every default filled in. */
export interface Spec {
  readonly cloud: Cloud;
  /** The primary range comes first. */
  readonly ranges: readonly Cidr[];
  readonly zones: readonly string[];
  readonly nodeZones: readonly string[];
  readonly maxZones?: number;
  readonly tiers: readonly TierSpec[];
  readonly obstacles: readonly HeldBlock[];
  readonly podNetworking: PodNetworking;
  readonly podsPerNode: number;
  /** Present if the user states it, and pods get VPC addresses one by one. */
  readonly instance?: Instance;
  readonly nodes?: number;
  readonly ipv6: boolean;
  readonly context: PlanContext;
}

export function toSpec(props: NetworkLayoutProps, context: PlanContext = {}): Spec {
  const { cloud, zones = [], maxZones, ipv6 = false } = props;
  const ranges = networkRanges(props, context);
  const places = CLOUDS[cloud].zonalSubnets ? zones : [props.region!];
  const tierContext: TierContext = { cloud, ranges, places, nameOf: namer(props, context) };
  const listed = checkEach(
    props.tiers ?? defaultTiers(cloud === 'gce' && props.podNetworking !== 'overlay'),
    (tier, index) => toTierSpec(tier, props.tiers && ['tiers', index], tierContext),
  );
  const tiers = cloud === 'gce' && !context.hasProxySubnet ? withProxyRoom(listed, tierContext) : listed;
  checkNames(props, tiers);
  const nodeZones = chooseNodeZones(props.nodeZones, zones, tiers);
  return { cloud, ranges, zones, nodeZones, maxZones, tiers, ...toClusterSpec(cloud, props, tiers), ipv6, context };
}

/** The props that mean the same whether the subnets are new or exist. */
export function toClusterSpec(
  cloud: Cloud,
  { capacity = {}, reserved = [], ...props }: AddressOptions,
  tiers: readonly Pick<Tier, 'type'>[],
): Pick<Spec, 'obstacles' | 'podNetworking' | 'podsPerNode' | 'instance' | 'nodes'> {
  const hasPods = tiers.some((tier) => tier.type === 'pods');
  const { podNetworking = cloud === 'gce' && !hasPods ? 'overlay' : CLOUDS[cloud].podNetworking[0] } = props;
  if (podNetworking === 'alias' && !hasPods)
    refuseAt(['podNetworking'], 'invalid-tier', '"alias" needs a tier of type "pods"', 'add one, or use "overlay"');
  const { nodes, podsPerNode, instanceType } = capacity;
  const instance = podNetworking === 'vpc-cni' && instanceType ? instanceOfType(instanceType) : undefined;
  const usualPods = podNetworking === 'vpc-cni' ? 29 : KUBELET_MAX_PODS;
  return {
    obstacles: reserved.map((text) => ({ cidr: Cidr.tryParse(text)!, kind: 'reserved', reason: 'reserved' })),
    podNetworking,
    podsPerNode: podsPerNode ?? (instance ? Math.min(maxPodsOn(instance, hasPods), KUBELET_MAX_PODS) : usualPods),
    instance,
    nodes,
  };
}

export function pathOfRange({ ranges }: Spec, range: Cidr): Path {
  return range === ranges[0] ? ['cidr'] : ['secondaryCidrs', ranges.indexOf(range) - 1];
}

export function withTaken(spec: Spec, taken: readonly HeldBlock[]): Spec {
  return { ...spec, obstacles: spec.obstacles.concat(taken) };
}

/** The room that another construct holds can differ from one synth to the next, so it gives way to a subnet that is there. */
export function withoutRoomAt(spec: Spec, subnets: readonly Subnet[]): Spec {
  const givesWay = ({ isRoom, cidr }: HeldBlock): boolean =>
    isRoom === true && subnets.some((subnet) => cidr.overlaps(Cidr.parse(subnet.cidr)));
  return { ...spec, obstacles: spec.obstacles.filter((obstacle) => !givesWay(obstacle)) };
}

/** It refuses a further range that does not go with the first, which may come from a pool or a look-up. */
function networkRanges({ cloud, cidr, secondaryCidrs = [] }: NetworkLayoutProps, { inSharedVpc }: PlanContext): Cidr[] {
  const ranges = [Cidr.parse(cidr)];
  for (const [index, range] of secondaryCidrs.map((text) => Cidr.parse(text)).entries()) {
    const path = ['secondaryCidrs', index];
    const other = ranges.find((each) => each.overlaps(range));
    if (other) refuseAt(path, 'overlap', `${range} overlaps the network's range ${other}`, 'make them disjoint');
    const [fault, fix] = (CLOUDS[cloud].networkHasRanges && !inSharedVpc && cannotAssociate(range, ranges)) || [];
    if (fault) refuseAt(path, 'forbidden-range', `${range} ${fault}`, fix);
    ranges.push(range);
  }
  return ranges;
}

function chooseNodeZones(
  stated: readonly string[] | undefined,
  zones: readonly string[],
  tiers: TierSpec[],
): readonly string[] {
  const slots = tiers.filter(holdsNodes).flatMap((tier) => tier.slots);
  const withNodeSubnets = slots.length === 0 ? zones : zones.filter((zone) => slots.some((slot) => slot.zone === zone));
  const index = stated?.findIndex((zone) => !withNodeSubnets.includes(zone)) ?? -1;
  if (index >= 0)
    refuseAt(
      ['nodeZones', index],
      'invalid-zone',
      `"${stated![index]}" is where no private or public tier is`,
      'add the zone to one',
    );
  return withNodeSubnets.filter((zone) => stated?.includes(zone) ?? true);
}

/** Holds room for a proxy-only subnet from the start, since there may be none left later, and it cannot grow. */
function withProxyRoom(tiers: TierSpec[], tierContext: TierContext): TierSpec[] {
  const utility = tiers.find((tier) => tier.type === 'utility');
  if (!utility || tiers.some((tier) => tier.type === 'proxy')) return tiers;
  const proxy = { name: proxyTierName(tiers), type: 'proxy' } as const;
  return [
    ...tiers,
    { ...proxy, range: utility.range, slots: [{ name: tierContext.nameOf(proxy) }], grows: false, setAside: true },
  ];
}

/** The name of the proxy-only tier, or a default name if `tiers` has none. */
export function proxyTierName(tiers: readonly Pick<Tier, 'name' | 'type'>[]): string {
  const fallback = tiers.some((tier) => tier.name === 'proxy') ? 'proxy-only' : 'proxy';
  return tiers.find((tier) => tier.type === 'proxy')?.name ?? fallback;
}

/** What a subnet is called in `subnetNames`, and by default in a layout. */
export function subnetKey(tier: { readonly name: string }, zone?: string): string {
  return zone === undefined ? tier.name : `${tier.name}-${zone}`;
}

function namer(props: NetworkLayoutProps, { nameOf = subnetKey }: PlanContext): TierContext['nameOf'] {
  const names = new Map(Object.entries(props.subnetNames ?? {}));
  return (tier, zone) => names.get(subnetKey(tier, zone)) ?? nameOf(tier, zone);
}

function checkNames({ subnetNames }: NetworkLayoutProps, tiers: TierSpec[]): void {
  if (!subnetNames) return;
  const keys = tiers.flatMap((tier) => tier.slots.map((slot) => subnetKey(tier, slot.zone)));
  checkKeys(['subnetNames'], subnetNames, keys);
  checkDistinct(
    tiers.flatMap((tier) => tier.slots.map(({ name }) => name)),
    (index) => ['subnetNames', keys[index]],
  );
}
