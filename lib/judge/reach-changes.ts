// What each subnet that stays can no longer reach, what it reaches from another address, and what newly reaches it.
import { groupBy, memoized } from '../core/collections';
import { DNS_NAME_OF } from '../reach/aws-endpoints';
import { type Destination, INTERNET, ipv4Range, samplesOf } from '../reach/destination';
import { ANY_SERVICE, isOpen, type NetworkPath, type Reach, type SubnetReach } from '../reach/reach';
import { consumerKind, findSubnets } from '../resources/consumers';
import type { Resource } from '../resources/resource';
import { ENDPOINT, isA } from '../resources/types';
import type { Consequence, Outcome } from './consequence';
import type { Edit } from './deploy';
import { type Difference, losses, openings } from './path-changes';
import { comparer } from './sameness';

export const KEEP_A_WAY = 'If that traffic is still needed, give it another way first';

const FIXES: Partial<Record<Consequence['id'], string>> = {
  'traffic-cut': KEEP_A_WAY,
  'traffic-opened': 'If that is not meant, undo it',
  'address-changed': 'First add the new address to any allow list',
};

/** One destination's path before and after, and how they differ. */
interface Comparison {
  readonly paths: readonly [old: NetworkPath, next: NetworkPath];
  readonly differences: readonly Difference[];
}

export function* reachChanges(edit: Edit, before: Reach, after: Reach): Iterable<Outcome> {
  const successors = new Map(after.subnets.map((each) => [each.key, each]));
  const neighboursIn = groupBy(
    before.subnets.filter(({ subnet }) => !edit.destroys(subnet)),
    ({ network }) => network,
  );
  const consumersIn = consumersBySubnet(edit);
  const differing = memoized<string, Destination[]>();
  const same = comparer(edit.creates);

  for (const old of before.subnets) {
    const next = successors.get(old.key);
    if (!next || edit.creates(next.subnet.address)) continue;
    const compare = (to: Destination): Comparison => {
      const paths = [old.path(to), next.path(to)] as const;
      return { paths, differences: [...losses(to, ...paths, same), ...openings(to, ...paths, old, next)] };
    };
    const destinations = differing(`${old.profile}\n${next.profile}`, () =>
      destinationsOf(old, next, neighboursIn.get(old.network) ?? []).filter((to) => compare(to).differences.length > 0),
    );
    const others = destinations.filter(({ cidr }) => !cidr || !old.cidr?.contains(cidr));

    for (const { paths, differences } of [...others.map(compare), ...compareServices(old, next, same)]) {
      const through = paths.flatMap((path) => path.through);
      const causes = differences.length > 0 ? edit.changedAmong(through) : [];
      for (const { effect, ...difference } of differences) {
        const { id, object } = difference;
        const { subnet: subject, name } = next;
        const facts = {
          causes,
          through,
          topic: `${next.network} ${effect} ${object}`,
          consumers: consumersIn.get(subject),
        };
        if (effect) yield { ...difference, ...facts, severity: 'warning', subject, name, effect, fix: FIXES[id] };
        else if (causes.length > 0)
          yield { id, about: subject, reason: 'its routes or rules change, and where that leads cannot be seen' };
      }
    }
  }
  for (const about of [...before.unplaced, ...after.unplaced]) {
    if (!['add', 'forget', undefined].includes(edit.changeOf(about)?.action) && !isGoingWithItsOwner(about, edit))
      yield { id: 'traffic-cut', about, reason: 'the subnets that it serves are not in these files' };
  }
}

/** One address for each range that either side tells apart. */
function destinationsOf(old: SubnetReach, next: SubnetReach, inNetwork: readonly SubnetReach[]): Destination[] {
  // Only a network ACL can come between two subnets of one VPC.
  const neighbours =
    old.filter === next.filter ? [] : inNetwork.flatMap(({ cidr, name }) => (cidr ? ipv4Range(cidr, name) : []));
  const isVacant = (to: Destination): boolean =>
    old.path(to).end === 'local' && !neighbours.some(({ cidr }) => to.cidr && cidr!.contains(to.cidr));
  return samplesOf([...old.destinations, ...next.destinations, ...neighbours]).filter(
    (to) => !to.isBlocked && !isVacant(to),
  );
}

function compareServices(old: SubnetReach, next: SubnetReach, same: ReturnType<typeof comparer>): Comparison[] {
  return [...old.services].flatMap(([key, path]) => {
    // The name of an endpoint that goes is no loss of its own.
    const goesWithIt = key.startsWith(DNS_NAME_OF) && !next.services.has(key.slice(DNS_NAME_OF.length));
    if (key === ANY_SERVICE || goesWithIt) return [];
    const paths = [path, next.services.get(key) ?? next.services.get(ANY_SERVICE)!] as const;
    const hasDetour =
      !isOpen(paths[1]) && path.through.some((each) => isA(each, ENDPOINT)) && isOpen(next.path(INTERNET));
    const name = hasDetour ? `${key} (that traffic goes over the internet instead)` : key;
    return { paths, differences: losses({ key, name, form: 'list' }, ...paths, same) };
  });
}

function isGoingWithItsOwner(resource: Resource, edit: Edit): boolean {
  return edit.usedBy(resource).some((owner) => /(route_?table|acl|network)$/i.test(owner.type) && edit.destroys(owner));
}

function consumersBySubnet({ after }: Edit): Map<Resource | undefined, Resource[]> {
  const places = after.all
    .filter((each) => consumerKind(each)?.role)
    .flatMap((consumer) => findSubnets(consumer, after).map((subnet) => ({ subnet, consumer })));
  const bySubnet = [...groupBy(places, ({ subnet }) => subnet)];
  return new Map(bySubnet.map(([subnet, some]) => [subnet, some.map(({ consumer }) => consumer)]));
}
