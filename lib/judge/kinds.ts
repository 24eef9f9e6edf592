// What the judge knows of each type of resource in a network. Every synth loads this file, so it holds only data.
// A list of properties is text with spaces between the names, and `cidr_block` also stands for `CidrBlock`.
import type { FindingId } from '../core/catalogue';
import * as types from '../resources/types';
import { normal } from '../resources/value';
import REPLACEMENTS from './replacements.json';

/** What is lost when a resource is deleted or replaced. */
export interface Loss {
  readonly id: FindingId;
  /** It completes the sentence "It is deleted, so …". */
  readonly effect?: string;
  /** The effect of a replacement, if that is another. */
  readonly ifReplaced?: string;
  /** It is a loss only if the resource has this property. */
  readonly having?: string;
  /** It is a loss only if the resource refers to one of these types. */
  readonly using?: readonly string[];
  /** It is a loss only if one of these types refers to the resource. */
  readonly usedBy?: readonly string[];
}

/** A setting that cuts traffic or lets more in when it changes in place. */
export interface Watch {
  /** A property, or one of the settings that watched.ts works out from several. */
  readonly field: string;
  /** It does harm only when it gets this value. */
  readonly becomes?: string;
  /** It does harm only when the number gets smaller. */
  readonly falls?: boolean;
  /** It does harm only if one of these types refers to the resource. */
  readonly usedBy?: readonly string[];
  readonly id: 'traffic-cut' | 'traffic-opened' | 'resource-removed';
  /** The rest of a sentence that starts with the resource. FROM and TO stand for the two values. */
  readonly effect: string;
}

export interface Kind {
  readonly types: readonly string[];
  /** The first of these that applies is told. */
  readonly losses?: readonly Loss[];
  /** Why it can go without harm, or what judges that. A kind with neither this nor `losses` is always a loss. */
  readonly harmless?: string;
  /** The properties that the judge reads, beside those that replace it. Absent if there is nothing to judge. */
  readonly reads?: string;
  readonly watches?: readonly Watch[];
  /** The arguments that Terraform changes in place. Any other replaces the resource. */
  readonly inPlace?: string;
  /** The arguments whose live value Terraform keeps when they are no longer stated. */
  readonly kept?: string;
  /** The values of properties that are left out, unless that is false or nothing. */
  readonly defaults?: Readonly<Record<string, string>>;
}

const CUT = 'traffic-cut';
const OPENED = 'traffic-opened';
const REMOVED = 'resource-removed';
const BALANCER = 'load-balancer-changed';

const BY_REACH = 'what each subnet reaches is compared';
const BY_RULES = 'what its group admits is compared';
const BY_FORWARDING_RULE = 'Google refuses to delete it while it is in use, and its forwarding rule is judged';
const ALLOW_LIST = 'which others may have on an allow list';
const BEHIND_GATEWAY = { id: REMOVED, effect: 'the networks behind that gateway cannot be reached' } as const;
const PEERING = { id: REMOVED, effect: 'the two networks no longer reach each other' } as const;
const PORT = { id: BALANCER, effect: 'connections on that port are cut' } as const;
const ROUTE_TARGETS =
  'gateway_id nat_gateway_id transit_gateway_id vpc_peering_connection_id egress_only_gateway_id vpc_endpoint_id ' +
  'egress_only_internet_gateway_id instance_id network_interface_id core_network_arn carrier_gateway_id local_gateway_id';
const ACL_RULE = 'protocol rule_action cidr_block ipv6_cidr_block port_range from_port to_port';
const GROUP_RULE = 'cidr_ipv4 cidr_ipv6 prefix_list_id referenced_security_group_id ip_protocol from_port to_port';

