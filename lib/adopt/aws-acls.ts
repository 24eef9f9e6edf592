// The network ACLs that a tier's `networkAcl` can state: those that serve one whole tier, with rules that the prop has.
import { definedOnly, distinct } from '../core/collections';
import type { Identities } from '../model/adoption';
import { runsOf } from '../model/aws/acl-numbers';
import {
  type AclRule,
  type Direction,
  DIRECTIONS,
  entriesOf,
  PROTOCOL_NUMBERS,
  textOfEntry,
} from '../model/aws/acl-rules';
import { CHOICE } from '../model/choices';
import type { Resource } from '../resources/resource';
import { ACL_ASSOCIATION, ACL_RULE } from '../resources/types';
import type { Value } from '../resources/value';
import type { Part, FoundVpc } from './aws-parts';

interface FoundRule {
  readonly direction: Direction;
  readonly number: number;
  /** Undefined if no prop can state it. */
  readonly rule?: AclRule;
  /** Undefined for a rule that is written inside its ACL. */
  readonly resource?: Resource;
}

export function aclsIn(network: FoundVpc, ipv6: boolean): Part[] {
  const { survey, canTake, wholeTiers } = network;
  return survey.inVpc('AWS::EC2::NetworkAcl', 'aws_network_acl').flatMap((acl) => {
    const ofAcl = (types: readonly string[]): Resource[] =>
      survey.resources.ofType(...types).filter((each) => survey.linked(each, 'network_acl_id') === acl);
    const [associations, separate] = [ofAcl(ACL_ASSOCIATION), ofAcl(ACL_RULE)];
    const served =
      associations.length > 0
        ? associations.map((each) => survey.linked(each, 'subnet_id'))
        : survey.allLinked(acl, 'subnet_ids');
    const [tier, second] = wholeTiers(served) ?? [];
    const rules = rulesOf(acl, separate);
    const texts = rules.map(({ direction, rule }) => rule && `${direction} ${textOf(rule)}`);
    const canState = !texts.includes(undefined) && distinct(texts).length === texts.length;
    if (!tier || second || !canState || ![acl, ...associations, ...separate].every(canTake)) return [];

    const keyOf = ({ direction, number }: FoundRule): string => `acl-rule/${tier}/${direction}/${number}`;
    const listOf = (direction: Direction): FoundRule[] => rules.filter((each) => each.direction === direction);
    // A tier would stand for its IPv6 ranges too.
    const stated = (direction: Direction): AclRule[] =>
      withTiers(
        listOf(direction).map(({ rule }) => rule!),
        ipv6 ? [] : network.subnets,
      );
    const zoneOf = (association: Resource): string =>
      network.subnets.find(({ resource }) => resource === survey.linked(association, 'subnet_id'))!.zone;
    const inline = rules.filter(({ resource }) => !resource).map((found) => [keyOf(found), importOf(acl, found)]);
    return {
      tiers: {
        [tier]: {
          networkAcl: { inbound: stated('inbound'), outbound: stated('outbound') },
        },
      },
      found: [
        [`network-acl/${tier}`, acl],
        ...rules.map((found) => [keyOf(found), found.resource] as const),
        ...associations.map((each) => [`acl-association/${tier}/${zoneOf(each)}`, each] as const),
      ],
      identities: {
        ...Object.fromEntries(inline),
        ...(associations.length === 0 && { [`network-acl/${tier}`]: { listsSubnets: true } }),
      },
      choices: Object.fromEntries(
        rules.map(({ direction, number, rule }) => [
          CHOICE.aclEntry(`${tier} ${direction}`, textOf(rule!)),
          String(number),
        ]),
      ),
    };
  });
}

/** Rules that are alike, one for each subnet of a tier, become one that names the tier, and so serves its later subnets too. */
function withTiers(rules: readonly AclRule[], subnets: FoundVpc['subnets']): AclRule[] {
  return runsOf(rules).flatMap((run) =>
    run.flatMap((rule): AclRule[] => {
      const { cidr, ...traffic } = rule;
      const tier = subnets.find((subnet) => String(subnet.cidr) === cidr)?.tier;
      const places = subnets
        .filter((subnet) => subnet.tier === tier)
        .map((subnet) => run.findIndex((other) => textOf(other) === textOf({ ...traffic, cidr: String(subnet.cidr) })));
      if (!tier || places.includes(-1)) return [rule];
      return run[Math.min(...places)] === rule ? [{ tier, ...traffic }] : [];
    }),
  );
}

function textOf(rule: AclRule): string {
  return textOfEntry(entriesOf(rule, [])[0]);
}

function importOf(acl: Resource, { direction, number, rule }: FoundRule): Identities[string] {
  const protocol = PROTOCOL_NUMBERS[entriesOf(rule!, [])[0].protocol];
  return {
    type: 'aws_network_acl_rule',
    importId: [acl.props.get('id').text(), number, protocol, direction === 'outbound'].join(':'),
  };
}

/** In the order of their numbers. In a state, an ACL also lists the rules that are resources of their own. */
function rulesOf(acl: Resource, separate: readonly Resource[]): FoundRule[] {
  const read = (props: Value, isOutbound?: boolean, resource?: Resource): FoundRule => ({
    direction: DIRECTIONS[Number(isOutbound)] ?? 'inbound',
    number: props.get('rule_number', 'rule_no').number() ?? 0,
    rule: isOutbound === undefined || !props.get('rule_number', 'rule_no').number() ? undefined : toRule(props),
    resource,
  });
  const all = [
    ...['ingress', 'egress'].flatMap((key) => acl.props.all(key).map((props) => read(props, key === 'egress'))),
    ...separate.map((each) => read(each.props, each.props.get('egress').flag(false), each)),
  ];
  return [...new Map(all.map((each) => [`${each.direction} ${each.number}`, each])).values()].sort(
    (a, b) => a.number - b.number,
  );
}

function toRule(props: Value): AclRule | undefined {
  const stated = props.get('protocol').text()?.toLowerCase();
  const [protocol] =
    Object.entries(PROTOCOL_NUMBERS).find(([name, number]) => [name, String(number)].includes(stated!)) ?? [];
  const [action, cidr] = [
    props.get('rule_action', 'action').text()?.toLowerCase(),
    props.get('cidr_block', 'ipv6_cidr_block').text(),
  ];
  if (!protocol || !action || !cidr) return undefined;
  const common = definedOnly({ cidr, action: action === 'deny' ? ('deny' as const) : undefined });
  if (protocol === 'all') return common;
  if (protocol.startsWith('icmp')) {
    const icmp = props.get('icmp_type_code', 'icmp');
    const isWhole =
      (icmp.absent ? props : icmp).get('type', 'icmp_type').number() === -1 &&
      (protocol === 'icmpv6') === cidr.includes(':');
    return isWhole ? { ...common, protocol: 'icmp' } : undefined;
  }
  const span = props.get('port_range').absent ? props : props.get('port_range');
  const [from, to] = [span.get('from', 'from_port').number(0), span.get('to', 'to_port').number(0)];
  if (from === undefined || to === undefined) return undefined;
  return { ...common, ports: [from === to ? from : `${from}-${to}`], ...(protocol === 'udp' && { protocol }) };
}
