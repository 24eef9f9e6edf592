// Subnets, with their route tables, routes and NAT gateways. What belongs to one subnet goes in a scope named TIER-ZONE.
import { IPV6_SUBNETS } from '../../layout/ipv6';
import { destinationProperty } from '../../model/aws/connections';
import { isAddress } from '../../model/aws/egress';
import {
  ANY_IPV4,
  ANY_IPV6,
  type RouteResource,
  type RouteTarget,
  type SubnetResource,
  type TagMap,
} from '../../model/aws/resources';
import { type Link, namesIn, textOf } from '../../model/resources';
import type { Scope } from '../../synth/scope';
import { inOneStack } from '../emit';
import type { Element } from '../framework';
import { addOnce, type AwsBlocks, type AwsContext, idFrom, inUse, parentOf, tagsOf } from './blocks';

const TARGET_ARGUMENTS: Readonly<Record<RouteTarget['type'], string>> = {
  'internet-gateway': 'gatewayId',
  'egress-only-gateway': 'egressOnlyGatewayId',
  'nat-gateway': 'natGatewayId',
  'transit-gateway': 'transitGatewayId',
  instance: 'networkInterfaceId',
  peering: 'vpcPeeringConnectionId',
  'vpn-gateway': 'gatewayId',
};

const DEFAULT_ROUTES: Readonly<Record<string, string | undefined>> = {
  [ANY_IPV4]: 'default-route',
  [ANY_IPV6]: 'default-route6',
};

export const SUBNET_BLOCKS: AwsBlocks<
  | 'subnet'
  | 'route-table'
  | 'route-table-association'
  | 'route'
  | 'elastic-ip'
  | 'nat-gateway'
  | 'private-nat-gateway'
  | 'transit-gateway-attachment'
> = {
  subnet({ vpc, name, firstTierName, zone, zoneIsId, cidr, ipv6, mapPublicIpOnLaunch, tags }, context) {
    const { framework, add, attribute } = context;
    const block = inUse('aws_subnet', {
      vpcId: attribute(vpc, 'id'),
      [zoneIsId ? 'availabilityZoneId' : 'availabilityZone']: zone,
      cidrBlock: cidr,
      ipv6CidrBlock:
        ipv6 && framework.cidrSubnet(attribute(ipv6.range, 'ipv6_cidr_block'), Math.log2(IPV6_SUBNETS), ipv6.index),
      assignIpv6AddressOnCreation: ipv6?.assignOnCreation,
      mapPublicIpOnLaunch,
      tags: tagsOf(context, name, tags),
    });
    return add(framework.childOf(context.scope, `${firstTierName}-${zone}`), 'subnet', block);
  },

  'route-table'({ vpc, subnet, tags: own }, context) {
    const { framework, add, attribute, self } = context;
    const [name] = namesIn(self);
    const [scope, tags] = subnet
      ? [scopeOf(context, subnet), tagsBeside(context, subnet, own)]
      : [framework.childOf(context.scope, `table-${name}`), tagsOf(context, name, own)];
    return add(scope, 'route-table', inUse('aws_route_table', { vpcId: attribute(vpc, 'id'), tags }));
  },

  // With the usual order, Terraform finds a cycle if a subnet is replaced while its NAT gateway goes.
  'route-table-association': ({ subnet, routeTable }, context) =>
    context.add(
      scopeOf(context, subnet),
      'association',
      inUse('aws_route_table_association', {
        subnetId: context.attribute(subnet, 'id'),
        routeTableId: context.attribute(routeTable, 'id'),
      }),
    ),

  route: addRoute,

  'elastic-ip': ({ subnet, generation = '' }, context) =>
    context.add(
      scopeOf(context, subnet),
      `elastic-ip${generation}`,
      inUse('aws_eip', { domain: 'vpc', tags: tagsBeside(context, subnet) }),
    ),

  'nat-gateway': ({ subnet, address }, context) =>
    context.add(
      scopeOf(context, subnet),
      'nat-gateway',
      inUse('aws_nat_gateway', {
        subnetId: context.attribute(subnet, 'id'),
        allocationId: isAddress(textOf(address))
          ? allocationOf(context, textOf(address))
          : context.attribute(address, 'id'),
        tags: tagsBeside(context, subnet),
      }),
    ),

  'private-nat-gateway': ({ subnet }, context) =>
    context.add(
      scopeOf(context, subnet),
      'private-nat-gateway',
      inUse('aws_nat_gateway', {
        subnetId: context.attribute(subnet, 'id'),
        connectivityType: 'private',
        tags: tagsBeside(context, subnet),
      }),
    ),

  'transit-gateway-attachment': ({ vpc, transitGatewayId, subnets, ipv6Support, applianceMode }, context) =>
    context.add(
      context.scope,
      `transit-gateway-${namesIn(context.self)[0]}`,
      inUse('aws_ec2_transit_gateway_vpc_attachment', {
        transitGatewayId,
        vpcId: context.attribute(vpc, 'id'),
        subnetIds: subnets.map((subnet) => context.attribute(subnet, 'id')),
        ipv6Support: ipv6Support ? 'enable' : undefined,
        applianceModeSupport: applianceMode ? 'enable' : undefined,
        tags: tagsOf(context),
      }),
    ),
};

/** A route goes beside its table, whichever part adds it, so that it is updated in place when it passes to another part. */
function addRoute({ routeTable, destination, target }: RouteResource, context: AwsContext): Element {
  const { framework, add, attribute, scope } = context;
  const id = DEFAULT_ROUTES[destination] ?? idFrom(context, 'route', destination);
  const targetId = attribute(target.id, 'id');
  const block = {
    type: 'aws_route',
    arguments: {
      routeTableId: attribute(routeTable, 'id'),
      [destinationProperty(destination)]: destination,
      [TARGET_ARGUMENTS[target.type]]: target.type === 'instance' ? interfaceOf(context, targetId) : targetId,
    },
  };
  const beside = typeof routeTable === 'string' ? undefined : scopeOf(context, routeTable);
  return beside && inOneStack(framework, beside, scope)
    ? add(beside, id, block)
    : add(scope, [id, ...namesIn(routeTable)].join('-'), block);
}

/** The provider routes to an instance only by its network interface. */
function interfaceOf(context: AwsContext, instanceId: string): string {
  const block = { type: 'aws_instance', isData: true, arguments: { instanceId } };
  return addOnce(context, context.scope, idFrom(context, 'instance', instanceId), block).getStringAttribute(
    'network_interface_id',
  );
}

function allocationOf(context: AwsContext, publicIp: string): string {
  const block = { type: 'aws_eip', isData: true, arguments: { publicIp } };
  return addOnce(context, context.scope, idFrom(context, 'address', publicIp), block).getStringAttribute('id');
}

function scopeOf({ emitted }: AwsContext, link: Link): Scope {
  return parentOf(emitted.get({ ref: textOf(link) }));
}

function tagsBeside(context: AwsContext, subnet: Link, own?: TagMap): object {
  return tagsOf(context, (context.model.resources[textOf(subnet)] as SubnetResource).name, own);
}
