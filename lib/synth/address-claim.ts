import { resolve } from 'node:path';
import { Cidr } from '../core/cidr';
import { type Finding, refuse } from '../core/findings';
import { checkFlag, quote } from '../core/input';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock } from '../layout/spec';
import { areNeighbours, entryName, neighbours, releaseAdvice } from '../lock/entries';
import type { EntryPair, EntryPlace, LockEntry, LockIdentity } from '../lock/entry';
import { rangesOf } from '../lock/estate';
import { deployedOf, type Judgement, judgeNetwork } from '../lock/judgement';
import { checkIdentity } from '../lock/renames';
import { SUBNET_LOSS } from '../model/change-rules';
import type { History, LockedPlan } from '../model/history';
import type { Snapshot } from '../model/snapshot';
import { openLock } from './app-locks';
import { appState } from './app-state';
import { type Framework, locate, type Report } from './framework';
import { findLockElsewhere } from './lock-file';
import { type AdoptionOptions, isFrozen, lockFileOf, type LockOptions } from './lock-options';
import type { LockSession } from './lock-session';
import type { Scope } from './scope';

/** The ranges that one construct of the app has taken: its subnets, and the room that it holds for them. */
interface TakenRanges {
  readonly identity: LockIdentity;
  /** The network that a standalone `UtilitySubnets` belongs to. */
  readonly parent?: LockIdentity;
  readonly cidrs: readonly string[];
}

const takenInApp = appState('taken-ranges', (): TakenRanges[] => []);

/** The functions that give a construct's last word, once the app is complete. */
export interface FinalPlan {
  plan(): LockedPlan;
  /** Of the whole network. */
  snapshot(): Snapshot;
}

/** One construct's claim on the addresses of a network. It connects the construct to the lock and to its neighbours. */
export class AddressClaim {
  public readonly identity: LockIdentity;
  /** What the construct's plan must respect. */
  public readonly history: History;
  public readonly lock?: LockSession;
  /** Where the construct was when its subnets got their marker. */
  public readonly origin: EntryPlace;
  public readonly locked?: LockEntry;
  /** The pool that the construct's range is from, if any. */
  public pool?: { readonly cidr: Cidr; readonly reserved?: readonly string[] };
  private readonly frozen: boolean;
  private final?: FinalPlan;
  private removedByPlan: readonly Finding[] = [];
  /** The claim of the network's standalone `UtilitySubnets`. */
  private child?: AddressClaim;

  constructor(
    framework: Framework,
    public readonly scope: Scope,
    identity: Omit<LockIdentity, 'stack' | 'path'>,
    options: LockOptions & AdoptionOptions,
    private readonly parent?: AddressClaim,
  ) {
    const self = (this.identity = { ...identity, ...locate(framework, scope) });
    this.frozen = isFrozen(options);
    const lockFile = lockFileOf(options);
    const lock = (this.lock = lockFile === undefined ? undefined : openLock(framework, scope, lockFile));
    const locked = (this.locked = lock?.entryOf(self));
    if (checkFlag('adopted', options.adopted) && !locked?.adopted) refuseUnadopted(lockFile, self);
    this.origin = locked?.formerly?.[0] ?? self;

    const taken = [...this.takenByOthers(), ...neighbours(lock?.entries ?? [], self, locked)];
    const withSnapshot = locked && !locked.resources ? locked : this.recorder.locked;
    const deployed = withSnapshot && deployedOf(withSnapshot);
    if (!lock || !locked) {
      if (lock && framework.hasOutputFolder(scope.node.root)) checkWorkingDirectory(lock.file, self);
      this.history = { taken, deployed };
      return;
    }

    checkIdentity(lock.file, lock.entries, locked, self);
    const advice = releaseAdvice(lock.file, locked, lock.entries);
    this.history = { taken, locked, adopted: locked.adopted, deployed, ...advice };
    const inTemplate = ({ path }: EntryPlace): string => path.slice(self.nestedStack ? self.nestedStack.length + 1 : 0);
    if (locked.formerly) framework.keepIds(scope, locked.formerly.map(inTemplate));
  }

  /** The claim whose entry has the snapshot of the whole network. It is the network's, unless the other was locked first. */
  public get recorder(): AddressClaim {
    const claims = this.family;
    return (
      claims.find(({ locked }) => Object.keys(locked?.resources ?? {}).length > 0) ??
      claims.find(({ locked }) => locked) ??
      claims.at(0) ??
      this
    );
  }

