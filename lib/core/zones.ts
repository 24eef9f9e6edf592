import { type Path, refuseAt } from './findings';
import { checkText } from './formats';
import { checkSubset, listOf, quote } from './input';

export const ZONE_LIMIT = 32;

// These are patterns and not lists, so that regions that open after this release work too.
const REGION = /^[a-z]{2,}(?:-[a-z]+)+-\d+/;
const ZONE_NAME = new RegExp(`(${REGION.source})(?:[a-z]|-[a-z0-9-]+)$`);
const ZONE_ID = /^([a-z]+\d+)-(?:[a-z0-9]+-)*(?:az|wlz)\d+$/;

export function isZoneId(zone: string): boolean {
  return ZONE_ID.test(zone);
}

/** `us-east-1` for a zone name, `use1` for a zone ID, and undefined for anything else. */
export function regionOf(zone: string): string | undefined {
  return (ZONE_NAME.exec(zone) ?? ZONE_ID.exec(zone))?.[1];
}

/** A zone's name has its region in full. Its ID does not. */
export function regionOfZone(zone: string): string | undefined {
  return ZONE_NAME.exec(zone)?.[1];
}

/** For `zone-1`, which stands for the first zone of any region, this is 0. Undefined for any other kind of zone. */
export function positionOf(zone: string): number | undefined {
  return /^zone-[1-9]$/.test(zone) ? Number(zone.at(-1)) - 1 : undefined;
}

/** Local and Wavelength zones have no NLBs, and neither Kubernetes controller mixes them with others. */
export function isEdgeZone(zone: string): boolean {
  const region = regionOf(zone);
  return region !== undefined && !/^([a-z]|-az\d+)$/.test(zone.slice(region.length));
}

/** Whether these are what `stack.availabilityZones` holds until the CDK CLI has looked the zones up. */
export function arePlaceholders(zones: readonly string[] = []): boolean {
  return zones.some((zone) => /^dummy\d[a-z]$/.test(zone));
}

/** Refuses a zone that cannot be in one network with `first`. */
export function checkZone(path: Path, zone: string, first: string): void {
  if (REGION.exec(zone)?.[0] === zone)
    refuseAt(path, 'invalid-zone', `${quote(zone)} is a region`, `name its zones, such as "${zone}a"`);
  if (isZoneId(zone) !== isZoneId(first))
    refuseAt(
      path,
      'mixed-zones',
      `${quote(zone)} may be the same place as ${quote(first)}`,
      'use only zone names or only zone IDs',
    );
  if (regionOf(zone) !== regionOf(first) && REGION.exec(first)?.[0] !== first) {
    const fix =
      positionOf(first) === undefined
        ? 'a VPC lies in one region, so make a network for each'
        : 'name each by its place, as in zone-2';
    refuseAt(path, 'mixed-regions', `${quote(zone)} is not in one region with ${quote(first)}`, fix);
  }
}

export function checkRegionOfZones([first]: readonly string[], region?: string): void {
  if (region !== undefined && !mayBeIn(region, first))
    refuseAt(
      ['zones', 0],
      'mixed-regions',
      `${quote(first)} is not in region ${region}`,
      'change the zones or the region',
    );
}

/** The planner alone accepts short labels such as a, b and c, but a deploy needs real zones. */
export function checkRealZone(path: Path, zone: string): void {
  if (regionOf(zone) || REGION.exec(zone)?.[0] === zone) return;
  refuseAt(
    path,
    'invalid-zone',
    `${quote(zone)} is no zone`,
    'give a name such as "us-east-2a", or an ID such as "use2-az1"',
  );
}

/** Checks that `value` lists some of `zones`, and returns them in the order of `zones`. */
export function checkZoneSubset(path: Path, value: readonly string[], zones: readonly string[]): readonly string[] {
  checkSubset(path, value, zones);
  return zones.filter((zone) => value.includes(zone));
}

export function checkGceRegion(path: Path, value: string | undefined): string {
  const [, region] = /^([a-z-]+\d+)-[a-z]$/.exec(value ?? '') ?? [];
  if (region) refuseAt(path, 'invalid-zone', `${quote(value)} is a zone`, `use "${region}"`);
  return checkText(path, value, 'gce-region');
}

function mayBeIn(region: string, zone: string): boolean {
  const own = regionOf(zone);
  if (own === undefined || own === region) return true;
  // An ID abbreviates the region's words, each to its first letter or more: use1, apne2, usgw1.
  const [area, ...words] = region.split('-');
  const number = words.pop();
  return isZoneId(zone) && new RegExp(`^${area.slice(0, 2)}[a-z]*${words.at(-1)?.[0]}[a-z]*${number}$`).test(own);
}

/** The zones that some subnets are known to be in, each once, in their order. */
export function zonesIn(subnets: readonly { readonly zone?: string }[]): string[] {
  return [...new Set(subnets.flatMap(({ zone }) => zone ?? []))];
}

/** For a message: "a and b", with each zone once. */
export function listZones(zones: readonly string[]): string {
  return listOf([...new Set(zones)]);
}
