import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { refuse } from '../plan/findings';
import { formatLock, type LockEntry, parseLock } from '../plan/lock/format';

/** Undefined if there is no such file. */
export function readText(file: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    return refuse('unreadable-file', `cannot read ${file}: ${(error as Error).message}`);
  }
}

/** A reader sees the old text or the new, never a part. */
export function writeAtomically(file: string, text: string): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    refuse('unwritable-file', `cannot write ${file}: ${(error as Error).message}`);
  }
}

export function readLock(file: string): LockEntry[] {
  const text = readText(file);
  return text === undefined ? [] : parseLock(file, text);
}

/** Leaves the file alone unless `change` alters what it says. */
export function updateLock(file: string, change: (entries: LockEntry[]) => LockEntry[]): void {
  const entries = readLock(file);
  const text = formatLock(change(entries));
  if (text !== formatLock(entries)) writeAtomically(file, text);
}
