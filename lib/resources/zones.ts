// A template can write a zone in four ways: as a name, as an ID, as a position in a list of zones, or as a letter
// after an unknown region. Two zones can be compared only if they are written the same way.
import { isZoneId } from '../core/zones';
import type { Resource } from './resource';

const LETTERED = 'REGION-';

/** `list` is the name of a parameter. Without one, it is the region's own list. */
export function nthZone(index: number, list = 'zone'): string {
  return `${list} #${index + 1}`;
}

export function letteredZone(letter: unknown): string | undefined {
  return typeof letter === 'string' && /^[a-z]$/.test(letter) ? LETTERED + letter : undefined;
}

/** Whether text is what `nthZone` or `letteredZone` returns. */
export function isPlaceholder(text: string): boolean {
  return /^([\w:]+ #\d|REGION-[a-z])$/.test(text);
}

/** Whether it was joined from such text and other. */
export function hasPlaceholder(text: string): boolean {
  return /\w #\d|REGION-[a-z]/.test(text);
}

export function zoneOf(subnet: Resource | undefined): string | undefined {
  return subnet?.props.get('availability_zone').text() ?? subnet?.props.get('availability_zone_id').text();
}

export function areComparable(zones: readonly (string | undefined)[]): zones is readonly string[] {
  const sortOf = (zone: string): string => /^(.* #|REGION-)/.exec(zone)?.[0] ?? (isZoneId(zone) ? 'id' : 'name');
  return zones.every((zone) => zone !== undefined && sortOf(zone) === sortOf(zones[0]!));
}

/** The zones that are in `zones` and not in `others`, without repeats. */
export function missingFrom(others: readonly string[], zones: readonly string[]): string[] {
  const present = new Set(others);
  return [...new Set(zones)].filter((zone) => !present.has(zone));
}
