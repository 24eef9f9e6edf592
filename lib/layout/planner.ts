import { byAddress, Cidr, overlapping } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { type Finding, refuse } from '../core/findings';
import { type Ceiling, ceilingOf, checkCapacity } from './capacity';
import { CLOUDS, holdsNodes, isSecondaryRange, usableAddresses } from './clouds';
import { type Constraints, findConstraints, heldByRetired } from './constraints';
import { FreeSpace } from './free-space';
import { numberIpv6 } from './ipv6';
import { place } from './placement';
import { refuseShortfall } from './shortfall';
import { type HeldBlock, type Spec, withoutRoomAt } from './spec';
import type { Slot } from './tiers';
import type { Cloud, HeldRange, LayoutRecord, Subnet } from './types';
import { layoutWarnings } from './warnings';

export interface LayoutData extends LayoutRecord, Ceiling {
  readonly cloud: Cloud;
  readonly secondaryCidrs: readonly string[];
  readonly zones: readonly string[];
  readonly nodeZones: readonly string[];
  readonly held: readonly HeldRange[];
  readonly free: readonly string[];
  readonly spareZones: number;
  readonly findings: readonly Finding[];
}

export interface Plan extends LayoutData {
  /** The proxy-only subnet that there is room for, should a load balancer need it. */
  readonly setAside?: Subnet;
}

export function planLayout(given: Spec, previous?: LayoutRecord): Plan {
  const spec = withoutRoomAt(given, previous?.subnets ?? []);
  const constraints = findConstraints(spec, previous);
  const { cidrs, growth, spareZones } = place(spec, constraints) ?? refuseShortfall(spec, constraints);

  const all = describeSubnets(spec, cidrs, constraints, previous);
  const asideTier = spec.tiers.find((tier) => tier.setAside);
  const setAside = all.find((subnet) => subnet.tier === asideTier?.name);
  const subnets = all.filter((subnet) => subnet !== setAside);
  checkCapacity(spec, subnets);

  const held: HeldBlock[] = [...spec.obstacles, ...constraints.retired.map(heldByRetired), ...growth];
  if (setAside)
    held.push({
      cidr: cidrs.get(asideTier!.slots[0])!,
      kind: 'set-aside',
      reason: 'set aside for a proxy-only subnet',
    });
  return {
    cloud: spec.cloud,
    zones: spec.zones,
    nodeZones: spec.nodeZones,
    subnets,
    setAside,
    retired: constraints.retired,
    ...accountFor(spec.ranges, [...cidrs.values()], held),
    spareZones,
    ...ceilingOf(spec, subnets, spec.context.underKops),
    findings: layoutWarnings(spec, constraints, subnets),
  };
}

/** Lists each address of `ranges` that is in no subnet exactly once, as held or as free. */
export function accountFor(
  ranges: readonly Cidr[],
  subnets: readonly Cidr[],
  held: readonly HeldBlock[],
): Pick<LayoutData, 'cidr' | 'secondaryCidrs' | 'held' | 'free'> {
  const inside = ranges.flatMap((range) =>
    held
      .filter(({ cidr }) => cidr.overlaps(range))
      .map((item) => (item.cidr.contains(range) ? { ...item, cidr: range } : item)),
  );
  const nested = new Set(overlapping(inside).map(([, inner]) => inner));
  const used = [...subnets, ...inside.map(({ cidr }) => cidr)];
  return {
    cidr: ranges[0]?.toString(),
    secondaryCidrs: ranges.slice(1).map(String),
    held: inside
      .filter((item) => !nested.has(item))
      .sort((a, b) => byAddress(a.cidr, b.cidr))
      .map(({ cidr, kind, reason }) => ({ cidr: String(cidr), kind, reason })),
    free: ranges.flatMap((range) => FreeSpace.of(range, used).blocks.map(String)),
  };
}

function describeSubnets(
  spec: Spec,
  cidrs: ReadonlyMap<Slot, Cidr>,
  constraints: Constraints,
  previous?: LayoutRecord,
): Subnet[] {
  const ipv6 = CLOUDS[spec.cloud].networkHasRanges && spec.ipv6 ? numberIpv6(spec, constraints) : undefined;
  const parent = nodeSubnetName(spec, constraints, previous);
  return spec.tiers.flatMap((tier) =>
    tier.slots
      .filter((slot) => cidrs.has(slot))
      .map((slot) =>
        definedOnly({
          name: slot.name,
          tier: tier.name,
          type: tier.type,
          zone: slot.zone,
          cidr: String(cidrs.get(slot)),
          usableAddresses: usableAddresses(spec.cloud, tier.type, cidrs.get(slot)!.prefix),
          parent: isSecondaryRange(spec.cloud, tier.type) ? parent : undefined,
          ipv6Index: ipv6?.get(slot),
          weight: tier.weight,
        }),
      ),
  );
}

/** The subnet that has the secondary ranges: that of the tier which had them before, or else the first node subnet. */
function nodeSubnetName(spec: Spec, { earlier, retired }: Constraints, previous?: LayoutRecord): string | undefined {
  const tiers = spec.tiers.filter(holdsNodes);
  const names = tiers.map((tier) => tier.slots[0].name);
  const ranges = [...earlier.values()].filter(({ parent }) => parent !== undefined);
  const inUse = ranges.find((range) => previous!.subnets.includes(range));
  const { parent } = inUse ?? ranges.at(0) ?? {};
  if (parent === undefined || names.includes(parent)) return parent ?? names[0];

  if (inUse) {
    refuse(
      'would-replace',
      `${inUse.name} (${inUse.cidr}) is a secondary range of ${parent}, and would be replaced along with it`,
      'Undo the edit, or take two steps: remove the secondary ranges and apply, then add them again',
    );
  }
  const formerTier = retired.find(({ name }) => name === parent)?.tier;
  return tiers.find(({ name }) => name === formerTier)?.slots[0].name ?? names[0];
}

/** The layout, with any of `taken` that it listed as free now listed as held. */
export function withRangesTaken(layout: LayoutData, taken: readonly HeldBlock[]): LayoutData {
  const wereFree = taken.filter(({ cidr }) => layout.free.some((free) => Cidr.parse(free).overlaps(cidr)));
  if (wereFree.length === 0) return layout;
  const ranges = [layout.cidr, ...layout.secondaryCidrs].map((range) => Cidr.parse(range));
  const subnets = layout.subnets.flatMap(({ cidr }) => Cidr.tryParse(cidr) ?? []);
  const held = layout.held.map((range) => ({ ...range, cidr: Cidr.parse(range.cidr) }));
  return { ...layout, ...accountFor(ranges, subnets, [...held, ...wereFree]) };
}
