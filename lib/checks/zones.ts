// A template can write a zone in four ways: as a name, as an ID, as a position in a list of zones, or as a letter
// after an unknown region. Two zones can be compared only if they are written the same way.
import { isZoneId } from '../core/zones';
import { type InSubnets, isComplete, type PartlyKnown } from './inventory';

const LETTERED = 'REGION-';

/** `list` is the name of a parameter. Without one, it is the region's own list. */
export function nthZone(index: number, list = 'zone'): string {
  return `${list} #${index + 1}`;
}

export function letteredZone(letter: unknown): string | undefined {
  return typeof letter === 'string' && /^[a-z]$/.test(letter) ? LETTERED + letter : undefined;
}

export function zonesOf({ subnets }: InSubnets): PartlyKnown<string> {
  return subnets.map((subnet) => subnet?.zone);
}

export function areComparable(zones: PartlyKnown<string>): zones is readonly string[] {
  const sortOf = (zone: string): string => /^(.* #|REGION-)/.exec(zone)?.[0] ?? (isZoneId(zone) ? 'id' : 'name');
  return isComplete(zones) && zones.every((zone) => sortOf(zone) === sortOf(zones[0]));
}

/** The zones that are in `zones` and not in `others`, without repeats. */
export function missingFrom(others: readonly string[], zones: readonly string[]): string[] {
  const present = new Set(others);
  return [...new Set(zones)].filter((zone) => !present.has(zone));
}
