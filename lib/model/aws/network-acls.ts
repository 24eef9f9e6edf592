// The network ACLs of a network's tiers, and the traffic that they would drop although their rules mean to allow it.
import { Cidr } from '../../core/cidr';
import { distinct, groupBy } from '../../core/collections';
import { type Finding, refuseAt, warning, warningAt } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Adopted, Identity } from '../adoption';
import type { Choices } from '../choices';
import { namesIn, refTo, type ResourceList, textOf } from '../resources';
import { numberEntries } from './acl-numbers';
import {
  type AclEntry,
  type AclsByTier,
  type Direction,
  DIRECTIONS,
  entriesOf,
  LAST_PORT,
  type NetworkAcl,
  textOfEntry,
} from './acl-rules';
import { linksOf, type NetworkSubnet, type VpcFacts } from './network';
import type { AwsTier } from './options';
import { ANY_IPV4, type AwsResource, type Port } from './resources';

/** AWS allows at most 40 in a direction for each IP version. */
const MOST_ENTRIES = 80;
/** The ends of the span of ports that Linux opens connections from, and of that of a load balancer. */
const LINUX_PORTS = [32_768, 60_999];
const BALANCER_PORTS = [1024, LAST_PORT];
const REPLY_PORTS = `ports: ["1024-${LAST_PORT}"]`;
/** It stands for any host on the internet. */
const INTERNET_HOST = '1.0.0.0/32';

export function addNetworkAcls(
  resources: ResourceList<AwsResource>,
  tiers: readonly AwsTier[] = [],
  subnets: readonly NetworkSubnet[],
  vpc: VpcFacts,
  choices: Choices,
  adopted?: Adopted,
): AclsByTier {
  const acls = tiers.flatMap(({ name: tier, networkAcl }, index) => {
    const own = subnets.filter((subnet) => subnet.tier === tier);
    if (!networkAcl && adopted) joinAdoptedAcl(resources, own, adopted);
    if (!networkAcl || own.length === 0) return [];
    const [name] = namesIn(own[0].link);
    const listsSubnets = adopted?.identities[refTo('network-acl', name).ref]?.listsSubnets;
    const acl = resources.add([name], { kind: 'network-acl', vpc: vpc.link, subnets: listsSubnets && linksOf(own) });

    const entries = toEntries(networkAcl, subnets, index);
    const rules = DIRECTIONS.flatMap((direction) =>
      numberEntries(`${name} ${direction}`, entries[direction], choices).map((number, place) =>
        resources.add([name, direction, String(number)], {
          kind: 'acl-rule',
          acl,
          direction,
          number,
          ...entries[direction][place],
        }),
      ),
    );
    // An ACL with no rules yet drops everything.
    for (const { link } of listsSubnets ? [] : own)
      resources.add(namesIn(link), { kind: 'acl-association', acl, subnet: link, dependsOn: rules });
    return [[tier, entries]];
  });
  return Object.fromEntries(acls);
}

/** A new subnet gets the ACL that its tier was found with, if that stays the user's. */
function joinAdoptedAcl(
  resources: ResourceList<AwsResource>,
  tier: readonly NetworkSubnet[],
  { identities }: Adopted,
): void {
  const identityOf = ({ link }: NetworkSubnet): Identity | undefined => identities[textOf(link)];
  const acl = tier.map((subnet) => identityOf(subnet)?.foreignAcl).find(Boolean);
  for (const { link } of acl ? tier.filter((subnet) => !identityOf(subnet)) : [])
    resources.add(namesIn(link), { kind: 'acl-association', acl: acl!, subnet: link });
}

/** An entry that repeats an earlier one could never match, so it is left out. */
function toEntries(acl: NetworkAcl, subnets: readonly NetworkSubnet[], tierIndex: number): AclsByTier[string] {
  const [inbound, outbound] = DIRECTIONS.map((direction) => {
    const all = acl[direction].flatMap((rule) => entriesOf(rule, subnets));
    const entries = [...new Map(all.map((entry) => [textOfEntry(entry), entry])).values()];
    if (entries.length > MOST_ENTRIES)
      refuseAt(
        ['tiers', tierIndex, 'networkAcl', direction],
        'limit',
        `needs ${entries.length} entries, one for each subnet and each span of ports, and AWS allows at most ${MOST_ENTRIES / 2} for each IP version`,
        'give fewer and wider ranges and spans',
      );
    return entries;
  });
  return { inbound, outbound };
}

