// How Terraform takes over the resources of an adopted network, and leaves alone what no prop of ours states.
import { dirname, join } from 'node:path';
import { identityOf, type Identity } from '../model/adoption';
import type { Part, ResourceBase } from '../model/resources';
import type { Emitted } from '../synth/emitted';
import type { OpenEntry } from '../synth/open-entry';
import { nameAt } from './addresses';
import { type Block, type Element, snakeCase, type TerraformFramework } from './framework';

/** By type, the arguments that Terraform would reset if a block left them out. A state tells of others. */
const SETTINGS: Readonly<Record<string, string>> = {
  aws_vpc:
    'instance_tenancy enable_network_address_usage_metrics assign_generated_ipv6_cidr_block ipv4_ipam_pool_id ' +
    'ipv4_netmask_length ipv6_ipam_pool_id ipv6_netmask_length',
  aws_vpc_ipv4_cidr_block_association: 'ipv4_ipam_pool_id ipv4_netmask_length',
  aws_subnet:
    'enable_dns64 enable_resource_name_dns_a_record_on_launch enable_resource_name_dns_aaaa_record_on_launch ipv6_cidr_block ' +
    'assign_ipv6_address_on_creation outpost_arn customer_owned_ipv4_pool map_customer_owned_ip_on_launch enable_lni_at_device_index',
  aws_vpc_dhcp_options: 'domain_name',
  aws_eip: 'address customer_owned_ipv4_pool associate_with_private_ip',
  aws_nat_gateway: 'secondary_allocation_ids',
  aws_ec2_transit_gateway_vpc_attachment:
    'dns_support security_group_referencing_support transit_gateway_default_route_table_association transit_gateway_default_route_table_propagation',
  aws_db_subnet_group: 'description',
  aws_flow_log: 'max_aggregation_interval destination_options deliver_cross_account_role',
  aws_default_security_group: 'revoke_rules_on_delete',
  google_compute_network:
    'delete_default_routes_on_create enable_ula_internal_ipv6 network_firewall_policy_enforcement_order network_profile',
  google_compute_subnetwork: 'ipv6_access_type reserved_internal_range send_secondary_ip_range_if_empty',
  google_compute_global_address: 'description ip_version',
  google_compute_router: 'description bgp encrypted_interconnect_router',
  google_compute_router_nat:
    'min_ports_per_vm max_ports_per_vm enable_dynamic_port_allocation enable_endpoint_independent_mapping log_config rules type ' +
    'nat_ips drain_nat_ips icmp_idle_timeout_sec udp_idle_timeout_sec tcp_established_idle_timeout_sec ' +
    'tcp_transitory_idle_timeout_sec tcp_time_wait_timeout_sec',
};

/** Gives a block the address and the settings of the adopted resource. A block of another type is left as it is. */
export function asAdopted(block: Block, identity?: Identity): Block {
  if (identity?.type !== block.type || block.isData) return block;
  const stated = Object.entries(block.arguments).flatMap(([name, value]) =>
    value === undefined ? [] : snakeCase(name),
  );
  const settings = [...(SETTINGS[block.type]?.split(' ') ?? []), ...(identity.settings ?? [])];
  const unstated = settings.filter((name) => !stated.includes(name));
  const ignoreChanges = [
    ...new Set([...(block.lifecycle?.ignoreChanges ?? []), ...(identity.ignored ?? []), ...unstated]),
  ];
  return {
    ...block,
    importId: identity.importId,
    lifecycle: ignoreChanges.length > 0 ? { ...block.lifecycle, ignoreChanges } : block.lifecycle,
  };
}

/** Call it once the network's own part is emitted. */
export function takeOver(
  framework: TerraformFramework,
  { scope, lock, identity: place, origin, history: { adopted } }: OpenEntry,
  { resources }: Part<ResourceBase>,
  emitted: Emitted<Record<string, Element>>,
): void {
  if (!adopted) return;
  // If `lock move` has renamed the network since, other `moved` blocks lead on from its first addresses.
  const nameOf = ({ node, friendlyUniqueId }: Element): string =>
    origin.path === place.path ? friendlyUniqueId : nameAt(origin.path + node.path.slice(scope.node.path.length));
  const moved = Object.entries(resources).flatMap(([key, resource]) => {
    const { id: from, type } = identityOf(adopted, key, resource) ?? {};
    const element = emitted.get({ ref: key });
    return from ? { from, to: `${type}.${nameOf(element)}`, element } : [];
  });
  const keptFile = adopted.keptFile && join(dirname(lock!.file), adopted.keptFile);
  framework.takeOver(scope, { moved, keptFile, forgotten: adopted.forgotten ?? [], isRoot: adopted.isRoot });
}