const AWS_NETWORK: readonly Kind[] = [
  {
    types: types.VPC,
    losses: [{ id: 'network-removed' }],
    reads: 'enable_dns_support',
    watches: [{ field: 'enable_dns_support', becomes: 'false', id: CUT, effect: "loses AWS's DNS resolver" }],
    inPlace:
      'enable_dns_support enable_dns_hostnames enable_network_address_usage_metrics assign_generated_ipv6_cidr_block ' +
      'ipv6_cidr_block ipv6_ipam_pool_id ipv6_netmask_length ipv6_cidr_block_network_border_group',
    defaults: { instance_tenancy: 'default', enable_dns_support: 'true' },
  },
  {
    types: types.SUBNET,
    losses: [{ id: 'subnet-removed' }],
    reads: 'map_public_ip_on_launch',
    watches: [
      {
        field: 'map_public_ip_on_launch',
        becomes: 'true',
        id: OPENED,
        effect: 'changes, so new instances in it get a public address',
      },
      {
        field: 'map_public_ip_on_launch',
        becomes: 'false',
        id: CUT,
        effect:
          'changes, so new instances in it get no public address, and without one an internet gateway gives no egress',
      },
    ],
    inPlace:
      'map_public_ip_on_launch assign_ipv6_address_on_creation enable_dns64 private_dns_hostname_type_on_launch ' +
      'enable_resource_name_dns_a_record_on_launch enable_resource_name_dns_aaaa_record_on_launch ' +
      'customer_owned_ipv4_pool map_customer_owned_ip_on_launch enable_lni_at_device_index',
  },
  { types: types.VPC_RANGE, harmless: 'the subnets in it are judged', reads: '' },
  {
    types: types.DHCP_OPTIONS,
    losses: [{ id: REMOVED, effect: 'a VPC that uses them loses its DNS settings' }],
    reads: '',
  },
  { types: ['AWS::EC2::IPAMAllocation'], harmless: "it only records the VPC's range in a pool" },
  {
    types: types.ROUTE_TABLE,
    harmless: BY_REACH,
    reads: 'route',
    inPlace: 'route propagating_vgws',
    kept: 'route',
  },
  { types: types.ROUTE, harmless: BY_REACH, reads: ROUTE_TARGETS, inPlace: ROUTE_TARGETS },
  {
    types: [...types.TABLE_ASSOCIATION, ...types.MAIN_TABLE_ASSOCIATION],
    harmless: BY_REACH,
    reads: 'route_table_id',
    inPlace: 'route_table_id',
  },
  { types: [...types.INTERNET_GATEWAY, ...types.VPN_GATEWAY], harmless: BY_REACH, reads: 'vpc_id', inPlace: 'vpc_id' },
  {
    types: [...types.EGRESS_ONLY_GATEWAY, ...types.ENDPOINT_ASSOCIATION, ...types.ACL_ASSOCIATION],
    harmless: BY_REACH,
    reads: '',
  },
  {
    types: types.GATEWAY_ATTACHMENT,
    losses: [{ ...BEHIND_GATEWAY, having: 'vpn_gateway_id' }],
    harmless: `for an internet gateway, ${BY_REACH}`,
    reads: 'internet_gateway_id vpn_gateway_id',
  },
  {
    types: types.NAT_GATEWAY,
    losses: [
      {
        id: 'nat-removed',
        effect: `traffic no longer leaves from its address, ${ALLOW_LIST}`,
        ifReplaced: 'the connections through it are cut',
      },
    ],
    reads: '',
    inPlace: 'secondary_allocation_ids secondary_private_ip_addresses secondary_private_ip_address_count',
    defaults: { connectivity_type: 'public', availability_mode: 'zonal' },
  },
  {
    types: types.ELASTIC_IP,
    harmless: 'the NAT gateway or the instance that has it is judged',
    reads: 'instance_id instance',
    inPlace: 'instance network_interface associate_with_private_ip',
    defaults: { domain: 'vpc' },
  },
  {
    types: types.TRANSIT_GATEWAY,
    losses: [BEHIND_GATEWAY],
    reads: '',
    inPlace:
      'description amazon_side_asn auto_accept_shared_attachments default_route_table_association dns_support ' +
      'default_route_table_propagation security_group_referencing_support transit_gateway_cidr_blocks vpn_ecmp_support',
  },
  {
    types: types.TRANSIT_ATTACHMENT,
    losses: [BEHIND_GATEWAY],
    reads: 'subnet_ids options appliance_mode_support',
    watches: [
      {
        field: 'appliance_mode',
        id: CUT,
        effect: 'changes its appliance mode, which sends open connections through other zones',
      },
    ],
    inPlace:
      'subnet_ids ipv6_support dns_support appliance_mode_support security_group_referencing_support ' +
      'transit_gateway_default_route_table_association transit_gateway_default_route_table_propagation',
  },
  {
    types: types.PEERING,
    losses: [PEERING],
    reads: '',
    inPlace: 'auto_accept accepter requester',
    kept: 'peer_owner_id peer_region',
  },
  {
    types: ['aws_vpc_peering_connection_accepter'],
    harmless: "it comes and goes with the other side's connection",
    reads: '',
    inPlace: 'auto_accept accepter requester',
  },
  {
    types: types.ENDPOINT,
    losses: [
      { id: REMOVED, effect: 'its traffic needs a NAT gateway', ifReplaced: 'the connections through it are cut' },
    ],
    reads: 'route_table_ids subnet_ids security_group_ids private_dns_enabled',
    watches: [
      {
        field: 'private_dns_enabled',
        becomes: 'false',
        id: CUT,
        effect: 'loses its private DNS, so calls to its service need a NAT gateway',
      },
      {
        field: 'private_dns_enabled',
        becomes: 'true',
        id: CUT,
        effect: 'gets private DNS, which takes over every call to its service from the whole VPC',
      },
    ],
    inPlace:
      'route_table_ids subnet_ids security_group_ids private_dns_enabled policy auto_accept dns_options ' +
      'ip_address_type subnet_configuration',
    defaults: { vpc_endpoint_type: 'Gateway' },
  },
  {
    types: types.ACL,
    losses: [{ id: OPENED, usedBy: types.ACL_RULE, effect: 'its rules no longer keep any traffic out' }],
    harmless: BY_REACH,
    reads: 'ingress egress subnet_ids',
    inPlace: 'ingress egress subnet_ids',
    kept: 'ingress egress subnet_ids',
  },
  { types: types.ACL_RULE, harmless: BY_REACH, reads: ACL_RULE },
  {
    types: types.DB_SUBNET_GROUP,
    losses: [{ id: 'consumer-replaced', effect: 'each database in it must leave it first' }],
    reads: 'subnet_ids',
    inPlace: 'subnet_ids description',
  },
  {
    types: ['AWS::EC2::SecurityGroup', 'aws_security_group'],
    harmless: 'AWS refuses to delete it while it is in use, and what its members admit is compared',
    reads: 'security_group_ingress ingress',
    inPlace: 'ingress egress revoke_rules_on_delete',
    kept: 'ingress',
    defaults: { description: 'Managed by Terraform' },
  },
  {
    types: ['AWS::EC2::SecurityGroupIngress', 'aws_security_group_rule'],
    harmless: BY_RULES,
    reads: '',
    inPlace: 'description',
  },
  {
    types: ['aws_vpc_security_group_ingress_rule'],
    harmless: BY_RULES,
    reads: GROUP_RULE,
    inPlace: `description ${GROUP_RULE}`,
  },
  {
    types: ['AWS::EC2::SecurityGroupEgress', 'aws_vpc_security_group_egress_rule'],
    harmless: "it follows a load balancer's targets and their ports",
  },
  {
    types: ['Custom::VpcRestrictDefaultSG'],
    losses: [{ id: REMOVED, effect: "the VPC's default security group may allow traffic again" }],
    reads: 'default_security_group_id',
  },
  {
    types: ['aws_default_security_group'],
    harmless: 'Terraform only forgets the group, and leaves its rules as they are',
    reads: 'ingress',
    inPlace: 'ingress egress revoke_rules_on_delete',
  },
  {
    types: types.FLOW_LOG,
    losses: [{ id: REMOVED, effect: 'traffic is not logged as before' }],
    reads: '',
    kept: 'log_format',
    defaults: { log_destination_type: 'cloud-watch-logs', max_aggregation_interval: '600' },
  },
  {
    types: ['AWS::Logs::LogGroup', 'aws_cloudwatch_log_group'],
    harmless: 'the logs outlive the flow log',
    reads: 'retention_in_days kms_key_id',
    watches: [
      {
        field: 'days_kept',
        falls: true,
        usedBy: types.FLOW_LOG,
        id: REMOVED,
        effect: 'now keeps flow logs for TO days, so older ones are deleted',
      },
      {
        field: 'has_key',
        becomes: 'false',
        usedBy: types.FLOW_LOG,
        id: REMOVED,
        effect: 'no longer encrypts new flow logs with your key',
      },
    ],
    inPlace: 'retention_in_days kms_key_id skip_destroy deletion_protection_enabled',
  },
  {
    types: ['AWS::IAM::Role', 'AWS::IAM::Policy', 'aws_iam_role', 'aws_iam_role_policy', 'AWS::Lambda::Function'],
    harmless: 'it only serves a flow log or a custom resource, which is judged',
  },
];

