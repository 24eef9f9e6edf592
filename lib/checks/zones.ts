// Zones are written as names, as IDs, as a place in the region's list, or as a letter after an unknown region.
// Only two of one sort can be compared.
import { isZoneId } from '../core/zones';
import { type InSubnets, isComplete, type PartlyKnown } from './inventory';

const [NTH, LETTERED] = ['zone #', 'REGION-'];

export function nthZone(index: number): string {
  return `${NTH}${index + 1}`;
}

export function letteredZone(letter: unknown): string | undefined {
  return typeof letter === 'string' && /^[a-z]$/.test(letter) ? LETTERED + letter : undefined;
}

export function zonesOf({ subnets }: InSubnets): PartlyKnown<string> {
  return subnets.map((subnet) => subnet?.zone);
}

export function areComparable(zones: PartlyKnown<string>): zones is readonly string[] {
  const sortOf = (zone: string): string =>
    [NTH, LETTERED].find((start) => zone.startsWith(start)) ?? (isZoneId(zone) ? 'id' : 'name');
  return isComplete(zones) && zones.every((zone) => sortOf(zone) === sortOf(zones[0]));
}

/** Each of `zones` that `others` lacks, once. */
export function missingFrom(others: readonly string[], zones: readonly string[]): string[] {
  const present = new Set(others);
  return [...new Set(zones)].filter((zone) => !present.has(zone));
}
