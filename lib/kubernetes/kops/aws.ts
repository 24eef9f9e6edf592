// A kOps cluster on AWS, as the props of a network.
import { definedOnly, groupBy } from '../../core/collections';
import type { Finding } from '../../core/findings';
import { checkText } from '../../core/formats';
import { quote } from '../../core/input';
import type { Field } from '../../core/yaml';
import { checkRealZone, checkZone, zonesIn } from '../../core/zones';
import type { AddressOptions, Subnet, Tier, ZoneOptions } from '../../layout/types';
import type { Route } from '../../model/aws/connections';
import type { Egress } from '../../model/aws/egress';
import type { ListedSubnets } from '../../model/aws/listed-subnets';
import type { FromManifest } from '../../model/aws/options';
import { sharedWith } from '../../model/aws/tags';
import { natAddressField, readEgress, readRoutes } from './aws-routes';
import {
  checked,
  type KopsCluster,
  type KopsSubnet,
  nodeSubnets,
  tagsSubnets,
  vpcRanges,
  workerSubnets,
} from './manifest';
import { type KopsNetwork, mixedIds, findingsAbout, TIER_TYPES, tierNames } from './network';

const IPV6_INDEX = /^\/64#([0-9a-f]{1,2})$/i;

interface Common {
  readonly clusterName: string;
  readonly vpcId?: string;
}

export interface PlannedProps extends Common, AddressOptions, ZoneOptions, FromManifest {
  readonly zones: readonly string[];
  readonly cidr?: string;
  readonly egress: readonly Egress[];
  readonly routes: readonly Route[];
  readonly clusterTag: boolean;
}

export interface AwsKopsNetwork extends KopsNetwork<PlannedProps, Common & ListedSubnets> {
  /** Every subnet, with what the manifest states of it. */
  readonly stated: readonly Subnet[];
  /** The VPC's ranges. Empty if the manifest does not state them. */
  readonly ranges: readonly string[];
  readonly nodeZones: readonly string[];
  readonly fields?: Readonly<Record<'egress' | 'routes', readonly (Field | undefined)[]>>;
}

/** `givenRoutes` are those beside the manifest. They come first, so that a finding about one has its own index. */
export function toAwsNetwork(
  cluster: KopsCluster,
  givenRoutes: readonly Route[] = [],
  locked: readonly Subnet[] = [],
): AwsKopsNetwork {
  const { name: clusterName, subnets, networking, podNetworking } = cluster;
  const vpcId = checked(networking.get('networkID'), (path, text) => text && checkText(path, text, 'vpc-id'));
  const exist = subnets.some(({ id }) => id);
  checkPlaces(subnets, exist);

  const [cidr, ...secondaryCidrs] = vpcRanges(cluster).map(([, text]) => text!);
  const namesInIds = tierNames(
    subnets,
    (subnet) => subnet.zone ?? /[a-z]{2,}(-[a-z]+)+-\d+[a-z]/.exec(subnet.name)?.[0] ?? '?',
  );
  const tiers = withoutZoneLetters(namesInIds, locked);
  const stated = subnets.map((subnet) => {
    const { name, type, zone, cidr: range, id, ipv6Only } = subnet;
    return definedOnly({
      name,
      tier: tiers.get(subnet)!,
      type: TIER_TYPES[type],
      zone,
      cidr: range,
      id,
      ipv6Only: ipv6Only || undefined,
    });
  });
  const withNodeSubnets = zonesIn(subnets.filter(({ type }) => type !== 'Utility'));
  const nodeZones = zonesIn(nodeSubnets(cluster)).filter((zone) => withNodeSubnets.includes(zone));
  const egress = subnets.flatMap((subnet) => readEgress(subnet, tiers.get(subnet)!));

  const common = { clusterName, vpcId, secondaryCidrs, podNetworking };
  const known = { stated, nodeZones, ranges: cidr ? [cidr, ...secondaryCidrs] : [] };
  if (exist) {
    const facts = stated.map(({ id, name, tier, type, zone, cidr: range }) => [
      id,
      { name, tier, type, zone, cidr: range },
    ]);
    const idsOf = (some: readonly KopsSubnet[]): string[] => some.map(({ id }) => id!);
    const listed = {
      ...common,
      subnetIds: idsOf(subnets),
      subnets: Object.fromEntries(facts),
      nodeSubnetIds: idsOf(nodeSubnets(cluster)),
    };
    return { ...known, listed, unbuildable: mixedIds(cluster) };
  }

  const buildable = subnets.filter(({ ipv6Only }) => !ipv6Only);
  const zones = zonesIn(subnets);
  const served = nodeZones.filter((zone) =>
    buildable.some((subnet) => subnet.zone === zone && subnet.type !== 'Utility'),
  );
  const routes = buildable.flatMap((subnet) => readRoutes(subnet, tiers.get(subnet)!));
  const planned = {
    ...common,
    cidr: vpcId ? undefined : cidr,
    zones,
    nodeZones: served.length > 0 ? served : undefined,
    tiers: [...groupBy(buildable, (subnet) => tiers.get(subnet)!)].map(([name, own]) => tierOf(name, own, zones)),
    subnetNames: Object.fromEntries(buildable.map((subnet) => [`${tiers.get(subnet)}-${subnet.zone}`, subnet.name])),
    ipv6: subnets.some(({ type, field }) => type === 'DualStack' || field.get('ipv6CIDR').text() !== undefined),
    egress: egress.map(({ entry }) => entry),
    routes: [...givenRoutes, ...routes.map(({ entry }) => entry)],
    clusterTag: tagsSubnets(cluster),
    workerZones: zonesIn(workerSubnets(cluster)),
    namesInIds: Object.fromEntries(
      buildable.flatMap((subnet) =>
        tiers.get(subnet) === namesInIds.get(subnet) ? [] : [[subnet.name, namesInIds.get(subnet)!]],
      ),
    ),
    subnetTags: Object.fromEntries(buildable.map((subnet) => [subnet.name, karpenterTags(cluster, subnet)])),
  };
  const fields = {
    egress: egress.map(({ field }) => field),
    routes: [...givenRoutes.map(() => undefined), ...routes.map(({ field }) => field)],
  };
  const unbuildable = subnets.flatMap((subnet) => unbuildableFields(subnet, vpcId, nodeZones));
  return { ...known, planned, fields, unbuildable };
}

