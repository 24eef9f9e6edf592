// What the actions of `lock` share.
import { JSON_LIMIT } from '../core/source';
import type { LockEntry } from '../lock/entry';
import { parseLock } from '../lock/format';
import { readSource, STDIN } from '../synth/files';
import { FLAG, LIST, type parse, TEXT } from './command';

export const LOCK_FLAGS = {
  network: TEXT,
  env: TEXT,
  subnet: LIST,
  retired: FLAG,
  all: FLAG,
  stack: TEXT,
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
export function readLockFile(file: string): LockEntry[] {
  const source = readSource(file, JSON_LIMIT);
  // That is what `git show` prints for a branch that has no lock yet.
  return file === STDIN && source.text === '' ? [] : parseLock(source.file, source.text);
}
