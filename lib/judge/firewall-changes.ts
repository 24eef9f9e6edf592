// What security groups and firewall rules newly let in or shut out, and above all the internet and Google's health checks.
import { Cidr } from '../core/cidr';
import { distinct } from '../core/collections';
import { PROBE_RANGES } from '../model/gce/firewall';
import { ipv4Range, isEverywhere } from '../reach/destination';
import { allowedPorts } from '../reach/filters';
import { type FirewallRule, firewallsIn, rulesFor } from '../reach/firewalls';
import { Ports } from '../reach/ports';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_BACKEND_SERVICE, GCE_FIREWALL, GCE_HEALTH_CHECK, isA } from '../resources/types';
import { admissions } from './admissions';
import type { Outcome } from './consequence';
import { type Change, type Edit, resourceOf } from './deploy';
import { FirewallRules, followsLoadBalancer } from './firewall-rules';
import { openedBy, openedConsumers, UNKNOWN_RULE } from './openings';
import { Sources } from './sources';

const PROBES = ipv4Range(Cidr.parse(PROBE_RANGES[0]));

export function* firewallChanges(edit: Edit): Iterable<Outcome> {
  const [before, after] = [firewallsIn(edit.before), firewallsIn(edit.after)];
  const sources = new Sources(edit);
  yield* openedConsumers(edit, before, after);
  for (const key of distinct([...before.owners, ...after.owners])) {
    const owner = edit.after.at(key);
    const all = [...before.of(key), ...after.of(key)];
    const [first] = edit.changedAmong(all.map(({ resource }) => resource));
    if (!first || (edit.before.at(key) ? !owner : owner)) continue;

    // A rule whose source is unknown would hide what the others do. If both sides have that source, it makes no difference.
    const [had, has] = [before, after].map((side) => new Set(side.of(key).map(({ range }) => range.key)));
    const isOnBothSides = ({ resource, range }: FirewallRule): boolean =>
      !edit.changeOf(resource) || (range.key !== resource.address && had.has(range.key) && has.has(range.key));
    const matters = (rule: FirewallRule): boolean =>
      !followsLoadBalancer(rule, edit) && (!rule.allows || rule.range.form !== 'unknown' || !isOnBothSides(rule));
    const sides = [before.of(key), after.of(key), after.perhapsOf(key)].map((rules) => rules.filter(matters));
    const changed = sides.flat().filter(({ resource }) => edit.changeOf(resource));
    // A rule for one address, such as a load balancer's, has no say in the traffic to any other.
    for (const address of distinct(changed.map((rule) => rule.address))) {
      const forIt = sides.map((rules) => rules.filter((rule) => !rule.address || rule.address === address));
      yield* wholeOwner(owner ?? resourceOf(first), forIt, !address, edit);
    }
    const [old, next] = [before, after].map((side) => side.of(key).filter(({ isOutbound }) => !isOutbound));
    if (!edit.destroys(owner)) yield* new FirewallRules(edit, sources, old, next).changes();
  }
  yield* admissions(edit, sources, before, after);
}

/** `sides` has the old rules of a group or a network, its new ones, and those that may be among the new ones. */
function* wholeOwner(
  subject: Resource,
  sides: readonly (readonly FirewallRule[])[],
  isForEveryAddress: boolean,
  edit: Edit,
): Iterable<Outcome> {
  const all = sides.flat();
  const changedIn = (rules: readonly FirewallRule[]): Change[] =>
    edit.changedAmong(rules.map(({ resource }) => resource));
  let lostForAll = Ports.NONE;
  for (const target of [undefined, ...distinct(all.flatMap(({ targets }) => targets))]) {
    const [old, next, further] = sides.map((rules) => rulesFor(rules, false, target));
    const vms = target ? ` to VMs with "${target}"` : '';
    // What a rule for every VM opens is said once, and not again for each tag.
    const own = changedIn([...old, ...next].filter(({ targets }) => !target || targets.length > 0));
    if (own.length > 0) yield* openedBy(old, next, { subject, causes: own }, vms);

    const causes = changedIn([...old, ...next]);
    if (causes.length === 0 || !isA(all[0].resource, GCE_FIREWALL)) continue;
    // A rule that now names an address still lets in the probes that go there.
    const narrowed = new Set(old.filter((rule) => isForEveryAddress && isNarrowed(rule, edit)));
    const probed = old.filter((rule) => !narrowed.has(rule) && (isForEveryAddress || rule.address));
    const lost = lostProbePorts(probed, [...next, ...further], edit)?.without(lostForAll);
    if (!target && lost) lostForAll = lost;
    if (!lost) yield { id: 'traffic-cut', about: subject, reason: UNKNOWN_RULE, causes };
    else if (lost.size > 0) {
      yield {
        id: 'traffic-cut',
        severity: 'warning',
        subject,
        causes,
        effect: `no longer lets Google's health checks in${vms} on ${lost}, so load balancers take those backends for unhealthy`,
        consumers: servicesProbedOn(lost, edit.after),
        fix: `Keep a rule that allows TCP from ${PROBE_RANGES.join(' and ')}`,
      };
    }
  }
}

function isNarrowed({ resource }: FirewallRule, edit: Edit): boolean {
  const change = edit.changeOf(resource);
  return change?.after !== undefined && change.fields.includes('destination_ranges');
}

/** Undefined if it is unknown. */
function lostProbePorts(old: readonly FirewallRule[], next: readonly FirewallRule[], edit: Edit): Ports | undefined {
  // A rule for everyone lets the probes in too, but closing it does not show that anything was probed.
  const from = allowedPorts(
    old.filter(({ range, allows }) => !allows || !isEverywhere(range)),
    PROBES,
  );
  const to = allowedPorts(next, PROBES);
  // A check with no port of its own probes whichever its backends serve.
  const wasAnyPort = edit.before.ofType(...GCE_HEALTH_CHECK).some((check) => !portOf(check) && edit.changeOf(check));
  const noLongerProbed = (wasAnyPort ? Ports.ALL : probedPorts(edit.before)).without(probedPorts(edit.after));
  return from && to && from.without(to).without(noLongerProbed);
}

function portOf(check: Resource | undefined): Ports | undefined {
  const keys = ['tcp', 'http', 'https', 'http2', 'ssl', 'grpc'].map((protocol) => `${protocol}_health_check`);
  const port = check?.props
    .get(...keys)
    .get('port')
    .number();
  return port ? Ports.between(port) : undefined;
}

function probedPorts(resources: Resources): Ports {
  return resources.ofType(...GCE_HEALTH_CHECK).reduce((all, check) => all.or(portOf(check) ?? Ports.NONE), Ports.NONE);
}

function servicesProbedOn(ports: Ports, resources: Resources): Resource[] {
  return resources
    .ofType(...GCE_BACKEND_SERVICE)
    .filter((service) =>
      service.props
        .all('health_checks')
        .some((check) => (portOf(resources.find(check, service, ...GCE_HEALTH_CHECK)) ?? ports).and(ports).size > 0),
    );
}
