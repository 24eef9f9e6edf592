// What the `lock` command does to an entry: choose it, accept its edits, and release what it keeps.
import { filterRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { checkChoice, quote } from '../core/input';
import { compare, losses, titleOf, wholesOf } from '../model/changes';
import { type Recorded, type Snapshot, stackOf } from '../model/snapshot';
import { withoutIdentities, withoutKeptRanges } from './adopted';
import { areNeighbours, entryName, environmentLabel, isInSharedVpc } from './entries';
import { rulesOf, type LockEntry } from './entry';
import { lastAccepted } from './review';

export interface EntryFilter {
  readonly network?: string;
  readonly env?: string;
}

export function matchingEntries(
  file: string,
  entries: readonly LockEntry[],
  { network, env }: EntryFilter,
): LockEntry[] {
  const found = entries.filter(
    (entry) =>
      (network ?? entryName(entry)) === entryName(entry) &&
      (env ?? environmentLabel(entry)) === environmentLabel(entry),
  );
  if (found.length > 0) return found;
  const wanted = [network ?? 'network', ...(env ? ['in', env] : [])].join(' ');
  return refuse(
    'unknown-network',
    `lock file ${file} has no ${wanted}${entries.length > 0 ? `; it has:\n${listing(entries)}` : ''}`,
  );
}

export function oneEntry(file: string, entries: readonly LockEntry[], filter: EntryFilter): LockEntry {
  const found = matchingEntries(file, entries, filter);
  if (found.length > 1)
    refuse('ambiguous-lock', `lock file ${file} has ${found.length} networks; choose one:\n${listing(found)}`);
  return found[0];
}

/** Their ranges are retired and not freed, since CloudFormation creates the new subnets before it deletes the old. */
export function releaseSubnets(entry: LockEntry, names: readonly string[]): LockEntry {
  const locked = entry.subnets.map(({ name }) => name);
  names.forEach((name) => checkChoice('subnet', name, locked));
  const released = entry.subnets.filter(({ name }) => names.includes(name));
  return {
    ...entry,
    subnets: entry.subnets.filter(({ name }) => !names.includes(name)),
    retired: [...entry.retired, ...released],
    adopted: withoutKeptRanges(
      entry.adopted,
      released.map(({ tier, zone }) => `subnet/${tier}/${zone}`),
    ),
  };
}

export function unusedExports({ resources = {} }: LockEntry): string[] {
  return Object.keys(filterRecord(resources, ({ fields }) => fields.unused));
}

/**
 * Frees the retired ranges, and drops the unused exports. The snapshot of standalone utility subnets is in their network's
 * entry, so that entry forgets them too.
 */
export function releaseRetired(entries: readonly LockEntry[], chosen: LockEntry): LockEntry[] {
  if (chosen.retired.length + unusedExports(chosen).length === 0)
    refuse('missing-value', `${entryName(chosen)} has no retired range to release`);
  const isGone = ({ fields }: Recorded): boolean =>
    chosen.retired.some(({ name, cidr }) => name === fields.name && cidr === fields.cidr);
  return entries.map((entry) => {
    if (entry === chosen)
      return { ...forget(entry, (recorded) => isGone(recorded) || recorded.fields.unused === true), retired: [] };
    return areNeighbours(entry, chosen) ? forget(entry, isGone) : entry;
  });
}

/** Forgets what a destroyed stack had in networks of other stacks. */
export function releaseStack(file: string, entries: readonly LockEntry[], stack: string): LockEntry[] {
  const others = entries.flatMap(otherStacksOf);
  if (!others.includes(stack)) {
    refuse(
      'unknown-network',
      `lock file ${file} has no resources of stack ${quote(stack)} in another stack's network; ` +
        `it has those of ${[...new Set(others)].join(', ') || 'no stack'}. To forget a network, use --all`,
    );
  }
  return entries.map((entry) =>
    entry.stack === stack ? entry : forget(entry, (recorded) => stackOf(recorded) === stack),
  );
}

/** The stacks, other than its own, that have a load balancer or utility subnets in the entry's network. */
export function otherStacksOf({ stack, resources = {} }: LockEntry): string[] {
  return [...new Set(Object.values(resources).map(stackOf))].filter((other) => other !== stack.split('/')[0]);
}

/** Forgets some resources, with those that are a part of them, such as a subnet's routes. */
function forget(entry: LockEntry, isGone: (recorded: Recorded) => boolean): LockEntry {
  const { resources, unaccepted } = entry;
  const rest = (snapshot: Snapshot): Snapshot =>
    filterRecord(snapshot, (recorded, key) => {
      const wholes = wholesOf(rulesOf(entry), key, recorded).flatMap((whole) => snapshot[whole] ?? []);
      return ![recorded, ...wholes].some(isGone);
    });
  return {
    ...entry,
    resources: resources && rest(resources),
    unaccepted: unaccepted && { ...unaccepted, resources: rest(unaccepted.resources) },
  };
}

/** What is left of the entry once its edits are accepted. Subnets in a VPC that outlives them are retired, and so is a range from a pool. */
export function accept(entry: LockEntry): LockEntry[] {
  const deleted = Object.keys(entry.unaccepted?.resources ?? {}).filter((key) => !(key in entry.resources!));
  const accepted = {
    ...entry,
    adopted: withoutIdentities(entry.adopted, deleted),
    unaccepted: undefined,
    removed: undefined,
  };
  if (!entry.removed) return [accepted];
  if (entry.pool) return [{ ...accepted, subnets: [], retired: [], choices: {}, resources: {}, adopted: undefined }];
  const names = entry.subnets.map(({ name }) => name);
  return isInSharedVpc(entry) ? [{ ...releaseSubnets(accepted, names), resources: {} }] : [];
}

/** What accepting the entry agrees to, one line for each resource. */
export function toAccept({ cloud, engine, removed, subnets, resources = {}, unaccepted }: LockEntry): string[] {
  if (removed) return subnets.map(({ name, cidr }) => `delete subnet ${name} (${cidr})`);
  const rules = rulesOf({ cloud, engine });
  const changes = compare(rules, lastAccepted(resources, unaccepted), resources);
  return [...losses(rules, changes).keys()].map(
    (key) => `${changes.get(key)!.action} ${titleOf(rules, changes.get(key)!)}`,
  );
}

function listing(entries: readonly LockEntry[]): string {
  return entries.map((entry) => `  --network ${entryName(entry)} --env ${environmentLabel(entry)}`).join('\n');
}
