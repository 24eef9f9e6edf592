// Resources that only stand in a network, with each argument that the judge says replaces them, and those that place them.
const ROLE = 'arn:aws:iam::123456789012:role/it';
const KEY = 'arn:aws:kms:us-east-2:123456789012:key/11111111-1111-1111-1111-111111111111';
const ZONE = 'us-east-2a';
const subnet_ids = ['subnet-1', 'subnet-2'];
const PLACE = { project: 'demo-project', location: 'us-east4' };

/** A resource cannot have both a name and a prefix. */
const named = (body, name = 'name') => [
  { ...body, [name]: 'it' },
  { ...body, [`${name}_prefix`]: 'it' },
];

export const CONSUMER_BLOCKS: Record<string, object[]> = {
  aws_eks_cluster: [{ name: 'it', role_arn: ROLE, vpc_config: { subnet_ids } }],
  aws_eks_node_group: named(
    {
      cluster_name: 'it',
      node_role_arn: ROLE,
      subnet_ids,
      ami_type: 'AL2_x86_64',
      capacity_type: 'SPOT',
      disk_size: 30,
      instance_types: ['m5.large'],
      remote_access: { ec2_ssh_key: 'it' },
      scaling_config: { desired_size: 1, min_size: 1, max_size: 2 },
    },
    'node_group_name',
  ),
  aws_eks_fargate_profile: [
    {
      cluster_name: 'it',
      fargate_profile_name: 'it',
      subnet_ids,
      pod_execution_role_arn: ROLE,
      selector: { namespace: 'it' },
    },
  ],
  aws_autoscaling_group: named({
    min_size: 1,
    max_size: 2,
    launch_configuration: 'it',
    vpc_zone_identifier: subnet_ids,
  }),
  aws_instance: [
    {
      ami: 'ami-1',
      instance_type: 'm5.large',
      subnet_id: 'subnet-1',
      availability_zone: ZONE,
      private_ip: '10.0.0.8',
      key_name: 'it',
      associate_public_ip_address: true,
    },
    { ami: 'ami-1', instance_type: 'm5.large', network_interface: { device_index: 0, network_interface_id: 'eni-1' } },
  ],
  aws_network_interface: [{ subnet_id: 'subnet-1' }],
  aws_efs_mount_target: [{ subnet_id: 'subnet-1', file_system_id: 'fs-1', ip_address: '10.0.0.8' }],
  aws_db_subnet_group: named({ subnet_ids }),
  aws_db_instance: [
    {
      instance_class: 'db.m5.large',
      db_subnet_group_name: 'it',
      availability_zone: ZONE,
      multi_az: false,
      engine: 'postgres',
      db_name: 'it',
      username: 'it',
      storage_encrypted: true,
      kms_key_id: KEY,
    },
  ],
  aws_rds_cluster: [
    {
      cluster_identifier: 'it',
      db_subnet_group_name: 'it',
      availability_zones: [ZONE],
      engine: 'aurora-postgresql',
      database_name: 'it',
      master_username: 'it',
    },
  ],
  aws_elasticache_subnet_group: [{ name: 'it', subnet_ids }],
  aws_elasticache_cluster: [{ cluster_id: 'it', engine: 'redis', subnet_group_name: 'it', availability_zone: ZONE }],
  aws_elasticache_replication_group: [{ replication_group_id: 'it', description: 'it', subnet_group_name: 'it' }],
  aws_lambda_function: [
    {
      function_name: 'it',
      role: ROLE,
      package_type: 'Image',
      image_uri: 'it',
      vpc_config: { subnet_ids, security_group_ids: ['sg-1'] },
    },
  ],
  aws_ecs_service: [
    { name: 'it', cluster: 'it', launch_type: 'FARGATE', network_configuration: { subnets: subnet_ids } },
  ],
  google_container_cluster: [
    {
      ...PLACE,
      name: 'it',
      network: 'it',
      subnetwork: 'it',
      ip_allocation_policy: {
        cluster_secondary_range_name: 'pods',
        services_secondary_range_name: 'services',
        additional_pod_ranges_config: { pod_range_names: ['more'] },
      },
    },
  ],
  google_container_node_pool: named({ ...PLACE, cluster: 'it', network_config: { pod_range: 'pods' } }),
  google_compute_instance: [
    {
      name: 'it',
      project: 'demo-project',
      zone: 'us-east4-a',
      machine_type: 'e2-small',
      boot_disk: { source: 'it' },
      network_interface: { subnetwork: 'it' },
    },
  ],
};
