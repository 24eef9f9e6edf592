// The rules for the props of a layout that their types cannot state. None needs a look-up or a lock.
import { type Path, refuseAt } from '../core/findings';
import {
  checkBetween,
  checkChoice,
  checkDistinct,
  checkEach,
  checkKeys,
  checkSubset,
  listOf,
  quote,
  Unusable,
} from '../core/input';
import { Cidr } from '../core/cidr';
import type { PropRule } from '../core/props';
import { arePlaceholders, checkGceRegion, checkRegionOfZones, checkZone, ZONE_LIMIT } from '../core/zones';
import { CLOUDS, CONTROL_PLANE_PREFIX, holdsNodes, isSecondaryRange, smallestPrefix, usableAddresses } from './clouds';
import { instanceOfType } from './instance-types';
import { checkRange } from './range-faults';
import type { AddressOptions, Cloud, NetworkLayoutProps, Tier, TierType } from './types';

type Props = Partial<NetworkLayoutProps>;

/** For a network of new subnets, or of subnets that exist. */
export function clusterRules(cloud: Cloud): PropRule<AddressOptions>[] {
  return [
    ({ podNetworking }) => podNetworking && checkChoice(['podNetworking'], podNetworking, CLOUDS[cloud].podNetworking),
    ({ capacity }) => {
      if (capacity?.instanceType === undefined) return;
      if (cloud === 'aws') return instanceOfType(capacity.instanceType);
      const fault = `${quote(capacity.instanceType)} has no meaning on GCE, where a node takes a range`;
      return refuseAt(['capacity', 'instanceType'], 'invalid-value', fault, 'remove it');
    },
  ];
}

export function layoutRules(cloud: Cloud): PropRule<Props>[] {
  return [
    ({ cidr }) => cidr && checkRange(['cidr'], cloud, Cidr.parse(cidr)),
    ({ secondaryCidrs }) =>
      checkEach(secondaryCidrs, (text, index) => checkRange(['secondaryCidrs', index], cloud, Cidr.parse(text))),
    ...(CLOUDS[cloud].zonalSubnets ? ZONE_RULES : REGION_RULES),
    (props) =>
      checkEach(props.tiers, (tier, index) =>
        checkEach(TIER_RULES, (rule) => rule(tier, ['tiers', index], cloud, props)),
      ),
    ({ tiers = [] }) =>
      checkDistinct(
        tiers.map(({ name }) => name),
        (index) => ['tiers', index, 'name'],
      ),
    ({ tiers = [] }) => checkTierTypes(cloud, tiers),
    ...clusterRules(cloud),
  ];
}

/** For a `UtilitySubnets` that stands alone. */
export function utilityRules(cloud: Cloud): PropRule<{ readonly cidr?: string; readonly prefixLength?: number }>[] {
  return [
    ({ cidr }) => cidr && checkRange(['cidr'], cloud, Cidr.parse(cidr)),
    ({ prefixLength }) => checkPrefixLength(['prefixLength'], cloud, 'utility', prefixLength),
  ];
}

/** Skips the rule while the zones are placeholders, which the next run of the app replaces. */
export function knownZones({ zones }: Props): readonly string[] {
  if (!zones || arePlaceholders(zones)) throw new Unusable();
  return zones;
}

function checkPrefixLength(path: Path, cloud: Cloud, type: TierType, prefixLength?: number): void {
  if (prefixLength !== undefined) checkBetween(path, prefixLength, CLOUDS[cloud].largest, smallestPrefix(cloud, type));
}

const ZONE_RULES: PropRule<Props>[] = [
  ({ zones }) =>
    zones ?? refuseAt(['zones'], 'missing-value', 'is missing', 'give a list such as ["us-east-2a", "us-east-2b"]'),
  (props) => checkEach(knownZones(props), (zone, index) => checkZone(['zones', index], zone, props.zones![0])),
  (props) => checkRegionOfZones(knownZones(props), props.region),
  (props) => checkSubset(['nodeZones'], props.nodeZones, knownZones(props)),
  (props) =>
    props.maxZones !== undefined && checkBetween(['maxZones'], props.maxZones, knownZones(props).length, ZONE_LIMIT),
];

const REGION_RULES: PropRule<Props>[] = [
  ({ region }) => checkGceRegion(['region'], region),
  (props) => checkEach(['zones', 'nodeZones', 'maxZones'] as const, (key) => checkNoZones([key], props[key])),
];

function checkNoZones(path: Path, value: unknown): void {
  if (value !== undefined)
    refuseAt(
      path,
      'invalid-value',
      `${quote(value)} has no meaning on GCE, where a subnet spans its region`,
      'remove it',
    );
}

const TIER_RULES: ((tier: Tier, path: Path, cloud: Cloud, props: Props) => unknown)[] = [
  ({ type }, path, cloud) => checkChoice([...path, 'type'], type, CLOUDS[cloud].tierTypes),
  ({ zones }, path, cloud, props) =>
    CLOUDS[cloud].zonalSubnets
      ? checkSubset([...path, 'zones'], zones, knownZones(props))
      : checkNoZones([...path, 'zones'], zones),
  (tier, path, cloud, props) => {
    const places = CLOUDS[cloud].zonalSubnets ? (tier.zones ?? knownZones(props)) : [props.region!];
    checkEach(['cidrs', 'ipv6Indexes'] as const, (key) => checkKeys([...path, key], tier[key], places));
  },
  ({ cidrs = {}, type }, path, cloud) =>
    checkEach(Object.keys(cidrs), (place) =>
      checkRange([...path, 'cidrs', place], cloud, Cidr.parse(cidrs[place]), type),
    ),
  checkSize,
];

function checkSize(tier: Tier, path: Path, cloud: Cloud): void {
  const { type, prefixLength, minHosts } = tier;
  const stated = (['prefixLength', 'minHosts', 'weight'] as const).flatMap((key) =>
    tier[key] === undefined ? [] : `${key} ${tier[key]}`,
  );
  if (stated.length > 1) refuseAt(path, 'invalid-tier', `states ${listOf(stated)}`, 'keep one');
  if (type === 'control-plane' && stated.length > 0 && prefixLength !== CONTROL_PLANE_PREFIX)
    refuseAt(path, 'invalid-tier', `states ${stated[0]}, and GKE takes only a /28`, 'remove it');
  checkPrefixLength([...path, 'prefixLength'], cloud, type, prefixLength);
  if (minHosts !== undefined)
    checkBetween([...path, 'minHosts'], minHosts, 1, usableAddresses(cloud, type, CLOUDS[cloud].largest));
}

function checkTierTypes(cloud: Cloud, tiers: readonly Tier[]): void {
  const refuseTier = (tier: Tier, fault: string, fix: string): never =>
    refuseAt(['tiers', tiers.indexOf(tier)], 'invalid-tier', `"${tier.name}" ${fault}`, fix);
  const secondary = tiers.find(({ type }) => isSecondaryRange(cloud, type));
  if (secondary && !tiers.some(holdsNodes))
    refuseTier(
      secondary,
      'is a secondary range of the node subnet, and there is none',
      'add a tier of type "private" or "public"',
    );
  const [proxy, second] = tiers.filter(({ type }) => type === 'proxy');
  if (second)
    refuseTier(
      second,
      `is proxy-only, as "${proxy.name}" is, but GCE allows one a region`,
      'keep one, which all proxy load balancers share',
    );
}