const AWS_LOAD_BALANCERS: readonly Kind[] = [
  {
    types: types.LOAD_BALANCER,
    losses: [{ id: BALANCER, effect: 'its DNS name and its addresses stop working' }],
    reads: 'subnets subnet_mappings subnet_mapping security_groups',
    inPlace:
      'subnets subnet_mapping security_groups ip_address_type enable_cross_zone_load_balancing access_logs ' +
      'enforce_security_group_inbound_rules_on_private_link_traffic drop_invalid_header_fields idle_timeout ' +
      'enable_deletion_protection enable_http2 enable_zonal_shift enable_waf_fail_open enable_xff_client_port ' +
      'connection_logs client_keep_alive desync_mitigation_mode dns_record_client_routing_policy preserve_host_header ' +
      'xff_header_processing_mode enable_tls_version_and_cipher_suite_headers minimum_load_balancer_capacity ' +
      'listener health_check instances cross_zone_load_balancing connection_draining connection_draining_timeout',
    defaults: { load_balancer_type: 'application' },
  },
  {
    types: types.TARGET_GROUP,
    losses: [PORT],
    reads: 'preserve_client_ip target_group_attributes',
    watches: [
      {
        field: 'keeps_client_addresses',
        becomes: 'true',
        id: CUT,
        effect: "now keeps its clients' addresses, so a target that calls its own load balancer times out",
      },
    ],
    inPlace:
      'preserve_client_ip health_check deregistration_delay connection_termination proxy_protocol_v2 slow_start ' +
      'stickiness load_balancing_algorithm_type load_balancing_anomaly_mitigation load_balancing_cross_zone_enabled ' +
      'target_failover target_group_health target_health_state lambda_multi_value_headers_enabled',
    kept: 'ip_address_type preserve_client_ip',
    defaults: { ip_address_type: 'ipv4', target_type: 'instance', protocol_version: 'HTTP1' },
  },
  {
    types: types.LISTENER,
    losses: [PORT],
    reads: 'port protocol certificates certificate_arn default_actions default_action',
    watches: [
      { field: 'port', id: CUT, effect: 'listens on port TO in place of FROM, so its clients must change too' },
    ],
    inPlace:
      'port protocol certificate_arn default_action ssl_policy alpn_policy mutual_authentication tcp_idle_timeout_seconds',
  },
  { types: types.LISTENER_CERTIFICATE, harmless: "its listener's certificates are counted", reads: 'certificates' },
  {
    types: types.DNS_RECORD,
    losses: [
      {
        id: BALANCER,
        using: types.LOAD_BALANCER,
        effect: 'that name no longer resolves',
        ifReplaced: 'its old name no longer resolves',
      },
    ],
    reads: 'type alias alias_target set_identifier',
    inPlace: 'alias set_identifier ttl records allow_overwrite health_check_id weighted_routing_policy',
  },
  {
    types: types.ENDPOINT_SERVICE,
    losses: [
      {
        id: BALANCER,
        effect: 'the endpoints in other VPCs stop working. AWS refuses that until you have rejected their connections',
      },
    ],
    reads: 'network_load_balancer_arns allowed_principals acceptance_required',
    watches: [
      {
        field: 'acceptance_required',
        becomes: 'false',
        id: OPENED,
        effect: 'now takes each new endpoint without asking you',
      },
    ],
    inPlace:
      'network_load_balancer_arns gateway_load_balancer_arns allowed_principals acceptance_required private_dns_name ' +
      'supported_ip_address_types supported_regions',
  },
  { types: types.ENDPOINT_PERMISSIONS, harmless: 'whom its service admits is compared', reads: 'allowed_principals' },
  {
    types: ['aws_lb_target_group_attachment', 'aws_autoscaling_attachment'],
    harmless: 'targets come and go without harm to the network',
  },
];

