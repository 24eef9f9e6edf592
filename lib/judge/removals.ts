// The networks, subnets and consumers that a deploy destroys.
import { listOf } from '../core/input';
import { rangesOf } from '../reach/gce-ranges';
import { consumerKind, findSubnets } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import {
  ELASTIC_IP,
  GCE_FORWARDING_RULE,
  GCE_NAT,
  GCE_NETWORK,
  GCE_SUBNET,
  GKE_NODE_POOL,
  INSTANCE,
  isA,
  LOAD_BALANCER,
  NODE_GROUP,
  SCALING_GROUP,
  SUBNET,
  VPC,
} from '../resources/types';
import type { Consequence } from './consequence';
import type { Change, Edit } from './deploy';

const UNDO = 'If that is not meant, undo it';

export function* removals(edit: Edit): Iterable<Consequence> {
  const addedTypes = new Set(edit.changes.flatMap(({ action, after }) => (action === 'add' ? after!.type : [])));
  for (const change of edit.changes) {
    const { action, before } = change;
    if (!before) continue;
    const mayBeRenamed = action !== 'replace' && addedTypes.has(before.type);
    if (action === 'change') yield* removedRanges(change, edit);
    else if (action !== 'forget') yield* removal(change, before, edit, mayBeRenamed);
    else if (mayBeRenamed && isA(before, VPC, GCE_NETWORK)) {
      const effect =
        'stays in the cloud with all that is in it, and is no longer managed, while the deploy makes another network';
      yield {
        id: 'stack-renamed',
        severity: 'warning',
        subject: before,
        effect,
        causes: [change],
        fix: keepIdentity(edit.engine),
      };
    }
  }
}

export function keepIdentity(engine: Edit['engine']): string {
  return engine === 'Terraform'
    ? 'If it was only renamed or moved, add a moved block'
    : 'If it has only moved or has a new name, keep its old stack and logical ID';
}

function* removal(change: Change, before: Resource, edit: Edit, mayBeRenamed: boolean): Iterable<Consequence> {
  const { action, fields, after = before } = change;
  const why = fields.length > 0 ? ` for its new ${listOf(fields)}` : '';
  const effect = action === 'delete' ? 'is deleted' : `is replaced${why}`;
  const common = { severity: 'warning', subject: after, effect, causes: [change] } as const;
  const fix = mayBeRenamed ? keepIdentity(edit.engine) : UNDO;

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

  const host = isA(before, ELASTIC_IP) && edit.before.find(before.props.get('instance_id', 'instance'), before);
  if (host && !edit.destroys(host))
    yield { ...common, id: 'address-changed', effect: `${effect}, so ${nameOf(host)} loses its public address`, fix };

  if (action === 'replace' && isA(before, GCE_NAT))
    yield { ...common, id: 'consumer-replaced', effect: `${effect}, which cuts the connections through it`, fix };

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
  else if (kind.role === 'store' || (mayBeRenamed && isA(before, NODE_GROUP, GKE_NODE_POOL, SCALING_GROUP, INSTANCE)))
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
