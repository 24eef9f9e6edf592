// What kOps needs to know of a network on AWS.
import { Cidr } from '../core/cidr';
import { definedOnly, distinct } from '../core/collections';
import { type Finding, warning, warningAt } from '../core/findings';
import { listOf } from '../core/input';
import { usesVpcAddresses } from '../layout/clouds';
import type { NetworkModel, NetworkSubnet } from '../model/aws/network';
import { LEGACY_CLUSTER_TAG } from '../model/aws/tags';
import { clusterSubnets, type EmittedIds } from './aws-settings';
import { findEntry, type KopsEntry, type KopsOrigin, type KopsSubnetType, kopsTypeOf } from './kops-origin';
import { freeSetting, IPV6_CLUSTER, KOPS_DEFAULT_RANGES, type KopsRangeField } from './kops-ranges';

/** The network's fields of a v1alpha2 Cluster's `spec`. */
export interface KopsNetworking {
  /** The VPC's ID. */
  readonly networkID: string;
  /** The VPC's primary range. */
  readonly networkCIDR: string;
  /** The VPC's further ranges. */
  readonly additionalNetworkCIDRs?: readonly string[];
  /** The subnets of the zones that the cluster is in, or has been in. `egress: External` tells kOps to leave their routes alone. */
  readonly subnets: readonly {
    readonly name: string;
    readonly type: KopsSubnetType;
    readonly zone: string;
    readonly cidr?: string;
    readonly ipv6CIDR?: string;
    readonly id: string;
    readonly egress: 'External';
  }[];
  /** Tells kOps to leave the subnets' tags alone. Absent if all are looked up and none is in an idle zone. */
  readonly DisableSubnetTags?: true;
}

/** `zones` are those to list. */
export function kopsNetworking(
  network: NetworkModel,
  ids: EmittedIds,
  zones: readonly string[],
  origin?: KopsOrigin,
): KopsNetworking {
  const [primary, ...others] = network.vpc.ranges;
  const listed = distinct([
    ...(origin?.madeNetwork === false ? [] : clusterSubnets(network, zones)),
    ...network.subnets.filter((subnet) => zones.includes(subnet.zone) && findEntry(subnet, origin)),
  ]);
  // kOps's tags would show an idle zone to Kubernetes again, and Terraform would take them off our subnets in every plan.
  const refusesTags = ({ existing, zone }: NetworkSubnet): boolean =>
    !existing || existing.ours === true || !network.nodeZones.includes(zone);
  return definedOnly<KopsNetworking>({
    networkID: ids.vpcId,
    networkCIDR: primary,
    additionalNetworkCIDRs: others.length > 0 ? others : undefined,
    subnets: listed.map((subnet) => {
      const { subnetId: id, availabilityZone: zone } = ids.subnet(subnet.link);
      const entry = findEntry(subnet, origin);
      const { name, type } = entry ?? { name: subnet.name, type: kopsTypeOf(subnet.type) };
      const ipv6CIDR = entry?.ipv6CIDR ?? (wantsIpv6(entry, origin) ? ipv6RangeOf(subnet) : undefined);
      const { cidr } = subnet;
      return definedOnly({ name, type, zone, cidr, ipv6CIDR, id, egress: 'External' as const });
    }),
    DisableSubnetTags: listed.some(refusesTags) || undefined,
  });
}

/** A range gives the subnet's nodes and load balancers IPv6 addresses, so an IPv4 cluster's own entry gets none unasked. */
function wantsIpv6(entry?: KopsEntry, origin?: KopsOrigin): boolean {
  return !entry || entry.type === 'DualStack' || origin?.nonMasqueradeCIDR === IPV6_CLUSTER;
}

/** In kOps's words for a /64 of the VPC's range. */
function ipv6RangeOf({ ipv6Index }: NetworkSubnet): string | undefined {
  return ipv6Index === undefined ? undefined : `/64#${ipv6Index.toString(16)}`;
}

/** What goes wrong when a network is handed to kOps. A manifest has its own ranges, which are checked as it is read. */
export function kopsFindings(network: NetworkModel, origin?: KopsOrigin): Finding[] {
  return [...(origin ? [] : clashWithDefaults(network)), ...deletedByKops(network)];
}

function clashWithDefaults({ vpc, layout }: NetworkModel): Finding[] {
  const blocks = vpc.ranges.flatMap((range) => Cidr.tryParse(range) ?? []);
  const clashOf = (field: KopsRangeField): Cidr | undefined =>
    blocks.find((block) => block.overlaps(Cidr.parse(KOPS_DEFAULT_RANGES[field])));
  const used: KopsRangeField[] = usesVpcAddresses(layout.podNetworking) ? [] : ['nonMasqueradeCIDR'];
  const fields = [...used, 'serviceClusterIPRange' as const].filter(clashOf);
  if (fields.length === 0) return [];
  const [first] = fields;
  return [
    warning(
      'cluster-range-overlap',
      `kOps's default ${first} is ${KOPS_DEFAULT_RANGES[first]}, which overlaps the VPC's ${clashOf(first)}`,
      `in the Cluster's spec, set ${listOf(fields.map((field) => freeSetting(field, blocks)))}, or other ranges that no ` +
        'connected network has, and waive this',
    ),
  ];
}

function deletedByKops({ tags, clusterName }: NetworkModel): Finding[] {
  if (tags?.[LEGACY_CLUSTER_TAG] !== clusterName) return [];
  const fault = `is "${clusterName}", so \`kops delete cluster\` takes the network's subnets and load balancers for its own, and deletes them`;
  return [warningAt(['tags', LEGACY_CLUSTER_TAG], 'kops-deletes-network', fault, 'remove that tag')];
}
