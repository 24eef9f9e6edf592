// Accepting an edit, and the record of that which `lock diff` goes by.
import { distinct } from '../core/collections';
import { refuse } from '../core/findings';
import { digestOf } from '../model/outline';
import { withoutIdentities } from './adopted';
import type { Harm } from './differences';
import { diffLocks, type NetworkDiff } from './diff';
import { entryName, sameEnvironment } from './entries';
import {
  type Acceptance,
  entryKey,
  type EntryName,
  keysOf,
  type Lock,
  type LockEntry,
  type PendingEdit,
} from './entry';
import { digestOfEntries } from './format';
import { rangeTakenBy } from './merge';
import { entriesAfter } from './pending';

/** A branch with more acceptances than this for one network must accept its whole diff once more. */
const KEPT_ACCEPTANCES = 10;
const KEPT_REMOVED_NETWORKS = 20;

export function accept(file: string, lock: Lock, edit: PendingEdit): Lock {
  const { entries, pending } = lock;
  const old = entries.filter((entry) => edit.replaces.includes(digestOfEntries(entry)));
  const others = entries.filter((entry) => !old.includes(entry));
  for (const entry of edit.entries) {
    const clash = rangeTakenBy(others, entry, !old.some(({ cidr }) => cidr === entry.cidr));
    if (clash)
      refuse('lock-changed', `lock file ${file} has changed since this edit was shown: ${clash}`, 'Synthesize again');
  }

  const remaining = edit.entries.flatMap(keysOf);
  const deleted = old.flatMap(keysOf).filter((key) => !remaining.includes(key));
  const accepted = edit.entries.map((entry) => ({ ...entry, adopted: withoutIdentities(entry.adopted, deleted) }));
  const edited: Lock = {
    ...lock,
    entries: entriesAfter(entries, { ...edit, entries: accepted }),
    pending: pending.filter((other) => other !== edit),
  };
  return recordLosses(edited, old, accepted);
}

/** Records in `lock` that whatever is lost between these two versions of some of its entries is accepted. */
export function recordLosses(lock: Lock, before: readonly LockEntry[], after: readonly LockEntry[]): Lock {
  return diffLocks(before, after).reduce(
    (result, diff) => withAcceptance(result, lock, diff.name, lossesIn(diff)),
    lock,
  );
}

/** No acceptance helps then. */
export function wouldFail({ findings }: NetworkDiff): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** The losses of a diff from `old` to `next` that nobody has accepted in between. */
export function unacceptedIn(diff: NetworkDiff, old: Lock, next: Lock): Harm[] {
  const [earlier, later] = [old, next].map((lock) =>
    [diff.name, ...diff.formerNames].flatMap((name) => acceptancesOf(lock, name)),
  );
  const last = lastNumber(earlier);
  const since = new Set(later.flatMap(({ number, harms }) => (number > last ? harms : [])));
  return lossesIn(diff).filter(({ harms }) => !harms.every((harm) => since.has(digestOf(harm))));
}

/** It is the same wherever the same losses are shown. */
export function lossesId(losses: readonly Harm[]): string {
  return digestOf(String(losses.flatMap(({ harms }) => harms).sort()));
}

/** Records in `lock` that these losses, which a deploy from `old` has, are accepted. */
export function withAcceptance(lock: Lock, old: Lock, name: EntryName, losses: readonly Harm[]): Lock {
  if (losses.length === 0) return lock;
  const acceptance = {
    // One count for the whole file holds across `lock move`, and tells which removed network is the oldest.
    number: 1 + lastNumber([...lock.accepted, ...old.accepted].flatMap((each) => each.accepted)),
    of: distinct(losses.map(({ id }) => id)).join(', '),
    harms: distinct(losses.flatMap(({ harms }) => harms.map(digestOf))),
  };
  const accepted = [...acceptancesOf(lock, name), acceptance].slice(-KEPT_ACCEPTANCES);
  const others = lock.accepted.filter((each) => !isFor(each, name));
  // A network that `old` still has needs its record, or a branch that removes many could never pass.
  const needed = new Set([...lock.entries, ...old.entries].map(entryKey));
  const forgotten = others
    .filter((each) => !needed.has(entryKey(each)))
    .sort((a, b) => lastNumber(b.accepted) - lastNumber(a.accepted))
    .slice(KEPT_REMOVED_NETWORKS - (lock.entries.some((entry) => isFor(entry, name)) ? 0 : 1));
  return { ...lock, accepted: [...others.filter((each) => !forgotten.includes(each)), { ...name, accepted }] };
}

function lossesIn({ findings }: NetworkDiff): Harm[] {
  return findings.filter(({ severity }) => severity === 'warning');
}

function isFor(record: EntryName, name: EntryName): boolean {
  return entryName(record) === entryName(name) && sameEnvironment(record, name);
}

function acceptancesOf({ accepted }: Lock, name: EntryName): Acceptance[] {
  return accepted.flatMap((each) => (isFor(each, name) ? each.accepted : []));
}

function lastNumber(acceptances: readonly Acceptance[]): number {
  return acceptances.reduce((last, { number }) => Math.max(last, number), 0);
}
