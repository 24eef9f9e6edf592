// Finds the ranges that are not ours to choose: those of a previous layout, and those that the user has pinned.
import { Cidr } from '../core/cidr';
import { refuse, refuseAt } from '../core/findings';
import { listOf } from '../core/input';
import { isZoneId, positionOf } from '../core/zones';
import { prefixesForCapacity, tiersLike } from './capacity';
import { CLOUDS, isForGoogle, isSecondaryRange } from './clouds';
import type { FixedRanges } from './placement';
import { addedTiers, renamedTiers } from './renamed-tiers';
import { explainReplacement } from './replacement';
import type { HeldBlock, Spec } from './spec';
import type { Slot, TierSpec } from './tiers';
import type { Cloud, LayoutRecord, Subnet, TierType } from './types';

export interface Constraints extends FixedRanges {
  /** For each slot, the subnet that it was in the previous layout, if any. */
  readonly earlier: ReadonlyMap<Slot, Subnet>;
  /** Subnets that this plan removes. */
  readonly removed: readonly Subnet[];
  /** The subnets that this plan or an earlier one removed, whose ranges must not be reused yet. */
  readonly retired: readonly Subnet[];
}

export function heldByRetired({ cidr, name }: Subnet): HeldBlock {
  return { cidr: Cidr.parse(cidr), kind: 'retired', reason: `retired from ${name}` };
}

export function findConstraints(spec: Spec, previous: LayoutRecord = { subnets: [], retired: [] }): Constraints {
  const fixed = new Map<Slot, Cidr>();
  const earlier = new Map<Slot, Subnet>();
  const replaced = new Map<Subnet, string>();
  const ownsVpc = CLOUDS[spec.cloud].networkHasRanges && !spec.context.inSharedVpc;
  const newVpc = ownsVpc && previous.cidr && previous.cidr !== String(spec.ranges[0]);
  if (ownsVpc && !newVpc) checkAssociations(spec, previous);

  for (const tier of spec.tiers) {
    for (const slot of tier.slots) {
      const isSlot = (subnet: Subnet): boolean => subnet.tier === tier.name && subnet.zone === slot.zone;
      const replacementReason = (subnet: Subnet): string | undefined =>
        newVpc
          ? `cidr changes from ${previous.cidr} to ${spec.ranges[0]}, which replaces the VPC`
          : whyReplaced(spec, tier, slot, subnet, previous);
      // A removed subnet that is added again gets its old range back, so that undoing an edit restores the layout.
      const before =
        previous.subnets.find(isSlot) ??
        previous.retired.findLast((subnet) => isSlot(subnet) && !replacementReason(subnet));
      const why = before && replacementReason(before);
      if (before) earlier.set(slot, before);
      if (why) replaced.set(before, why);
      const cidr = before ? wantedRange(spec, tier, slot, before, previous) : slot.pin;
      if (cidr) fixed.set(slot, cidr);
    }
  }

  const kept = new Set(earlier.values());
  const removed = previous.subnets.filter((subnet) => !kept.has(subnet));
  const renamed = renamedTiers(spec, previous);
  for (const subnet of removed) {
    const why = whySwapped(spec, subnet, previous, renamed);
    if (why) replaced.set(subnet, why);
  }
  for (const child of previous.subnets.filter((subnet) => !replaced.has(subnet))) {
    if ([...replaced.keys()].some(({ name }) => name === child.parent))
      replaced.set(child, `it is a secondary range of ${child.parent}`);
  }
  if (replaced.size > 0) {
    const [fault, fix] = explainReplacement(spec, replaced, Boolean(newVpc), renamed);
    if (newVpc) refuseAt(['cidr'], 'would-replace', `is now ${spec.ranges[0]}, so ${fault}`, fix);
    refuse('would-replace', fault, fix);
  }

  const retired = [...previous.retired.filter((subnet) => !kept.has(subnet)), ...removed];
  const held = [...spec.obstacles, ...retired.map(heldByRetired)];
  checkPins(spec, fixed, earlier, held);
  const used = [...fixed.values(), ...held.map(({ cidr }) => cidr)];
  return {
    fixed,
    earlier,
    removed,
    retired,
    used,
    hasEarlierSubnets: previous.subnets.length + previous.retired.length > 0,
  };
}

/** Where the props want a subnet that exists. */
function wantedRange(spec: Spec, tier: TierSpec, slot: Slot, before: Subnet, previous: LayoutRecord): Cidr {
  const current = Cidr.parse(before.cidr);
  if (slot.pin) return slot.pin;
  if (tier.size)
    return tier.size.exact || tier.size.prefix < current.prefix ? current.widen(tier.size.prefix) : current;

  const share = CLOUDS[spec.cloud].subnetsGrow ? prefixesForCapacity(spec, tier)?.share : undefined;
  const grown = current.widen(Math.min(share ?? 32, current.prefix));
  const canGrow =
    growsInPlace(spec.cloud, tier.type, current, grown) &&
    !findNeighbour(grown, before, previous) &&
    !obstacleTo(spec, grown);
  // A range that cannot grow stays as it is, if another tier can hold the rest of the capacity.
  return canGrow || tiersLike(spec, tier).length === 1 ? grown : current;
}

function findNeighbour(range: Cidr, self: Subnet, { subnets, retired }: LayoutRecord): Subnet | undefined {
  return [...subnets, ...retired].find((other) => other !== self && Cidr.parse(other.cidr).overlaps(range));
}

function obstacleTo({ ranges, obstacles }: Spec, wanted: Cidr): string | undefined {
  if (!ranges.some((range) => range.contains(wanted))) return `${wanted} is outside ${listOf(ranges)}`;
  const obstacle = obstacles.find(({ cidr }) => cidr.overlaps(wanted));
  return obstacle && `${wanted} overlaps ${obstacle.cidr}, which is ${obstacle.reason}`;
}

