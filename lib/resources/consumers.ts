// What stands in subnets: clusters, nodes, databases, load balancers and the like.
import type { Resource } from './resource';
import type { Resources } from './resources';
import * as types from './types';
import type { Value } from './value';

export interface ConsumerKind {
  readonly noun: string;
  /** What its replacement means, as the end of a sentence that starts "It is replaced,". */
  readonly whenReplaced: string;
  /** A `store` has state that is lost with it. A `workload` calls out from its subnets, and an `entrance` is called. The network's own parts have no role. */
  readonly role?: 'store' | 'workload' | 'entrance';
  /** The property that names what it takes its subnets from, and the types of that. */
  readonly placedBy?: readonly [key: string, types: readonly string[]];
  /** It only lists subnets for other resources, and has no address in them. */
  readonly isList?: boolean;
}

const CACHE_SUBNET_GROUP = ['AWS::ElastiCache::SubnetGroup', 'aws_elasticache_subnet_group'];
const CLUSTER = { noun: 'cluster', role: 'store', whenReplaced: 'and all that runs in it is lost' } as const;
const NODES = { noun: 'node group', role: 'workload', whenReplaced: 'and so is every node in it' } as const;
const DATA = 'and its data is not carried over';
const CONNECTIONS = 'which cuts the connections through it';

const KINDS: readonly (readonly [types: readonly string[], kind: ConsumerKind])[] = [
  [[...types.EKS_CLUSTER, ...types.GKE_CLUSTER], CLUSTER],
  [types.NODE_GROUP, NODES],
  [types.GKE_NODE_POOL, { ...NODES, placedBy: ['cluster', types.GKE_CLUSTER] }],
  [types.FARGATE_PROFILE, { noun: 'Fargate profile', role: 'workload', whenReplaced: 'and so is every pod in it' }],
  [
    types.SCALING_GROUP,
    { noun: 'Auto Scaling group', role: 'workload', whenReplaced: 'and so is every instance in it' },
  ],
  [
    [...types.INSTANCE, 'google_compute_instance'],
    { noun: 'instance', role: 'workload', whenReplaced: 'and whatever is on it is lost' },
  ],
  [
    [
      ...['RDS', 'DocDB', 'Neptune'].map((service) => `AWS::${service}::DBCluster`),
      ...['AWS::RDS::DBInstance', 'aws_db_instance', 'aws_rds_cluster'],
    ],
    { noun: 'database', role: 'store', whenReplaced: DATA, placedBy: ['db_subnet_group_name', types.DB_SUBNET_GROUP] },
  ],
  [
    ['AWS::ElastiCache::ReplicationGroup', 'AWS::ElastiCache::CacheCluster'],
    { noun: 'cache', role: 'store', whenReplaced: DATA, placedBy: ['cache_subnet_group_name', CACHE_SUBNET_GROUP] },
  ],
  [
    ['aws_elasticache_replication_group', 'aws_elasticache_cluster'],
    { noun: 'cache', role: 'store', whenReplaced: DATA, placedBy: ['subnet_group_name', CACHE_SUBNET_GROUP] },
  ],
  [
    [...types.DB_SUBNET_GROUP, ...CACHE_SUBNET_GROUP],
    { noun: 'subnet group', whenReplaced: 'which AWS refuses while a database is in it', isList: true },
  ],
  [
    types.LOAD_BALANCER,
    { noun: 'load balancer', role: 'entrance', whenReplaced: 'and gets another DNS name and other addresses' },
  ],
  [types.GCE_FORWARDING_RULE, { noun: 'load balancer', role: 'entrance', whenReplaced: CONNECTIONS }],
  [types.ENDPOINT, { noun: 'endpoint', whenReplaced: CONNECTIONS }],
  [types.NAT_GATEWAY, { noun: 'NAT gateway', whenReplaced: CONNECTIONS }],
  [types.TRANSIT_ATTACHMENT, { noun: 'attachment', whenReplaced: CONNECTIONS }],
  [[...types.NETWORK_INTERFACE, ...types.MOUNT_TARGET], { noun: 'network interface', whenReplaced: CONNECTIONS }],
  [
    ['AWS::Lambda::Function', 'aws_lambda_function'],
    { noun: 'function', role: 'workload', whenReplaced: 'and loses its versions' },
  ],
  [
    ['AWS::ECS::Service', 'aws_ecs_service'],
    { noun: 'service', role: 'workload', whenReplaced: 'and so is every task in it' },
  ],
];
const KIND_BY_TYPE = new Map(KINDS.flatMap(([some, kind]) => some.map((type) => [type, kind])));

export const CONSUMER_TYPES = [...KIND_BY_TYPE.keys()];

/** The first of these that is set has a resource's subnets. */
export const SUBNET_PATHS = [
  'vpc_zone_identifier',
  'subnets',
  'subnet_ids',
  'subnet_id',
  'subnet_mappings.subnet_id',
  'subnet_mapping.subnet_id',
  'resources_vpc_config.subnet_ids',
  'vpc_config.subnet_ids',
  'network_interfaces.subnet_id',
  'network_configuration.awsvpc_configuration.subnets',
  'network_configuration.subnets',
  'subnetwork',
  'network_interface.subnetwork',
];

/** Undefined if it is no consumer, as a function that is in no VPC is not. */
export function consumerKind(resource: Resource): ConsumerKind | undefined {
  const kind = KIND_BY_TYPE.get(resource.type);
  return kind?.noun === 'function' && subnetsOf(resource).length === 0 ? undefined : kind;
}

/** The CDK's custom resources for EKS wrap their properties. */
export function settingsOf({ props }: Resource): Value {
  return props.get('config').absent ? props : props.get('config');
}

export function subnetsOf(resource: Resource): Value[] {
  const settings = settingsOf(resource);
  for (const path of SUBNET_PATHS) {
    const found = settings.all(path);
    if (found.length > 0) return found;
  }
  return [];
}

/** The resource that names a consumer's subnets: itself, or its subnet group or its cluster. */
export function placerOf(consumer: Resource, resources: Resources): Resource | undefined {
  const [key, placers] = KIND_BY_TYPE.get(consumer.type)?.placedBy ?? [];
  return key ? resources.find(consumer.props.get(key), consumer, ...placers!) : consumer;
}

/** The subnets that a consumer is in. Each that is unknown or made elsewhere is undefined. */
export function findSubnets(consumer: Resource, resources: Resources): (Resource | undefined)[] {
  const placer = placerOf(consumer, resources);
  if (!placer) return [undefined];
  return subnetsOf(placer).map((value) => resources.find(value, placer, ...types.SUBNET, ...types.GCE_SUBNET));
}

/** The secondary ranges of its subnet that a GKE cluster or a node pool names. */
export function rangeNamesOf({ props }: Resource): string[] {
  const paths = [
    'ip_allocation_policy.cluster_secondary_range_name',
    'ip_allocation_policy.services_secondary_range_name',
    'ip_allocation_policy.additional_pod_ranges_config.pod_range_names',
    ...(props.get('network_config').get('create_pod_range').flag(false) === false ? ['network_config.pod_range'] : []),
  ];
  return paths.flatMap((path) => props.all(path)).flatMap((name) => name.text() ?? []);
}
