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
import { type Edit, resourceOf } from './deploy';
import { openedBy, openedConsumers } from './openings';

const PROBES = ipv4Range(Cidr.parse(PROBE_RANGES[0]));

export function* firewallChanges(edit: Edit): Iterable<Outcome> {
  const [before, after] = [firewallsIn(edit.before), firewallsIn(edit.after)];
  yield* openedConsumers(edit, before, after);
  for (const key of distinct([...before.owners, ...after.owners])) {
    const owner = edit.after.at(key);
    const all = [...before.of(key), ...after.of(key)];
    const causes = edit.changedAmong(all.map(({ resource }) => resource));
    if (causes.length === 0 || (edit.before.at(key) ? !owner : owner)) continue;

    const subject = owner ?? resourceOf(causes[0]);
    const [oldRules, newRules] = [before.of(key), [...after.of(key), ...after.perhapsOf(key)]];
    for (const target of [undefined, ...distinct(all.flatMap(({ targets }) => targets))]) {
      const [old, next] = [rulesFor(oldRules, false, target), rulesFor(newRules, false, target)];
      const own = edit.changedAmong(
        [...old, ...next].filter(({ targets }) => !target || targets.length > 0).map(({ resource }) => resource),
      );
      if (own.length === 0) continue;
      const vms = target ? ` to VMs with "${target}"` : '';
      const common = { severity: 'warning', subject, causes: own } as const;

      yield* openedBy(old, rulesFor(after.of(key), false, target), common, vms);
      if (!isA(all[0].resource, GCE_FIREWALL)) continue;
      const lost = lostProbePorts(old, next, edit);
      if (!lost) yield { id: 'traffic-cut', about: subject, reason: 'one of its rules has a value that is unknown' };
      else if (lost.size > 0) {
        yield {
          ...common,
          id: 'traffic-cut',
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
