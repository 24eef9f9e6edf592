// The VPC, its ranges and its gateways. All of them go inside the `Vpc` construct, whichever part adds them.
import { aws_ec2 as ec2, Fn } from 'aws-cdk-lib';
import { definedOnly } from '../../core/collections';
import { refuse } from '../../core/findings';
import { refTo } from '../../model/resources';
import type { Emitted } from '../../synth/emitted';
import { type AwsConstructs, type AwsEmitters, idOf } from './context';
import { restrictDefaultGroup } from './vpc-base';

export const VPC_EMITTERS: AwsEmitters<
  | 'vpc'
  | 'vpc-range'
  | 'ipv6-range'
  | 'internet-gateway'
  | 'gateway-attachment'
  | 'egress-only-gateway'
  | 'dhcp-options'
  | 'flow-log'
  | 'default-group-restriction'
> = {
  vpc({ cidr, ipamPoolId, enableDnsHostnames, enableDnsSupport, tags }, { vpc }) {
    const made = new ec2.CfnVPC(vpc, 'Resource', {
      cidrBlock: cidr,
      enableDnsHostnames,
      enableDnsSupport,
      tags: Object.entries(tags).map(([key, value]) => ({ key, value })),
    });
    // CloudFormation's VPC takes a range or an IPAM pool, and not both. So the range is claimed first.
    if (ipamPoolId) made.node.addDependency(new ec2.CfnIPAMAllocation(vpc, 'IpamAllocation', { ipamPoolId, cidr }));
    return made;
  },

  'vpc-range'({ cidr, ipamPoolId }, { vpc }) {
    const made = new ec2.CfnVPCCidrBlock(vpc, `Range${cidr}`, { vpcId: vpc.vpcId, cidrBlock: cidr });
    if (ipamPoolId)
      made.node.addDependency(new ec2.CfnIPAMAllocation(vpc, `IpamAllocation${cidr}`, { ipamPoolId, cidr }));
    return made;
  },

  'ipv6-range': (_, { vpc }) =>
    new ec2.CfnVPCCidrBlock(vpc, 'Ipv6Range', { vpcId: vpc.vpcId, amazonProvidedIpv6CidrBlock: true }),

  'internet-gateway': (_, { vpc }) => new ec2.CfnInternetGateway(vpc, 'InternetGateway'),

  'gateway-attachment': ({ gateway }, { vpc, emitted }) => {
    const attachment = new ec2.CfnVPCGatewayAttachment(vpc, 'GatewayAttachment', {
      vpcId: vpc.vpcId,
      internetGatewayId: idOf(gateway, emitted),
    });
    vpc.internetConnectivityEstablished.add(attachment);
    return attachment;
  },

  'dhcp-options': () => refuse('invalid-value', 'DHCP options are adopted only under Terraform'),

  'egress-only-gateway': (_, { vpc }) =>
    new ec2.CfnEgressOnlyInternetGateway(vpc, 'EgressOnlyGateway', { vpcId: vpc.vpcId }),

  'flow-log'({ trafficType, retentionDays, kmsKeyArn }, { vpc, objects }) {
    const flowLog = vpc.addFlowLog('FlowLog', {
      ...objects.flowLogOptions,
      trafficType: trafficType as ec2.FlowLogTrafficType,
    });
    Object.assign(
      flowLog.logGroup?.node.defaultChild ?? {},
      definedOnly({ retentionInDays: retentionDays, kmsKeyId: kmsKeyArn }),
    );
    return flowLog;
  },

  'default-group-restriction': (_, { vpc }) => restrictDefaultGroup(vpc),
};

/** The /56 that AWS picked. CloudFormation gives it as an attribute of the VPC, not of the `ipv6-range` resource. */
export function ipv6RangeOf(emitted: Emitted<AwsConstructs>): string {
  return Fn.select(0, emitted.get(refTo('vpc')).attrIpv6CidrBlocks);
}
