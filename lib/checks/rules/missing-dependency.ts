import { groupBy } from '../../core/collections';
import { attachedGateway } from '../../reach/aws-gateways';
import { networkKey, regionOf } from '../../reach/gce-ranges';
import { nameOf, type Resource } from '../../resources/resource';
import type { Resources } from '../../resources/resources';
import { GCE_FORWARDING_RULE, GCE_SUBNET, SUBNET, TRANSIT_ATTACHMENT, VPC_RANGE } from '../../resources/types';
import { type Rule, warn } from '../rule';

/** A resource, and one that the cloud needs before it although it has no property that refers to it. */
type Need = readonly [user: Resource, needed: Resource];

export const MISSING_DEPENDENCY: Rule = {
  id: 'missing-dependency',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      for (const [user, needed] of [...vpcRanges(resources), ...attachments(resources), ...proxySubnets(resources)]) {
        if (needed.deployed || scopeOf(user) !== scopeOf(needed) || waitsFor(user, needed, resources) !== false)
          continue;
        const key = user.type.startsWith('AWS::') ? 'DependsOn' : 'depends_on';
        yield warn(
          user,
          `needs ${nameOf(needed)}, and nothing makes it wait for that, so its first deploy can fail`,
          `add ${needed.at.resource} to its ${key}`,
        );
      }
    }
  },
};

/** Its stack, and under Terraform its module. */
function scopeOf({ stack, at }: Resource): string {
  return `${stack} ${/^(module\.[^.]+\.)*/.exec(at.resource)![0]}`;
}

/** Undefined if that cannot be told. */
function waitsFor(user: Resource, needed: Resource, resources: Resources): boolean | undefined {
  const earlier = new Set([user.address]);
  for (const address of earlier) {
    const next = resources.at(address)?.dependsOn?.();
    if (!next) return undefined;
    if (next.includes(needed.address)) return true;
    next.forEach((each) => earlier.add(each));
  }
  return false;
}

function* vpcRanges(resources: Resources): Iterable<Need> {
  const vpcOf = (resource: Resource): string | undefined => resources.keyOf(resource.props.get('vpc_id'), resource);
  const rangesByVpc = groupBy(resources.ofType(...VPC_RANGE), vpcOf);
  rangesByVpc.delete(undefined);
  for (const subnet of resources.ofType(...SUBNET)) {
    const ranges = rangesByVpc.get(vpcOf(subnet)) ?? [];
    const cidr = subnet.props.get('cidr_block').cidr();
    const holder = ranges.find(({ props }) => cidr && props.get('cidr_block').cidr()?.contains(cidr));
    if (holder) yield [subnet, holder];
    const ipv6 = ranges.filter(({ props }) => props.get('amazon_provided_ipv6_cidr_block').flag(false));
    if (ipv6.length === 1 && !subnet.props.get('ipv6_cidr_block').absent) yield [subnet, ipv6[0]];
  }
}

/** Terraform's provider retries a route until the attachment is there. CloudFormation does not. */
function* attachments(resources: Resources): Iterable<Need> {
  const keyOf = (member: Resource | undefined, gateway: string | undefined): string | undefined => {
    const vpc = member && resources.keyOf(member.props.get('vpc_id'), member);
    return vpc && gateway && `${vpc} ${gateway}`;
  };
  const byKey = groupBy(resources.ofType(...TRANSIT_ATTACHMENT), (each) =>
    keyOf(each, attachedGateway(each, resources)),
  );
  byKey.delete(undefined);
  for (const route of resources.ofType('AWS::EC2::Route')) {
    const table = resources.find(route.props.get('route_table_id'), route);
    const [attachment] = byKey.get(keyOf(table, resources.keyOf(route.props.get('transit_gateway_id'), route))) ?? [];
    if (attachment) yield [route, attachment];
  }
}

function* proxySubnets(resources: Resources): Iterable<Need> {
  const placeOf = (resource: Resource): string =>
    `${networkKey(resource, resources) ?? resource.address} ${regionOf(resource)}`;
  const active = resources
    .ofType(...GCE_SUBNET)
    .filter(
      ({ props }) => props.get('purpose').text() === 'REGIONAL_MANAGED_PROXY' && props.get('role').text() === 'ACTIVE',
    );
  const byPlace = groupBy(active, placeOf);
  for (const rule of resources.ofType(...GCE_FORWARDING_RULE)) {
    const [subnet] = byPlace.get(placeOf(rule)) ?? [];
    if (subnet && rule.props.get('load_balancing_scheme').text()?.endsWith('L_MANAGED')) yield [rule, subnet];
  }
}
