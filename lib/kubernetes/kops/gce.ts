// A kOps cluster on GCE, as the props of a network.
import { Cidr } from '../../core/cidr';
import { definedOnly } from '../../core/collections';
import type { Finding } from '../../core/findings';
import { checkText } from '../../core/formats';
import { checkGceRegion } from '../../core/zones';
import type { AddressOptions, Subnet, Tier } from '../../layout/types';
import type { LockEntry } from '../../lock/entry';
import type { ListedSubnetwork } from '../../model/gce/listed-subnetwork';
import type { FromManifest } from '../../model/gce/settings';
import { deriveName, isKopsName, kopsName, kopsPrefixed, kopsRoleTag } from '../../model/gce/names';
import { KOPS_RANGE } from '../gce-kops';
import { IPV6_CLUSTER } from '../kops-ranges';
import { checked, isVersion3, type KopsCluster, type KopsSubnet } from './manifest';
import { type KopsNetwork, mixedIds, findingsAbout, TIER_TYPES, tierNames } from './network';

/** The prefixes that kOps uses. */
const SIZES = { overlay: 20, alias: 19, pods: 14, services: 16 };

interface Common extends FromManifest {
  readonly clusterName: string;
  readonly project?: string;
  readonly hostProject?: string;
  readonly region: string;
  readonly nodeTags: readonly string[];
}

export interface PlannedProps extends Common, AddressOptions {
  readonly cidr: string;
  readonly networkName?: string;
  readonly existingNetwork?: string;
  readonly nat: 'single' | 'none';
  readonly routerName?: string;
}

export interface GceKopsNetwork extends KopsNetwork<PlannedProps, Common & ListedSubnetwork> {
  /** Every subnet and secondary range, with what the manifest states of it. */
  readonly stated: readonly Subnet[];
}

export interface GceManifestOptions {
  /** Subnets with no stated range are sized from this one. Without it, they get kOps's sizes. */
  readonly cidr?: string;
  readonly kopsNames?: boolean;
  readonly adoptSubnets?: readonly string[];
}

export function toGceNetwork(cluster: KopsCluster, { cidr, kopsNames }: GceManifestOptions = {}): GceKopsNetwork {
  const { name: clusterName, subnets, networking, podNetworking } = cluster;
  const region = regionOf(subnets);
  const [network, hostProject] = readNetworkId(cluster);
  const projectField = isVersion3(cluster) ? cluster.spec.get('cloudProvider').get('gce') : cluster.spec;
  const suffix = `-${clusterName.replaceAll('.', '-')}`;
  const tiers = tierNames(subnets, ({ name }) => (name.includes(suffix) ? name.slice(name.indexOf(suffix)) : region));
  const common = definedOnly({
    clusterName,
    project: checked(projectField.get('project'), (path, text) => text && checkText(path, text, 'gce-project')),
    hostProject,
    region,
    nodeTags: ['node', 'control-plane'].map((role) => kopsRoleTag(clusterName, role)),
    manifestNames: Object.fromEntries(subnets.map((subnet) => [tiers.get(subnet)!, subnet.name])),
  });

  const primary = subnets.map((subnet): Subnet => {
    const { name, type, cidr: range, id } = subnet;
    return definedOnly({ name, tier: tiers.get(subnet)!, type: TIER_TYPES[type], cidr: range, id });
  });
  const nodes =
    primary.find(({ type }) => type !== 'utility') ??
    networking.get('subnets').refuse('invalid-manifest', 'has none for nodes', 'add one of type Private or Public');
  const secondary = (podNetworking === 'alias' ? (['pods', 'services'] as const) : []).map((type): Subnet => {
    const range = networking.get(type === 'pods' ? 'podCIDR' : 'serviceClusterIPRange').text();
    return definedOnly({ name: kopsName(clusterName, type), tier: type, type, cidr: range, parent: nodes.name });
  });
  const stated = [...primary, ...secondary];

  if (subnets.some(({ id }) => id)) {
    for (const { id, field } of subnets) if (id) checked(field.get('id'), (path) => checkText(path, id, 'gce-name'));
    const listed = {
      ...common,
      podNetworking,
      network:
        network ??
        networking
          .get('networkID')
          .refuse('invalid-manifest', 'is missing, and subnets have ids', 'name the network that they are in'),
      subnetwork: nodes.id,
      subnets: Object.fromEntries(primary.map(({ id, tier, type, cidr: range }) => [id, { tier, type, cidr: range }])),
      podsRange: secondary[0]?.name,
      servicesRange: secondary[1]?.name,
    };
    return { listed, stated, unbuildable: mixedIds(cluster) };
  }

  const planRange = Cidr.parse(cidr ?? KOPS_RANGE);
  const pins = stated.flatMap((subnet) => Cidr.tryParse(subnet.cidr) ?? []);
  const tierOf = ({ tier, type, cidr: pin }: Subnet): Tier => ({
    name: tier,
    type,
    within: String(planRange),
    cidrs: pin ? { [region]: pin } : undefined,
    prefixLength: pin || cidr ? undefined : SIZES[(type in SIZES ? type : podNetworking) as keyof typeof SIZES],
  });
  const clusterRanges = podNetworking === 'alias' ? [] : ['podCIDR', 'serviceClusterIPRange', 'nonMasqueradeCIDR'];
  // The dot makes the name end in a hash of ours, which no name of kOps's does.
  const apart = (name: string): string => deriveName(`${clusterName}.${name}`);
  const planned = {
    ...common,
    podNetworking,
    cidr: String(planRange),
    secondaryCidrs: pins.filter((pin) => !planRange.contains(pin)).map(String),
    reserved: clusterRanges
      .flatMap((key) => Cidr.tryParse(networking.get(key).text()) ?? [])
      .filter((range) => !range.contains(planRange) && !pins.some((pin) => pin.overlaps(range)))
      .map(String),
    ...(network
      ? { existingNetwork: network }
      : { networkName: kopsNames ? kopsPrefixed(clusterName) : apart('network') }),
    tiers: stated.map(tierOf),
    subnetNames: Object.fromEntries(
      primary.map(({ tier, name }) => [tier, kopsNames ? kopsName(clusterName, name) : apart(name)]),
    ),
    ipv6:
      networking.get('nonMasqueradeCIDR').text() === IPV6_CLUSTER || subnets.some(({ type }) => type === 'DualStack'),
    nat: subnets.some(isExternal) ? ('none' as const) : ('single' as const),
    // The usual name has a hash of ours too, unless the cluster's has no dot.
    routerName: kopsNames || clusterName.includes('.') ? undefined : apart('nat'),
  };
  return { planned, stated, unbuildable: subnets.flatMap((subnet) => unbuildableFields(subnet, subnets)) };
}