/** Whether the first of a list's entries that matches allows this traffic, to or from the first address of `range`. */
function allows(entries: readonly AclEntry[] | undefined, range: string, { protocol, port }: Port): boolean {
  if (!entries) return true;
  const host = new Cidr(Cidr.parse(range === ANY_IPV4 ? INTERNET_HOST : range).start, 32);
  const matches = ({ cidr, protocol: own, ports: [from, to] = [0, LAST_PORT] }: AclEntry): boolean =>
    cidr !== undefined &&
    Cidr.parse(cidr).contains(host) &&
    [protocol, 'all'].includes(own) &&
    from <= port &&
    port <= to;
  return entries.find(matches)?.action === 'allow';
}

/** Warns of each rule that lets connections through, whose replies its own ACL drops. */
export function droppedReplies(
  tiers: readonly AwsTier[] = [],
  subnets: readonly NetworkSubnet[],
  acls: AclsByTier,
): Finding[] {
  return tiers.flatMap(({ name, type, networkAcl }, tierIndex) =>
    DIRECTIONS.flatMap((direction) => {
      const back = direction === 'inbound' ? 'outbound' : 'inbound';
      const dropsReplies = ({ action, protocol, ports: [from, to] = [0, LAST_PORT], cidr }: AclEntry): boolean => {
        // A rule that has those ports may itself be for replies, unless it lets a tier with egress call the internet.
        const isForReplies =
          to >= LINUX_PORTS[1] && !(from === 0 && direction === 'outbound' && cidr === ANY_IPV4 && type !== 'isolated');
        if (action === 'deny' || cidr === undefined || protocol.startsWith('icmp') || isForReplies) return false;
        return !LINUX_PORTS.every((port) =>
          allows(acls[name][back], cidr, { protocol: protocol === 'udp' ? 'udp' : 'tcp', port }),
        );
      };
      return (networkAcl?.[direction] ?? []).flatMap((rule, index) => {
        if (!Object.hasOwn(acls, name) || !entriesOf(rule, subnets).some(dropsReplies)) return [];
        const peer = rule.tier ? `tier: "${rule.tier}"` : `cidr: "${rule.cidr}"`;
        return warningAt(
          ['tiers', tierIndex, 'networkAcl', direction, index],
          'acl-drops-replies',
          `lets connections ${direction === 'inbound' ? 'in' : 'out'}, but the ACL drops their replies`,
          `add { ${peer}, ${rule.protocol === 'udp' ? 'protocol: "udp", ' : ''}${REPLY_PORTS} } to ${back}, before any rule that denies them`,
        );
      });
    }),
  );
}

/** Any of `hosts` may have the targets, so this warns only if the ACLs keep the load balancer from every tier of them. */
export function droppedHealthChecks(
  acls: AclsByTier = {},
  balancer: readonly NetworkSubnet[],
  hosts: readonly NetworkSubnet[],
  ports: readonly number[],
): Finding[] {
  const aclOf = ({ tier }: NetworkSubnet): AclsByTier[string] | undefined =>
    Object.hasOwn(acls, tier) ? acls[tier] : undefined;
  const lacks = (
    own: NetworkSubnet,
    direction: Direction,
    peer: NetworkSubnet,
    wanted: readonly number[],
    text: string,
  ): string[] =>
    wanted.every((port) => allows(aclOf(own)?.[direction], peer.cidr!, { protocol: 'tcp', port }))
      ? []
      : [`{ tier: "${peer.tier}", ${text} } to ${direction} of tier "${own.tier}"`];
  const probed = `ports: [${ports.join(', ')}]`;
  // An ACL does not see the traffic inside one subnet.
  const missing = (from: NetworkSubnet, to: NetworkSubnet): string[] =>
    from === to
      ? []
      : [
          ...lacks(from, 'outbound', to, ports, probed),
          ...lacks(to, 'inbound', from, ports, probed),
          ...lacks(to, 'outbound', from, BALANCER_PORTS, REPLY_PORTS),
          ...lacks(from, 'inbound', to, BALANCER_PORTS, REPLY_PORTS),
        ];
  const byTier = [...groupBy(hosts, ({ tier }) => tier).values()].map((targets) =>
    distinct(balancer.flatMap((from) => targets.flatMap((to) => missing(from, to)))),
  );
  if (byTier.length === 0 || byTier.some((rules) => rules.length === 0)) return [];
  return [
    warning(
      'acl-drops-health-checks',
      `a network ACL drops its health checks of tier "${hosts[0].tier}", or their replies`,
      `add ${listOf(byTier[0])}`,
    ),
  ];
}