/** A global resource has no region, though it is read with its provider's. */
const GCE: readonly Kind[] = [
  {
    types: types.GCE_NETWORK,
    losses: [{ id: 'network-removed' }],
    reads: 'mtu routing_mode delete_default_routes_on_create',
    watches: [
      {
        field: 'routing_mode',
        becomes: 'REGIONAL',
        id: CUT,
        effect: 'is no longer routed globally, so routes from a VPN or an Interconnect serve only their own region',
      },
      {
        field: 'mtu',
        id: CUT,
        effect:
          'has an MTU that changes from FROM to TO, and a VM that runs keeps the old one. Stop every VM in it before the apply',
      },
    ],
    inPlace:
      'region mtu routing_mode delete_default_routes_on_create network_firewall_policy_enforcement_order ' +
      'bgp_best_path_selection_mode bgp_always_compare_med bgp_inter_region_cost',
    kept: 'mtu',
    defaults: { mtu: '1460', routing_mode: 'REGIONAL', auto_create_subnetworks: 'true' },
  },
  {
    types: types.GCE_SUBNET,
    losses: [{ id: 'subnet-removed' }],
    reads: 'secondary_ip_range private_ip_google_access purpose role stack_type',
    watches: [{ field: 'stack_type', becomes: 'IPV4_ONLY', id: CUT, effect: 'loses IPv6, and all traffic over it' }],
    kept: 'stack_type',
    inPlace:
      'secondary_ip_range send_secondary_ip_range_if_empty private_ip_google_access private_ipv6_google_access ' +
      'purpose role stack_type ipv6_access_type log_config',
    defaults: { purpose: 'PRIVATE', stack_type: 'IPV4_ONLY' },
  },
  { types: types.GCE_ROUTE, harmless: BY_REACH, reads: 'tags', inPlace: 'region', defaults: { priority: '1000' } },
  {
    types: types.GCE_ROUTER,
    harmless: 'its Cloud NAT is judged',
    reads: '',
    inPlace: 'description bgp md5_authentication_keys',
  },
  {
    types: types.GCE_NAT,
    losses: [
      {
        id: 'nat-removed',
        effect: 'private nodes and pods lose all egress to the internet',
        ifReplaced: 'egress stops for a moment, and its addresses change',
      },
    ],
    reads:
      'subnetwork source_subnetwork_ip_ranges_to_nat nat_ips nat_ip_allocate_option min_ports_per_vm max_ports_per_vm ' +
      'enable_dynamic_port_allocation',
    watches: [
      {
        field: 'ports_per_vm',
        falls: true,
        id: CUT,
        effect: 'gives each VM at most TO ports in place of FROM, so connections past that are dropped',
      },
      {
        field: 'source_subnetwork_ip_ranges_to_nat',
        becomes: 'LIST_OF_SUBNETWORKS',
        id: CUT,
        effect: 'now serves only the subnets that it lists, so any other in the region loses its egress',
      },
    ],
    inPlace:
      'subnetwork source_subnetwork_ip_ranges_to_nat nat_ips nat_ip_allocate_option min_ports_per_vm max_ports_per_vm ' +
      'enable_dynamic_port_allocation enable_endpoint_independent_mapping log_config rules drain_nat_ips ' +
      'auto_network_tier icmp_idle_timeout_sec udp_idle_timeout_sec tcp_established_idle_timeout_sec ' +
      'tcp_transitory_idle_timeout_sec tcp_time_wait_timeout_sec',
    defaults: { type: 'PUBLIC' },
  },
  {
    types: [...types.GCE_ADDRESS, ...types.GCE_GLOBAL_ADDRESS],
    losses: [
      { id: 'nat-removed', usedBy: types.GCE_NAT, effect: `traffic no longer leaves from that address, ${ALLOW_LIST}` },
      { id: BALANCER, usedBy: types.GCE_FORWARDING_RULE, effect: 'its address stops working' },
      { id: 'subnet-removed', having: 'prefix_length', effect: 'private services lose that range' },
    ],
    reads: '',
    kept: 'address',
    defaults: { address_type: 'EXTERNAL', network_tier: 'PREMIUM' },
  },
  {
    types: types.GCE_PEERING,
    losses: [PEERING],
    reads: '',
    inPlace: 'project region export_custom_routes import_custom_routes stack_type update_strategy',
    defaults: { export_subnet_routes_with_public_ip: 'true' },
  },
  {
    types: types.GCE_PRIVATE_SERVICES,
    losses: [
      { id: REMOVED, effect: 'Cloud SQL and the like cannot be reached. GCE refuses that while an instance uses it' },
    ],
    reads: 'reserved_peering_ranges deletion_policy',
    inPlace: 'project region reserved_peering_ranges deletion_policy update_on_creation_fail',
  },
  {
    types: types.GCE_FIREWALL,
    harmless: 'another rule may allow the same, so what the rules admit together is compared',
    reads:
      'allow deny source_ranges source_tags source_service_accounts destination_ranges target_tags ' +
      'target_service_accounts priority disabled network',
    inPlace:
      'allow deny source_ranges source_tags source_service_accounts destination_ranges target_tags ' +
      'target_service_accounts priority disabled description log_config region network',
    defaults: { direction: 'INGRESS', priority: '1000' },
  },
  {
    types: types.GCE_FORWARDING_RULE,
    losses: [{ id: BALANCER, effect: 'connections through it are cut' }],
    reads: 'target allow_global_access',
    watches: [
      { field: 'allow_global_access', becomes: 'true', id: OPENED, effect: 'now admits clients in every region' },
      { field: 'allow_global_access', becomes: 'false', id: CUT, effect: 'no longer admits clients in other regions' },
    ],
    inPlace: 'target allow_global_access',
    kept: 'ip_address',
    defaults: { network_tier: 'PREMIUM', ip_protocol: 'TCP', load_balancing_scheme: 'EXTERNAL' },
  },
  {
    types: types.GCE_BACKEND_SERVICE,
    harmless: BY_FORWARDING_RULE,
    reads: 'backend health_checks region',
    watches: [
      {
        field: 'has_backends',
        becomes: 'false',
        id: CUT,
        effect: 'loses its last backend, so its load balancer drops all traffic',
      },
    ],
    inPlace:
      'backend health_checks protocol port_name timeout_sec description network region session_affinity log_config ' +
      'connection_draining_timeout_sec locality_lb_policy failover_policy circuit_breakers outlier_detection iap',
  },
  {
    types: types.GCE_HEALTH_CHECK,
    harmless: BY_FORWARDING_RULE,
    reads:
      'tcp_health_check http_health_check https_health_check http2_health_check ssl_health_check grpc_health_check',
    inPlace:
      'tcp_health_check http_health_check https_health_check http2_health_check ssl_health_check grpc_health_check ' +
      'check_interval_sec timeout_sec healthy_threshold unhealthy_threshold description log_config',
  },
  {
    types: ['google_compute_region_url_map'],
    harmless: BY_FORWARDING_RULE,
    reads: 'default_service region',
    inPlace: 'region default_service description host_rule path_matcher test default_route_action default_url_redirect',
  },
  {
    types: ['google_compute_region_target_http_proxy'],
    harmless: BY_FORWARDING_RULE,
    reads: 'url_map',
    inPlace: 'url_map',
  },
  {
    types: ['google_compute_region_target_tcp_proxy'],
    harmless: BY_FORWARDING_RULE,
    reads: '',
    defaults: { proxy_header: 'NONE' },
  },
];

