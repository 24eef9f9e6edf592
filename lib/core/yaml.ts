// Reads YAML and JSON into values that know their file, line and field, so that a message can point at them.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseAllDocuments } from 'yaml';
import { refuse } from './findings';
import { quote } from './input';
import { checkSize, fieldsOf, isRecord, type Source, tooDeep, YAML_LIMIT } from './source';
import { type Fail, valueOf } from './yaml-values';

/** The parser takes most of a kilobyte for each token. A template of the largest size that we read has about 750,000. */
const TOKEN_LIMIT = 1_000_000;
const TEMPLATE = /\{\{.*?\}\}|\{%.*?%\}/;
const VARIABLE = /\$\{.*?\}|\$[A-Z_]{2,}/;

type Keys = readonly (string | number)[];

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
  checkDensity(file, text);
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
    // The library's check for repeated keys takes quadratic time, so `valueOf` does that one.
    return parseAllDocuments(text, {
      lineCounter,
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'silent',
    })
      .map((document) => new Field(file, valueOf(file, document, fail), { text, document, lineAt }))
      .filter(({ value }) => value !== undefined);
  } catch (error) {
    if (error instanceof RangeError) tooDeep(file);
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

function checkDensity(file: string, text: string): void {
  if (text.length <= TOKEN_LIMIT) return;
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    // White space, and the lexer's own markers, sort before every visible character.
    if (token >= '!' && ++count > TOKEN_LIMIT)
      refuse(
        'limit',
        `${file} has more than the limit of a million keys, values and punctuation marks; ` +
          'give only the part that has the network, or give it as JSON',
      );
  }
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
