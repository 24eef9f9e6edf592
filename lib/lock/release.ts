// What the `lock` command does to an entry: choose it, and release what it keeps.
import { distinct, filterRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { checkChoice, checkEach, quote } from '../core/input';
import { fieldsOf } from '../core/source';
import { firstName } from '../model/first-names';
import { type Outlined, templateOf } from '../model/outline';
import { namesIn } from '../model/resources';
import { withoutKeptRanges } from './adopted';
import { answersTo, areNeighbours, entryName, environmentLabel } from './entries';
import type { Lock, LockEntry } from './entry';
import { digestOfEntries } from './format';
import { acceptCommand } from './pending';
import { byStack, listStored, type Placed, rootOf } from './stored';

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
      released.map(({ tier, zone }) => `subnet/${firstName(tier, entry.choices)}/${zone}`),
    ),
  };
}

export function unusedExports({ outline = {} }: LockEntry): string[] {
  return Object.keys(filterRecord(outline, ({ fields }) => fields.unused));
}

/** Frees the retired ranges, and drops the unused exports. */
export function releaseRetired(file: string, { entries, pending }: Lock, chosen: LockEntry): LockEntry[] {
  const edit = pending.find(({ replaces }) => replaces.includes(digestOfEntries(chosen)));
  // The resources of standalone utility subnets are in their network's entry.
  const deployed = entries
    .filter((entry) => entry === chosen || areNeighbours(entry, chosen))
    .flatMap(({ resources, outline = {} }) =>
      resources ? listStored(resources).map(({ props }) => props) : Object.values(outline).map(({ fields }) => fields),
    );
  const ranges = new Set(deployed.flatMap(subnetRangesIn));
  const live = chosen.retired.find(({ cidr }) => ranges.has(cidr));
  if (edit || live) {
    const [what, fix] = edit
      ? [`${edit.network} has an edit`, `Undo it and synthesize, or accept it and deploy: ${acceptCommand(file, edit)}`]
      : [`${live!.name} (${live!.cidr}) is retired by an edit`, 'Synthesize, accept the edit, and deploy it first'];
    refuse('still-in-use', `${what} that nobody has accepted, so its old subnets are still there`, fix);
  }
  if (chosen.retired.length + unusedExports(chosen).length === 0)
    refuse('missing-value', `${entryName(chosen)} has no retired range to release`);
  const unused = unusedExports(chosen);
  const exportIds = unused.map((ref) => `export ${namesIn({ ref }).join('/')}`);
  const released = forget(
    chosen,
    (_, key) => unused.includes(key),
    ({ id }) => exportIds.includes(id),
  );
  return entries.map((entry) => (entry === chosen ? { ...released, retired: [] } : entry));
}

function subnetRangesIn(props: unknown): unknown[] {
  const { CidrBlock, cidr_block, ip_cidr_range, cidr, secondary_ip_range: secondary = [] } = fieldsOf(props);
  return [
    CidrBlock ?? cidr_block ?? ip_cidr_range ?? cidr,
    ...[secondary].flat().map((each) => fieldsOf(each).ip_cidr_range),
  ];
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
    entry.stack === stack
      ? entry
      : forget(
          entry,
          (each) => rootOf(templateOf(each)) === stack,
          (each) => rootOf(each.stack) === stack,
        ),
  );
}

/** The stacks, other than its own, that have something in the entry's network. */
export function otherStacksOf({ stack, resources = {}, outline = {} }: LockEntry): string[] {
  const stacks = [...Object.keys(resources), ...Object.values(outline).map(templateOf)];
  return distinct(stacks.map(rootOf)).filter((other) => other !== rootOf(stack));
}

function forget(
  entry: LockEntry,
  isOutlined: (each: Outlined, key: string) => boolean,
  isStored: (each: Placed) => boolean,
): LockEntry {
  const { resources, outline } = entry;
  return {
    ...entry,
    resources: resources && byStack(listStored(resources).filter((each) => !isStored(each))),
    outline: outline && filterRecord(outline, (each, key) => !isOutlined(each, key)),
  };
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
