// A consumer that stays can lose a destination too, by moving to a subnet that does not reach it.
import { distinct } from '../core/collections';
import { type Destination, isEverywhere, samplesOf } from '../reach/destination';
import { isOpen, type Reach, type SubnetReach } from '../reach/reach';
import { consumerKind, findSubnets } from '../resources/consumers';
import { listNames, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import type { Consequence } from './consequence';
import type { Edit } from './deploy';
import { LOSES } from './path-changes';
import { KEEP_A_WAY } from './reach-changes';

export function* moves(edit: Edit, before: Reach, after: Reach): Iterable<Consequence> {
  const [oldReach, newReach] = [before, after].map(({ subnets }) => new Map(subnets.map((each) => [each.key, each])));
  const placesOf = (consumer: Resource, resources: Resources, reach: typeof oldReach): SubnetReach[] =>
    findSubnets(consumer, resources).flatMap((subnet) => reach.get(subnet?.address ?? '') ?? []);

  for (const change of edit.changes) {
    const { before: from, after: into } = change;
    if (!from || !into || consumerKind(into)?.role !== 'workload') continue;
    const old = placesOf(from, edit.before, oldReach);
    const entered = placesOf(into, edit.after, newReach).filter(({ key }) => !old.some((each) => each.key === key));
    const destinations = entered.length > 0 ? samplesOf(distinct(old.flatMap((each) => each.destinations))) : [];
    for (const to of destinations.filter((each) => old.every((subnet) => reaches(from, subnet, each)))) {
      const without = entered.filter((subnet) => reaches(into, subnet, to) === false);
      if (without.length === 0 || old[0].path(to).end === 'local') continue;
      yield {
        id: 'traffic-cut',
        severity: 'warning',
        subject: into,
        effect: `moves into ${listNames(without.map(({ subnet }) => subnet))}, where it ${LOSES}`,
        object: to.name,
        causes: [change],
        fix: KEEP_A_WAY,
      };
    }
  }
}

/** Undefined if it is unknown. */
function reaches(consumer: Resource, subnet: SubnetReach, to: Destination): boolean | undefined {
  const path = subnet.path(to);
  if (path.end === 'unknown') return undefined;
  const needsAddress = path.exit?.kind === 'hosts' && isEverywhere(to) && to.form === 'ipv4';
  return isOpen(path) && !(needsAddress && hasNoPublicAddress(consumer));
}

/** A function never gets one, and an ECS task only if its service asks. */
function hasNoPublicAddress(consumer: Resource): boolean {
  const { noun } = consumerKind(consumer)!;
  const settings = consumer.props.get('network_configuration');
  const asked = [settings, settings.get('awsvpc_configuration')].map((each) =>
    each.get('assign_public_ip').text('DISABLED'),
  );
  return (
    noun === 'function' || (noun === 'service' && asked.every((answer) => answer === 'DISABLED' || answer === 'false'))
  );
}
