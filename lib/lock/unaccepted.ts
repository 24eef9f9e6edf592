// Release 0.1.0 wrote an edit into its entry at once, and marked it with `unaccepted` or `removed` until it was accepted.
// This reads such an entry as the network that was last accepted, and a pending edit.
import { filterRecord } from '../core/collections';
import { warning } from '../core/findings';
import type { ChoiceRecord } from '../model/choices';
import type { Fields } from '../model/outline';
import { byNetwork } from './entries';
import type { Lock, LockEntry, PendingEdit } from './entry';
import { ungroup } from './format';
import { pendingEdit } from './pending';
import { remainsOf, removalOf } from './removal';
import { listChanges, outlineChanges } from './outline-changes';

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

export function separateUnaccepted(stored: readonly MarkedEntry[]): Omit<Lock, 'accepted'> {
  const isMarked = ({ unaccepted, removed }: MarkedEntry): unknown => unaccepted ?? removed;
  if (!stored.some(isMarked)) return { entries: stored, pending: [] };
  const edited = byNetwork(stored).filter((network) => network.some(isMarked));
  return { entries: stored.map(lastAccepted), pending: edited.map(editOf) };
}

/** Its ranges stay as the edit left them, since the edit may be deployed. A subnet that comes back gets its retired range. */
function lastAccepted({ unaccepted, removed, ...entry }: MarkedEntry): LockEntry {
  if (!unaccepted) return entry;
  const kept = filterRecord(entry.outline ?? {}, (_, key) => !unaccepted.added.includes(key));
  return {
    ...entry,
    choices: { ...entry.choices, ...unaccepted.choices },
    outline: { ...kept, ...ungroup(unaccepted.resources) },
  };
}

function editOf(network: readonly MarkedEntry[]): PendingEdit {
  const lossesOf = (entry: MarkedEntry): PendingEdit['losses'] => {
    if (entry.removed) return [removalOf(entry)];
    const changes = outlineChanges(lastAccepted(entry).outline ?? {}, entry.outline ?? {});
    return changes.length > 0 ? [warning('lock-upgraded', `the next deploy ${listChanges(changes)}`)] : [];
  };
  return pendingEdit(network[0], {
    losses: network.flatMap(lossesOf),
    old: network.map(lastAccepted),
    entries: network.flatMap(({ unaccepted, removed, ...entry }) => (removed ? remainsOf(entry) : entry)),
  });
}
