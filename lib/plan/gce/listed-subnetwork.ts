// A network made of a subnetwork that exists.
import { nodeCeiling } from '../capacity';
import { Cidr } from '../cidr';
import { usableAddresses } from '../clouds';
import { refuse } from '../findings';
import { checkChoice } from '../input';
import { definedOnly, type LayoutData } from '../planner';
import { checkCluster } from '../spec';
import type { AddressOptions, Subnet, TierType } from '../types';
import { isOrdinary, type LiveNetwork, type LiveRange, type LiveSubnetwork, REFRESH } from './live';

export interface ListedSubnetwork extends Pick<AddressOptions, 'reserved' | 'podNetworking' | 'capacity' | 'waivers'> {
  /** The network's name. */
  readonly network: string;
  /**
   * The name of the nodes' subnet.
   * @default - the network's only one in the region
   */
  readonly subnetwork?: string;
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

export function findSubnetwork(live: LiveNetwork, region: string, clusterName: string, name?: string): LiveSubnetwork {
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
      `subnetwork "${name}" of network "${live.name}" in ${region} ${why}; those that can be used are: ` +
        `${list(usable)}. If it is new, ${REFRESH}`,
    );
  }
  // The cluster's own utility subnet, once deployed, must not make the choice ambiguous.
  const others = usable.filter((subnet) => subnet.owner !== clusterName);
  const candidates = others.length > 0 ? others : usable;
  const automatic = live.mode === 'auto' ? usable.find((subnet) => subnet.name === live.name) : undefined;
  if (automatic || candidates.length === 1) return automatic ?? candidates[0];
  return refuse(
    'ambiguous-subnet',
    `network "${live.name}" has ${candidates.length} subnets in ${region}: ${list(candidates)}; ` +
      (candidates.length > 0 ? 'name one in subnetwork' : 'use existingNetwork to add one'),
  );
}

export function subnetworkLayout(props: ListedSubnetwork, { name, cidr, secondaryRanges }: LiveSubnetwork): LayoutData {
  const secondary = (field: 'podsRange' | 'servicesRange', hint: RegExp): LiveRange | undefined => {
    const stated =
      props[field] &&
      checkChoice(
        field,
        props[field],
        secondaryRanges.map((range) => range.name),
      );
    return secondaryRanges.find((range) => (stated ? range.name === stated : hint.test(range.name)));
  };
  const describe = (type: TierType, range?: LiveRange, parent?: string): Subnet[] =>
    range ? [existingSubnet({ ...range, tier: type, type, parent, id: range.name })] : [];
  return layoutOfExisting(props, [
    ...describe('private', { name, cidr: cidr! }),
    ...describe('pods', secondary('podsRange', /pod/), name),
    ...describe('services', secondary('servicesRange', /service|svc/), name),
  ]);
}

export function existingSubnet(subnet: Subnet): Subnet {
  const usable =
    subnet.cidr === undefined ? undefined : usableAddresses('gce', subnet.type, Cidr.parse(subnet.cidr).prefix);
  return definedOnly({ ...subnet, usableAddresses: usable });
}

/** A GCE network has no range of its own, so nothing in such a layout is held or free. */
export function layoutOfExisting(props: AddressOptions, subnets: readonly Subnet[]): LayoutData {
  const { podNetworking, podsPerNode } = checkCluster('gce', props, subnets);
  return {
    cloud: 'gce',
    secondaryCidrs: [],
    zones: [],
    nodeZones: [],
    subnets,
    retired: [],
    held: [],
    free: [],
    spareZones: 0,
    maxNodes: nodeCeiling({ podNetworking, podsPerNode, nodeZones: [] }, subnets),
    podNetworking,
    podsPerNode,
    findings: [],
  };
}
