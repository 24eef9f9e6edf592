// Edits that leave no two models to compare: a construct is gone, or is there under another name or in another network.
import { type Finding, refuse, warning } from '../core/findings';
import type { Subnet } from '../layout/types';
import { kindOf } from '../model/snapshot';
import type { Engine } from '../model/change-rules';
import {
  acceptCommand,
  areNeighbours,
  entryName,
  environmentLabel,
  identityChange,
  isInSharedVpc,
  lockCommand,
  mayHaveMoved,
  sameEnvironment,
  shellWord,
  whatToRelease,
  wouldReplace,
} from './entries';
import { type LockEntry, type LockIdentity, rulesOf } from './entry';
import { moveStack } from './move';

/** A construct's entry as the file has it, and as its plan would write it. */
export interface EntryPair {
  readonly before?: LockEntry;
  readonly after: LockEntry;
}

/** A lock file, beside the app that uses it. */
export interface LockInApp {
  readonly file: string;
  readonly entries: readonly LockEntry[];
  readonly pairs: readonly EntryPair[];
  /** The entries that no construct of the app has. */
  readonly others: readonly LockEntry[];
  readonly stacks: readonly StackIdentity[];
}

export interface StackIdentity extends Pick<LockIdentity, 'stack' | 'account' | 'region'> {
  readonly engine: Engine;
}

const utilityOf = (entry?: LockEntry): Subnet[] => entry?.subnets.filter(({ type }) => type === 'utility') ?? [];

function releaseOf({ file, entries }: LockInApp, entry: LockEntry, subnets?: readonly Subnet[]): string {
  return lockCommand('release', file, entry, entries, whatToRelease(subnets?.map(({ name }) => name)));
}

/** Refuses an edit that replaces everything in the construct's own entry. */
export function checkIdentity(
  file: string,
  entries: readonly LockEntry[],
  locked: LockEntry,
  self: LockIdentity,
): void {
  const change = identityChange(locked, self);
  if (!change) return;
  const refusal = wouldReplace(locked.subnets, change, lockCommand('release', file, locked, entries, '--all'));
  // A new VPC is known by the name of its construct, so standalone utility subnets are the first to notice a rename.
  const renamed =
    locked.network !== self.network &&
    self.network.startsWith(`${locked.stack}/`) &&
    entries.find((entry) => entryName(entry) === locked.network && sameEnvironment(entry, self));
  refuse('would-replace', renamed ? withMove(refusal, file, entries, renamed, self.network) : refusal);
}

function withMove(
  refusal: string,
  file: string,
  entries: readonly LockEntry[],
  old: LockEntry,
  newName: string,
): string {
  return `${refusal}\nOr keep every resource under the new name: ${lockCommand('move', file, old, entries, `--to ${shellWord(newName)}`)}`;
}

/** Refuses a new entry that looks like an old one under another path. */
export function movedConstruct(lock: LockInApp, { before, after }: EntryPair): string | undefined {
  const old = lock.others.find(
    (entry) =>
      !before && mayHaveMoved(entry, after, after.cidr) && lock.stacks.some(({ stack }) => stack === entry.stack),
  );
  if (!old) return undefined;
  const why = `${entryName(old)} in lock file ${lock.file} seems to have been renamed or moved to ${entryName(after)}`;
  const refusal = wouldReplace(old.subnets, why, releaseOf(lock, old, isInSharedVpc(old) ? old.subnets : undefined));
  // IDs can be kept only within one template.
  if (old.stack !== after.stack || old.nestedStack !== after.nestedStack) return refusal;
  return withMove(refusal, lock.file, lock.entries, old, entryName(after));
}

/** A cdktf stack can be renamed and keep its state. Its network would then be planned anew, on top of what is applied. */
export function renamedStack(lock: LockInApp, { before, after }: EntryPair): string | undefined {
  if (before || rulesOf(after).engine !== 'Terraform') return undefined;
  const rangesOf = ({ subnets }: LockEntry): string => String(subnets.map(({ name, cidr }) => name + cidr).sort());
  const old = lock.others.find(
    (entry) =>
      mayHaveMoved(entry, after) &&
      !identityChange(moveStack([entry], entry.stack, after.stack)[0], after) &&
      !lock.stacks.some(({ stack }) => stack === entry.stack) &&
      // Accounts and projects that are not known may differ, so there it is refused only if a subnet would move.
      ((entry.account && after.account) || rangesOf(entry) !== rangesOf(after)),
  );
  if (!old) return undefined;
  const move = `npx cluster-network lock move ${shellWord(lock.file)} --stack ${shellWord(old.stack)} --to ${shellWord(after.stack)}`;
  return (
    `lock file ${lock.file} has cluster ${old.clusterName} in stack "${old.stack}", which seems to have been renamed "${after.stack}". ` +
    `Planning it anew could replace subnets that are in use. If this is another network, give it ${after.pool ? 'a clusterName' : 'a lock file'} of its own. ` +
    `Otherwise carry the entry over: ${move}`
  );
}

