// What each of GCE's inbound firewall rules admits before a deploy and after it.
import { Cidr } from '../core/cidr';
import { distinct, groupBy } from '../core/collections';
import { listOf } from '../core/input';
import { PROBE_RANGES } from '../model/gce/firewall';
import { type Destination, ipv4Range } from '../reach/destination';
import type { FirewallRule } from '../reach/firewalls';
import { Ports } from '../reach/ports';
import type { Resource } from '../resources/resource';
import { GCE_FIREWALL, GCE_FORWARDING_RULE, isA } from '../resources/types';
import { type Consequence, warn } from './consequence';
import { type Change, type Edit, resourceOf } from './deploy';
import { fateOf, fixFor } from './losses';
import { outside, type Sources } from './sources';

const PROBES = PROBE_RANGES.map((range) => ipv4Range(Cidr.parse(range)));

type Rules = readonly FirewallRule[];

/** The inbound rules of one network. */
export class FirewallRules {
  private readonly byResource: readonly Map<string, FirewallRule[]>[];

  constructor(
    private readonly edit: Edit,
    private readonly sources: Sources,
    private readonly before: Rules,
    private readonly after: Rules,
  ) {
    this.byResource = [before, after].map((rules) => groupBy(rules, ({ resource }) => resource.address));
  }

  public *changes(): Iterable<Consequence> {
    const all = [...this.before, ...this.after].map(({ resource }) => resource);
    for (const change of this.edit.changedAmong(all.filter((each) => isA(each, GCE_FIREWALL)))) {
      const [old, next] = this.byResource.map((rules) => rules.get(resourceOf(change).address) ?? []);
      const [rule] = [...old, ...next];
      if (followsLoadBalancer(rule, this.edit)) continue;
      if (!rule.allows) yield* this.denial(change, rule);
      else if (old.length === 0) yield* this.addition(change, next);
      else if (next.length === 0) yield* this.removal(change, old);
      else yield* this.update(change, old, next);
    }
  }

  /** A rule for tags that no rule has had is taken to come with new VMs. */
  private *addition(change: Change, next: Rules): Iterable<Consequence> {
    const [{ targets }] = next;
    const isForOld = this.before.some((old) => old.targets.some((tag) => targets.includes(tag)));
    if (targets.length > 0 && this.before.length > 0 && !isForOld) return;
    yield* this.sources.tell(change.after!, this.gained([], next), [], [change]);
  }

  private *removal(change: Change, old: Rules): Iterable<Consequence> {
    if (this.lost(old, []).length === 0) return;
    const fate = change.action === 'delete' ? fateOf(change) : 'no longer applies';
    const effect = `${fate}, so the traffic that it allows is dropped`;
    const id = change.action === 'delete' ? 'resource-removed' : 'traffic-cut';
    yield { ...warn(id, resourceOf(change), effect, [change]), topic: 'firewall', fix: fixFor(change, this.edit) };
  }

  private *update(change: Change, old: Rules, next: Rules): Iterable<Consequence> {
    const subject = change.after!;
    const tell = (id: Consequence['id'], effect: string): Consequence => ({
      ...warn(id, subject, effect, [change]),
      topic: effect,
    });
    if (change.action === 'replace' && !change.deletesLast) {
      const effect = `${fateOf(change)}, so the traffic that it allows is dropped for a moment`;
      yield tell('resource-removed', effect);
    }
    yield* this.sources.tell(subject, this.gained(old, next), this.lost(old, next), [change]);

    const [had, has] = [old[0].targets, next[0].targets];
    const whom = (tags: readonly string[], others: readonly string[]): string | undefined => {
      const only = tags.filter((tag) => !others.includes(tag));
      if (others.length === 0) return undefined;
      return tags.length === 0 ? 'all other VMs' : only.length > 0 ? `VMs with the tag ${listOf(only)}` : undefined;
    };
    const [losers, gainers] = [whom(had, has), whom(has, had)];
    if (losers) yield tell('traffic-cut', `changes its targets, so running ${losers} lose the traffic that it allows`);
    if (gainers) yield tell('traffic-opened', `now lets its traffic in to ${gainers}`);

    // The probes' rule follows the health check, and firewall-changes.ts sees whether the two still agree.
    const closed = isForProbes(old) ? Ports.NONE : portsOnlyIn(old, next);
    if (closed.size > 0)
      yield warn('traffic-cut', subject, `no longer admits ${closed}`, [change, ...this.frontsThatGo(old[0])]);
    if (!old[0].address && next[0].address) {
      const fix =
        "If anything reaches the backends' own addresses through it, first give that a firewall rule of your own";
      yield { ...tell('traffic-cut', 'now admits traffic only to the address of its load balancer'), fix };
    }
  }