/** The network's name, then its host project. */
export function readNetworkId({ networking }: KopsCluster): (string | undefined)[] {
  const pattern = /^([a-z0-9.:-]+\/)?[a-z][a-z0-9-]*$/;
  const format = { pattern, rule: 'NETWORK or HOST_PROJECT/NETWORK', example: 'host-project/shared' };
  return checked(networking.get('networkID'), (path, text) =>
    text ? checkText(path, text, format).split('/').reverse() : [],
  );
}

function regionOf(subnets: readonly KopsSubnet[]): string {
  const regions = subnets.map(({ field, zone }) =>
    checked(field.get('region'), (path, text) => checkGceRegion(path, text ?? zone?.replace(/-[a-z]$/, ''))),
  );
  const other = regions.findIndex((region) => region !== regions[0]);
  if (other > 0)
    subnets[other].field
      .get('region')
      .refuse('invalid-manifest', `is ${regions[other]}, and the first subnet's ${regions[0]}`, 'use one region');
  return regions[0];
}

function isExternal({ field, type }: KopsSubnet): boolean {
  return TIER_TYPES[type] === 'private' && field.get('egress').text() === 'External';
}

function unbuildableFields(subnet: KopsSubnet, all: readonly KopsSubnet[]): Finding[] {
  const { field, type } = subnet;
  const egress = field.get('egress').text();
  return findingsAbout(subnet, [
    [
      'ipv6CIDR',
      field.get('ipv6CIDR').value,
      'cannot be built, as Google picks IPv6 ranges',
      'remove it, and use type DualStack',
    ],
    ['egress', egress && egress !== 'External', `is "${egress}", and GCE has only External`, 'remove it'],
    [
      'egress',
      !egress && TIER_TYPES[type] === 'private' && all.some(isExternal),
      'is not External, as another is, and one NAT serves all or none',
      'make them agree',
    ],
    ['publicIP', field.get('publicIP').value, 'is only for AWS', 'remove it. For fixed addresses, give natAddresses'],
    ['additionalRoutes', field.get('additionalRoutes').items().length, 'are only for AWS', 'remove them'],
  ]);
}

/** Whether a network or its subnets have the names that kOps would give them. */
export function hasKopsNames({
  clusterName,
  network,
  subnets,
}: Pick<LockEntry, 'clusterName' | 'network' | 'subnets'>): boolean {
  const primaries = subnets.filter(({ type, parent }) => !parent && type !== 'proxy');
  return network === kopsPrefixed(clusterName) || primaries.some(({ name }) => isKopsName(clusterName, name));
}
