import { refuse, type Waivers } from '../core/findings';
import type { KopsOrigin } from '../kubernetes/setting';
import { NetworkLayout } from '../layout/network-layout';
import { type LayoutData, withRangesTaken } from '../layout/planner';
import { type LockIdentity, ownerOf, rulesOf } from '../lock/entry';
import { recordAll } from '../model/change-rules';
import type { ChoiceRecord } from '../model/choices';
import type { LockedPlan } from '../model/history';
import type { ResourceBase } from '../model/resources';
import type { Snapshot } from '../model/snapshot';
import { AddressClaim } from './address-claim';
import { type EntryPoint, type Framework, locate, type Report, reporter } from './framework';
import type { LockOptions } from './lock-options';
import type { Scope } from './scope';

/** The props of a network that the constructs added to it follow, on either cloud. */
export interface InheritedProps extends LockOptions {
  readonly waivers?: Waivers;
  readonly reserved?: readonly string[];
}

/** What a `UtilitySubnets` that stands alone can set for itself. */
export interface UtilityLockOptions {
  /**
   * The lock file for these subnets, or `false` for none.
   * @default - the network's
   */
  readonly lockFile?: string | false;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - the network's; otherwise true in CI
   */
  readonly frozenLock?: boolean;
  /**
   * Warnings to leave out: id → reason.
   * @default - the network's
   */
  readonly waivers?: Waivers;
}

/**
 * A network's own model, and the parts that later constructs have added. No model is ever changed: each part makes a new one.
 */
export abstract class NetworkParts<
  Model extends { readonly layout: LayoutData; readonly choices: ChoiceRecord },
  Addition,
  Props extends InheritedProps,
> {
  /** Whose constructs can be added to this network. */
  public abstract readonly entryPoint: EntryPoint;
  /** Present if the network was made from a kOps manifest. */
  public kopsOrigin?: KopsOrigin;
  private combined: Model;
  /** The constructs that parts were emitted in, other than the network's own. */
  private readonly partScopes = new Set<Scope>();
  private utility?: Scope;
  private readonly ownLayout: NetworkLayout;

  constructor(
    public readonly framework: Framework,
    /** The `ClusterNetwork`. */
    public readonly scope: Scope,
    public readonly props: Props,
    public readonly claim: AddressClaim,
    private readonly ownModel: Model,
  ) {
    this.combined = ownModel;
    this.ownLayout = NetworkLayout.of(ownModel.layout, props.waivers);
  }

  /** The network with every part so far. */
  public get model(): Model {
    return this.combined;
  }

  /** The network's layout. Ranges that other constructs have taken since it was planned are no longer free in it. */
  public get layout(): NetworkLayout {
    const current = withRangesTaken(this.ownModel.layout, this.claim.takenByOthers());
    return current === this.ownModel.layout ? this.ownLayout : NetworkLayout.of(current, this.props.waivers);
  }

  /** The network's `UtilitySubnets`, if it has one. */
  public get utilityScope(): Scope | undefined {
    return this.utility;
  }

  /** A network has at most one `UtilitySubnets`. `tiersLabel` is wording for the error message. */
  public registerUtility(scope: Scope, tiersLabel: string): void {
    if (this.utility) {
      refuse(
        'duplicate',
        `${this.scope.node.path} has utility subnets already, at ${this.utility.node.path}; ` +
          `use network.utilitySubnets, or take ${tiersLabel} out of its tiers`,
      );
    }
    this.utility = scope;
    this.partScopes.add(scope);
  }

  /** For a construct that is added to the network, and follows the network's waivers as well as its own. */
  public reporter(scope: Scope, waivers?: Waivers): Report {
    const report = reporter(this.framework, scope, { ...this.props.waivers, ...waivers });
    return (findings) =>
      report(findings.map((each) => ({ ...each, message: this.kopsOrigin?.explain(each.message) ?? each.message })));
  }

  /** The claim of a `UtilitySubnets` that stands alone. It shares the network's lock file unless it names its own. */
  public claimBeside(
    scope: Scope,
    { lockFile, frozenLock }: LockOptions,
    environment: Pick<LockIdentity, 'account' | 'region'> = {},
  ): AddressClaim {
    const lock = { lockFile: lockFile ?? this.props.lockFile, frozenLock: frozenLock ?? this.props.frozenLock };
    const identity = { ...this.claim.identity, ...environment, construct: 'UtilitySubnets' } as const;
    return new AddressClaim(this.framework, scope, identity, lock, this.claim);
  }

  /** For a looked-up network. It takes no ranges, so its lock entry has only what later constructs add. */
  public guardPartsOnly(): this {
    const plan = (): LockedPlan => ({ subnets: [], retired: [], choices: this.model.choices });
    this.claim.guard(this.reporter(this.scope), { plan, snapshot: () => this.snapshot() });
    return this;
  }

  /** What the lock keeps of the network with all its parts. */
  public snapshot(): Snapshot {
    const ownerAt = (key: string): Scope => this.ownerConstruct(this.constructAt(key));
    const nameToken = (token: string, key: string): string => {
      const resolved = this.framework.resolve(ownerAt(key), token);
      return typeof resolved === 'string' ? resolved : `\${${JSON.stringify(resolved).replaceAll('"', '')}}`;
    };
    const records = recordAll(rulesOf(this.claim.identity), this.recordable(), nameToken);
    return Object.fromEntries(
      Object.entries(records).map(([key, fields]) => [key, { owner: this.ownerName(ownerAt(key)), fields }]),
    );
  }

  /** The `owner` of a resource that has this construct. */
  public ownerName(construct: Scope): string {
    return ownerOf(locate(this.framework, this.ownerConstruct(construct)));
  }

  /** What is adopted from an `ec2.Vpc` stays at its old path, outside the network's construct. */
  private ownerConstruct(construct: Scope = this.scope): Scope {
    return construct.node.scopes.findLast((scope) => scope === this.scope || this.partScopes.has(scope)) ?? this.scope;
  }

  protected append(scope: Scope, part: Addition): void {
    this.partScopes.add(scope);
    this.combined = this.combine(this.combined, part);
  }

  /** The resources to record, by key. */
  protected abstract recordable(): Readonly<Record<string, ResourceBase>>;

  /** Undefined for something that is recorded and is no resource of its own. */
  protected abstract constructAt(key: string): Scope | undefined;

  protected abstract combine(model: Model, part: Addition): Model;
}

/** For a construct's `network` prop, which in plain JavaScript could be anything. */
export function stateOf<State extends { readonly entryPoint: EntryPoint }>(
  entryPoint: EntryPoint,
  network?: { readonly _state: State },
): State {
  const state = network?._state;
  return state?.entryPoint === entryPoint
    ? state
    : refuse('missing-value', `network must be a ClusterNetwork from cdk-cluster-network/${entryPoint}`);
}
