// What kOps needs to know of a network on GCE.
import { Cidr } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { holdsNodes } from '../layout/clouds';
import type { Subnet } from '../layout/types';
import { kopsLabelIn, kopsName } from '../model/gce/names';
import { allRanges, type NetworkModel } from '../model/gce/network';
import { gceConfHook, type KopsHook, missingSettings } from './gce-kops-hook';
import { findEntry, type KopsOrigin, type KopsSubnetType, kopsTypeOf } from './kops-origin';
import { IPV6_CLUSTER } from './kops-ranges';

/** kOps puts an entry's name into the names of its own resources, and stops at one that is longer. */
const NAME_LIMIT = 36;
/** Where kOps plans its subnets. With alias ranges, it makes that the `nonMasqueradeCIDR`. */
export const KOPS_RANGE = '10.0.0.0/8';

/** The network's fields of a v1alpha2 Cluster's `spec`. Those after `hooks` are there with alias ranges. */
export interface KopsNetworking {
  /** The network's name, or `HOST_PROJECT/NETWORK` in a Shared VPC. */
  readonly networkID: string;
  /** The subnets. Instance groups use `name`, and `id` is the name in GCE. `egress: External` tells kOps to make no NAT. */
  readonly subnets: readonly {
    readonly name: string;
    readonly type: KopsSubnetType;
    readonly region: string;
    readonly cidr: string;
    readonly id: string;
    readonly egress: 'External';
  }[];
  /** Gives the cloud controller its subnetwork, so that internal Services work. Absent in the project's own auto-mode network. */
  readonly hooks?: readonly KopsHook[];
  /** Chooses GCE's alias ranges for pods. Absent with a manifest or an adopted network, whose cluster has chosen its CNI. */
  readonly networking?: { readonly gce: Record<string, never> };
  /** The secondary range for pods. */
  readonly podCIDR?: string;
  /** The secondary range for Services. */
  readonly serviceClusterIPRange?: string;
  /** A range that holds the pods: the manifest's own, or else the smallest that holds both secondary ranges. An adopted network's cluster keeps its own. */
  readonly nonMasqueradeCIDR?: string;
}

export function kopsNetworking(network: NetworkModel, isAdopted: boolean, origin?: KopsOrigin): KopsNetworking {
  const { clusterName, hostProject, sharedVpc, region } = network.settings;
  const subnets = listedSubnets(network, origin).map((subnet, index) => {
    const { name: id, tier, type, cidr } = subnet;
    const stated = findEntry(subnet, origin);
    const names = [(isAdopted && kopsLabelIn(clusterName, id)) || id, tier];
    return {
      name: stated?.name ?? names.find(({ length }) => length <= NAME_LIMIT) ?? `${type}-${index}`,
      type: stated?.type ?? kopsTypeOf(type),
      region,
      cidr: cidr!,
      id,
      egress: 'External' as const,
    };
  });
  const settings = missingSettings(workerSubnet(network, origin).name, sharedVpc ? hostProject : undefined);
  return definedOnly({
    networkID: sharedVpc ? `${hostProject}/${network.networkName}` : network.networkName,
    subnets,
    hooks: network.live?.mode === 'auto' && !sharedVpc ? undefined : [gceConfHook(settings)],
    ...(hasAliasRanges(network, origin) && aliasFields(network, isAdopted, origin)),
  });
}

/** Internal Services take their addresses from this one, and so not from a subnet that is only for the control plane. */
function workerSubnet({ nodeSubnet, subnets }: NetworkModel, origin?: KopsOrigin): Subnet {
  return [nodeSubnet, ...subnets].find((subnet) => findEntry(subnet, origin)?.hasWorkers) ?? nodeSubnet;
}

function aliasFields(network: NetworkModel, isAdopted: boolean, origin?: KopsOrigin): Partial<KopsNetworking> {
  const [pods, services] = (['pods', 'services'] as const).map((type) => Cidr.parse(aliasRange(network, type).cidr));
  const ranges = { podCIDR: String(pods), serviceClusterIPRange: String(services) };
  if (isAdopted && !origin) return ranges;

  let both = pods;
  while (!both.contains(services)) both = both.widen(both.prefix - 1);
  const stated = origin?.nonMasqueradeCIDR ?? (isAdopted ? KOPS_RANGE : undefined);
  const isUsable = stated === IPV6_CLUSTER || Cidr.tryParse(stated)?.contains(pods);
  return {
    ...(!origin && { networking: { gce: {} } }),
    ...ranges,
    nonMasqueradeCIDR: isUsable ? stated : String(both),
  };
}

export function hasAliasRanges({ layout }: NetworkModel, origin?: KopsOrigin): boolean {
  return (origin ?? layout).podNetworking === 'alias';
}

function listedSubnets(network: NetworkModel, origin?: KopsOrigin): Subnet[] {
  const subnets = allRanges(network).filter(({ parent }) => !parent);
  if (origin?.madeNetwork === false) return subnets.filter((subnet) => findEntry(subnet, origin));
  if (!hasAliasRanges(network, origin))
    return subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'utility');
  // With alias ranges kOps takes exactly one.
  const { parent } = aliasRange(network, 'pods');
  return subnets.filter((subnet) => subnet.name === parent || findEntry(subnet, origin)?.named);
}

export function aliasRange(network: NetworkModel, type: 'pods' | 'services'): Subnet {
  const name = kopsName(network.settings.clusterName, type);
  return (
    allRanges(network).find((subnet) => subnet.parent && subnet.name === name) ??
    refuse(
      'no-subnet',
      `with alias ranges kOps needs a secondary range named "${name}", and would add its own`,
      `give the subnet one, as the tier { name: "${type}", type: "${type}" } does for a new subnet, or set podNetworking: "overlay"`,
    )
  );
}
