// From the pages of quotas for Amazon VPC, Transit Gateway and Elastic Load Balancing. The planner counts subnets and ranges.
import type { Limit } from '../limits';
import { namesIn, type Ref } from '../resources';
import type { AwsResource, SecurityGroupRule } from './resources';

const VPC = 'the VPC';
const FEWER_RULES = 'give fewer ports, or fewer and wider ranges';

export const AWS_LIMITS: readonly Limit<AwsResource>[] = [
  {
    what: 'Elastic IPs for its NAT gateways',
    most: 5,
    fix: 'set nat: "single"',
    count: ({ kind }) => kind === 'elastic-ip' && [VPC, 1],
  },
  {
    what: 'transit gateways',
    most: 5,
    isFixed: true,
    fix: 'reach some networks through another of them',
    count: ({ kind }) => kind === 'transit-gateway-attachment' && [VPC, 1],
  },
  {
    what: 'peerings',
    most: 50,
    fix: 'use a transit gateway',
    count: ({ kind }) => (kind === 'peering' || kind === 'peering-accepter') && [VPC, 1],
  },
  {
    what: 'routes',
    most: 500,
    fix: 'give fewer and wider destinations',
    count: (route) => route.kind === 'route' && [`the route table of ${namesIn(route.routeTable).join('-')}`, 1],
  },
  ...[{ most: 40, isFixed: true }, { most: 20 }].map((limit): Limit<AwsResource> => ({
    ...limit,
    what: 'entries',
    fix: FEWER_RULES,
    count: (rule) =>
      rule.kind === 'acl-rule' && [
        `the ${rule.direction} ${rule.cidr ? 'IPv4' : 'IPv6'} list of the ACL of ${namesIn(rule.acl)}`,
        1,
      ],
  })),
  {
    what: 'rules for clients',
    most: 60,
    fix: FEWER_RULES,
    count: (group, ref) => group.kind === 'security-group' && rulesOf({ ref }, group.ingress),
  },
  {
    what: 'rules for targets',
    most: 60,
    fix: FEWER_RULES,
    count: (each, ref) =>
      each.kind === 'target'
        ? rulesOf(each.securityGroup, each.egress)
        : each.kind === 'security-group' && rulesOf({ ref }, each.egress),
  },
  {
    what: 'targets',
    most: 1000,
    fix: 'share them between load balancers',
    count: (target) =>
      target.kind === 'target' && [`load balancer ${namesIn(target.securityGroup).slice(1).join('/')}`, 1],
  },
];

/** IPv6 rules have a quota of their own, and we make few. */
function rulesOf(group: Ref, rules: readonly SecurityGroupRule[]): [string, number] {
  const [purpose, ...path] = namesIn(group);
  const inIpv4 = rules.filter(({ peer }) => typeof peer === 'string' && !peer.includes(':'));
  return [`the security group of ${path.join('/') || `the ${purpose}`}`, inIpv4.length];
}
