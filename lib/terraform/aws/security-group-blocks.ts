// Security groups. Each rule is a block of its own, so that users can add theirs to the same group.
import type { Port, SecurityGroupRule } from '../../model/aws/resources';
import type { Element } from '../framework';
import { addOnce, type AwsBlocks, type AwsContext, idFrom, tagsOf } from './blocks';

export const SECURITY_GROUP_BLOCKS: AwsBlocks<'security-group'> = {
  'security-group'({ purpose, vpc, description, ingress, egress }, context) {
    const group = context.add(context.scope, purpose === 'endpoints' ? purpose : 'security-group', {
      type: 'aws_security_group',
      arguments: {
        vpcId: context.attribute(vpc, 'id'),
        description,
        tags: tagsOf(context, purpose === 'endpoints' ? purpose : context.scope.node.id),
      },
    });
    for (const rule of ingress) addRule(context, group, 'ingress', rule);
    for (const rule of egress) addRule(context, group, 'egress', rule);
    return group;
  },
};

export function addRule(
  context: AwsContext,
  group: Element,
  direction: 'ingress' | 'egress',
  rule: SecurityGroupRule,
): void {
  const { peer, protocol, port } = rule;
  const isIpv6 = typeof peer !== 'string' || peer.includes(':');
  addOnce(context, group, idFrom(context, direction, protocol, port, typeof peer === 'string' ? peer : 'ipv6'), {
    type: `aws_vpc_security_group_${direction}_rule`,
    arguments: {
      securityGroupId: group.getStringAttribute('id'),
      [isIpv6 ? 'cidrIpv6' : 'cidrIpv4']: context.attribute(peer, 'ipv6_cidr_block'),
      ...ruleArguments(rule),
    },
  });
}

export function ruleArguments({ protocol, port, description }: Port & { readonly description?: string }): object {
  return { ipProtocol: protocol, fromPort: port, toPort: port, description };
}
