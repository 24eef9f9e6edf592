import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import type { Waivers } from '../core/findings';
import { checkPropNames } from '../core/input';
import { NetworkLayout } from '../layout/network-layout';
import { linksOf } from '../model/aws/network';
import { hasUtilityTier, planUtilitySubnets, type UtilityOptions, utilityZones } from '../model/aws/utility-subnets';
import { lockEnvironmentOf } from './cdk';
import type { KubernetesSettings } from './kubernetes';
import { type NetworkState, siteOf, stateOf } from './network-state';
import { PROP_NAMES } from './prop-names';

// It is declared here because `ClusterNetwork` imports this file, which therefore cannot import it back.
/** What every `ClusterNetwork` offers. The two types can be used in place of each other. */
export interface IClusterNetwork extends Construct {
  /** The name of the Kubernetes cluster. */
  readonly clusterName: string;
  /** Which addresses of the VPC go where. */
  readonly layout: NetworkLayout;
  /** The VPC, for any CDK construct. It lists every subnet, and selects those of the node zones unless asked for others. */
  readonly vpc: ec2.IVpc;
  /** Settings for kOps, eksctl, Services, Ingresses and the VPC CNI. */
  readonly kubernetes: KubernetesSettings;
  /** The subnets of the utility tier, or the `UtilitySubnets` that was added later. */
  readonly utilitySubnets: UtilitySubnets | undefined;
  /** Node subnets in two zones or more, for an EKS control plane or RDS. With one node zone, it adds an idle zone. */
  readonly multiZoneSubnets: ec2.SubnetSelection;
  /** The subnets of one tier in two zones or more: `utility` for a public load balancer, or an isolated tier for a database. */
  multiZoneSubnetsOf(tier: string): ec2.SubnetSelection;
  /** @internal */
  readonly _state: NetworkState;
}

/** The props of `UtilitySubnets`. */
export interface UtilitySubnetsProps extends UtilityOptions {
  /** The network to add the subnets to. It must have no utility tier. */
  readonly network: IClusterNetwork;
  /**
   * The lock file for these subnets.
   * @default - the network's
   */
  readonly lockFile?: string;
  /**
   * Makes a lock that is missing or out of date an error, instead of writing it.
   * @default - the network's; otherwise true if the environment has `CI=true`
   */
  readonly frozenLock?: boolean;
  /**
   * Warnings to leave out: id → reason.
   * @default - the network's
   */
  readonly waivers?: Waivers;
}

/** The small public subnets that hold NAT gateways, bastions and internet-facing load balancers. */
export class UtilitySubnets extends Construct {
  /** The layout that these subnets are in: their own if they were added to a network, otherwise the network's. */
  public readonly layout: NetworkLayout;

  private readonly state: NetworkState;

  /** Adds utility subnets, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const state = (this.state = stateOf(props?.network));
    const report = state.reporter(this, props.waivers);
    report(checkPropNames(props, PROP_NAMES.UtilitySubnetsProps, new.target !== UtilitySubnets));
    state.registerUtility(this, 'the utility tier');

    const network = state.model;
    // A network with a utility tier has planned these subnets itself, and emits them in this construct.
    if (network.pending || hasUtilityTier(network)) {
      this.layout = state.layout;
      return;
    }
    const claim = state.claimBeside(this, props, lockEnvironmentOf(this, utilityZones(network, props)));
    const { part, layout, choices } = planUtilitySubnets(
      network,
      props,
      state.props,
      siteOf(this, claim, network.vpc.live),
    );
    claim.take(layout, report, { plan: () => ({ ...layout, choices }), snapshot: () => state.snapshot() });
    report(part.findings);
    state.add(this, part);
    this.layout = NetworkLayout.of(layout, { ...state.props.waivers, ...props.waivers });
  }

  /** One subnet in each zone. */
  public get subnets(): ec2.ISubnet[] {
    const { vpc, model } = this.state;
    // A placeholder stands for the subnets that will be made once the look-up is answered.
    const own = model.subnets.filter(({ type, existing }) => type === 'utility' && (model.pending || !existing));
    return vpc.selection(linksOf(own)).subnets;
  }
}
