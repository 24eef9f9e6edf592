// YAML and JSON as people save them, read into values that know their file, line and field.
import { isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseAllDocuments } from 'yaml';
import { refuse } from './findings';
import { quote } from './input';
import { checkSize, type Source, YAML_LIMIT } from './source';

/** Without aliases, a file within the size limit cannot have this many values. */
const VALUE_LIMIT = YAML_LIMIT;
const TEMPLATE = /\{\{.*?\}\}|\{%.*?%\}/;
const VARIABLE = /\$\{.*?\}|\$[A-Z_]{2,}/;

interface Tree {
  readonly value: unknown;
  readonly line: number;
  readonly children?: ReadonlyMap<string | number, Tree>;
  /** The number of values in it, with aliases expanded. */
  readonly size: number;
}

export class Field {
  constructor(
    public readonly file: string,
    public readonly path: string,
    private readonly tree: Tree,
  ) {}

  /** Undefined if the field is absent or null. A value with a local tag is `{ '!Tag': value }`. */
  public get value(): unknown {
    return this.tree.value ?? undefined;
  }

  /** The line of the field, or if it is absent, of the nearest one around it. */
  public get line(): number {
    return this.tree.line;
  }

  public get(key: string): Field {
    if (this.value !== undefined && !this.isMap()) this.fail(`must be a mapping, not ${quote(this.value)}`);
    return this.child(key, this.path ? `${this.path}.${key}` : key);
  }

  public isMap(): boolean {
    return this.tree.children !== undefined && !Array.isArray(this.value);
  }

  public items(): Field[] {
    const list = this.value ?? [];
    if (!Array.isArray(list)) this.fail(`must be a list, not ${quote(list)}`);
    return list.map((_, index) => this.child(index, `${this.path}[${index}]`));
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

  private child(key: string | number, path: string): Field {
    return new Field(this.file, path, this.tree.children?.get(key) ?? { value: undefined, line: this.line, size: 0 });
  }
}

/** The documents that are not empty. */
export function parseYaml({ file, text: raw }: Source): Field[] {
  checkSize(file, Buffer.byteLength(raw), YAML_LIMIT);
  // Files that were joined with `cat` have a byte order mark each.
  const text = raw.replace(/^\uFEFF/gm, '');
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;

  const fail = (offset: number, why: string): never => {
    const lines = text.split('\n', lineAt(offset));
    const template = lines.findLastIndex((line) => line.length < 1000 && TEMPLATE.test(line.replace(/(^|\s)#.*/, '')));
    return template < 0
      ? refuse('invalid-yaml', `${file}:${lineAt(offset)}: ${why}`)
      : refuse('unrendered-template', `${file}:${template + 1}: the line ${unrendered(lines[template].trim())}`);
  };

  try {
    // The library's own check of keys takes quadratic time.
    return parseAllDocuments(text, { lineCounter, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' })
      .map(({ errors: [error], contents }) =>
        error ? fail(error.pos[0], `this is not valid YAML: ${error.message}`) : treeOf(contents, lineAt, fail),
      )
      .filter(({ value }) => value !== null)
      .map((tree) => new Field(file, '', tree));
  } catch (error) {
    if (error instanceof RangeError) refuse('limit', `${file} is nested too deeply to read; flatten it`);
    throw error;
  }
}

function unrendered(text: string): string {
  return `has ${quote(text)}, so this is an unrendered template; render it first, as with kops toolbox template or envsubst`;
}

/** An alias shares its anchor's tree, so a bomb is measured without being expanded. */
function treeOf(
  root: ParsedNode | null,
  lineAt: (offset: number) => number,
  fail: (offset: number, why: string) => never,
): Tree {
  const constraints = new Map<string, Tree>();

  const childrenOf = (node: ParsedNode): Tree['children'] => {
    if (isSeq(node)) return new Map(node.items.map((item, index) => [index, build(item as ParsedNode)]));
    if (!isMap(node)) return undefined;
    const own = new Map<string | number, Tree>();
    const merged: Tree[] = [];
    for (const { key, value } of node.items) {
      const offset = key?.range[0] ?? node.range[0];
      const name = isScalar(key) ? String(key.value) : fail(offset, 'a key must be plain text');
      const child = { ...build(value), line: lineAt(offset) };
      if (own.has(name)) fail(offset, `the key ${quote(name)} is there twice; keep one`);
      if (name !== '<<') own.set(name, child);
      else merged.push(...(Array.isArray(child.value) ? child.children!.values() : [child]));
    }
    if (merged.length === 0) return own;
    copied += merged.reduce((sum, { children }) => sum + (children?.size ?? 0), 0);
    if (copied > VALUE_LIMIT / 10) fail(node.range[0], bomb);
    return new Map([...merged.reverse().flatMap(({ children }) => [...(children ?? [])]), ...own]);
  };

  const bomb = `aliases expand to millions of values, which is past the limit; write out what they stand for`;
  let copied = 0;
  const build = (node: ParsedNode | null): Tree => {
    if (node === null) return { value: null, line: 1, size: 1 };
    if (isAlias(node)) {
      return (
        constraints.get(node.source) ??
        fail(node.range[0], `the alias *${node.source} has no anchor that ends before it`)
      );
    }
    const children = childrenOf(node);
    const values = [...(children?.values() ?? [])];
    const size = values.reduce((sum, child) => sum + child.size, 1);
    if (size > VALUE_LIMIT) fail(node.range[0], bomb);
    const plain = isScalar(node)
      ? node.value
      : isSeq(node)
        ? values.map(({ value }) => value)
        : Object.fromEntries([...children!].map(([key, { value }]) => [key, value]));
    const value = node.tag?.startsWith('!') ? { [node.tag]: plain } : plain;
    const tree = { value, line: lineAt(node.range[0]), children, size };
    if (node.anchor) constraints.set(node.anchor, tree);
    return tree;
  };
  return build(root);
}
