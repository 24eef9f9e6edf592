// A parsed YAML document as plain values. The library's own `toJS` takes quadratic time for aliases, and drops the tags
// that CloudFormation writes its functions as.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { ODD_SPACE, quote } from './input';
import { DEPTH_LIMIT, isRecord, tooDeep, VALUE_LIMIT } from './source';

/** CloudFormation, kOps and eksctl read YAML 1.1, which has these beside `true` and `false`. */
const OLD_BOOLEAN = /^(?:([Yy]es|YES|[Oo]n|ON)|[Nn]o|NO|[Oo]ff|OFF)$/;
const ODD_END = new RegExp(`^${ODD_SPACE}|${ODD_SPACE}$`, 'u');

export type Fail = (offset: number, fault: string, fix?: string) => never;

/** It refuses what has no meaning as JSON: a key that is repeated or is not text, and an alias of the value around it. */
export function valueOf(file: string, document: Document.Parsed, fail: Fail): unknown {
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const fix = syntaxError.code === 'UNEXPECTED_TOKEN' && syntaxError.message.includes('flow-map-start');
    fail(
      syntaxError.pos[0],
      `this is not valid YAML: ${syntaxError.message}`,
      fix ? 'put a value that has ${…} in quotes' : undefined,
    );
  }
  const anchors = new Map<string, { value: unknown; size: number; height: number }>();
  let [size, deepest] = [0, 0];

  const read = (node: ParsedNode | null, depth: number, isKey = false): unknown => {
    if (!isNode(node)) return null;
    if (isAlias(node)) {
      const target =
        anchors.get(node.source) ?? fail(node.range[0], `the alias *${node.source} has no anchor that ends before it`);
      reach(depth + target.height);
      if ((size += target.size) > VALUE_LIMIT)
        fail(
          node.range[0],
          'aliases expand to millions of values, which is past the limit',
          'write out what they stand for',
        );
      return target.value;
    }
    const before = { size: size++, deepest };
    deepest = 0;
    reach(depth);
    if (node.anchor) anchors.delete(node.anchor);
    const plain = isSeq(node)
      ? node.items.map((item) => read(item as ParsedNode, depth + 1))
      : isMap(node)
        ? readMap(node, depth + 1)
        : scalarOf(node, isKey, fail);
    const value = node.tag?.startsWith('!') ? { [node.tag]: plain } : plain;
    if (node.anchor) anchors.set(node.anchor, { value, size: size - before.size, height: deepest - depth });
    reach(before.deepest);
    return value;
  };

  const reach = (depth: number): void => {
    deepest = Math.max(deepest, depth);
    if (deepest > DEPTH_LIMIT) tooDeep(file);
  };

  const readMap = (map: YAMLMap.Parsed, depth: number): object => {
    const [fields, written] = [new Map<string, unknown>(), new Set<string>()];
    for (const { key, value: node } of map.items) {
      const offset = (key ?? map).range[0];
      const name = isScalar(key) ? read(key, depth, true) : fail(offset, 'a key must be plain text');
      const value = read(node, depth);
      if (typeof name !== 'symbol') {
        if (written.has(String(name))) fail(offset, `the key ${quote(String(name))} is there twice`, 'keep one');
        written.add(String(name));
        fields.set(String(name), value);
        continue;
      }
      // This is a merge key. One with nothing after it is left over from a value that was commented out.
      for (const source of [value ?? []].flat()) {
        if (!isRecord(source)) fail(offset, 'this is not valid YAML: Merge sources must be maps');
        for (const [each, field] of Object.entries(source)) if (!fields.has(each)) fields.set(each, field);
      }
    }
    return Object.fromEntries(fields);
  };

  return read(document.contents, 0);
}

function scalarOf({ value, source, type, tag, range }: Scalar.Parsed, isKey: boolean, fail: Fail): unknown {
  if (type !== 'PLAIN') return value;
  // YAML takes such a space for a letter, so a key or a type with one at either end would be another, which nobody reads.
  if (ODD_END.test(source))
    fail(
      range[0],
      `${quote(source)} starts or ends with a no-break space or the like`,
      'delete it, or type an ordinary one',
    );
  // As numbers, the version 1.10 and the account 012345678901 would be other text.
  if (typeof value === 'number' && String(value) !== source) return source;
  const old = !isKey && !tag && OLD_BOOLEAN.exec(source);
  return old ? old[1] !== undefined : value;
}
