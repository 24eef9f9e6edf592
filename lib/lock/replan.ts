// Plans on top of a lock entry without running the app, for `cluster-network plan --lock`.
import { groupBy } from '../core/collections';
import { refuse } from '../core/findings';
import { zonesIn } from '../core/zones';
import { type LayoutData, planLayout } from '../layout/planner';
import { type PlanContext, subnetKey, toSpec, withTaken } from '../layout/spec';
import type { NetworkLayoutProps } from '../layout/types';
import { entryName, isInSharedVpc, neighbours, releaseAdvice } from './entries';
import type { LockEntry } from './entry';

/** The entry's props, with those that the user states. Tiers are added to the entry's, unless one of them is in it. */
export function propsOnTopOf(entry: LockEntry, stated: Partial<NetworkLayoutProps>): NetworkLayoutProps {
  if (entry.cidr === undefined)
    refuse(
      'invalid-value',
      `${entryName(entry)} is looked up, so it has no layout to plan`,
      'choose another with --network',
    );
  const locked = propsOfEntry(entry);
  const { tiers = [] } = stated;
  const isWholeList = tiers.some(({ name }) => entry.subnets.some(({ tier }) => tier === name));
  return { ...locked, ...stated, tiers: isWholeList ? tiers : [...locked.tiers!, ...tiers] };
}

function propsOfEntry({ cloud, cidr, secondaryCidrs, region, subnets }: LockEntry): NetworkLayoutProps {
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
  const spec = toSpec({ ...props, subnetNames: entry.cloud === 'aws' ? props.subnetNames : undefined }, context);
  const plan = planLayout(withTaken(spec, neighbours(entries, entry, entry)), entry);
  // If the range that is held for a proxy-only subnet is in use, list it as a subnet.
  const claimed = entry.subnets.filter(({ cidr }) => cidr === plan.setAside?.cidr).map(() => plan.setAside!);
  return {
    ...plan,
    subnets: [...plan.subnets, ...claimed],
    held: plan.held.filter(({ cidr }) => cidr !== claimed[0]?.cidr),
  };
}
