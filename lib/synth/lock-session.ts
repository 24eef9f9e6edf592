import { failure, type Finding, NetworkError, refuse } from '../core/findings';
import { AddressPlan } from '../layout/pool';
import { assignAdoption, findWaitingAdoption, skippedAdoption } from '../lock/adopted';
import { entryName, ownEntry } from '../lock/entries';
import {
  entryKey,
  type EntryPair,
  type LockEntry,
  type LockIdentity,
  type LockInApp,
  type PendingEdit,
} from '../lock/entry';
import { poolFindings, reservedIn, usedBy } from '../lock/estate';
import { isSameEntry } from '../lock/format';
import type { Judgement } from '../lock/judgement';
import { mergeEntries } from '../lock/merge';
import { withEdits } from '../lock/pending';
import { changedEnvironment, movedConstruct, movedUtility, nowLookedUp } from '../lock/renames';
import { editsToAccept } from '../lock/stops';
import { PerSynth } from './app-state';
import { type Reading, readOutput } from './emitted-networks';
import { targetOf } from './files';
import { type Framework, type Report, stackIdentities, withId } from './framework';
import { readLock, updateLock } from './lock-file';
import type { Scope } from './scope';

const NOT_IN_VERSION_1 = 'routes, endpoints, firewall rules or most of a load balancer';
const NOT_IN_VERSION_2 = "overrides, targets, a flow log's settings, a peer's owner or your own resources";

/** One construct's use of a lock file. Its functions are called only once the app is complete. */
export interface LockUser {
  /** The same for a network and its standalone utility subnets. */
  readonly network: object;
  readonly before?: LockEntry;
  readonly frozen: boolean;
  /** The entry that its plan gives, without its resources. */
  plan(): LockEntry;
  judge(reading: Reading): Judgement;
  /** The losses that a comparison of the output cannot find. */
  readonly lossesOfPlan: readonly Finding[];
}

/** An edit that stops the synth until it is accepted. */
export interface Stop {
  readonly file: string;
  readonly edit: PendingEdit;
  readonly frozen: boolean;
}

/** What one lock file says of a whole synth. Nothing is written until one of its functions is called. */
export interface Verdict {
  readonly stops: readonly Stop[];
  recordStops(): void;
  /** Refuses a lock that is out of date, and that this synth may not write. */
  checkFrozen(): void;
  /** Returns a line for each network that the lock could not check whole. */
  write(): string[];
}

/** The lock's entries and the plans of the whole app. It is worked out once for all the constructs that use the file. */
interface Overview {
  readonly lock: LockInApp;
  /** In a unit test, what the app renders. */
  rendered?: Reading;
  readonly aboutPools: ReadonlyMap<EntryPair, Finding>;
}

/** One lock file, for the length of one app's synth. */
export class LockSession {
  /** As they were when the app started, but with each adopted one under the name of the construct that uses it. */
  public entries: readonly LockEntry[];
  private readonly path: string;
  private plan?: AddressPlan;
  private readonly overview = new PerSynth<Overview>();
  private readonly asStored = new Map<LockEntry | undefined, LockEntry>();
  private lastSeen: readonly LockEntry[];
  private mayHavePendingEdits: boolean;
  private readonly users: LockUser[] = [];

  constructor(
    private readonly framework: Framework,
    private readonly root: Scope,
    public readonly file: string,
    private readonly isForDeploy: () => boolean,
  ) {
    this.path = targetOf(file);
    const { entries, pending } = readLock(file);
    this.entries = this.lastSeen = entries;
    this.mayHavePendingEdits = pending.length > 0;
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
    const stored = ownEntry(this.file, this.entries, self) ?? findWaitingAdoption(this.entries, self);
    if (!stored?.adopted?.unclaimed) return stored;
    const entry = assignAdoption(stored, self);
    this.asStored.set(entry, stored);
    this.entries = this.entries.map((each) => (each === stored ? entry : each));
    return entry;
  }

  /** `report` annotates the construct, when the app is validated. */
  public add(scope: Scope, user: LockUser, report: Report): void {
    const index = this.users.push(user) - 1;
    this.overview.reset();
    this.framework.addValidation(scope, () => {
      const overview = this.overview.get(user, () => this.survey());
      const aboutPool = overview.aboutPools.get(overview.lock.pairs[index]);
      if (aboutPool?.severity === 'warning') report([aboutPool]);
      if (this.isForDeploy()) return [];
      // A unit test never gets to `judge`. Nobody deploys what it makes, so there a loss is only a warning.
      const rendered = (): Reading =>
        (overview.rendered ??= readOutput(this.root, this.framework.renderedOutput!(scope)));
      const judgement = user.before ? user.judge(rendered()) : { entry: user.plan(), errors: [], losses: [] };
      const refusals = this.findRefusals(overview, index, judgement);
      const losses = [...judgement.losses, ...user.lossesOfPlan];
      if (refusals.length === 0) report(losses.map((loss) => ({ ...loss, severity: 'warning' })));
      return refusals;
    });
  }

