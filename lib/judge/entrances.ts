// What changes for the clients of a load balancer that stays: its listeners, and its endpoint service.
import { listZones } from '../core/zones';
import { findSubnets, subnetsOf } from '../resources/consumers';
import { membersBy } from '../resources/members';
import { nameOf, type Resource } from '../resources/resource';
import {
  ENDPOINT_PERMISSIONS,
  ENDPOINT_SERVICE,
  LISTENER,
  LISTENER_CERTIFICATE,
  LOAD_BALANCER,
} from '../resources/types';
import type { Value } from '../resources/value';
import { zoneOf } from '../resources/zones';
import { type Consequence, warn } from './consequence';
import type { Edit } from './deploy';

const EVERYONE = '*';

export function* entrances(edit: Edit): Iterable<Consequence> {
  yield* madePublic(edit);
  yield* listeners(edit);
  yield* endpointServices(edit);
}

function* madePublic(edit: Edit): Iterable<Consequence> {
  const isPublic = ({ type, props }: Resource): boolean =>
    type.includes('::')
      ? props.get('scheme').text('internet-facing') === 'internet-facing'
      : props.get('internal').flag(false) === false;
  for (const change of edit.changedAmong(edit.after.ofType(...LOAD_BALANCER))) {
    const { before, after } = change;
    if (before && after && !isPublic(before) && isPublic(after))
      yield warn('traffic-opened', after, 'now faces the internet', [change]);
  }
}

/** For each side of the deploy, a resource with the further ones that add to it. */
function withParts(edit: Edit, types: readonly string[], key: string): (whole: Resource) => Resource[][] {
  const sides = [edit.before, edit.after].map((side) => ({ side, parts: membersBy(side, types, key) }));
  return ({ address }) => sides.map(({ side, parts }) => [side.at(address) ?? [], ...parts.of(address)].flat());
}

function* listeners(edit: Edit): Iterable<Consequence> {
  const partsOf = withParts(edit, LISTENER_CERTIFICATE, 'listener_arn');
  for (const listener of edit.after.ofType(...LISTENER).filter(({ address }) => edit.before.at(address))) {
    const sides = partsOf(listener);
    const causes = edit.changedAmong(sides.flat());
    const [from, to] = sides.map(([{ props }]) => props.get('protocol').text());
    const [had, has] = sides.map(
      (parts) => parts.flatMap(({ props }) => props.get('certificates', 'certificate_arn').list()).length,
    );
    if (had > 0 && has === 0) {
      const effect = `loses its certificates, so it speaks ${to} in place of ${from}, with no encryption`;
      yield warn('traffic-opened', listener, effect, causes);
    } else if (!edit.keeps(listener)) continue;
    else if (from && to && from !== to)
      yield warn('traffic-cut', listener, `speaks ${to} in place of ${from}, so its clients must change too`, causes);
    // A certificate that takes the place of another is a renewal.
    else if (has < had)
      yield warn('traffic-cut', listener, 'loses a certificate, so clients of its names are refused', causes);
  }
}

function* endpointServices(edit: Edit): Iterable<Consequence> {
  const partsOf = withParts(edit, ENDPOINT_PERMISSIONS, 'service_id');
  for (const service of edit.after.ofType(...ENDPOINT_SERVICE)) {
    const balancers = service.props.all('network_load_balancer_arns').map((arn) => edit.after.find(arn, service));
    if (edit.keeps(service)) for (const balancer of balancers) yield* lostZones(balancer, service, edit);
    // A service that comes with its load balancer opens nothing that is there.
    else if (!balancers.some((each) => edit.before.at(each?.address))) continue;

    const sides = partsOf(service);
    const causes = edit.changedAmong(sides.flat());
    const [from, to] = sides.map((parts) => parts.flatMap(({ props }) => props.all('allowed_principals')));
    for (const object of onlyIn(to, from))
      yield { ...warn('traffic-opened', service, 'now admits', causes), object, ending: 'past any security group' };
    for (const object of onlyIn(from, to))
      yield { ...warn('traffic-cut', service, 'no longer admits', causes), object };
  }
}

function onlyIn(principals: readonly Value[], others: readonly Value[]): string[] {
  const keyOf = (principal: Value): string | undefined => principal.text() ?? principal.unknown?.key;
  const keys = others.map(keyOf);
  const only = keys.includes(EVERYONE) ? [] : principals.filter((each) => !keys.includes(keyOf(each)));
  return only.map((each) => each.text() ?? 'a principal that is known only at the deploy');
}

function* lostZones(balancer: Resource | undefined, service: Resource, edit: Edit): Iterable<Consequence> {
  const change = edit.changeOf(balancer);
  if (!change?.before || !change.after) return;
  const [had, has] = [findSubnets(change.before, edit.before), findSubnets(change.after, edit.after)].map((subnets) =>
    subnets.flatMap((subnet) => zoneOf(subnet) ?? []),
  );
  const lost = had.filter((zone) => !has.includes(zone));
  if (lost.length === 0 && subnetsOf(change.after).length >= subnetsOf(change.before).length) return;
  const zones = lost.length > 0 ? listZones(lost.sort()) : 'a zone';
  yield {
    ...warn('load-balancer-changed', change.after, `loses ${zones}, and AWS refuses that while`, [change]),
    object: `endpoints of ${nameOf(service)} are connected there`,
    fix: 'First have those endpoints leave that zone, or reject their connections',
  };
}
