// A network made of a subnetwork that exists.
import { refuse, refuseAt } from '../../core/findings';
import { checkChoice, checkDistinct, quote } from '../../core/input';
import { layoutOfExisting } from '../../layout/existing-layout';
import type { LayoutData } from '../../layout/planner';

import type { AddressOptions, Subnet, TierType } from '../../layout/types';
import { isOrdinary, type LiveNetwork, type LiveSubnetwork, REFRESH } from './live';
import { deriveName } from './names';
import type { Settings } from './settings';

/** What you know of a subnet that exists. */
export interface SubnetFacts {
  /**
   * Its role. Load balancers take their addresses from a `utility` subnet.
   * @default 'private'
   */
  readonly type?: TierType;
  /**
   * Its range. It is an error if the look-up finds another.
   * @default - looked up
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * Its key in `network.subnets`.
   * @default - its type
   * @format tier-name
   */
  readonly tier?: string;
}

export interface ListedSubnetwork extends Pick<AddressOptions, 'reserved' | 'podNetworking' | 'capacity' | 'waivers'> {
  /** The network's name. @format gce-name */
  readonly network: string;
  /**
   * The name of the nodes' subnet.
   * @default - the network's only one in the region, or the nodes' in a network that this library made
   */
  readonly subnetwork?: string;
  /**
   * Facts by subnet name: of `subnetwork`, and of any others that the cluster uses.
   * @default - only `subnetwork` is used
   */
  readonly subnets?: Readonly<Record<string, SubnetFacts>>;
  /**
   * The name of its secondary range for pods.
   * @default - the first with "pod" in its name
   */
  readonly podsRange?: string;
  /**
   * The name of its secondary range for Services.
   * @default - the first with "service" or "svc" in its name
   */
  readonly servicesRange?: string;
}

function findSubnetwork(live: LiveNetwork, region: string, clusterName: string, name?: string): LiveSubnetwork {
  const regional = live.subnets.filter((subnet) => subnet.network === live.name && subnet.region === region);
  const usable = regional.filter((subnet) => isOrdinary(subnet) && subnet.cidr !== undefined);
  const list = (subnets: readonly LiveSubnetwork[]): string =>
    subnets.map((subnet) => `"${subnet.name}" (${subnet.cidr})`).join(', ') || 'none';

  if (name !== undefined) {
    const named = regional.find((subnet) => subnet.name === name);
    if (named && usable.includes(named)) return named;
    const why = named
      ? `cannot hold nodes (its purpose is ${named.purpose}, its range ${named.cidr ?? 'IPv6 only'})`
      : 'is not there';
    return refuse(
      'unknown-subnet',
      `subnetwork "${name}" of network "${live.name}" in ${region} ${why}`,
      `those that can be used are: ${list(usable)}. If it is new, ${REFRESH}`,
    );
  }
  // The cluster's own utility subnet, once deployed, must not make the choice ambiguous.
  const others = usable.filter((subnet) => subnet.owner !== clusterName);
  const candidates = others.length > 0 ? others : usable;
  const automatic = live.mode === 'auto' ? usable.find((subnet) => subnet.name === live.name) : undefined;
  if (automatic || candidates.length === 1) return automatic ?? candidates[0];
  const forNodes = candidates.every(({ owner }) => owner !== undefined) ? candidates.filter(holdsOwnersNodes) : [];
  if (forNodes.length === 1) return forNodes[0];
  return refuse(
    'ambiguous-subnet',
    `network "${live.name}" has ${candidates.length} subnets in ${region}: ${list(candidates)}`,
    candidates.length > 0 ? 'name one in subnetwork' : 'use existingNetwork to add one',
  );
}

/** Of the subnets that this library makes, the nodes' has the secondary ranges, or else is that of the default tier. */
function holdsOwnersNodes(
  { name, owner, secondaryRanges }: LiveSubnetwork,
  _: number,
  all: readonly LiveSubnetwork[],
): boolean {
  const withRanges = all.some((other) => other.owner === owner && other.secondaryRanges.length > 0);
  return withRanges ? secondaryRanges.length > 0 : name === deriveName(owner!, 'private');
}

/** The nodes' subnet comes first. */
export function listedLayout(
  props: ListedSubnetwork,
  live: LiveNetwork,
  { region, clusterName, manifestNames }: Settings,
): LayoutData {
  const nodes = findSubnetwork(live, region, clusterName, props.subnetwork);
  const others = Object.keys(props.subnets ?? {}).filter((name) => name !== nodes.name);
  const subnets = [nodes, ...others.map((name) => findSubnetwork(live, region, clusterName, name))].map((subnet) =>
    describe(subnet, props.subnets?.[subnet.name] ?? {}, subnet === nodes),
  );
  checkDistinct(
    subnets.map(({ tier }) => tier),
    (index) => ['subnets', subnets[index].name, 'tier'],
  );

  const secondary = (type: 'pods' | 'services', hint: RegExp): Subnet[] => {
    const field = `${type}Range` as const;
    const names = nodes.secondaryRanges.map(({ name }) => name);
    const stated = props[field] && checkChoice([field], props[field], names);
    const range = nodes.secondaryRanges.find(({ name }) => (stated ? name === stated : hint.test(name)));
    return range ? [{ ...range, tier: type, type, parent: nodes.name, id: range.name }] : [];
  };
  return layoutOfExisting('gce', { ...props, underKops: manifestNames !== undefined }, [
    ...subnets,
    ...secondary('pods', /pod/),
    ...secondary('services', /service|svc/),
  ]);
}

function describe({ name, cidr }: LiveSubnetwork, facts: SubnetFacts, forNodes: boolean): Subnet {
  if (facts.cidr !== undefined && facts.cidr !== cidr) {
    refuseAt(
      ['subnets', name, 'cidr'],
      'contradicted',
      `is ${quote(facts.cidr)}, but GCE says "${cidr}"`,
      'correct the name, or leave the cidr out',
    );
  }
  const types: TierType[] = forNodes ? ['private', 'public'] : ['private', 'public', 'utility', 'isolated'];
  const type = checkChoice(['subnets', name, 'type'], facts.type ?? 'private', types);
  return { name, tier: facts.tier ?? type, type, cidr, id: name };
}
