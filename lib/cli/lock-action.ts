// What the actions of `lock` share.
import { JSON_LIMIT } from '../core/source';
import type { Lock, LockEntry, PendingEdit } from '../lock/entry';
import { parseLock } from '../lock/parse';
import { meantBy } from '../lock/release';
import { readSource } from '../synth/files';
import { updateLock } from '../synth/lock-file';
import { FLAG, LIST, type parse, TEXT } from './command';

export const LOCK_FLAGS = {
  network: TEXT,
  env: TEXT,
  edit: TEXT,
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

/** The pending edits that `--network` and `--env` name. */
export function matchingEdits({ entries, pending }: Lock, flags: LockFlags): PendingEdit[] {
  const isMeant = meantBy(flags.network, entries);
  return pending.filter(({ network, environment }) => isMeant(network) && (flags.env ?? environment) === environment);
}

export function lossLines({ losses }: PendingEdit): string[] {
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
