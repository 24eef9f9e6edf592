// What each subnet that stays can no longer reach, what it reaches from another address, and what newly reaches it.
import { groupBy, memoized } from '../core/collections';
import { DNS_NAME_OF } from '../reach/aws-endpoints';
import {
  type Destination,
  EVERYWHERE_IPV6,
  fit,
  INTERNET,
  ipv4Range,
  isEverywhere,
  isOnInternet,
  samplesOf,
} from '../reach/destination';
import { ANY_SERVICE, isOpen, type NetworkPath, type Reach, type SubnetReach } from '../reach/reach';
import { consumerKind, findSubnets } from '../resources/consumers';
import type { Resource } from '../resources/resource';
import { ENDPOINT, GCE_NAT, GCE_SUBNET, isA, NAT_GATEWAY } from '../resources/types';
import type { Consequence, Outcome } from './consequence';
import type { Edit } from './deploy';
import { type Difference, LOSES, losses, openings, udpChanges } from './path-changes';
import { comparer } from './sameness';
import { unplacedChanges } from './unplaced';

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
      const differences = [...losses(to, ...paths, same), ...openings(to, ...paths, old, next)];
      return { paths, differences: differences.length > 0 ? differences : udpChanges(to, ...paths, old, next) };
    };
    const destinations = differing(`${old.profile}\n${next.profile}`, () =>
      destinationsOf(old, next, neighboursIn.get(old.network) ?? []).filter((to) => compare(to).differences.length > 0),
    );
    const others = destinations.filter(({ cidr }) => !cidr || !old.cidr?.contains(cidr));

    for (const { paths, differences } of [...others.map(compare), ...compareServices(old, next, same)]) {
      const through = paths.flatMap((path) => path.through);
      const causes = differences.length > 0 ? edit.changedAmong(through) : [];
      const losesNat = causes.some(({ action, before }) => action === 'delete' && isA(before, NAT_GATEWAY, GCE_NAT));
      for (const { effect, ...difference } of losesNat
        ? differences.map((each) => withoutNat(each, next))
        : differences) {
        const { id, object } = difference;
        const { subnet: subject, name } = next;
        const facts = {
          // What a subnet's own settings open is told together with its new route.
          causes: id === 'traffic-opened' ? [...causes, ...edit.changedAmong([subject])] : causes,
          through,
          topic: `${next.network} ${effect} ${object}`,
          consumers: consumersIn.get(subject),
        };
        if (effect) yield { ...difference, ...facts, severity: 'warning', subject, name, effect, fix: FIXES[id] };
        else if (causes.length > 0)
          yield {
            id,
            about: subject,
            reason: 'its routes or rules change, and where that leads cannot be seen',
            causes,
          };
      }
    }
  }
  yield* unplacedChanges(edit, before, after);
}

function withoutNat(difference: Difference, subnet: SubnetReach): Difference {
  const { effect, object, ending } = difference;
  if (effect !== LOSES || object !== INTERNET.name || ending) return difference;
  const overIpv6 = isOpen(subnet.path(EVERYWHERE_IPV6)) && !isA(subnet.subnet, GCE_SUBNET);
  const lost = `has no other way out, so all egress to the internet is lost${overIpv6 ? ', except over IPv6' : ''}`;
  return { id: difference.id, effect: lost };
}

/** One address for each range that either side tells apart. */
function destinationsOf(old: SubnetReach, next: SubnetReach, inNetwork: readonly SubnetReach[]): Destination[] {
  // Only a network ACL can come between two subnets of one VPC.
  const neighbours =
    old.filter === next.filter ? [] : inNetwork.flatMap(({ cidr, name }) => (cidr ? ipv4Range(cidr, name) : []));
  const isVacant = (to: Destination): boolean =>
    old.path(to).end === 'local' && !neighbours.some(({ cidr }) => to.cidr && cidr!.contains(to.cidr));
  // A default route carries nothing to a private range, so a first route there takes nothing from it.
  const isNew = (to: Destination): boolean =>
    !isOnInternet(to) &&
    ![...old.destinations, ...neighbours].some((range) => !isEverywhere(range) && fit(range, to) !== undefined);
  return samplesOf([...old.destinations, ...next.destinations, ...neighbours]).filter(
    (to) => !to.isBlocked && !isNew(to) && !isVacant(to),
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

function consumersBySubnet({ after }: Edit): Map<Resource | undefined, Resource[]> {
  const places = after.all
    .filter((each) => consumerKind(each)?.role)
    .flatMap((consumer) => findSubnets(consumer, after).map((subnet) => ({ subnet, consumer })));
  const bySubnet = [...groupBy(places, ({ subnet }) => subnet)];
  return new Map(bySubnet.map(([subnet, some]) => [subnet, some.map(({ consumer }) => consumer)]));
}
