// GKE clusters, and the ranges that Google's own networks use, from Terraform's Google provider.
import { Cidr } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import { Value } from '../../resources/value';
import type { GkeCluster, GkePool, GkeRange, Inventory, Network, Range } from '../inventory';
import type { GoogleNetwork } from './google-network';

/** Every cluster may take its Service range from here. */
const GOOGLE_MANAGED_SERVICES = Cidr.parse('34.118.224.0/20');
const USUAL_PODS_PER_NODE = 110;
const ZONES_OF_A_REGIONAL_CLUSTER = 3;

export function gkeInventory(resources: Resources, google: GoogleNetwork): Pick<Inventory, 'gkeClusters' | 'ranges'> {
  const poolsOf = groupBy(resources.ofType('google_container_node_pool'), (pool) =>
    google.find(pool.props.get('cluster'), pool, 'google_container_cluster'),
  );
  const ranges = resources.ofType('google_compute_global_address').flatMap((each) => servicesRange(each, google));

  const gkeClusters = resources.ofType('google_container_cluster').map((cluster): GkeCluster => {
    const { at, props } = cluster;
    const subnetwork = google.find(props.get('subnetwork'), cluster, 'subnetwork');
    const subnet = google.subnets.get(subnetwork);
    const network: Network = google.networkOf(cluster) ?? subnet?.network ?? { cloud: 'gce', blocks: [] };
    const deployed = props.get('self_link').text() !== undefined;
    const policy = props.get('ip_allocation_policy');

    // A block such as "/14" gives only the size, and GKE picks the addresses.
    const claim = (kind: Range['kind'], label: string, value: Value): void => {
      const [text, cidr] = [value.text(), value.cidr()];
      if (text !== undefined && !text.startsWith('/') && !(cidr && GOOGLE_MANAGED_SERVICES.contains(cidr)))
        ranges.push({ at, network, kind, label, text, cidr });
    };
    const rangeFor = (label: string, name: Value, ...blocks: Value[]): GkeRange | undefined => {
      const text = name.text();
      if (text !== undefined) {
        const own = subnetwork?.props.get('secondary_ip_range').list();
        const cidr = own
          ?.find((range) => range.get('range_name').text() === text)
          ?.get('ip_cidr_range')
          .cidr();
        const stated = props.get('subnetwork');
        const owner =
          subnetwork?.address ?? `${cluster.stack} ${stated.text() ?? stated.unknown?.key ?? cluster.address}`;
        return { label: `the secondary range "${text}"`, key: `${owner} ${text}`, prefix: cidr?.prefix };
      }
      const block = blocks.find((each) => each.text() !== undefined);
      if (!block) return [name, ...blocks].some((each) => each.unknown) ? { label: `its ${label}` } : undefined;
      // What a deployed cluster reports may be a secondary range that its subnet reports too.
      if (!deployed) claim('managed', label, block);
      return { label: `the ${label} ${block.text()}`, prefix: Number(block.text()!.split('/')[1]) || undefined };
    };
    claim('control-plane', 'control plane range', props.get('private_cluster_config').get('master_ipv4_cidr_block'));

    const inline = props.get('node_pool').list();
    const keepsDefault = inline.length === 0 && !props.get('remove_default_node_pool').flag(false);
    const pools = [
      ...(keepsDefault && !props.get('initial_node_count').absent ? [props] : []),
      // A deployed cluster reports the pools that other resources make.
      ...(deployed && poolsOf.has(cluster) ? [] : inline),
      ...(poolsOf.get(cluster) ?? []).map((pool) => pool.props),
    ];
    const pods = rangeFor(
      'pod range',
      policy.get('cluster_secondary_range_name'),
      policy.get('cluster_ipv4_cidr_block'),
      props.get('cluster_ipv4_cidr'),
    );
    const podsOf = (pool: Value): GkeRange | undefined => {
      const own = pool.get('network_config');
      const [name, block] = [own.get('pod_range'), own.get('pod_ipv4_cidr_block')];
      if (name.absent && block.absent) return policy.get('additional_pod_ranges_config').absent ? pods : undefined;
      // With `create_pod_range`, the name is that of a range which GKE has yet to make.
      const isNew = own.get('create_pod_range').flag(false) && !deployed;
      return rangeFor("node pool's pod range", isNew ? new Value(undefined) : name, block);
    };
    return {
      at,
      subnet,
      deployed,
      pods,
      services: rangeFor(
        'Service range',
        policy.get('services_secondary_range_name'),
        policy.get('services_ipv4_cidr_block'),
      ),
      pools: pools.map((pool) => poolOf(pool, props, podsOf(pool))),
    };
  });
  return { gkeClusters, ranges };
}

/** An address with no `address` is one whose range Google picks. */
function servicesRange(address: Resource, google: GoogleNetwork): Range[] {
  const { at, props } = address;
  const network = google.networkOf(address);
  if (props.get('purpose').text() !== 'VPC_PEERING' || !network || props.get('address').absent) return [];
  const [start, prefix] = [props.get('address').text(), props.get('prefix_length').text()];
  const text = start && prefix && `${start}/${prefix}`;
  return [{ at, network, kind: 'private-services', label: 'private services range', text, cidr: Cidr.tryParse(text) }];
}

/** Counts are for each zone. Undefined if a count is unknown. */
function poolOf(pool: Value, cluster: Value, pods: GkeRange | undefined): GkePool | undefined {
  const known = (...values: Value[]): number | undefined =>
    values.map((value) => value.number()).find((number) => number !== undefined && number > 0);
  const location = cluster.get('location').text();
  const listed = (owner: Value): (string | undefined)[] =>
    owner
      .get('node_locations')
      .list()
      .map((zone) => zone.text());
  const isZonal = location === undefined || /-[a-z]$/.test(location);
  const ofCluster = isZonal ? new Set([location, ...listed(cluster)]).size : listed(cluster).length;
  const zones = (pool === cluster ? 0 : listed(pool).length) || ofCluster || ZONES_OF_A_REGIONAL_CLUSTER;

  const scaling = pool.get('autoscaling');
  const first = (known(pool.get('node_count'), pool.get('initial_node_count')) ?? 0) * zones;
  const most = known(scaling.get('total_max_node_count')) ?? (known(scaling.get('max_node_count')) ?? 0) * zones;
  const perNode = [pool.get('max_pods_per_node'), cluster.get('default_max_pods_per_node')].find(
    ({ absent }) => !absent,
  );
  const podsPerNode = perNode ? perNode.number() : USUAL_PODS_PER_NODE;
  if (first + most === 0 || !podsPerNode) return undefined;
  return { first, most: Math.max(first, most), podsPerNode, pods };
}
