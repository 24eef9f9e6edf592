// Reads and writes files. Each library is loaded where it is used, since many synths need none of them.
import { closeSync, lstatSync, mkdirSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { NetworkError, refuse } from '../core/findings';
import { quote } from '../core/input';
import { checkSize, JSON_LIMIT, lineOf, type Source } from '../core/source';

export const STDIN = '-';
const LONGEST_WAIT_MS = 30_000;
const LINK_LIMIT = 40;

/** Undefined if there is no such file. */
export function readText(file: string, limit = JSON_LIMIT): string | undefined {
  checkPath(file);
  let descriptor: number | undefined;
  try {
    descriptor = file === STDIN ? 0 : openSync(file, 'r');
    return decode(nameOf(file), readAll(nameOf(file), descriptor, limit));
  } catch (error) {
    if (error instanceof NetworkError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    return refuse('unreadable-file', `cannot read ${file}: ${(error as Error).message}`);
  } finally {
    if (descriptor) closeSync(descriptor);
  }
}

export function readSource(file: string, limit: number): Source {
  const text = readText(file, limit) ?? refuse('unreadable-file', `${file} does not exist`, 'check the path');
  return { file: nameOf(file), text };
}

function nameOf(file: string): string {
  return file === STDIN ? 'stdin' : file;
}

/** UTF-8, unless a byte order mark says otherwise, as in what PowerShell's `>` writes. */
function decode(file: string, bytes: Buffer): string {
  if (bytes.subarray(0, 3).toString() === 'PK\x03')
    refuse(
      'unknown-format',
      `${file} is a zip file`,
      `If it is a saved plan, give the output of \`terraform show -json\` for it`,
    );
  // No mark starts with an ASCII character, so most files are read without loading the library.
  const encoding =
    (bytes[0] > 0x7f && (require('whatwg-encoding') as typeof import('whatwg-encoding')).getBOMEncoding(bytes)) ||
    'UTF-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // UTF-16 with no mark passes for UTF-8 with a NUL after each letter.
    if (!text.slice(0, 2).includes('\0')) return text;
  } catch {
    // The refusal follows.
  }
  const text = new TextDecoder(encoding).decode(bytes);
  const line = lineOf(text, text.search(/[\0\uFFFD]/));
  return refuse(
    'unreadable-file',
    `${file}:${line}: this is not ${encoding} text`,
    'It may be Windows-1252, or UTF-16 with no byte order mark; save the file as UTF-8',
  );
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
      pause(10);
      continue;
    }
    checkSize(file, (total += count), limit);
    parts.push(Buffer.from(buffer.subarray(0, count)));
  }
  return Buffer.concat(parts);
}

/** A reader sees the old text or the new, never a part of it. */
export function writeAtomically(file: string, text: string): void {
  const writeFileAtomic: typeof import('write-file-atomic') = require('write-file-atomic');
  writing(file, (target) => writeFileAtomic.sync(target, text));
}

/** Runs `action` while no other process can, so that reading a file and writing it back loses nothing. */
export function exclusively(file: string, action: () => void): void {
  const { lockSync }: typeof import('proper-lockfile') = require('proper-lockfile');
  const unlock = writing(file, (target) => {
    // The library does not wait when it is called synchronously. It does take over from a process that died.
    for (const deadline = Date.now() + LONGEST_WAIT_MS; ; pause(10)) {
      try {
        return lockSync(target, { realpath: false });
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ELOCKED' || Date.now() > deadline) throw error;
      }
    }
  });
  try {
    action();
  } finally {
    unlock();
  }
}

function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** The file that a path leads to through symbolic links, even if that file does not exist yet. */
export function targetOf(file: string, links = 0): string {
  checkPath(file);
  if (links > LINK_LIMIT || !isLink(file)) return resolve(file);
  return targetOf(resolve(realpathSync(dirname(file)), readlinkSync(file)), links + 1);
}

function checkPath(file: string): void {
  if (file.includes('\0')) refuse('invalid-value', `the path ${quote(file)} has a NUL character`, 'remove it');
}

function isLink(file: string): boolean {
  try {
    return lstatSync(file).isSymbolicLink();
  } catch {
    // Reading or writing the file will say what is wrong with its path.
    return false;
  }
}

function writing<T>(file: string, action: (target: string) => T): T {
  try {
    const target = targetOf(file);
    mkdirSync(dirname(target), { recursive: true });
    return action(target);
  } catch (error) {
    return refuse('unwritable-file', `cannot write ${file}: ${(error as Error).message}`);
  }
}
