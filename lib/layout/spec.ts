import { Cidr, overlapping } from '../core/cidr';
import { refuse } from '../core/findings';
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkKeys,
  checkList,
  checkSet,
  checkText,
  quote,
  type TextFormat,
} from '../core/input';
import { checkGceRegion, checkZones, checkZoneSubset, ZONE_LIMIT } from '../core/zones';
import { CLOUDS, holdsNodes } from './clouds';
import { checkInstanceType, type Instance, KUBELET_MAX_PODS, maxPodsOn } from './instance-types';
import { cannotAssociate, checkRange } from './range-faults';
import { checkTiers, defaultTiers, type TierContext, type TierSpec } from './tiers';
import type { AddressOptions, Cloud, HeldRange, NetworkLayoutProps, PodNetworking, Tier, Subnet } from './types';

const RESERVED_LIMIT = 100_000;
const RANGE_LIMIT = 50;

export const SUBNET_NAME: TextFormat = {
  pattern: /^[A-Za-z0-9][\w.-]{0,127}$/,
  rule: 'letters, digits, dots and hyphens',
  example: 'nodes-a',
};

export interface HeldBlock extends Omit<HeldRange, 'cidr'> {
  readonly cidr: Cidr;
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
  readonly tierKeys?: TierContext['tierKeys'];
  /** Whether something else made this subnet, and so chose its size. */
  readonly isAdopted?: (subnet: Subnet) => boolean;
  /** The advice that ends a refusal: how to replace these subnets on purpose, or with no names, the whole network. */
  readonly howToReplace?: (names?: readonly string[]) => string;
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

export function checkSpec(props: NetworkLayoutProps, context: PlanContext = {}): Spec {
  const cloud = checkChoice('cloud', props?.cloud, ['aws', 'gce'] as const);
  const ranges = checkRanges(cloud, props, context);
  const { zonalSubnets } = CLOUDS[cloud];
  const zones = zonalSubnets ? checkZones('zones', props.zones, props.region) : checkNoZones(props);
  const places = zonalSubnets ? zones : [checkGceRegion(props.region)];
  const tierContext: TierContext = { cloud, ranges, places, nameOf: namer(props, context), tierKeys: context.tierKeys };

  const listed = checkTiers(
    props.tiers ?? defaultTiers(cloud === 'gce' && props.podNetworking !== 'overlay'),
    tierContext,
  );
  const tiers = cloud === 'gce' && !context.hasProxySubnet ? withProxyRoom(listed, tierContext) : listed;
  checkNames(props, tiers);

  return {
    cloud,
    ranges,
    zones,
    nodeZones: checkNodeZones(props.nodeZones, zones, tiers),
    maxZones:
      props.maxZones === undefined ? undefined : checkInteger('maxZones', props.maxZones, zones.length, ZONE_LIMIT),
    tiers,
    ...checkCluster(cloud, props, tiers),
    ipv6: checkFlag('ipv6', props.ipv6),
    context,
  };
}

/** The props that mean the same whether the subnets are new or exist. */
export function checkCluster(
  cloud: Cloud,
  props: AddressOptions,
  tiers: readonly Pick<Tier, 'type'>[],
): Pick<Spec, 'obstacles' | 'podNetworking' | 'podsPerNode' | 'instance' | 'nodes'> {
  const hasPods = tiers.some((tier) => tier.type === 'pods');
  const choices = CLOUDS[cloud].podNetworking;
  const fallback = cloud === 'gce' && !hasPods ? 'overlay' : choices[0];
  const podNetworking = checkChoice('podNetworking', props.podNetworking ?? fallback, choices);
  if (podNetworking === 'alias' && !hasPods) {
    refuse('invalid-tier', 'podNetworking "alias" needs a tier of type "pods"; add one, or use "overlay"');
  }
  const { nodes, podsPerNode, instanceType } = checkKeys('capacity', props.capacity ?? {}, [
    'nodes',
    'podsPerNode',
    'instanceType',
  ]);
  if (instanceType !== undefined && cloud === 'gce')
    refuse(
      'invalid-value',
      `capacity.instanceType ${quote(instanceType)} has no meaning on GCE, where a node takes a range; remove it`,
    );
  const stated = instanceType === undefined ? undefined : checkInstanceType(instanceType);
  const instance = podNetworking === 'vpc-cni' ? stated : undefined;
  const usualPods = podNetworking === 'vpc-cni' ? 29 : KUBELET_MAX_PODS;
  const defaultPods = instance ? Math.min(maxPodsOn(instance, hasPods), KUBELET_MAX_PODS) : usualPods;
  return {
    obstacles: checkList('reserved', props.reserved ?? [], RESERVED_LIMIT, '["10.1.0.0/16"]').map(
      (text): HeldBlock => ({
        cidr: Cidr.parse(text, 'reserved range'),
        kind: 'reserved',
        reason: 'reserved',
      }),
    ),
    podNetworking,
    podsPerNode: checkInteger('capacity.podsPerNode', podsPerNode ?? defaultPods, 1, 1024),
    instance,
    nodes: nodes === undefined ? undefined : checkInteger('capacity.nodes', nodes, 1, 1_000_000),
  };
}

export function withTaken(spec: Spec, taken: readonly HeldBlock[]): Spec {
  return { ...spec, obstacles: spec.obstacles.concat(taken) };
}

function checkRanges(cloud: Cloud, props: NetworkLayoutProps, { inSharedVpc }: PlanContext): Cidr[] {
  const ranges = [checkRange(cloud, 'cidr', props.cidr)];
  for (const text of checkList('secondaryCidrs', props.secondaryCidrs ?? [], RANGE_LIMIT - 1, '["100.64.0.0/16"]')) {
    const cidr = checkRange(cloud, 'secondaryCidrs entry', text);
    const [clash] = overlapping([...ranges, cidr].map((range) => ({ cidr: range })));
    if (clash)
      refuse('overlap', `the network's ranges ${clash[0].cidr} and ${clash[1].cidr} overlap; make them disjoint`);
    const fault = CLOUDS[cloud].networkHasRanges && !inSharedVpc && cannotAssociate(cidr, ranges);
    if (fault) refuse('forbidden-range', `secondaryCidrs entry ${cidr} ${fault}`);
    ranges.push(cidr);
  }
  return ranges;
}

function checkNoZones(props: NetworkLayoutProps): string[] {
  for (const key of ['zones', 'nodeZones', 'maxZones'] as const) {
    if (props[key] !== undefined) {
      refuse(
        'invalid-value',
        `${key} ${quote(props[key])} has no meaning on GCE, where a subnet spans its region; remove it`,
      );
    }
  }
  return [];
}

function checkNodeZones(
  stated: readonly string[] | undefined,
  zones: readonly string[],
  tiers: TierSpec[],
): readonly string[] {
  const slots = tiers.filter(holdsNodes).flatMap((tier) => tier.slots);
  const withNodeSubnets = slots.length === 0 ? zones : zones.filter((zone) => slots.some((slot) => slot.zone === zone));
  if (stated === undefined) return withNodeSubnets;
  const nodeZones = checkZoneSubset('nodeZones', stated, zones);
  const withoutSubnet = nodeZones.find((zone) => !withNodeSubnets.includes(zone));
  if (withoutSubnet)
    refuse('invalid-zone', `nodeZones has "${withoutSubnet}", where no private or public tier is; add the zone to one`);
  return nodeZones;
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
  const fallback = tiers.some((tier) => tier?.name === 'proxy') ? 'proxy-only' : 'proxy';
  return tiers.find((tier) => tier?.type === 'proxy')?.name ?? fallback;
}

/** What a subnet is called in `subnetNames`, and by default in a layout. */
export function subnetKey(tier: { readonly name: string }, zone?: string): string {
  return zone === undefined ? tier.name : `${tier.name}-${zone}`;
}

function namer(props: NetworkLayoutProps, { nameOf = subnetKey }: PlanContext): TierContext['nameOf'] {
  const names = new Map(Object.entries(props.subnetNames ?? {}));
  return (tier, zone) => names.get(subnetKey(tier, zone)) ?? nameOf(tier, zone);
}

function checkNames(props: NetworkLayoutProps, tiers: TierSpec[]): void {
  if (props.subnetNames === undefined) return;
  const keys = tiers.flatMap((tier) => tier.slots.map((slot) => subnetKey(tier, slot.zone)));
  Object.values(checkKeys('subnetNames', props.subnetNames, keys)).forEach((name) =>
    checkText('subnet name', name, SUBNET_NAME),
  );
  checkSet(
    'subnetNames',
    tiers.flatMap((tier) => tier.slots.map((slot) => slot.name)),
    Infinity,
    SUBNET_NAME.example,
  );
}
