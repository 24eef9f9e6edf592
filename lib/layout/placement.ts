// Gives a range to every slot that has none, keeping as much room for growth as the range allows.
import { Cidr } from '../core/cidr';
import { CLOUDS, holdsNodes, LOAD_BALANCER_PREFIX } from './clouds';
import { FreeSpace } from './free-space';
import { chooseSizes, type Demand, demandOf, needsOf, type Sizes } from './sizing';
import type { HeldBlock, Spec } from './spec';
import type { Slot, TierSpec } from './tiers';

const DEFAULT_ZONE_ROOM = 3;

/** The ranges that are decided before anything is placed. */
export interface FixedRanges {
  readonly fixed: ReadonlyMap<Slot, Cidr>;
  /** The fixed slots, the obstacles and the retired ranges. */
  readonly used: readonly Cidr[];
  /** If so, room for growth is whatever those subnets leave. */
  readonly hasEarlierSubnets: boolean;
}

export interface Placement {
  readonly cidrs: ReadonlyMap<Slot, Cidr>;
  readonly growth: readonly HeldBlock[];
  readonly spareZones: number;
}

/** Undefined if no valid layout exists. */
export function place(spec: Spec, fixedRanges: FixedRanges): Placement | undefined {
  const choices = spareZoneChoices(spec, fixedRanges);
  // The room for a proxy-only subnet is given up if nothing else makes the layout fit.
  const tierChoices = [spec.tiers, spec.tiers.filter((tier) => !tier.setAside || fixedRanges.fixed.has(tier.slots[0]))];
  for (const spareZones of choices) {
    for (const tiers of tierChoices) {
      const sizes = spec.ranges.map((range) =>
        chooseSizes(
          spec,
          range,
          FreeSpace.of(range, fixedRanges.used),
          demandsOn(spec, range, fixedRanges, spareZones, tiers),
        ),
      );
      if (!sizes.every((size) => size !== undefined)) continue;
      if (spareZones !== choices.at(-1) && !sizes.every(isRoomy)) continue;
      const parts = spec.ranges.map((range, index) => placeIn(spec, range, fixedRanges, sizes[index]));
      return {
        cidrs: new Map([...fixedRanges.fixed, ...parts.flatMap((part) => [...part.cidrs])]),
        growth: parts.flatMap((part) => part.growth),
        spareZones,
      };
    }
  }
  return undefined;
}

/** The counts of spare zones to try, highest first. The plan fails only if the last does not fit. */
export function spareZoneChoices(
  { cloud, zones, maxZones, nodes }: Spec,
  { hasEarlierSubnets }: FixedRanges,
): number[] {
  if (!CLOUDS[cloud].zonalSubnets) return [0];
  const most = Math.max(0, (maxZones ?? DEFAULT_ZONE_ROOM) - zones.length);
  if (maxZones !== undefined && !hasEarlierSubnets) return [most];
  // Hold room for all the spare zones or for none. A new zone lowers each zone's share of the capacity, so with room
  // for only some, appending a zone could free room for another, and that would move subnets.
  if (nodes !== undefined && !hasEarlierSubnets) return [...new Set([most, 0])];
  return Array.from({ length: most + 1 }, (_, index) => most - index);
}

/** What the tiers in `range` need. They are sorted by type and name, so that reordering `tiers` moves nothing. */
export function demandsOn(
  spec: Spec,
  range: Cidr,
  fixedRanges: FixedRanges,
  spareZones: number,
  tiers: readonly TierSpec[],
): Demand[] {
  const rank = ({ type }: TierSpec): number => CLOUDS[spec.cloud].tierTypes.indexOf(type);
  return tiers
    .filter((tier) => tier.range === range)
    .sort((a, b) => rank(a) - rank(b) || (a.name < b.name ? -1 : 1))
    .map((tier) => demandOf(spec, tier, fixedRanges.fixed, spareZones));
}

/** Whether every subnet is large enough for load balancers, and as large as the rest of its tier. If not, hold less room. */
function isRoomy(sizes: Sizes): boolean {
  return [...sizes].every(
    ([{ tier, count, placed }, prefix]) => count === 0 || tier.size || prefix <= (placed ?? LOAD_BALANCER_PREFIX),
  );
}

function placeIn(spec: Spec, range: Cidr, fixedRanges: FixedRanges, sizes: Sizes): Omit<Placement, 'spareZones'> {
  const cidrs = new Map<Slot, Cidr>();
  const growth: HeldBlock[] = [];
  const hold = (tier: TierSpec, cidr: Cidr): unknown =>
    growth.push({ cidr, kind: 'growth', reason: `growth room for ${tier.name}` });
  const spaceWithout = (...more: Cidr[]): FreeSpace =>
    FreeSpace.of(range, [...fixedRanges.used, ...growth.map(({ cidr }) => cidr), ...more]);

  // A GCE subnet can grow only into the block of the same size beside it, so hold that block too if there is room.
  const blocks = new Map(sizes);
  for (const [demand, prefix] of sizes) {
    // A subnet that has half the range could grow only by taking all the rest, so nothing is held for it.
    if (!CLOUDS[spec.cloud].subnetsGrow || !holdsNodes(demand.tier) || (demand.placed ?? prefix) <= range.prefix + 1)
      continue;
    const sibling = fixedRanges.fixed.get(demand.tier.slots[0])?.sibling;
    if (!sibling) {
      if (spaceWithout().fits(needsOf(new Map(blocks).set(demand, prefix - 1)))) blocks.set(demand, prefix - 1);
    } else if (
      spaceWithout().blocks.some((block) => block.contains(sibling)) &&
      spaceWithout(sibling).fits(needsOf(blocks))
    ) {
      hold(demand.tier, sibling);
    }
  }

  const space = spaceWithout();
  for (const [demand, blockPrefix] of [...blocks].sort(([, a], [, b]) => a - b)) {
    for (let index = 0; index < demand.count; index++) {
      const cidr = new Cidr(space.take(blockPrefix).start, sizes.get(demand)!);
      if (index < demand.open.length) cidrs.set(demand.open[index], cidr);
      else hold(demand.tier, cidr);
      if (blockPrefix < cidr.prefix) hold(demand.tier, cidr.sibling);
    }
  }
  return { cidrs, growth };
}
