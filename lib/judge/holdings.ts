// What a resource holds that no other may have at the same time, such as a range, a destination or a name.
import { Cidr } from '../core/cidr';
import { aclRulesIn } from '../reach/aws-acls';
import { hasPrivateDns, isGatewayEndpoint, serviceOf } from '../reach/aws-endpoints';
import { routesIn } from '../reach/aws-tables';
import { addressesOf, Nats } from '../reach/gce-nats';
import { networkKey, regionOf } from '../reach/gce-ranges';
import { findSubnets, settingsOf } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import type { Value } from '../resources/value';
import { zoneOf } from '../resources/zones';
import * as types from '../resources/types';

export interface Holding {
  /** Two holdings clash if they have the same `kind` and `within`, and for ranges only if those overlap too. */
  readonly kind: string;
  /** The keys of resources, and plain values. Undefined stands for one that is unknown. */
  readonly within: readonly (string | undefined)[];
  /** Present for a range, even if that is unknown. */
  readonly range?: { readonly cidr?: Cidr };
  /** What a message calls it. */
  readonly title: string;
}

interface Holder {
  readonly resource: Resource;
  readonly resources: Resources;
  readonly props: Value;
  /** The key of what a property refers to. */
  key(name: string): string | undefined;
  /** What a message calls that. */
  label(name: string): string;
}

/** The property that has a name which must be unique in its region. */
const NAMED_BY: readonly (readonly [types: readonly string[], keys: string[]])[] = [
  [
    [...types.LOAD_BALANCER, ...types.TARGET_GROUP, ...types.EKS_CLUSTER],
    ['name', 'load_balancer_name'],
  ],
  [types.NODE_GROUP, ['nodegroup_name']],
  [types.FARGATE_PROFILE, ['fargate_profile_name']],
  [types.SCALING_GROUP, ['auto_scaling_group_name', 'name']],
  [types.DB_SUBNET_GROUP, ['db_subnet_group_name', 'name']],
  [
    ['AWS::EC2::SecurityGroup', 'aws_security_group'],
    ['group_name', 'name'],
  ],
  [
    ['AWS::RDS::DBInstance', 'aws_db_instance'],
    ['db_instance_identifier', 'identifier'],
  ],
  [
    ['AWS::RDS::DBCluster', 'aws_rds_cluster'],
    ['db_cluster_identifier', 'cluster_identifier'],
  ],
];

const HOLDINGS: readonly (readonly [types: readonly string[], holds: (holder: Holder) => Holding[]])[] = [
  [types.SUBNET, ({ props, key }) => range('subnet range', key('vpc_id'), props.get('cidr_block'))],
  [types.VPC_RANGE, ({ props, key }) => range('VPC range', key('vpc_id'), props.get('cidr_block'))],
  [[...types.ROUTE, ...types.ROUTE_TABLE], routes],
  [types.TABLE_ASSOCIATION, (holder) => oneFor(holder, 'subnet_id', 'the route table')],
  [types.EGRESS_ONLY_GATEWAY, (holder) => oneFor(holder, 'vpc_id', 'the egress-only gateway')],
  [[...types.GATEWAY_ATTACHMENT, ...types.INTERNET_GATEWAY, ...types.VPN_GATEWAY], gateway],
  [types.TRANSIT_ATTACHMENT, transitAttachment],
  [types.NAT_GATEWAY, natAddress],
  [types.ENDPOINT, endpoint],
  [types.ACL_RULE, aclRule],
  [types.MOUNT_TARGET, mountTarget],
  [types.LOAD_BALANCER, fixedAddresses],
  [types.DNS_RECORD, dnsName],
  [[...types.GCE_ADDRESS, ...types.GCE_GLOBAL_ADDRESS], gceAddress],
  [types.GCE_SUBNET, gceSubnet],
  [types.GCE_NAT, gceNat],
  [types.GCE_PRIVATE_SERVICES, privateServices],
];

