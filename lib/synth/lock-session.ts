import { type Finding, refuse } from '../core/findings';
import { AddressPlan } from '../layout/pool';
import { claimed, entryToClaim, passedOver } from '../lock/adopted';
import { entryName, ownEntry } from '../lock/entries';
import type { LockEntry, LockIdentity } from '../lock/entry';
import { poolFindings, reservedIn, usedBy } from '../lock/estate';
import type { Judgement } from '../lock/judgement';
import { mergeEntries } from '../lock/merge';
import {
  changedProject,
  type EntryPair,
  type LockInApp,
  movedConstruct,
  movedUtility,
  nowLookedUp,
  removalWarning,
  removedEntries,
  renamedStack,
} from '../lock/renames';
import { afterSynth } from './after-synth';
import { appState, PerSynth } from './app-state';
import { targetOf } from './files';
import { type Framework, type Report, stackIdentities, withId } from './framework';
import { readLock, updateLock } from './lock-file';
import type { Scope } from './scope';

/** One construct's use of a lock file. Its functions are called only once the app is complete. */
export interface LockUser {
  readonly before?: LockEntry;
  readonly frozen: boolean;
  /** The entry that its plan gives, without the snapshot. */
  plan(): LockEntry;
  /** `stacks` has the names of the app's top-level stacks. */
  judge(stacks: ReadonlySet<string>): Judgement;
}

/** What all the users of a lock are judged beside. */
interface Overview {
  readonly lock: LockInApp;
  readonly stacks: ReadonlySet<string>;
  readonly removed: readonly LockEntry[];
  readonly aboutPools: ReadonlyMap<EntryPair, Finding>;
}

const sessions = appState('lock-files', () => new Map<string, LockSession>());

/** One lock file, for the length of one app's synth. */
export class LockSession {
  public static of(framework: Framework, scope: Scope, file: string): LockSession {
    const [open, path] = [sessions(scope), targetOf(file)];
    if (!open.has(path)) open.set(path, new LockSession(framework, scope.node.root, file, path));
    return open.get(path)!;
  }

  /** As they were when the app started, but with each adopted one under the name of the construct that has claimed it. */
  public entries: readonly LockEntry[];
  private plan?: AddressPlan;
  private readonly overview = new PerSynth<Overview>();
  private readonly asStored = new Map<LockEntry | undefined, LockEntry>();
  private lastSeen: readonly LockEntry[];
  private readonly users: LockUser[] = [];
  private readonly isSynthesizing: () => boolean;

  private constructor(
    private readonly framework: Framework,
    private readonly root: Scope,
    public readonly file: string,
    private readonly path: string,
  ) {
    this.entries = this.lastSeen = readLock(file);
    this.isSynthesizing = afterSynth(root, (result) => {
      if (framework.hasOutputFolder(root) && framework.isDeployable(root, result)) this.finish();
    });
  }

  /** The ranges of the file's networks, and of those that the app has made so far. */
  public get addressPlan(): AddressPlan {
    return (this.plan ??= new AddressPlan([
      ...this.entries.flatMap(usedBy),
      ...reservedIn(this.entries).map((cidr) => ({ cidr, holder: 'reserved' })),
    ]));
  }

  /** Call it only once the app is complete. */
  public entriesOfOthers(): LockEntry[] {
    const own = new Set(this.users.map(({ before }) => before));
    return this.entries.filter((entry) => !own.has(entry));
  }

  public entryOf(self: LockIdentity): LockEntry | undefined {
    const stored = ownEntry(this.file, this.entries, self) ?? entryToClaim(this.entries, self);
    if (!stored?.adopted?.unclaimed) return stored;
    const entry = claimed(stored, self);
    this.asStored.set(entry, stored);
    this.entries = this.entries.map((each) => (each === stored ? entry : each));
    return entry;
  }

  /** Has the construct judged when the app is validated, and its entry written when the app has been synthesized. */
  public add(scope: Scope, user: LockUser, report: Report): void {
    const index = this.users.push(user) - 1;
    this.overview.reset();
    scope.node.addValidation({
      validate: () => {
        const { lock, stacks, removed, aboutPools } = this.overview.get(user, () => this.survey());
        const pair = lock.pairs[index];
        // A unit test may give its stack any name.
        const canBeDeployed = this.isSynthesizing() && this.framework.hasOutputFolder(this.root);
        const moved =
          (canBeDeployed && passedOver(lock, pair)) ||
          movedConstruct(lock, pair) ||
          movedUtility(lock, pair) ||
          (canBeDeployed && renamedStack(lock, pair));
        if (moved) return [moved];

        const aboutPool = aboutPools.get(pair);
        if (aboutPool?.severity === 'error') return [withId(aboutPool)];
        const { entry, errors, warnings } = user.judge(stacks);
        const lookedUp = nowLookedUp(lock, pair.before, entry);
        if (lookedUp) return [lookedUp];
        if (errors.length > 0) return errors.map(withId);
        report(
          [...warnings, ...changedProject(lock, pair), ...this.removals(lock, removed, index)].concat(aboutPool ?? []),
        );
        return [];
      },
    });
  }

  /**
   * A removed network is reported on the networks that are left in its stack. If none is, the first user of the lock
   * reports it, and so does the stack itself, since a CLI shows only the warnings of the stacks that it deploys.
   */
  private removals(lock: LockInApp, removed: readonly LockEntry[], index: number): Finding[] {
    return removed.flatMap((entry) => {
      const finding = removalWarning(lock, entry);
      const inStack = lock.pairs.filter(({ after }) => after.stack === entry.stack);
      if (inStack.length > 0) return inStack.includes(lock.pairs[index]) ? finding : [];
      if (index > 0) return [];
      const stack = this.root.node.findAll().find((each) => this.framework.stackName(each) === entry.stack);
      this.framework.annotate(stack!, finding);
      return finding;
    });
  }

  private survey(): Overview {
    const { file, entries, users, framework, root } = this;
    const lock = {
      file,
      entries,
      pairs: users.map(({ before, plan }) => ({ before, after: plan() })),
      others: this.entriesOfOthers(),
      stacks: stackIdentities(framework, root),
    };
    return {
      lock,
      stacks: new Set(lock.stacks.map(({ stack }) => stack.split('/')[0])),
      removed: removedEntries(lock),
      aboutPools: poolFindings(lock.pairs, lock.others),
    };
  }

  private finish(): void {
    const overview = this.survey();
    const judged = this.users.map((user) => ({ ...user, ...user.judge(overview.stacks) }));
    // An app can skip its validations.
    const [error] = judged.flatMap(({ errors }) => errors);
    if (error) refuse(error.id, error.message);

    const stale = judged.find(({ frozen, isStale }) => frozen && isStale);
    if (stale) {
      refuse(
        'stale-lock',
        `lock file ${this.file} ${stale.before ? 'is out of date for' : 'is missing, or has no entry for'} ${entryName(stale.entry)}, and is ` +
          'not written under CI=true or frozenLock; synthesize on your machine and commit the file, or set frozenLock: false',
      );
    }

    const pairs = judged
      .filter(({ frozen }) => !frozen)
      .map(({ before, entry }) => ({ before: this.asStored.get(before) ?? before, after: entry }));
    if (pairs.length === 0) return;
    const removed = overview.removed.map((before) => ({
      before,
      after: { ...before, removed: true as const },
    }));
    const merge = (current: readonly LockEntry[]): LockEntry[] =>
      mergeEntries(this.file, this.lastSeen, current, [...pairs, ...removed]);
    updateLock(this.path, merge);
    this.lastSeen = merge(this.lastSeen);
  }
}
