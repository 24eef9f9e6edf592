// How many addresses a node takes, and so how many nodes a layout holds.
import { Cidr } from '../core/cidr';
import { type Finding, refuseAt, warningAt } from '../core/findings';
import { holdsNodes, isSecondaryRange, prefixForHosts, usableAddresses } from './clouds';
import { addressesForPods, type Instance, maxPodsOn, usualInstance } from './instance-types';
import type { Spec } from './spec';
import type { Slot, TierSpec } from './tiers';
import type { Subnet, TierType } from './types';

/** A delegated prefix is a /28. A subnet's first and last /28 cannot be delegated, since AWS keeps 5 addresses in them. */
const PREFIX_SIZE = 16;
const UNDELEGATABLE = 2 * PREFIX_SIZE - 5;

/** kOps gives each node a /24 of an alias range, however few pods it runs. */
export const KOPS_ADDRESSES_PER_NODE = 256;

/** Under kubenet each node takes a route. A table holds 500 by default, and two are the local route and the default one. */
const KUBENET_NODES = 498;

export interface Cluster extends Pick<Spec, 'podNetworking' | 'podsPerNode' | 'instance' | 'nodeZones'> {
  readonly underKops?: boolean;
}

export interface Ceiling extends Pick<Spec, 'podNetworking' | 'podsPerNode'> {
  readonly maxNodes: number;
  readonly instanceType?: string;
}

function podAddresses({ podNetworking, podsPerNode, instance, underKops }: Cluster, hasPodSubnets: boolean): number {
  switch (podNetworking) {
    case 'overlay':
    case 'kubenet':
      return 0;
    // With no instance type, sizes rest on an estimate: an address a pod, and one for each further interface.
    // A change to it would move subnets.
    case 'vpc-cni':
      return instance
        ? addressesForPods(instance, podsPerNode, hasPodSubnets)
        : podsPerNode + Math.ceil(podsPerNode / 30) - 1;
    // The CNI keeps one prefix spare.
    case 'vpc-cni-prefix':
      return PREFIX_SIZE * (Math.ceil(podsPerNode / PREFIX_SIZE) + 1);
    case 'alias':
      return underKops ? KOPS_ADDRESSES_PER_NODE : aliasAddresses(podsPerNode);
  }
}

/** GKE gives a node twice the addresses that its pods need, rounded up to a power of two. */
export function aliasAddresses(podsPerNode: number): number {
  return 2 ** (Math.ceil(Math.log2(podsPerNode)) + 1);
}

/** The addresses that one node takes from a subnet of this type, and those that no node can use. */
function cost(cluster: Cluster, type: TierType, hasPodSubnets: boolean): { perNode: number; overhead: number } {
  const pods = (hasPodSubnets ? type === 'pods' : holdsNodes({ type })) ? podAddresses(cluster, hasPodSubnets) : 0;
  return {
    perNode: pods + (holdsNodes({ type }) ? 1 : 0),
    overhead: pods > 0 && cluster.podNetworking === 'vpc-cni-prefix' ? UNDELEGATABLE : 0,
  };
}

/** How many nodes really fit, and what that assumes. Sizing knows only what the props state, so it can expect more. */
export function ceilingOf(cluster: Cluster, subnets: readonly Subnet[], underKops?: boolean): Ceiling {
  const { podNetworking, podsPerNode } = cluster;
  const assumed = (): Instance =>
    usualInstance(
      podsPerNode,
      subnets.some(({ type }) => type === 'pods'),
    );
  const instance = podNetworking === 'vpc-cni' ? (cluster.instance ?? assumed()) : undefined;
  return {
    maxNodes: Math.min(
      maxNodesIn({ ...cluster, instance, underKops }, subnets),
      podNetworking === 'kubenet' ? KUBENET_NODES : Infinity,
    ),
    podsPerNode,
    podNetworking,
    ...(instance && { instanceType: instance.name }),
  };
}

function maxNodesIn(cluster: Cluster, subnets: readonly Subnet[]): number {
  const places = subnets.some((subnet) => subnet.zone !== undefined) ? cluster.nodeZones : [undefined];
  return places.reduce((total, zone) => {
    const here = subnets.filter((subnet) => subnet.zone === zone);
    const pods = podAddresses(cluster, true) > 0 ? here.filter((subnet) => subnet.type === 'pods') : [];
    const nodesIn = (group: readonly Subnet[]): number =>
      group.reduce((sum, { type, usableAddresses = 0 }) => {
        const { perNode, overhead } = cost(cluster, type, pods.length > 0);
        return sum + Math.max(0, Math.floor((usableAddresses - overhead) / perNode));
      }, 0);
    return total + Math.min(nodesIn(here.filter(holdsNodes)), pods.length > 0 ? nodesIn(pods) : Infinity);
  }, 0);
}

/** The tiers that share a capacity with this one, itself included: all that hold nodes, or all of its type. */
export function tiersLike({ tiers }: Spec, tier: TierSpec): TierSpec[] {
  return tiers.filter((other) => (holdsNodes(tier) ? holdsNodes(other) : other.type === tier.type));
}