export function holdingsOf(resource: Resource, resources: Resources): Holding[] {
  const { props, type } = resource;
  const [, holds] = HOLDINGS.find(([some]) => some.includes(type)) ?? [];
  const key = (name: string): string | undefined => resources.keyOf(props.get(name), resource);
  const label = (name: string): string => {
    const found = resources.find(props.get(name), resource);
    return found ? nameOf(found) : (props.get(name).text() ?? `its ${name.replace(/_id$/, '').replaceAll('_', ' ')}`);
  };
  return holds && !props.unknown ? holds({ resource, resources, props, key, label }) : [];
}

/** The name that a resource has been given, if the cloud lets no other have it. */
export function nameHolding(resource: Resource): Holding[] {
  const { type, stack, props } = resource;
  const isGoogle = /^google_(compute|container)_/.test(type);
  const [, keys = isGoogle ? ['name'] : []] = NAMED_BY.find(([some]) => some.includes(type)) ?? [];
  const name = settingsOf(resource)
    .get(...keys)
    .text();
  const scope = ['project', 'region', 'zone', 'location'].map((key) => props.get(key).text()?.split('/').at(-1) ?? '');
  const owner = props.get('cluster_name', 'cluster', 'router', ...(type.includes('ecurity') ? ['vpc_id'] : []));
  const within = [stack, ...scope, owner.absent ? '' : (owner.unknown?.target ?? owner.text()), name];
  return name === undefined ? [] : [{ kind: `${type} name`, within, title: `the name "${name}"` }];
}

function range(kind: string, network: string | undefined, value: Value): Holding[] {
  const cidr = value.cidr();
  return value.absent ? [] : [{ kind, within: [network], range: { cidr }, title: `the range ${cidr}` }];
}

/** For a resource of which what `name` refers to can have only one. */
function oneFor({ props, key, label }: Holder, name: string, what: string): Holding[] {
  return props.get(name).absent ? [] : [{ kind: what, within: [key(name)], title: `${what} of ${label(name)}` }];
}

function natAddress({ props, key, label }: Holder): Holding[] {
  const title = label('allocation_id').replace(/^(?!the )/, 'the address ');
  return props.get('allocation_id').absent ? [] : [{ kind: 'address', within: [key('allocation_id')], title }];
}

function routes({ resource, key, label }: Holder): Holding[] {
  const isTable = types.ROUTE_TABLE.includes(resource.type);
  const [table, name] = isTable
    ? [resource.address, nameOf(resource)]
    : [key('route_table_id'), label('route_table_id')];
  return routesIn(resource).map(({ destination, props }) => ({
    kind: 'route',
    within: [table, props.unknown ? undefined : destination.key],
    title: `the route to ${destination.form === 'unknown' ? 'one destination' : destination.key} in ${name}`,
  }));
}

function gateway(holder: Holder): Holding[] {
  const isVpn = types.VPN_GATEWAY.includes(holder.resource.type) || !holder.props.get('vpn_gateway_id').absent;
  return oneFor(holder, 'vpc_id', `the ${isVpn ? 'VPN' : 'internet'} gateway attachment`);
}

function transitAttachment({ key, label }: Holder): Holding[] {
  const title = `the attachment of ${label('vpc_id')} to ${label('transit_gateway_id')}`;
  return [{ kind: 'transit attachment', within: [key('vpc_id'), key('transit_gateway_id')], title }];
}

function endpoint({ resource, resources, props, key, label }: Holder): Holding[] {
  const service = serviceOf(resource);
  // Endpoints for one service in two regions do not clash.
  const whole = props.get('service_name').text() ?? service;
  if (hasPrivateDns(resource))
    return [
      {
        kind: 'private DNS',
        within: [key('vpc_id'), whole],
        title: `the private DNS name of ${service} in ${label('vpc_id')}`,
      },
    ];
  return (isGatewayEndpoint(resource) ? props.all('route_table_ids') : []).map((table) => ({
    kind: 'endpoint route',
    within: [resources.keyOf(table, resource), whole],
    title: `the route to ${service} in a route table`,
  }));
}

