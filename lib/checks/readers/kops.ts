// A kOps cluster as the network that kOps would make.
import { stringify } from 'yaml';
import { Cidr } from '../../core/cidr';
import { FORMATS } from '../../core/formats';
import type { Field } from '../../core/yaml';
import { gceConfHook, missingSettings } from '../../kubernetes/gce-kops-hook';
import { IPV6_CLUSTER, KOPS_DEFAULT_RANGES } from '../../kubernetes/kops-ranges';
import { hasHookLike, inVersionOf } from '../../kubernetes/kops/hooks';
import { apiBalancer, bastionBalancer, defaultSubnets, type KopsBalancer } from '../../kubernetes/kops/load-balancers';
import {
  type KopsCluster,
  type KopsSubnet,
  tagsSubnets,
  vpcRanges,
  workerSubnets,
} from '../../kubernetes/kops/manifest';
import { usesVpcAddresses } from '../../layout/clouds';
import { CLUSTER_TAG_PREFIX } from '../../model/aws/tags';
import { kopsName } from '../../model/gce/names';
import type { Origin } from '../../resources/resource';
import {
  type CloudController,
  type InSubnets,
  type Inventory,
  inventoryOf,
  type LoadBalancer,
  type Network,
  type Range,
  type Subnet,
} from '../inventory';

export const originOf = ({ file, line, path }: Field): Origin => ({ file, line, resource: path });

export function kopsInventory(cluster: KopsCluster): Inventory {
  const { cloud, networking } = cluster;
  const blocks = cloud === 'aws' ? vpcRanges(cluster) : [];
  const network: Network = { cloud, tool: 'kOps', blocks: blocks.map(([, text]) => Cidr.tryParse(text)) };
  const range = (kind: Range['kind'], field: Field, text = field.text()): Range[] => {
    if (text === undefined || (kind === 'cluster' && /:|^0\.0\.0\.0\/0$/.test(text))) return [];
    return [
      {
        at: originOf(field),
        network,
        kind,
        label: field.text() ? 'range' : 'default range',
        text,
        cidr: Cidr.tryParse(text),
      },
    ];
  };

  const [pods, services, both] = ['podCIDR', 'serviceClusterIPRange', 'nonMasqueradeCIDR'].map((key) =>
    networking.get(key),
  );
  const defaults = both.text() === IPV6_CLUSTER ? undefined : KOPS_DEFAULT_RANGES;
  const ofServices = range('cluster', services, services.text() ?? defaults?.serviceClusterIPRange);
  const ofPods = usesVpcAddresses(cluster.podNetworking)
    ? []
    : [...range('cluster', pods), ...range('cluster', both, both.text() ?? defaults?.nonMasqueradeCIDR)];
  const ranges = [
    ...blocks.flatMap(([field, text]) => range('block', field, text)),
    ...cluster.subnets.flatMap(({ field }) => range('subnet', field.get('cidr'))),
    ...(cluster.podNetworking === 'alias'
      ? [...range('subnet', pods), ...range('subnet', services)]
      : [...ofPods, ...ofServices]),
  ];
  const ofGce = (): Partial<Inventory> => ({
    cloudControllers: controllers(cluster),
    loadBalancers: refusedApiBalancer(cluster),
  });
  return inventoryOf({ ranges }, cloud === 'aws' ? placements(cluster, network) : ofGce());
}

/** On either cloud, kOps refuses an internal load balancer for the API unless some subnet is `Private`, whichever it is given. */
function refusedApiBalancer(cluster: KopsCluster): LoadBalancer[] {
  const balancer = apiBalancer(cluster);
  if (!balancer?.internal || cluster.subnets.some(({ type }) => type === 'Private')) return [];
  return [{ at: originOf(balancer.field), subnets: [], internal: true, groups: [], kops: { crossZone: false } }];
}

