import { refuse } from './findings';
import { checkChoice, checkSet, checkText, listOf, quote } from './input';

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

export function checkZones(field: string, value: readonly string[] | undefined, region?: string): readonly string[] {
  const zones = checkSet(field, value, ZONE_LIMIT, '["us-east-2a", "us-east-2b"]');
  for (const zone of zones) {
    checkText(`${field} entry`, zone, {
      pattern: /^[a-z][a-z0-9-]{0,62}$/,
      rule: 'a zone name or ID',
      example: 'us-east-2a',
    });
    if (REGION.exec(zone)?.[0] === zone) {
      refuse('invalid-zone', `${field} entry ${quote(zone)} is a region; name its zones, such as "${zone}a"`);
    }
    if (isZoneId(zone) !== isZoneId(zones[0])) {
      refuse(
        'mixed-zones',
        `${field} mixes ${quote(zones[0])} and ${quote(zone)}, which may be the same place; ` +
          'use only zone names or only zone IDs',
      );
    }
    if (regionOf(zone) !== regionOf(zones[0])) {
      refuse(
        'mixed-regions',
        `${field} has ${quote(zones[0])} and ${quote(zone)}, which are not in one region; ` +
          (positionOf(zones[0]) === undefined
            ? 'a VPC lies in one region, so make a network for each'
            : `name each by its place, as in zone-${zones.length}`),
      );
    }
  }
  if (region !== undefined && !mayBeIn(region, zones[0])) {
    refuse(
      'mixed-regions',
      `${field} entry ${quote(zones[0])} is not in region ${region}; change the zones or the region`,
    );
  }
  return zones;
}

/** For constructs. The planner alone accepts short labels such as a, b and c, but a deploy needs real zones. */
export function checkRealZones(
  field: string,
  value: readonly string[] | undefined,
  region?: string,
  byPosition = false,
): void {
  const unreal = checkZones(field, value, region).find(
    (zone) => !regionOf(zone) && !(byPosition && positionOf(zone) !== undefined),
  );
  if (unreal) {
    refuse(
      'invalid-zone',
      `${field} entry ${quote(unreal)} is neither a zone name, such as "us-east-2a", nor a zone ID, such as "use2-az1"`,
    );
  }
}

/** Checks that `value` lists some of `zones`, and returns them in the order of `zones`. */
export function checkZoneSubset(field: string, value: readonly string[], zones: readonly string[]): readonly string[] {
  const subset = checkSet(field, value, ZONE_LIMIT, `[${quote(zones[0])}]`);
  subset.forEach((zone) => checkChoice(`${field} entry`, zone, zones));
  return zones.filter((zone) => subset.includes(zone));
}

export function checkGceRegion(value: unknown, field = 'region'): string {
  const zone = typeof value === 'string' ? /^([a-z-]+\d+)-[a-z]$/.exec(value) : null;
  if (zone) refuse('invalid-zone', `${field} ${quote(value)} is a zone; use "${zone[1]}"`);
  return checkText(field, value, { pattern: /^[a-z]+(-[a-z]+)+\d+$/, rule: 'a GCE region', example: 'us-east4' });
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
