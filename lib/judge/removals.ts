// The networks, subnets and consumers that a deploy destroys.
import { listOf } from '../core/input';
import { rangesOf } from '../reach/gce-ranges';
import { consumerKind, findSubnets } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import { GCE_FORWARDING_RULE, GCE_NETWORK, GCE_SUBNET, isA, LOAD_BALANCER, SUBNET, VPC } from '../resources/types';
import type { Consequence } from './consequence';
import type { Change, Edit } from './deploy';

const UNDO = 'If that is not meant, undo it';

export function* removals(edit: Edit): Iterable<Consequence> {
  for (const change of edit.changes) {
    const { action, before } = change;
    if (!before || action === 'forget') continue;
    if (action === 'change') yield* removedRanges(change, edit);
    else yield* removal(change, before, edit);
  }
}

function* removal(change: Change, before: Resource, edit: Edit): Iterable<Consequence> {
  const { action, fields, after = before } = change;
  const why = fields.length > 0 ? ` for its new ${listOf(fields)}` : '';
  const effect = action === 'delete' ? 'is deleted' : `is replaced${why}`;
  const common = { severity: 'warning', subject: after, effect, causes: [change] } as const;
  const renamed = edit.engine === 'Terraform' ? 'add a moved block' : 'give it its old logical ID';
  const mayBeRenamed =
    action === 'delete' && edit.changes.some((each) => each.action === 'add' && each.after!.type === before.type);
  const fix = mayBeRenamed ? `If it only has a new name, ${renamed}` : UNDO;

  if (isA(before, VPC, GCE_NETWORK)) yield { ...common, id: 'network-removed', fix };
  if (isA(before, SUBNET, GCE_SUBNET)) {
    const cidr = before.props.get('cidr_block', 'ip_cidr_range').cidr();
    yield {
      ...common,
      id: 'subnet-removed',
      name: cidr && `${nameOf(before)} (${cidr})`,
      topic: edit.before.keyOf(before.props.get('vpc_id', 'network'), before),
      fix: `${fix}. Anything that other stacks have in a subnet must leave it first`,
    };
  }

  const kind = consumerKind(before);
  if (!kind) return;
  const lost = edit.changedAmong(
    findSubnets(before, edit.before).filter((subnet) => edit.destroys(subnet)) as Resource[],
  );
  const causes = [change, ...lost];
  if (action === 'replace')
    yield { ...common, id: 'consumer-replaced', effect: `${effect}, ${kind.whenReplaced}`, causes, fix };
  else if (lost.length > 0) yield { ...common, id: 'consumer-replaced', causes };
  else if (isA(before, LOAD_BALANCER, GCE_FORWARDING_RULE)) yield { ...common, id: 'load-balancer-changed', fix };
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
