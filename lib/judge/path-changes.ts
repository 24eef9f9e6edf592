// How the path from one subnet to one destination differs after a deploy.
import { type Destination, isEverywhere, isOnInternet } from '../reach/destination';
import { Ports } from '../reach/ports';
import { isOpen, type NetworkPath, type SubnetReach, udpPorts } from '../reach/reach';
import type { Consequence } from './consequence';
import type { Sameness } from './sameness';

/** With no `effect`, it is a difference that could not be judged. */
export type Difference = Pick<Consequence, 'id'> &
  Partial<Pick<Consequence, 'effect' | 'object' | 'ending' | 'reason'>>;

export const LOSES = 'can no longer reach';

const CUT = 'traffic-cut';
/** A rule for this many ports or fewer is there for those ports. A wider one is there for replies, or for everything. */
const FEW = 100;
const SERVICE_PORTS = Ports.between(0, 1023);
/** Every cluster uses this one. */
const HTTPS = Ports.between(443);

export function losses(
  to: Destination,
  old: NetworkPath,
  next: NetworkPath,
  same: (a: unknown, b: unknown) => Sameness,
): Difference[] {
  if (old.end === 'nowhere') return [];
  if (old.end === 'unknown' || next.end === 'unknown') return [{ id: CUT }];
  if (isOpen(old) && !isOpen(next)) return [{ id: CUT, effect: LOSES, object: to.name, reason: next.obstacle }];
  if (old.exit?.kind === 'gateway' && next.end === 'local')
    return [{ id: CUT, effect: LOSES, object: to.name, reason: 'those addresses become a range of its own VPC' }];
  return [...lostPorts(to, old, next), ...(isOpen(old) ? otherExit(to, old, next, same) : [])];
}

/** A rule for many ports does not tell which of them are in use, so the loss of some cannot be judged. */
function lostPorts(to: Destination, old: NetworkPath, next: NetworkPath): Difference[] {
  return (['outbound', 'inbound'] as const).flatMap((direction): Difference[] => {
    const [before, after] = [old[direction], next[direction]];
    const lost = before.without(after);
    if (lost.size === 0) return [];
    const used = before.inSpansOfAtMost(FEW).or(direction === 'outbound' || isOnInternet(to) ? HTTPS : Ports.NONE);
    if (after.size > 0 && lost.and(used).size === 0) return [{ id: CUT }];
    const effect = direction === 'outbound' ? LOSES : 'can no longer be reached from';
    return [
      {
        id: CUT,
        effect,
        object: to.name,
        ending: after.size > 0 ? `on ${lost}` : undefined,
        reason: next.obstacle === old.obstacle ? undefined : next.obstacle,
      },
    ];
  });
}

function otherExit(
  to: Destination,
  { exit: old }: NetworkPath,
  { exit: next }: NetworkPath,
  same: (a: unknown, b: unknown) => Sameness,
): Difference[] {
  if (!old || !next) return [];
  const isSame = old.kind === next.kind && same(old.ids, next.ids);
  // A NAT that only gives up some of its addresses has no new one.
  const isSubset = next.ids.length > 0 && next.ids.every((id) => old.ids.some((each) => same(each, id)));
  if (isSame || isSubset) return [];
  if (isSame === undefined) return [{ id: CUT }];
  if (!isOnInternet(to) || old.kind === 'gateway' || next.kind === 'gateway') {
    const move = old.name === next.name ? `to a new ${next.name}` : `from ${old.name} to ${next.name}`;
    const ending = `by a route that takes that traffic ${move}, so its open connections are cut, and allow lists may need a new address`;
    return [{ id: CUT, effect: 'now reaches', object: to.name, ending }];
  }
  const change = old.name === next.name ? `, as ${old.name} is replaced` : `: ${next.name} in place of ${old.name}`;
  return [{ id: 'address-changed', effect: `reaches ${to.name} from another address${change}` }];
}

