// The AWS part of the inventory.
import { CLUSTER_TAG_PREFIX } from '../../model/aws/tags';
import type { Reach } from '../../reach/reach';
import { settingsOf, subnetsOf } from '../../resources/consumers';
import type { Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import {
  DB_SUBNET_GROUP,
  EKS_CLUSTER,
  ENDPOINT,
  FARGATE_PROFILE,
  NODE_GROUP,
  SCALING_GROUP,
  TRANSIT_ATTACHMENT,
} from '../../resources/types';
import type { Value } from '../../resources/value';
import { type Inventory, isComplete, known, type MultiZoneService, type NodeGroup } from '../inventory';
import { canHaveInstances, readLoadBalancers } from './aws-load-balancers';
import { AwsNetwork, tagKeysOf } from './aws-network';

const NODE_GROUPS = [...NODE_GROUP, ...FARGATE_PROFILE];

export function awsInventory(resources: Resources, reach: Reach): Partial<Inventory> {
  const network = new AwsNetwork(resources, reach);

  const cluster = (resource: Resource): MultiZoneService => ({
    at: resource.at,
    kind: 'eks',
    builtInNodePools: settingsOf(resource).get('compute_config').get('node_pools').list().length > 0,
    name: settingsOf(resource).get('name').text(),
    serviceRange: rangeIn(settingsOf(resource).get('kubernetes_network_config').get('service_ipv4_cidr')),
    subnets: network.subnetsIn(resource, subnetsOf(resource)),
  });
  const nodeGroup = (resource: Resource): NodeGroup => {
    const keys = tagKeysOf(resource.props);
    const tag = known(keys).find((key) => key.startsWith(CLUSTER_TAG_PREFIX));
    return {
      at: resource.at,
      subnets: network.subnetsIn(resource, subnetsOf(resource)),
      // The key of a cluster tag is unknown when the cluster's name is.
      runsKubernetes: tag !== undefined || !isComplete(keys) || NODE_GROUPS.includes(resource.type),
      cluster: tag?.slice(CLUSTER_TAG_PREFIX.length) ?? resource.props.get('cluster_name').text(),
      managed: NODE_GROUP.includes(resource.type),
      publicIpFrom: publicIpFrom(resources, resource),
    };
  };
  const clusters = resources.ofType(...EKS_CLUSTER);
  const inAutoMode = clusters.filter(
    (each) => settingsOf(each).get('compute_config').get('enabled').flag(false) !== false,
  );

  return {
    networks: network.networks,
    ranges: network.ranges,
    subnets: [...network.subnets.values()],
    loadBalancers: readLoadBalancers(resources, network),
    nodeGroups: [
      ...resources
        .ofType(...NODE_GROUPS, ...SCALING_GROUP)
        .filter((group) => canHaveInstances(group) && !/bastion/i.test(group.at.resource))
        .map(nodeGroup),
      ...inAutoMode.map((each) => ({ ...cluster(each), runsKubernetes: true, publicIpFrom: 'none' as const })),
    ],
    attachments: resources
      .ofType(...ENDPOINT, ...TRANSIT_ATTACHMENT)
      .filter(({ props }) => !props.get('subnet_ids').absent && props.get('vpc_endpoint_type').text() !== 'Gateway')
      .map((each) => ({ at: each.at, subnets: network.subnetsIn(each, each.props.get('subnet_ids').list()) })),
    peerings: network.peerings(),
    multiZoneServices: [
      ...clusters.map(cluster),
      ...resources
        .ofType(...DB_SUBNET_GROUP)
        .map((group): MultiZoneService => ({ ...nodeGroup(group), kind: 'database' })),
    ],
  };
}

function rangeIn(value: Value): MultiZoneService['serviceRange'] {
  return value.absent ? undefined : { text: value.text(), cidr: value.cidr() };
}

/** Undefined if the group's launch template is made elsewhere, or leaves it unknown. */
function publicIpFrom(resources: Resources, group: Resource): NodeGroup['publicIpFrom'] {
  if (/fargate/i.test(group.type)) return 'none';
  const launch = group.props.get('launch_template');
  const named = launch.absent
    ? group.props.get('launch_configuration_name', 'launch_configuration')
    : launch.get('id', 'launch_template_id', 'name', 'launch_template_name');
  if (named.absent) return NODE_GROUP.includes(group.type) ? 'subnet' : undefined;
  const props = resources.find(named, group)?.props;
  const data = props?.get('launch_template_data').absent ? props : props?.get('launch_template_data');
  const stated =
    data && [data, ...data.get('network_interfaces').list()].map((each) => each.get('associate_public_ip_address'));
  if (!stated || stated.some((value) => value.unknown)) return undefined;
  return stated.some((value) => value.flag(false)) ? 'launch template' : 'subnet';
}