  /** The claims of the network and of its standalone utility subnets, as far as they have a lock. */
  private get family(): AddressClaim[] {
    return (this.parent ? [this.parent, this] : [this, this.child]).flatMap((claim) => (claim?.lock ? claim : []));
  }

  /** The ranges that the other constructs of the app have taken in the same network, so far. */
  public takenByOthers(): HeldBlock[] {
    const isNeighbour = ({ identity, parent }: TakenRanges): boolean =>
      identity !== this.identity &&
      (areNeighbours(identity, this.identity) || identity === this.parent?.identity || parent === this.identity);
    return takenInApp(this.scope)
      .filter(isNeighbour)
      .flatMap(({ identity, cidrs }) =>
        cidrs.map((cidr): HeldBlock => ({
          cidr: Cidr.parse(cidr),
          kind: 'taken',
          reason: `taken by ${entryName(identity)}`,
        })),
      );
  }

  /** Takes the layout's ranges, and has the lock keep them. */
  public take(layout: LayoutData, report: Report, final: FinalPlan): void {
    const ownRoom = layout.held.filter(({ kind }) => kind !== 'taken' && kind !== 'reserved');
    const cidrs = [...layout.subnets, ...ownRoom].map(({ cidr }) => cidr!);
    takenInApp(this.scope).push({ identity: this.identity, parent: this.parent?.identity, cidrs });
    // With no entry, only a look-up can know of a subnet that goes.
    this.removedByPlan = this.locked ? [] : layout.findings.filter(({ id }) => id === SUBNET_LOSS.id);
    for (const cidr of rangesOf(layout))
      this.lock?.addressPlan.add({ cidr: Cidr.parse(cidr), holder: entryName(this.identity) });
    this.guard(report, final);
  }

  /** Has each later synth judged against this one, if there is a lock. */
  public guard(report: Report, final: FinalPlan): void {
    if (!this.lock) return;
    this.final = final;
    if (this.parent) this.parent.child = this;
    const judge = (stacks: ReadonlySet<string>): Judgement => {
      const judgement = this.recorder.judgeAll(stacks)[this.recorder === this ? 0 : 1];
      return { ...judgement, losses: [...judgement.losses, ...this.removedByPlan] };
    };
    this.lock.add(
      this.scope,
      { network: this.parent ?? this, before: this.locked, frozen: this.frozen, plan: () => this.pair().after, judge },
      report,
    );
  }

  private pair(): EntryPair {
    const { identity, locked } = this;
    const { cidr, secondaryCidrs, subnets, retired, choices } = this.final!.plan();
    const kept = {
      account: identity.account ?? locked?.account,
      region: identity.region ?? locked?.region,
      formerly: locked?.formerly,
      adopted: locked?.adopted,
      pool: this.pool?.cidr.toString(),
      reservedInPool: this.pool?.reserved,
    };
    return { before: locked, after: { ...identity, ...kept, cidr, secondaryCidrs, subnets, retired, choices } };
  }

  private judgeAll(stacks: ReadonlySet<string>): Judgement[] {
    const claims = [this, ...this.family.filter((claim) => claim !== this)];
    return judgeNetwork({
      file: this.lock!.file,
      pairs: claims.map((claim) => claim.pair()),
      snapshot: this.final!.snapshot(),
      stacks,
    });
  }
}

function checkWorkingDirectory(file: string, self: LockIdentity): void {
  const other = findLockElsewhere(file, self);
  if (!other) return;
  refuse(
    'other-lock',
    `lockFile ${quote(file)} is ${resolve(file)} from this folder, and has no entry for ${entryName(self)}, but ${other} has. A second ` +
      `lock could move its subnets. Run this from the usual folder, or give lockFile a path that leads to ${other}`,
  );
}

function refuseUnadopted(lockFile: string | undefined, self: LockIdentity): never {
  const lock = lockFile === undefined ? 'lockFile is false' : `${resolve(lockFile)} has no adopted network for it`;
  return refuse(
    'not-adopted',
    `${entryName(self)} has adopted: true, but ${lock}, so a deploy would replace everything. Give the lockFile that adopt wrote, and the ` +
      'clusterName that it was given. If this stack has a network of its own, adopt that too, with --network. For a new network, remove adopted',
  );
}
