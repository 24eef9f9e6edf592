import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import type { NetworkLayout } from '../layout/network-layout';
import { utilityRules } from '../layout/prop-rules';
import type { CommonAttributes } from '../model/aws/attributes';
import type { PeeringOptions } from '../model/aws/connections';
import { linksOf } from '../model/aws/network';
import type { UtilityOptions } from '../model/aws/utility-subnets';
import type { KubernetesSettings } from '../synth/aws/kubernetes';
import { addUtilitySubnets } from '../synth/aws/network';
import type { UtilityLockOptions } from '../synth/lock-options';
import { joinNetwork } from '../synth/network';
import type { IClusterVpc } from './emit/cluster-vpc';
import type { CdkNetwork } from './platform';
import SHAPES from './shapes.json';

// It is declared here because `ClusterNetwork` imports this file, which therefore cannot import it back.
/** What every `ClusterNetwork` offers. The two types can be used in place of each other. */
export interface IClusterNetwork extends Construct, CommonAttributes {
  /** The name of the Kubernetes cluster. */
  readonly clusterName: string;
  /** Which addresses of the VPC go where. */
  readonly layout: NetworkLayout;
  /** The VPC, for any CDK construct. It lists every subnet, and selects those of the node zones unless asked for others. */
  readonly vpc: IClusterVpc;
  /** Settings for kOps, eksctl, Services, Ingresses and the VPC CNI. */
  readonly kubernetes: KubernetesSettings;
  /** The subnets of the utility tier, or the `UtilitySubnets` that was added later. */
  readonly utilitySubnets: UtilitySubnets | undefined;
  /** Node subnets in two zones or more, for an EKS control plane or RDS. With one node zone, it adds an idle zone. */
  readonly multiZoneSubnets: ec2.SubnetSelection;
  /** The public addresses that the network allocates for its NAT gateways, by zone, for allow lists. */
  readonly natAddresses: Readonly<Record<string, string>>;
  /** The subnets of one tier in two zones or more: `utility` for a public load balancer, or an isolated tier for a database. */
  multiZoneSubnetsOf(tier: string): ec2.SubnetSelection;
  /** Peers the two networks, with routes both ways. The peering goes in this network's stack. */
  peerWith(other: IClusterNetwork | ec2.IVpc, options?: PeeringOptions): void;
  /** @internal */
  readonly _state: CdkNetwork;
}

/** The props of `UtilitySubnets`. */
export interface UtilitySubnetsProps extends UtilityOptions, UtilityLockOptions {
  /** The network to add the subnets to. It must have no utility tier. @opaque */
  readonly network: IClusterNetwork;
}

/** The small public subnets that hold NAT gateways, bastions and internet-facing load balancers. */
export class UtilitySubnets extends Construct {
  /** The layout that these subnets are in: their own if they were added to a network, otherwise the network's. */
  public readonly layout: NetworkLayout;

  private readonly state: CdkNetwork;

  /** Adds utility subnets, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const checks = { shape: SHAPES.utility, rules: utilityRules('aws'), isSubclass: new.target !== UtilitySubnets };
    const [state, checked] = joinNetwork('aws', this, props, checks);
    this.state = state;
    this.layout = addUtilitySubnets(state, this, checked);
  }

  /** One subnet in each zone. */
  public get subnets(): ec2.ISubnet[] {
    const { vpc, model } = this.state;
    // A placeholder stands for the subnets that will be made once the look-up is answered.
    const own = model.subnets.filter(({ type, existing }) => type === 'utility' && (model.pending || !existing));
    return vpc.selection(linksOf(own)).subnets;
  }
}
