// Chooses a prefix for each tier. Tiers are sized in stages: each stage takes the most that still
// leaves the later ones their minimum, so a layout is found whenever the minimums fit.
import type { Cidr } from '../core/cidr';
import { prefixesForCapacity } from './capacity';
import {
  CLOUDS,
  CONTROL_PLANE_PREFIX,
  holdsNodes,
  LOAD_BALANCER_PREFIX,
  smallestPrefix,
  usesVpcAddresses,
} from './clouds';
import type { FreeSpace, Need } from './free-space';
import type { Spec } from './spec';
import type { Slot, TierSpec } from './tiers';
import type { TierType } from './types';

/** What one tier still needs: ranges for the slots that have none, and room for new zones. */
export interface Demand {
  readonly tier: TierSpec;
  /** The slots that have no range yet. */
  readonly open: readonly Slot[];
  /** The number of blocks to find: one for each open slot, and one for each spare zone. */
  readonly count: number;
  /** The prefixes of the largest and of the smallest subnet that it may get. */
  readonly largest: number;
  readonly smallest: number;
  /** The prefix of its largest subnet that has a range already. */
  readonly placed?: number;
}

export type Sizes = Map<Demand, number>;

interface Stage {
  readonly members: readonly Demand[];
  /** The prefix to try after `step` failures. It grows with `step`. */
  readonly prefixToTry: (demand: Demand, step: number, sizes: Sizes) => number;
}

export function demandOf(spec: Spec, tier: TierSpec, fixed: ReadonlyMap<Slot, Cidr>, spareZones: number): Demand {
  const open = tier.slots.filter((slot) => !fixed.has(slot));
  const prefixes = tier.slots.flatMap((slot) => fixed.get(slot)?.prefix ?? []);
  const placed = prefixes.length > 0 ? Math.min(...prefixes) : undefined;
  return {
    tier,
    open,
    count: open.length + (tier.grows ? spareZones : 0),
    placed,
    ...boundsOf(spec, tier, fixed, placed),
  };
}

function boundsOf(
  spec: Spec,
  tier: TierSpec,
  fixed: ReadonlyMap<Slot, Cidr>,
  placed?: number,
): Pick<Demand, 'largest' | 'smallest'> {
  if (tier.size) return { largest: tier.size.prefix, smallest: tier.size.prefix };
  const smallest = smallestPrefix(spec.cloud, tier.type);
  if (placed !== undefined) return { largest: placed, smallest };

  const capacity = prefixesForCapacity(spec, tier, fixed);
  if (capacity) {
    // Sized for the whole cluster where there is room, so that the size does not depend on the number of zones.
    const all = spec.cloud === 'aws' ? Math.min(capacity.all, LOAD_BALANCER_PREFIX - 1) : capacity.all;
    return {
      largest: Math.min(Math.max(all, CLOUDS[spec.cloud].largest), capacity.share),
      smallest: Math.max(0, capacity.share),
    };
  }
  if (spec.context.capDefaultSizes && tier.range === spec.ranges[0])
    return { largest: takesAShare(tier) ? 20 : 24, smallest };
  return { largest: CLOUDS[spec.cloud].largest, smallest };
}

export function needsOf(sizes: Sizes): Need[] {
  return [...sizes].map(([{ count }, prefix]) => ({ prefix, count }));
}

export function minimumSizes(demands: readonly Demand[]): Sizes {
  return new Map(demands.map((demand) => [demand, demand.smallest]));
}

/** Sizes for the demands on one range, or undefined if not even their minimums fit. */
export function chooseSizes(spec: Spec, range: Cidr, space: FreeSpace, demands: readonly Demand[]): Sizes | undefined {
  const sizes = minimumSizes(demands);
  if (!space.fits(needsOf(sizes))) return undefined;

  for (const { members, prefixToTry } of stagesOf(spec, range, demands)) {
    let step = 0;
    do {
      for (const demand of members) {
        sizes.set(demand, Math.min(Math.max(prefixToTry(demand, step, sizes), demand.largest), demand.smallest));
      }
      step++;
    } while (!space.fits(needsOf(sizes)));
  }
  return sizes;
}

function stagesOf(spec: Spec, range: Cidr, demands: readonly Demand[]): Stage[] {
  // First come the tiers that have subnets already, so that new ones match them. Next are those that `capacity` sizes.
  const fromLargest = (members: Demand[]): Stage => ({ members, prefixToTry: ({ largest }, step) => largest + step });
  const unplaced = demands.filter((demand) => demand.placed === undefined);
  const unsized = unplaced.filter(({ tier }) => !prefixesForCapacity(spec, tier));
  const first = [
    ...demands.filter((demand) => !unplaced.includes(demand)).map((demand) => fromLargest([demand])),
    fromLargest(unplaced.filter((demand) => !unsized.includes(demand))),
  ];

  if (spec.cloud === 'gce') {
    const overlay = !demands.some(({ tier }) => tier.type === 'pods') && !usesVpcAddresses(spec.podNetworking);
    const noNodesOrPods = !demands.some(({ tier }) => holdsNodes(tier) || tier.type === 'pods');
    const defaults: Stage = {
      members: unsized.filter(({ tier }) => tier.weight === undefined),
      // The defaults leave most of a range to nodes and pods. In a range with neither, the other tiers can be larger.
      prefixToTry: ({ tier }, step) => gceDefault(tier.type, range.prefix + step - (noNodesOrPods ? 6 : 0), overlay),
    };
    return [
      ...first,
      defaults,
      byWeight(
        range,
        unsized.filter(({ tier }) => tier.weight !== undefined),
      ),
    ];
  }

  const halfOfNodes: Stage = {
    members: unsized.filter(({ tier }) => !takesAShare(tier)),
    prefixToTry: (_, step, sizes) => {
      const nodes = demands.filter(({ tier }) => holdsNodes(tier)).map((demand) => demand.placed ?? sizes.get(demand)!);
      return (nodes.length > 0 ? Math.min(...nodes) + 1 : range.prefix) + step;
    },
  };
  return [
    ...first,
    byWeight(
      range,
      unsized.filter(({ tier }) => takesAShare(tier)),
    ),
    halfOfNodes,
  ];
}

/** Node tiers, pod tiers and weighted tiers divide most of the range among them. */
function takesAShare(tier: TierSpec): boolean {
  return holdsNodes(tier) || tier.type === 'pods' || tier.weight !== undefined;
}

function byWeight(range: Cidr, members: readonly Demand[]): Stage {
  const heaviest = Math.max(...members.filter(({ tier }) => !tier.size).map(({ tier }) => tier.weight ?? 1), 1e-6);
  return {
    members,
    prefixToTry: ({ tier }, step) => range.prefix + step + Math.round(Math.log2(heaviest / (tier.weight ?? 1))),
  };
}

function gceDefault(type: TierType, range: number, overlay: boolean): number {
  switch (type) {
    case 'pods':
      return range + 1;
    case 'private':
    case 'public':
      return overlay ? range + 1 : range + 6;
    case 'isolated':
      return range + 6;
    case 'services':
      return Math.max(range + 4, 20);
    case 'utility':
      return Math.max(range + 8, 24);
    case 'proxy':
      return Math.max(range + 7, 23);
    case 'private-services':
      return Math.max(range + 4, 16);
    case 'control-plane':
      return CONTROL_PLANE_PREFIX;
  }
}
