import { refuse } from './findings';

const MB = 2 ** 20;
export const YAML_LIMIT = 5 * MB;
export const JSON_LIMIT = 50 * MB;

/** The text of an input, and what to call it in messages. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

export function checkSize(file: string, bytes: number, limit: number): void {
  if (bytes > limit) {
    refuse('limit', `${file} is larger than the limit of ${limit / MB} MB; give only the part that has the network`);
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The fields of `value`, or none if it is no object. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
