// docs/api.md. TypeDoc reads the declarations, and this lays them out as tables. A member is listed only where it is declared.
import { join } from 'node:path';
import type { DeclarationReflection, ReferenceReflection, Reflection, SignatureReflection, SomeType } from 'typedoc';
import { ModuleKind } from 'typescript';
import { groupBy } from '../../lib/core/collections';

const INTRODUCTION = `# API reference

\`npm run api\` generates this page from the source. Each type is stated once. It also has the members of each type that it extends or implements.`;

/** The page, and each export and member that has no description. `root` has the declarations that `tsc` has written. */
export async function apiReference(
  entryPoints: Readonly<Record<string, string>>,
  root: string,
): Promise<{ page: string; undescribed: string[] }> {
  // Its plugin loads it as an ES module, and must get the same copy.
  const { Application, ReflectionKind: Kind, Comment } = await import('typedoc');
  const files = Object.values(entryPoints).map((folder) => join(root, folder, 'index.d.ts'));
  const options = {
    entryPoints: files,
    alwaysCreateEntryPointModule: true,
    sortEntryPoints: false,
    skipErrorChecking: true,
    excludeExternals: true,
    sort: ['required-first' as const, 'alphabetical' as const],
  };
  const app = await Application.bootstrapWithPlugins(
    { ...options, plugin: ['typedoc-plugin-missing-exports'], readme: 'none', logLevel: 'Error' },
    [],
  );
  app.options.setCompilerOptions(files, { strict: true, types: [], module: ModuleKind.Node16 }, []);
  const modules = (await app.convert())!.children!;

  const ofKind = (module: DeclarationReflection, kind: number): DeclarationReflection[] =>
    module.getChildrenByKind(kind).sort((a, b) => (a.name < b.name ? -1 : 1));
  const TYPES = Kind.Class | Kind.Interface | Kind.TypeAlias | Kind.Variable;
  const sections = [
    ...modules.map((module, index) => ({
      title: Object.keys(entryPoints)[index],
      types: ofKind(module, TYPES),
      shared: ofKind(module, Kind.Reference),
    })),
    {
      title: 'Base types, which are not exported',
      types: modules.flatMap((module) => ofKind(module, Kind.Module).flatMap((hidden) => ofKind(hidden, TYPES))),
      shared: [],
    },
  ];
  const all: Reflection[] = sections.flatMap(({ types }) => types);
  const link = (type: Reflection): string => {
    const earlier = all.slice(0, all.indexOf(type)).filter(({ name }) => name === type.name).length;
    return `[${type.name}](#${type.name.toLowerCase()}${earlier ? `-${earlier}` : ''})`;
  };
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const undescribed: string[] = [];
  const describe = (each: Reflection): string => {
    const text = oneLine(Comment.combineDisplayParts(each.comment?.summary));
    if (!text) undescribed.push(each.getFriendlyFullName());
    return text;
  };

  const row = (each: DeclarationReflection | SignatureReflection): string[] => {
    const { flags } = each.isSignature() ? each.parent : each;
    const parameters =
      each.isSignature() && !each.kindOf(Kind.GetSignature)
        ? `(${(each.parameters ?? []).map((one) => `${one.name}${one.flags.isOptional ? '?' : ''}: ${one.type}`).join(', ')})`
        : '';
    const name = `${flags.isStatic ? 'static ' : ''}${each.kindOf(Kind.ConstructorSignature) ? 'new' : each.name}${flags.isOptional ? '?' : ''}`;
    const fallback = Comment.combineDisplayParts(each.comment?.getTag('@default')?.content).replace(
      /^```ts\n(- )?|\n```$|^- /g,
      '',
    );
    return [`\`${name}${parameters}: ${each.type}\``, describe(each), oneLine(fallback)];
  };
  const base = (type: SomeType): string =>
    type.type === 'reference' && type.reflection ? link(type.reflection) : `\`${type}\``;
  const sourceOf = ({ sources }: DeclarationReflection): string => `${sources?.[0].fullFileName}:${sources?.[0].line}`;
  const isOwn = (member: DeclarationReflection): boolean =>
    !member.inheritedFrom && !member.implementationOf?.reflection;
  const declarers = new Map(
    sections
      .flatMap(({ types }) => types)
      .flatMap((type) => (type.children ?? []).filter(isOwn).map((member) => [sourceOf(member), type])),
  );
  /** Only the names, each group with a link to the type that describes them. */
  const inherited = (type: DeclarationReflection): string => {
    const members = (type.children ?? []).filter((member) => member.inheritedFrom && declarers.has(sourceOf(member)));
    return [...groupBy(members, (member) => declarers.get(sourceOf(member))!)]
      .map(([from, own]) => `- From ${link(from)}: ${own.map(({ name }) => `\`${name}\``).join(', ')}`)
      .join('\n');
  };
  const section = (type: DeclarationReflection, isExported: boolean): string[] => {
    const rows = (type.children ?? [])
      .filter(isOwn)
      .flatMap((member) => (member.getSignature ? [member.getSignature] : (member.signatures ?? [member])))
      .map(row);
    const width = rows.some(([, , fallback]) => fallback) ? 3 : 2;
    const table = [['Member', 'Description', 'Default'], ['---', '---', '---'], ...rows].map(
      (cells) =>
        `| ${cells
          .slice(0, width)
          .map((cell) => cell.replaceAll('|', '\\|'))
          .join(' | ')} |`,
    );
    const heritage = Object.entries({ Extends: type.extendedTypes, Implements: type.implementedTypes }).flatMap(
      ([verb, bases]) => (bases ? `${verb} ${bases.map(base).join(', ')}.` : []),
    );
    const text = [isExported || type.comment ? describe(type) : '', ...heritage].join(' ').trim();
    return [
      `### ${type.name}`,
      text,
      type.type ? `\`${type.type}\`` : '',
      isExported ? inherited(type) : '',
      rows.length > 0 ? table.join('\n') : '',
    ];
  };

  const parts = sections.flatMap(({ title, types, shared }) => [
    `## ${title}`,
    shared.length > 0
      ? `It also exports ${shared.map((each) => link((each as ReferenceReflection).getTargetReflectionDeep())).join(', ')}.`
      : '',
    ...types.flatMap((type) => section(type, title in entryPoints)),
  ]);
  return { page: `${[INTRODUCTION, ...parts].filter(Boolean).join('\n\n')}\n`, undescribed };
}
