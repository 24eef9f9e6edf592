// What kOps needs to know of a network on AWS.
import { Cidr } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { type Finding, warning } from '../core/findings';
import type { NetworkModel } from '../model/aws/network';
import { clusterSubnets, type EmittedIds } from './aws-settings';
import { type KopsOrigin, type KopsSubnetType, kopsTypeOf } from './setting';

/** What kOps takes unless it is told otherwise. Pods that get VPC addresses use only the Services' part. */
const CLUSTER_RANGE = '100.64.0.0/10';
const SERVICE_RANGE = '100.64.0.0/13';
const OTHER_CLUSTER_RANGES = ['172.16.0.0/12', '10.192.0.0/10', '10.128.0.0/10'];

/** The network's fields of a v1alpha2 Cluster's `spec`. */
export interface KopsNetworking {
  /** The VPC's ID. */
  readonly networkID: string;
  /** The VPC's primary range. */
  readonly networkCIDR: string;
  /** The VPC's further ranges. */
  readonly additionalNetworkCIDRs?: readonly string[];
  /** The subnets of the node zones. `egress: External` tells kOps to leave their routes alone. */
  readonly subnets: readonly {
    readonly name: string;
    readonly type: KopsSubnetType;
    readonly zone: string;
    readonly cidr?: string;
    readonly ipv6CIDR?: string;
    readonly id: string;
    readonly egress: 'External';
  }[];
}

/** kOps tags every subnet that it lists, so one in an idle zone is left out, unless the rest of the manifest names it. */
export function kopsNetworking(network: NetworkModel, ids: EmittedIds, origin?: KopsOrigin): KopsNetworking {
  const [primary, ...others] = network.vpc.ranges;
  const entries = new Map(origin?.subnets.map((entry) => [entry.name, entry]));
  const listed = new Set([
    ...clusterSubnets(network, network.nodeZones),
    ...network.subnets.filter(({ name }) => entries.get(name)?.named),
  ]);
  return definedOnly({
    networkID: ids.vpcId,
    networkCIDR: primary,
    additionalNetworkCIDRs: others.length > 0 ? others : undefined,
    subnets: [...listed].map(({ name, type: tierType, cidr, link }) => {
      const { subnetId: id, availabilityZone: zone } = ids.subnet(link);
      const { type = kopsTypeOf(tierType), ipv6CIDR } = entries.get(name) ?? {};
      return definedOnly({ name, type, zone, cidr, ipv6CIDR, id, egress: 'External' as const });
    }),
  });
}

/** What goes wrong when a network that was not made from a manifest is handed to kOps. */
export function kopsFindings({ vpc, layout }: NetworkModel): Finding[] {
  const overlapping = (text: string): string | undefined =>
    vpc.ranges.find((range) => Cidr.tryParse(range)?.overlaps(Cidr.parse(text)));
  const [what, taken] =
    layout.podNetworking === 'overlay' ? ['pods and Services', CLUSTER_RANGE] : ['Services', SERVICE_RANGE];
  const range = overlapping(taken);
  if (!range) return [];
  const free = OTHER_CLUSTER_RANGES.find((text) => !overlapping(text));
  return [
    warning(
      'cluster-range-overlap',
      `kOps takes ${taken} for ${what} by default, which overlaps the VPC's ${range}`,
      "in the Cluster's spec, set " +
        `nonMasqueradeCIDR${free ? `: ${free}, or another` : ' to a'} range that no connected network has, and waive this`,
    ),
  ];
}
