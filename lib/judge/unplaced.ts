// The routes, rules and NATs of subnets that are made elsewhere, so that what those reach cannot be compared.
import { groupBy } from '../core/collections';
import { routesIn } from '../reach/aws-tables';
import { fit, isEverywhere, isOnInternet } from '../reach/destination';
import type { Reach } from '../reach/reach';
import type { Resource } from '../resources/resource';
import { GCE_NAT, GCE_PEERING, GCE_PRIVATE_SERVICES, isA, ROUTE } from '../resources/types';
import type { Doubt } from './consequence';
import type { Change, Edit } from './deploy';
import { lossOf } from './losses';
import { spelling } from './sameness';

export function unplacedChanges(edit: Edit, before: Reach, after: Reach): Doubt[] {
  const tableOf = ({ props }: Resource): string => spelling(props.get('route_table_id').raw);
  const routesBy = groupBy(
    before.unplaced.filter((each) => isA(each, ROUTE)),
    tableOf,
  );
  const mayCut = (change: Change): boolean => {
    const { action, before: old, after: next } = change;
    if (!old) return isA(next, ROUTE) && (routesBy.get(tableOf(next!)) ?? []).some((each) => takesFrom(each, next!));
    if (action !== 'change') return !lossOf(old, edit) && !isGoingWithItsOwner(old, edit);
    return isA(old, GCE_NAT) ? coversLess(old, next!) : !isA(old, GCE_PEERING, GCE_PRIVATE_SERVICES);
  };
  return edit
    .changedAmong([...before.unplaced, ...after.unplaced])
    .filter(mayCut)
    .map((change) => ({
      id: 'traffic-cut',
      about: (change.after ?? change.before)!,
      reason: 'the subnets that it serves are made elsewhere, so what they reach cannot be seen',
      causes: [change],
    }));
}

/** Whether a new route takes traffic from a wider one. A default route carries none to a private range. */
function takesFrom(wider: Resource, added: Resource): boolean {
  const [[{ destination: range }], [{ destination: to }]] = [wider, added].map(routesIn);
  const [old, next] = [wider, added].map(({ props }) =>
    spelling(
      props
        .entries()
        .flatMap(([key, { raw }]) => (/(gateway|connection|instance|interface)_?id$/i.test(key) ? [raw] : [])),
    ),
  );
  return fit(range, to) !== undefined && (isOnInternet(to) || !isEverywhere(range)) && old !== next;
}

function coversLess(old: Resource, next: Resource): boolean {
  const coveredBy = ({ props }: Resource): string[] =>
    [props.get('source_subnetwork_ip_ranges_to_nat'), ...props.all('subnetwork')].map(({ raw }) => spelling(raw));
  const kept = new Set(coveredBy(next));
  return coveredBy(old).some((entry) => !kept.has(entry));
}

function isGoingWithItsOwner(resource: Resource, edit: Edit): boolean {
  return edit.usedBy(resource).some((owner) => /(route_?table|acl|network)$/i.test(owner.type) && edit.destroys(owner));
}
