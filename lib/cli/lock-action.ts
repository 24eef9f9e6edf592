// What the actions of `lock` share.
import { JSON_LIMIT } from '../core/source';
import { diffLocks, type NetworkDiff } from '../lock/diff';
import type { Lock, LockEntry, PendingEdit } from '../lock/entry';
import { parseLock } from '../lock/parse';
import { matchingEntries, meantBy } from '../lock/release';
import { readSource, STDIN } from '../synth/files';
import { updateLock } from '../synth/lock-file';
import { FLAG, LIST, type parse, TEXT } from './command';

export const LOCK_FLAGS = {
  network: TEXT,
  env: TEXT,
  edit: TEXT,
  since: TEXT,
  subnet: LIST,
  retired: FLAG,
  all: FLAG,
  stack: TEXT,
  tier: TEXT,
  to: TEXT,
  markdown: FLAG,
  svg: TEXT,
  json: FLAG,
} as const;

export type LockFlags = ReturnType<typeof parse<typeof LOCK_FLAGS>>['values'];

export interface LockAction {
  /** The flags that it takes, beside those that every action does. */
  readonly flags: readonly (keyof LockFlags)[];
  /** How many files it needs. If absent, it takes one, which has a default. */
  readonly files?: number;
  readonly writes?: boolean;
  run(flags: LockFlags, ...files: string[]): { text: string; json: object; status?: number };
}

/** Refuses a missing file. A synth would start a new lock, but on the command line it means a wrong path. */
export function readLockFile(file: string): Lock {
  const source = readSource(file, JSON_LIMIT);
  return parseLock(source.file, source.text);
}

/** `git show` prints nothing for a branch that has no lock yet, and also when it fails. For that, this returns undefined. */
export function readOldLock(file: string): Lock | undefined {
  const source = readSource(file, JSON_LIMIT);
  return file === STDIN && source.text.trim() === '' ? undefined : parseLock(source.file, source.text);
}

/** The networks that `--network` and `--env` name, as they differ between two locks. */
export function matchingDiffs(
  file: string,
  older: readonly LockEntry[],
  newer: readonly LockEntry[],
  flags: LockFlags,
): NetworkDiff[] {
  // It refuses a network or an environment that neither file has.
  if (flags.network || flags.env) matchingEntries(file, [...older, ...newer], flags);
  const isMeant = meantBy(flags.network, [...older, ...newer]);
  return diffLocks(older, newer).filter(
    ({ network, environment }) => isMeant(network) && (flags.env ?? environment) === environment,
  );
}

/** The pending edits that `--network` and `--env` name. */
export function matchingEdits({ entries, pending }: Lock, flags: LockFlags): PendingEdit[] {
  const isMeant = meantBy(flags.network, entries);
  return pending.filter(({ network, environment }) => isMeant(network) && (flags.env ?? environment) === environment);
}

export function lossLines({ losses }: Pick<PendingEdit, 'losses'>): string[] {
  return losses.map(({ message }) => `  - ${message.replaceAll('\n', '\n    ')}`);
}

/** Edits the lock as it is while no synth can write it, and returns what `edit` says it did. */
export function editLock<T>(file: string, edit: (lock: Lock) => [edited: Lock, result: T]): T {
  let [, result] = edit(readLockFile(file));
  updateLock(file, (lock) => {
    const [edited, latest] = edit(lock);
    result = latest;
    return edited;
  });
  return result;
}

export function editEntries<T>(file: string, edit: (entries: readonly LockEntry[], lock: Lock) => [LockEntry[], T]): T {
  return editLock(file, (lock) => {
    const [entries, result] = edit(lock.entries, lock);
    return [{ ...lock, entries }, result];
  });
}
