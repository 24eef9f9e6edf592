import type { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import {
  checkChoice,
  checkInteger,
  checkKeys,
  checkList,
  checkSet,
  checkText,
  listOf,
  quote,
  type TextFormat,
} from '../core/input';
import { checkZoneSubset } from '../core/zones';
import {
  CLOUDS,
  CONTROL_PLANE_PREFIX,
  holdsNodes,
  isSecondaryRange,
  prefixForHosts,
  smallestPrefix,
  usableAddresses,
} from './clouds';
import { checkRange } from './range-faults';
import type { Cloud, Tier, TierType } from './types';

const TIER_LIMIT = 64;
const SIZE_KEYS = ['prefixLength', 'minHosts', 'weight'] as const;
const TIER_KEYS = ['name', 'type', ...SIZE_KEYS, 'cidrs', 'zones', 'within', 'ipv6Indexes'];

export const TIER_NAME: TextFormat = {
  pattern: /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/,
  rule: 'up to 63 lower-case letters, digits and hyphens that start with a letter',
  example: 'private',
};

/** A subnet that needs a range. A pin is a range that the user has stated for it. */
export interface Slot {
  readonly name: string;
  readonly zone?: string;
  readonly pin?: Cidr;
  readonly ipv6Pin?: number;
}

export interface TierSpec {
  readonly name: string;
  readonly type: TierType;
  readonly range: Cidr;
  readonly slots: readonly Slot[];
  /** Whether a new zone would get a subnet of this tier. */
  readonly grows: boolean;
  /** The prefix that `prefixLength` or `minHosts` asks for. Only `prefixLength` rules out a larger subnet. */
  readonly size?: { readonly prefix: number; readonly exact: boolean };
  readonly weight?: number;
  /** True if the tier only holds room, for a subnet that nothing has asked for yet. */
  readonly setAside?: boolean;
}

export interface TierContext {
  readonly cloud: Cloud;
  readonly ranges: readonly Cidr[];
  /** The zones on AWS, the region on GCE. */
  readonly places: readonly string[];
  /** The further keys that a construct takes for a tier, and that mean nothing to the planner. */
  readonly tierKeys?: readonly string[];
  readonly nameOf: (tier: Pick<Tier, 'name' | 'type'>, zone?: string) => string;
}

export function defaultTiers(secondaryRanges: boolean): Tier[] {
  const types: TierType[] = secondaryRanges ? ['private', 'pods', 'services', 'utility'] : ['private', 'utility'];
  return types.map((type) => ({ name: type, type }));
}

export function checkTiers(tiers: readonly Tier[], context: TierContext): TierSpec[] {
  const example = '[{ name: "private", type: "private" }]';
  const specs = checkList('tiers', tiers, TIER_LIMIT, example).map((tier) => checkTier(tier, context));
  checkSet(
    'tiers',
    specs.map((tier) => tier.name),
    TIER_LIMIT,
    example,
  );

  const secondary = specs.find((tier) => isSecondaryRange(context.cloud, tier.type));
  if (secondary && !specs.some(holdsNodes)) {
    refuse(
      'invalid-tier',
      `tier "${secondary.name}" is a secondary range of the node subnet, and there is none; ` +
        'add a tier of type "private" or "public"',
    );
  }
  const proxies = specs.filter((tier) => tier.type === 'proxy');
  if (proxies.length > 1) {
    refuse(
      'invalid-tier',
      `tiers "${proxies[0].name}" and "${proxies[1].name}" are both proxy-only, ` +
        'but GCE allows one a region; keep one, which all proxy load balancers share',
    );
  }
  return specs;
}

function checkTier(tier: Tier, context: TierContext): TierSpec {
  const { cloud, ranges, places } = context;
  checkKeys('tier', tier, [...TIER_KEYS, ...(context.tierKeys ?? [])]);
  const name = checkText('tier name', tier.name, TIER_NAME);
  const field = `tier "${name}"`;
  const type = checkChoice(`${field} type`, tier.type, CLOUDS[cloud].tierTypes);
  if (!CLOUDS[cloud].zonalSubnets && tier.zones) {
    refuse('invalid-tier', `${field} has zones ${quote(tier.zones)}, but a GCE subnet spans its region; remove them`);
  }
  const own = tier.zones ? checkZoneSubset(`${field} zones`, tier.zones, places) : places;
  const pins = checkKeys(`${field} cidrs`, tier.cidrs ?? {}, own);
  const ipv6Pins = new Map(Object.entries(checkKeys(`${field} ipv6Indexes`, tier.ipv6Indexes ?? {}, own)));
  const size = checkSize(cloud, field, tier);
  const slots = own.map((place): Slot => {
    const zone = CLOUDS[cloud].zonalSubnets ? place : undefined;
    const pin = Object.hasOwn(pins, place) ? checkRange(cloud, `${field} pin`, pins[place], type) : undefined;
    if (pin && !ranges.some((range) => range.contains(pin))) {
      refuse(
        'outside-network',
        `${field} pin ${pin} is outside ${listOf(ranges)}; ` +
          'move it inside, or add a range that holds it to secondaryCidrs',
      );
    }
    if (pin && size && (size.exact ? pin.prefix !== size.prefix : pin.prefix > size.prefix)) {
      refuse(
        'invalid-tier',
        `${field} pin ${pin} is not the /${size.prefix} that the tier's size asks for; change one of them`,
      );
    }
    const ipv6Pin = ipv6Pins.has(place)
      ? checkInteger(`${field} ipv6Indexes entry`, ipv6Pins.get(place), 0, 255)
      : undefined;
    return { name: context.nameOf(tier, zone), zone, pin, ipv6Pin };
  });
  const within =
    tier.within === undefined
      ? ranges[type === 'pods' && ranges.length > 1 ? 1 : 0]
      : ranges[ranges.map(String).indexOf(checkChoice(`${field} within`, tier.within, ranges.map(String)))];
  return {
    name,
    type,
    range: within,
    slots,
    grows: CLOUDS[cloud].zonalSubnets && !tier.zones,
    size,
    weight: tier.weight,
  };
}

function checkSize(cloud: Cloud, field: string, tier: Tier): TierSpec['size'] {
  const stated = SIZE_KEYS.filter((key) => tier[key] !== undefined);
  if (stated.length > 1) {
    refuse('invalid-tier', `${field} states ${listOf(stated.map((key) => `${key} ${quote(tier[key])}`))}; keep one`);
  }
  if (tier.type === 'control-plane') {
    if (stated.length > 0 && tier.prefixLength !== CONTROL_PLANE_PREFIX)
      refuse(
        'invalid-tier',
        `${field} states ${stated[0]} ${quote(tier[stated[0]])}, and GKE takes only a /28; remove it`,
      );
    return { prefix: CONTROL_PLANE_PREFIX, exact: true };
  }
  const { largest } = CLOUDS[cloud];
  if (tier.prefixLength !== undefined) {
    const prefix = checkInteger(`${field} prefixLength`, tier.prefixLength, largest, smallestPrefix(cloud, tier.type));
    return { prefix, exact: true };
  }
  if (tier.minHosts !== undefined) {
    const hosts = checkInteger(`${field} minHosts`, tier.minHosts, 1, usableAddresses(cloud, tier.type, largest));
    return { prefix: prefixForHosts(cloud, tier.type, hosts), exact: false };
  }
  if (tier.weight !== undefined && !(Number.isFinite(tier.weight) && tier.weight >= 1e-6 && tier.weight <= 1e6)) {
    refuse(
      'invalid-value',
      `${field} weight ${quote(tier.weight)} must be a number from 0.000001 to 1000000, such as 2`,
    );
  }
  return undefined;
}
