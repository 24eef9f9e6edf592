// Chooses a prefix for each tier. Tiers are sized in stages: each stage takes the most that still
// leaves the later ones their minimum, so a layout is found whenever the minimums fit.
import type { Cidr } from '../core/cidr';
import { prefixesForCapacity } from './capacity';
import { CLOUDS, holdsNodes, LOAD_BALANCER_PREFIX, smallestPrefix } from './clouds';
import type { FreeSpace, Need } from './free-space';
import type { Spec } from './spec';
import type { Slot, TierSpec } from './tiers';
import type { TierType } from './types';

/** What one tier still needs: its subnets that have no place yet, and room for new zones. */
export interface Demand {
  readonly tier: TierSpec;
  readonly open: readonly Slot[];
  readonly count: number;
  /** The bounds on its prefix. */
  readonly largest: number;
  readonly smallest: number;
  /** The prefix of its largest subnet that has a place already. */
  readonly placed?: number;
}

export type Sizes = Map<Demand, number>;

interface Stage {
  readonly members: readonly Demand[];
  /** The prefix to try after `step` failures. It grows with `step`. */
  readonly wish: (demand: Demand, step: number, sizes: Sizes) => number;
}

export function demandOf(spec: Spec, tier: TierSpec, fixed: ReadonlyMap<Slot, Cidr>, spareZones: number): Demand {
  const open = tier.slots.filter((slot) => !fixed.has(slot));
  const prefixes = tier.slots.flatMap((slot) => fixed.get(slot)?.prefix ?? []);
  const placed = prefixes.length > 0 ? Math.min(...prefixes) : undefined;
  return { tier, open, count: open.length + (tier.grows ? spareZones : 0), placed, ...boundsOf(spec, tier, placed) };
}

function boundsOf(spec: Spec, tier: TierSpec, placed?: number): Pick<Demand, 'largest' | 'smallest'> {
  if (tier.size) return { largest: tier.size.prefix, smallest: tier.size.prefix };
  const smallest = smallestPrefix(spec.cloud, tier.type);
  if (placed !== undefined) return { largest: placed, smallest };

  const capacity = prefixesForCapacity(spec, tier);
  if (capacity) {
    // Sized for the whole cluster where there is room, so that the size does not depend on the number of zones.
    const all = spec.cloud === 'aws' ? Math.min(capacity.all, LOAD_BALANCER_PREFIX - 1) : capacity.all;
    return {
      largest: Math.min(Math.max(all, CLOUDS[spec.cloud].largest), capacity.share),
      smallest: Math.max(0, capacity.share),
    };
  }
  if (spec.context.capDefaultSizes && tier.range === spec.ranges[0])
    return { largest: isMajor(tier) ? 20 : 24, smallest };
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

  for (const { members, wish } of stagesOf(spec, range, demands)) {
    let step = 0;
    do {
      for (const demand of members) {
        sizes.set(demand, Math.min(Math.max(wish(demand, step, sizes), demand.largest), demand.smallest));
      }
      step++;
    } while (!space.fits(needsOf(sizes)));
  }
  return sizes;
}

function stagesOf(spec: Spec, range: Cidr, demands: readonly Demand[]): Stage[] {
  // A tier that has subnets already gets more of the same size if it can, and then a capacity gets what it asks.
  const fromLargest = (members: Demand[]): Stage => ({ members, wish: ({ largest }, step) => largest + step });
  const unplaced = demands.filter((demand) => demand.placed === undefined);
  const fresh = unplaced.filter(({ tier }) => !prefixesForCapacity(spec, tier));
  const first = [
    ...demands.filter((demand) => !unplaced.includes(demand)).map((demand) => fromLargest([demand])),
    fromLargest(unplaced.filter((demand) => !fresh.includes(demand))),
  ];

  if (spec.cloud === 'gce') {
    const overlay = !demands.some(({ tier }) => tier.type === 'pods') && spec.podNetworking === 'overlay';
    const alone = !demands.some(({ tier }) => holdsNodes(tier) || tier.type === 'pods');
    const defaults: Stage = {
      members: fresh.filter(({ tier }) => tier.weight === undefined),
      // The defaults leave most of a range to nodes and pods. Without those, the small tiers can spread out.
      wish: ({ tier }, step) => gceDefault(tier.type, range.prefix + step - (alone ? 6 : 0), overlay),
    };
    return [
      ...first,
      defaults,
      byWeight(
        range,
        fresh.filter(({ tier }) => tier.weight !== undefined),
      ),
    ];
  }

  const halfOfNodes: Stage = {
    members: fresh.filter(({ tier }) => !isMajor(tier)),
    wish: (_, step, sizes) => {
      const nodes = demands.filter(({ tier }) => holdsNodes(tier)).map((demand) => demand.placed ?? sizes.get(demand)!);
      return (nodes.length > 0 ? Math.min(...nodes) + 1 : range.prefix) + step;
    },
  };
  return [
    ...first,
    byWeight(
      range,
      fresh.filter(({ tier }) => isMajor(tier)),
    ),
    halfOfNodes,
  ];
}

function isMajor(tier: TierSpec): boolean {
  return holdsNodes(tier) || tier.type === 'pods' || tier.weight !== undefined;
}

function byWeight(range: Cidr, members: readonly Demand[]): Stage {
  const heaviest = Math.max(...members.filter(({ tier }) => !tier.size).map(({ tier }) => tier.weight ?? 1), 1e-6);
  return {
    members,
    wish: ({ tier }, step) => range.prefix + step + Math.round(Math.log2(heaviest / (tier.weight ?? 1))),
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
  }
}
