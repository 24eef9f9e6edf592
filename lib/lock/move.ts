// Carries entries over to a new name, for a rename that the user means.
import type { ChoiceRecord } from '../model/choices';
import type { Outline, Outlined } from '../model/outline';
import { areNeighbours, entryName } from './entries';
import { type EntryPlace, type LockEntry, ownerOf } from './entry';
import { byStack, listStored, mapReferences, type Placed, type StoredResources } from './stored';

/** Renames a stack in every entry, including those of networks that have a load balancer in it. */
export function moveStack(entries: readonly LockEntry[], from: string, to: string): LockEntry[] {
  return entries.map((entry) => renamed(entry, { stack: from, path: '' }, { stack: to, path: '' }));
}

/** Moves one construct within its stack. The entries in its network follow, since they refer to it, and so do its peers. */
export function moveConstruct(entries: readonly LockEntry[], moved: LockEntry, path: string): LockEntry[] {
  const isItsPart = ({ owner }: Outlined): boolean => owner.startsWith(`${ownerOf(moved)}/`);
  const isAffected = (entry: LockEntry): boolean =>
    entry === moved || areNeighbours(entry, moved) || Object.values(entry.outline ?? {}).some(isItsPart);
  return entries.map((entry) => (isAffected(entry) ? renamed(entry, moved, { stack: moved.stack, path }) : entry));
}

/** The entry, with whatever was at or under `from` now at or under `to`. An empty path stands for the whole stack. */
export function renamed(entry: LockEntry, from: EntryPlace, to: EntryPlace): LockEntry {
  const nameOf = ({ stack, path }: EntryPlace): string => (path ? `${stack}/${path}` : stack);
  const [oldName, newName] = [nameOf(from), nameOf(to)];
  // This serves for an entry's name and for an owner, which is a name with a colon in place of one slash.
  const rename = (name: string): string =>
    `${name.replace(':', '/')}/`.startsWith(`${oldName}/`)
      ? withColonOf(name, newName + name.replace(':', '/').slice(oldName.length))
      : name;
  const withColonOf = (old: string, name: string): string => {
    if (!old.includes(':')) return name;
    const template = old.slice(0, old.indexOf(':')).replace(from.stack, () => to.stack);
    return `${template}:${name.slice(template.length + 1)}`;
  };

  const inOutline = (outline: Outline): Outline =>
    Object.fromEntries(
      Object.entries(outline).map(([key, { owner, fields }]) => {
        const madeBy = typeof fields.madeBy === 'string' ? { madeBy: rename(fields.madeBy) } : {};
        return [key, { owner: rename(owner), fields: { ...fields, ...madeBy } }];
      }),
    );
  // On GCE, the choices of a load balancer are keyed by its path in the app, which starts with the stack's name.
  const inChoices = (choices: ChoiceRecord): ChoiceRecord =>
    Object.fromEntries(
      Object.entries(choices).map(([key, value]) => [
        entry.cloud === 'gce' ? key.replace(/(?<= of ).*/, rename) : key,
        value,
      ]),
    );

  const { stack, path, resources, outline, formerly = [] } = entry;
  const name = rename(entryName(entry));
  return {
    ...entry,
    ...(name !== entryName(entry) && {
      stack: to.stack,
      path: name.slice(to.stack.length + 1),
      formerly: [...formerly, { stack, path }],
    }),
    network: entry.cloud === 'aws' ? rename(entry.network) : entry.network,
    choices: inChoices(entry.choices),
    resources: resources && inStack(resources, from.stack, to.stack),
    outline: outline && inOutline(outline),
  };
}

/** A construct that moves within its stack needs no edit here: its resources keep their IDs, or get `moved` blocks. */
function inStack(resources: StoredResources, from: string, to: string): StoredResources {
  const rename = (reference: string): string =>
    `@${reference.startsWith(`${from} `) ? to + reference.slice(from.length) : reference}`;
  return byStack(
    listStored(resources).map((each) => ({
      ...each,
      stack: each.stack === from ? to : each.stack,
      props: mapReferences(each.props, rename),
      moved: mapReferences(each.moved, rename) as Placed['moved'],
    })),
  );
}
