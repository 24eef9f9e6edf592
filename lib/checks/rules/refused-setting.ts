// Settings that a schema allows and the cloud refuses, each of which can be seen from one resource and its neighbours.
import { Cidr } from '../../core/cidr';
import type { Problem } from '../../core/findings';
import { listOf } from '../../core/input';
import { isEdgeZone } from '../../core/zones';
import { hasPrivateDns, isGatewayEndpoint, serviceOf } from '../../reach/aws-endpoints';
import { routesIn } from '../../reach/aws-tables';
import { findSubnets } from '../../resources/consumers';
import { nameOf, type Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import { zoneOf } from '../../resources/zones';
import { error, type Rule } from '../rule';
import * as types from '../../resources/types';

const TAG_LIMIT = 50;
const PORT_LIMIT = 5;

type Check = (resource: Resource, resources: Resources) => Problem | false | undefined;

const CHECKS: readonly (readonly [types: readonly string[], check: Check])[] = [
  [[...types.VPC, ...types.SUBNET], tooManyTags],
  [[...types.ROUTE, ...types.ROUTE_TABLE], routeInsideVpc],
  [types.TRANSIT_ATTACHMENT, attachmentAtTheEdge],
  [[...types.LOAD_BALANCER, ...types.GCE_ADDRESS, ...types.GCE_FORWARDING_RULE], addressOutsideSubnet],
  [types.ENDPOINT, s3DnsWithoutGateway],
  [types.GCE_FORWARDING_RULE, tooManyPorts],
  [types.GCE_FIREWALL, mixedSources],
  [types.GCE_NAT, dynamicPorts],
  [types.GCE_SUBNET, proxyWithLogs],
];

export const REFUSED_SETTING: Rule = {
  id: 'refused-setting',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      for (const [some, check] of CHECKS) {
        for (const resource of resources.ofType(...some)) {
          const problem = check(resource, resources);
          if (problem) yield error(resource, ...problem);
        }
      }
    }
  },
};

function tooManyTags({ props }: Resource): ReturnType<Check> {
  const { length } = props
    .get('tags_all', 'tags')
    .entries()
    .filter(([, tag]) => !tag.absent && !(Array.isArray(props.get('tags').raw) && tag.unknown));
  return length > TAG_LIMIT && [`has ${length} tags, and AWS allows ${TAG_LIMIT}`, `remove ${length - TAG_LIMIT}`];
}

/** Inside its VPC, a route can lead only to an appliance. */
function routeInsideVpc(resource: Resource, resources: Resources): ReturnType<Check> {
  const table = types.isA(resource, types.ROUTE)
    ? resources.find(resource.props.get('route_table_id'), resource)
    : resource;
  const vpc = table && resources.find(table.props.get('vpc_id'), table, ...types.VPC);
  const range = vpc?.props.get('cidr_block').cidr();
  const route = routesIn(resource).find(
    ({ destination: { cidr }, props }) =>
      cidr && range?.contains(cidr) && !props.get('transit_gateway_id', 'vpc_peering_connection_id').absent,
  );
  const fix = 'name a range of the other network';
  return (
    route && [
      `routes ${route.destination.name} out of ${nameOf(vpc!)}, whose own range is ${range}, and AWS refuses that`,
      fix,
    ]
  );
}

function attachmentAtTheEdge(attachment: Resource, resources: Resources): ReturnType<Check> {
  const zones = findSubnets(attachment, resources)
    .map(zoneOf)
    .filter((zone) => zone && isEdgeZone(zone));
  const fault = `has a subnet in ${listOf(zones)}, and a transit gateway takes none in a Local or Wavelength Zone`;
  return zones.length > 0 && [fault, 'leave that subnet out'];
}