  /** A rule that denies traffic to one address keeps the network's wider rules from it. */
  private *denial(change: Change, { address }: FirewallRule): Iterable<Consequence> {
    if (!address) return;
    const isOthers = 'whatever another rule does, such as nodes and pods';
    if (change.action === 'delete')
      yield warn('traffic-opened', change.before!, `is deleted, so its load balancer now admits ${isOthers}`, [change]);
    if (change.action !== 'add') return;

    const own = this.after.filter((rule) => rule.allows && rule.address === address);
    const ports = own.reduce((all, rule) => all.or(rule.ports ?? Ports.ALL), Ports.NONE);
    const wider = this.before.filter(
      (rule) => rule.allows && !namesDestinations(rule) && (rule.ports ?? Ports.ALL).and(ports).size > 0,
    );
    const shutOut = this.sources.lost(rangesOf(wider), rangesOf(own));
    // With no wider rule here, others manage the firewall.
    if (wider.length > 0 && shutOut.length === 0) return;
    const effect = `has its load balancer admit only its own sources, and no longer ${isOthers}`;
    const fix = `To keep those, add ${this.sources.list(shutOut) || 'their ranges'} to its sources`;
    yield { ...warn('traffic-cut', change.after!, effect, [change]), fix };
  }

  /** The forwarding rules that a firewall rule may be for, and that the deploy destroys. */
  private frontsThatGo(rule: FirewallRule): Change[] {
    const { edit } = this;
    const address = edit.before.at(rule.address);
    const proxies = namesDestinations(rule) ? edit.before.ofType(...GCE_FORWARDING_RULE) : [];
    const fronts = address ? edit.usersOf(address) : proxies.filter(({ props }) => !props.get('target').absent);
    return edit.changedAmong(fronts.filter((each) => isA(each, GCE_FORWARDING_RULE) && edit.destroys(each)));
  }

  private gained(old: Rules, next: Rules): Destination[] {
    const admitted = [...rangesOf(old), ...PROBES, ...admittedAnyway(next, this.before)];
    return this.sources.gained(admitted, rangesOf(next));
  }

  private lost(old: Rules, next: Rules): Destination[] {
    return this.sources.lost(rangesOf(old), [...rangesOf(next), ...admittedAnyway(old, this.after)]);
  }
}

/** Whether a rule comes or goes with a load balancer, so that it changes nothing that is there on both sides. */
export function followsLoadBalancer(rule: FirewallRule, edit: Edit): boolean {
  const action = edit.changeOf(rule.resource)?.action;
  if (action === undefined || action === 'change') return false;
  const address = edit.after.at(rule.address) ?? edit.before.at(rule.address);
  if (address) return !edit.keeps(address);
  // A proxy calls its backends' own addresses, so its rules cannot name it.
  const mayBeForProxy = namesDestinations(rule) || isForProbes([rule]);
  return mayBeForProxy && edit.actionsOn(GCE_FORWARDING_RULE).has(action);
}

function namesDestinations({ resource }: { readonly resource: Resource }): boolean {
  return !resource.props.get('destination_ranges').absent;
}

function isForProbes(rules: Rules): boolean {
  return outside(rangesOf(rules), PROBES).length === 0;
}

function rangesOf(rules: Rules): Destination[] {
  return distinct(rules.map(({ range }) => range));
}

function portsOnlyIn(rules: Rules, others: Rules): Ports {
  const leftOf = ({ protocol, ports = Ports.NONE }: FirewallRule): Ports =>
    others
      .filter((other) => other.protocol === protocol || other.protocol === 'all')
      .reduce((left, other) => left.without(other.ports ?? Ports.ALL), ports);
  return rules.reduce((all, rule) => all.or(leftOf(rule)), Ports.NONE);
}

/** The sources that other rules let in to all the VMs and ports of `rules`, which are those of one resource. */
function admittedAnyway(rules: Rules, all: Rules): Destination[] {
  const [{ resource, address, targets }] = rules;
  const denial = all.find((each) => !each.allows && address !== undefined && each.address === address);
  const covers = (other: FirewallRule): boolean =>
    other.allows === true &&
    other.resource.address !== resource.address &&
    other.order < (denial?.order ?? Infinity) &&
    (other.address === undefined || other.address === address) &&
    (other.targets.length === 0 || (targets.length > 0 && targets.every((tag) => other.targets.includes(tag)))) &&
    portsOnlyIn(rules, [other]).size === 0;
  return rangesOf(all.filter(covers));
}
