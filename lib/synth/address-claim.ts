import type { IConstruct } from 'constructs';
import { Cidr } from '../core/cidr';
import { type Finding, refuse, warning } from '../core/findings';
import { checkFlag, checkText } from '../core/input';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock } from '../layout/spec';
import {
  areNeighbours,
  entryName,
  identityChange,
  neighbours,
  ownEntry,
  releaseAdvice,
  wouldReplace,
} from '../lock/entries';
import type { LockEntry, LockIdentity } from '../lock/format';
import type { History, LockedPlan } from '../model/history';
import { appState } from './app-state';
import { type Framework, locate, type Report } from './framework';
import { type EntryUpdate, LockSession } from './lock-session';

export interface LockOptions {
  /**
   * A JSON file, to be committed, that keeps subnets where they are through later edits. Networks can share one.
   * @default - no lock, and a warning
   */
  readonly lockFile?: string;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - true if the environment has `CI=true`
   */
  readonly frozenLock?: boolean;
}

/** The ranges that one construct of the app has taken: its subnets, and the room that it holds for them. */
interface TakenRanges {
  readonly identity: LockIdentity;
  /** The network that a standalone `UtilitySubnets` belongs to. */
  readonly parent?: LockIdentity;
  readonly cidrs: readonly string[];
}

const takenInApp = appState('taken-ranges', (): TakenRanges[] => []);

/** What a construct leaves in the lock, and the findings that can be made only once the app is complete. */
export type FinalPlan = LockedPlan & { readonly findings?: readonly Finding[] };

/** One construct's claim on the addresses of a network. It connects the construct to the lock and to its neighbours. */
export class AddressClaim {
  public readonly identity: LockIdentity;
  /** What the construct's plan must respect. */
  public readonly history: History;
  private readonly lock?: LockSession;
  private readonly locked?: LockEntry;
  private readonly frozen: boolean;

  constructor(
    framework: Framework,
    private readonly scope: IConstruct,
    identity: Omit<LockIdentity, 'stack' | 'path'>,
    { lockFile, frozenLock }: LockOptions,
    private readonly parent?: AddressClaim,
  ) {
    const self = (this.identity = { ...identity, ...locate(framework, scope) });
    this.frozen = checkFlag('frozenLock', frozenLock, /^(true|1)$/i.test(process.env.CI ?? ''));
    const format = { pattern: /./, rule: 'a path', example: 'network.lock.json' };
    const lock = (this.lock =
      lockFile === undefined ? undefined : LockSession.of(framework, scope, checkText('lockFile', lockFile, format)));
    const locked = (this.locked = lock && ownEntry(lock.file, lock.entries, self));
    const taken = [...this.takenByOthers(), ...neighbours(lock?.entries ?? [], self, locked)];
    if (!lock || !locked) {
      this.history = { taken };
      return;
    }
    const change = identityChange(locked, self);
    if (change) refuse('would-replace', wouldReplace(locked.subnets, change, lock.release(locked, '--all')));
    this.history = { taken, locked, ...releaseAdvice(lock.file, locked, lock.entries) };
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

  /** Takes the layout's ranges. What `finalPlan` returns once the app is complete is written to the lock. */
  public take(layout: LayoutData, report: Report, finalPlan: () => FinalPlan): void {
    const { lock, locked, identity } = this;
    const ownRoom = layout.held.filter(({ kind }) => kind !== 'taken' && kind !== 'reserved');
    const cidrs = [...layout.subnets, ...ownRoom].map(({ cidr }) => cidr!);
    takenInApp(this.scope).push({ identity, parent: this.parent?.identity, cidrs });
    if (!lock) return report([noLock(layout)]);

    const update: EntryUpdate = {
      before: locked,
      after: () => {
        const { cidr, secondaryCidrs } = layout;
        const { subnets, retired, choices } = finalPlan();
        const environment = { account: identity.account ?? locked?.account, region: identity.region ?? locked?.region };
        return { ...identity, ...environment, cidr, secondaryCidrs, subnets, retired, choices };
      },
    };
    lock.updates.push(update);
    this.scope.node.addValidation({
      validate: () => {
        report([...(finalPlan().findings ?? []), ...lock.warnings(update)]);
        return lock.errors(update, this.frozen);
      },
    });
  }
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
