// Small checks of what a user has given, and how a message quotes it.
import { inspect } from 'node:util';
import { type Finding, NetworkError, type Path, refuseAll, refuseAt } from './findings';
import { nearestWord } from './typos';

/** Past this many faults, a list is not checked further. */
const MOST_FAULTS = 100;

/** A pattern for what looks like a space or like nothing, and is neither: a no-break space, or a zero-width one. */
export const ODD_SPACE = '[\\u00a0\\u2000-\\u200b\\u202f\\u205f\\u2060\\u3000]';

export function quote(value: unknown): string {
  const { path } = (value as { node?: { path?: unknown } } | undefined)?.node ?? {};
  if (typeof path === 'string') return `(the construct ${path})`;
  if (typeof value !== 'string') return inspect(value, { breakLength: Infinity, depth: 1 });
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(new RegExp(ODD_SPACE, 'g'), escaped);
}

/** Both frameworks encode a deploy-time value as a marked string, a list of one, or a huge negative number. */
export function isToken(value: unknown): boolean {
  if (typeof value === 'string') return /[$#&]\{(Tf)?Token/.test(value);
  if (typeof value === 'number') return value < -1e280 && Number.isFinite(value);
  return typeof (value as { resolve?: unknown } | undefined)?.resolve === 'function';
}

export function checkLiteral(path: Path, value: unknown, fix = 'pass a literal'): void {
  if (!isToken(value)) return;
  const fault = `${quote(String(value))} is a token, known only at deploy time, but is needed at synth`;
  refuseAt(path, 'token', fault, fix);
}

export function checkBetween(path: Path, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  return refuseAt(path, 'invalid-value', `${quote(value)} must be a whole number from ${min} to ${max}`);
}

export function checkChoice<T>(path: Path, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  checkLiteral(path, value, `pass a literal such as ${quote(choices[0])}`);
  const fault = `${quote(value)} is not one of ${choices.map(quote).join(', ') || 'the choices, since there are none'}`;
  const nearest = nearestWord(String(value), choices.map(String));
  return refuseAt(
    path,
    'invalid-choice',
    fault,
    choices.length === 0 ? 'remove it' : nearest && `did you mean ${quote(nearest)}?`,
  );
}

/** Refuses each entry of a list that is not among `choices`. */
export function checkSubset<T>(path: Path, list: readonly T[] | undefined, choices: readonly T[]): void {
  checkEach(list, (entry, index) => checkChoice([...path, index], entry, choices));
}

/** Refuses each key of a mapping that is not among `keys`. */
export function checkKeys(path: Path, mapping: object | undefined, keys: readonly string[]): void {
  checkEach(Object.keys(mapping ?? {}), (key) => {
    if (keys.includes(key)) return;
    const fix = keys.length > 0 ? `use one of ${keys.map(quote).join(', ')}` : 'remove it';
    refuseAt([...path, key], 'invalid-choice', 'names nothing that is there', fix);
  });
}

/** Refuses the second of two equal values. `pathOf` gives the path of the value at an index. */
export function checkDistinct(values: readonly unknown[], pathOf: (index: number) => Path): void {
  const seen = new Set<unknown>();
  const index = values.findIndex((value) => seen.size === seen.add(value).size);
  if (index >= 0) refuseAt(pathOf(index), 'duplicate', `${quote(values[index])} is there twice`, 'have it once');
}

/** Thrown on reading a value that has been refused already, so that one mistake gives one finding. */
export class Unusable extends Error {}

/** Like `map`, but it goes on after an item is refused, and then refuses all the faults together. */
export function checkEach<T, Result>(
  items: readonly T[] | undefined,
  check: (item: T, index: number) => Result,
): Result[] {
  const [results, faults]: [Result[], Finding[]] = [[], []];
  for (let index = 0; index < (items?.length ?? 0) && faults.length < MOST_FAULTS; index++) {
    try {
      results.push(check(items![index], index));
    } catch (error) {
      if (error instanceof NetworkError) faults.push(...error.findings);
      else if (!(error instanceof Unusable)) throw error;
    }
  }
  if (faults.length > 0) refuseAll(faults);
  return results;
}

/** As in "a, b and c". */
export function listOf(words: readonly unknown[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} and ${words.at(-1)}` : words.join('');
}

/** As in "a, b and 3 more". */
export function listSome(words: readonly unknown[], most: number): string {
  return listOf(words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words);
}
