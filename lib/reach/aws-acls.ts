// Network ACLs. They keep no state, so a connection works only if a rule also lets its replies through.
import { type Members, membersBy } from '../resources/members';
import { nameOf, type Resource } from '../resources/resource';
import { ACL, ACL_ASSOCIATION, ACL_RULE, SUBNET } from '../resources/types';
import type { Value } from '../resources/value';
import { Assignments } from './aws-assignment';
import { type Destination, isEverywhere, isOnInternet, toDestination } from './destination';
import { allowedPorts, type FilterRule, type Protocol, trafficOf } from './filters';
import { Ports } from './ports';
import { behind, type Direction, isOpen, narrowUdp, type NetworkPath, type Side, unknown } from './reach';

/** The ports that connections come from, and that their replies go to. */
export const LINUX_PORTS = Ports.between(32_768, 60_999);
export const NAT_PORTS = Ports.between(1024, 65_535);
/** A rule that denies a few of those ports, such as 3389, costs only a rare retry. */
const ENOUGH = 0.99;

export interface AclRule extends FilterRule {
  readonly isOutbound?: boolean;
}

export interface Acl {
  /** Absent for a VPC's default ACL as AWS makes it, which allows everything. */
  readonly rules?: readonly AclRule[];
  readonly isKnown: boolean;
  readonly resource?: Resource;
  readonly through: readonly Resource[];
}

/** The rules that a resource makes: a rule's own, or those written in an ACL. */
export function aclRulesIn(resource: Resource): AclRule[] {
  const ruleOf = (props: Value, isOutbound: boolean | undefined): AclRule => {
    const action = props.get('rule_action', 'action').text()?.toLowerCase();
    const order = props.get('rule_number', 'rule_no').number();
    const range = toDestination(props.get('cidr_block', 'ipv6_cidr_block'), resource);
    const span = props.get('port_range');
    return {
      resource,
      isOutbound,
      order: order ?? 0,
      allows: action === undefined || order === undefined || isOutbound === undefined ? undefined : action === 'allow',
      // An IPv6 range that is unknown cannot be an IPv4 one.
      range:
        props.get('ipv6_cidr_block').unknown && props.get('cidr_block').absent ? { ...range, form: 'ipv6' } : range,
      ...trafficOf(props.get('protocol'), span.absent ? props : span),
    };
  };
  const { props } = resource;
  if (ACL_RULE.includes(resource.type)) return [ruleOf(props, props.get('egress').flag(false))];
  return ['ingress', 'egress'].flatMap((key) => props.all(key).map((rule) => ruleOf(rule, key === 'egress')));
}

export class Acls {
  private readonly assignments: Assignments;
  private readonly rules: Members<AclRule>;
  /** Terraform's ACL can list its own subnets. */
  private readonly listing: Members<Resource>;
  private readonly used = new Set<string>();

  constructor(private readonly side: Side) {
    const { resources } = side;
    this.assignments = new Assignments(side, {
      owners: ACL,
      associations: ACL_ASSOCIATION,
      key: 'network_acl_id',
      defaultKey: 'default_network_acl_id',
    });
    this.rules = this.assignments.contents();
    for (const acl of resources.ofType(...ACL)) for (const rule of aclRulesIn(acl)) this.rules.addTo(acl.address, rule);
    for (const rule of resources.ofType(...ACL_RULE).flatMap(aclRulesIn))
      this.rules.add(rule.resource.props.get('network_acl_id'), rule.resource, rule);
    this.listing = membersBy(resources, ['aws_network_acl'], 'subnet_ids', SUBNET);
  }

  public of(subnet: Resource): Acl {
    const { resources } = this.side;
    const assigned = this.assignments.of(subnet);
    const listed = this.listing.of(subnet.address);
    const perhaps = listed.length > 0 ? [] : this.listing.perhapsOf(subnet.address);
    const keys = listed.length > 0 && assigned.isPresumed ? listed.map(({ address }) => address) : assigned.keys;
    keys.forEach((key) => this.used.add(key));

    const rules = keys.flatMap((key) => this.rules.of(key));
    const strays = keys.flatMap((key) => this.rules.perhapsOf(key));
    const acl = resources.at(keys[0]);
    const isDefault = !ACL.includes(acl?.type ?? '') && keys[0] === resources.keyOf(subnet.props.get('vpc_id'), subnet);
    const through = [...assigned.through, ...listed, ...perhaps, ...[...rules, ...strays].map((rule) => rule.resource)];
    const managed = this.assignments.managedDefault(keys[0]);
    if (through.length === 0 && !managed) return { isKnown: true, through };
    const isKnown = keys.length === 1 && perhaps.length + strays.length === 0 && (isDefault || acl !== undefined);
    if (!isDefault) return { rules, isKnown, through: acl ? [acl, ...through] : through, resource: acl };
    // The default ACL starts with rules that allow everything, which only a resource for the whole ACL takes away.

    return managed
      ? { rules, isKnown, through: [managed, ...through], resource: managed }
      : { isKnown: isKnown && rules.length === 0, through };
  }

