// The parts of turning a manifest into a network that are the same on both clouds.
import { createHash } from 'node:crypto';
import type { Finding } from '../../core/findings';
import type { Field } from '../../core/yaml';
import type { TierType } from '../../layout/types';
import type { KopsCluster, KopsSubnet } from './manifest';

export const TIER_TYPES: Readonly<Record<KopsSubnet['type'], TierType>> = {
  Public: 'public',
  Private: 'private',
  DualStack: 'private',
  Utility: 'utility',
};

/** The props of a network of new subnets, or else of one that is looked up. */
export interface KopsNetwork<Planned, Listed> {
  readonly planned?: Planned;
  readonly listed?: Listed;
  /** What the manifest asks for and a construct cannot build. */
  readonly unbuildable: readonly Finding[];
}

/** A `cannot-build` finding for each case that applies. `key` is a field of the subnet. */
export function findingsAbout(
  { name, field }: KopsSubnet,
  cases: [key: string, applies: unknown, fault: string, fix: string][],
): Finding[] {
  return cases
    .filter(([, applies]) => applies)
    .map(([key, , fault, fix]) => cannotBuild(field.get(key), `of "${name}" ${fault}`, fix));
}

function cannotBuild(field: Field, fault: string, fix: string): Finding {
  return field.place({ id: 'cannot-build', severity: 'warning', fault, fix });
}

export function mixedIds({ subnets }: KopsCluster): Finding[] {
  const existing = subnets.find(({ id }) => id);
  return subnets
    .filter(({ id }) => existing && !id)
    .map(({ name, field }) =>
      cannotBuild(
        field,
        `("${name}") has no id and "${existing!.name}" has one, which kOps refuses`,
        'give all an id, or none',
      ),
    );
}

/**
 * The tier of each subnet: its name without the zone or region that `zoneOrRegion` returns, so that `utility-us-east-1a` and `utility-us-east-1b`
 * are one tier. It is part of logical IDs and Terraform addresses, so this rule must never change.
 */
export function tierNames(
  subnets: readonly KopsSubnet[],
  zoneOrRegion: (subnet: KopsSubnet) => string,
): Map<KopsSubnet, string> {
  const names = new Map<KopsSubnet, string>();
  for (const subnet of subnets) {
    const type = TIER_TYPES[subnet.type];
    const words = subnet.name
      .toLowerCase()
      .replace(zoneOrRegion(subnet), '-')
      .split(/[^a-z0-9]+/)
      .filter(Boolean);
    const plain = (/^[a-z]/.test(words[0] ?? '') ? words : [type, ...words]).join('-');
    const clashes = [...names].some(
      ([other, tier]) =>
        tier === plain && (TIER_TYPES[other.type] !== type || zoneOrRegion(other) === zoneOrRegion(subnet)),
    );
    const hash = (): string => createHash('sha256').update(subnet.name).digest('hex').slice(0, 8);
    names.set(subnet, clashes || plain.length > 63 ? `${type}-${hash()}` : plain);
  }
  return names;
}
