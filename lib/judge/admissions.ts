// Whom the security groups of a load balancer or an endpoint admit, and on which ports.
import { distinct } from '../core/collections';
import { type Destination, fit } from '../reach/destination';
import type { FirewallRule } from '../reach/firewalls';
import { Ports } from '../reach/ports';
import { type Members, membersBy } from '../resources/members';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { ENDPOINT, isA, LISTENER, LOAD_BALANCER, SECURITY_GROUP } from '../resources/types';
import { type Consequence, warn } from './consequence';
import type { Edit } from './deploy';
import type { Sources } from './sources';

const HTTPS = Ports.between(443);

export function* admissions(
  edit: Edit,
  sources: Sources,
  before: Members<FirewallRule>,
  after: Members<FirewallRule>,
): Iterable<Consequence> {
  const listeners = [edit.before, edit.after].map((side) => membersBy(side, LISTENER, 'load_balancer_arn'));
  const told = new Set<string>();
  for (const next of edit.after.ofType(...LOAD_BALANCER, ...ENDPOINT)) {
    const old = edit.before.at(next.address);
    if (!old) continue;
    const [had, has] = [groupsOf(old, edit.before), groupsOf(next, edit.after)];
    // The rules of a group that is made elsewhere cannot all be seen.
    if ([had, has].some((groups) => groups.length === 0 || groups.includes(undefined))) continue;
    const [oldKeys, newKeys] = [had, has].map((groups) => groups.map((group) => group!.address));
    // Many endpoints share one group.
    const key = `${oldKeys} ${newKeys} ${isA(next, ENDPOINT) || next.address}`;
    if (told.has(key)) continue;
    told.add(key);

    const [from, to] = [oldKeys.flatMap((each) => before.of(each)), newKeys.flatMap((each) => after.of(each))];
    const isSameGroup = newKeys.length === 1 && String(oldKeys) === String(newKeys);
    const subject = isSameGroup ? has[0]! : next;
    const causes = edit.changedAmong([subject, ...[...from, ...to].map(({ resource }) => resource)]);
    if (causes.length === 0) continue;
    const [oldSources, newSources] = [from, to].map((rules) => rules.map(({ range }) => range));
    const [gained, lost] = [sources.gained(oldSources, newSources), sources.lost(oldSources, newSources)];
    yield* sources.tell(subject, gained, lost, causes);

    // A port that comes or goes with its listener is told with that.
    const [was, is] = listeners.map((side) => portsOf(side.of(next.address)));
    const served = isA(next, ENDPOINT) ? HTTPS : was.and(is);
    for (const [id, effect, some, others] of [
      ['traffic-opened', 'now admits', to, from],
      ['traffic-cut', 'no longer admits', from, to],
    ] as const) {
      for (const rule of some) {
        const ports = portsOnlyIn(rule, others).and(served);
        const ending = `on ${ports.of(rule.protocol === 'udp' ? 'UDP' : 'TCP')}`;
        if (ports.size > 0) yield { ...warn(id, subject, effect, causes), object: sources.list([rule.range]), ending };
      }
    }
  }
}

function groupsOf(member: Resource, resources: Resources): (Resource | undefined)[] {
  const ids = member.props.get('security_groups', 'security_group_ids').list();
  return distinct(ids.map((id) => resources.find(id, member, ...SECURITY_GROUP)));
}

function portsOf(listeners: readonly Resource[]): Ports {
  const ports = listeners.flatMap(({ props }) => props.get('port').number() ?? []);
  return ports.reduce((all, port) => all.or(Ports.between(port)), Ports.NONE);
}

/** None for a source that the others lack altogether, since that is told for all ports at once. */
function portsOnlyIn(rule: FirewallRule, others: readonly FirewallRule[]): Ports {
  const overlaps = (other: Destination): boolean => (fit(other, rule.range) ?? fit(rule.range, other)) !== undefined;
  const rivals = others.filter(({ range }) => overlaps(range));
  if (rivals.length === 0 || !rule.ports || !['tcp', 'udp', 'all'].includes(rule.protocol!)) return Ports.NONE;
  return rivals
    .filter(({ protocol }) => [rule.protocol, 'all', undefined].includes(protocol) || rule.protocol === 'all')
    .reduce((left, { ports = Ports.ALL }) => left.without(ports), rule.ports);
}
