// An outline has a few fields of some resources of a model. It is how a plan learns what the last one decided.
import { createHash } from 'node:crypto';

/** The fields of a resource in short form. A reference is written `@KEY`, and a token is written `${…}`. */
export type Fields = Readonly<Record<string, unknown>>;

export interface Outlined {
  /** The construct that makes the resource, as `STACK:PATH`. A nested stack is written `STACK/PATH`. */
  readonly owner: string;
  readonly fields: Fields;
}

/** By key. */
export type Outline = Readonly<Record<string, Outlined>>;

/** Past this length, a field may be kept as a digest. */
const LONGEST_FIELD = 60;

/** The stack, or the nested stack, that deploys a resource. */
export function templateOf({ owner }: Pick<Outlined, 'owner'>): string {
  return owner.slice(0, owner.indexOf(':'));
}

/** The keys that some fields refer to. */
export function keysIn(value: unknown): string[] {
  if (typeof value === 'string') return value.startsWith('@') ? [value.slice(1)] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(keysIn) : [];
}

/** Either value may be in full, or only a digest. */
export function isSame(a: unknown, b: unknown): boolean {
  const shortened = (value: unknown): string => {
    const text = JSON.stringify(value) ?? '';
    return text.length <= LONGEST_FIELD ? text : `"#${digestOf(text)}"`;
  };
  return shortened(a) === shortened(b);
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/**
 * Some updates fail in the cloud although replacing the resource would work. Such a resource has a generation, which
 * goes into its name or its ID, so that a new generation replaces it. The first is undefined.
 *
 * This keeps the deployed generation if `canUpdate` allows it, and otherwise starts the next.
 */
export function generationOf(
  key: string,
  deployed: Outline | undefined,
  canUpdate: (fields: Fields, deployed: Outline) => boolean,
): number | undefined {
  const fields = deployed?.[key]?.fields;
  if (!fields) return undefined;
  const generation = fields.generation as number | undefined;
  return canUpdate(fields, deployed) ? generation : (generation ?? 1) + 1;
}