  /** The rules and associations of subnets that are not here. Call it once `of` has seen those that are. */
  public unplaced(): Resource[] {
    const rules = this.rules.owners.filter((key) => !this.used.has(key)).flatMap((key) => this.rules.of(key));
    return [...rules.map(({ resource }) => resource), ...this.assignments.unplaced()];
  }
}

export function destinationsIn({ rules = [] }: Acl): Destination[] {
  return rules.map(({ range, allows }) => ({
    ...range,
    isBlocked: !allows && isOnInternet(range) && !isEverywhere(range),
  }));
}

/** Text that differs when the rules do. Undefined if it allows everything as AWS's default does. */
export function textOfAcl({ rules, isKnown }: Acl): string | undefined {
  const lines = rules?.map((rule) => [
    rule.isOutbound,
    rule.order,
    rule.allows,
    rule.range.key,
    rule.protocol,
    rule.ports,
  ]);
  return isKnown ? lines?.join('\n') : 'unknown';
}

/** Undefined if that is unknown. */
function portsOf(
  { rules, isKnown }: Acl,
  peer: Destination,
  direction: Direction,
  protocol?: Protocol,
): Ports | undefined {
  if (!rules || !isKnown) return isKnown ? Ports.ALL : undefined;
  const isOutbound = direction === 'outbound';
  return allowedPorts(
    rules.filter((rule) => (rule.isOutbound ?? isOutbound) === isOutbound),
    peer,
    protocol,
  );
}

/** What a subnet's ACL leaves of a path to `peer`. `ownPorts` are those that the subnet's connections come from. */
export function filtered(path: NetworkPath, acl: Acl, peer: Destination, ownPorts = LINUX_PORTS): NetworkPath {
  const { rules, isKnown, through } = acl;
  if (path.end === 'nowhere' || path.end === 'unknown') return path;
  if (!isKnown) return unknown([...through, ...path.through]);
  if (!rules) return behind(through, path);
  const admits = (protocol: Protocol): Ports | undefined =>
    path.bypass?.isOnlyWay ? Ports.ALL : portsOf(acl, peer, 'inbound', protocol);
  const [outward, inward] = [portsOf(acl, peer, 'outbound'), admits('tcp')];
  if (!outward || !inward) return unknown([...through, ...path.through]);
  const hasReplies = covers(inward, ownPorts);
  const canReply = covers(outward, LINUX_PORTS);
  const fault =
    outward.size === 0 ? 'lets nothing out to there' : !hasReplies && `drops the replies, which come to ${ownPorts}`;
  return {
    ...behind(through, path),
    outbound: hasReplies ? path.outbound.and(outward) : Ports.NONE,
    inbound: canReply ? path.inbound.and(inward) : Ports.NONE,
    udp: narrowUdp(path, { inbound: admits('udp'), outbound: portsOf(acl, peer, 'outbound', 'udp') }),
    bypass: path.bypass && (canReply ? path.bypass : { ...path.bypass, ports: Ports.NONE }),
    repliesDroppedBy: outward.size > 0 && !hasReplies && isOpen(path) ? acl.resource : path.repliesDroppedBy,
    obstacle: fault ? `${nameOf(acl.resource!)} ${fault}` : path.obstacle,
  };
}

/** What a host sends to an attachment in its own subnet also passes the inbound rules, by the host's address. */
export function intoOwnSubnet(path: NetworkPath, acl: Acl, range: Destination): NetworkPath {
  const inward = portsOf(acl, range, 'inbound');
  if (!inward) return unknown([...acl.through]);
  return {
    ...behind(acl.through, path),
    inbound: inward,
    outbound: covers(inward, LINUX_PORTS) ? Ports.ALL : Ports.NONE,
    udp: { inbound: portsOf(acl, range, 'inbound', 'udp'), outbound: Ports.ALL },
  };
}

function covers(allowed: Ports, ports: Ports): boolean {
  return allowed.and(ports).size >= ports.size * ENOUGH;
}
