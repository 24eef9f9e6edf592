// What other resources ask of a network under every engine. A construct has these as members, and a module as outputs.
import { groupBy, mapRecord } from '../../core/collections';
import { kindOf, type Link, namesIn } from '../resources';
import type { NetworkModel, NetworkSubnet } from './network';
import type { AwsResource } from './resources';

/** Values by name. The names are known before the deploy, so Terraform can use it for `for_each`. */
export type ByName = Readonly<Record<string, string>>;
/** Values by tier, and then by zone. */
export type ByTierAndZone = Readonly<Record<string, ByName>>;
/** Values by zone, and then by tier. */
export type ByZoneAndTier = Readonly<Record<string, ByName>>;

/** The IDs and ranges that a network has under every engine. */
export interface CommonAttributes {
  /** Every subnet, by tier and zone. A second looked-up subnet of one tier and zone is under its own ID. */
  readonly subnetIds: ByTierAndZone;
  /** The same, by zone and tier. */
  readonly subnetIdsByZone: ByZoneAndTier;
  /** The IPv4 range of each of `subnetIds`. */
  readonly subnetCidrs: ByTierAndZone;
  /** The same, by zone and tier. */
  readonly subnetCidrsByZone: ByZoneAndTier;
  /** The route table of each of `subnetIds`. Subnets that share a table each have it. */
  readonly routeTableIds: ByTierAndZone;
  /** Each route table once, for adding a route to all. A subnet's own table is under `TIER-ZONE`, and a looked-up one under its ID. */
  readonly distinctRouteTableIds: ByName;
  /** The ID of the internet gateway, if the VPC has one. */
  readonly internetGatewayId: string | undefined;
  /** The ID of the egress-only internet gateway, if the network makes one. */
  readonly egressOnlyGatewayId: string | undefined;
  /** The public NAT gateways that the network makes, by zone. */
  readonly natGatewayIds: ByName;
  /** With `nat: 'regional'`, the ID of that NAT gateway. */
  readonly regionalNatGatewayId: string | undefined;
  /** The private NAT gateways, by `TIER-ZONE`. */
  readonly privateNatGatewayIds: ByName;
  /** The attachments that the network makes, by the ID of their transit gateway. If that is a token, `'0'` stands for the first. */
  readonly transitGatewayAttachmentIds: ByName;
  /** The gateway endpoints, by service. */
  readonly gatewayEndpointIds: ByName;
  /** The interface endpoints, by service. */
  readonly interfaceEndpointIds: ByName;
  /** The network ACLs, by tier. */
  readonly networkAclIds: ByName;
  /** The names of the DB subnet groups, by tier. */
  readonly dbSubnetGroupNames: ByName;
}

/** `statedGatewayId` is the prop `internetGatewayId`. */
export function commonAttributes(
  model: NetworkModel,
  idOf: (link: Link) => string,
  statedGatewayId?: string,
): CommonAttributes {
  const { subnets, vpc } = model;
  const table = (outer: 'tier' | 'zone', valueOf: (subnet: NetworkSubnet) => string | undefined): ByTierAndZone => {
    const inner = outer === 'tier' ? 'zone' : 'tier';
    const row = (own: readonly NetworkSubnet[]): string[][] =>
      own.flatMap((subnet) => {
        const isFirst = own.find((other) => other[inner] === subnet[inner]) === subnet;
        const value = valueOf(subnet);
        return value ? [[isFirst ? subnet[inner] : (subnet.id ?? subnet.name), value]] : [];
      });
    const rows = [...groupBy(subnets, (subnet) => subnet[outer])];
    return Object.fromEntries(rows.map(([key, own]) => [key, Object.fromEntries(row(own))]));
  };
  const [id, cidr] = [
    ({ link }: NetworkSubnet) => idOf(link),
    (each: NetworkSubnet) => each.cidr ?? each.existing?.cidr,
  ];
  const ofKind = (kind: AwsResource['kind']): ByName => mapRecord(byName(model, kind), idOf);
  const only = (kind: AwsResource['kind']): string | undefined => Object.values(ofKind(kind))[0];
  return {
    subnetIds: table('tier', id),
    subnetIdsByZone: table('zone', id),
    subnetCidrs: table('tier', cidr),
    subnetCidrsByZone: table('zone', cidr),
    routeTableIds: table('tier', ({ routeTable }) => idOf(routeTable)),
    distinctRouteTableIds: Object.fromEntries(subnets.map(({ routeTable }) => [nameOf(routeTable), idOf(routeTable)])),
    internetGatewayId: only('internet-gateway') ?? vpc.live?.internetGatewayId ?? statedGatewayId,
    egressOnlyGatewayId: only('egress-only-gateway'),
    natGatewayIds: ofKind('nat-gateway'),
    regionalNatGatewayId: only('regional-nat-gateway'),
    privateNatGatewayIds: ofKind('private-nat-gateway'),
    transitGatewayAttachmentIds: ofKind('transit-gateway-attachment'),
    gatewayEndpointIds: ofKind('gateway-endpoint'),
    interfaceEndpointIds: ofKind('interface-endpoint'),
    networkAclIds: ofKind('network-acl'),
    dbSubnetGroupNames: ofKind('db-subnet-group'),
  };
}

/** The resources of one kind. One that belongs to a whole tier is under the name that the tier has now. */
export function byName({ resources, subnets }: NetworkModel, kind: AwsResource['kind']): Record<string, Link> {
  const links = Object.keys(resources).flatMap((ref) => (kindOf(ref) === kind ? { ref } : []));
  const tierOf = (name: string): string | undefined => subnets.find(({ link }) => namesIn(link)[0] === name)?.tier;
  const isOfTier = kind === 'network-acl' || kind === 'db-subnet-group';
  return Object.fromEntries(links.map((link) => [(isOfTier && tierOf(nameOf(link))) || nameOf(link), link]));
}

/** It stays as it is when a tier is renamed, since a new key of a `for_each` would replace what is built on it. */
function nameOf(link: Link): string {
  return typeof link === 'string' ? link : namesIn(link).join('-');
}
