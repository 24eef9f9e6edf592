// The AWS part of the inventory.
import { CLUSTER_TAG_PREFIX } from '../../model/aws/tags';
import { type Inventory, isComplete, known, type MultiZoneService, type NodeGroup } from '../inventory';
import { canHaveInstances, readLoadBalancers, SCALING_GROUPS, subnetsOf } from './aws-load-balancers';
import { AwsNetwork, tagKeysOf } from './aws-network';
import type { Resource, Resources, Value } from './resources';

const CLUSTERS = ['AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster', 'aws_eks_cluster'];
const NODE_GROUPS = [
  'AWS::EKS::Nodegroup',
  'AWS::EKS::FargateProfile',
  'Custom::AWSCDK-EKS-FargateProfile',
  'aws_eks_node_group',
  'aws_eks_fargate_profile',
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
      ...inAutoMode.map((each) => ({ ...cluster(each), runsKubernetes: true })),
    ],
    multiZoneServices: [
      ...clusters.map(cluster),
      ...resources
        .ofType(...SUBNET_GROUPS, 'aws_db_subnet_group')
        .map((group): MultiZoneService => ({ ...nodeGroup(group), kind: 'database' })),
    ],
  };
}
