// Plans on top of a lock entry without running the app, for `cluster-network plan --lock`.
import { groupBy } from '../core/collections';
import { zonesIn } from '../core/zones';
import { type LayoutData, planLayout } from '../layout/planner';
import { checkSpec, type PlanContext, subnetKey, withTaken } from '../layout/spec';
import type { NetworkLayoutProps } from '../layout/types';
import { isInSharedVpc, neighbours, releaseAdvice } from './entries';
import type { LockEntry } from './format';

/** Props that reproduce the entry, so that the user has to state only what changes. */
export function propsOfEntry({ cloud, cidr, secondaryCidrs, region, subnets }: LockEntry): NetworkLayoutProps {
  const zones = zonesIn(subnets);
  return {
    cloud,
    cidr: cidr!,
    secondaryCidrs,
    ...(cloud === 'aws' ? { zones } : { region }),
    ipv6: subnets.some(({ ipv6Index }) => ipv6Index !== undefined),
    tiers: [...groupBy(subnets, ({ tier }) => tier)].map(([name, own]) => ({
      name,
      type: own[0].type,
      weight: own[0].weight,
      zones: zonesIn(own).length < zones.length ? zonesIn(own) : undefined,
    })),
  };
}

export function replan(
  file: string,
  entries: readonly LockEntry[],
  entry: LockEntry,
  props: NetworkLayoutProps,
): LayoutData {
  const context: PlanContext = {
    inSharedVpc: isInSharedVpc(entry),
    // Only the construct knows how it names subnets, so keep the names that the lock has.
    nameOf: (tier, zone) =>
      [...entry.subnets, ...entry.retired].find((subnet) => subnet.tier === tier.name && subnet.zone === zone)?.name ??
      subnetKey(tier, zone),
    ...releaseAdvice(file, entry, entries),
  };
  const spec = checkSpec({ ...props, subnetNames: entry.cloud === 'aws' ? props.subnetNames : undefined }, context);
  const plan = planLayout(withTaken(spec, neighbours(entries, entry, entry)), entry);
  // If the range that is held for a proxy-only subnet is in use, list it as a subnet.
  const claimed = entry.subnets.filter(({ cidr }) => cidr === plan.setAside?.cidr).map(() => plan.setAside!);
  return {
    ...plan,
    subnets: [...plan.subnets, ...claimed],
    held: plan.held.filter(({ cidr }) => cidr !== claimed[0]?.cidr),
  };
}
