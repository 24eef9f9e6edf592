// Security groups and firewall rules that newly let the internet in, or that shut out Google's health checks.
import { Cidr } from '../core/cidr';
import { distinct } from '../core/collections';
import { PROBE_RANGES } from '../model/gce/firewall';
import { ipv4Range, isEverywhere } from '../reach/destination';
import { allowedPorts } from '../reach/filters';
import { type FirewallRule, firewallsIn, rulesFor } from '../reach/firewalls';
import { Ports } from '../reach/ports';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_FIREWALL, GCE_HEALTH_CHECK, isA } from '../resources/types';
import type { Outcome } from './consequence';
import { type Change, type Edit, resourceOf } from './deploy';
import { openedBy, openedConsumers } from './openings';

const PROBES = ipv4Range(Cidr.parse(PROBE_RANGES[0]));

export function* firewallChanges(edit: Edit): Iterable<Outcome> {
  const [before, after] = [firewallsIn(edit.before), firewallsIn(edit.after)];
  yield* openedConsumers(edit, before, after);
  for (const key of distinct([...before.owners, ...after.owners])) {
    const owner = edit.after.at(key);
    const all = [...before.of(key), ...after.of(key)];
    const [first] = edit.changedAmong(all.map(({ resource }) => resource));
    if (!first || (edit.before.at(key) ? !owner : owner)) continue;

    const subject = owner ?? resourceOf(first);
    // A rule whose source is unknown would hide what the others do. If it stays as it is, it makes no difference.
    const matters = ({ resource, allows, range }: FirewallRule): boolean =>
      !allows || range.form !== 'unknown' || edit.changeOf(resource) !== undefined;
    const [oldRules, newRules, perhaps] = [before.of(key), after.of(key), after.perhapsOf(key)].map((rules) =>
      rules.filter(matters),
    );
    const changedIn = (rules: readonly FirewallRule[]): Change[] =>
      edit.changedAmong(rules.map(({ resource }) => resource));
    let lostForAll = Ports.NONE;
    for (const target of [undefined, ...distinct(all.flatMap(({ targets }) => targets))]) {
      const [old, next, further] = [oldRules, newRules, perhaps].map((rules) => rulesFor(rules, false, target));
      const vms = target ? ` to VMs with "${target}"` : '';
      // What a rule for every VM opens is said once, and not again for each tag.
      const own = changedIn([...old, ...next].filter(({ targets }) => !target || targets.length > 0));
      if (own.length > 0) yield* openedBy(old, next, { subject, causes: own }, vms);

      const causes = changedIn([...old, ...next]);
      if (causes.length === 0 || !isA(all[0].resource, GCE_FIREWALL)) continue;
      const lost = lostProbePorts(old, [...next, ...further], edit)?.without(lostForAll);
      if (!target && lost) lostForAll = lost;
      if (!lost) yield { id: 'traffic-cut', about: subject, reason: 'one of its rules has a value that is unknown' };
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
}

/** Undefined if it is unknown. */
function lostProbePorts(old: readonly FirewallRule[], next: readonly FirewallRule[], edit: Edit): Ports | undefined {
  // A rule for everyone lets the probes in too, but closing it does not show that anything was probed.
  const from = allowedPorts(
    old.filter(({ range, allows }) => !allows || !isEverywhere(range)),
    PROBES,
  );
  const to = allowedPorts(next, PROBES);
  const noLongerProbed = probedPorts(edit.before).without(probedPorts(edit.after));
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
    .ofType('google_compute_backend_service', 'google_compute_region_backend_service')
    .filter((service) =>
      service.props
        .all('health_checks')
        .some((check) => (portOf(resources.find(check, service, ...GCE_HEALTH_CHECK)) ?? ports).and(ports).size > 0),
    );
}
