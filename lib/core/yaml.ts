// Reads YAML and JSON into values that know their file, line and field, so that a message can point at them.
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter } from 'yaml';
import type { FindingId } from './catalogue';
import { type Finding, type Path, pathText, type Problem, refuseAll, worded } from './findings';
import { ODD_SPACE, quote } from './input';
import { checkSize, fieldsOf, isRecord, type Source, YAML_LIMIT } from './source';
import { documentsOf } from './yaml-documents';
import { type Fail, valueOf } from './yaml-values';

/** No name, ID or range comes near this. */
const TEXT_LIMIT = 4096;
const TEMPLATE = /\{\{.*?\}\}|\{%.*?%\}/;
const VARIABLE = /\$\{.*?\}|\$[A-Z_]{2,}/;

/** What makes YAML fail with a message that does not name it. Each is looked for at the error, and above it. */
const CAUSES = [
  { id: 'unrendered-template', pattern: TEMPLATE, describe: unrendered },
  {
    id: 'invalid-yaml',
    pattern: /^(```|~~~)/,
    describe: (): Problem => ['is a Markdown code fence', 'delete it, and its partner'],
  },
  {
    id: 'invalid-yaml',
    pattern: new RegExp(`(^ *|[-:,[{}\\]'"] *|!\\S+)${ODD_SPACE}|${ODD_SPACE}:`, 'u'),
    describe: (): Problem => [
      'has a no-break space or the like, as text from a web page does',
      'type an ordinary space in its place',
    ],
  },
] as const;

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
    public readonly keys: Path = [],
  ) {
    this.value = value ?? undefined;
  }

  /** The way from the top of the document, such as `spec.subnets[0].cidr`. */
  public get path(): string {
    return pathText(this.keys);
  }

  /** If the field is absent, or comes from a merge key, this is the line of the nearest field around it. */
  public get line(): number {
    return this.parsed.lineAt(findNode(this.parsed.document, this.keys).offset);
  }

  /** A scalar as it is written, such as `no` for false. Undefined for anything else, and for what comes from a merge key. */
  public get spelling(): string | undefined {
    const { node } = findNode(this.parsed.document, this.keys);
    return isScalar(node) && this.value !== undefined ? node.source : undefined;
  }

  public get(key: string): Field {
    if (this.value !== undefined && !this.isMap())
      this.refuse('invalid-manifest', `must be a mapping, not ${quote(this.value)}`);
    const fields = fieldsOf(this.value);
    // Whoever else reads the file would ignore this too, and the user would get a default that they did not mean.
    const misspelt =
      !Object.hasOwn(fields, key) && Object.keys(fields).find((each) => each.toLowerCase() === key.toLowerCase());
    if (misspelt)
      this.child(misspelt, fields[misspelt]).refuse(
        'invalid-manifest',
        'is no field, since case matters',
        `write ${quote(key)}`,
      );
    return this.child(key, fields[key]);
  }

  public isMap(): boolean {
    return isRecord(this.value);
  }

  public items(): Field[] {
    const list = this.value ?? [];
    if (!Array.isArray(list)) this.refuse('invalid-manifest', `must be a list, not ${quote(list)}`);
    return list.map((item, index) => this.child(index, item));
  }

  /** Undefined if the field is absent or empty. */
  public text(): string | undefined {
    if (typeof this.value === 'object') this.refuse('invalid-manifest', `must be text, not ${quote(this.value)}`);
    const text = String(this.value ?? '');
    this.checkLength();
    if (TEMPLATE.test(text) || VARIABLE.test(text)) this.refuse('unrendered-template', ...unrendered(text));
    return text || undefined;
  }

  public checkLength(): void {
    const { length } = String(this.value);
    if (length > TEXT_LIMIT)
      this.refuse('limit', `has ${length} characters, and the limit is ${TEXT_LIMIT}`, 'shorten it');
  }

  /** The field at a path from this one. It may be absent. */
  public at([key, ...rest]: Path): Field {
    return key === undefined ? this : this.child(key, Object(this.value)[key]).at(rest);
  }

  /** Makes a finding about this field's value. */
  public place(finding: Omit<Finding, 'message'>): Finding {
    return worded({ ...finding, path: this.keys, file: this.file, line: this.line }, this.path || 'the document');
  }

  public refuse(id: FindingId, fault: string, fix?: string): never {
    return refuseAll([this.place({ id, severity: 'error', fault, fix })]);
  }

  protected child(key: string | number, value: unknown): Field {
    return new Field(this.file, value, this.parsed, [...this.keys, key]);
  }
}

/** The documents of a file, without the empty ones. */
export function parseYaml({ file, text: raw }: Source): Field[] {
  checkSize(file, Buffer.byteLength(raw), YAML_LIMIT);
  const text = plainText(raw);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const refuseLine = (line: number, id: FindingId, [fault, fix]: Problem): never =>
    refuseAll([worded({ id, severity: 'error', file, line, fault, fix })]);
  const fail: Fail = (offset, ...problem) => {
    const lines = text.split('\n', lineAt(offset) + 1);
    for (const { id, pattern, describe } of CAUSES) {
      const index = lines.findLastIndex((line) => line.length < 1000 && pattern.test(line.replace(/(^|\s)#.*/, '')));
      if (index < 0) continue;
      const [fault, fix] = describe(lines[index].trim());
      refuseLine(index + 1, id, [`the line ${fault}`, fix]);
    }
    return refuseLine(lineAt(offset), 'invalid-yaml', problem);
  };
  return documentsOf(file, text, lineCounter)
    .map((document) => new Field(file, valueOf(file, document, fail), { text, document, lineAt }))
    .filter(({ value }) => value !== undefined);
}

/** Without byte order marks, of which files that were joined with `cat` have several, and with a line feed after each line. */
export function plainText(text: string): string {
  return text
    .replace(/^\uFEFF/gm, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?<!\n)$/, '\n');
}

function unrendered(text: string): Problem {
  return [
    `has ${quote(text)}, so this is an unrendered template`,
    'render it first, as with kops toolbox template or envsubst',
  ];
}

/** The node at `keys`, and where it is written, or else where the deepest field on the way to it is. */
function findNode(document: Document, keys: Path): { node?: unknown; offset: number } {
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    const child = isSeq(node) ? node.items[key as number] : pair?.value;
    const start = pair?.key ?? child;
    if (!isNode(start) || !start.range) return { offset };
    [node, offset] = [resolved(child), start.range[0]];
  }
  return { node, offset };
}
