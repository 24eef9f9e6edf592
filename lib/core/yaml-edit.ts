// Changes values in YAML or JSON text, and leaves every other character as it is. Printing the parsed document again
// would reflow it, and would change scalars that YAML 1.1 and 1.2 read differently, such as 0755.
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isMap, isNode, isScalar, isSeq, type Node, stringify, type YAMLMap, type YAMLSeq } from 'yaml';
import { attempt } from './findings';
import { fieldsOf, isRecord } from './source';
import { type Field, type Parsed, parseYaml } from './yaml';

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Where a key with its value, or an entry of a list, starts and ends. */
type Span = readonly [start: number, end: number];

const YAML_1_1 = { version: '1.1', lineWidth: 0 } as const;

/**
 * The text of the field's file, with `value` in the field's place. The entries of a list keep their order. They are
 * matched by their `name`, so pass one that has no name on as the same object.
 */
export function withValue(field: Field, value: unknown): string {
  const { file, parsed, keys } = field;
  const splices = splicesFor(parsed, parsed.document.getIn(keys, true), field.value, value, false);
  const text = splices
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end), parsed.text);

  // An edit can reach further than it should through an anchor, so the result is read back.
  const valueIn = (document: Field): unknown => keys.reduce((part, key) => Object(part)[key], document.value);
  if (!attempt(() => parseYaml({ file, text }))?.some((document) => isDeepStrictEqual(valueIn(document), value)))
    field.refuse(
      'invalid-manifest',
      'cannot be filled in where it has an alias or a merge key',
      'write out what they stand for',
    );
  return text;
}

function splicesFor(parsed: Parsed, node: unknown, old: unknown, value: unknown, inFlow: boolean): Splice[] {
  if (isDeepStrictEqual(old, value) || !isNode(node)) return [];
  if (isMap(node) && node.items.length > 0 && isRecord(value)) return mapSplices(parsed, node, fieldsOf(old), value);
  if (isSeq(node) && node.items.length > 0 && Array.isArray(value) && value.every(isRecord))
    return listSplices(parsed, node, old as Record<string, unknown>[], value);
  const [start, end] = node.range!;
  // An empty value starts right after its colon, and a block ends with its line.
  const after = start < end && parsed.text[end - 1] === '\n' ? '\n' : '';
  const padding = after && !isScalar(node) ? '  ' : start === end ? ' ' : '';
  return [{ start, end, text: padding + inline(value, inFlow || isAlias(node)) + after }];
}

function mapSplices(
  parsed: Parsed,
  map: YAMLMap,
  old: Record<string, unknown>,
  value: Record<string, unknown>,
): Splice[] {
  const spans = map.items.map(({ key, value: own }): Span => [
    (key as Node).range![0],
    ((own ?? key) as Node).range![1],
  ]);
  const kept = map.items.map(({ key }) => !Object.hasOwn(old, String(key)) || Object.hasOwn(value, String(key)));
  const changed = Object.keys(value).filter((key) => !isDeepStrictEqual(old[key], value[key]));
  return [
    ...removals(parsed, map, spans, kept),
    ...changed.flatMap((key) => splicesFor(parsed, map.get(key, true), old[key], value[key], map.flow === true)),
    ...changed.filter((key) => !map.has(key)).map((key) => addition(parsed, map, spans, { [key]: value[key] })),
  ];
}

function listSplices(
  parsed: Parsed,
  list: YAMLSeq,
  old: Record<string, unknown>[],
  value: Record<string, unknown>[],
): Splice[] {
  const items = list.items as Node[];
  const spans = items.map(({ range }): Span => [range![0], range![1]]);
  const kept = old.map((own) => value.find((entry) => entry === own || (own.name && entry.name === own.name)));
  return [
    ...removals(parsed, list, spans, kept.map(Boolean)),
    ...items.flatMap((item, index) =>
      kept[index] ? splicesFor(parsed, item, old[index], kept[index], list.flow === true) : [],
    ),
    ...value.filter((entry) => !kept.includes(entry)).map((entry) => addition(parsed, list, spans, [entry])),
  ];
}

function removals(parsed: Parsed, from: YAMLMap | YAMLSeq, spans: readonly Span[], kept: readonly boolean[]): Splice[] {
  return spans.flatMap(([start, end], index) => {
    if (kept[index]) return [];
    // A mapping's first key can share its line with a dash, which must stay. Inside brackets, one comma goes too.
    if ((from.flow || (isMap(from) && index === 0)) && kept.slice(index).includes(true))
      return { start, end: spans[index + 1][0], text: '' };
    return from.flow
      ? { start: spans[index - 1][1], end, text: '' }
      : { start: lineStart(parsed, start), end: lineEnd(parsed, end), text: '' };
  });
}

/** `part` is a mapping or a list with one member, which goes after the last of `to`. */
function addition(parsed: Parsed, to: YAMLMap | YAMLSeq, spans: readonly Span[], part: object): Splice {
  const [, end] = spans.at(-1)!;
  const pair = isMap(to) && Object.entries(part)[0].map((each) => JSON.stringify(each));
  if (to.flow) return { start: end, end, text: `, ${pair ? pair.join(': ') : JSON.stringify(part).slice(1, -1)}` };
  const [first] = to.range!;
  const at = lineEnd(parsed, end);
  const indent = ' '.repeat(first - lineStart(parsed, first));
  return { start: at, end: at, text: stringify(part, { ...YAML_1_1, indentSeq: false }).replace(/^(?=.)/gm, indent) };
}

function lineStart({ text }: Parsed, offset: number): number {
  return text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one on which something ends at `end`. */
function lineEnd({ text }: Parsed, end: number): number {
  return text.indexOf('\n', end - 1) + 1;
}

/** On one line. Inside brackets it is written as JSON, since the whole file may be JSON. */
function inline(value: unknown, inFlow: boolean): string {
  const json = JSON.stringify(value);
  return inFlow || json.includes('\\n') ? json : stringify(value, { ...YAML_1_1, collectionStyle: 'flow' }).trimEnd();
}