/** Whether the cloud takes a subnet from one range to the other without replacing it. */
export function growsInPlace(cloud: Cloud, type: TierType, from: Cidr, to: Cidr): boolean {
  return (
    CLOUDS[cloud].subnetsGrow &&
    type !== 'proxy' &&
    !isForGoogle(type) &&
    !isSecondaryRange(cloud, type) &&
    to.contains(from)
  );
}

/** Why the props cannot be met without replacing `before`. */
function whyReplaced(
  spec: Spec,
  tier: TierSpec,
  slot: Slot,
  before: Subnet,
  previous: LayoutRecord,
): string | undefined {
  const current = Cidr.parse(before.cidr);
  const wanted = wantedRange(spec, tier, slot, before, previous);
  const change = slot.pin ? `it is now pinned to ${wanted}` : `its size changes to /${wanted.prefix}`;

  const identity = subnetIdentityChange(spec.cloud, before, { ...slot, type: tier.type });
  if (identity) return identity;
  if (before.ipv6Index !== undefined && !spec.ipv6) return 'it would lose its IPv6 range';
  if (before.ipv6Index !== undefined && before.ipv6Index !== (slot.ipv6Pin ?? before.ipv6Index)) {
    return `its IPv6 range would move from index ${before.ipv6Index} to ${slot.ipv6Pin}`;
  }
  if (!slot.pin && !tier.size && (before.weight ?? 1) !== (tier.weight ?? 1)) {
    return `its weight changes from ${before.weight ?? 1} to ${tier.weight ?? 1}`;
  }
  if (!wanted.equals(current)) {
    if (!growsInPlace(spec.cloud, tier.type, current, wanted)) return change;
    const neighbour = findNeighbour(wanted, before, previous);
    if (neighbour) return `${change}, and cannot grow over ${neighbour.name} (${neighbour.cidr})`;
  }
  return obstacleTo(spec, wanted);
}

/** A change that replaces the subnet even though its range stays the same. */
export function subnetIdentityChange(
  cloud: Cloud,
  before: Subnet,
  after: Pick<Subnet, 'name' | 'type'>,
): string | undefined {
  const owner = (type: TierType): string =>
    type === 'utility' || type === 'proxy' || isForGoogle(type) || isSecondaryRange(cloud, type) ? type : 'network';
  if (owner(before.type) !== owner(after.type)) return `its type changes from ${before.type} to ${after.type}`;
  if (CLOUDS[cloud].subnetsHaveNames && before.name !== after.name) return `it would be renamed ${after.name}`;
  return undefined;
}

/** Detects a removal that is probably a rename: a tier goes while another of its type comes, or zones become IDs. */
function whySwapped(
  spec: Spec,
  removed: Subnet,
  previous: LayoutRecord,
  renamed: ReadonlyMap<string, string>,
): string | undefined {
  if (removed.zone && isZoneId(removed.zone) !== isZoneId(spec.zones[0]))
    return 'zones change between names and IDs, which makes new subnets';
  if (removed.zone && (positionOf(removed.zone) === undefined) !== (positionOf(spec.zones[0]) === undefined))
    return 'zones change between places such as zone-1 and names, which makes new subnets';
  if (spec.tiers.some((tier) => tier.name === removed.tier)) return undefined;
  const secondary = isSecondaryRange(spec.cloud, removed.type);
  const isAlike = ({ type }: TierSpec): boolean =>
    secondary ? isSecondaryRange(spec.cloud, type) : type === removed.type;
  const successor = renamed.get(removed.tier) ?? addedTiers(spec, previous).find(isAlike)?.name;
  return successor && `tier "${removed.tier}" is dropped and "${successor}" added in the same step`;
}

/** A VPC's range cannot be resized. CloudFormation would add the new range before it removes the old, and they would overlap. */
function checkAssociations({ ranges }: Spec, { secondaryCidrs = [] }: LayoutRecord): void {
  for (const before of secondaryCidrs.map((text) => Cidr.parse(text))) {
    const after = ranges.find((range) => range.overlaps(before) && !range.equals(before));
    if (after) {
      refuseAt(
        ['secondaryCidrs', ranges.indexOf(after) - 1],
        'would-replace',
        `changes from ${before} to ${after}, and AWS cannot resize a VPC's range`,
        'Undo the edit and add another range, or take two steps: remove it with its subnets and deploy, then add the new one',
      );
    }
  }
}

function checkPins(
  spec: Spec,
  fixed: ReadonlyMap<Slot, Cidr>,
  earlier: ReadonlyMap<Slot, Subnet>,
  held: readonly HeldBlock[],
): void {
  for (const [slot, cidr] of fixed) {
    if (earlier.has(slot)) continue;
    const other = [...fixed].find(([candidate, range]) => candidate !== slot && range.overlaps(cidr));
    if (other)
      refuseAt(
        slot.pinPath!,
        'overlap',
        `pins ${slot.name} to ${cidr}, which overlaps ${other[0].name} (${other[1]})`,
        'move one of them',
      );
    const obstacle = held.find((range) => range.cidr.overlaps(cidr));
    if (obstacle) {
      const release = obstacle.kind === 'retired' && spec.context.howToReplace ? ', or release the retired range' : '';
      refuseAt(
        slot.pinPath!,
        'overlap',
        `pins ${slot.name} to ${cidr}, which overlaps ${obstacle.cidr}, ${obstacle.reason}`,
        `move the pin, or remove it to have a free range chosen${release}`,
      );
    }
  }
}