/** Losses are told in this order, so a whole comes before its parts. */
export const KINDS: readonly Kind[] = [...AWS_NETWORK, ...AWS_LOAD_BALANCERS, ...GCE];

/** What any of Terraform's blocks may have, and that replaces none. */
const NEVER_REPLACES =
  '// depends_on provider provider_version provisioner connection count lifecycle timeouts tags tags_all labels';

const BY_TYPE = new Map(KINDS.flatMap((kind) => kind.types.map((type) => [type, kind])));
const REPLACING: Readonly<Record<string, { yes: string[]; maybe?: string[] } | undefined>> = REPLACEMENTS;
const lists = new Map<string, Set<string>>();

export function kindOf(type: string): Kind | undefined {
  return BY_TYPE.get(type);
}

/** Whether one of the table's lists has a property. */
export function isListed(list: string | undefined, field: string): boolean {
  if (list && !lists.has(list)) lists.set(list, new Set(list.split(' ').map(normal)));
  return Boolean(list && lists.get(list)!.has(normal(field)));
}

/** Whether the judge has anything to say of a type, as it has not of a role. */
export function isNetworkPart(type: string): boolean {
  return kindOf(type)?.reads !== undefined;
}

/** Whether Terraform changes an argument of a network's part in place, whatever its values. */
export function isChangedInPlace(type: string, field: string): boolean {
  // The tags of a GCE route say which VMs it is for.
  const isRouteTags = field === 'tags' && types.GCE_ROUTE.includes(type);
  return !isRouteTags && (isListed(NEVER_REPLACES, field) || isListed(kindOf(type)?.inPlace, field));
}

/** Whether the judge reads a top-level property of a network's part, or a change of it replaces that. */
export function isJudged(type: string, field: string): boolean {
  if (!isNetworkPart(type)) return false;
  if (isListed(kindOf(type)!.reads, field)) return true;
  if (!type.includes('::')) return field === 'lifecycle' || !isChangedInPlace(type, field);
  const { yes = [], maybe = [] } = REPLACING[type] ?? {};
  return yes.includes(field) || maybe.includes(field);
}

/** Undefined if its deletion or its replacement is a loss. */
export function harmlessReason(type: string): string | undefined {
  return kindOf(type)?.harmless;
}
