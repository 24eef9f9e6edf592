// What other resources ask of a network. A construct has these as members, and a module as outputs.
import { mapRecord } from '../../core/collections';
import { type ByName, byName, type CommonAttributes, commonAttributes } from '../../model/aws/attributes';
import type { SubnetKind } from '../../model/aws/live';
import type { LoadBalancerModel } from '../../model/aws/load-balancer';
import type { NetworkSubnet } from '../../model/aws/network';
import { selectedSubnets } from '../../model/aws/subnet-selection';
import { attributeOf } from '../emit';
import type { TerraformNetwork } from './platform';

/** The IDs of a network. Each list and map has the subnets that exist at the moment when it is read. */
export interface NetworkAttributes extends CommonAttributes {
  /** The VPC's ID. */
  readonly vpcId: string;
  /** The ARN of a VPC that the network makes. */
  readonly vpcArn: string | undefined;
  /** The VPC's primary IPv4 range. */
  readonly vpcCidr: string;
  /** The VPC's IPv4 ranges, the primary one first. */
  readonly vpcCidrs: string[];
  /** The IPv6 range of a new dual-stack VPC. */
  readonly vpcIpv6Cidr: string | undefined;
  /** The ID of a new VPC's default security group. */
  readonly defaultSecurityGroupId: string | undefined;
  /** The private subnets of the node zones, for node groups. Pod subnets are not among them. */
  readonly privateSubnetIds: string[];
  /** The public and utility subnets of the node zones. */
  readonly publicSubnetIds: string[];
  /** The isolated subnets of the node zones. */
  readonly isolatedSubnetIds: string[];
  /** The public addresses of `natGatewayIds`, by zone, for allow lists. */
  readonly natAddresses: ByName;
}

export function attributesOf(state: TerraformNetwork): NetworkAttributes {
  const { emitted, model, props } = state;
  const { vpc } = model;
  const selected = (kind: SubnetKind): string[] => idsOf(state, selectedSubnets(model, kind));
  const ofOwnVpc = (name: string): string | undefined => (vpc.live ? undefined : attributeOf(emitted, vpc.link, name));
  return {
    vpcId: attributeOf(emitted, vpc.link, 'id'),
    vpcArn: ofOwnVpc('arn'),
    vpcCidr: vpc.ranges[0],
    vpcCidrs: [...vpc.ranges],
    vpcIpv6Cidr: vpc.ipv6Range && attributeOf(emitted, vpc.ipv6Range, 'ipv6_cidr_block'),
    defaultSecurityGroupId: ofOwnVpc('default_security_group_id'),
    privateSubnetIds: selected('Private'),
    publicSubnetIds: selected('Public'),
    isolatedSubnetIds: selected('Isolated'),
    ...commonAttributes(model, (link) => attributeOf(emitted, link, 'id'), props.internetGatewayId),
    natAddresses: mapRecord(byName(model, 'nat-gateway'), (link) => attributeOf(emitted, link, 'public_ip')),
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
