// Props may come from plain JavaScript or a file, so nothing here trusts its argument's type.
import { inspect } from 'node:util';
import { type Finding, refuse, warning } from './findings';
import { isTypoOf } from './typos';

/** A pattern for what looks like a space or like nothing, and is neither: a no-break space, or a zero-width one. */
export const ODD_SPACE = '[\\u00a0\\u2000-\\u200b\\u202f\\u205f\\u2060\\u3000]';

export function quote(value: unknown): string {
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

export function checkLiteral(field: string, value: unknown, example: string): void {
  if (isToken(value)) {
    refuse(
      'token',
      `${field} ${quote(String(value))} is a token, known only at deploy time, but is needed at synth; ` +
        `pass a literal such as ${example}`,
    );
  }
}

export interface TextFormat {
  readonly pattern: RegExp;
  /** The pattern in words. It completes the sentence "… must be". */
  readonly rule: string;
  readonly example: string;
}

export function checkText(field: string, value: unknown, format: TextFormat): string {
  checkLiteral(field, value, quote(format.example));
  if (value === undefined) refuse('missing-value', `${field} is missing; give one such as ${quote(format.example)}`);
  if (typeof value !== 'string' || !format.pattern.test(value)) {
    refuse('invalid-value', `${field} ${quote(value)} must be ${format.rule}, such as ${quote(format.example)}`);
  }
  return value;
}

/** For a value that is only passed on, and so may be known at deploy time. */
export function checkTextOrToken(field: string, value: unknown, format: TextFormat): string {
  return isToken(value) ? (value as string) : checkText(field, value, format);
}

export function checkInteger(field: string, value: unknown, min: number, max: number): number {
  checkLiteral(field, value, String(min));
  if (typeof value !== 'number' || !Number.isInteger(value) || value < min || value > max) {
    refuse('invalid-value', `${field} ${quote(value)} must be a whole number from ${min} to ${max}`);
  }
  return value;
}

export function checkFlag(field: string, value: unknown, fallback = false): boolean {
  checkLiteral(field, value, 'true');
  if (value === undefined) return fallback;
  return typeof value === 'boolean' ? value : refuse('invalid-value', `${field} ${quote(value)} must be true or false`);
}

export function checkChoice<T extends string>(field: string, value: unknown, choices: readonly T[]): T {
  checkLiteral(field, value, quote(choices[0]));
  if (choices.includes(value as T)) return value as T;
  const nearest = choices.find((choice) => isTypoOf(String(value), choice));
  const hint = nearest === undefined ? '' : `; did you mean ${quote(nearest)}?`;
  return refuse('invalid-choice', `${field} ${quote(value)} is not one of ${choices.map(quote).join(', ')}${hint}`);
}

export function checkList<T>(
  field: string,
  value: readonly T[] | undefined,
  limit: number,
  example: string,
): readonly T[] {
  // A list that is itself a token has one entry, which starts with #.
  checkLiteral(
    field,
    Array.isArray(value) ? /^#.*/s.exec(typeof value[0] === 'string' ? value[0] : '')?.[0] : value,
    example,
  );
  if (value === undefined) refuse('missing-value', `${field} is missing; give a list such as ${example}`);
  if (!Array.isArray(value)) refuse('invalid-value', `${field} ${quote(value)} must be a list, such as ${example}`);
  if (value.length > limit) refuse('limit', `${field} has ${value.length} entries; the limit is ${limit}`);
  return value;
}

/** A list with at least one entry and no entry twice. */
export function checkSet<T>(
  field: string,
  value: readonly T[] | undefined,
  limit: number,
  example: string,
): readonly T[] {
  const list = checkList(field, value, limit, example);
  if (list.length === 0) refuse('missing-value', `${field} is empty; give at least one, such as ${example}`);
  const repeated = list.find((entry, index) => list.indexOf(entry) !== index);
  if (repeated !== undefined) refuse('duplicate', `${field} has ${quote(repeated)} twice; list it once`);
  return list;
}

/** An object with no key but those named, so that a misspelt one is not silently ignored. */
export function checkKeys<T>(field: string, value: T, keys: readonly string[]): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) {
    refuse('invalid-value', `${field} ${quote(value)} must be an object with keys among ${keys.join(', ')}`);
  }
  for (const key of Object.keys(value)) checkChoice(`${field} key`, key, keys);
  return value;
}

export function checkClusterName(value: unknown, field = 'clusterName'): string {
  return checkText(field, value, {
    pattern: /^[A-Za-z0-9][\w.-]{0,252}$/,
    rule: 'up to 253 letters, digits, dots, hyphens and underscores',
    example: 'staging.example.com',
  });
}

/**
 * Refuses a prop that is not among `known`, since the default would then apply in place of what the user meant. A subclass
 * only gets a warning, as it may pass props of its own to `super`.
 */
export function checkPropNames(props: object | undefined, known: readonly string[], isSubclass = false): Finding[] {
  const given = Object.entries(props ?? {}).flatMap(([key, value]) => (value === undefined ? [] : key));
  return given
    .filter((key) => !known.includes(key))
    .map((key) => {
      const nearest = known.find((name) => !given.includes(name) && isTypoOf(key, name));
      const fix = `${nearest ? `did you mean ${quote(nearest)}? Otherwise remove` : 'remove'} it. The props are ${known.join(', ')}`;
      const message = `there is no prop ${quote(key)}, so it would have no effect; ${fix}`;
      return isSubclass ? warning('unknown-prop', message) : refuse('invalid-choice', message);
    });
}

/** As in "a, b and c". */
export function listOf(words: readonly unknown[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} and ${words.at(-1)}` : words.join('');
}
