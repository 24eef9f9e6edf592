// The consumers and the secondary ranges that a deploy destroys, and the networks that it leaves behind.
import { rangesOf } from '../reach/gce-ranges';
import { consumerKind, findSubnets } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import {
  ELASTIC_IP,
  GCE_NETWORK,
  GCE_SUBNET,
  GKE_NODE_POOL,
  INSTANCE,
  isA,
  NODE_GROUP,
  SCALING_GROUP,
  VPC,
} from '../resources/types';
import { type Consequence, UNDO, warn } from './consequence';
import type { Change, Edit } from './deploy';
import { fateOf, fixFor, keepIdentity, lossOf } from './losses';

export function* removals(edit: Edit): Iterable<Consequence> {
  for (const change of edit.changes) {
    const { action, before } = change;
    if (!before) continue;
    if (action === 'change') yield* removedRanges(change, edit);
    else if (action !== 'forget') yield* removal(change, before, edit);
    else if (edit.mayRename(change) && isA(before, VPC, GCE_NETWORK)) {
      const effect =
        'stays in the cloud with all that is in it, and is no longer managed, while the deploy makes another network';
      yield { ...warn('stack-renamed', before, effect, [change]), fix: keepIdentity(edit.engine) };
    }
  }
}

function* removal(change: Change, before: Resource, edit: Edit): Iterable<Consequence> {
  const { action, after = before } = change;
  const effect = fateOf(change);
  const common = { severity: 'warning', subject: after, effect, causes: [change] } as const;
  const fix = fixFor(change, edit);

  const host = isA(before, ELASTIC_IP) && edit.before.find(before.props.get('instance_id', 'instance'), before);
  if (host && !edit.destroys(host))
    yield { ...common, id: 'address-changed', effect: `${effect}, so ${nameOf(host)} loses its public address`, fix };

  const kind = consumerKind(before);
  if (!kind || lossOf(before, edit)) return;
  const lost = edit.changedAmong(
    findSubnets(before, edit.before).filter((subnet) => edit.destroys(subnet)) as Resource[],
  );
  const causes = [change, ...lost];
  const hasHosts = isA(before, NODE_GROUP, GKE_NODE_POOL, SCALING_GROUP, INSTANCE);
  if (action === 'replace')
    yield { ...common, id: 'consumer-replaced', effect: `${effect}, ${kind.whenReplaced}`, causes, fix };
  else if (lost.length > 0) yield { ...common, id: 'consumer-replaced', causes };
  else if (kind.role === 'store' || (hasHosts && edit.mayRename(change)))
    yield { ...common, id: 'consumer-replaced', effect: `${effect}, ${kind.whenReplaced}`, fix };
}

/** The secondary ranges that a GCE subnet loses, or that get other addresses. */
export function lostRanges({ before, after }: Change): ReturnType<typeof rangesOf> {
  if (!isA(before, GCE_SUBNET) || !after || after.props.get('secondary_ip_range').unknown) return [];
  const kept = rangesOf(after);
  return rangesOf(before!).filter(
    ({ key, cidr, secondary }) =>
      secondary && !kept.some((each) => each.key === key && (!cidr || !each.cidr || each.cidr.equals(cidr))),
  );
}

function removedRanges(change: Change, edit: Edit): Consequence[] {
  return lostRanges(change).map(({ subnet, secondary, cidr }) => ({
    id: 'subnet-removed',
    severity: 'warning',
    subject: edit.after.at(subnet.address)!,
    effect: 'loses',
    object: `its secondary range${secondary!.name ? ` "${secondary!.name}"` : ''}${cidr ? ` (${cidr})` : ''}`,
    causes: [change],
    fix: `${UNDO}. Google refuses it while a cluster or a VM uses the range`,
  }));
}
