// Checks a value against the shape of its type. `npm run api` makes each shape from an interface and its doc comments.
import { type Finding, type Path, refuseAt, warningAt } from './findings';
import { checkText, type FormatName } from './formats';
import { checkBetween, checkChoice, checkDistinct, checkEach, checkLiteral, isToken, quote, Unusable } from './input';
import { nearestWord } from './typos';

/** The keywords of JSON Schema that our types need, and a few of our own. A shape with no type is that of an object of the user's. */
export interface Shape extends LeafRules {
  readonly type?: string;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Shape[];
  readonly items?: Shape;
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Shape | boolean;
  /** The keys of a mapping are IDs, which can be tokens. */
  readonly deferredKeys?: boolean;
  /** What leaving the value out would do, if a user who empties it cannot mean that. */
  readonly whenEmpty?: string;
  /** What to do in place of passing a token, if there is more to say than to pass a literal. */
  readonly whenToken?: string;
}

/** On a union, a list or a mapping, these hold for what is in it. */
interface LeafRules {
  /** A number is whole, unless its format is `decimal`. */
  readonly format?: string;
  /** The text is only passed on, so it can be a token. */
  readonly deferred?: boolean;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly uniqueItems?: boolean;
}

/** How a front end's values are to be read. */
export interface Reading {
  /** What else a scalar can mean, if it is not of the type that is wanted. */
  otherMeanings?(path: Path): unknown[];
  /** The value that a text stands for. */
  readText?(text: string, path: Path): string;
  /** If present, an unknown key at the top is only warned of, since a subclass may pass props of its own. */
  readonly warnings?: Finding[];
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/**
 * Puts a copy of `value` into `parent`, without the keys that have no value. Each part of it that is refused throws
 * `Unusable` when it is read, so the caller can go on checking the rest.
 */
export function copyInto(
  parent: object,
  path: Path,
  value: unknown,
  shape: Shape,
  reading: Reading,
  key = path.at(-1) ?? 'props',
): void {
  // Assigning would take a key named __proto__ for the prototype.
  const set = (copy: unknown): unknown =>
    Object.defineProperty(parent, key, { value: copy, enumerable: true, writable: true, configurable: true });
  markUnusable(parent, key);
  if (shape.whenToken) checkEach([value].flat(), (each) => checkLiteral(path, each, shape.whenToken));
  const [match, read] = matchType(path, value, shape, reading);
  const { format, deferred, minimum, maximum } = match;
  const inherit = (inner: Shape): Shape => ({ format, deferred, minimum, maximum, ...inner });

  if (match.items) {
    const [list, copy] = [checkList(path, read as unknown[], match), []];
    set(copy);
    checkEach(list, (item, index) => copyInto(copy, [...path, index], item, inherit(match.items!), reading));
  } else if (match.type === 'object') {
    const copy = {};
    set(copy);
    copyFields(copy, path, read as Record<string, unknown>, match, inherit, reading);
  } else set(checkLeaf(path, read, match));
}

function markUnusable(parent: object, key: string | number): void {
  const get = (): never => {
    throw new Unusable();
  };
  Object.defineProperty(parent, key, { get, enumerable: true, configurable: true });
}

/** The member of a union that has the value's type, and the value as that type. */
function matchType(path: Path, value: unknown, { anyOf, ...shape }: Shape, reading: Reading): [Shape, unknown] {
  const options = (anyOf ?? [{}]).map((option) => ({ ...shape, ...option }));
  const optionFor = (each: unknown): Shape | undefined => {
    const type = Array.isArray(each) ? 'array' : (each ?? undefined) === undefined ? 'nothing' : typeof each;
    const isAny = !anyOf || type === 'object';
    // A union can have only one of the two booleans, as `string | false` does.
    const isLeftOut = (option: Shape): boolean => type === 'boolean' && option.enum?.includes(each) === false;
    return options.find((option) => (option.type ? option.type === type && !isLeftOut(option) : isAny));
  };
  const typed = optionFor(value) ? value : (reading.otherMeanings?.(path).find(optionFor) ?? value);
  const match = optionFor(typed);
  const read = typeof typed === 'string' ? (reading.readText?.(typed, path) ?? typed) : typed;
  if (isToken(read)) {
    if (shape.deferred && options.some(({ type }) => type === 'string')) return [{}, read];
    if (match?.type !== 'string') checkLiteral(path, read);
  }
  if (match) return [match, read];
  // A format says more than a type does.
  if (shape.type === 'string' && shape.format) checkText(path, value ?? undefined, shape.format as FormatName);
  const wanted = options.map(
    ({ enum: values, type = 'object' }) => values?.map(quote).join(' or ') ?? TYPE_NAMES[type],
  );
  if (value === undefined) refuseAt(path, 'missing-value', 'is missing', `add it, as ${wanted.join(' or ')}`);
  return refuseAt(path, 'invalid-value', `${quote(value)} must be ${wanted.join(' or ')}`);
}

function checkList(path: Path, list: unknown[], { minItems, maxItems = Infinity, uniqueItems }: Shape): unknown[] {
  // A list that is itself a token has one entry, which starts with #.
  if (typeof list[0] === 'string' && list[0].startsWith('#')) checkLiteral(path, list[0]);
  if (list.length > maxItems)
    refuseAt(path, 'limit', `has ${list.length} entries, and the limit is ${maxItems}`, 'give fewer');
  if (minItems && list.length === 0) refuseAt(path, 'missing-value', 'is empty', 'give at least one');
  if (uniqueItems) checkDistinct(list, (index) => [...path, index]);
  return list;
}

function checkLeaf(path: Path, value: unknown, { type, enum: values, format, minimum, maximum }: Shape): unknown {
  if (values) return checkChoice(path, value, values);
  if (type === 'string' && format) return checkText(path, value, format as FormatName);
  if (typeof value !== 'number' || minimum === undefined || maximum === undefined) return value;
  if (format !== 'decimal') return checkBetween(path, value, minimum, maximum);
  if (value >= minimum && value <= maximum) return value;
  return refuseAt(path, 'invalid-value', `${value} must be a number from ${minimum} to ${maximum}`);
}

function copyFields(
  copy: object,
  path: Path,
  fields: Record<string, unknown>,
  { properties = {}, required = [], additionalProperties, deferredKeys }: Shape,
  inherit: (inner: Shape) => Shape,
  reading: Reading,
): void {
  const known = Object.keys(properties);
  const absent = known.filter((key) => fields[key] === undefined);
  const others = Object.keys(fields).filter((key) => !known.includes(key) && fields[key] !== undefined);
  const meant = new Map(
    additionalProperties
      ? []
      : others.map((key) => [key, nearestWord(key, absent) ?? absent.find((each) => key.startsWith(each))]),
  );
  const onlyWarns = path.length === 0 && reading.warnings;

  checkEach([...new Set([...Object.keys(fields), ...known])], (key) => {
    const [value, at] = [fields[key], [...path, key]];
    if (others.includes(key)) {
      if (additionalProperties)
        return copyInto(
          copy,
          at,
          value,
          inherit(additionalProperties as Shape),
          reading,
          deferredKeys ? reading.readText?.(key, at) : key,
        );
      const fix = meant.get(key)
        ? `did you mean ${quote(meant.get(key))}? Otherwise remove it`
        : `remove it. The names here are ${known.toSorted().join(', ')}`;
      const problem = ['is unknown, so it would have no effect', fix] as const;
      return onlyWarns
        ? reading.warnings!.push(warningAt(at, 'unknown-prop', ...problem))
        : refuseAt(at, 'invalid-choice', ...problem);
    }
    if (!onlyWarns && [...meant.values()].includes(key)) return markUnusable(copy, key);
    const { whenEmpty } = properties[key] ?? {};
    if (value === null && whenEmpty) {
      markUnusable(copy, key);
      refuseAt(
        at,
        'invalid-value',
        `is empty, and leaving it out would ${whenEmpty}`,
        'list what you mean, or delete it',
      );
    }
    if ((value ?? undefined) !== undefined || required.includes(key))
      copyInto(copy, at, value ?? undefined, properties[key], reading);
  });
}
