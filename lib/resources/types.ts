// What CloudFormation and Terraform call each type of resource.

export const VPC = ['AWS::EC2::VPC', 'aws_vpc'];
export const VPC_RANGE = ['AWS::EC2::VPCCidrBlock', 'aws_vpc_ipv4_cidr_block_association'];
export const SUBNET = ['AWS::EC2::Subnet', 'aws_subnet'];
export const ROUTE_TABLE = ['AWS::EC2::RouteTable', 'aws_route_table', 'aws_default_route_table'];
export const ROUTE = ['AWS::EC2::Route', 'aws_route'];
export const TABLE_ASSOCIATION = ['AWS::EC2::SubnetRouteTableAssociation', 'aws_route_table_association'];
export const MAIN_TABLE_ASSOCIATION = ['aws_main_route_table_association'];
export const INTERNET_GATEWAY = ['AWS::EC2::InternetGateway', 'aws_internet_gateway'];
export const EGRESS_ONLY_GATEWAY = ['AWS::EC2::EgressOnlyInternetGateway', 'aws_egress_only_internet_gateway'];
export const DHCP_OPTIONS = ['aws_vpc_dhcp_options'];
export const VPN_GATEWAY = ['AWS::EC2::VPNGateway', 'aws_vpn_gateway'];
export const GATEWAY_ATTACHMENT = [
  'AWS::EC2::VPCGatewayAttachment',
  'aws_internet_gateway_attachment',
  'aws_vpn_gateway_attachment',
];
export const NAT_GATEWAY = ['AWS::EC2::NatGateway', 'aws_nat_gateway'];
export const ELASTIC_IP = ['AWS::EC2::EIP', 'aws_eip'];
export const TRANSIT_GATEWAY = ['AWS::EC2::TransitGateway', 'aws_ec2_transit_gateway'];
export const TRANSIT_ATTACHMENT = [
  'AWS::EC2::TransitGatewayAttachment',
  'AWS::EC2::TransitGatewayVpcAttachment',
  'aws_ec2_transit_gateway_vpc_attachment',
];
export const PEERING = ['AWS::EC2::VPCPeeringConnection', 'aws_vpc_peering_connection'];
export const ENDPOINT = ['AWS::EC2::VPCEndpoint', 'aws_vpc_endpoint'];
export const ENDPOINT_ASSOCIATION = ['aws_vpc_endpoint_route_table_association'];
export const ACL = ['AWS::EC2::NetworkAcl', 'aws_network_acl', 'aws_default_network_acl'];
export const ACL_RULE = ['AWS::EC2::NetworkAclEntry', 'aws_network_acl_rule'];
export const ACL_ASSOCIATION = ['AWS::EC2::SubnetNetworkAclAssociation', 'aws_network_acl_association'];
export const FLOW_LOG = ['AWS::EC2::FlowLog', 'aws_flow_log'];
export const SECURITY_GROUP = ['AWS::EC2::SecurityGroup', 'aws_security_group', 'aws_default_security_group'];
export const SECURITY_GROUP_RULE = [
  'AWS::EC2::SecurityGroupIngress',
  'aws_security_group_rule',
  'aws_vpc_security_group_ingress_rule',
];

export const DEFAULT_GROUP_RESTRICTION = ['Custom::VpcRestrictDefaultSG', 'aws_default_security_group'];
export const ENDPOINT_SERVICE = ['AWS::EC2::VPCEndpointService', 'aws_vpc_endpoint_service'];
export const ENDPOINT_PERMISSIONS = ['AWS::EC2::VPCEndpointServicePermissions'];
export const DNS_RECORD = ['AWS::Route53::RecordSet', 'aws_route53_record'];