/**
 * The prefix that a subnet of this tier needs to hold its zone's `share` of `capacity.nodes`, and to hold `all` of them.
 * The share includes whatever the subnets in `fixed` are too small for. Undefined if the capacity asks nothing of the tier.
 */
export function prefixesForCapacity(
  spec: Spec,
  tier: TierSpec,
  fixed: ReadonlyMap<Slot, Cidr> = new Map(),
): { share: number; all: number } | undefined {
  const hasPodSubnets = spec.tiers.some(({ type }) => type === 'pods');
  const { perNode, overhead } = cost(spec, tier.type, hasPodSubnets);
  if (spec.nodes === undefined || perNode === 0) return undefined;
  const tiers = tiersLike(spec, tier);
  const slots = tiers.flatMap((each) => each.slots).filter(({ zone }) => !zone || spec.nodeZones.includes(zone));
  const placed = slots.flatMap((slot) => fixed.get(slot) ?? []);
  const nodesIn = ({ prefix }: Cidr): number =>
    Math.max(0, Math.floor((usableAddresses(spec.cloud, tier.type, prefix) - overhead) / perNode));
  const rest = placed.reduce((nodes, cidr) => nodes - nodesIn(cidr), spec.nodes);
  const share = Math.max(spec.nodes / Math.max(1, slots.length), rest / Math.max(1, slots.length - placed.length));
  const prefixFor = (nodes: number): number =>
    prefixForHosts(spec.cloud, tier.type, Math.ceil(nodes) * perNode + overhead);
  return { share: prefixFor(share), all: prefixFor(spec.nodes / tiers.length) };
}

/** Refuses subnets that are too small for `capacity.nodes`. */
export function checkCapacity(spec: Spec, subnets: readonly Subnet[]): void {
  const ceiling = maxNodesIn(spec, subnets);
  if (spec.nodes === undefined || ceiling >= spec.nodes) return;
  const fixes = spec.tiers.flatMap((tier) => {
    // Several secondary ranges need not be alike, and cannot be resized, so what one of them would need is no help.
    if (isSecondaryRange(spec.cloud, tier.type) && tiersLike(spec, tier).length > 1) return [];
    const share = prefixesForCapacity(spec, tier)?.share ?? Infinity;
    const small = subnets.find((subnet) => subnet.tier === tier.name && Cidr.parse(subnet.cidr).prefix > share);
    return small ? [`tier "${tier.name}" has ${small.cidr} and needs a /${share}`] : [];
  });
  const lack =
    fixes.join(', and ') ||
    (spec.podNetworking === 'alias' ? 'it needs another tier of type "pods"' : 'it has too few node subnets');
  refuseAt(
    ['capacity', 'nodes'],
    'capacity',
    `is ${spec.nodes}, but the layout holds ${ceiling} at ${spec.podsPerNode} pods a node: ${lack}`,
    'Add a tier, or lower the capacity. A larger size replaces a tier, so it is for a network that is not deployed yet',
  );
}

/** Warns where the sizes that `capacity` gave hold less than it asks for. */
export function capacityWarnings(spec: Spec, subnets: readonly Subnet[]): Finding[] {
  const { nodes = 0, podsPerNode, instance, context } = spec;
  const { maxNodes, instanceType } = ceilingOf(spec, subnets, context.underKops);
  const most =
    instance &&
    maxPodsOn(
      instance,
      subnets.some(({ type }) => type === 'pods'),
    );
  const findings: Finding[] = [];
  if (maxNodes < nodes && spec.podNetworking === 'kubenet') {
    const fault = `is ${nodes}, but kubenet takes a route for each node, and a route table has room for ${maxNodes}`;
    findings.push(warningAt(['capacity', 'nodes'], 'capacity-short', fault, 'raise that quota, or choose another CNI'));
  } else if (maxNodes < nodes) {
    const [why, fix] = instanceType
      ? [
          `the VPC CNI takes whole interfaces, here those of an ${instanceType}`,
          `capacity.instanceType: "${instanceType}", or your own type`,
        ]
      : ['kOps gives each node a /24', 'capacity.podsPerNode: 110'];
    findings.push(
      warningAt(
        ['capacity', 'nodes'],
        'capacity-short',
        `is ${nodes}, but only ${maxNodes} fit at ${podsPerNode} pods a node, as ${why}`,
        `Before the first deploy, set ${fix}, which changes the ranges. After it, add a tier or lower the capacity`,
      ),
    );
  }
  if (most !== undefined && most < podsPerNode) {
    findings.push(
      warningAt(
        ['capacity', 'podsPerNode'],
        'too-many-pods',
        `is ${podsPerNode}, but a node of ${instanceType} has addresses for ${most}`,
        'lower it, choose a larger type, or set podNetworking: "vpc-cni-prefix"',
      ),
    );
  }
  return findings;
}
