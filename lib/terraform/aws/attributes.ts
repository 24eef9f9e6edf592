// What other resources ask of a network. A construct has these as members, and a module as outputs.
import { groupBy, mapRecord } from '../../core/collections';
import type { SubnetKind } from '../../model/aws/live';
import type { LoadBalancerModel } from '../../model/aws/load-balancer';
import { byFirstName, type NetworkSubnet, type PartIds } from '../../model/aws/network';
import type { AwsResource } from '../../model/aws/resources';
import { selectedSubnets } from '../../model/aws/subnet-selection';
import { type Link, refTo } from '../../model/resources';
import { attributeOf } from '../emit';
import type { TerraformNetwork } from './platform';

/** IDs by tier, and then by zone. */
export type ByTierAndZone = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** The IDs of a network. Each list and map has the subnets that exist at the moment when it is read. */
export interface NetworkAttributes extends PartIds {
  /** The VPC's ID. */
  readonly vpcId: string;
  /** The VPC's IPv4 ranges, the primary one first. */
  readonly vpcCidrs: string[];
  /** The IPv6 range of a new dual-stack VPC. */
  readonly vpcIpv6Cidr: string | undefined;
  /** The ID of the internet gateway, if the VPC has one. */
  readonly internetGatewayId: string | undefined;
  /** The ID of a new VPC's default security group. */
  readonly defaultSecurityGroupId: string | undefined;
  /** Every subnet, by tier and zone. A second looked-up subnet of one tier and zone is under its own ID. */
  readonly subnetIds: ByTierAndZone;
  /** The route table of each of `subnetIds`. */
  readonly routeTableIds: ByTierAndZone;
  /** The private subnets of the node zones, for node groups. Pod subnets are not among them. */
  readonly privateSubnetIds: string[];
  /** The public and utility subnets of the node zones. */
  readonly publicSubnetIds: string[];
  /** The isolated subnets of the node zones. */
  readonly isolatedSubnetIds: string[];
  /** The NAT gateways that the network makes, by zone. */
  readonly natGatewayIds: Readonly<Record<string, string>>;
  /** Their public addresses, by zone, for allow lists. */
  readonly natAddresses: Readonly<Record<string, string>>;
}

export function attributesOf(state: TerraformNetwork): NetworkAttributes {
  const { emitted, model } = state;
  const { vpc, subnets, resources } = model;
  const byTierAndZone = (linkOf: (subnet: NetworkSubnet) => Link): ByTierAndZone => {
    const byZone = (own: readonly NetworkSubnet[]): [string, string][] =>
      own.map((subnet) => [
        own.find(({ zone }) => zone === subnet.zone) === subnet ? subnet.zone : (subnet.id ?? subnet.name),
        attributeOf(emitted, linkOf(subnet), 'id'),
      ]);
    return Object.fromEntries(
      [...groupBy(subnets, ({ tier }) => tier)].map(([tier, own]) => [tier, Object.fromEntries(byZone(own))]),
    );
  };
  const selected = (kind: SubnetKind): string[] => idsOf(state, selectedSubnets(model, kind));
  const ofKind = (kind: AwsResource['kind'], name = 'id'): Record<string, string> =>
    mapRecord(byFirstName(model, kind), (ref) => attributeOf(emitted, ref, name));
  const gateway = refTo('internet-gateway');
  return {
    vpcId: attributeOf(emitted, vpc.link, 'id'),
    vpcCidrs: [...vpc.ranges],
    vpcIpv6Cidr: vpc.ipv6Range && attributeOf(emitted, vpc.ipv6Range, 'ipv6_cidr_block'),
    internetGatewayId:
      gateway.ref in resources
        ? attributeOf(emitted, gateway, 'id')
        : (vpc.live?.internetGatewayId ?? state.props.internetGatewayId),
    defaultSecurityGroupId: vpc.live ? undefined : attributeOf(emitted, vpc.link, 'default_security_group_id'),
    subnetIds: byTierAndZone(({ link }) => link),
    routeTableIds: byTierAndZone(({ routeTable }) => routeTable),
    privateSubnetIds: selected('Private'),
    publicSubnetIds: selected('Public'),
    isolatedSubnetIds: selected('Isolated'),
    natGatewayIds: ofKind('nat-gateway'),
    natAddresses: ofKind('nat-gateway', 'public_ip'),
    transitGatewayAttachmentIds: ofKind('transit-gateway-attachment'),
    networkAclIds: ofKind('network-acl'),
    dbSubnetGroupNames: ofKind('db-subnet-group', 'name'),
  };
}

export function idsOf({ emitted }: TerraformNetwork, subnets: readonly NetworkSubnet[]): string[] {
  return subnets.map(({ link }) => attributeOf(emitted, link, 'id'));
}

/** The IDs of a load balancer. */
export interface LoadBalancerAttributes {
  /** The load balancer's ARN. */
  readonly arn: string;
  /** The name of the record in `hostedZone`, or else the load balancer's own DNS name. */
  readonly dnsName: string;
  /** The ID of its security group, for admitting more clients. */
  readonly securityGroupId: string;
  /** With `endpointService`, the name that other VPCs make their endpoints to. */
  readonly endpointServiceName?: string;
  /** The target group of each listener, by its port. */
  readonly targetGroupArns: Readonly<Record<number, string>>;
}

export function loadBalancerAttributesOf(
  { emitted }: TerraformNetwork,
  model: LoadBalancerModel,
): LoadBalancerAttributes {
  const { loadBalancer, record, securityGroup, listeners } = model;
  return {
    arn: attributeOf(emitted, loadBalancer, 'arn'),
    dnsName: record ? attributeOf(emitted, record, 'fqdn') : attributeOf(emitted, loadBalancer, 'dns_name'),
    securityGroupId: attributeOf(emitted, securityGroup, 'id'),
    endpointServiceName: model.endpointService && attributeOf(emitted, model.endpointService, 'service_name'),
    targetGroupArns: Object.fromEntries(
      listeners.map(({ port, targetGroup }) => [port, attributeOf(emitted, targetGroup, 'arn')]),
    ),
  };
}
