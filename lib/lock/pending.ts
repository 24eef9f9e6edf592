// An edit that stops a synth is recorded in the lock as pending. Once it is accepted, it replaces the network's entries.
import type { Finding } from '../core/findings';
import { digestOf } from '../model/outline';
import { entryName, environmentLabel, shellWord } from './entries';
import { entryKey, type Lock, type LockEntry, type LockIdentity, type PendingEdit } from './entry';
import { digestOfEntries } from './format';

/** What an edit does to the entries of one network. */
export interface EntryEdit {
  readonly losses: readonly Pick<Finding, 'id' | 'message'>[];
  readonly old: readonly LockEntry[];
  readonly entries: readonly LockEntry[];
}

export function pendingEdit(network: LockIdentity, { losses, old, entries }: EntryEdit): PendingEdit {
  return {
    network: entryName(network),
    environment: environmentLabel(network),
    losses: losses.map(({ id, message }) => ({ id, message })),
    replaces: old.map((entry) => digestOfEntries(entry)).sort(),
    entries,
  };
}

/** It is the same wherever one edit is made to one lock, and another for any further edit. */
export function editId({ replaces, entries }: PendingEdit): string {
  return digestOf(replaces + digestOfEntries(...entries));
}

export function acceptCommand(file: string, edit: PendingEdit): string {
  return `npx cluster-network lock accept ${shellWord(file)} --network ${shellWord(edit.network)} --edit ${editId(edit)}`;
}

/** Drops each edit whose starting point is gone, as after `lock move` or `lock release`. The next synth shows it anew. */
export function withoutStaleEdits(lock: Lock): Lock {
  const { entries, pending } = lock;
  const digests = new Set(pending.length > 0 ? entries.map((entry) => digestOfEntries(entry)) : []);
  const keys = new Set(pending.length > 0 ? entries.map(entryKey) : []);
  const isCurrent = (edit: PendingEdit): boolean =>
    edit.replaces.length > 0
      ? edit.replaces.every((digest) => digests.has(digest))
      : !edit.entries.some((entry) => keys.has(entryKey(entry)));
  return { ...lock, pending: pending.filter(isCurrent) };
}

/** Records the edits that a synth has stopped for. They replace any earlier edits of `judged`, the entries that it has judged. */
export function withEdits(lock: Lock, judged: readonly LockEntry[], edits: readonly PendingEdit[]): Lock {
  if (lock.pending.length === 0) return { ...lock, pending: edits };
  const digests = new Set(judged.map((entry) => digestOfEntries(entry)));
  const names = new Set([
    ...judged.map((entry) => `${entryName(entry)} ${environmentLabel(entry)}`),
    ...edits.map(({ network, environment }) => `${network} ${environment}`),
  ]);
  const others = lock.pending.filter(
    ({ network, environment, replaces }) =>
      !names.has(`${network} ${environment}`) && !replaces.some((digest) => digests.has(digest)),
  );
  return { ...lock, pending: [...others, ...edits] };
}

/** The entries as they are once the edit is accepted. */
export function entriesAfter(entries: readonly LockEntry[], edit: PendingEdit): LockEntry[] {
  const keys = edit.entries.map(entryKey);
  const others = entries.filter(
    (entry) => !keys.includes(entryKey(entry)) && !edit.replaces.includes(digestOfEntries(entry)),
  );
  return [...others, ...edit.entries];
}
