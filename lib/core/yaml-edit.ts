// Changes values in YAML or JSON text, and leaves every other character as it is. Printing the parsed document again
// would reflow it, and would change scalars that YAML 1.1 and 1.2 read differently, such as 0755.
import { isDeepStrictEqual } from 'node:util';
import { isAlias, isCollection, isMap, isNode, isSeq, type Node, stringify, type YAMLMap, type YAMLSeq } from 'yaml';
import { attempt } from './findings';
import { fieldsOf, isRecord } from './source';
import { type Field, type Parsed, parseYaml } from './yaml';

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * The text of the field's file, with `value` in the field's place. Keys can be added, and not removed. The entries of a
 * list are matched by their `name`, and keep their order.
 */
export function withValue(field: Field, value: unknown): string {
  const { file, parsed, keys } = field;
  const splices = splicesFor(parsed, parsed.document.getIn(keys, true), field.value, value, false);
  const text = splices
    .sort((a, b) => a.start - b.start)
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
  if (isMap(node) && isRecord(value)) return mapSplices(parsed, node, fieldsOf(old), value);
  if (isSeq(node) && Array.isArray(value) && value.every(isRecord))
    return listSplices(parsed, node, old as Record<string, unknown>[], value);
  const [start, end] = node.range!;
  // An empty value starts right after its colon, and a block ends with its line.
  const [before, after] = [start === end ? ' ' : '', isCollection(node) && !node.flow ? '\n' : ''];
  const padding = after ? '  ' : before;
  return [{ start, end, text: padding + inline(value, inFlow || isAlias(node)) + after }];
}

function mapSplices(
  parsed: Parsed,
  map: YAMLMap,
  old: Record<string, unknown>,
  value: Record<string, unknown>,
): Splice[] {
  const flow = map.flow === true;
  const changed = Object.keys(value).filter((key) => !isDeepStrictEqual(old[key], value[key]));
  const last = map.items.at(-1)!;
  return [
    ...changed.flatMap((key) => splicesFor(parsed, map.get(key, true), old[key], value[key], flow)),
    ...changed
      .filter((key) => !map.has(key))
      .map((key) =>
        addAfter(parsed, map, (last.value ?? last.key) as Node, `${inline(key, flow)}: ${inline(value[key], flow)}`),
      ),
  ];
}

function listSplices(
  parsed: Parsed,
  list: YAMLSeq,
  old: Record<string, unknown>[],
  value: Record<string, unknown>[],
): Splice[] {
  const items = list.items as Node[];
  const flow = list.flow === true;
  const kept = old.map(({ name }) => value.find((entry) => entry.name === name));
  const removal = (index: number): Splice => {
    const [start, end] = items[index].range!;
    if (!flow) return { start: lineStart(parsed, start), end: lineEnd(parsed, end), text: '' };
    // One comma goes with the entry.
    return kept.slice(index).some(Boolean)
      ? { start, end: items[index + 1].range![0], text: '' }
      : { start: items[index - 1].range![1], end, text: '' };
  };
  return [
    ...items.flatMap((item, index) =>
      kept[index] ? splicesFor(parsed, item, old[index], kept[index], flow) : removal(index),
    ),
    ...value
      .filter((entry) => !kept.includes(entry))
      .map((entry) => addAfter(parsed, list, items.at(-1)!, (flow ? '' : '- ') + inline(entry, flow))),
  ];
}

function addAfter(parsed: Parsed, collection: YAMLMap | YAMLSeq, last: Node, entry: string): Splice {
  const end = last.range![1];
  if (collection.flow) return { start: end, end, text: `, ${entry}` };
  const [first] = collection.range!;
  const at = lineEnd(parsed, end);
  const indent = ' '.repeat(first - lineStart(parsed, first));
  return { start: at, end: at, text: `${indent}${entry}\n` };
}

function lineStart({ text }: Parsed, offset: number): number {
  return text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one on which something ends at `end`. */
function lineEnd({ text }: Parsed, end: number): number {
  return text.indexOf('\n', end - 1) + 1;
}

/** Inside brackets it is written as JSON, since the whole file may be JSON. */
function inline(value: unknown, inFlow: boolean): string {
  if (inFlow) return JSON.stringify(value);
  return stringify(value, { version: '1.1', lineWidth: 0, collectionStyle: 'flow' }).trimEnd();
}
