// Reads and writes a lock file.
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt } from '../core/findings';
import { findWaitingAdoption } from '../lock/adopted';
import { ownEntry } from '../lock/entries';
import { EMPTY_LOCK, type Lock, type LockEntry, type LockIdentity } from '../lock/entry';
import { formatLock } from '../lock/format';
import { parseLock } from '../lock/parse';
import { withoutStaleEdits } from '../lock/pending';
import { exclusively, readText, writeAtomically } from './files';

export const DEFAULT_LOCK = 'network.lock.json';

export function readLock(file: string): Lock {
  const text = readText(file);
  return text === undefined ? EMPTY_LOCK : parseLock(file, text);
}

/** Leaves the file alone unless `change` alters what it says. */
export function updateLock(file: string, change: (lock: Lock) => Lock): void {
  const newText = (): string | undefined => {
    const lock = readLock(file);
    const text = formatLock(withoutStaleEdits(change(lock)));
    return text === formatLock(lock) ? undefined : text;
  };
  // Checking first lets a synth with nothing to write run in a read-only folder.
  if (newText() === undefined) return;
  exclusively(file, () => {
    const text = newText();
    if (text !== undefined) writeAtomically(file, text);
  });
}

/**
 * A relative path starts at the working directory, so a synth from another folder would start a second lock. This finds
 * the first one: a file at the same relative path, in or above the working directory or the folder of the app's script.
 * So would an input that is moved to a folder below its lock, so a file of the same name above counts too.
 */
export function findLockElsewhere(file: string, self: LockIdentity): string | undefined {
  if (isAbsolute(file)) return undefined;
  const andAbove = (folder: string): string[] =>
    dirname(folder) === folder ? [folder] : [folder, ...andAbove(dirname(folder))];
  const entryIn = (other: string): LockEntry | undefined => {
    const { entries } = readLock(other);
    return ownEntry(other, entries, self) ?? findWaitingAdoption(entries, self);
  };
  const starts = [process.cwd(), dirname(resolve(process.argv[1] ?? 'app'))];
  return [
    ...starts.flatMap(andAbove).map((folder) => join(folder, file)),
    ...andAbove(dirname(resolve(file))).map((folder) => join(folder, basename(file))),
  ]
    .filter((other) => other !== resolve(file))
    .find((other) => attempt(() => entryIn(other))?.clusterName === self.clusterName);
}
