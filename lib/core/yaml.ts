// Reads YAML and JSON into values that know their file, line and field, so that a message can point at them.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
  YAMLMap,
} from 'yaml';
import { refuse } from './findings';
import { quote } from './input';
import { checkSize, fieldsOf, isRecord, type Source, YAML_LIMIT } from './source';

/** How often aliases may repeat one value. The library's default of 100 would refuse real files. */
const ALIAS_LIMIT = 1_000_000;
const TEMPLATE = /\{\{.*?\}\}|\{%.*?%\}/;
const VARIABLE = /\$\{.*?\}|\$[A-Z_]{2,}/;

type Keys = readonly (string | number)[];
type Fail = (offset: number, why: string) => never;

/** The document that a field was read from. The ranges of its nodes are offsets in `text`. */
export interface Parsed {
  readonly text: string;
  readonly document: Document;
  lineAt(offset: number): number;
}

/** One value of a document. A field that is absent has the value undefined, so `get` can be chained. */
export class Field {
  /** Undefined if the field is absent or null. A value with a tag, such as `!Ref Vpc`, is `{ '!Ref': 'Vpc' }`. */
  public readonly value: unknown;

  constructor(
    public readonly file: string,
    value: unknown,
    public readonly parsed: Parsed,
    public readonly keys: Keys = [],
  ) {
    this.value = value ?? undefined;
  }

  /** The way from the top of the document, such as `spec.subnets[0].cidr`. */
  public get path(): string {
    return this.keys.map((key, depth) => (typeof key === 'number' ? `[${key}]` : depth ? `.${key}` : key)).join('');
  }

  /** If the field is absent, or comes from a merge key, this is the line of the nearest field around it. */
  public get line(): number {
    return this.parsed.lineAt(offsetOf(this.parsed.document, this.keys));
  }

  public get(key: string): Field {
    if (this.value !== undefined && !this.isMap()) this.fail(`must be a mapping, not ${quote(this.value)}`);
    return this.child(key, fieldsOf(this.value)[key]);
  }

  public isMap(): boolean {
    return isRecord(this.value);
  }

  public items(): Field[] {
    const list = this.value ?? [];
    if (!Array.isArray(list)) this.fail(`must be a list, not ${quote(list)}`);
    return list.map((item, index) => this.child(index, item));
  }

  /** Undefined if the field is absent or empty. */
  public text(): string | undefined {
    if (typeof this.value === 'object') this.fail(`must be text, not ${quote(this.value)}`);
    const text = String(this.value ?? '');
    if (TEMPLATE.test(text) || VARIABLE.test(text)) this.fail(unrendered(text), 'unrendered-template');
    return text || undefined;
  }

  public fail(why: string, id = 'invalid-manifest'): never {
    return refuse(id, this.describe(why));
  }

  public describe(what: string): string {
    return `${this.file}:${this.line}: ${this.path || 'the document'} ${what}`;
  }

  private child(key: string | number, value: unknown): Field {
    return new Field(this.file, value, this.parsed, [...this.keys, key]);
  }
}

/** The documents of a file, without the empty ones. */
export function parseYaml({ file, text: raw }: Source): Field[] {
  checkSize(file, Buffer.byteLength(raw), YAML_LIMIT);
  const text = plainText(raw);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  // A template that was never rendered is the likeliest cause of bad YAML, so look for one above the error.
  const fail: Fail = (offset, why) => {
    const lines = text.split('\n', lineAt(offset));
    const template = lines.findLastIndex((line) => line.length < 1000 && TEMPLATE.test(line.replace(/(^|\s)#.*/, '')));
    return template < 0
      ? refuse('invalid-yaml', `${file}:${lineAt(offset)}: ${why}`)
      : refuse('unrendered-template', `${file}:${template + 1}: the line ${unrendered(lines[template].trim())}`);
  };

  try {
    // The library's check for repeated keys takes quadratic time, so `checkNodes` does that one.
    return parseAllDocuments(text, {
      lineCounter,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'silent',
    })
      .map((document) => new Field(file, valueOf(document, fail), { text, document, lineAt }))
      .filter(({ value }) => value !== undefined);
  } catch (error) {
    if (error instanceof RangeError) refuse('limit', `${file} is nested too deeply to read; flatten it`);
    throw error;
  }
}

/** Without byte order marks, of which files that were joined with `cat` have several, and with a line feed after each line. */
export function plainText(text: string): string {
  return text
    .replace(/^\uFEFF/gm, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?<!\n)$/, '\n');
}

function unrendered(text: string): string {
  return `has ${quote(text)}, so this is an unrendered template; render it first, as with kops toolbox template or envsubst`;
}

function valueOf(document: Document.Parsed, fail: Fail): unknown {
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const hint = syntaxError.message.includes('flow-map-start') ? '; put a value that has ${…} in quotes' : '';
    fail(syntaxError.pos[0], `this is not valid YAML: ${syntaxError.message}${hint}`);
  }
  checkNodes(document, fail);
  keepTags(document);
  try {
    return document.toJS({ maxAliasCount: ALIAS_LIMIT });
  } catch (error) {
    if (error instanceof RangeError) throw error;
    return fail(
      document.range[0],
      error instanceof ReferenceError
        ? 'aliases expand to millions of values, which is past the limit; write out what they stand for'
        : `this is not valid YAML: ${(error as Error).message}`,
    );
  }
}

/** Refuses what has no meaning as JSON: a key that is repeated or is not text, and an alias of the value around it. */
function checkNodes(document: Document, fail: Fail): void {
  const anchors = new Map<string | undefined, Node>();
  visit(document, {
    Alias(_, { source, range }, ancestors) {
      const target = anchors.get(source);
      if (!target || ancestors.includes(target))
        fail(range![0], `the alias *${source} has no anchor that ends before it`);
    },
    Value(_, node) {
      anchors.set(node.anchor, node);
      const names = new Set<string>();
      for (const { key } of isMap(node) ? node.items : []) {
        const offset = (isNode(key) ? key : node).range![0];
        const name = isScalar(key) ? String(key.value) : fail(offset, 'a key must be plain text');
        if (names.has(name) && !isMergeKey(key)) fail(offset, `the key ${quote(name)} is there twice; keep one`);
        names.add(name);
      }
    },
    // A merge key with nothing after it is left over from a value that was commented out.
    Pair: (_, { key, value }) =>
      isMergeKey(key) && isScalar(value) && value.value === null ? visit.REMOVE : undefined,
  });
}

function isMergeKey(key: unknown): boolean {
  return isScalar(key) && typeof key.value === 'symbol';
}

/** The library drops a tag that it does not know, and CloudFormation writes its functions as tags. */
function keepTags(document: Document): void {
  visit(document, {
    Value(_, node) {
      const { tag, anchor, range } = node;
      if (!tag?.startsWith('!')) return undefined;
      const wrapper = Object.assign(new YAMLMap(), { anchor, range });
      wrapper.items.push(document.createPair(tag, Object.assign(node, { tag: undefined, anchor: undefined })));
      return wrapper;
    },
  });
}

/** Where the field at `keys` is written, or else the deepest field on the way to it. */
function offsetOf(document: Document, keys: Keys): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    const parent = isAlias(node) ? node.resolve(document) : node;
    const pair = isMap(parent) ? parent.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    node = isSeq(parent) ? parent.items[key as number] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start) || !start.range) break;
    offset = start.range[0];
  }
  return offset;
}
