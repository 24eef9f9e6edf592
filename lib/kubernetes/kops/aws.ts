// A kOps cluster on AWS, as the props of a network.
import { definedOnly, groupBy } from '../../core/collections';
import type { Finding } from '../../core/findings';
import { awsId, checkText } from '../../core/formats';
import { quote } from '../../core/input';
import { checkRealZone, checkZone, zonesIn } from '../../core/zones';
import type { AddressOptions, Subnet, Tier, ZoneOptions } from '../../layout/types';
import { type Egress, ID_PREFIXES } from '../../model/aws/egress';
import type { ListedSubnets } from '../../model/aws/listed-subnets';
import { checked, type KopsCluster, type KopsSubnet, nodeSubnets, tagsSubnets, vpcRanges } from './manifest';
import { type KopsNetwork, mixedIds, findingsAbout, TIER_TYPES, tierNames } from './network';

const IPV6_INDEX = /^\/64#([0-9a-f]{1,2})$/i;

interface Common {
  readonly clusterName: string;
  readonly vpcId?: string;
}

export interface PlannedProps extends Common, AddressOptions, ZoneOptions {
  readonly zones: readonly string[];
  readonly cidr?: string;
  readonly egress: readonly Egress[];
  readonly clusterTag: boolean;
}

export interface AwsKopsNetwork extends KopsNetwork<PlannedProps, Common & ListedSubnets> {
  /** Every subnet, with what the manifest states of it. */
  readonly stated: readonly Subnet[];
  /** The VPC's ranges. Empty if the manifest does not state them. */
  readonly ranges: readonly string[];
  readonly nodeZones: readonly string[];
}

export function toAwsNetwork(cluster: KopsCluster): AwsKopsNetwork {
  const { name: clusterName, subnets, networking, podNetworking } = cluster;
  const vpcId = checked(networking.get('networkID'), (path, text) => text && checkText(path, text, 'vpc-id'));
  const exist = subnets.some(({ id }) => id);
  checkPlaces(subnets, exist);

  const [cidr, ...secondaryCidrs] = vpcRanges(cluster).map(([, text]) => text!);
  const tiers = tierNames(
    subnets,
    (subnet) => subnet.zone ?? /[a-z]{2,}(-[a-z]+)+-\d+[a-z]/.exec(subnet.name)?.[0] ?? '?',
  );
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
  const egress = subnets.flatMap((subnet) => egressOf(subnet, tiers.get(subnet)!));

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
  const planned = {
    ...common,
    cidr: vpcId ? undefined : cidr,
    zones,
    nodeZones: served.length > 0 ? served : undefined,
    tiers: [...groupBy(buildable, (subnet) => tiers.get(subnet)!)].map(([name, own]) => tierOf(name, own, zones)),
    subnetNames: Object.fromEntries(buildable.map((subnet) => [`${tiers.get(subnet)}-${subnet.zone}`, subnet.name])),
    ipv6: subnets.some(({ type, field }) => type === 'DualStack' || field.get('ipv6CIDR').text() !== undefined),
    egress,
    clusterTag: tagsSubnets(cluster),
  };
  return { ...known, planned, unbuildable: subnets.flatMap((subnet) => unbuildableFields(subnet, vpcId, nodeZones)) };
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

function egressOf({ field, type, zone }: KopsSubnet, tier: string): Egress[] {
  const id = field.get('egress').text();
  if (id === undefined) return [];
  if (id === 'External') return [{ kind: 'external', zones: [zone!], tiers: [tier] }];
  const [kind] =
    Object.entries(ID_PREFIXES).find(([, prefix]) => awsId(prefix).pattern.test(id)) ??
    field
      .get('egress')
      .refuse(
        'invalid-manifest',
        `is ${quote(id)}`,
        'use External, or an ID that starts with nat-, eipalloc-, i- or tgw-',
      );
  if (TIER_TYPES[type] !== 'private')
    field
      .get('egress')
      .refuse('invalid-manifest', `is "${id}", but a ${type} subnet can only have External`, 'remove it');
  return [{ kind: kind as Egress['kind'], id, zones: [zone!], tiers: [tier] }];
}

function unbuildableFields(subnet: KopsSubnet, vpcId: string | undefined, nodeZones: readonly string[]): Finding[] {
  const { field, ipv6Only, zone } = subnet;
  const [egress = '', ipv6] = [field.get('egress').text(), field.get('ipv6CIDR').text()];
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
      'egress',
      egress.startsWith('eipalloc-') && !nodeZones.includes(zone!),
      `is "${egress}", but a zone with no nodes gets no NAT gateway`,
      'remove it',
    ],
    [
      'publicIP',
      field.get('publicIP').value,
      'cannot be built',
      "write the address's eipalloc- ID as the egress of a private subnet",
    ],
    [
      'additionalRoutes',
      field.get('additionalRoutes').items().length,
      'cannot be built',
      'remove them, and call addRoute on the subnet in network.vpc',
    ],
  ]);
}
