// Where kOps would treat a network on GCE otherwise than we planned.
import { Cidr } from '../core/cidr';
import { type Finding, warning } from '../core/findings';
import { listOf, quote } from '../core/input';
import { KOPS_ADDRESSES_PER_NODE } from '../layout/capacity';
import { holdsNodes } from '../layout/clouds';
import { isKopsName, kopsPrefixed, kopsRoleTag } from '../model/gce/names';
import type { NetworkModel } from '../model/gce/network';
import { aliasRange, hasAliasRanges } from './gce-kops';
import type { KopsOrigin } from './kops-origin';
import { IPV6_CLUSTER } from './kops-ranges';

export function kopsFindings(network: NetworkModel, isAdopted: boolean, origin?: KopsOrigin): Finding[] {
  return [
    deletedByKops(network, isAdopted),
    missedByRules(network),
    network.dualStack && origin?.nonMasqueradeCIDR !== IPV6_CLUSTER && lossOfIpv6(origin),
    hasAliasRanges(network, origin) && (origin?.madeNetwork ? undefined : smallPodRange(network)),
    hasAliasRanges(network, origin) && origin && furtherSubnets(origin),
  ].flatMap((finding) => finding || []);
}

/** kOps finds what to delete by name alone, in the cluster's own project. No field of a manifest stops that. */
function deletedByKops(network: NetworkModel, isAdopted: boolean): Finding | undefined {
  const { settings, link, networkName, subnets, resources } = network;
  const { clusterName, sharedVpc, manifestNames } = settings;
  if (sharedVpc) return undefined;
  const kopsNetwork = kopsPrefixed(clusterName);
  const ownNames = subnets.filter((subnet) => holdsNodes(subnet) && isKopsName(clusterName, subnet.name));
  const inTemplates = [
    ...(networkName === kopsNetwork ? [`network "${networkName}"`] : []),
    ...ownNames.map(({ name }) => `subnet "${name}"`),
  ];
  const { router } = resources;
  const routers = router?.kind === 'router' && isKopsName(clusterName, router.name) ? [`router "${router.name}"`] : [];
  if (inTemplates.length + routers.length === 0) return undefined;

  const otherNames = manifestNames
    ? 'kopsNames: false'
    : `a networkName, subnetNames and a routerName that do not end in "${kopsNetwork}"`;
  const makesThem =
    !isAdopted &&
    (routers.length > 0 || [link, ...ownNames.map((each) => each.link)].some((each) => typeof each !== 'string'));
  const steps = [
    ...(inTemplates.length > 0
      ? [
          "delete the cluster's managed instance groups and instance templates, since kOps spares a network and a subnet that no template uses",
        ]
      : []),
    ...(routers.length > 0 ? ['set routerName to another name and apply, which replaces the NAT'] : []),
  ];
  return warning(
    'kops-deletes-network',
    `\`kops delete cluster\` takes ${listOf([...inTemplates, ...routers])} for its own, by name, and no manifest can stop it`,
    (makesThem
      ? `Before the first apply, set ${otherNames}, and drop the old names from the lock with \`cluster-network lock release --all\`. `
      : '') + `For a live network, waive this, and before you delete the cluster, ${steps.join('; then ')}`,
  );
}

function missedByRules({ settings: { clusterName, nodeTags, firewall } }: NetworkModel): Finding | undefined {
  const nodeTag = kopsRoleTag(clusterName, 'node');
  if (!firewall || nodeTags.includes(nodeTag)) return undefined;
  return warning(
    'kops-node-tags',
    `kOps's nodes lack the nodeTags ${quote(nodeTags)}, so no firewall rule of this network or its load balancers reaches them`,
    `set nodeTags: ["${nodeTag}"]`,
  );
}

function lossOfIpv6(origin?: KopsOrigin): Finding {
  return warning(
    'kops-ipv6',
    'kOps turns IPv6 off in the subnets of an IPv4 cluster, and the next apply turns it on again',
    origin?.madeNetwork
      ? `for an IPv6 cluster, set nonMasqueradeCIDR: "${IPV6_CLUSTER}". Otherwise use subnets that have only IPv4`
      : 'remove ipv6, or waive this for an IPv6 cluster',
  );
}

function smallPodRange(network: NetworkModel): Finding | undefined {
  const { cidr } = aliasRange(network, 'pods');
  const nodes = Math.floor(Cidr.parse(cidr).size / KOPS_ADDRESSES_PER_NODE);
  if (nodes >= network.layout.maxNodes) return undefined;
  return warning(
    'kops-pod-range',
    `kOps gives each node a /24 of ${cidr} and uses no other pod range, so it holds ${nodes} nodes, and not ${network.layout.maxNodes}`,
    `plan one pod tier with capacity.podsPerNode: 110, or waive this if ${nodes} are enough`,
  );
}

function furtherSubnets({ subnets }: KopsOrigin): Finding | undefined {
  if (subnets.length === 1) return undefined;
  return warning(
    'kops-one-subnet',
    `with alias ranges kOps takes exactly one subnet, and the manifest has ${listOf(subnets.map(({ name }) => `"${name}"`))}`,
    'The filled manifest keeps the first one for nodes, and any that an instance group names, and kOps refuses it if ' +
      'that is more than one; remove the others, or choose a CNI with an overlay',
  );
}
