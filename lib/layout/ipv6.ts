import { refuse } from '../core/findings';
import type { Constraints } from './constraints';
import type { Spec } from './spec';
import type { Slot } from './tiers';

/** The /64s in the /56 that AWS gives a VPC. */
export const IPV6_SUBNETS = 256;

/** Which /64 each subnet has. They are numbered zone by zone, so that a new zone takes numbers after the others. */
export function numberIpv6(spec: Spec, { earlier, retired }: Constraints): Map<Slot, number> {
  const byTierName = spec.tiers.toSorted((a, b) => (a.name < b.name ? -1 : 1)).flatMap((tier) => tier.slots);
  const slots = spec.zones.flatMap((zone) => byTierName.filter((slot) => slot.zone === zone));
  const owners = new Map(retired.map((subnet) => [subnet.ipv6Index, `retired ${subnet.name}`]));
  const indexes = new Map<Slot, number>();

  for (const slot of slots) {
    const index = earlier.get(slot)?.ipv6Index ?? slot.ipv6Pin;
    if (index === undefined) continue;
    if (owners.has(index))
      refuse('overlap', `${slot.name} and ${owners.get(index)} both have IPv6 index ${index}`, 'change one');
    owners.set(index, slot.name);
    indexes.set(slot, index);
  }

  const unused = Array.from({ length: IPV6_SUBNETS }, (_, index) => index).filter((index) => !owners.has(index));
  // Standalone utility subnets count down from the top, so that they do not take the network's next numbers.
  if (spec.context.inSharedVpc) unused.reverse();
  for (const slot of slots.filter((candidate) => !indexes.has(candidate))) {
    indexes.set(
      slot,
      unused.shift() ??
        refuse(
          'limit',
          `no /64 is left for ${slot.name}: a VPC has ${IPV6_SUBNETS}`,
          'use fewer subnets, or release retired ones',
        ),
    );
  }
  return indexes;
}