export function openings(
  to: Destination,
  old: NetworkPath,
  next: NetworkPath,
  from: SubnetReach,
  into: SubnetReach,
): Difference[] {
  const id = 'traffic-opened';
  // A new route to a private range opens nothing by itself, but an ACL on the way that lets more through does.
  if (!isOnInternet(to) && isNewRoute(old, next, from, into)) return [];
  if (isEverywhere(to) && to.form === 'ipv4' && into.isPublic !== from.isPublic && !from.isPublic) {
    if (into.isPublic === false) return [];
    const isCertain = into.isPublic && from.isPublic === false;
    if (!isCertain) return [{ id }];
    const opened: Difference = { id, effect: 'becomes public, as its default route leads to an internet gateway' };
    const strandsHosts = isOpen(old) && into.subnet.props.get('map_public_ip_on_launch').flag(false) === false;
    return strandsHosts
      ? [opened, { id: CUT, effect: 'no longer has a way out for hosts that lack a public address' }]
      : [opened];
  }
  // A public subnet that gains IPv6 was open already.
  if (old.end === 'unknown' || (from.isPublic && old.end === 'nowhere' && to.form === 'ipv6')) return [];
  const gained = gainedPorts([old.inbound, old.bypass?.ports], [next.inbound, next.bypass?.ports]);
  return isForServices(gained)
    ? [{ id, effect: 'can now be reached from', object: to.name, ending: `on ${gained}` }]
    : [];
}

/** What the ACLs on the way now do to UDP alone. */
export function udpChanges(
  to: Destination,
  old: NetworkPath,
  next: NetworkPath,
  from: SubnetReach,
  into: SubnetReach,
): Difference[] {
  if (isNewRoute(old, next, from, into) || next.end === 'nowhere' || next.end === 'unknown') return [];
  const on = (ports: Ports): Partial<Difference> => ({ object: to.name, ending: `on ${ports.of('UDP')}` });
  const onlyReplies = isOnInternet(to) && !into.isPublic;
  const [had, has] = [udpPorts(old), udpPorts(next)];
  const cuts = (['outbound', 'inbound'] as const).flatMap((direction): Difference[] => {
    const [before, after] = [had[direction], has[direction]];
    const isInbound = direction === 'inbound';
    if (!before || !after || (isInbound && onlyReplies && !has.outbound?.size)) return [];
    const lost = before.without(after);
    // A rule for every port does not tell whether any UDP was in use.
    const isUsed = after.size === 0 ? before.size < Ports.ALL.size : before.inSpansOfAtMost(FEW).and(lost).size > 0;
    const effect = !isInbound ? LOSES : onlyReplies ? 'no longer gets replies from' : 'can no longer be reached from';
    return lost.size > 0 && isUsed ? [{ id: CUT, effect, ...on(lost) }] : [];
  });
  if (!had.inbound || !has.inbound || onlyReplies) return cuts;
  const gained = gainedPorts([had.inbound, old.bypass?.udpPorts], [has.inbound, next.bypass?.udpPorts]);
  return isForServices(gained)
    ? [...cuts, { id: 'traffic-opened', effect: 'can now be reached from', ...on(gained) }]
    : cuts;
}

function isNewRoute(old: NetworkPath, next: NetworkPath, from: SubnetReach, into: SubnetReach): boolean {
  return old.end !== next.end || (from.filter === into.filter && old.exit?.name !== next.exit?.name);
}

/** The ports that get in through a subnet's ACL, and those that get in past it if that is possible. */
type Admitted = readonly [through: Ports, past: Ports | undefined];

function gainedPorts([old, oldPast = old]: Admitted, [next, nextPast = next]: Admitted): Ports {
  return next.without(old).or(nextPast.without(oldPast));
}

/** A wide span of high ports is there for replies. */
function isForServices(ports: Ports): boolean {
  return ports.inSpansOfAtMost(FEW).or(ports.and(SERVICE_PORTS)).size > 0;
}
