// Edits that leave no two models to compare: a construct is there under another name, or in another network.
import { type Problem, refuse, warning } from '../core/findings';
import { listOf, quote } from '../core/input';
import type { Subnet } from '../layout/types';
import {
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
import { type EntryPair, hasResources, type LockEntry, type LockIdentity, type LockInApp, engineOf } from './entry';
import type { EntryEdit } from './pending';
import { remainsOf } from './removal';

const utilityOf = (entry?: LockEntry): Subnet[] => entry?.subnets.filter(({ type }) => type === 'utility') ?? [];

function releaseCommand({ file, entries }: LockInApp, entry: LockEntry, subnets?: readonly Subnet[]): string {
  return lockCommand('release', file, entry, entries, whatToRelease(subnets?.map(({ name }) => name)));
}

/** Refuses an edit that replaces everything in the construct's own entry. */
export function checkIdentity(
  file: string,
  entries: readonly LockEntry[],
  locked: LockEntry,
  self: LockIdentity,
): void {
  const change = hasResources(locked) && identityChange(locked, self);
  if (!change) return;
  // A new VPC is known by the name of its construct, so standalone utility subnets are the first to notice a rename.
  const renamed =
    locked.network !== self.network &&
    self.network.startsWith(`${locked.stack}/`) &&
    entries.find((entry) => entryName(entry) === locked.network && sameEnvironment(entry, self));
  const move = renamed ? moveCommand(file, entries, renamed, self.network) : undefined;
  refuse(
    'would-replace',
    ...wouldReplace(locked.subnets, change, lockCommand('release', file, locked, entries, '--all'), move),
  );
}

function moveCommand(file: string, entries: readonly LockEntry[], old: LockEntry, newName: string): string {
  return lockCommand('move', file, old, entries, `--to ${shellWord(newName)}`);
}

/** Refuses a new entry that looks like an old one under another path. */
export function movedConstruct(lock: LockInApp, { before, after }: EntryPair): Problem | undefined {
  const old = lock.others.find(
    (entry) =>
      !before && mayHaveMoved(entry, after, after.cidr) && lock.stacks.some(({ stack }) => stack === entry.stack),
  );
  if (!old) return undefined;
  const why = `${entryName(old)} in lock file ${lock.file} seems to have been renamed or moved to ${entryName(after)}`;
  const release = releaseCommand(lock, old, isInSharedVpc(old) ? old.subnets : undefined);
  // IDs can be kept only within one template.
  const canMove = old.stack === after.stack && old.nestedStack === after.nestedStack;
  return wouldReplace(
    old.subnets,
    why,
    release,
    canMove ? moveCommand(lock.file, lock.entries, old, entryName(after)) : undefined,
  );
}

/** `entry` is new. If its cluster is locked in a stack that the app lacks, that stack has probably been renamed. */
export function renamedStack(lock: LockInApp, entry: LockEntry): EntryEdit | undefined {
  const old = lock.others.find(
    (other) =>
      mayHaveMoved(other, entry) &&
      other.engine === entry.engine &&
      !lock.stacks.some(({ stack }) => stack === other.stack),
  );
  if (!old) return undefined;
  const move = `npx cluster-network lock move ${shellWord(lock.file)} --stack ${shellWord(old.stack)} --to ${shellWord(entry.stack)}`;
  const [effect, keep] =
    engineOf(entry) === 'Terraform'
      ? [
          'With the old state, the next apply could replace its subnets, and with a new one it makes a second network',
          `To keep the network, keep its state and carry the entry over:\n${move}\n`,
        ]
      : [
          'The next deploy makes a second network, and leaves the first where it is',
          `To keep using the first, give the stack stackName: ${quote(old.stack)}. `,
        ];
  const fault = `cluster ${old.clusterName} is locked in stack "${old.stack}", which seems to have been renamed "${entry.stack}". ${effect}`;
  return {
    losses: [warning('stack-renamed', fault, `${keep}Accept this only if you want both networks`)],
    old: [old],
    entries: [old],
  };
}

/** Refuses utility subnets that pass between a network's tier and a standalone `UtilitySubnets`. */
export function movedUtility(lock: LockInApp, { before, after }: EntryPair): Problem | undefined {
  if (utilityOf(before).length > 0 || utilityOf(after).length === 0) return undefined;
  const old = lock.entries.find((entry) => {
    if (entry.clusterName !== after.clusterName || !areNeighbours(entry, after) || utilityOf(entry).length === 0)
      return false;
    const pair = lock.pairs.find((each) => each.before === entry);
    return pair ? utilityOf(pair.after).length === 0 : entry.stack === after.stack;
  });
  if (!old) return undefined;
  const why = `the utility subnets pass from ${entryName(old)} to ${entryName(after)}`;
  return wouldReplace(utilityOf(old), why, releaseCommand(lock, old, utilityOf(old)));
}

/** Refuses a network that now looks up the resources that it made. The deploy would delete them while it uses them. */
export function nowLookedUp(lock: LockInApp, before: LockEntry | undefined, after: LockEntry): Problem | undefined {
  if (!before?.outline) return undefined;
  const makesNetwork = ({ outline = {} }: LockEntry): boolean => 'network' in outline;
  const made = [
    ...(makesNetwork(before) && !makesNetwork(after) ? [`network ${before.network}`] : []),
    ...(after.cidr === undefined ? before.subnets.map(({ name, cidr }) => `${name} (${cidr})`) : []),
  ];
  if (made.length === 0) return undefined;
  return [
    `${entryName(after)} now uses what exists in place of what it made, so the next deploy would delete:${made.map((each) => `\n  ${each}`).join('')}`,
    'Undo the edit. With kOps, keep the IDs out of the manifest that the network is made from. To give these up on purpose, ' +
      `first remove from the stack or its state any that must not be deleted, and then run: ${releaseCommand(lock, before)}`,
  ];
}

/** Unlike a CloudFormation stack, a Terraform state follows its code into another project or region. `entry` is new. */
export function changedEnvironment(lock: LockInApp, entry: LockEntry): EntryEdit | undefined {
  if (engineOf(entry) !== 'Terraform') return undefined;
  const old = lock.others.filter(
    (other) => entryName(other) === entryName(entry) && engineOf(other) === 'Terraform' && hasResources(other),
  );
  if (old.length === 0) return undefined;
  const fault =
    `${entryName(entry)} moves from ${listOf(old.map(environmentLabel))} to ${environmentLabel(entry)}, so the next apply ` +
    'destroys the network there, and makes a new one';
  const fix = 'If this is another network, with a state of its own, give it a stack name or a lockFile of its own';
  return { losses: [warning('project-changed', fault, fix)], old, entries: old.flatMap(remainsOf) };
}
