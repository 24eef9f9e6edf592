// The tiers as the planner needs them: each with its range, its size, and a slot for each subnet.
import { Cidr } from '../core/cidr';
import { type Path, refuseAt } from '../core/findings';
import { checkEach, listOf } from '../core/input';
import { CLOUDS, CONTROL_PLANE_PREFIX, prefixForHosts } from './clouds';
import type { Cloud, Tier, TierType } from './types';

/** A subnet that needs a range. A pin is a range that the user has stated for it. */
export interface Slot {
  readonly name: string;
  readonly zone?: string;
  readonly pin?: Cidr;
  /** Where the props have the pin. */
  readonly pinPath?: Path;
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
  readonly nameOf: (tier: Pick<Tier, 'name' | 'type'>, zone?: string) => string;
}

export function defaultTiers(secondaryRanges: boolean): Tier[] {
  const types: TierType[] = secondaryRanges ? ['private', 'pods', 'services', 'utility'] : ['private', 'utility'];
  return types.map((type) => ({ name: type, type }));
}

/** It refuses what does not suit the network's ranges, which may come from a pool or a look-up. */
export function toTierSpec(
  tier: Tier,
  path: Path | undefined,
  { cloud, ranges, places, nameOf }: TierContext,
): TierSpec {
  const { name, type, weight, within } = tier;
  const size = sizeOf(cloud, tier);
  const own = places.filter((place) => tier.zones?.includes(place) ?? true);
  const slots = checkEach(own, (place): Slot => {
    const zone = CLOUDS[cloud].zonalSubnets ? place : undefined;
    const pin = Cidr.tryParse(tier.cidrs?.[place]);
    const at = [...(path ?? []), 'cidrs', place];
    if (pin && !ranges.some((range) => range.contains(pin)))
      refuseAt(
        at,
        'outside-network',
        `${pin} is outside ${listOf(ranges)}`,
        'move it inside, or add a range that holds it to secondaryCidrs',
      );
    if (pin && size && (size.exact ? pin.prefix !== size.prefix : pin.prefix > size.prefix))
      refuseAt(
        at,
        'invalid-tier',
        `${pin} is not the /${size.prefix} that the tier's size asks for`,
        'change one of them',
      );
    return { name: nameOf(tier, zone), zone, pin, pinPath: at, ipv6Pin: tier.ipv6Indexes?.[place] };
  });
  const range =
    within === undefined
      ? ranges[type === 'pods' && ranges.length > 1 ? 1 : 0]
      : (ranges.find((each) => String(each) === within) ??
        refuseAt(
          [...path!, 'within'],
          'invalid-choice',
          `"${within}" is not one of the network's ranges, ${listOf(ranges)}`,
          'name one of those, or add it to secondaryCidrs (--secondary-cidr)',
        ));
  return { name, type, range, slots, grows: CLOUDS[cloud].zonalSubnets && !tier.zones, size, weight };
}

function sizeOf(cloud: Cloud, { type, prefixLength, minHosts }: Tier): TierSpec['size'] {
  if (type === 'control-plane') return { prefix: CONTROL_PLANE_PREFIX, exact: true };
  if (prefixLength !== undefined) return { prefix: prefixLength, exact: true };
  return minHosts === undefined ? undefined : { prefix: prefixForHosts(cloud, type, minHosts), exact: false };
}
