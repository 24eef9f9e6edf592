// The public API as data, with what is inherited or picked spelt out.
import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '../..');
const LIB = join(ROOT, 'lib');
const ENTRY_POINTS = { 'cdk-cluster-network': '', 'cdk-cluster-network/aws': 'aws', 'cdk-cluster-network/gce': 'gce' };

export interface Member {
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
const isOurs = (node: ts.Node): boolean => join(node.getSourceFile().fileName).startsWith(LIB);

export function extractApi(): Api {
  const fileOf = (folder: string): string => join(LIB, folder, 'index.ts');
  const options = { strict: true, module: ts.ModuleKind.Node16, target: ts.ScriptTarget.ES2023, types: ['node'] };
  const program = ts.createProgram(Object.values(ENTRY_POINTS).map(fileOf), options);
  const checker = program.getTypeChecker();
  const flags =
    ts.TypeFormatFlags.NoTruncation |
    ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType |
    ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;
  const docOf = (symbol: ts.Symbol): string =>
    oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
  const isHidden = (node: ts.Declaration): boolean =>
    !isOurs(node) ||
    (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal');

  const memberOf = (symbol: ts.Symbol, prefix = ''): Member[] => {
    const node = symbol.declarations?.[0];
    if (!node || isHidden(node) || symbol.name.startsWith('__@')) return [];
    const optional = (symbol.flags & ts.SymbolFlags.Optional) !== 0;
    const type = checker.getTypeOfSymbol(symbol);
    const tag = symbol.getJsDocTags(checker).find(({ name }) => name === 'default');
    const signature =
      ts.isMethodDeclaration(node) || ts.isMethodSignature(node)
        ? checker.signatureToString(type.getCallSignatures()[0], undefined, flags)
        : checker.typeToString(optional ? checker.getNonNullableType(type) : type, undefined, flags);
    return [
      {
        name: `${prefix}${symbol.name}${optional ? '?' : ''}`,
        signature: signature.replace(/ \| undefined(?=[;,)])/g, ''),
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
    const constructors = statics
      .getConstructSignatures()
      .filter(({ declaration }) => declaration && !isHidden(declaration))
      .map((signature) => ({
        name: 'new',
        signature: checker.signatureToString(signature, undefined, flags),
        doc: '',
      }));
    const head = (node.heritageClauses ?? []).map((clause) => ` ${clause.getText()}`).join('');
    const members = [
      ...constructors,
      ...statics.getProperties().flatMap((member) => memberOf(member, 'static ')),
      ...own,
    ];
    return { ...common, kind: 'class', head, members };
  };

  return Object.fromEntries(
    Object.entries(ENTRY_POINTS).map(([name, folder]) => {
      const exports = checker
        .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(fileOf(folder))!)!)
        .map(exportOf);
      return [name, exports.sort((a, b) => (`${a.kind} ${a.name}` < `${b.kind} ${b.name}` ? -1 : 1))];
    }),
  );
}
