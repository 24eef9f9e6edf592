// What newly lets the whole internet in: a firewall rule, a security group, or a cluster's own endpoint.
import { distinct } from '../core/collections';
import { EVERYWHERE, EVERYWHERE_IPV6, isEverywhere } from '../reach/destination';
import { allowedPorts } from '../reach/filters';
import type { FirewallRule } from '../reach/firewalls';
import { consumerKind, settingsOf } from '../resources/consumers';
import type { Members } from '../resources/members';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { EKS_CLUSTER, isA, SECURITY_GROUP } from '../resources/types';
import type { Consequence, Outcome } from './consequence';
import type { Edit } from './deploy';

export const UNKNOWN_RULE = 'one of its rules has a value that is unknown';

const OPENED = {
  id: 'traffic-opened',
  severity: 'warning',
  fix: 'If that is not meant, name the sources that need it',
} as const;

/** `whom` says to which of the subject's hosts, if not to all. */
export function* openedBy(
  old: readonly FirewallRule[],
  next: readonly FirewallRule[],
  { subject, causes }: Pick<Consequence, 'subject' | 'causes'>,
  whom = '',
): Iterable<Outcome> {
  const common = { ...OPENED, subject, causes, effect: `now lets the whole internet in${whom} on` };
  // The CDK gives a database's port as an attribute.
  const hasUnknownPort = (rules: readonly FirewallRule[]): boolean =>
    rules.some(({ range, allows, ports }) => allows && !ports && isEverywhere(range));
  if (hasUnknownPort(next) && !hasUnknownPort(old))
    return yield { ...common, object: 'a port that is known only at the deploy' };

  for (const protocol of ['tcp', 'udp'] as const) {
    const [from, to] = [old, next].map((rules) => {
      const [ipv4, ipv6] = [EVERYWHERE, EVERYWHERE_IPV6].map((source) => allowedPorts(rules, source, protocol));
      return ipv4 && ipv6 && ipv4.or(ipv6);
    });
    if (!from || !to) yield { id: OPENED.id, about: subject, reason: UNKNOWN_RULE, causes };
    else if (to.without(from).size > 0) yield { ...common, object: to.without(from).of(protocol.toUpperCase()) };
  }
}

/** The consumers that stay, and get other security groups or a public endpoint. */
export function* openedConsumers(
  edit: Edit,
  before: Members<FirewallRule>,
  after: Members<FirewallRule>,
): Iterable<Outcome> {
  const groupsOf = (consumer: Resource, resources: Resources): string[] =>
    resources.usedBy(consumer).flatMap((used) => (isA(used, SECURITY_GROUP) ? used.address : []));
  for (const change of edit.changes) {
    const { before: old, after: next } = change;
    if (!old || !next || !consumerKind(next)) continue;
    const facts = { subject: next, causes: [change] };
    const [had, has] = [groupsOf(old, edit.before), groupsOf(next, edit.after)];
    const gained = distinct(has).filter((group) => !had.includes(group));
    if (gained.length > 0)
      yield* openedBy(
        had.flatMap((group) => before.of(group)),
        gained.flatMap((group) => after.of(group)),
        facts,
      );
    if (isA(next, EKS_CLUSTER) && isApiOpen(old) === false && isApiOpen(next))
      yield { ...OPENED, ...facts, effect: 'now lets the whole internet reach its API' };
  }
}

function isApiOpen(cluster: Resource): boolean | undefined {
  const settings = settingsOf(cluster).get('resources_vpc_config', 'vpc_config');
  const sources = settings.all('public_access_cidrs').map((each) => each.text());
  const isForAll =
    sources.length === 0 || sources.includes(EVERYWHERE.key) || (sources.includes(undefined) ? undefined : false);
  return settings.get('endpoint_public_access').flag(true) && isForAll;
}
