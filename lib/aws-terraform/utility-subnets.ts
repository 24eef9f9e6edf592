import { Construct } from 'constructs';
import type { NetworkLayout } from '../layout/network-layout';
import { utilityRules } from '../layout/prop-rules';
import type { PeeringOptions } from '../model/aws/connections';
import type { UtilityOptions } from '../model/aws/utility-subnets';
import type { KubernetesSettings } from '../synth/aws/kubernetes';
import { addUtilitySubnets } from '../synth/aws/network';
import type { UtilityLockOptions } from '../synth/lock-options';
import { joinNetwork } from '../synth/network';
import { idsOf, type NetworkAttributes } from '../terraform/aws/attributes';
import type { TerraformNetwork } from '../terraform/aws/platform';
import SHAPES from './shapes.json';

// It is declared here because `ClusterNetwork` imports this file, which therefore cannot import it back.
/** What every `ClusterNetwork` offers. The two types can be used in place of each other. */
export interface IClusterNetwork extends Construct, NetworkAttributes {
  /** The name of the Kubernetes cluster. */
  readonly clusterName: string;
  /** Which addresses of the VPC go where. */
  readonly layout: NetworkLayout;
  /** Settings for kOps, eksctl, Services, Ingresses and the VPC CNI. */
  readonly kubernetes: KubernetesSettings;
  /** The subnets of the utility tier, or the `UtilitySubnets` that was added later. */
  readonly utilitySubnets: UtilitySubnets | undefined;
  /** Node subnets in two zones or more, for an EKS control plane or RDS. With one node zone, it adds an idle zone. */
  readonly multiZoneSubnetIds: string[];
  /** The subnets of one tier in two zones or more: `utility` for a public load balancer, or an isolated tier for a database. */
  multiZoneSubnetIdsOf(tier: string): string[];
  /** Peers the two networks, with routes both ways. The peering goes in this network's stack. */
  peerWith(other: IClusterNetwork, options?: PeeringOptions): void;
  /** @internal */
  readonly _state: TerraformNetwork;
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

  private readonly state: TerraformNetwork;

  /** Adds utility subnets, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const checks = { shape: SHAPES.utility, rules: utilityRules('aws'), isSubclass: new.target !== UtilitySubnets };
    const [state, checked] = joinNetwork('aws-terraform', this, props, checks);
    this.state = state;
    this.layout = addUtilitySubnets(state, this, checked);
  }

  /** One subnet in each zone. */
  public get subnetIds(): string[] {
    return idsOf(
      this.state,
      this.state.model.subnets.filter(({ type, existing }) => type === 'utility' && !existing),
    );
  }
}
