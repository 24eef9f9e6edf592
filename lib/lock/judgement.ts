// Compares a network with its lock entry: what would fail, what must be accepted, and what to write.
import { filterRecord } from '../core/collections';
import { type Finding, warning, worded } from '../core/findings';
import { selectionRule } from '../model/aws/selections';
import type { Terms } from '../model/aws/terms';
import { addsOrRemoves, compare, losses } from '../model/changes';
import { failures } from '../model/failures';
import { type Recorded, type Snapshot, stackOf } from '../model/snapshot';
import { releaseStackCommand } from './entries';
import { type EntryPair, type LockEntry, ownerOf, rulesOf } from './entry';
import { isSameEntry } from './format';
import { snapshotOfVersion1 } from './version-1';

export interface Judgement {
  readonly entry: LockEntry;
  /** Why the deploy would fail. */
  readonly errors: readonly Finding[];
  /** What it would destroy, cut or open. */
  readonly losses: readonly Finding[];
  /** Whether the file must be written before this can be deployed. Harmless updates in place do not count. */
  readonly isStale: boolean;
}

/** A network as the lock has it, and as the app has it now. */
export interface NetworkInApp {
  readonly file: string;
  /** The entry that has the network's snapshot, and then the other one, if it has standalone utility subnets. */
  readonly pairs: readonly EntryPair[];
  readonly snapshot: Snapshot;
  /** The names of the app's top-level stacks. */
  readonly stacks: ReadonlySet<string>;
  /** What messages call the subnets, if not what the engine's constructs do. */
  readonly terms?: Terms;
}

const UPGRADE = 'undo the edit, synthesize once to upgrade the lock, and make the edit again';

/** What the entry says is deployed, for `History`. */
export function deployedSnapshot(entry: LockEntry): Snapshot {
  // A version 1 entry does not say whether it has a GCE network and a Cloud NAT, so assume both.
  const assumed = { owner: ownerOf(entry), fields: {} };
  return entry.resources ?? snapshotOfVersion1([entry], { network: assumed, nat: assumed });
}

/** One judgement for each of `pairs`. The first has the findings. */
export function judgeNetwork({ file, pairs, snapshot, stacks, terms }: NetworkInApp): Judgement[] {
  const [first, ...others] = pairs;
  const usual = rulesOf(first.after);
  const rules = terms ? { ...usual, kinds: { ...usual.kinds, selection: selectionRule(terms) } } : usual;
  const isVersion1 = first.before !== undefined && !first.before.resources;
  const before = isVersion1
    ? snapshotOfVersion1(
        pairs.flatMap((pair) => pair.before ?? []),
        snapshot,
      )
    : (first.before?.resources ?? {});

  // A deploy leaves alone a stack that this run of the app has not made, so its resources stay, and keep what they hold.
  const isInApp = (recorded: Recorded): boolean => stacks.has(stackOf(recorded));
  const carried = filterRecord(before, (recorded) => !isInApp(recorded));
  const deploy = { rules, before, after: { ...carried, ...snapshot }, firstStack: first.after.stack };
  const changes = compare(rules, before, deploy.after);

  const hints = [
    ...(isVersion1 ? [`The lock has version 1, so first ${UPGRADE}`] : []),
    ...[...new Set(Object.values(carried).map(stackOf))].map(
      (stack) =>
        `Stack ${stack} is in the lock and not in the app. If it has been destroyed, run: ${releaseStackCommand(file, stack)}`,
    ),
  ];
  const partlyChecked = warning(
    'lock-upgraded',
    'the lock has version 1, which records no routes and little of load balancers, so this edit may do more than is listed',
    `To check all of it, ${UPGRADE}`,
  );
  const isReplanned = isPlanChanged(first);
  return [
    {
      entry: { ...first.after, resources: deploy.after },
      errors: failures(deploy, changes).map((error) =>
        worded({ ...error, fix: [error.fix, ...hints].filter(Boolean).join('\n') }),
      ),
      losses: [...losses(rules, deploy, changes), ...(isVersion1 && isReplanned ? [partlyChecked] : [])],
      isStale: isReplanned || addsOrRemoves(changes),
    },
    ...others.map((pair) => ({
      entry: { ...pair.after, resources: {} },
      errors: [],
      losses: [],
      isStale: isPlanChanged(pair),
    })),
  ];
}

/** Compares what version 1 has. A looked-up network has no ranges to keep, so it needs an entry only for its resources. */
function isPlanChanged({ before, after }: EntryPair): boolean {
  if (!before) return after.cidr !== undefined;
  const { nestedStack, formerly, adopted } = after;
  return !isSameEntry({ ...before, nestedStack, formerly, adopted, resources: undefined }, after);
}