/**
 * Makes one tier of `public-subnetA` and `public-subnetB`. The planner sizes a subnet by its tier, so that is done only if
 * each has its range or its ID, or if the lock has them together already.
 */
function withoutZoneLetters(
  tiers: ReadonlyMap<KopsSubnet, string>,
  locked: readonly Subnet[],
): Map<KopsSubnet, string> {
  const stemOf = ([{ type }, tier]: [KopsSubnet, string]): string =>
    tier.replace(/(^|-)subnet-?[a-f](-|$|(?=private|public))/, '-').replace(/^-|-$/g, '') || TIER_TYPES[type];
  const merged = new Map(tiers);
  for (const [stem, members] of groupBy([...tiers], stemOf)) {
    const subnets = members.map(([subnet]) => subnet);
    const isOneTier =
      zonesIn(subnets).length === subnets.length &&
      subnets.every(({ type }) => TIER_TYPES[type] === TIER_TYPES[subnets[0].type]);
    const inLock = locked.find(({ name }) => subnets.some((subnet) => subnet.name === name));
    const isSafe = inLock ? inLock.tier === stem : subnets.every(({ cidr, id }) => cidr ?? id);
    if (isOneTier && isSafe && /^[a-z]/.test(stem)) for (const subnet of subnets) merged.set(subnet, stem);
  }
  return merged;
}

/** The tags by which kOps has Karpenter find the subnets of each group. */
export function karpenterTags({ name, groups }: KopsCluster, subnet: KopsSubnet): Record<string, string> {
  const names = groups.flatMap(({ karpenter, subnets }) => (karpenter && subnets.includes(subnet) ? karpenter : []));
  const ofGroups = names.map((group) => [`kops.k8s.io/instance-group/${group}`, 'true']);
  return names.length > 0 ? { ...sharedWith(name), ...Object.fromEntries(ofGroups) } : {};
}

function checkPlaces(subnets: readonly KopsSubnet[], exist: boolean): void {
  const first = subnets.find(({ zone }) => zone)?.zone;
  for (const subnet of subnets) {
    const { id, zone, field } = subnet;
    if (id) checked(field.get('id'), (path) => checkText(path, id, 'subnet-id'));
    if (id && subnets.find((other) => other.id === id) !== subnet)
      field.get('id').refuse('invalid-manifest', `is "${id}", as an earlier subnet's is`, 'list it once');
    if (zone)
      checked(field.get('zone'), (path) => {
        checkRealZone(path, checkText(path, zone, 'zone'));
        checkZone(path, zone, first!);
      });
    else if (!exist)
      field.get('zone').refuse('invalid-manifest', 'is missing', 'give the zone, or the id of a subnet that exists');
  }
}

function tierOf(name: string, subnets: readonly KopsSubnet[], zones: readonly string[]): Tier {
  const byZone = <T>(valueOf: (subnet: KopsSubnet) => T | undefined): Record<string, T> =>
    definedOnly(Object.fromEntries(subnets.map((subnet) => [subnet.zone, valueOf(subnet)])));
  return {
    name,
    type: TIER_TYPES[subnets[0].type],
    zones: subnets.length === zones.length ? undefined : subnets.map(({ zone }) => zone!),
    cidrs: byZone(({ cidr }) => cidr),
    ipv6Indexes: byZone(({ field }) => {
      const index = IPV6_INDEX.exec(field.get('ipv6CIDR').text() ?? '');
      return index ? parseInt(index[1], 16) : undefined;
    }),
  };
}

function unbuildableFields(subnet: KopsSubnet, vpcId: string | undefined, nodeZones: readonly string[]): Finding[] {
  const { field, ipv6Only, zone } = subnet;
  const [egress = '', ipv6] = [field.get('egress').text(), field.get('ipv6CIDR').text()];
  const address = natAddressField(subnet);
  return findingsAbout(subnet, [
    [
      'cidr',
      ipv6Only,
      'is missing beside ipv6CIDR, and an IPv6-only subnet cannot be built',
      'give it an IPv4 range too',
    ],
    [
      'ipv6CIDR',
      ipv6 && !ipv6Only && !IPV6_INDEX.test(ipv6),
      `is ${quote(ipv6)}, but AWS picks a new VPC's IPv6 range`,
      'write /64#0 to /64#ff',
    ],
    [
      'ipv6CIDR',
      ipv6 && vpcId,
      `cannot be built in ${vpcId}, since no look-up tells which of its /64s are free`,
      'remove it',
    ],
    [
      'egress',
      !vpcId && /^(nat|i)-/.test(egress),
      `is "${egress}", which a new VPC cannot reach`,
      'give the networkID that it is in, or remove it',
    ],
    [
      String(address?.keys.at(-1)),
      address && !nodeZones.includes(zone!),
      `is ${quote(address?.value)}, but a zone with no nodes gets no NAT gateway`,
      'remove it',
    ],
  ]);
}