function addressOutsideSubnet(resource: Resource, resources: Resources): ReturnType<Check> {
  const { props } = resource;
  const problems = [props, ...props.all('subnet_mappings'), ...props.all('subnet_mapping')].flatMap(
    (holder): Problem[] => {
      const address = Cidr.tryParse(`${holder.get('private_ipv4_address', 'address', 'ip_address').text()}/32`);
      const subnet = resources.find(
        holder.get('subnet_id', 'subnetwork'),
        resource,
        ...types.SUBNET,
        ...types.GCE_SUBNET,
      );
      const range = subnet?.props.get('cidr_block', 'ip_cidr_range').cidr();
      if (!address || !range || resource.deployed) return [];
      // AWS keeps the first four addresses and the last. Google keeps two at each end.
      const [first, last] = types.isA(subnet, types.SUBNET)
        ? [range.start + 4, range.end - 2]
        : [range.start + 2, range.end - 3];
      if (first <= address.start && address.start <= last) return [];
      const span = [first, last].map((each) => new Cidr(each, 32).address).join(' to ');
      return [[`has the address ${address.address}, which ${nameOf(subnet!)} cannot give out`, `use one from ${span}`]];
    },
  );
  return problems[0];
}

/** Unless it is told otherwise, AWS keeps S3's private DNS for outside clients, and sends the VPC's own to a gateway endpoint. */
function s3DnsWithoutGateway(endpoint: Resource, resources: Resources): ReturnType<Check> {
  if (serviceOf(endpoint) !== 's3' || !hasPrivateDns(endpoint) || endpoint.deployed || resources.mayHaveMore)
    return undefined;
  const vpcOf = (each: Resource): Resource | undefined => resources.find(each.props.get('vpc_id'), each, ...types.VPC);
  const options = endpoint.props.get('dns_options');
  const scope = options.get('private_dns_only_for_inbound_resolver_endpoint');
  const gateways = resources
    .ofType(...types.ENDPOINT)
    .filter((each) => isGatewayEndpoint(each) && serviceOf(each) === 's3');
  const vpc = vpcOf(endpoint);
  if (!vpc || vpc.deployed || gateways.some((each) => (vpcOf(each) ?? vpc) === vpc)) return undefined;
  const isForOutside = options.absent || /^(true|OnlyInboundResolver)$/.test(scope.text() ?? '');
  return (
    isForOutside && [
      `has private DNS for S3, which AWS refuses while ${nameOf(vpc)} has no gateway endpoint for S3`,
      'add one',
    ]
  );
}

function tooManyPorts({ props }: Resource): ReturnType<Check> {
  const { length } = props.all('ports');
  return (
    length > PORT_LIMIT && [
      `lists ${length} ports, and Google allows ${PORT_LIMIT}`,
      'set all_ports, and limit the ports in a firewall rule',
    ]
  );
}

function mixedSources({ props }: Resource): ReturnType<Check> {
  const families = new Set(props.all('source_ranges').flatMap((range) => range.text()?.includes(':') ?? []));
  return (
    families.size > 1 && ['has both IPv4 and IPv6 sources, which Google refuses in one rule', 'make a rule for each']
  );
}

function dynamicPorts({ props }: Resource): ReturnType<Check> {
  const odd = ['min_ports_per_vm', 'max_ports_per_vm'].find((key) => Math.log2(props.get(key).number() || 1) % 1 !== 0);
  if (!odd || !props.get('enable_dynamic_port_allocation').flag(false)) return undefined;
  const ports = props.get(odd).number()!;
  return [
    `has ${odd} = ${ports}, which must be a power of two when ports are dynamic`,
    `use ${2 ** Math.ceil(Math.log2(ports))}`,
  ];
}

function proxyWithLogs({ props }: Resource): ReturnType<Check> {
  const hasLogs = !props.get('log_config').absent && !props.get('log_config').unknown;
  const isProxyOnly = props.get('purpose').text()?.endsWith('MANAGED_PROXY');
  return hasLogs && isProxyOnly && ['is a proxy-only subnet with flow logs, which Google refuses', 'remove log_config'];
}
