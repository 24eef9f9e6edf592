// docs/api.md. TypeDoc reads the declarations, and this lays them out as tables. A member is described only where it is declared.
// It is an ES module because TypeDoc's plugin is one, and both must get the same copy of TypeDoc.
import { join } from 'node:path';
import {
  Application,
  Comment,
  type DeclarationReflection as Declaration,
  type ReferenceReflection,
  type Reflection,
  ReflectionKind as Kind,
  type SignatureReflection,
  type SomeType,
} from 'typedoc';
import ts from 'typescript';

const INTRODUCTION = `# API reference

\`npm run api\` generates this page from the source. Each type is stated once. It also has the members of each type that it extends or implements.`;

const TYPES = Kind.Class | Kind.Interface | Kind.TypeAlias | Kind.Variable;

type Member = Declaration | SignatureReflection;

/** The page, and each export and member that has no description. `root` has the declarations that `tsc` has written. */
export async function apiReference(
  entryPoints: Readonly<Record<string, string>>,
  root: string,
): Promise<{ page: string; undescribed: string[] }> {
  const modules = await read(Object.values(entryPoints).map((folder) => join(root, folder, 'index.d.ts')));
  const exported = modules.flatMap((module) => childrenOf(module, TYPES));
  const bases = modules
    .flatMap((module) => childrenOf(module, Kind.Module))
    .flatMap((hidden) => childrenOf(hidden, TYPES));
  const all = [...exported, ...bases];

  const parts = modules.flatMap((module, index) => {
    const shared = childrenOf(module, Kind.Reference).map((each) =>
      link((each as ReferenceReflection).getTargetReflectionDeep(), all),
    );
    return [
      `## ${Object.keys(entryPoints)[index]}`,
      shared.length > 0 ? `It also exports ${shared.join(', ')}.` : '',
      ...childrenOf(module, TYPES).flatMap((type) => [heading(type, all), inheritedNames(type, all), table(type)]),
    ];
  });
  const appendix = bases.flatMap((type) => [heading(type, all), table(type)]);
  const page = [INTRODUCTION, ...parts, '## Base types, which are not exported', ...appendix]
    .filter(Boolean)
    .join('\n\n');
  const undescribed = [...exported, ...all.flatMap(ownMembers)].filter((each) => !description(each));
  return { page: `${page}\n`, undescribed: undescribed.map((each) => each.getFriendlyFullName()) };
}

/** One module for each file. The plugin adds a module inside it, for the types that it uses and does not export. */
async function read(files: string[]): Promise<Declaration[]> {
  const app = await Application.bootstrapWithPlugins(
    {
      entryPoints: files,
      plugin: ['typedoc-plugin-missing-exports'],
      alwaysCreateEntryPointModule: true,
      sortEntryPoints: false,
      sort: ['required-first', 'alphabetical'],
      skipErrorChecking: true,
      excludeExternals: true,
      readme: 'none',
      logLevel: 'Error',
    },
    [],
  );
  app.options.setCompilerOptions(files, { strict: true, types: [], module: ts.ModuleKind.Node16 }, []);
  return (await app.convert())!.children!;
}

function childrenOf(module: Declaration, kind: number): Declaration[] {
  return module.getChildrenByKind(kind).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** One for each property, and one for each overload of a method. */
function ownMembers({ children = [] }: Declaration): Member[] {
  return children
    .filter((member) => !member.inheritedFrom && !member.implementationOf?.reflection)
    .flatMap((member): Member[] => (member.getSignature ? [member.getSignature] : (member.signatures ?? [member])));
}

function description({ comment }: Reflection): string {
  return Comment.combineDisplayParts(comment?.summary).replace(/\s+/g, ' ').trim();
}

/** `all` is in the order of the page, where a heading that comes again gets a number in its anchor. */
function link(type: Reflection, all: readonly Reflection[]): string {
  const earlier = all.slice(0, all.indexOf(type)).filter(({ name }) => name === type.name).length;
  return `[${type.name}](#${type.name.toLowerCase()}${earlier ? `-${earlier}` : ''})`;
}

function heading(type: Declaration, all: readonly Declaration[]): string {
  const nameOf = (base: SomeType): string =>
    base.type === 'reference' && base.reflection ? link(base.reflection, all) : `\`${base}\``;
  const heritage = Object.entries({ Extends: type.extendedTypes, Implements: type.implementedTypes }).flatMap(
    ([verb, bases]) => (bases ? `${verb} ${bases.map(nameOf).join(', ')}.` : []),
  );
  const text = [description(type), ...heritage].join(' ').trim();
  return [`### ${type.name}`, text, type.type && `\`${type.type}\``].filter(Boolean).join('\n\n');
}

/** Each group has a link to the type that describes it. A member that `Pick` gives is known only by its source line. */
function inheritedNames({ children = [] }: Declaration, all: readonly Declaration[]): string {
  const source = ({ sources }: Member): string => `${sources?.[0].fullFileName}:${sources?.[0].line}`;
  const inherited = children.filter((member) => member.inheritedFrom);
  const lines = all.flatMap((base) => {
    const declared = ownMembers(base).map(source);
    const names = inherited.filter((member) => declared.includes(source(member))).map(({ name }) => `\`${name}\``);
    return names.length > 0 ? `- From ${link(base, all)}: ${names.join(', ')}` : [];
  });
  return lines.join('\n');
}

function table(type: Declaration): string {
  const rows = ownMembers(type).map((member) => [
    `\`${signature(member)}\``,
    description(member),
    defaultValue(member),
  ]);
  if (rows.length === 0) return '';
  const width = rows.some(([, , value]) => value) ? 3 : 2;
  return [['Member', 'Description', 'Default'], ['---', '---', '---'], ...rows]
    .map((cells) => cells.slice(0, width).map((cell) => cell.replaceAll('|', '\\|')))
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function signature(member: Member): string {
  const named = ({ flags }: Reflection, name: string): string =>
    `${flags.isStatic ? 'static ' : ''}${name}${flags.isOptional ? '?' : ''}`;
  if (!member.isSignature() || member.kindOf(Kind.GetSignature)) return `${named(member, member.name)}: ${member.type}`;
  const parameters = (member.parameters ?? []).map((each) => `${named(each, each.name)}: ${each.type}`);
  const name = member.kindOf(Kind.ConstructorSignature) ? 'new' : member.name;
  return `${named(member.parent, name)}(${parameters.join(', ')}): ${member.type}`;
}

/** TypeDoc wraps a default in a code block. */
function defaultValue({ comment }: Member): string {
  const text = Comment.combineDisplayParts(comment?.getTag('@default')?.content);
  return text
    .replace(/^```ts\n(- )?|\n```$|^- /g, '')
    .replace(/\s+/g, ' ')
    .trim();
}