export const EKS_CLUSTER = ['AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster', 'aws_eks_cluster'];
export const NODE_GROUP = ['AWS::EKS::Nodegroup', 'aws_eks_node_group'];
export const FARGATE_PROFILE = [
  'AWS::EKS::FargateProfile',
  'Custom::AWSCDK-EKS-FargateProfile',
  'aws_eks_fargate_profile',
];
export const SCALING_GROUP = ['AWS::AutoScaling::AutoScalingGroup', 'aws_autoscaling_group'];
export const INSTANCE = ['AWS::EC2::Instance', 'aws_instance'];
export const NETWORK_INTERFACE = ['AWS::EC2::NetworkInterface', 'aws_network_interface'];
export const MOUNT_TARGET = ['AWS::EFS::MountTarget', 'aws_efs_mount_target'];
export const LOAD_BALANCER = [
  'AWS::ElasticLoadBalancingV2::LoadBalancer',
  'aws_lb',
  'aws_alb',
  'AWS::ElasticLoadBalancing::LoadBalancer',
  'aws_elb',
];
export const TARGET_GROUP = ['AWS::ElasticLoadBalancingV2::TargetGroup', 'aws_lb_target_group', 'aws_alb_target_group'];
export const LISTENER = ['AWS::ElasticLoadBalancingV2::Listener', 'aws_lb_listener', 'aws_alb_listener'];
export const LISTENER_CERTIFICATE = ['AWS::ElasticLoadBalancingV2::ListenerCertificate', 'aws_lb_listener_certificate'];
export const DB_SUBNET_GROUP = [
  'AWS::RDS::DBSubnetGroup',
  'AWS::DocDB::DBSubnetGroup',
  'AWS::Neptune::DBSubnetGroup',
  'aws_db_subnet_group',
];

export const GCE_NETWORK = ['google_compute_network'];
export const GCE_SUBNET = ['google_compute_subnetwork'];
export const GCE_ROUTE = ['google_compute_route'];
export const GCE_ROUTER = ['google_compute_router'];
export const GCE_NAT = ['google_compute_router_nat'];
export const GCE_ADDRESS = ['google_compute_address'];
export const GCE_GLOBAL_ADDRESS = ['google_compute_global_address'];
export const GCE_PEERING = ['google_compute_network_peering'];
export const GCE_PRIVATE_SERVICES = ['google_service_networking_connection'];
export const GCE_FIREWALL = ['google_compute_firewall'];
export const GCE_HEALTH_CHECK = ['google_compute_health_check', 'google_compute_region_health_check'];
export const GCE_BACKEND_SERVICE = ['google_compute_backend_service', 'google_compute_region_backend_service'];
export const GCE_FORWARDING_RULE = ['google_compute_forwarding_rule', 'google_compute_global_forwarding_rule'];
export const GKE_CLUSTER = ['google_container_cluster'];
export const GKE_NODE_POOL = ['google_container_node_pool'];

const NETWORK_TYPES = [
  /^AWS::(ElasticLoadBalancing(V2)?|NetworkFirewall|NetworkManager)::/,
  /^AWS::EC2::.*(VPC|VPN|Subnet|Route|Gateway|EIP|Network|SecurityGroup|PrefixList|FlowLog|DHCP)/,
  /^aws_(default_|main_)?(vpc|vpn|subnet|route|nat|eip|internet|egress_only|security_group|a?lb|elb|dx|flow_log)(_|$)/,
  /^aws_((default_)?network|ec2_transit_gateway|ec2_managed_prefix_list)/,
  /^google_compute_(global_|region_)?((sub)?network|route|firewall|address|forwarding|backend|health|target|url_map)/,
  /^google_(compute_(ha_)?vpn|service_networking)_/,
];

/** Whether a type is a part of a network, as a gateway is, and not something that only stands in one. */
export function isNetworkType(type: string): boolean {
  return NETWORK_TYPES.some((pattern) => pattern.test(type));
}

export function isA(resource: { readonly type: string } | undefined, ...types: (readonly string[])[]): boolean {
  return resource !== undefined && types.some((some) => some.includes(resource.type));
}