function aclRule({ resource, key, label }: Holder): Holding[] {
  const [{ isOutbound, order, allows }] = aclRulesIn(resource);
  const rule = `${isOutbound ? 'outbound' : 'inbound'} rule ${order}`;
  const within = [key('network_acl_id'), allows === undefined ? undefined : rule];
  return [{ kind: 'ACL rule', within, title: `${rule} of ${label('network_acl_id')}` }];
}

function mountTarget({ resource, resources, key }: Holder): Holding[] {
  const zone = zoneOf(findSubnets(resource, resources)[0]);
  return [{ kind: 'mount target', within: [key('file_system_id'), zone], title: `its file system's place in ${zone}` }];
}

function fixedAddresses({ resource, resources, props }: Holder): Holding[] {
  return props
    .get('subnet_mappings', 'subnet_mapping')
    .list()
    .flatMap((mapping) =>
      privateAddress(resources.keyOf(mapping.get('subnet_id'), resource), mapping.get('private_ipv4_address')),
    );
}

function privateAddress(subnet: string | undefined, value: Value): Holding[] {
  const address = value.text();
  return address ? [{ kind: 'private address', within: [subnet, address], title: `the address ${address}` }] : [];
}

function dnsName({ props, key }: Holder): Holding[] {
  const zoneKey = props.get('zone_id').absent ? 'hosted_zone_id' : 'zone_id';
  const zone = props.get(zoneKey, 'hosted_zone_name');
  const [type, name, set] = ['type', 'name', 'set_identifier'].map((each) => props.get(each).text(''));
  const within = [zone.text() ?? key(zoneKey) ?? zone.unknown?.key, type, name, set];
  return [{ kind: 'DNS name', within, title: `the ${type} name "${name}"` }];
}

function gceAddress({ resource, resources, props }: Holder): Holding[] {
  const [address, prefix] = [props.get('address'), props.get('prefix_length').number()];
  if (!prefix) return privateAddress(resources.keyOf(props.get('subnetwork'), resource, ...types.GCE_SUBNET), address);
  const cidr = Cidr.tryParse(`${address.text()}/${prefix}`);
  const within = [networkKey(resource, resources)];
  return cidr ? [{ kind: 'subnet range', within, range: { cidr }, title: `the range ${cidr}` }] : [];
}

function gceSubnet({ resource, resources, props }: Holder): Holding[] {
  const network = networkKey(resource, resources);
  const values = [props.get('ip_cidr_range'), ...props.all('secondary_ip_range.ip_cidr_range')];
  const ranges = values.flatMap((value) => range('subnet range', network, value));
  const purpose = props.get('purpose').text();
  if (!purpose?.endsWith('MANAGED_PROXY') || props.get('role').text() !== 'ACTIVE') return ranges;
  const within = [network, regionOf(resource) ?? '', purpose];
  return [...ranges, { kind: 'proxy-only', within, title: "the place of its region's active proxy-only subnet" }];
}

function gceNat({ resource, resources }: Holder): Holding[] {
  const [covered, addresses] = [Nats.of(resources).rangesOf(resource), addressesOf(resource)];
  return [
    ...covered.map(({ subnet, key, name }) => ({
      kind: 'NAT',
      within: [subnet.address, key],
      title: `the NAT of ${name}`,
    })),
    ...addresses.map((address) => ({
      kind: 'NAT address',
      within: [resources.keyOf(address, resource, ...types.GCE_ADDRESS)],
      title: 'a NAT address',
    })),
  ];
}

function privateServices({ resource, resources, props, label }: Holder): Holding[] {
  const within = [networkKey(resource, resources), props.get('service').text()];
  return [{ kind: 'private services', within, title: `the private services connection of ${label('network')}` }];
}
