// The planner's messages name a prop or quote its value, and know nothing of files. This finds the field that one is about.
import { NetworkError } from '../core/findings';
import { fieldsOf } from '../core/source';
import type { Field } from '../core/yaml';

/** Runs `action`, and gives any refusal the file, line and field within `section` that it is about. */
export function blaming<T>(section: Field | undefined, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof NetworkError ? new NetworkError(error.id, withPlace(section, error.message)) : error;
  }
}

/** `section` is undefined if the input is a kOps manifest. A message about a manifest has its place already. */
export function withPlace(section: Field | undefined, message: string): string {
  if (!section || /^\S+:\d+: /.test(message)) return message;
  // What comes after the first clause is advice, which names other fields and values.
  const [fault] = message.split(/; |\. |\n| is not one of /);
  const scored = fieldsIn(section).map((field) => ({ field, score: scoreOf(field, fault) }));
  const { field } = scored.reduce((best, each) => (each.score > best.score ? each : best), {
    field: section,
    score: 0,
  });
  return `${field.file}:${field.line}: ${field.path ? `${field.path}: ` : ''}${message}`;
}

/** The parts that are planned after the network are sections of their own. */
function fieldsIn(field: Field): Field[] {
  const keys = Object.keys(fieldsOf(field.value)).filter(
    (key) => field.keys.length > 0 || !['loadBalancers', 'utilitySubnets'].includes(key),
  );
  const children = Array.isArray(field.value) ? field.items() : keys.map((key) => field.get(key));
  return children.flatMap((child) => [child, ...fieldsIn(child)]);
}

/** A field's value counts for more than its name, both for more than either, and an early mention settles a tie. */
function scoreOf({ keys, value }: Field, fault: string): number {
  const placeOf = (word: unknown): number =>
    typeof word === 'object' || word === undefined || word === ''
      ? -1
      : fault.search(new RegExp(`(?<![\\w/-])${String(word).replace(/[^\w\s]/g, '\\$&')}(?![\\w/-]|\\.\\w)`));
  const [atValue, atName] = [value, keys.findLast((key) => typeof key === 'string')].map(placeOf);
  const mentions = [atValue, atName].filter((place) => place >= 0);
  if (mentions.length === 0) return 0;
  const startsIt = atName === 0 ? 2 : 0;
  return (atValue >= 0 ? 2 : 0) + (atName >= 0 ? 1 + startsIt : 0) - Math.min(...mentions) / (fault.length + 1);
}
