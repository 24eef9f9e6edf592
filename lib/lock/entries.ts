// Which entry of a lock file is a construct's own, and what the other entries mean for it.
import { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import { type Problem, refuse } from '../core/findings';
import { listOf } from '../core/input';
import type { HeldBlock, PlanContext } from '../layout/spec';
import type { Subnet } from '../layout/types';
import { type EntryPlace, type LockEntry, type LockIdentity, engineOf } from './entry';

/** How messages and the command name an entry. */
export function entryName({ stack, path }: EntryPlace): string {
  return `${stack}/${path}`;
}

/** What `--network` can call an entry. An adopted one also answers to the name that `adopt --network` took. */
export function answersTo(entry: LockEntry, name: string): boolean {
  const { id, path } = entry.adopted?.identities[entry.cloud === 'aws' ? 'vpc' : 'network'] ?? {};
  return [entryName(entry), id, path, id && `${entry.stack}/${id}`].includes(name);
}

export function environmentLabel({ account, region }: Environment): string {
  return `${account ?? 'any'}/${region ?? 'any'}`;
}

/** Quotes text for a shell, if it needs that. */
export function shellWord(text: string): string {
  return /^[\w./@:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function releaseStackCommand(file: string, stack: string): string {
  return `npx cluster-network lock release ${shellWord(file)} --stack ${shellWord(stack)}`;
}

/** The command that does `action` to one entry. `what` has its further flags. */
export function lockCommand(
  action: 'release' | 'move',
  file: string,
  entry: LockIdentity,
  entries: readonly LockIdentity[],
  what: string,
): string {
  const ambiguous = entries.filter((other) => entryName(other) === entryName(entry)).length > 1;
  const environment = ambiguous ? ` --env ${environmentLabel(entry)}` : '';
  return `npx cluster-network lock ${action} ${shellWord(file)} --network ${shellWord(entryName(entry))}${environment} ${what}`;
}

/** The flags that release these subnets, or with no names, the whole network. */
export function whatToRelease(names?: readonly string[]): string {
  return names?.map((name) => `--subnet ${name}`).join(' ') ?? '--all';
}

/** Whether the entry's subnets are in a VPC that outlives them, so that their ranges must be retired, not forgotten. */
export function isInSharedVpc(entry: LockEntry): boolean {
  return entry.cloud === 'aws' && entry.network !== entryName(entry);
}

type Environment = Pick<LockIdentity, 'cloud' | 'account' | 'region'>;

/**
 * An unknown account or region matches any, so that adding `env` to a stack keeps its entry.
 * A Terraform state spans regions, so on GCE another region is the same environment.
 */
export function sameEnvironment(a: Environment, b: Environment): boolean {
  const agree = (x?: string, y?: string): boolean => x === undefined || y === undefined || x === y;
  return a.cloud === b.cloud && agree(a.account, b.account) && (a.cloud === 'gce' || agree(a.region, b.region));
}

export function ownEntry(
  file: string,
  entries: readonly LockEntry[],
  self: EntryPlace & Environment,
): LockEntry | undefined {
  const candidates = entries.filter(
    (entry) => entry.stack === self.stack && entry.path === self.path && sameEnvironment(entry, self),
  );
  const exact = candidates.find((entry) => environmentLabel(entry) === environmentLabel(self));
  if (!exact && candidates.length > 1) {
    refuse(
      'ambiguous-lock',
      `lock file ${file} has ${entryName(self)} in ${listOf(candidates.map(environmentLabel))}, ` +
        `and this stack is in ${environmentLabel(self)}`,
      'give it a literal account and region',
    );
  }
  return exact ?? candidates[0];
}

/** A change since `entry` was written that replaces every subnet in it. */
export function identityChange(entry: LockEntry, self: LockIdentity): string | undefined {
  // A version 1 entry does not say whether it is in a nested stack.
  if (entry.outline && entry.nestedStack !== self.nestedStack) {
    const place = ({ nestedStack, stack }: LockIdentity): string =>
      nestedStack ? `nested stack "${nestedStack}"` : `stack "${stack}"`;
    return `${entryName(self)} moves from ${place(entry)} to ${place(self)}`;
  }
  const [from, to] = [entry, self].map(engineOf);
  if (from !== to) return `${entryName(self)} moves from ${from} to ${to}`;
  const fields = self.cloud === 'gce' ? (['clusterName', 'region', 'network'] as const) : (['network'] as const);
  const changed = [...fields, 'construct' as const].find((field) => entry[field] !== self[field]);
  return changed && `${changed} changes from "${entry[changed]}" to "${self[changed]}"`;
}

/** Whether `self`, which has no entry, could be the construct that wrote `entry`, after a rename or a move. */
export function mayHaveMoved(entry: LockEntry, self: LockIdentity, cidr?: string): boolean {
  return (
    entry.subnets.length > 0 &&
    entry.construct === self.construct &&
    sameEnvironment(entry, self) &&
    (entry.clusterName === self.clusterName || (entry.stack === self.stack && entry.cidr === cidr))
  );
}

/** Whether two constructs put subnets in one network. */
export function areNeighbours(a: LockIdentity, b: LockIdentity): boolean {
  if (a.network !== b.network || a.cloud !== b.cloud) return false;
  if (a.cloud === 'aws') return sameEnvironment(a, b);
  if (a.construct === b.construct && a.clusterName === b.clusterName) return false;
  // A Shared VPC is named HOST/NETWORK, and spans projects.
  return a.network.includes('/') || (a.account === b.account && (a.account !== undefined || a.stack === b.stack));
}

export function isUtilityOf(network: LockIdentity, other: LockIdentity): boolean {
  return (
    network.construct === 'ClusterNetwork' &&
    other.construct === 'UtilitySubnets' &&
    network.clusterName === other.clusterName &&
    areNeighbours(network, other)
  );
}

/** Each network's entry, followed by that of its standalone utility subnets. */
export function byNetwork<Entry extends LockEntry>(entries: readonly Entry[]): Entry[][] {
  const networks = entries.filter(({ construct }) => construct === 'ClusterNetwork');
  const utilities = entries.filter(({ construct }) => construct === 'UtilitySubnets');
  const networkOf = (entry: Entry): Entry =>
    (entry.construct === 'UtilitySubnets' && networks.find((network) => isUtilityOf(network, entry))) || entry;
  return [...groupBy([...networks, ...utilities], networkOf).values()];
}

/** The ranges of the other constructs in the same network. It skips an entry that may be this construct under an old name. */
export function neighbours(entries: readonly LockEntry[], self: LockIdentity, own?: LockEntry): HeldBlock[] {
  return entries
    .filter((entry) => entry !== own && areNeighbours(entry, self))
    .filter((entry) => own !== undefined || entry.stack !== self.stack || !mayHaveMoved(entry, self))
    .flatMap((entry) =>
      [...entry.subnets, ...entry.retired].map(({ name, cidr }): HeldBlock => ({
        cidr: Cidr.parse(cidr),
        kind: 'taken',
        reason: `taken by ${name} of ${entryName(entry)}`,
      })),
    );
}

/** `move` is the command that keeps them, if one can. It comes first, since a release gives them up. */
export function wouldReplace(subnets: readonly Subnet[], why: string, release: string, move?: string): Problem {
  const list = subnets.map(({ name, cidr }) => `\n  ${name} (${cidr})`).join('');
  const keep = move ? `To keep every resource under the new name, run: ${move}\nOtherwise undo` : 'Undo';
  return [
    `${why}, which would replace subnets that may be in use:${list}`,
    `${keep} the edit, or release them on purpose: ${release}`,
  ];
}

/** The commands that the planner's messages offer, for a construct that has this entry. */
export function releaseAdvice(
  file: string,
  entry: LockIdentity,
  entries: readonly LockIdentity[],
): Pick<PlanContext, 'howToReplace' | 'howToRename' | 'howToFree'> {
  return {
    howToReplace: (names) =>
      `release them on purpose: ${lockCommand('release', file, entry, entries, whatToRelease(names))}`,
    howToRename: (from, to) => lockCommand('move', file, entry, entries, `--tier ${from} --to ${to}`),
    howToFree: lockCommand('release', file, entry, entries, '--retired'),
  };
}
