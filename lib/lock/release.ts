// Choosing an entry of a lock file, and releasing its subnets so that a later synth may replace them.
import { refuse } from '../core/findings';
import { checkChoice } from '../core/input';
import { entryName, environmentLabel } from './entries';
import type { LockEntry } from './format';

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
  return {
    ...entry,
    subnets: entry.subnets.filter(({ name }) => !names.includes(name)),
    retired: [...entry.retired, ...entry.subnets.filter(({ name }) => names.includes(name))],
  };
}

function listing(entries: readonly LockEntry[]): string {
  return entries.map((entry) => `  --network ${entryName(entry)} --env ${environmentLabel(entry)}`).join('\n');
}
