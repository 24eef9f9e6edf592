// A tier that goes while another of its type comes has probably been renamed.
import { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import type { Spec } from './spec';
import type { TierSpec } from './tiers';
import type { LayoutRecord, Subnet } from './types';

/** The tiers of the props that have no subnet yet. */
export function addedTiers({ tiers }: Spec, { subnets }: LayoutRecord): TierSpec[] {
  return tiers.filter(({ name, setAside }) => !setAside && !subnets.some(({ tier }) => tier === name));
}

/** Old name → new name. Where several tiers of one type are renamed at once, those that agree in size and zones are paired first. */
export function renamedTiers(spec: Spec, previous: LayoutRecord): Map<string, string> {
  const gone = previous.subnets.filter(({ tier }) => !spec.tiers.some(({ name }) => name === tier));
  const unpaired = new Set(addedTiers(spec, previous));
  const renamed = new Map<string, string>();
  for (const fits of [isLike, () => true]) {
    for (const [name, subnets] of groupBy(gone, ({ tier }) => tier)) {
      const successor = [...unpaired].find((tier) => tier.type === subnets[0].type && fits(tier, subnets));
      if (!successor || renamed.has(name)) continue;
      renamed.set(name, successor.name);
      unpaired.delete(successor);
    }
  }
  return renamed;
}

function isLike({ slots, size, weight }: TierSpec, subnets: readonly Subnet[]): boolean {
  return (
    slots.length === subnets.length &&
    subnets.every((subnet) => {
      const slot = slots.find(({ zone }) => zone === subnet.zone);
      const range = Cidr.parse(subnet.cidr);
      const hasSize = (size?.prefix ?? range.prefix) === range.prefix && weight === subnet.weight;
      return slot !== undefined && (slot.pin?.equals(range) ?? hasSize);
    })
  );
}
