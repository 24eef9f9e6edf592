import { resolve } from 'node:path';
import { Cidr } from '../core/cidr';
import { type Finding, refuse, warning } from '../core/findings';
import { checkFlag, checkText, quote } from '../core/input';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock } from '../layout/spec';
import { areNeighbours, entryName, neighbours, releaseAdvice } from '../lock/entries';
import type { EntryPlace, LockEntry, LockIdentity } from '../lock/entry';
import { rangesOf } from '../lock/estate';
import { type Judgement, judgeNetwork, snapshotsOf } from '../lock/judgement';
import { checkIdentity, type EntryPair } from '../lock/renames';
import type { History, LockedPlan } from '../model/history';
import type { Snapshot } from '../model/snapshot';
import { appState } from './app-state';
import { type Framework, locate, type Report } from './framework';
import { findLockElsewhere } from './lock-file';
import { LockSession } from './lock-session';
import type { Scope } from './scope';

export interface LockOptions {
  /**
   * A JSON file, to be committed, that keeps subnets where they are, and by which each edit is judged. Networks can share one.
   * @default - no lock, and a warning
   */
  readonly lockFile?: string;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - true if the environment has `CI=true`
   */
  readonly frozenLock?: boolean;
}

export interface AdoptionOptions {
  /**
   * Refuses a synth in which the lock does not have this network as adopted, since that deploy would replace it. `cluster-network adopt` sets it.
   * @default false
   */
  readonly adopted?: boolean;
}

/** The same, for a network whose subnets exist. */
export interface LookupLockOptions extends LockOptions {
  /**
   * A JSON file, to be committed, by which each edit of the network's load balancers and utility subnets is judged.
   * @default - no lock
   */
  readonly lockFile?: string;
}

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
  /** The claim of the network's standalone `UtilitySubnets`. */
  private child?: AddressClaim;

  constructor(
    framework: Framework,
    public readonly scope: Scope,
    identity: Omit<LockIdentity, 'stack' | 'path'>,
    { lockFile, frozenLock, adopted }: LockOptions & AdoptionOptions,
    private readonly parent?: AddressClaim,
  ) {
    const self = (this.identity = { ...identity, ...locate(framework, scope) });
    this.frozen = checkFlag('frozenLock', frozenLock, /^(true|1)$/i.test(process.env.CI ?? ''));
    const format = { pattern: /./, rule: 'a path', example: 'network.lock.json' };
    const lock = (this.lock =
      lockFile === undefined ? undefined : LockSession.of(framework, scope, checkText('lockFile', lockFile, format)));
    const locked = (this.locked = lock?.entryOf(self));
    if (checkFlag('adopted', adopted) && !locked?.adopted) refuseUnadopted(lockFile, self);
    this.origin = locked?.formerly?.[0] ?? self;

    const taken = [...this.takenByOthers(), ...neighbours(lock?.entries ?? [], self, locked)];
    const withSnapshot = locked && !locked.resources ? locked : this.recorder.locked;
    const snapshots = withSnapshot && snapshotsOf(withSnapshot);
    if (!lock || !locked) {
      if (lock && framework.hasOutputFolder(scope.node.root)) checkWorkingDirectory(lock.file, self);
      this.history = { taken, snapshots };
      return;
    }

    checkIdentity(lock.file, lock.entries, locked, self);
    const advice = releaseAdvice(lock.file, locked, lock.entries);
    const acceptedRanges = Object.values(this.recorder.locked?.unaccepted?.resources ?? {}).map(
      ({ fields }) => fields.cidr,
    );
    this.history = {
      taken,
      locked,
      adopted: locked.adopted,
      snapshots,
      acceptedRanges,
      choicesBefore: locked.unaccepted?.choices,
      ...advice,
    };
    const inTemplate = ({ path }: EntryPlace): string => path.slice(self.nestedStack ? self.nestedStack.length + 1 : 0);
    if (locked.formerly) framework.keepIds(scope, locked.formerly.map(inTemplate));
  }

  /** The claim whose entry has the snapshot of the whole network: the network's, unless it has no lock. */
  public get recorder(): AddressClaim {
    if (this.parent) return this.parent.lock ? this.parent : this;
    return !this.lock && this.child ? this.child : this;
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
    if (!this.lock) report([noLock(layout)]);
    for (const cidr of rangesOf(layout))
      this.lock?.addressPlan.add({ cidr: Cidr.parse(cidr), holder: entryName(this.identity) });
    this.guard(report, final);
  }

  /** Has each later synth judged against this one, if there is a lock. */
  public guard(report: Report, final: FinalPlan): void {
    if (!this.lock) return;
    this.final = final;
    if (this.parent) this.parent.child = this;
    const judge = (stacks: ReadonlySet<string>): Judgement =>
      this.recorder.judgeAll(stacks)[this.recorder === this ? 0 : 1];
    this.lock.add(
      this.scope,
      { before: this.locked, frozen: this.frozen, plan: () => this.pair().after, judge },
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
    const claims = this.child ? [this, this.child] : [this];
    return judgeNetwork({
      file: this.lock!.file,
      pairs: claims.map((claim) => claim.pair()),
      snapshot: this.final!.snapshot(),
      stacks,
      howToFree: (name) =>
        claims.find((claim) => claim.pair().after.retired.some((subnet) => subnet.name === name))?.history.howToFree,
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
  const lock = lockFile === undefined ? 'there is no lockFile' : `${resolve(lockFile)} has no adopted network for it`;
  return refuse(
    'not-adopted',
    `${entryName(self)} has adopted: true, but ${lock}, so a deploy would replace everything. Give the lockFile that adopt wrote, and the ` +
      'clusterName that it was given. If this stack has a network of its own, adopt that too, with --network. For a new network, remove adopted',
  );
}

function noLock({ cloud, spareZones }: LayoutData): Finding {
  const append = spareZones > 0 ? `appending up to ${spareZones} ${spareZones === 1 ? 'zone' : 'zones'}, ` : '';
  const safe =
    cloud === 'aws'
      ? `${append}changing egress or tags, and turning on IPv6`
      : 'changing NAT, firewall rules or labels, and turning on IPv6';
  return warning(
    'no-lock',
    `this network has no lock. Without one, these edits are safe: ${safe}. Any other change of ` +
      `${cloud === 'aws' ? 'zones, ' : ''}tiers, sizes or ranges can replace subnets that are in use; ` +
      'set lockFile: "network.lock.json" and commit the file',
  );
}
