// What the `lock` command does to an entry: choose it, and release what it keeps.
import { filterRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { checkChoice, checkEach, quote } from '../core/input';
import { type Recorded, stackOf } from '../model/snapshot';
import { withoutKeptRanges } from './adopted';
import { answersTo, areNeighbours, entryName, environmentLabel } from './entries';
import type { Lock, LockEntry } from './entry';
import { digestOfEntries } from './format';
import { acceptCommand } from './pending';

export interface EntryFilter {
  readonly network?: string;
  readonly env?: string;
}

export function matches(entry: LockEntry, { network, env }: EntryFilter): boolean {
  return (
    (network === undefined || answersTo(entry, network)) && (env ?? environmentLabel(entry)) === environmentLabel(entry)
  );
}

export function matchingEntries(file: string, entries: readonly LockEntry[], filter: EntryFilter): LockEntry[] {
  const { network, env } = filter;
  const found = entries.filter((entry) => matches(entry, filter));
  if (found.length > 0) return found;
  const wanted = [network ?? 'network', ...(env ? ['in', env] : [])].join(' ');
  return refuse(
    'unknown-network',
    `lock file ${file} has no ${wanted}`,
    entries.length > 0 ? `it has:\n${listing(entries)}` : undefined,
  );
}

export function oneEntry(file: string, entries: readonly LockEntry[], filter: EntryFilter): LockEntry {
  const found = matchingEntries(file, entries, filter);
  if (found.length > 1)
    refuse('ambiguous-lock', `lock file ${file} has ${found.length} networks`, `choose one:\n${listing(found)}`);
  return found[0];
}

/** Their ranges are retired and not freed, since CloudFormation creates the new subnets before it deletes the old. */
export function releaseSubnets(entry: LockEntry, names: readonly string[]): LockEntry {
  const locked = entry.subnets.map(({ name }) => name);
  checkEach(names, (name) => checkChoice(['--subnet'], name, locked));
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

/** Frees the retired ranges, and drops the unused exports. */
export function releaseRetired(file: string, { entries, pending }: Lock, chosen: LockEntry): LockEntry[] {
  const edit = pending.find(({ replaces }) => replaces.includes(digestOfEntries(chosen)));
  // The resources of standalone utility subnets are in their network's entry.
  const deployed = entries
    .filter((entry) => entry === chosen || areNeighbours(entry, chosen))
    .flatMap(({ resources = {} }) => Object.values(resources));
  const live = chosen.retired.find(({ name, cidr }) =>
    deployed.some(({ fields }) => fields.name === name && fields.cidr === cidr),
  );
  if (edit || live) {
    const [what, fix] = edit
      ? [`${edit.network} has an edit`, `Undo it and synthesize, or accept it and deploy: ${acceptCommand(file, edit)}`]
      : [`${live!.name} (${live!.cidr}) is retired by an edit`, 'Synthesize, accept the edit, and deploy it first'];
    refuse('still-in-use', `${what} that nobody has accepted, so its old subnets are still there`, fix);
  }
  if (chosen.retired.length + unusedExports(chosen).length === 0)
    refuse('missing-value', `${entryName(chosen)} has no retired range to release`);
  return entries.map((entry) =>
    entry === chosen ? { ...forget(entry, ({ fields }) => fields.unused), retired: [] } : entry,
  );
}

/** Forgets what a destroyed stack had in networks of other stacks. */
export function releaseStack(file: string, entries: readonly LockEntry[], stack: string): LockEntry[] {
  const others = entries.flatMap(otherStacksOf);
  if (!others.includes(stack)) {
    refuse(
      'unknown-network',
      `lock file ${file} has no resources of stack ${quote(stack)} in another stack's network`,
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

function forget(entry: LockEntry, isGone: (recorded: Recorded) => unknown): LockEntry {
  return { ...entry, resources: entry.resources && filterRecord(entry.resources, (recorded) => !isGone(recorded)) };
}

function listing(entries: readonly LockEntry[]): string {
  return entries.map((entry) => `  --network ${entryName(entry)} --env ${environmentLabel(entry)}`).join('\n');
}

/** Tells whether `--network` means a network, by the name that pending edits and diffs give it. It may mean several. */
export function meantBy(flag: string | undefined, entries: readonly LockEntry[]): (network: string) => boolean {
  if (flag === undefined) return () => true;
  const names = [flag, ...entries.filter((entry) => answersTo(entry, flag)).map(entryName)];
  return (network) => names.includes(network);
}
