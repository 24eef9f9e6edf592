// Checks a file against network.schema.json, so that editors and the command agree. It knows the keywords that the schema uses.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../core/input';
import { fieldsOf } from '../core/source';
import { isTypoOf } from '../core/typos';
import type { Field } from '../core/yaml';
import type { Forms } from './file';

export interface Schema {
  readonly description?: string;
  readonly type?: keyof typeof TYPE_NAMES;
  readonly enum?: readonly unknown[];
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema | false;
}

const TYPE_NAMES = {
  string: 'text',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
};

/** Commenting out the last item of a list leaves its key empty. For these keys, that must not bring the default back. */
const RESTRICTIONS: Readonly<Record<string, string>> = {
  allowedSources: 'admit the whole network, while [] admits nobody',
  certificates: 'turn TLS off',
  targetTags: 'open every node',
  nodeZones: 'mean every zone',
  zones: 'mean every zone',
  tiers: 'mean every usual tier',
};

/** At the top of the file, `tiers` and `zones` make subnets. Further in, they choose among them. */
function isRestriction({ keys }: Field): boolean {
  const key = String(keys.at(-1));
  return Object.hasOwn(RESTRICTIONS, key) && (keys.length > 1 || key === 'nodeZones');
}

export function schemaOf(form: keyof Forms): Schema {
  return JSON.parse(readFileSync(join(__dirname, '../../network.schema.json'), 'utf8')).definitions[form];
}

/** The field's value, without the keys that have none. `onText` may replace each text in it. */
export function checked(field: Field, schema: Schema, onText: (text: string, field: Field) => string): unknown {
  const options = schema.anyOf ?? [schema];
  const optionFor = (value: unknown): Schema | undefined =>
    options.find(({ type }) => type === (Array.isArray(value) ? 'array' : typeof value));
  const value = optionFor(field.value) ? field.value : (otherReadings(field).find(optionFor) ?? field.value);
  const match = optionFor(value);
  if (!match) {
    const wanted = options
      .map((option) => option.enum?.map(quote).join(' or ') ?? TYPE_NAMES[option.type!])
      .join(' or ');
    return field.fail(`must be ${wanted}, not ${value === undefined ? 'empty' : quote(value)}`, 'invalid-value');
  }
  if (match.enum && !match.enum.includes(value))
    field.fail(
      `is ${quote(value)}, which is not one of ${listWithHint(String(value), match.enum.map(String))}`,
      'invalid-choice',
    );
  if (match.items) return field.items().map((item) => checked(item, match.items!, onText));
  if (match.type !== 'object') return typeof value === 'string' ? onText(value, field) : value;

  const { properties = {}, additionalProperties, required = [] } = match;
  const entries = Object.keys(fieldsOf(value)).flatMap((key) => {
    const child = field.get(key);
    const own =
      (Object.hasOwn(properties, key) ? properties[key] : additionalProperties) ||
      child.fail(`is no field here; the fields are ${listWithHint(key, Object.keys(properties))}`, 'invalid-choice');
    if (child.value === undefined && Object.hasOwn(properties, key) && isRestriction(child))
      child.fail(
        `is empty, and leaving it out would ${RESTRICTIONS[key]}; list what you mean, or delete the line`,
        'invalid-value',
      );
    return child.value === undefined && Object.hasOwn(properties, key) ? [] : [[key, checked(child, own, onText)]];
  });
  const missing = required.find((key) => field.get(key).value === undefined);
  if (missing) field.get(missing).fail(`is missing. ${properties[missing].description ?? ''}`.trim(), 'missing-value');
  return Object.fromEntries(entries);
}

/** What else a scalar can mean: `"20"` is a number where one is wanted, and `no` is text where that is. */
function otherReadings(field: Field): unknown[] {
  const { value } = field;
  if (typeof value !== 'string') return value === undefined || typeof value === 'object' ? [] : [field.spelling];
  if (/^[-+]?\d*\.?\d+$/.test(value)) return [Number(value)];
  return /^(true|false)$/i.test(value) ? [/^t/i.test(value)] : [];
}

function listWithHint(given: string, choices: readonly string[]): string {
  const nearest = choices.find((choice) => isTypoOf(given, choice));
  return `${choices.join(', ')}${nearest ? `; did you mean ${quote(nearest)}?` : ''}`;
}
