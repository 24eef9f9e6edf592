import type { IConstruct } from 'constructs';
import { Cidr } from '../core/cidr';
import { type Finding, refuse, warning } from '../core/findings';
import { checkFlag, checkText } from '../core/input';
import type { LayoutData } from '../layout/planner';
import type { HeldBlock } from '../layout/spec';
import type { LayoutRecord } from '../layout/types';
import {
  areNeighbours,
  entryName,
  identityChange,
  neighbours,
  ownEntry,
  whatToRelease,
  wouldReplace,
} from '../lock/entries';
import type { LockEntry, LockIdentity } from '../lock/format';
import { Choices } from '../model/choices';
import { type Framework, locate, perApp, type Report } from './framework';
import { LockSession } from './lock-session';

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

const tenants = perApp((): AddressClaim[] => []);

/** A construct's share of a network: what it had before, and what others in the lock and the app have. */
export class AddressClaim {
  public readonly identity: LockIdentity;
  public readonly locked?: LockEntry;
  public readonly choices: Choices;
  public readonly taken: readonly HeldBlock[];
  private readonly lock?: LockSession;
  private readonly frozen: boolean;
  private layout?: LayoutData;

  constructor(
    framework: Framework,
    private readonly scope: IConstruct,
    identity: Omit<LockIdentity, 'stack' | 'path'>,
    { lockFile, frozenLock }: LockOptions,
  ) {
    const self = (this.identity = { ...identity, ...locate(framework, scope) });
    this.frozen = checkFlag('frozenLock', frozenLock, /^(true|1)$/i.test(process.env.CI ?? ''));
    if (lockFile !== undefined) {
      checkText('lockFile', lockFile, { pattern: /./, rule: 'a path', example: 'network.lock.json' });
      this.lock = LockSession.of(framework, scope, lockFile);
      this.locked = ownEntry(lockFile, this.lock.entries, self);
      const why = this.locked && identityChange(this.locked, self);
      if (why) refuse('would-replace', wouldReplace(this.locked.subnets, why, this.lock.release(this.locked, '--all')));
    }
    this.choices = new Choices(this.locked?.choices);
    this.taken = tenants(scope)
      .filter((other) => areNeighbours(other.identity, self))
      .flatMap((other) => other.ranges)
      .concat(neighbours(this.lock?.entries ?? [], self, this.locked));
  }

  /** What others must keep out of: the subnets, and the room held for them. */
  public get ranges(): HeldBlock[] {
    const { subnets = [], held = [] } = this.layout ?? {};
    return [...subnets, ...held.filter(({ kind }) => kind !== 'taken' && kind !== 'reserved')].map(({ cidr }) => ({
      cidr: Cidr.parse(cidr),
      kind: 'taken',
      reason: `taken by ${entryName(this.identity)}`,
    }));
  }

  public readonly howToReplace = (names?: readonly string[]): string => {
    if (!this.lock || !this.locked) return 'remove those tiers, deploy, refresh the look-up, and add them again.';
    return `release them on purpose: ${this.lock.release(this.locked, whatToRelease(names))}`;
  };

  public get howToFree(): string | undefined {
    return this.locked && this.lock!.release(this.locked, '--retired');
  }

  /** Takes the layout's ranges, and has what `record` returns at the end of the synth written to the lock. */
  public settle(layout: LayoutData, report: Report, record: () => LayoutRecord = () => layout): void {
    this.layout = layout;
    tenants(this.scope).push(this);

    const { lock, locked, identity } = this;
    if (!lock) return report([noLock(layout)]);
    const claim = {
      before: locked,
      after: (): LockEntry => {
        const { cidr, secondaryCidrs } = layout;
        const { subnets, retired } = record();
        const environment = { account: identity.account ?? locked?.account, region: identity.region ?? locked?.region };
        return { ...identity, ...environment, cidr, secondaryCidrs, subnets, retired, choices: this.choices.made };
      },
    };
    lock.claims.push(claim);
    this.scope.node.addValidation({
      validate: () => {
        report(lock.warnings(claim));
        return lock.errors(claim, this.frozen);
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
