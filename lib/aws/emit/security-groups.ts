import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { Port, SecurityGroupRule } from '../../model/aws/resources';
import type { Emitted } from '../../synth/emitted';
import type { AwsConstructs, AwsEmitters } from './context';
import { ipv6RangeOf } from './vpc';

const CONSTRUCT_IDS = { endpoints: 'Endpoints', 'load-balancer': 'SecurityGroup' };

export const SECURITY_GROUP_EMITTERS: AwsEmitters<'security-group'> = {
  'security-group': ({ purpose, description, ingress, egress }, { scope, vpc, emitted }) => {
    // The model has every rule, so the CDK must not add its own for outbound traffic.
    const group = new ec2.SecurityGroup(scope, CONSTRUCT_IDS[purpose], { vpc, description, allowAllOutbound: false });
    for (const rule of ingress) group.addIngressRule(peerOf(rule, emitted), portOf(rule), rule.description);
    addEgressRules(group, egress, emitted);
    return group;
  },
};

export function addEgressRules(
  group: ec2.SecurityGroup,
  rules: readonly SecurityGroupRule[],
  emitted: Emitted<AwsConstructs>,
): void {
  for (const rule of rules) group.addEgressRule(peerOf(rule, emitted), portOf(rule), rule.description);
}

export function portOf({ protocol, port }: Port): ec2.Port {
  return ec2.Port[protocol](port);
}

function peerOf({ peer }: SecurityGroupRule, emitted: Emitted<AwsConstructs>): ec2.IPeer {
  if (typeof peer !== 'string') return ec2.Peer.ipv6(ipv6RangeOf(emitted));
  return peer.includes(':') ? ec2.Peer.ipv6(peer) : ec2.Peer.ipv4(peer);
}
