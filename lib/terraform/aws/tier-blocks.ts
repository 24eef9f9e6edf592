// What a tier can have beside its subnets: a network ACL, and a DB subnet group.
import { PROTOCOL_NUMBERS } from '../../model/aws/acl-rules';
import { namesIn, textOf } from '../../model/resources';
import type { Element } from '../framework';
import { type AwsBlocks, type AwsContext, inUse, parentOf, tagsOf } from './blocks';

export const TIER_BLOCKS: AwsBlocks<'network-acl' | 'acl-rule' | 'acl-association' | 'db-subnet-group'> = {
  'network-acl'({ vpc, subnets }, context) {
    const { add, attribute, scope, self } = context;
    const [tier] = namesIn(self);
    const subnetIds = subnets?.map((subnet) => attribute(subnet, 'id'));
    return add(
      scope,
      `acl-${tier}`,
      inUse('aws_network_acl', { vpcId: attribute(vpc, 'id'), subnetIds, tags: tagsOf(context, tier) }),
    );
  },

  'acl-rule'({ acl, direction, number, action, protocol, ports, cidr, ipv6Cidr }, context) {
    const { add, attribute, scope, self } = context;
    const rule = add(
      scope,
      `acl-${namesIn(self).join('-')}`,
      inUse('aws_network_acl_rule', {
        networkAclId: attribute(acl, 'id'),
        egress: direction === 'outbound',
        ruleNumber: number,
        ruleAction: action,
        protocol: String(PROTOCOL_NUMBERS[protocol]),
        fromPort: ports?.[0],
        toPort: ports?.[1],
        ...(protocol.startsWith('icmp') && { icmpType: -1, icmpCode: -1 }),
        cidrBlock: cidr,
        ipv6CidrBlock: ipv6Cidr && attribute(ipv6Cidr, 'ipv6_cidr_block'),
      }),
    );
    orderEdits(context, textOf(acl), rule);
    return rule;
  },

  'acl-association': ({ acl, subnet }, { add, attribute, emitted }) =>
    add(
      parentOf(emitted.get({ ref: textOf(subnet) })),
      'acl-association',
      inUse('aws_network_acl_association', { networkAclId: attribute(acl, 'id'), subnetId: attribute(subnet, 'id') }),
    ),

  'db-subnet-group'({ subnets }, context) {
    const { add, attribute, scope, self } = context;
    const [tier] = namesIn(self);
    const values = { subnetIds: subnets.map((subnet) => attribute(subnet, 'id')), tags: tagsOf(context, tier) };
    return add(scope, `db-subnets-${tier}`, { type: 'aws_db_subnet_group', arguments: values });
  },
};

/**
 * Terraform would delete an ACL's old rules while it makes the new ones, and traffic would be dropped in between. It deletes
 * a rule only after it has updated what refers to that. So the last rule of each ACL brings a block that refers to them all.
 */
function orderEdits({ framework, scope, model, emitted, self, adopted }: AwsContext, acl: string, rule: Element): void {
  const keys = Object.entries(model.resources).flatMap(([key, each]) =>
    each.kind === 'acl-rule' && textOf(each.acl) === acl ? key : [],
  );
  if (keys.at(-1) !== self.ref) return;
  const rules = [...keys.slice(0, -1).map((ref) => emitted.get({ ref })), rule];
  const id = `acl-${namesIn(self)[0]}-rules`;
  framework.addBlock(scope, id, {
    type: 'terraform_data',
    arguments: { input: rules.map((each) => each.getStringAttribute('id')) },
    // It is nothing in the cloud, but the plan of an adoption should have nothing to create.
    importId: adopted?.identities[acl] && id,
  });
}
