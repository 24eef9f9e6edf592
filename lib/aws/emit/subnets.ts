// Subnets, with their route tables, routes and NAT gateways.
import { aws_ec2 as ec2, Fn, Tags } from 'aws-cdk-lib';
import { Construct, type DependencyGroup } from 'constructs';
import { positionOf } from '../../core/zones';
import { IPV6_SUBNETS } from '../../layout/ipv6';
import { destinationProperty } from '../../model/aws/connections';
import { isAddress } from '../../model/aws/egress';
import {
  ANY_IPV4,
  ANY_IPV6,
  type RouteResource,
  type RouteTableAssociationResource,
  type RouteTarget,
  type SubnetResource,
} from '../../model/aws/resources';
import { isPublic } from '../../model/aws/subnet-selection';
import { namesIn, textOf } from '../../model/resources';
import { type AwsEmitters, type Context, idOf } from './context';
import { ipv6RangeOf } from './vpc';

/** `Tags.of(scope).add` has priority 100, and only a higher priority overrides or removes such a tag. */
const ABOVE_INHERITED_TAGS = 200;

const TARGET_PROPERTIES = {
  'internet-gateway': 'gatewayId',
  'egress-only-gateway': 'egressOnlyInternetGatewayId',
  'nat-gateway': 'natGatewayId',
  'transit-gateway': 'transitGatewayId',
  instance: 'instanceId',
  peering: 'vpcPeeringConnectionId',
  'vpn-gateway': 'gatewayId',
} as const satisfies Record<RouteTarget['type'], keyof ec2.CfnRouteProps>;

const DEFAULT_ROUTES: Readonly<Record<string, string | undefined>> = {
  [ANY_IPV4]: 'DefaultRoute',
  [ANY_IPV6]: 'DefaultRoute6',
};

export const SUBNET_EMITTERS: AwsEmitters<
  | 'subnet'
  | 'route-table'
  | 'route-table-association'
  | 'route'
  | 'elastic-ip'
  | 'nat-gateway'
  | 'private-nat-gateway'
  | 'transit-gateway-attachment'
> = {
  subnet: emitSubnet,

  // `ec2.Subnet` has made a table of its own already, and an association.
  'route-table'({ subnet, tags = {} }, { self, scope, vpc }) {
    const table = subnet
      ? (vpc.subnet(subnet).node.findChild('RouteTable') as ec2.CfnRouteTable)
      : new ec2.CfnRouteTable(scope, `RouteTable-${namesIn(self)}`, { vpcId: vpc.vpcId });
    for (const [key, value] of Object.entries(tags)) table.tags.setTag(key, value, ABOVE_INHERITED_TAGS);
    return table;
  },
  'route-table-association': emitAssociation,

  route: emitRoute,

  'elastic-ip': ({ subnet, generation = '' }, { vpc }) =>
    new ec2.CfnEIP(vpc.subnet(subnet), `EIP${generation}`, { domain: 'vpc' }),

  'nat-gateway'({ subnet, address }, { vpc, emitted, lookUpAllocation }) {
    const id = typeof address === 'string' ? address : emitted.get(address).attrAllocationId;
    return (vpc.subnet(subnet) as ec2.PublicSubnet).addNatGateway(isAddress(id) ? lookUpAllocation(id) : id);
  },

  'private-nat-gateway': ({ subnet }, { vpc }) =>
    new ec2.CfnNatGateway(vpc.subnet(subnet), 'PrivateNatGateway', {
      subnetId: vpc.subnet(subnet).subnetId,
      connectivityType: 'private',
    }),

  'transit-gateway-attachment': ({ transitGatewayId, subnets, ipv6Support, applianceMode }, { self, scope, vpc }) =>
    new ec2.CfnTransitGatewayAttachment(scope, `TransitGateway-${namesIn(self)[0]}`, {
      transitGatewayId,
      vpcId: vpc.vpcId,
      subnetIds: subnets.map((subnet) => vpc.subnet(subnet).subnetId),
      options:
        ipv6Support || applianceMode !== undefined
          ? {
              Ipv6Support: ipv6Support ? 'enable' : undefined,
              ApplianceModeSupport: applianceMode === undefined ? undefined : applianceMode ? 'enable' : 'disable',
            }
          : undefined,
    }),
};

