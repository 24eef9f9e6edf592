// The public API as data, with what is inherited or picked spelt out.
import { join } from 'node:path';
import ts from 'typescript';

export interface Member {
  /** Such as `static ` and `readonly `, each with its space. */
  readonly modifiers: string;
  /** It ends in `?` if the member is optional. A method with overloads is one member for each. */
  readonly name: string;
  /** The type of a property, or the parameters and result of a method. */
  readonly signature: string;
  readonly doc: string;
  readonly fallback?: string;
}

export interface Export {
  readonly kind: 'class' | 'interface' | 'type';
  readonly name: string;
  /** Type parameters and heritage, or what an alias stands for. */
  readonly head: string;
  readonly doc: string;
  readonly members: readonly Member[];
}

export type Api = Readonly<Record<string, readonly Export[]>>;

const oneLine = (text: string): string =>
  text
    .replace(/\s+/g, ' ')
    .replace(/([([<]) | ([)\]])| (?=>)/g, '$1$2')
    .replace(/^\| /, '');

export function programOf(files: readonly string[]): ts.Program {
  return ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2023,
    types: ['node'],
  });
}

/** `entryPoints` maps each import name to its folder in `root`. Members that are declared outside `root` are left out. */
export function extractApi(root: string, entryPoints: Readonly<Record<string, string>>): Api {
  const isOurs = (node: ts.Node): boolean => join(node.getSourceFile().fileName).startsWith(root);
  const fileOf = (folder: string): string => join(root, folder, 'index.ts');
  const program = programOf(Object.values(entryPoints).map(fileOf));
  const checker = program.getTypeChecker();
  const flags =
    ts.TypeFormatFlags.NoTruncation |
    ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType |
    ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const docOf = (symbol: ts.Symbol | ts.Signature): string =>
    oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
  const isHidden = (node: ts.Declaration): boolean =>
    !isOurs(node) ||
    (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) !== 0 ||
    ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal');

  const modifiersOf = (symbol: ts.Symbol, node: ts.Declaration): string => {
    const written = ts.getCombinedModifierFlags(node);
    const getterOnly = (symbol.flags & ts.SymbolFlags.Accessor) === ts.SymbolFlags.GetAccessor;
    return [
      written & ts.ModifierFlags.Protected ? 'protected ' : '',
      written & ts.ModifierFlags.Static ? 'static ' : '',
      written & ts.ModifierFlags.Readonly || getterOnly ? 'readonly ' : '',
    ].join('');
  };
  const tidy = (signature: string): string => signature.replace(/ \| undefined(?=[;,)])/g, '');
  const overloadsOf = (signatures: readonly ts.Signature[]): Pick<Member, 'signature' | 'doc'>[] =>
    signatures
      .filter(({ declaration }) => declaration && !isHidden(declaration))
      .map((each) => ({ signature: tidy(checker.signatureToString(each, undefined, flags)), doc: docOf(each) }));

  const memberOf = (symbol: ts.Symbol): Member[] => {
    const node = symbol.declarations?.find((declaration) => !isHidden(declaration));
    if (!node || symbol.name.startsWith('__@')) return [];
    const optional = (symbol.flags & ts.SymbolFlags.Optional) !== 0;
    const type = checker.getTypeOfSymbol(symbol);
    const defined = optional ? checker.getNonNullableType(type) : type;
    const common = { modifiers: modifiersOf(symbol, node), name: `${symbol.name}${optional ? '?' : ''}` };
    if (ts.isMethodDeclaration(node) || ts.isMethodSignature(node))
      return overloadsOf(defined.getCallSignatures()).map((overload) => ({ ...common, ...overload }));
    const tag = symbol.getJsDocTags(checker).find(({ name }) => name === 'default');
    return [
      {
        ...common,
        signature: tidy(checker.typeToString(defined, undefined, flags)),
        doc: docOf(symbol),
        fallback: tag && oneLine(ts.displayPartsToString(tag.text)).replace(/^- /, ''),
      },
    ];
  };

  const exportOf = (alias: ts.Symbol): Export => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const node = symbol.declarations![0] as ts.ClassDeclaration | ts.InterfaceDeclaration | ts.TypeAliasDeclaration;
    const common = { name: symbol.name, doc: docOf(symbol) };
    if (ts.isTypeAliasDeclaration(node))
      return { ...common, kind: 'type', head: ` = ${oneLine(node.type.getText())}`, members: [] };

    const own = checker
      .getDeclaredTypeOfSymbol(symbol)
      .getProperties()
      .flatMap((member) => memberOf(member));
    const parameters = node.typeParameters ? `<${node.typeParameters.map((each) => each.getText())}>` : '';
    if (ts.isInterfaceDeclaration(node)) {
      const isOptional = ({ name }: Member): number => Number(name.endsWith('?'));
      return {
        ...common,
        kind: 'interface',
        head: parameters,
        members: own.sort((a, b) => isOptional(a) - isOptional(b)),
      };
    }
    const statics = checker.getTypeOfSymbol(symbol);
    const constructors = overloadsOf(statics.getConstructSignatures()).map((overload) => ({
      modifiers: '',
      name: 'new',
      ...overload,
    }));
    const head = (node.heritageClauses ?? []).map((clause) => ` ${clause.getText()}`).join('');
    const members = [...constructors, ...statics.getProperties().flatMap((member) => memberOf(member)), ...own];
    return { ...common, kind: 'class', head, members };
  };

  return Object.fromEntries(
    Object.entries(entryPoints).map(([name, folder]) => {
      const exports = checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(folder))!)!)
        .map(exportOf);
      return [name, exports.sort((a, b) => (`${a.kind} ${a.name}` < `${b.kind} ${b.name}` ? -1 : 1))];
    }),
  );
}

/** Every export and member that has no description. */
export function undescribed(api: Api): string[] {
  return Object.entries(api).flatMap(([entryPoint, exports]) =>
    exports.flatMap(({ name, doc, members }) => [
      ...(doc ? [] : [`${entryPoint}: ${name}`]),
      ...members.filter((member) => !member.doc).map((member) => `${entryPoint}: ${name}.${member.name}`),
    ]),
  );
}
