// New subnets, for a network or for a `UtilitySubnets` that stands alone: first their ranges, then their resources.

import { isZoneId } from '../../core/zones';
import { type LayoutData, planLayout } from '../../layout/planner';
import { type PlanContext, toSpec, withTaken } from '../../layout/spec';
import type { NetworkLayoutProps, Subnet } from '../../layout/types';
import type { Adopted, Identity } from '../adoption';
import { firstName } from '../first-names';
import type { History } from '../history';
import { namesIn, refTo, type ResourceList, textOf } from '../resources';
import { type LiveVpc, sortLiveSubnets } from './live';
import type { LoadBalancerSubnets, NetworkSubnet, VpcFacts } from './network';
import type { AwsTier } from './options';
import type { AwsResource, TagMap } from './resources';
import { checkClusterTag, inheritedTags, subnetTags, type TagOptions } from './tags';
import { rangesHolding } from './vpc';

const WITHOUT_A_LOCK = 'remove those tiers, deploy, refresh the look-up, and add them again.';

/** What a plan needs to know beyond its props. */
export interface PlanInputs {
  /** What to call a new VPC. */
  readonly name: string;
  /** The stack's region, if it is known at synth. */
  readonly region?: string;
  /** Tells this construct's subnets from all others in a later look-up. `markerOf` makes it. */
  readonly marker: string;
  readonly cdkTags?: boolean;
  readonly history: History;
  /** The look-up's answer, if the VPC exists already. */
  readonly live?: LiveVpc;
}

/** Gives each subnet a range, keeping clear of the lock's history and of what the look-up found. */
export function layOutSubnets(
  props: Omit<NetworkLayoutProps, 'cloud'>,
  { region, marker, history, live }: PlanInputs,
  context: PlanContext,
): LayoutData {
  const { locked, adopted, howToFree, howToRename, howToReplace = () => WITHOUT_A_LOCK } = history;
  const isAdopted = ({ tier, zone }: Subnet): boolean =>
    refTo('subnet', firstName(tier, locked?.choices), zone!).ref in (adopted?.identities ?? {});
  const spec = toSpec(
    { ...props, cloud: 'aws', region },
    { ...context, howToReplace, howToRename, howToFree, isAdopted },
  );
  const { previous, taken } = live ? sortLiveSubnets(live, marker, spec, locked) : { previous: locked, taken: [] };
  return planLayout(withTaken(spec, [...taken, ...history.taken]), previous);
}

/** `group` is the first name in the keys of the subnet and of its route table. */
export function newSubnet(subnet: Subnet, group: string): NetworkSubnet {
  const zone = subnet.zone!;
  return { ...subnet, zone, link: refTo('subnet', group, zone), routeTable: refTo('route-table', group, zone) };
}

interface SubnetSettings {
  readonly tiers?: readonly AwsTier[];
  readonly adopted?: Adopted;
  /** What a subnet's logical ID or address has for its tier. */
  nameInIds?(subnet: NetworkSubnet): string;
}

/** Adds each subnet with its route table. The routes are added separately. */
export function addSubnets(
  resources: ResourceList<AwsResource>,
  subnets: readonly NetworkSubnet[],
  vpc: VpcFacts,
  loadBalancerSubnets: LoadBalancerSubnets,
  tagOptions: TagOptions,
  { tiers = [], adopted, nameInIds = ({ tier }) => tier }: SubnetSettings = {},
): void {
  checkClusterTag(tagOptions);
  const identityOf = ({ link }: NetworkSubnet): Identity | undefined => adopted?.identities[textOf(link)];
  const foundIn = (tier: string): TagMap[] =>
    subnets
      .filter((each) => each.tier === tier && identityOf(each))
      .map((each) => identityOf(each)!.discoveryTags ?? {});
  for (const planned of subnets) {
    const { name, tier, type, zone, ipv6Index: index } = planned;
    const names = namesIn(planned.link);
    const cidr = planned.cidr!;
    const stated: Partial<AwsTier> = tiers.find((each) => each.name === tier) ?? {};
    const { assignIpv6AddressOnCreation: assignOnCreation = true, mapPublicIpOnLaunch = type === 'public' } = stated;
    const ipv6 = vpc.ipv6Range && index !== undefined ? { range: vpc.ipv6Range, index, assignOnCreation } : undefined;
    const found = adopted && (identityOf(planned)?.discoveryTags ?? inheritedTags(foundIn(tier)));
    const { tags, forbiddenTags } = subnetTags(planned, loadBalancerSubnets, tagOptions, found);
    resources.add(names, {
      kind: 'subnet',
      vpc: vpc.link,
      name,
      tier,
      firstTierName: nameInIds(planned),
      type,
      inUtilitySubnets: type === 'utility' && !adopted,
      zone,
      zoneIsId: isZoneId(zone),
      cidr,
      ipv6,
      mapPublicIpOnLaunch,
      tags: { ...stated.tags, ...tags },
      forbiddenTags,
      dependsOn: [...rangesHolding(vpc, cidr), ...(ipv6 ? [ipv6.range] : [])],
    });
  }
  // A table can be beside a later subnet than the first that uses it.
  for (const { link, routeTable: shared } of subnets) {
    const [names, tableNames] = [namesIn(link), namesIn(shared)];
    const routeTable = resources.add(tableNames, {
      kind: 'route-table',
      vpc: vpc.link,
      subnet: tableNames.length > 1 ? refTo('subnet', ...tableNames) : undefined,
    });
    resources.add(names, { kind: 'route-table-association', subnet: refTo('subnet', ...names), routeTable });
  }
}
