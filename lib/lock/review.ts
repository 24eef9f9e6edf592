// Judges a new model against the lock. A synth cannot know what has been deployed, so until the user accepts an edit, the
// network may be as it was before that edit or as it was after it. The new model must be safe to deploy on either,
// unless it undoes the edit.
import { filterRecord } from '../core/collections';
import type { Finding } from '../core/findings';
import { type Change, type ChangeRules, SUBNET_LOSS } from '../model/change-rules';
import { compare, destroys, losses } from '../model/changes';
import type { ChoiceRecord } from '../model/choices';
import { type Deploy, failures, usersOf } from '../model/failures';
import { type Snapshot, templateOf } from '../model/snapshot';
import type { LockEntry, Unaccepted } from './entry';

/** `subnetName` is present if what is lost is a subnet. */
export type LossFinding = Finding & { readonly subnetName?: unknown };

export interface Review {
  readonly errors: readonly Finding[];
  /** One for each resource that is deleted or replaced, until the user accepts it. */
  readonly warnings: readonly LossFinding[];
  /** What the new model changes since the last synth. */
  readonly changes: ReadonlyMap<string, Change>;
  /** Absent if nothing is left to accept. */
  readonly unaccepted?: Omit<Unaccepted, 'choices'>;
}

/** The network as it was before the edits that are not accepted yet. */
export function lastAccepted(last: Snapshot, unaccepted: Omit<Unaccepted, 'choices'> | undefined): Snapshot {
  return unaccepted
    ? { ...filterRecord(last, (_, key) => !unaccepted.added.includes(key)), ...unaccepted.resources }
    : last;
}

export function review(deploy: Deploy, unaccepted: Unaccepted | undefined): Review {
  const { rules, before: last, after: next } = deploy;
  const accepted = lastAccepted(last, unaccepted);
  const changes = compare(rules, last, next);

  const fromAccepted = unaccepted ? failures({ ...deploy, before: accepted }) : [];
  const isUndo = unaccepted && fromAccepted.length === 0 && !isSignificant(rules, compare(rules, accepted, next));
  if (isUndo) return { errors: [], warnings: [], changes };

  const fromLast = failures(deploy);
  const hint = 'If you have deployed that first step already, only accepting it is left to do';
  const errors =
    fromLast.length > 0 ? fromLast : fromAccepted.map((error) => ({ ...error, message: `${error.message}. ${hint}` }));

  const before = mayStillExist(accepted, changes, losses(rules, changes), unaccepted);
  const sinceAccepted = compare(rules, before, next);
  const warnings = [...losses(rules, sinceAccepted)].map(([key, loss]) => ({
    ...withStackOrder(deploy, before, key, loss),
    subnetName: loss.id === SUBNET_LOSS.id ? before[key].fields.name : undefined,
  }));
  if (warnings.length === 0) return { errors, changes, warnings };
  const differing = [...sinceAccepted.values()];
  return {
    errors,
    changes,
    warnings,
    unaccepted: {
      resources: Object.fromEntries(differing.flatMap(({ key, before: old }) => (old ? [[key, old]] : []))),
      added: differing.filter(({ action }) => action === 'add').map(({ key }) => key),
    },
  };
}

/** Whether a deploy does more than harmless updates in place. Under CI, only such a deploy needs a new lock. */
export function isSignificant(rules: ChangeRules, changes: ReadonlyMap<string, Change>): boolean {
  // An export that an undone edit added is kept as unused, which is no reason to doubt the undo.
  const isHarmless = ({ action, before, after }: Change): boolean =>
    action === 'change' || (after ?? before)!.fields.unused === true;
  return ![...changes.values()].every(isHarmless) || losses(rules, changes).size > 0;
}

/** The accepted network, brought up to date with one more edit. An edit that destroys nothing counts as deployed at once. */
function mayStillExist(
  accepted: Snapshot,
  step: ReadonlyMap<string, Change>,
  lost: ReadonlyMap<string, Finding>,
  unaccepted: Unaccepted | undefined,
): Snapshot {
  const snapshot = { ...accepted };
  const isWaiting = (key: string): boolean =>
    unaccepted !== undefined && (key in unaccepted.resources || unaccepted.added.includes(key));
  const isDestructive = [...lost.keys()].some((key) => destroys(step.get(key)));
  for (const { key, before, after } of step.values()) {
    // What an unaccepted edit added may be deployed too, so its loss is reported like any other.
    if (lost.has(key)) snapshot[key] ??= before!;
    if (isDestructive || lost.has(key) || isWaiting(key)) continue;
    if (after) snapshot[key] = after;
    else delete snapshot[key];
  }
  return snapshot;
}

/** cdktf applies the network's stack first, which is the wrong order for deleting what another stack uses. */
function withStackOrder({ rules }: Deploy, before: Snapshot, key: string, loss: Finding): Finding {
  const others = usersOf(key, before)
    .map((user) => templateOf(before[user]))
    .filter((stack) => stack !== templateOf(before[key]));
  if (rules.engine !== 'Terraform' || others.length === 0) return loss;
  return { ...loss, message: `${loss.message}. Stack ${others[0]} uses it, so apply that stack first, by itself` };
}

/** The earlier value of each choice that differs in `next`. Of several earlier values, the oldest is kept. */
export function choicesToRestore({ choices, unaccepted }: LockEntry, next: ChoiceRecord): ChoiceRecord {
  return filterRecord({ ...choices, ...unaccepted?.choices }, (value, key) => next[key] !== value);
}
