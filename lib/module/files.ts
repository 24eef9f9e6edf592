// The files of a module. Only those that have our header are ever overwritten or deleted.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { distinct, filterRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { readText, writeAtomically } from '../synth/files';
import type { Format } from './file';
import { HEADER, withoutHeader } from './header';

/** The text of each file, by its name. */
export type Files = Readonly<Record<string, string>>;

export const FILE_NAMES: Readonly<Record<Format, readonly string[]>> = {
  hcl: ['main.tf', 'variables.tf', 'outputs.tf'],
  json: ['main.tf.json'],
};

/** What this command has written there before, in either format. */
export function readModule(folder: string): Files {
  const found = Object.values(FILE_NAMES)
    .flat()
    .map((name) => [name, readText(join(folder, name)) ?? '']);
  return filterRecord(Object.fromEntries(found), (text: string) => text.includes(HEADER));
}

/** The name of the file that has the resources, and says what they were written from. */
export function mainFileOf(files: Files): string | undefined {
  return Object.keys(files).find((name) => name.startsWith('main.'));
}

export function checkOverwritable(folder: string, format: Format, current: Files): void {
  const foreign = FILE_NAMES[format].find((name) => !(name in current) && readText(join(folder, name)) !== undefined);
  if (foreign)
    refuse(
      'unwritable-file',
      `${join(folder, foreign)} was not written by this command, and would be lost`,
      'give --out a folder of its own, or rename that file',
    );
}

/** Undefined unless the module is in JSON. This parser gets past a merge conflict. */
export function jsonIn({ 'main.tf.json': text }: Files): unknown {
  return text === undefined ? undefined : (require('jsonc-parser') as typeof import('jsonc-parser')).parse(text);
}

/** The names of the files that differ, to Terraform. */
export function staleFiles(current: Files, wanted: Files): string[] {
  return changedFiles(current, wanted, withoutHeader);
}

/** Writes the module and the lock, or neither. It returns what `saveLock` does. */
export function saveModule<T>(folder: string, current: Files, wanted: Files, saveLock: () => T): T {
  const written: string[] = [];
  const write = (files: Files, name: string): void =>
    name in files ? writeAtomically(join(folder, name), files[name]) : rmSync(join(folder, name));
  try {
    for (const name of changedFiles(current, wanted)) {
      write(wanted, name);
      written.push(name);
    }
    return saveLock();
  } catch (error) {
    for (const name of written) write(current, name);
    throw error;
  }
}

/** An editor or git may have changed the ends of lines. */
function changedFiles(current: Files, wanted: Files, reduce = (text: string): string => text): string[] {
  const read = (text?: string): string | undefined => text && reduce(text.replaceAll('\r\n', '\n')).trim();
  return distinct([...Object.keys(wanted), ...Object.keys(current)]).filter(
    (name) => read(current[name]) !== read(wanted[name]),
  );
}
