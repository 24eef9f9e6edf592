// A kOps cluster as the network that kOps would make.
import { Cidr } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import type { Field } from '../../core/yaml';
import { type KopsCluster, type KopsSubnet, nodeSubnets, tagsSubnets, vpcRanges } from '../../kubernetes/kops/manifest';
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

const DEFAULT_CLUSTER_RANGE = '100.64.0.0/10';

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
  const whole = both.text() ?? DEFAULT_CLUSTER_RANGE;
  // kOps takes the first eighth of this range for Services. Pods that get VPC addresses use none of it.
  const start = Cidr.tryParse(whole);
  const defaultServices =
    start && start.prefix > 0 && start.prefix < 30 ? String(new Cidr(start.start, start.prefix + 3)) : undefined;
  const clusterRanges = {
    alias: () => [...range('subnet', pods), ...range('subnet', services)],
    overlay: () => [...range('cluster', pods), ...range('cluster', services), ...range('cluster', both, whole)],
    vpc: () => range('cluster', services, services.text() ?? defaultServices),
  };
  const { podNetworking } = cluster;
  const ranges = [
    ...blocks.flatMap(([field, text]) => range('block', field, text)),
    ...cluster.subnets.flatMap(({ field }) => range('subnet', field.get('cidr'))),
    ...clusterRanges[podNetworking === 'alias' || podNetworking === 'overlay' ? podNetworking : 'vpc'](),
  ];
  return inventoryOf(
    { ranges },
    cloud === 'aws' ? placements(cluster, network) : { cloudControllers: controllers(cluster) },
  );
}

/** kOps writes a gce.conf with no subnetwork. Only the network `default` is known to be in auto mode, which needs none. */
function controllers({ name: clusterName, networking, subnets }: KopsCluster): CloudController[] {
  if (networking.get('networkID').text() === 'default') return [];
  const { id, name } = subnets.find(({ type }) => type === 'Utility') ?? subnets[0];
  return [{ at: originOf(networking.get('subnets')), subnetName: id ?? kopsName(clusterName, name), isKopsName: !id }];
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
  return {
    subnets: [...subnets.values()],
    nodeGroups: [
      {
        ...placed(cluster.spec, nodeSubnets(cluster)),
        runsKubernetes: true,
        cluster: cluster.name,
        publicIpFrom: 'none',
      },
    ],
    loadBalancers: apiLoadBalancer(cluster, placed),
  };
}

/** Unless the manifest lists its subnets, kOps gives it one in every zone: private if it is internal, and otherwise public. */
function apiLoadBalancer(
  cluster: KopsCluster,
  placed: (field: Field, some: (KopsSubnet | undefined)[]) => InSubnets,
): LoadBalancer[] {
  const field = cluster.spec.get('api').get('loadBalancer');
  if (field.value === undefined) return [];
  const internal = field.get('type').text() === 'Internal';
  const fitting = cluster.subnets.filter(
    ({ type, ipv6Only }) => !ipv6Only && internal === (type === 'Private' || type === 'DualStack'),
  );
  const pinned = field
    .get('subnets')
    .items()
    .map((entry) => cluster.subnets.find(({ name }) => name === entry.get('name').text()));
  const subnets =
    pinned.length > 0 ? pinned : [...groupBy(fitting, ({ zone }) => zone).values()].map(([first]) => first);
  const targets = cluster.groups
    .filter(({ controlPlane }) => controlPlane)
    .map((group) => {
      const { at, subnets: own } = placed(group.field, [...group.subnets]);
      return {
        at: { ...at, resource: `InstanceGroup ${group.field.get('metadata').get('name').text()}` },
        subnets: own,
      };
    });
  const kind = field.get('class').text() === 'Classic' ? 'classic' : 'network';
  const groups = [{ at: originOf(field), preservesClientIp: false, targets }];
  return [{ ...placed(field, subnets.length > 0 ? subnets : [undefined]), kind, internal, groups }];
}