/** Refuses utility subnets that pass between a network's tier and a standalone `UtilitySubnets`. */
export function movedUtility(lock: LockInApp, { before, after }: EntryPair): string | undefined {
  if (utilityOf(before).length > 0 || utilityOf(after).length === 0) return undefined;
  const old = lock.entries.find((entry) => {
    if (entry.clusterName !== after.clusterName || !areNeighbours(entry, after) || utilityOf(entry).length === 0)
      return false;
    const pair = lock.pairs.find((each) => each.before === entry);
    return pair ? utilityOf(pair.after).length === 0 : entry.stack === after.stack;
  });
  if (!old) return undefined;
  const why = `the utility subnets pass from ${entryName(old)} to ${entryName(after)}`;
  return wouldReplace(utilityOf(old), why, releaseOf(lock, old, utilityOf(old)));
}

/** Refuses a network that takes as existing what it has made so far. The deploy would delete that from under it. */
export function nowLookedUp(lock: LockInApp, before: LockEntry | undefined, after: LockEntry): string | undefined {
  if (!before?.resources) return undefined;
  const makesNetwork = ({ resources = {} }: LockEntry): boolean => 'network' in resources;
  const made = [
    ...(makesNetwork(before) && !makesNetwork(after) ? [`network ${before.network}`] : []),
    ...(after.cidr === undefined ? before.subnets.map(({ name, cidr }) => `${name} (${cidr})`) : []),
  ];
  if (made.length === 0) return undefined;
  return [
    `${entryName(after)} now uses what exists in place of what it made, so the next deploy would delete:`,
    ...made.map((each) => `  ${each}`),
    'Undo the edit. With kOps, keep the IDs out of the manifest that the network is made from. To give these up on purpose, ' +
      `first remove from the stack or its state any that must not be deleted, and then run: ${releaseOf(lock, before)}`,
  ].join('\n');
}

/** The entries whose stack is in the app, and no longer has their construct. */
export function removedEntries(lock: LockInApp): LockEntry[] {
  const names = new Set(lock.stacks.map(({ stack }) => stack));
  return lock.others.filter((entry) => {
    if (!names.has(entry.stack)) return false;
    // A cdktf stack has no project of its own, but the networks in it tell which one it is for.
    const { cloud, stack } = entry;
    const networks = lock.pairs
      .map(({ after }) => after)
      .filter((each) => each.stack === stack && each.cloud === cloud);
    const stacks = lock.stacks.filter((each) => each.stack === stack && each.engine === rulesOf(entry).engine);
    const places = networks.length > 0 ? networks : stacks;
    return entry.subnets.length > 0 && places.some((place) => sameEnvironment(entry, { ...place, cloud }));
  });
}

export function removalWarning(lock: LockInApp, entry: LockEntry): Finding {
  const has = (...kinds: string[]): boolean =>
    Object.keys(entry.resources ?? {}).some((key) => kinds.includes(kindOf(key)));
  const addresses = has('nat-address', 'elastic-ip')
    ? ', and its NAT addresses, which others may have on an allow list'
    : '';
  const exported = has('export')
    ? 'CloudFormation refuses that while another stack imports them, so first deploy those stacks without this network. '
    : '';
  return warning(
    'network-removed',
    `${entryName(entry)} is in lock file ${lock.file} but not in the stack, so the next deploy deletes its subnets${addresses}. ${exported}` +
      `Undo the edit, or accept it: ${acceptCommand(lock.file)}`,
  );
}

/** Unlike a CloudFormation stack, a Terraform state can follow its code into another project or region. */
export function changedProject(lock: LockInApp, { before, after }: EntryPair): Finding[] {
  if (before || rulesOf(after).engine !== 'Terraform') return [];
  return lock.others
    .filter((entry) => entryName(entry) === entryName(after) && entry.clusterName === after.clusterName)
    .map((entry) =>
      warning(
        'project-changed',
        `${entryName(after)} is locked in ${environmentLabel(entry)} and new in ${environmentLabel(after)}; ` +
          'if both use one Terraform state, the next apply replaces the network, so give each a state of its own',
      ),
    );
}
