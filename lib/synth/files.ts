// Reads and writes files. Each library is loaded where it is used, since many synths need none of them.
import { closeSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { NetworkError, refuse } from '../core/findings';
import { checkSize, JSON_LIMIT, type Source } from '../core/source';
import { formatLock, type LockEntry, parseLock } from '../lock/format';

export const STDIN = '-';

/** Undefined if there is no such file. */
export function readText(file: string, limit = JSON_LIMIT): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = file === STDIN ? 0 : openSync(file, 'r');
    const { decode }: typeof import('whatwg-encoding') = require('whatwg-encoding');
    // A byte order mark overrides UTF-8. PowerShell's `>` writes UTF-16 with one.
    return decode(readAll(file, descriptor, limit), 'UTF-8');
  } catch (error) {
    if (error instanceof NetworkError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    return refuse('unreadable-file', `cannot read ${file}: ${(error as Error).message}`);
  } finally {
    if (descriptor) closeSync(descriptor);
  }
}

export function readSource(file: string, limit: number): Source {
  const text = readText(file, limit) ?? refuse('unreadable-file', `${file} does not exist; check the path`);
  return { file: file === STDIN ? 'stdin' : file, text };
}

/** Reads in chunks, so that the size limit also holds for a pipe, whose size is not known beforehand. */
function readAll(file: string, descriptor: number, limit: number): Buffer {
  const parts: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(2 ** 16);
  for (let total = 0, count = -1; count !== 0;) {
    try {
      count = readSync(descriptor, buffer);
    } catch (error) {
      // Standard input may have nothing to give yet.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      continue;
    }
    checkSize(file === STDIN ? 'stdin' : file, (total += count), limit);
    parts.push(Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(parts);
}

/** A reader sees the old text or the new, never a part of it. */
export function writeAtomically(file: string, text: string): void {
  try {
    const writeFileAtomic: typeof import('write-file-atomic') = require('write-file-atomic');
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, text);
  } catch (error) {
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
