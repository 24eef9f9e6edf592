// How the path from one subnet to one destination differs after a deploy.
import { type Destination, isEverywhere, isOnInternet } from '../reach/destination';
import { Ports } from '../reach/ports';
import { isOpen, type NetworkPath, type SubnetReach } from '../reach/reach';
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
  const isNewRoute = old.end !== next.end || (from.filter === into.filter && old.exit?.name !== next.exit?.name);
  if (!isOnInternet(to) && isNewRoute) return [];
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
  const exposed = ({ inbound, bypass }: NetworkPath): Ports => bypass?.ports ?? inbound;
  const gained = next.inbound.without(old.inbound).or(exposed(next).without(exposed(old)));
  return isForServices(gained)
    ? [{ id, effect: 'can now be reached from', object: to.name, ending: `on ${gained}` }]
    : [];
}

/** What an edit of an ACL does to UDP alone. */
export function udpChanges(to: Destination, path: NetworkPath, from: SubnetReach, into: SubnetReach): Difference[] {
  if (from.filter === into.filter || path.end === 'nowhere' || path.end === 'unknown') return [];
  return (['outbound', 'inbound'] as const).flatMap((direction): Difference[] => {
    const [before, after] = [from, into].map((subnet) => subnet.udpPorts?.(to, direction));
    const isInbound = direction === 'inbound';
    const isMoot = isInbound && (path.bypass?.isOnlyWay || (isOnInternet(to) && !into.isPublic));
    if (!before || !after || isMoot) return [];
    const [lost, gained] = [before.without(after), after.without(before)];
    const on = (ports: Ports): Partial<Difference> => ({ object: to.name, ending: `on ${ports.of('UDP')}` });
    // A rule for every port does not tell whether any UDP was in use.
    const isCut =
      lost.size > 0 &&
      (after.size === 0 ? before.size < Ports.ALL.size : before.inSpansOfAtMost(FEW).and(lost).size > 0);
    return [
      ...(isCut
        ? [{ id: CUT, effect: isInbound ? 'can no longer be reached from' : LOSES, ...on(lost) } as const]
        : []),
      ...(isInbound && isForServices(gained)
        ? [{ id: 'traffic-opened', effect: 'can now be reached from', ...on(gained) } as const]
        : []),
    ];
  });
}

/** A wide span of high ports is there for replies. */
function isForServices(ports: Ports): boolean {
  return ports.inSpansOfAtMost(FEW).or(ports.and(SERVICE_PORTS)).size > 0;
}
