// Release 0.1.0 wrote an edit into its entry at once, and marked it with `unaccepted` or `removed` until it was accepted.
// This reads such an entry as the network that was last accepted, and a pending edit.
import { filterRecord } from '../core/collections';
import { compare, losses } from '../model/changes';
import type { ChoiceRecord } from '../model/choices';
import type { Fields } from '../model/snapshot';
import { byNetwork } from './entries';
import { type Lock, type LockEntry, type PendingEdit, rulesOf } from './entry';
import { ungroup } from './format';
import { pendingEdit } from './pending';
import { remainsOf, removalOf } from './removal';

export interface MarkedEntry extends LockEntry {
  /** How the network was before the edit. */
  readonly unaccepted?: {
    /** By owner, the earlier version of each resource that the edit changed, replaced or deleted. */
    readonly resources: Record<string, Record<string, Fields>>;
    /** The keys of the resources that it added. */
    readonly added: readonly string[];
    /** The earlier value of each choice that it changed. */
    readonly choices: ChoiceRecord;
  };
  /** Its stack no longer has the construct. */
  readonly removed?: true;
}

export function separateUnaccepted(stored: readonly MarkedEntry[]): Lock {
  const isMarked = ({ unaccepted, removed }: MarkedEntry): unknown => unaccepted ?? removed;
  if (!stored.some(isMarked)) return { entries: stored, pending: [] };
  const edited = byNetwork(stored).filter((network) => network.some(isMarked));
  return { entries: stored.map(lastAccepted), pending: edited.map(editOf) };
}

/** Its ranges stay as the edit left them, since the edit may be deployed. A subnet that comes back gets its retired range. */
function lastAccepted({ unaccepted, removed, ...entry }: MarkedEntry): LockEntry {
  if (!unaccepted) return entry;
  const kept = filterRecord(entry.resources ?? {}, (_, key) => !unaccepted.added.includes(key));
  return {
    ...entry,
    choices: { ...entry.choices, ...unaccepted.choices },
    resources: { ...kept, ...ungroup(unaccepted.resources) },
  };
}

function editOf(network: readonly MarkedEntry[]): PendingEdit {
  const lossesOf = (entry: MarkedEntry): PendingEdit['losses'] => {
    if (entry.removed) return [removalOf(entry)];
    const edit = { before: lastAccepted(entry).resources ?? {}, after: entry.resources ?? {} };
    return losses(rulesOf(entry), edit, compare(rulesOf(entry), edit.before, edit.after));
  };
  return pendingEdit(network[0], {
    losses: network.flatMap(lossesOf),
    old: network.map(lastAccepted),
    entries: network.flatMap(({ unaccepted, removed, ...entry }) => (removed ? remainsOf(entry) : entry)),
  });
}
