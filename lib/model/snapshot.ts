// A snapshot is what the lock keeps of a model: enough of each resource to say what a later deploy would do to it.
import { createHash } from 'node:crypto';
import { isToken } from '../core/input';

/** The fields of a resource in short form. A reference is written `@KEY`, and a token is written `${…}`. */
export type Fields = Readonly<Record<string, unknown>>;

export interface Recorded {
  /**
   * The construct that makes the resource, as `STACK:PATH`. A nested stack is written `STACK/PATH`. The logical ID or
   * the Terraform address comes from the path, so with another owner it is another resource.
   */
  readonly owner: string;
  readonly fields: Fields;
}

/** By key. */
export type Snapshot = Readonly<Record<string, Recorded>>;

/** Past this length, a field that no change rule reads is recorded as a digest. */
const LONGEST_FIELD = 60;

export function kindOf(key: string): string {
  return key.split('/')[0];
}

/** The stack, or the nested stack, that deploys a resource. */
export function templateOf({ owner }: Pick<Recorded, 'owner'>): string {
  return owner.slice(0, owner.indexOf(':'));
}

/** The top-level stack that deploys a resource. */
export function stackOf(recorded: Recorded): string {
  return templateOf(recorded).split('/')[0];
}

/** The keys that some recorded fields refer to. */
export function keysIn(value: unknown): string[] {
  if (typeof value === 'string') return value.startsWith('@') ? [value.slice(1)] : [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(keysIn) : [];
}

/** The short form of a value. `nameToken` gives a token a text that is the same in every synth. */
export function shorten<T>(value: T, nameToken: (token: string) => string): T {
  return JSON.parse(
    JSON.stringify(value, (_, field) => {
      if (typeof field?.ref === 'string') return `@${field.ref}`;
      return typeof field === 'string' && isToken(field) ? nameToken(field) : field;
    }),
  );
}

/** A digest shows that a long value has changed, and keeps the lock small enough to review. */
export function digestIfLong(value: unknown): unknown {
  const text = JSON.stringify(value) ?? '';
  return text.length <= LONGEST_FIELD || keysIn(value).length > 0 ? value : `#${digestOf(text)}`;
}

export function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

export function isDigest(value: unknown): boolean {
  return typeof value === 'string' && /^#\w{8}$/.test(value);
}

/**
 * Some updates fail in the cloud although replacing the resource would work. Such a resource has a generation, which
 * goes into its name or its ID, so that a new generation replaces it. The first is undefined.
 *
 * This keeps the deployed generation if `canUpdate` allows it, and otherwise starts the next.
 */
export function generationOf(
  key: string,
  deployed: Snapshot | undefined,
  canUpdate: (fields: Fields, deployed: Snapshot) => boolean,
): number | undefined {
  const fields = deployed?.[key]?.fields;
  if (!fields) return undefined;
  const generation = fields.generation as number | undefined;
  return canUpdate(fields, deployed) ? generation : (generation ?? 1) + 1;
}