/** kOps writes a gce.conf with no subnetwork. Only the network `default` is known to be in auto mode, which needs none. */
function controllers(cluster: KopsCluster): CloudController[] {
  const { name: clusterName, spec, networking } = cluster;
  const subnets = workerSubnets(cluster);
  const [network, hostProject] = networking.get('networkID').text()?.split('/').reverse() ?? [];
  const { name, id = kopsName(clusterName, name) } = subnets.find(({ type }) => type !== 'Utility') ?? subnets[0];
  // What goes in the hook's command must be a plain name.
  const hook = gceConfHook(
    missingSettings(
      FORMATS['gce-name'].pattern.test(id) ? id : 'SUBNET',
      hostProject && (FORMATS['gce-project'].pattern.test(hostProject) ? hostProject : 'HOST_PROJECT'),
    ),
  );
  if ((network === 'default' && !hostProject) || hasHookLike(cluster, hook)) return [];
  return [{ at: originOf(spec.get('hooks')), hook: stringify([inVersionOf(cluster, hook)], { lineWidth: 0 }) }];
}

function placements(cluster: KopsCluster, network: Network): Partial<Inventory> {
  const tagKeys = [tagsSubnets(cluster) ? CLUSTER_TAG_PREFIX + cluster.name : undefined];
  const subnets = new Map(
    cluster.subnets.map((subnet): [KopsSubnet, Subnet] => [
      subnet,
      {
        at: originOf(subnet.field),
        network,
        cidr: Cidr.tryParse(subnet.cidr),
        zone: subnet.zone,
        tagKeys,
        isPublic: subnet.type === 'Public' || subnet.type === 'Utility',
      },
    ]),
  );
  const placed = (field: Field, some: readonly (KopsSubnet | undefined)[]): InSubnets => ({
    at: originOf(field),
    subnets: some.map((subnet) => subnets.get(subnet!)),
  });
  const refused = refusedApiBalancer(cluster);
  return {
    subnets: [...subnets.values()],
    nodeGroups: [
      {
        ...placed(cluster.spec, workerSubnets(cluster)),
        runsKubernetes: true,
        cluster: cluster.name,
        publicIpFrom: 'none',
      },
    ],
    loadBalancers: [
      ...refused,
      ...[refused.length > 0 ? undefined : apiBalancer(cluster), bastionBalancer(cluster)].flatMap((balancer) =>
        balancer ? describeBalancer(cluster, balancer, placed) : [],
      ),
    ],
  };
}

function describeBalancer(
  cluster: KopsCluster,
  balancer: KopsBalancer,
  placed: (field: Field, some: readonly (KopsSubnet | undefined)[]) => InSubnets,
): LoadBalancer[] {
  const { field, internal, pinned } = balancer;
  const subnets = pinned?.length
    ? pinned.map((wanted) => cluster.subnets.find(({ name }) => name === wanted))
    : defaultSubnets(
        cluster,
        balancer,
        cluster.subnets.filter(({ ipv6Only }) => !ipv6Only),
      );
  // Nothing in a manifest moves a bastion's load balancer, so it is of interest only if it cannot be made.
  if (!pinned && subnets.length > 0) return [];
  const targets = cluster.groups
    .filter(({ controlPlane }) => controlPlane && subnets.length > 0)
    .map((group) => {
      const { at, subnets: own } = placed(group.field, group.subnets);
      return {
        at: { ...at, resource: `InstanceGroup ${group.field.get('metadata').get('name').text()}` },
        subnets: own,
      };
    });
  const kind = field.get('class').text() === 'Classic' ? 'classic' : 'network';
  const groups = [{ at: originOf(field), preservesClientIp: false, targets }];
  const kops = { crossZone: field.get('crossZoneLoadBalancing').value === true || hasNoDns(cluster) };
  return [{ ...placed(field, subnets), kind, internal, groups, kops }];
}

/** Nodes then reach the control plane through the API's load balancer, and kOps makes it cross zones whatever the manifest says. */
function hasNoDns({ networking }: KopsCluster): boolean {
  const dns = networking.get('topology').get('dns');
  return (dns.isMap() ? dns.get('type') : dns).value === 'None';
}
