import { refuse } from './findings';

const MB = 2 ** 20;
export const YAML_LIMIT = 5 * MB;
export const JSON_LIMIT = 50 * MB;
/** Real files are a few dozen levels deep at most. The limit lets every reader walk a value by recursion. */
export const DEPTH_LIMIT = 500;
/** With YAML's aliases, even a small file can expand to this many values. */
export const VALUE_LIMIT = 5_000_000;

/** The text of an input, and what to call it in messages. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

export function checkSize(file: string, bytes: number, limit: number): void {
  if (bytes > limit) {
    refuse('limit', `${file} is larger than the limit of ${limit / MB} MB`, 'give only the part that has the network');
  }
}

export function tooDeep(file: string): never {
  return refuse('limit', `${file} is nested too deeply: the limit is ${DEPTH_LIMIT} levels`, 'flatten it');
}

/** How many values there are in `value`, itself included. */
export function countValues(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 1;
  return Object.values(value).reduce((count: number, part) => count + countValues(part), 1);
}

export function lineOf(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of `value`, or none if it is no object. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
