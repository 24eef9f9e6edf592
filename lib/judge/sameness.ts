// Whether a value means the same before and after a deploy.
import { memoized } from '../core/collections';
import { isRecord } from '../core/source';
import { Call, EXPRESSION, Unknown } from '../resources/value';
import { areComparable, isPlaceholder } from '../resources/zones';

/** Undefined if it cannot be told. */
export type Sameness = boolean | undefined;

/** The functions that give another result for other inputs. Two imports, by contrast, may have one value. */
const FOLLOWS_ITS_INPUTS = ['Join', 'Sub', 'Select', 'Cidr', 'GetAtt', 'Base64', EXPRESSION];

export type Comparer = (before: unknown, after: unknown) => Sameness;

/** A value as text, which is equal for two values that are written alike. */
export function spelling(value: unknown): string {
  const spelt = (_: string, part: unknown): unknown => (part instanceof Unknown ? [part.target ?? part.key] : part);
  return JSON.stringify(value ?? null, spelt);
}

export function allSame(answers: readonly Sameness[]): Sameness {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

/** `isNew` tells whether the deploy creates the resource at an address, and `isGone` whether it deletes that one for good. */
export function comparer(isNew: (address: string) => boolean, isGone: typeof isNew = () => false): Comparer {
  const compared = memoized<Call, Map<Call, Sameness>>();

  const sameCall = (before: Call, after: Call): Sameness => {
    const answers = compared(before, () => new Map());
    if (!answers.has(after)) {
      // Set first, since conditions can go in circles.
      answers.set(after, true);
      const answer = before.name === after.name ? same(before.inputs(), after.inputs()) : undefined;
      answers.set(after, answer === false && !FOLLOWS_ITS_INPUTS.includes(after.name) ? undefined : answer);
    }
    return answers.get(after);
  };

  const sameUnknown = (before: unknown, after: unknown): Sameness => {
    const [old, next] = [before, after].map((value) => (value instanceof Unknown ? value : undefined));
    const targets = next?.target ? [next.target] : next?.among;
    if (targets?.every(isNew) || (old?.target && isGone(old.target))) return false;
    if (old?.target && next?.target) return old.target === next.target;
    if (old instanceof Call && next instanceof Call) return sameCall(old, next);
    // A choice or a parameter may give no value, but a reference always has one, and so has what is worked out.
    const only = (old ?? next)!;
    const hasValue = only.target || (only instanceof Call && FOLLOWS_ITS_INPUTS.includes(only.name));
    if ([before, after].includes(undefined) && hasValue) return false;
    return old?.key !== undefined && old.key === next?.key ? true : undefined;
  };

  const same = (before: unknown, after: unknown): Sameness => {
    if (before instanceof Unknown || after instanceof Unknown) return sameUnknown(before, after);
    if (Array.isArray(before) && Array.isArray(after)) {
      const [old, next] = [before, after].map((list) => list.filter((entry) => entry !== undefined));
      return old.length === next.length && allSame(old.map((entry, index) => same(entry, next[index])));
    }
    if (isRecord(before) && isRecord(after))
      return allSame(Object.keys({ ...before, ...after }).map((key) => same(before[key], after[key])));
    if (typeof (before ?? '') === 'object' || typeof (after ?? '') === 'object') return false;
    // CloudFormation passes numbers and booleans on as text.
    const texts = [String(before ?? ''), String(after ?? '')];
    if (texts[0] === texts[1]) return true;
    return texts.some(isPlaceholder) && !areComparable(texts) ? undefined : false;
  };
  return same;
}
