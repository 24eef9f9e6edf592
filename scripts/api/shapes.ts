// network.schema.json and each shapes.json, from the props' types and the tags in their doc comments.
import { join } from 'node:path';
import {
  BaseType,
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  type Definition,
  SchemaGenerator,
  StringType,
  ts,
  UnionType,
  UnionTypeFormatter,
} from 'ts-json-schema-generator';
import { mapRecord } from '../../lib/core/collections';
import { FORMATS } from '../../lib/core/formats';

const STANDARD = ['type', 'enum', 'anyOf', 'items', 'properties', 'required', 'additionalProperties'];
const OUR_TAGS = ['deferred', 'deferredKeys', 'whenEmpty', 'whenToken'];
const RULES = ['format', 'minimum', 'maximum', 'minItems', 'maxItems', 'uniqueItems', ...OUR_TAGS];

/** An object of the user's, such as a construct. It is passed on as it is. */
class OpaqueType extends BaseType {
  public getId(): string {
    return 'opaque';
  }
}

/** The generator's own choice of formatter loses the text of `string | false`. */
class TextUnionFormatter extends UnionTypeFormatter {
  public override supportsType(type: BaseType): boolean {
    return type instanceof UnionType && type.getTypes().some((member) => member instanceof StringType);
  }
}

function generate(): Record<string, Definition> {
  const config = {
    ...DEFAULT_CONFIG,
    path: join(__dirname, 'props.ts'),
    tsconfig: 'tsconfig.json',
    expose: 'none',
    topRef: false,
    skipTypeCheck: true,
    sortProps: false,
    extraTags: OUR_TAGS,
  } as const;
  const program = createProgram(config);
  const isTagged = (node: ts.Node): boolean => ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'opaque');
  const isOpaque = (node: ts.Node): boolean => {
    if (!ts.isTypeReferenceNode(node)) return false;
    const [declaration] = program.getTypeChecker().getTypeAtLocation(node).getSymbol()?.declarations ?? [];
    const isForeign = declaration && program.isSourceFileFromExternalLibrary(declaration.getSourceFile());
    return (
      isTagged(node.parent) ||
      (declaration && (isForeign || ts.isClassDeclaration(declaration) || isTagged(declaration)))
    );
  };
  const parser = createParser(program, config, (chain) =>
    chain.addNodeParser({ supportsNode: isOpaque, createType: () => new OpaqueType() }),
  );
  const formatter = createFormatter(config, (chain, members) => {
    chain.addTypeFormatter({
      supportsType: (type) => type instanceof OpaqueType,
      getDefinition: () => ({}),
      getChildren: () => [],
    });
    chain.addTypeFormatter(new TextUnionFormatter(members));
  });
  return new SchemaGenerator(program, parser, formatter, config).createSchema('Shapes').properties as Record<
    string,
    Definition
  >;
}

/** With only these keywords, and with one way to write a union and a literal. */
function reduce({ const: literal, ...definition }: Definition, keywords: readonly string[]): Definition {
  const { type, format, anyOf, items, properties, additionalProperties: values } = definition;
  if (format && !(format in FORMATS) && !['ipv4-range', 'decimal'].includes(format))
    throw new Error(`@format ${format} is not in lib/core/formats.ts`);
  const inner = (each: unknown): Definition => reduce(each as Definition, keywords);
  const all = {
    ...definition,
    ...(Array.isArray(type)
      ? { type: undefined, anyOf: type.map((each) => ({ type: each })) }
      : { anyOf: anyOf?.map(inner) }),
    enum: literal === undefined ? definition.enum : [literal],
    items: items && inner(items),
    properties: properties && mapRecord(properties, inner),
    additionalProperties: values && inner(values),
  };
  return Object.fromEntries(keywords.map((key) => [key, Reflect.get(all, key)]));
}

/** One line for each prop. */
function shapesFile({ properties: types }: Definition): string {
  const entries = Object.entries(types!).map(([name, type]) => {
    const { properties, required = [], additionalProperties } = reduce(type as Definition, [...STANDARD, ...RULES]);
    if (additionalProperties) throw new Error(`the generator could not list the props of ${name}; simplify its type`);
    const lines = Object.entries(properties!).map(([key, shape]) => `    "${key}": ${JSON.stringify(shape)}`);
    return `  "${name}": { "type": "object", "required": ${JSON.stringify(required)}, "properties": {\n${lines.join(',\n')}\n  } }`;
  });
  return `{\n${entries.join(',\n')}\n}\n`;
}

/** The text of each file, by its path. */
export function shapeFiles(): Record<string, string> {
  const folders = generate();
  // A file that extends another, or is extended, has only some of the fields. The command says which are missing.
  const definitions = reduce(folders.module, [
    'description',
    ...STANDARD.filter((key) => key !== 'required'),
  ]).properties!;
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A network for `cluster-network terraform`',
    anyOf: Object.keys(definitions).map((name) => ({ $ref: `#/definitions/${name}` })),
    definitions,
  };
  return {
    'network.schema.json': `${JSON.stringify(schema, undefined, 2)}\n`,
    ...Object.fromEntries(
      Object.entries(folders).map(([folder, types]) => [`lib/${folder}/shapes.json`, shapesFile(types)]),
    ),
  };
}
