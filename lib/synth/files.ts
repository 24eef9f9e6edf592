import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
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
    return decode(readAll(file, descriptor, limit));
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

/** In parts, since a pipe has no size to ask for. */
function readAll(file: string, descriptor: number, limit: number): Buffer {
  const parts: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(2 ** 16);
  for (let total = 0, count = -1; count !== 0;) {
    try {
      count = readSync(descriptor, buffer);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      continue;
    }
    checkSize(file === STDIN ? 'stdin' : file, (total += count), limit);
    parts.push(Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(parts);
}

/** PowerShell's `>` writes UTF-16. Either way, the decoder drops a byte order mark. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.subarray(0, 2).toString('hex')];
  return new TextDecoder(encoding).decode(bytes);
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
