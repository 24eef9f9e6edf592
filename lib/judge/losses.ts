// The parts of a network that a deploy deletes or replaces, with the loss that kinds.ts gives each.
import { listOf } from '../core/input';
import { consumerKind } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import { GCE_SUBNET, isA, SUBNET } from '../resources/types';
import { type Consequence, type Doubt, UNDO } from './consequence';
import type { Change, Deploy, Edit } from './deploy';
import { kindOf, KINDS, type Loss } from './kinds';

export function* losses(edit: Edit): Iterable<Consequence> {
  const placeOf = ({ before }: Change): number => KINDS.indexOf(kindOf(before!.type)!);
  const going = edit.changes.filter(({ action }) => action === 'delete' || action === 'replace');
  for (const change of going.sort((a, b) => placeOf(a) - placeOf(b))) {
    const [before, subject] = [change.before!, (change.after ?? change.before)!];
    const loss = lossOf(before, edit);
    if (!loss) continue;
    const result = (change.after && loss.ifReplaced) || loss.effect;
    const effect = [fateOf(change), result].filter(Boolean).join(', so ');
    const common = {
      id: loss.id as Consequence['id'],
      severity: 'warning',
      subject,
      effect,
      causes: [change],
    } as const;
    const fix = fixFor(change, edit);
    if (!isA(before, SUBNET, GCE_SUBNET)) {
      yield { ...common, fix };
      continue;
    }
    const cidr = before.props.get('cidr_block', 'ip_cidr_range').cidr();
    yield {
      ...common,
      name: cidr && `${nameOf(before)} (${cidr})`,
      topic: edit.before.keyOf(before.props.get('vpc_id', 'network'), before),
      fix: `${fix}. Anything that other stacks have in a subnet must leave it first`,
    };
  }
}

/** `resource` is as it was before the deploy. */
export function lossOf(resource: Resource, edit: Edit): Loss | undefined {
  const kind = kindOf(resource.type);
  if (kind && !kind.losses && !kind.harmless) return { id: 'resource-removed' };
  return kind?.losses?.find(
    ({ having, using, usedBy }) =>
      (!having || !resource.props.get(having).absent) &&
      (!using || edit.mentionedBy(resource).some((used) => isA(used, using))) &&
      (!usedBy || edit.usersOf(resource).some((user) => isA(user, usedBy))),
  );
}

/** What is lost if a value that is written in another way is another value. */
export function possibleLosses({ possible = [] }: Deploy, edit: Edit): Doubt[] {
  return possible.map((change) => {
    const { action, before, after, fields } = change;
    const result = action === 'replace' ? 'replace it' : 'move its traffic';
    return {
      id:
        lossOf(before!, edit)?.id ??
        (kindOf(before!.type) && !consumerKind(before!) ? 'traffic-cut' : 'consumer-replaced'),
      about: after!,
      reason: `its ${listOf(fields)} may have changed, which would ${result}. If that is only another way to write the same value, it stays`,
      causes: [change],
    };
  });
}

/** As in "is replaced for its new CidrBlock". */
export function fateOf({ action, fields }: Change): string {
  return action === 'delete' ? 'is deleted' : `is replaced${fields.length > 0 ? ` for its new ${listOf(fields)}` : ''}`;
}

export function fixFor(change: Change, edit: Edit): string {
  return edit.mayRename(change) ? keepIdentity(edit.engine) : UNDO;
}

export function keepIdentity(engine: Edit['engine']): string {
  return engine === 'Terraform'
    ? 'If it was only renamed or moved, add a moved block'
    : 'If it has only moved or has a new name, keep its old stack and logical ID';
}
