// What a look-up can tell of a network that this library made elsewhere. The CDK's shows only each subnet's tier.
import { type Finding, warning } from '../../core/findings';
import { listZones } from '../../core/zones';
import type { TierType } from '../../layout/types';
import { type LiveSubnet, originOf } from './live';
import type { NetworkSubnet } from './network';

/** The type that a tier's name gives away, where its routes would not. */
export function typeByTierName(live: LiveSubnet): TierType | undefined {
  const { tier = '' } = originOf(live) ?? {};
  if (live.kind === 'Private') return /(^|-)pods?\d*(-|$)/.test(tier) ? 'pods' : undefined;
  return live.kind === 'Public' && tier === 'public' ? tier : undefined;
}

/** The subnets whose tags may be anything: all but those of the networks that the listed subnets are from. */
export function ofOtherNetworks(all: readonly LiveSubnet[], listedIds: readonly string[]): LiveSubnet[] {
  const markers = all.filter(({ id }) => listedIds.includes(id)).flatMap((live) => originOf(live)?.marker ?? []);
  return all.filter((live) => !markers.includes(originOf(live)?.marker ?? ''));
}

/** For a look-up that does not state its node zones. */
export function unknownIdleZones(subnets: readonly NetworkSubnet[], nodeZones: readonly string[]): Finding[] {
  if (nodeZones.length < 2 || !subnets.every(({ existing }) => existing?.ours && !existing.tagKeys)) return [];
  return [
    warning(
      'idle-zones-unknown',
      `a ClusterNetwork made these subnets, and the look-up cannot tell which of its zones are idle, so ` +
        `${listZones(nodeZones)} all count as node zones`,
      'state the nodeZones that it has',
    ),
  ];
}
