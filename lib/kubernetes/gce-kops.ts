// What kOps needs to know of a network on GCE, and where it would treat the network otherwise than we planned.
import { Cidr } from '../core/cidr';
import { type Finding, refuse, warning } from '../core/findings';
import { listOf, quote } from '../core/input';
import { KOPS_ADDRESSES_PER_NODE } from '../layout/capacity';
import { holdsNodes } from '../layout/clouds';
import type { Subnet } from '../layout/types';
import { isKopsSubnetName, kopsName, kopsPrefixed, kopsRoleTag } from '../model/gce/names';
import { allRanges, type NetworkModel } from '../model/gce/network';
import { type KopsOrigin, type KopsSubnetType, kopsTypeOf } from './setting';

/** kOps puts an entry's name into the names of its own resources, and stops at one that is longer. */
const NAME_LIMIT = 36;

/** The network's fields of a v1alpha2 Cluster's `spec`. Those after `subnets` are there with alias ranges. */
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
  /** Chooses GCE's alias ranges for pods. Absent if the network is from a manifest, which has chosen its CNI. */
  readonly networking?: { readonly gce: Record<string, never> };
  /** The secondary range for pods. */
  readonly podCIDR?: string;
  /** The secondary range for Services. */
  readonly serviceClusterIPRange?: string;
  /** The manifest's own if it holds the pods, and otherwise the smallest range that holds both secondary ranges. */
  readonly nonMasqueradeCIDR?: string;
}

export function kopsNetworking(network: NetworkModel, origin?: KopsOrigin): KopsNetworking {
  const { hostProject, sharedVpc } = network.settings;
  const networkID = sharedVpc ? `${hostProject}/${network.networkName}` : network.networkName;
  const subnets = listedSubnets(network, origin).map((subnet, index) => {
    const { name: id, tier, type, cidr } = subnet;
    const stated = entryFor(subnet, origin);
    return {
      name: stated?.name ?? [id, tier].find(({ length }) => length <= NAME_LIMIT) ?? `${type}-${index}`,
      type: stated?.type ?? kopsTypeOf(type),
      region: network.settings.region,
      cidr: cidr!,
      id,
      egress: 'External' as const,
    };
  });
  if (network.layout.podNetworking !== 'alias') return { networkID, subnets };

  const [pods, services] = (['pods', 'services'] as const).map((type) => Cidr.parse(aliasRange(network, type).cidr));
  let both = pods;
  while (!both.contains(services)) both = both.widen(both.prefix - 1);
  const stated = Cidr.tryParse(origin?.nonMasqueradeCIDR);
  return {
    networkID,
    subnets,
    ...(!origin && { networking: { gce: {} } }),
    podCIDR: String(pods),
    serviceClusterIPRange: String(services),
    nonMasqueradeCIDR: String(stated?.contains(pods) ? stated : both),
  };
}

/** What goes wrong when a network that was not made from a manifest is handed to kOps. */
export function kopsFindings(network: NetworkModel): Finding[] {
  const { settings, dualStack, layout } = network;
  const findings = deletedByKops(network);
  const nodeTag = kopsRoleTag(settings.clusterName, 'node');
  if (!settings.nodeTags.includes(nodeTag)) {
    findings.push(
      warning(
        'kops-node-tags',
        `kOps's nodes lack the nodeTags ${quote(settings.nodeTags)}, so no firewall rule of this network or its load ` +
          'balancers reaches them',
        `set nodeTags: ["${nodeTag}"]`,
      ),
    );
  }
  if (dualStack) {
    findings.push(
      warning(
        'kops-ipv6',
        'kOps turns IPv6 off in the subnets of an IPv4 cluster, and the next apply turns it on again',
        'remove ipv6, or waive this for an IPv6 cluster',
      ),
    );
  }
  if (layout.podNetworking === 'alias') {
    const { cidr } = aliasRange(network, 'pods');
    const nodes = Math.floor(Cidr.parse(cidr).size / KOPS_ADDRESSES_PER_NODE);
    if (nodes < layout.maxNodes) {
      findings.push(
        warning(
          'kops-pod-range',
          `kOps gives each node a /24 of ${cidr} and uses no other pod range, so it holds ${nodes} nodes, ` +
            `and not ${layout.maxNodes}`,
          `plan one pod tier with capacity.podsPerNode: 110, or waive this if ${nodes} are enough`,
        ),
      );
    }
  }
  return findings;
}

/** What goes wrong when a network that was made from a manifest is handed to kOps. */
export function kopsManifestFindings(network: NetworkModel, origin: KopsOrigin): Finding[] {
  const names = origin.subnets.map(({ name }) => `"${name}"`);
  const oneSubnet = warning(
    'kops-one-subnet',
    `with alias ranges kOps takes exactly one subnet, and the manifest has ${listOf(names)}`,
    'The filled manifest keeps ' +
      'the first one for nodes, and any that an instance group names, and kOps refuses it if that is more than one; remove the others, or choose a CNI with an overlay',
  );
  return [
    ...deletedByKops(network),
    ...(network.layout.podNetworking === 'alias' && names.length > 1 ? [oneSubnet] : []),
  ];
}

/** kOps finds what to delete by name alone, in the cluster's own project. */
function deletedByKops({ settings, link, networkName, subnets }: NetworkModel): Finding[] {
  const { clusterName, sharedVpc, manifestNames } = settings;
  const isOurs = (to: unknown): boolean => typeof to !== 'string' && !sharedVpc;
  const taken = [
    ...(isOurs(link) && networkName === kopsPrefixed(clusterName) ? [`network "${networkName}"`] : []),
    ...subnets
      .filter((subnet) => isOurs(subnet.link) && holdsNodes(subnet) && isKopsSubnetName(clusterName, subnet.name))
      .map(({ name }) => `subnet "${name}"`),
  ];
  if (taken.length === 0) return [];
  const fix = manifestNames
    ? 'kopsNames: false'
    : `a networkName and subnetNames that do not end in "${kopsPrefixed(clusterName)}"`;
  return [
    warning(
      'kops-deletes-network',
      `\`kops delete cluster\` takes ${listOf(taken)} for its own, by name, and deletes what Terraform manages`,
      `Before the first apply, set ${fix}, and drop the old names from the lock with \`cluster-network lock release --all\`. ` +
        `After it a new name replaces them, so waive this instead`,
    ),
  ];
}

function listedSubnets(network: NetworkModel, origin?: KopsOrigin): Subnet[] {
  const subnets = allRanges(network).filter(({ parent }) => !parent);
  if (network.layout.podNetworking !== 'alias')
    return subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'utility');
  // With alias ranges kOps takes exactly one.
  const { parent } = aliasRange(network, 'pods');
  return subnets.filter((subnet) => subnet.name === parent || entryFor(subnet, origin)?.named);
}

function entryFor({ name, tier }: Subnet, origin?: KopsOrigin): KopsOrigin['subnets'][number] | undefined {
  return origin?.subnets.find((entry) => (entry.id ? entry.id === name : entry.tier === tier));
}

function aliasRange(network: NetworkModel, type: 'pods' | 'services'): Subnet {
  const name = kopsName(network.settings.clusterName, type);
  return (
    allRanges(network).find((subnet) => subnet.type === type && subnet.name === name) ??
    refuse(
      'no-subnet',
      `with alias ranges kOps needs a secondary range named "${name}", and would add its own`,
      `give the subnet one, as the tier { name: "${type}", type: "${type}" } does for a new subnet, or set podNetworking: "overlay"`,
    )
  );
}
