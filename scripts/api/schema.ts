// network.schema.json, from the types in lib/module/file.ts.
import ts from 'typescript';
import type { Schema } from '../../lib/module/schema';

const PRIMITIVES = [
  [ts.TypeFlags.StringLike, 'string'],
  [ts.TypeFlags.NumberLike, 'number'],
  [ts.TypeFlags.BooleanLike, 'boolean'],
] as const;

export function networkSchema(program: ts.Program, file: string): string {
  const checker = program.getTypeChecker();

  function ofUnion(members: readonly ts.Type[]): Schema {
    const literals = members.filter((member) => member.isStringLiteral()).map(({ value }) => value);
    const others = members.filter((member) => !member.isStringLiteral()).map(ofType);
    const all = [...(literals.length > 0 ? [{ type: 'string', enum: literals } as const] : []), ...others];
    // `boolean` is a union of two. One of them alone is a literal.
    const flags = members.filter(({ flags: kind }) => kind & ts.TypeFlags.BooleanLiteral);
    const anyOf = all
      .filter((schema, index) => all.findIndex(({ type }) => type === schema.type) === index)
      .map((schema) =>
        schema.type === 'boolean' && flags.length === 1
          ? { ...schema, enum: [flags[0] === checker.getTrueType()] }
          : schema,
      );
    return anyOf.length === 1 ? anyOf[0] : { anyOf };
  }

  function ofType(type: ts.Type): Schema {
    if (type.isUnion() || type.isStringLiteral()) return ofUnion(type.isUnion() ? type.types : [type]);
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return { type: primitive[1] };
    if (checker.isArrayType(type))
      return { type: 'array', items: ofType(checker.getTypeArguments(type as ts.TypeReference)[0]) };
    const values = type.getStringIndexType() ?? type.getNumberIndexType();
    if (values) return { type: 'object', additionalProperties: ofType(values) };

    const members = checker.getPropertiesOfType(type);
    const required = members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
    return {
      type: 'object',
      properties: Object.fromEntries(members.map((member) => [member.name, ofMember(member)])),
      required: required.length > 0 ? required : undefined,
      additionalProperties: false,
    };
  }

  function ofMember(member: ts.Symbol): Schema {
    const description = ts.displayPartsToString(member.getDocumentationComment(checker)).replace(/\s+/g, ' ');
    return {
      description: description || undefined,
      ...ofType(checker.getNonNullableType(checker.getTypeOfSymbol(member))),
    };
  }

  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
  const forms = ofType(checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === 'Forms')!)).properties!;
  const definitions = Object.entries(forms).map(([name, form]) => [
    name,
    { ...form, properties: { $schema: { type: 'string' }, ...form.properties } },
  ]);
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A network for `cluster-network terraform`',
    anyOf: Object.keys(forms).map((name) => ({ $ref: `#/definitions/${name}` })),
    definitions: Object.fromEntries(definitions),
  };
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}
