// Emitted resources in the form that a lock stores them, and back again.
import { definedOnly, groupBy, mapRecord } from '../core/collections';
import { isRecord } from '../core/source';
import { linkTo, type Resource } from '../resources/resource';
import { Call, Unknown, Value } from '../resources/value';

export interface StoredResource {
  readonly type: string;
  /** Its key in our model. Any other resource has the path of its construct instead. */
  readonly key?: string;
  readonly path?: string;
  /**
   * A reference is `@ID`, or `@STACK ID` if it leads to another stack. Text that starts with `@` gets a second one. What is
   * known only at the deploy is `{ "@": EXPRESSION }`, or for a function `{ "@NAME": INPUTS }`.
   */
  readonly props: unknown;
  readonly retainedOn?: Resource['retainedOn'];
  /** Terraform's `moved` blocks that lead to it, or to what it refers to in another network. Each side is a reference. */
  readonly moved?: readonly (readonly [from: string, to: string])[];
}

/** By stack, and then by logical ID or Terraform address. A nested stack is `STACK/LOGICAL_ID`. */
export type StoredResources = Readonly<Record<string, Readonly<Record<string, StoredResource>>>>;

/** A stored resource with its place. */
export interface Placed extends StoredResource {
  readonly stack: string;
  readonly id: string;
}

export function listStored(stored: StoredResources = {}): Placed[] {
  return Object.entries(stored).flatMap(([stack, own]) =>
    Object.entries(own).map(([id, resource]) => ({ ...resource, stack, id })),
  );
}

export function byStack(placed: readonly Placed[]): StoredResources {
  const stacks = [...groupBy(placed, ({ stack }) => stack)].map(([stack, own]) => [
    stack,
    Object.fromEntries(own.map(({ stack: _, id, ...resource }) => [id, definedOnly(resource)])),
  ]);
  return Object.fromEntries(stacks);
}

export function addressOf({ stack, id }: Pick<Placed, 'stack' | 'id'>): string {
  return `${stack} ${id}`;
}

/** The address that a reference in this stack leads to. */
export function addressIn(stack: string, reference: string): string {
  const id = reference.slice(1);
  return id.includes(' ') ? id : addressOf({ stack, id });
}

/** Two stacks of an app can have one name, in two environments. While they are read, the second is `NAME#NUMBER`. */
export function withoutNumber(address: string): string {
  return address.replace(/^([A-Za-z][\w-]*)#\d+(?=[ /]|$)/, '$1');
}

/** The top-level stack that deploys a stack or a nested one. */
export function rootOf(stack: string): string {
  return stack.split('/')[0];
}

/** `refer` gives what a reference to an address is stored as, without its `@`. */
export function storeValue(value: unknown, refer: (address: string) => string): unknown {
  const store = (each: unknown): unknown => storeValue(each, refer);
  if (typeof value === 'string') return value.startsWith('@') ? `@${value}` : value;
  if (value instanceof Call) return { [`@${value.name}`]: store(publicInputs(value)) ?? null };
  if (value instanceof Unknown) return value.target ? `@${refer(value.target)}` : { '@': value.key ?? '' };
  if (Array.isArray(value)) return value.filter((entry) => entry !== undefined).map(store);
  return isRecord(value) ? definedOnly(mapRecord(value, store)) : value;
}

/** The other inputs of these two are a parameter's default and a whole mapping, either of which may hold a secret. */
function publicInputs(call: Call): unknown {
  return ['Ref', 'FindInMap'].includes(call.name) ? (call.inputs() as unknown[])[0] : call.inputs();
}

/** The stored value with each reference changed by `edit`, which is given it without its `@`. */
export function mapReferences(value: unknown, edit: (reference: string) => unknown): unknown {
  if (typeof value === 'string') return /^@(?!@)/.test(value) ? edit(value.slice(1)) : value;
  if (Array.isArray(value)) return value.map((entry) => mapReferences(entry, edit));
  return isRecord(value) && !('@' in value) ? mapRecord(value, (field) => mapReferences(field, edit)) : value;
}

/** `name` is what messages call it. `moved` gives the address that another has become. */
export function restore(stored: Placed, name: string, moved = (address: string): string => address): Resource {
  const { type, stack, props, retainedOn } = stored;
  const revive = (value: unknown): unknown => {
    if (typeof value === 'string' && value.startsWith('@')) {
      return value.startsWith('@@') ? value.slice(1) : linkTo({ address: moved(addressIn(stack, value)) });
    }
    if (Array.isArray(value)) return value.map(revive);
    if (!isRecord(value)) return value;
    const [[key, inputs] = ['']] = Object.entries(value);
    if (key === '@') return new Unknown(String(inputs));
    if (!key.startsWith('@')) return mapRecord(value, revive);
    return new Call(key.slice(1), () => revive(inputs), `${key.slice(1)} ${JSON.stringify(inputs)}`);
  };
  const address = moved(addressOf(stored));
  return { type, at: { file: stack, resource: name }, address, stack, props: new Value(revive(props)), retainedOn };
}
