// What a tier can have beside its subnets: a network ACL, and a DB subnet group.
import { aws_ec2 as ec2, aws_rds as rds, Fn } from 'aws-cdk-lib';
import { PROTOCOL_NUMBERS } from '../../model/aws/acl-rules';
import { namesIn } from '../../model/resources';
import { type AwsEmitters, idOf } from './context';

export const TIER_EMITTERS: AwsEmitters<'network-acl' | 'acl-rule' | 'acl-association' | 'db-subnet-group'> = {
  'network-acl': (_, { self, scope, vpc }) =>
    new ec2.CfnNetworkAcl(scope, `Acl-${namesIn(self)}`, {
      vpcId: vpc.vpcId,
      tags: [{ key: 'Name', value: `${scope.node.path}/${namesIn(self)}` }],
    }),

  'acl-rule': ({ acl, direction, number, action, protocol, ports, cidr, ipv6Cidr }, { self, scope, vpc, emitted }) =>
    new ec2.CfnNetworkAclEntry(scope, `Acl-${namesIn(self).join('-')}`, {
      networkAclId: idOf(acl, emitted),
      egress: direction === 'outbound',
      ruleNumber: number,
      ruleAction: action,
      protocol: PROTOCOL_NUMBERS[protocol],
      portRange: ports && { from: ports[0], to: ports[1] },
      icmp: protocol.startsWith('icmp') ? { type: -1, code: -1 } : undefined,
      cidrBlock: cidr,
      ipv6CidrBlock:
        typeof ipv6Cidr === 'object'
          ? Fn.select(0, (vpc.subnet(ipv6Cidr) as ec2.Subnet).subnetIpv6CidrBlocks)
          : ipv6Cidr,
    }),

  'acl-association': ({ acl, subnet }, { vpc, emitted }) =>
    new ec2.CfnSubnetNetworkAclAssociation(vpc.subnet(subnet), 'AclAssociation', {
      networkAclId: idOf(acl, emitted),
      subnetId: vpc.subnet(subnet).subnetId,
    }),

  'db-subnet-group'({ subnets }, { self, scope, vpc }) {
    return new rds.CfnDBSubnetGroup(scope, `DbSubnets-${namesIn(self)}`, {
      dbSubnetGroupDescription: `The subnets of tier ${namesIn(self)}`,
      subnetIds: subnets.map((subnet) => vpc.subnet(subnet).subnetId),
    });
  },
};
