import type { Construct } from 'constructs';
import { refuse, type Waivers } from '../core/findings';
import { NetworkLayout } from '../layout/network-layout';
import { type LayoutData, withRangesTaken } from '../layout/planner';
import type { LockIdentity } from '../lock/format';
import { AddressClaim, type LockOptions } from './address-claim';
import { type Framework, type Report, reporter } from './framework';

/** The props of a network that the constructs added to it follow, on either cloud. */
export interface InheritedProps extends LockOptions {
  readonly waivers?: Waivers;
  readonly reserved?: readonly string[];
}

/**
 * A network's own model, and the parts that later constructs have added. No model is ever changed. Whatever depends on
 * the later parts is worked out from them when it is asked for.
 */
export abstract class NetworkParts<
  Model extends { readonly layout: LayoutData },
  Addition,
  Props extends InheritedProps,
> {
  private readonly parts: Addition[] = [];
  private utility?: Construct;
  private readonly ownLayout: NetworkLayout;

  constructor(
    public readonly framework: Framework,
    /** The `ClusterNetwork`. */
    public readonly scope: Construct,
    public readonly props: Props,
    public readonly claim: AddressClaim,
    private readonly ownModel: Model,
  ) {
    this.ownLayout = NetworkLayout.of(ownModel.layout, props.waivers);
  }

  /** The network with every part so far. */
  public get model(): Model {
    return this.parts.reduce((model, part) => this.combine(model, part), this.ownModel);
  }

  /** The network's layout. Ranges that other constructs have taken since it was planned are no longer free in it. */
  public get layout(): NetworkLayout {
    const current = withRangesTaken(this.ownModel.layout, this.claim.takenByOthers());
    return current === this.ownModel.layout ? this.ownLayout : NetworkLayout.of(current, this.props.waivers);
  }

  /** The network's `UtilitySubnets`, if it has one. */
  public get utilityScope(): Construct | undefined {
    return this.utility;
  }

  /** A network has at most one `UtilitySubnets`. `tiersLabel` is wording for the error message. */
  public registerUtility(scope: Construct, tiersLabel: string): void {
    if (this.utility) {
      refuse(
        'duplicate',
        `${this.scope.node.path} has utility subnets already, at ${this.utility.node.path}; ` +
          `use network.utilitySubnets, or take ${tiersLabel} out of its tiers`,
      );
    }
    this.utility = scope;
  }

  /** For a construct that is added to the network, and follows the network's waivers as well as its own. */
  public reporter(scope: Construct, waivers?: Waivers): Report {
    return reporter(this.framework, scope, { ...this.props.waivers, ...waivers });
  }

  /** The claim of a `UtilitySubnets` that stands alone. It shares the network's lock file unless it names its own. */
  public claimBeside(
    scope: Construct,
    { lockFile, frozenLock }: LockOptions,
    environment: Pick<LockIdentity, 'account' | 'region'> = {},
  ): AddressClaim {
    const lock = { lockFile: lockFile ?? this.props.lockFile, frozenLock: frozenLock ?? this.props.frozenLock };
    const identity = { ...this.claim.identity, ...environment, construct: 'UtilitySubnets' } as const;
    return new AddressClaim(this.framework, scope, identity, lock, this.claim);
  }

  protected append(part: Addition): void {
    this.parts.push(part);
  }

  protected abstract combine(model: Model, part: Addition): Model;
}
