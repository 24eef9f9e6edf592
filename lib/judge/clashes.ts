// A deploy fails if one resource takes something before another has let go of it.
import { groupBy } from '../core/collections';
import { listOf } from '../core/input';
import { EXPORT, nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import type { Consequence, Outcome } from './consequence';
import type { Change, Edit } from './deploy';
import { type Holding, holdingsOf, nameHolding } from './holdings';
import { keepIdentity } from './losses';

interface Held extends Holding {
  readonly change: Change;
  /** Undefined if a part of it is unknown. */
  readonly scope?: string;
}

const TWO_DEPLOYS =
  'To replace it, take one that is free, or remove the old resource in one deploy and add the new one in the next';

/** See `JudgeOptions` for `isStrict`. */
export function* clashes(edit: Edit, isStrict: boolean): Iterable<Outcome> {
  // What is held within a resource that the deploy replaces does not clash with what is held within the old one.
  const heldBy = (change: Change, side: 'before' | 'after', resources: Resources): Held[] =>
    (change[side] ? [...holdingsOf(change[side], resources), ...nameHolding(change[side])] : []).map((holding) => {
      const parts = holding.within.map((key) => (side === 'after' && key && edit.creates(key) ? `new ${key}` : key));
      return { ...holding, change, scope: parts.includes(undefined) ? undefined : [holding.kind, ...parts].join('\n') };
    });
  const moves = edit.changes.map((change) => {
    const [held, wanted] = [heldBy(change, 'before', edit.before), heldBy(change, 'after', edit.after)];
    if (change.action !== 'change') return { freed: held, taken: wanted };
    const lackedBy = (others: readonly Held[]) => (one: Held) =>
      !others.some((other) => other.scope === one.scope && other.title === one.title);
    return { freed: held.filter(lackedBy(wanted)), taken: wanted.filter(lackedBy(held)) };
  });
  // A resource that the deploy leaves alone never lets go, just as one that it forgets.
  const kept = (isStrict ? edit.before.all : [])
    .filter((before) => !edit.changeOf(before))
    .flatMap((before) => heldBy({ action: 'forget', before, after: before, fields: [] }, 'before', edit.before));
  const freedIn = groupBy([...moves.flatMap(({ freed }) => freed), ...kept], ({ scope }) => scope);
  const comesAfter = stackOrder(edit.after);

  for (const taken of moves.flatMap((move) => move.taken)) {
    const taker = taken.change.after!;
    const rivals = (taken.scope === undefined ? [] : (freedIn.get(taken.scope) ?? [])).filter(
      ({ change }) => change !== taken.change || change.action === 'replace',
    );
    for (const freed of rivals) {
      const timing = timingOf(freed.change, taken.change, edit, comesAfter);
      if (timing === 'in time') continue;
      const [wanted, held] = [taken.range?.cidr, freed.range?.cidr];
      if (taken.range && (!wanted || !held))
        yield {
          id: 'would-replace',
          about: taker,
          reason: 'its range, or one that goes, is unknown',
          causes: [taken.change, freed.change],
        };
      else if (!wanted || wanted.overlaps(held!))
        yield { ...clash(taken, freed, timing, edit), ...(isStrict && { severity: 'error' }) };
    }
  }
}

type Timing = 'in time' | 'too late' | 'never' | 'at once';

/** When the holder lets go, as the taker sees it. */
function timingOf(holder: Change, taker: Change, edit: Edit, comesAfter: ReturnType<typeof stackOrder>): Timing {
  if (holder.action === 'forget' || holder.keepsOld) return 'never';
  if (holder === taker) return holder.deletesLast ? 'too late' : 'in time';
  // An engine orders only what refers to each other.
  if (!holder.deletesLast && holder.after && edit.after.usedBy(taker.after!).includes(holder.after)) return 'in time';
  if (edit.engine === 'Terraform') return 'at once';
  const [old, next] = [rootStack(holder.before!), rootStack(taker.after!)];
  if (old === next) return holder.deletesLast ? 'too late' : 'at once';
  return comesAfter(next, old) ? 'in time' : comesAfter(old, next) ? 'too late' : 'at once';
}

function clash(taken: Held, freed: Held, timing: Timing, { engine }: Edit): Consequence {
  const isOwn = taken.change === freed.change;
  const stays = freed.change.action === 'forget' && freed.change.after !== undefined;
  const name = nameOf(freed.change.before!);
  const holder =
    isOwn || name === nameOf(taken.change.after!)
      ? stays
        ? 'the one that is there'
        : 'the one that it replaces'
      : freed.change.action === 'replace'
        ? `the old ${name.replace(/^the /, '')}`
        : name;
  const common = {
    id: 'would-replace',
    subject: taken.change.after!,
    object: holder,
    causes: stays ? [taken.change] : [taken.change, freed.change],
    topic: taken.range ? taken.scope : taken.kind,
  } as const;
  const isRename = taken.change.action === 'add' && freed.change.action === 'delete';
  const keep = keepIdentity(engine);
  if (timing === 'at once') {
    return {
      ...common,
      severity: 'warning',
      effect: `may fail, since it needs ${taken.title}, and nothing makes it wait until that is freed by`,
      fix: isRename ? `${keep}. Otherwise do that in two deploys` : 'Do that in two deploys',
    };
  }
  const undo = `If it is not meant to be replaced, leave its ${listOf(taken.change.fields)} as it was`;
  const byLifecycle = isOwn && engine === 'Terraform' && timing === 'too late';
  return {
    ...common,
    severity: 'error',
    effect: `cannot get ${taken.title}, which is still held by`,
    reason:
      timing === 'never'
        ? stays
          ? undefined
          : 'the old resource is retained'
        : `${engine} makes new resources before it deletes old ones`,
    fix: [
      isOwn ? undo : isRename && keep,
      byLifecycle ? 'To replace it, take one that is free, or remove create_before_destroy' : TWO_DEPLOYS,
    ]
      .filter(Boolean)
      .join('. '),
  };
}

/** A nested stack is deployed with the stack that it is in. */
function rootStack({ stack }: Resource): string {
  return stack.split('/')[0];
}

/** Tells whether one stack is deployed after another, as it is if it imports from it. */
function stackOrder(resources: Resources): (later: string, earlier: string) => boolean {
  const exportsOf = groupBy(resources.ofType(EXPORT), rootStack);
  return (later, earlier) => {
    const followers = new Set([earlier]);
    for (const stack of followers)
      for (const importer of exportsOf.get(stack)?.flatMap(({ props }) => props.all('imported_by')) ?? [])
        followers.add(importer.text()!);
    return followers.has(later);
  };
}
