// The VPC, with its ranges, its gateways and its endpoints.
import { REGION } from '../../model/aws/endpoint-services';
import { refTo, textOf } from '../../model/resources';
import { addOnce, type AwsBlocks, type AwsContext, idFrom, inUse, tagsOf } from './blocks';

export const VPC_BLOCKS: AwsBlocks<
  | 'vpc'
  | 'vpc-range'
  | 'ipv6-range'
  | 'internet-gateway'
  | 'gateway-attachment'
  | 'egress-only-gateway'
  | 'dhcp-options'
  | 'default-group-restriction'
  | 'gateway-endpoint'
  | 'interface-endpoint'
> = {
  vpc: ({ cidr, ipamPoolId, enableDnsHostnames, enableDnsSupport }, context) =>
    context.add(context.networkScope, 'vpc', {
      type: 'aws_vpc',
      arguments: {
        cidrBlock: cidr,
        ipv4IpamPoolId: ipamPoolId,
        enableDnsHostnames,
        enableDnsSupport,
        assignGeneratedIpv6CidrBlock: context.model.vpc.ipv6Range && true,
        tags: tagsOf(context),
      },
    }),

  'vpc-range': ({ vpc, cidr, ipamPoolId }, context) =>
    context.add(context.networkScope, idFrom(context, 'range', cidr), {
      type: 'aws_vpc_ipv4_cidr_block_association',
      arguments: { vpcId: context.attribute(vpc, 'id'), cidrBlock: cidr, ipv4IpamPoolId: ipamPoolId },
    }),

  // To Terraform, these two are arguments of the VPC and of the gateway.
  'ipv6-range': ({ vpc }, { emitted }) => emitted.get(vpc),
  'gateway-attachment': ({ gateway }, { emitted }) => emitted.get(gateway),

  'internet-gateway': (_, context) =>
    context.add(
      context.networkScope,
      'internet-gateway',
      inUse('aws_internet_gateway', { vpcId: context.attribute(refTo('vpc'), 'id'), tags: tagsOf(context) }),
    ),

  'egress-only-gateway': ({ vpc }, context) =>
    context.add(
      context.networkScope,
      'egress-only-gateway',
      inUse('aws_egress_only_internet_gateway', { vpcId: context.attribute(vpc, 'id'), tags: tagsOf(context) }),
    ),

  'dhcp-options': (_, context) =>
    context.add(context.networkScope, 'dhcp-options', {
      type: 'aws_vpc_dhcp_options',
      arguments: { domainNameServers: ['AmazonProvidedDNS'], tags: tagsOf(context) },
    }),

  // Terraform takes the group over, and removes every rule that is not listed.
  'default-group-restriction': ({ vpc }, context) =>
    context.add(context.networkScope, 'default-security-group', {
      type: 'aws_default_security_group',
      arguments: { vpcId: context.attribute(vpc, 'id'), tags: tagsOf(context, 'default') },
    }),

  'gateway-endpoint'({ vpc, service, subnets }, context) {
    const tables = subnets.map(
      (link) => context.model.subnets.find((subnet) => textOf(subnet.link) === textOf(link))!.routeTable,
    );
    return context.add(context.scope, `gateway-endpoint-${service}`, {
      type: 'aws_vpc_endpoint',
      arguments: {
        vpcId: context.attribute(vpc, 'id'),
        vpcEndpointType: 'Gateway',
        serviceName: inRegion(context, `com.amazonaws.${REGION}.${service}`),
        routeTableIds: [...new Set(tables.map(textOf))].map((ref) => context.attribute({ ref }, 'id')),
        tags: tagsOf(context, service),
      },
    });
  },

  'interface-endpoint': ({ vpc, service, serviceName, serviceRegion, privateDns, subnets, securityGroup }, context) =>
    context.add(context.scope, idFrom(context, 'endpoint', service), {
      type: 'aws_vpc_endpoint',
      arguments: {
        vpcId: context.attribute(vpc, 'id'),
        vpcEndpointType: 'Interface',
        serviceName: inRegion(context, serviceName),
        serviceRegion,
        privateDnsEnabled: privateDns,
        subnetIds: subnets.map((subnet) => context.attribute(subnet, 'id')),
        securityGroupIds: [context.attribute(securityGroup, 'id')],
        tags: tagsOf(context, service),
      },
    }),
};

/** Zone IDs do not tell the region, so there Terraform is asked for it. */
function inRegion(context: AwsContext, name: string): string {
  if (!name.includes(REGION)) return name;
  const region =
    context.region ??
    addOnce(context, context.networkScope, 'region', {
      type: 'aws_region',
      isData: true,
      arguments: {},
    }).getStringAttribute('region');
  return name.replace(REGION, () => region);
}
