// The AWS part of the inventory.
import { CLUSTER_TAG_PREFIX } from '../../model/aws/tags';
import { type Inventory, isComplete, known, type MultiZoneService, type NodeGroup } from '../inventory';
import { canHaveInstances, readLoadBalancers, SCALING_GROUPS, subnetsOf } from './aws-load-balancers';
import { AwsNetwork, tagKeysOf } from './aws-network';
import type { Resource, Resources, Value } from './resources';

const CLUSTERS = ['AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster', 'aws_eks_cluster'];
const MANAGED = ['AWS::EKS::Nodegroup', 'aws_eks_node_group'];
const NODE_GROUPS = [
  ...MANAGED,
  'AWS::EKS::FargateProfile',
  'Custom::AWSCDK-EKS-FargateProfile',
  'aws_eks_fargate_profile',
];
const ATTACHMENTS = [
  'AWS::EC2::VPCEndpoint',
  'AWS::EC2::TransitGatewayAttachment',
  'AWS::EC2::TransitGatewayVpcAttachment',
  'aws_vpc_endpoint',
  'aws_ec2_transit_gateway_vpc_attachment',
];
const SUBNET_GROUPS = ['RDS', 'DocDB', 'Neptune'].map((service) => `AWS::${service}::DBSubnetGroup`);

export function awsInventory(resources: Resources): Partial<Inventory> {
  const network = new AwsNetwork(resources);

  // The CDK's custom resource wraps the cluster's properties.
  const settingsOf = ({ props }: Resource): Value => (props.get('config').absent ? props : props.get('config'));
  const cluster = (resource: Resource): MultiZoneService => ({
    at: resource.at,
    kind: 'eks',
    builtInNodePools: settingsOf(resource).get('compute_config').get('node_pools').list().length > 0,
    name: settingsOf(resource).get('name').text(),
    serviceRange: rangeIn(settingsOf(resource).get('kubernetes_network_config').get('service_ipv4_cidr')),
    subnets: network.subnetsIn(
      resource,
      settingsOf(resource).get('resources_vpc_config', 'vpc_config').get('subnet_ids').list(),
    ),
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
      managed: MANAGED.includes(resource.type),
      publicIpFrom: publicIpFrom(resources, resource),
    };
  };
  const clusters = resources.ofType(...CLUSTERS);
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
        .ofType(...NODE_GROUPS, ...SCALING_GROUPS)
        .filter((group) => canHaveInstances(group) && !/bastion/i.test(group.at.resource))
        .map(nodeGroup),
      ...inAutoMode.map((each) => ({ ...cluster(each), runsKubernetes: true, publicIpFrom: 'none' as const })),
    ],
    attachments: resources
      .ofType(...ATTACHMENTS)
      .filter(({ props }) => !props.get('subnet_ids').absent && props.get('vpc_endpoint_type').text() !== 'Gateway')
      .map((each) => ({ at: each.at, subnets: network.subnetsIn(each, each.props.get('subnet_ids').list()) })),
    peerings: network.peerings(),
    multiZoneServices: [
      ...clusters.map(cluster),
      ...resources
        .ofType(...SUBNET_GROUPS, 'aws_db_subnet_group')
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
  if (named.absent) return MANAGED.includes(group.type) ? 'subnet' : undefined;
  const props = resources.find(named, group)?.props;
  const data = props?.get('launch_template_data').absent ? props : props?.get('launch_template_data');
  const stated =
    data && [data, ...data.get('network_interfaces').list()].map((each) => each.get('associate_public_ip_address'));
  if (!stated || stated.some((value) => value.unknown)) return undefined;
  return stated.some((value) => value.flag(false)) ? 'launch template' : 'subnet';
}