  /** Call it once the app has synthesized. */
  public judge(reading: Reading): Verdict {
    const overview = this.survey();
    // The last output of a network that has left its project says nothing more than that finding does.
    const judgements = this.users.map((user, index) =>
      user.judge(
        !user.before && changedEnvironment(overview.lock, overview.lock.pairs[index].after)
          ? { ...reading, earlierOf: () => undefined }
          : reading,
      ),
    );
    const refusals = judgements.flatMap((judgement, index) => this.findRefusals(overview, index, judgement));
    if (refusals.length > 0) throw new NetworkError(refusals[0].id, refusals.map(withId).join('\n'), refusals);
    const judged = this.users.map((user, index) => {
      const judgement = judgements[index];
      const before = this.asStored.get(user.before) ?? user.before;
      return { ...user, ...judgement, before, losses: [...judgement.losses, ...user.lossesOfPlan] };
    });

    const { file, framework } = this;
    const writable = judged.filter(({ frozen }) => !frozen);
    const stops = editsToAccept(overview.lock, judged).map((edit) => {
      const user = judged.find(({ entry }) => edit.entries.includes(entry));
      return { file, edit, frozen: user?.frozen ?? writable.length === 0 };
    });
    const update = (pairs: readonly EntryPair[]): void => {
      this.mayHavePendingEdits ||= stops.length > 0;
      const seen = new Map(this.lastSeen.map((entry) => [entryKey(entry), entry]));
      const isCurrent = pairs.every(({ after }) => isSameEntry(seen.get(entryKey(after)), after));
      if (writable.length === 0 || (isCurrent && !this.mayHavePendingEdits)) return;
      const merge = (current: readonly LockEntry[]): LockEntry[] => mergeEntries(file, this.lastSeen, current, pairs);
      const own = writable.flatMap(({ before, entry }) => [before ?? [], entry].flat());
      const edits = stops.flatMap(({ edit, frozen }) => (frozen ? [] : edit));
      updateLock(this.path, (lock) => withEdits({ ...lock, entries: merge(lock.entries) }, own, edits));
      this.lastSeen = merge(this.lastSeen);
    };

    return {
      stops,
      recordStops: () => update([]),
      checkFrozen() {
        const stale = judged.find(({ frozen, isStale }) => frozen && isStale);
        if (!stale) return;
        refuse(
          'stale-lock',
          `lock file ${file} ${stale.before ? 'is out of date for' : 'is missing, or has no entry for'} ${entryName(stale.entry)}, and is ` +
            'not written in CI or while it is frozen',
          framework.staleLockFix ?? 'synthesize on your machine and commit the file',
        );
      },
      write: () => {
        const known = new Set(this.lastSeen.map(entryKey));
        update(writable.map(({ before, entry }) => ({ before, after: entry })));
        const added = writable.filter(({ before, entry }) => !before && !known.has(entryKey(entry)));
        const outlined = judged.filter(({ before }) => before && !before.resources && !before.adopted?.unclaimed);
        return [
          ...added.map(
            ({ entry }) =>
              `${entryName(entry)} is new in ${file}: commit that file. If this network is deployed already, nothing has ` +
              'checked this change, so restore its lock, or read the diff before you deploy.',
          ),
          ...outlined.map(
            ({ before, entry, frozen }) =>
              `${entryName(entry)} is from an older release in ${file}, which did not record ${before!.outline ? NOT_IN_VERSION_2 : NOT_IN_VERSION_1}. ` +
              `If you have edited any of those, read the diff before you deploy. ${frozen ? 'To upgrade the lock, synthesize on your machine.' : 'It is now upgraded: commit it.'}`,
          ),
        ];
      },
    };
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
    return { lock, aboutPools: poolFindings(lock.pairs, lock.others) };
  }

  /** What no `lock accept` can allow. `index` is that of the construct in the overview's pairs. */
  private findRefusals(
    { lock, aboutPools }: Overview,
    index: number,
    { entry, errors }: Pick<Judgement, 'entry' | 'errors'>,
  ): readonly Finding[] {
    const pair = lock.pairs[index];
    const moved =
      // A unit test may give its stack any name.
      (this.isForDeploy() && skippedAdoption(lock, pair)) ||
      movedConstruct(lock, pair) ||
      movedUtility(lock, pair) ||
      nowLookedUp(lock, pair.before, entry);
    if (moved) return [failure('would-replace', ...moved)];
    const aboutPool = aboutPools.get(pair);
    return aboutPool?.severity === 'error' ? [aboutPool] : errors;
  }
}
