// Gathers all that one synth must have accepted into one edit for each network.
import { groupBy } from '../core/collections';
import type { Finding } from '../core/findings';
import { byNetwork, isUtilityOf } from './entries';
import { hasResources, type LockEntry, type LockInApp, type PendingEdit } from './entry';
import { type EntryEdit, pendingEdit } from './pending';
import { remainsOf, removalOf, removedEntries } from './removal';
import { changedEnvironment, renamedStack } from './renames';

/** One construct of the app, once it is judged. */
export interface Judged {
  /** The same for a network and its standalone utility subnets. */
  readonly network: object;
  /** Its entry as the file has it, and as this synth would write it. */
  readonly before?: LockEntry;
  readonly entry: LockEntry;
  readonly losses: readonly Finding[];
}

export function editsToAccept(lock: LockInApp, judged: readonly Judged[]): PendingEdit[] {
  const removed = new Set(removedEntries(lock));
  const edits = [...groupBy(judged, ({ network }) => network).values()].map((members) => {
    const [{ entry }] = members;
    const utility = [...removed].filter((each) => isUtilityOf(entry, each));
    utility.forEach((each) => removed.delete(each));
    const renamed = members[0].before ? undefined : renamedStack(lock, entry);
    return editOf(entry, [
      ...members.map((member) => ({
        losses: member.losses,
        old: member.before ? [member.before] : [],
        entries: [member.entry],
      })),
      ...members.flatMap((member) =>
        member.before && hasResources(member.before) ? [] : (changedEnvironment(lock, member.entry) ?? []),
      ),
      ...(renamed ? [renamed] : []),
      ...utility.map(removal),
    ]);
  });
  const removals = byNetwork([...removed]).map((entries) => editOf(entries[0], entries.map(removal)));
  return [...edits, ...removals].flat();
}

function removal(entry: LockEntry): EntryEdit {
  return { losses: [removalOf(entry)], old: [entry], entries: remainsOf(entry) };
}

/** Nothing if the edit does no harm. */
function editOf(network: LockEntry, parts: readonly EntryEdit[]): PendingEdit[] {
  const losses = parts.flatMap((part) => part.losses);
  if (losses.length === 0) return [];
  return [
    pendingEdit(network, {
      losses,
      old: parts.flatMap(({ old }) => old),
      entries: parts.flatMap(({ entries }) => entries),
    }),
  ];
}