/** A subnet's path ends in `ZONE/TIER`, unless it keeps the one that it had in an `ec2.Vpc`. */
function emitSubnet(
  resource: SubnetResource,
  { self, scope, utilityScope, vpc, emitted, adopted }: Context,
): ec2.CfnSubnet {
  const { tier, firstTierName, zone, ipv6 } = resource;
  const owner = resource.inUtilitySubnets ? utilityScope! : scope;
  const SubnetClass = isPublic(resource) ? ec2.PublicSubnet : ec2.PrivateSubnet;
  const adoptedId = adopted?.identities[self.ref]?.path;
  const position = positionOf(zone);
  const parent = adoptedId ? vpc : (owner.node.tryFindChild(zone) ?? new Construct(owner, zone));
  const subnet = new SubnetClass(parent, adoptedId ?? firstTierName, {
    vpcId: vpc.vpcId,
    availabilityZone: position === undefined ? zone : Fn.select(position, Fn.getAzs()),
    cidrBlock: resource.cidr,
    mapPublicIpOnLaunch: resource.mapPublicIpOnLaunch,
    ipv6CidrBlock: ipv6 && Fn.select(ipv6.index, Fn.cidr(ipv6RangeOf(emitted), IPV6_SUBNETS, '64')),
    assignIpv6AddressOnCreation: ipv6?.assignOnCreation,
  });
  // The CDK names a subnet and its parts after its path, which keeps the first name of a renamed tier.
  if (!adoptedId && tier !== firstTierName) Tags.of(subnet).add('Name', `${parent.node.path}/${tier}`);
  const cfnSubnet = subnet.node.defaultChild as ec2.CfnSubnet;
  if (resource.zoneIsId) {
    cfnSubnet.availabilityZone = undefined;
    cfnSubnet.availabilityZoneId = zone;
    // `ec2.Subnet` has no prop for a zone ID, and instances and volumes take this field for a zone name.
    Object.assign(subnet, { availabilityZone: cfnSubnet.attrAvailabilityZone });
  }
  for (const [key, value] of Object.entries(resource.tags)) cfnSubnet.tags.setTag(key, value, ABOVE_INHERITED_TAGS);
  for (const key of resource.forbiddenTags) cfnSubnet.tags.removeTag(key, ABOVE_INHERITED_TAGS);
  vpc.listSubnet({ ref: self.ref as string }, resource, subnet);
  return cfnSubnet;
}

function emitAssociation(
  { subnet: link, routeTable }: RouteTableAssociationResource,
  { vpc, emitted }: Context,
): ec2.CfnSubnetRouteTableAssociation {
  const subnet = vpc.subnet(link);
  const association = subnet.node.findChild('RouteTableAssociation') as ec2.CfnSubnetRouteTableAssociation;
  const table = emitted.get(routeTable);
  if (table.node.scope !== subnet) {
    subnet.node.tryRemoveChild('RouteTable');
    association.routeTableId = table.ref;
    Object.assign(subnet, { routeTable: { routeTableId: table.ref } });
  }
  return association;
}

/** A route goes inside its subnet. One for another part's route table goes in this part, which may be in another stack. */
function emitRoute(
  { routeTable, destination, target }: RouteResource,
  { scope, part, vpc, emitted, objects: { importId = String } }: Context,
): ec2.CfnRoute {
  const id = DEFAULT_ROUTES[destination] ?? `Route-${destination.replace(/\W/g, '-')}`;
  const props = {
    routeTableId: importId(idOf(routeTable, emitted)),
    [destinationProperty(destination)]: destination,
    [TARGET_PROPERTIES[target.type]]: idOf(target.id, emitted),
  };
  const ownTable = part.resources[textOf(routeTable)];
  const subnet = ownTable?.kind === 'route-table' ? ownTable.subnet && vpc.subnet(ownTable.subnet) : undefined;
  const route = subnet
    ? new ec2.CfnRoute(subnet, id, props)
    : new ec2.CfnRoute(scope, [id, ...namesIn(routeTable)].join('-'), props);
  if (destination in DEFAULT_ROUTES) ((subnet ?? vpc).internetConnectivityEstablished as DependencyGroup).add(route);
  return route;
}
