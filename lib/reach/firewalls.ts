// What lets traffic in to a group of hosts: a security group on AWS, or the firewall rules of a network on GCE.
import { Members } from '../resources/members';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_ADDRESS, GCE_FIREWALL, GCE_NETWORK, SECURITY_GROUP, SECURITY_GROUP_RULE } from '../resources/types';
import type { Value } from '../resources/value';
import { type Destination, EVERYWHERE, toDestination } from './destination';
import { type FilterRule, protocolName, trafficOf } from './filters';
import { Ports } from './ports';

export interface FirewallRule extends FilterRule {
  readonly isOutbound: boolean;
  /** The tags and service accounts of the VMs that it applies to. Empty if it applies to all. */
  readonly targets: readonly string[];
  /** For an inbound rule on GCE that is for only some addresses: the key of the reserved one, or else their ranges. */
  readonly address?: string;
}

const DEFAULT_PRIORITY = 1000;
const AWS_SOURCES = ['cidr_ip', 'cidr_ipv4', 'cidr_ipv6', 'cidr_blocks', 'ipv6_cidr_blocks'];
const AWS_OTHER_SOURCES = [
  'source_security_group_id',
  'referenced_security_group_id',
  'security_groups',
  'source_prefix_list_id',
  'prefix_list_id',
  'prefix_list_ids',
];

/** The rules of each security group and of each GCE network, by its key. Of a security group, only the inbound ones. */
export function firewallsIn(resources: Resources): Members<FirewallRule> {
  const firewalls = new Members<FirewallRule>(resources, [...SECURITY_GROUP, ...GCE_NETWORK]);
  for (const group of resources.ofType(...SECURITY_GROUP)) {
    const written = [...group.props.all('security_group_ingress'), ...group.props.all('ingress')];
    for (const rule of written.flatMap((props) => awsRules(props, group))) firewalls.addTo(group.address, rule);
  }
  for (const each of resources
    .ofType(...SECURITY_GROUP_RULE)
    .filter(({ props }) => props.get('type').text() !== 'egress'))
    for (const rule of awsRules(each.props, each))
      firewalls.add(each.props.get('group_id', 'security_group_id'), each, rule);
  for (const each of resources.ofType(...GCE_FIREWALL).filter(({ props }) => !props.get('disabled').flag(false)))
    for (const rule of gceRules(each, resources)) firewalls.add(each.props.get('network'), each, rule);
  return firewalls;
}

/** The rules for one direction that apply to the VMs with a tag. With no tag, those that apply to every VM. */
export function rulesFor(rules: readonly FirewallRule[], isOutbound: boolean, target?: string): FirewallRule[] {
  return rules.filter(
    (rule) => rule.isOutbound === isOutbound && (rule.targets.length === 0 || rule.targets.includes(target!)),
  );
}

/** Whether the key of an unknown value is that of the IPv6 range which a cloud picks for a VPC or a subnet. */
export function isOwnIpv6Range(key: string): boolean {
  return /ipv6_?(cidr_?block|prefix)/i.test(key);
}

/** Such a range is not the whole internet, whatever it turns out to be. */
function toSource(value: Value, resource: Resource, isList = false): Destination {
  return toDestination(value, resource, isList || isOwnIpv6Range(value.unknown?.key ?? ''));
}

function addressOf(rule: Resource, resources: Resources): string | undefined {
  const ranges = rule.props.all('destination_ranges');
  if (ranges.length === 0 || ranges.some((range) => range.text() === EVERYWHERE.key)) return undefined;
  const [first] = ranges;
  // A plan has the number of an address that is there already.
  const reserved =
    resources.mentionedIn(first, rule).at(0) ??
    resources.ofType(...GCE_ADDRESS).find(({ props }) => `${props.get('address').text()}/32` === first.text());
  return reserved && ranges.length === 1 ? reserved.address : String(ranges.map((range) => range.text()));
}

function awsRules(props: Value, resource: Resource): FirewallRule[] {
  const sourcesIn = (keys: readonly string[], isList: boolean): Destination[] =>
    keys.flatMap((key) => props.all(key)).map((value) => toSource(value, resource, isList));
  const traffic = trafficOf(props.get('ip_protocol', 'protocol'), props);
  const rule = { resource, order: 0, allows: true, isOutbound: false, targets: [], ...traffic };
  return [...sourcesIn(AWS_SOURCES, false), ...sourcesIn(AWS_OTHER_SOURCES, true)].map((range) => ({ ...rule, range }));
}

function gceRules(resource: Resource, resources: Resources): FirewallRule[] {
  const { props } = resource;
  const isOutbound = props.get('direction').text() === 'EGRESS';
  const key = isOutbound ? 'destination_ranges' : 'source_ranges';
  // A rule that names no source is for every source.
  const isForAll = props.get(key).absent && (isOutbound || props.get('source_tags', 'source_service_accounts').absent);
  const ranges = isForAll ? [EVERYWHERE] : props.all(key).map((value) => toSource(value, resource));
  const address = isOutbound ? undefined : addressOf(resource, resources);
  const targets = props
    .get('target_tags', 'target_service_accounts')
    .list()
    .map((each) => each.text() ?? 'an unknown tag');
  const order = props.get('priority').number(DEFAULT_PRIORITY) ?? DEFAULT_PRIORITY;
  return ['allow', 'deny'].flatMap((action) =>
    props.all(action).flatMap((entry) => {
      const traffic = { protocol: protocolName(entry.get('protocol')), ports: gcePorts(entry.all('ports')) };
      return ranges.map((range) => ({
        resource,
        order,
        allows: action === 'allow',
        isOutbound,
        targets,
        address,
        range,
        ...traffic,
      }));
    }),
  );
}

function gcePorts(spans: readonly Value[]): Ports | undefined {
  if (spans.some((span) => span.text() === undefined)) return undefined;
  const each = spans.map((span) => Ports.between(...(span.text()!.split('-').map(Number) as [number, number?])));
  return each.length > 0 ? each.reduce((all, ports) => all.or(ports)) : Ports.ALL;
}
