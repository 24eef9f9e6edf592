// Everything that a synth decides about one entry: what to report, and what to write.
import { filterRecord } from '../core/collections';
import { type Finding, warning } from '../core/findings';
import { type Recorded, type Snapshot, stackOf } from '../model/snapshot';
import { acceptCommand, releaseStackCommand } from './entries';
import { rulesOf, type LockEntry, ownerOf } from './entry';
import { isSameEntry } from './format';
import type { EntryPair } from './renames';
import { choicesToRestore, isSignificant, lastAccepted, type LossFinding, review } from './review';
import { snapshotOfVersion1 } from './version-1';

export interface Judgement {
  readonly entry: LockEntry;
  readonly errors: readonly Finding[];
  readonly warnings: readonly Finding[];
  /** Whether the file must be written before this can be deployed. Harmless updates in place do not count. */
  readonly isStale: boolean;
}

/** A network as the lock has it, and as the app has it now. */
export interface NetworkInApp {
  readonly file: string;
  /** The entry that has the network's snapshot, and then that of its standalone utility subnets. */
  readonly pairs: readonly EntryPair[];
  readonly snapshot: Snapshot;
  /** The names of the app's top-level stacks. */
  readonly stacks: ReadonlySet<string>;
  /** The command that frees the range of a subnet, if it is retired. */
  readonly howToFree: (subnetName: unknown) => string | undefined;
}

const UPGRADE = 'undo the edit, synthesize once to upgrade the lock, and make the edit again';

/** What may be deployed, for `History`. */
export function snapshotsOf(entry: LockEntry): Snapshot[] {
  const { resources, unaccepted } = entry;
  // A version 1 entry does not say whether there is a Cloud NAT, so assume one.
  if (!resources) return [snapshotOfVersion1([entry], { nat: { owner: ownerOf(entry), fields: {} } })];
  return unaccepted ? [lastAccepted(resources, unaccepted), resources] : [resources];
}

/** One judgement for each of `pairs`. The first has the findings. */
export function judgeNetwork({ file, pairs, snapshot, stacks, howToFree }: NetworkInApp): Judgement[] {
  const [{ before, after }] = pairs;
  const rules = rulesOf(after);
  const isVersion1 = before !== undefined && !before.resources;
  const last = isVersion1
    ? snapshotOfVersion1(
        pairs.flatMap((pair) => pair.before ?? []),
        snapshot,
      )
    : (before?.resources ?? {});

  // A deploy leaves alone a stack that this run of the app has not made, so its resources stay, and keep what they hold.
  const isInApp = (recorded: Recorded): boolean => stacks.has(stackOf(recorded));
  const carried = filterRecord(last, (recorded) => !isInApp(recorded));
  const deploy = { rules, before: last, after: { ...carried, ...snapshot }, firstStack: after.stack };
  const { errors, warnings, changes, unaccepted } = review(deploy, before?.unaccepted);

  const withAdvice = ({ subnetName, ...loss }: LossFinding): Finding => {
    const command = howToFree(subnetName);
    const retired = command ? `. Its range is retired, not reused; once it is gone, free the range: ${command}` : '';
    return { ...loss, message: `${loss.message}${retired}\nUndo the edit, or accept it: ${acceptCommand(file)}` };
  };
  const absentStacks = [...new Set(Object.values(carried).map(stackOf))];
  const hints = [
    ...(isVersion1 ? [`The lock has version 1, so first ${UPGRADE}`] : []),
    ...absentStacks.map(
      (stack) =>
        `Stack ${stack} is in the lock and not in the app. If it has been destroyed, run: ${releaseStackCommand(file, stack)}`,
    ),
  ];
  const partlyChecked = warning(
    'lock-upgraded',
    `lock file ${file} had version 1, which records no routes and little of load balancers, so this edit was only ` +
      `partly checked. To check all of it, restore the lock, ${UPGRADE}`,
  );

  const [first, ...others] = pairs.map((pair, index): Judgement => {
    const choices = pair.before ? choicesToRestore(pair.before, pair.after.choices) : {};
    const pending =
      index === 0 ? unaccepted : Object.keys(choices).length > 0 && unaccepted && { resources: {}, added: [] };
    const resources = index === 0 ? deploy.after : {};
    return {
      entry: { ...pair.after, resources, unaccepted: pending ? { ...pending, choices } : undefined },
      errors: [],
      warnings: [],
      isStale: isPlanChanged(pair),
    };
  });
  return [
    {
      ...first,
      errors: errors.map((error) => ({ ...error, message: [error.message, ...hints].join('\n') })),
      warnings: [...warnings.map(withAdvice), ...(isVersion1 && first.isStale ? [partlyChecked] : [])],
      isStale: first.isStale || (before !== undefined && isSignificant(rules, changes)),
    },
    ...others,
  ];
}

/** Compares what version 1 has. A looked-up network has no ranges to keep, so it does not need an entry. */
function isPlanChanged({ before, after }: EntryPair): boolean {
  if (!before) return after.cidr !== undefined;
  const { nestedStack, formerly, adopted } = after;
  return !isSameEntry(
    { ...before, nestedStack, formerly, adopted, resources: undefined, unaccepted: undefined, removed: undefined },
    after,
  );
}
