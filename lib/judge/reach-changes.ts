// What each subnet that stays can no longer reach, what it reaches from another address, and what newly reaches it.
import { groupBy, memoized } from '../core/collections';
import { type Destination, ipv4Range, isEverywhere, isOnInternet, samplesOf } from '../reach/destination';
import { ANY_SERVICE, isOpen, type Path, type Reach, type SubnetReach } from '../reach/reach';
import { consumerKind, findSubnets } from '../resources/consumers';
import type { Resource } from '../resources/resource';
import type { Consequence, Outcome } from './consequence';
import type { Edit } from './deploy';
import { cutsTraffic, opensPorts } from './port-changes';
import { comparer, type Sameness } from './sameness';

/** A change to one path. With no `effect`, it is one that could not be judged. */
type Difference = Pick<Consequence, 'id'> & Partial<Pick<Consequence, 'effect' | 'object' | 'reason' | 'fix'>>;

const FIXES: Partial<Record<Consequence['id'], string>> = {
  'traffic-cut': 'If that traffic is still needed, give it another way first',
  'traffic-opened': 'If that is not meant, undo it',
  'address-changed': 'Update any allow list that has the old address first',
};
const LOSES = 'can no longer reach';

export function* reachChanges(edit: Edit, before: Reach, after: Reach): Iterable<Outcome> {
  const successors = new Map(after.subnets.map((each) => [each.key, each]));
  const neighboursIn = groupBy(before.subnets, ({ network }) => network);
  const consumersIn = consumersBySubnet(edit);
  const samples = memoized<string, Destination[]>();
  const same = comparer(edit.creates);

  for (const old of before.subnets) {
    const next = successors.get(old.key);
    if (!next || edit.creates(next.subnet.address)) continue;
    // Only a network ACL can come between two subnets of one VPC.
    const neighbours = old.filter === next.filter ? [] : neighboursIn.get(old.network)!;
    const named = [
      ...old.destinations,
      ...next.destinations,
      ...neighbours.flatMap(({ cidr, name }) => (cidr ? ipv4Range(cidr, name) : [])),
    ];
    const outcomes = (paths: readonly [Path, Path], differences: readonly Difference[]): Outcome[] => {
      if (differences.length === 0) return [];
      const through = paths.flatMap((path) => path.through);
      const causes = edit.changedAmong(through);
      return differences.flatMap(({ effect, ...difference }): Outcome[] => {
        if (!effect) return causes.length > 0 ? [{ id: difference.id, about: next.subnet }] : [];
        const [topic, consumers] = [`${next.network} ${effect} ${difference.object}`, consumersIn.get(next.subnet)];
        const { subnet: subject, name } = next;
        return [
          {
            severity: 'warning',
            subject,
            name,
            effect,
            causes,
            topic,
            consumers,
            through,
            fix: FIXES[difference.id],
            ...difference,
          },
        ];
      });
    };

    for (const to of samples(named.map(({ key, name }) => key + name).join(), () => samplesOf(named))) {
      if (to.isBlocked || (to.cidr && old.cidr?.contains(to.cidr))) continue;
      const paths = [old.path(to), next.path(to)] as const;
      const isVacant = paths[0].end === 'local' && !neighbours.some(({ cidr }) => cidr?.contains(to.cidr!));
      if (!isVacant) yield* outcomes(paths, [...compare(to, ...paths, same), ...opened(to, ...paths, old, next)]);
    }
    for (const [name, path] of old.services) {
      const paths = [path, next.services.get(name) ?? next.services.get(ANY_SERVICE)!] as const;
      // The name of an endpoint that goes is no loss of its own.
      const goesWithIt = [...old.services.keys()].some(
        (other) => name.endsWith(` of ${other}`) && !next.services.has(other),
      );
      if (name !== ANY_SERVICE && !goesWithIt)
        yield* outcomes(paths, compare({ key: name, name, form: 'list' }, ...paths, same));
    }
  }
  // We cannot see the subnets that these serve.
  for (const about of [...before.unplaced, ...after.unplaced])
    if (!['add', 'forget', undefined].includes(edit.changeOf(about)?.action) && !isGoingWithItsOwner(about, edit))
      yield { id: 'traffic-cut', about };
}

function compare(to: Destination, old: Path, next: Path, same: (a: unknown, b: unknown) => Sameness): Difference[] {
  if (old.end === 'nowhere') return [];
  if (old.end === 'unknown' || next.end === 'unknown') return [{ id: 'traffic-cut' }];

  if (isOpen(old) && !isOpen(next))
    return [{ id: 'traffic-cut', effect: LOSES, object: to.name, reason: next.obstacle }];

  const narrowed = (['outbound', 'inbound'] as const).flatMap((direction): Difference[] => {
    const isCut = cutsTraffic(old[direction], next[direction], direction === 'outbound');
    const object = next[direction].size > 0 ? `${to.name} on ${old[direction].without(next[direction])}` : to.name;
    const effect = direction === 'outbound' ? LOSES : 'can no longer be reached from';
    return isCut === false ? [] : [{ id: 'traffic-cut', object, effect: isCut && effect }];
  });
  if (!isOpen(old) || !old.exit || !next.exit) return narrowed;
  const kinds = [old.exit.kind, next.exit.kind];
  const isSame = kinds[0] === kinds[1] && same(old.exit.ids, next.exit.ids);
  if (isSame) return narrowed;
  // Another gateway may lead to the same networks, or may not.
  const isNewAddress =
    isSame === false &&
    isOnInternet(to) &&
    (isEverywhere(to) ? kinds.some((kind) => kind !== 'gateway') : !kinds.includes('gateway'));
  if (!isNewAddress) return [...narrowed, { id: 'traffic-cut' }];
  const change =
    old.exit.name === next.exit.name
      ? `, as ${old.exit.name} is replaced`
      : `: ${next.exit.name} in place of ${old.exit.name}`;
  return [...narrowed, { id: 'address-changed', effect: `reaches ${to.name} from another address${change}` }];
}

function opened(to: Destination, old: Path, next: Path, from: SubnetReach, into: SubnetReach): Difference[] {
  const id = 'traffic-opened';
  if (!isOnInternet(to)) return [];
  if (isEverywhere(to) && to.form === 'ipv4' && into.isPublic !== from.isPublic && !from.isPublic) {
    if (into.isPublic === false) return [];
    return [
      {
        id,
        effect:
          into.isPublic && from.isPublic === false
            ? 'becomes public, as its default route leads to an internet gateway'
            : undefined,
      },
    ];
  }
  // A public subnet that gains IPv6 was open already.
  if (old.end === 'unknown' || (from.isPublic && old.end === 'nowhere' && to.form === 'ipv6')) return [];
  const gained = next.inbound.without(old.inbound);
  return opensPorts(gained) ? [{ id, effect: 'can now be reached from', object: `${to.name} on ${gained}` }] : [];
}

function isGoingWithItsOwner(resource: Resource, edit: Edit): boolean {
  return edit.usedBy(resource).some((owner) => /(route_?table|acl|network)$/i.test(owner.type) && edit.destroys(owner));
}

function consumersBySubnet({ after }: Edit): Map<Resource | undefined, Resource[]> {
  const places = after.all
    .filter((each) => consumerKind(each) && !consumerKind(each)!.isList)
    .flatMap((consumer) => findSubnets(consumer, after).map((subnet) => ({ subnet, consumer })));
  const bySubnet = [...groupBy(places, ({ subnet }) => subnet)];
  return new Map(bySubnet.map(([subnet, some]) => [subnet, some.map(({ consumer }) => consumer)]));
}
