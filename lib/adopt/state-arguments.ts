// A state has every attribute of a resource, and does not say which of them a block can state.
import { filterRecord } from '../core/collections';
import { isRecord } from '../core/source';

const READ_ONLY_ANYWHERE =
  'id arn owner_id tags_all timeouts self_link creation_timestamp fingerprint label_fingerprint effective_labels terraform_labels';

/** What a provider fills in and no block may state. test/e2e/adoption-layouts.e2e.ts compares this with their schemas. */
export const READ_ONLY: Readonly<Record<string, string>> = {
  aws_vpc:
    'default_network_acl_id default_route_table_id default_security_group_id dhcp_options_id ipv6_association_id main_route_table_id',
  aws_subnet: 'ipv6_cidr_block_association_id',
  aws_route: 'instance_id instance_owner_id origin state',
  aws_nat_gateway:
    'association_id auto_provision_zones auto_scaling_ips network_interface_id public_ip regional_nat_gateway_address ' +
    'regional_nat_gateway_auto_mode route_table_id',
  aws_eip:
    'allocation_id association_id carrier_ip customer_owned_ip private_dns private_ip ptr_record public_dns public_ip',
  aws_default_network_acl: 'vpc_id',
  aws_default_route_table: 'vpc_id',
  aws_default_security_group: 'description name name_prefix',
  aws_db_subnet_group: 'supported_network_types vpc_id',
  aws_elasticache_subnet_group: 'vpc_id',
  aws_iam_role: 'create_date unique_id',
  aws_iam_policy: 'attachment_count policy_id',
  aws_vpc_endpoint: 'cidr_blocks dns_entry network_interface_ids prefix_list_id requester_managed state',
  aws_security_group_rule: 'security_group_rule_id',
  aws_vpc_block_public_access_options: 'aws_account_id aws_region',
  aws_vpc_block_public_access_exclusion: 'resource_arn',
  aws_ec2_transit_gateway_vpc_attachment: 'vpc_owner_id',
  aws_vpc_peering_connection: 'accept_status',
  google_compute_network: 'gateway_ipv4 network_id numeric_id',
  google_compute_subnetwork: 'gateway_address ipv6_cidr_range ipv6_gce_endpoint state subnetwork_id',
  google_compute_route:
    'as_paths next_hop_hub next_hop_inter_region_cost next_hop_med next_hop_network next_hop_origin next_hop_peering ' +
    'route_status route_type warnings',
  google_compute_address: 'address_id users',
  google_compute_network_peering: 'state state_details',
  google_service_networking_connection: 'peering',
};

/** What follows from another argument or another resource. It keeps its value when it is left out, and may conflict if it is not. */
const IMPLIED: Readonly<Record<string, string>> = {
  aws_vpc: 'ipv6_cidr_block_network_border_group',
  aws_subnet: 'availability_zone_id',
  aws_nat_gateway: 'vpc_id availability_mode private_ip secondary_private_ip_address_count',
  aws_eip: 'network_interface network_border_group public_ipv4_pool',
  aws_iam_role: 'inline_policy managed_policy_arns',
  google_compute_firewall: 'enable_logging',
};

/** These are refused beside other arguments, or without them, even when they are off. */
const ONLY_IF_ON = ['map_customer_owned_ip_on_launch', 'enable_lni_at_device_index', 'self'];

/** The arguments of a block that would make a resource with these values. */
export function argumentsIn(type: string, values: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const leftOut = [READ_ONLY_ANYWHERE, READ_ONLY[type], IMPLIED[type], values.name_prefix && 'name']
    .join(' ')
    .split(' ');
  return filterRecord(
    values,
    (value, name) => isSet(value) && !leftOut.includes(name) && !(ONLY_IF_ON.includes(name) && !value),
  );
}

/** A state has null, or an empty text, list or map, for what is not set. */
export function isSet(value: unknown): boolean {
  if (Array.isArray(value) || isRecord(value)) return Object.keys(value).length > 0;
  return value !== null && value !== undefined && value !== '';
}
