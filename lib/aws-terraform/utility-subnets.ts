import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import type { PeeringOptions } from '../model/aws/connections';
import type { UtilityOptions } from '../model/aws/utility-subnets';
import type { KubernetesSettings } from '../synth/aws/kubernetes';
import { stateOf, type UtilityLockOptions } from '../synth/network-parts';
import { idsOf, type NetworkAttributes } from '../terraform/aws/attributes';
import type { NetworkState } from '../terraform/aws/network-state';
import { PROP_NAMES } from './prop-names';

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
  readonly _state: NetworkState;
}

/** The props of `UtilitySubnets`. */
export interface UtilitySubnetsProps extends UtilityOptions, UtilityLockOptions {
  /** The network to add the subnets to. It must have no utility tier. */
  readonly network: IClusterNetwork;
}

/** The small public subnets that hold NAT gateways, bastions and internet-facing load balancers. */
export class UtilitySubnets extends Construct {
  /** The layout that these subnets are in: their own if they were added to a network, otherwise the network's. */
  public readonly layout: NetworkLayout;
  /** One subnet in each zone. */
  public readonly subnetIds: string[];

  /** Adds utility subnets, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const state = stateOf('aws-terraform', props?.network);
    const unknownProps = checkPropNames(props, PROP_NAMES.UtilitySubnetsProps, new.target !== UtilitySubnets);
    state.reporter(this, props.waivers)(unknownProps);
    this.layout = state.addUtilitySubnets(this, props);
    this.subnetIds = idsOf(
      state,
      state.model.subnets.filter(({ type, existing }) => type === 'utility' && !existing),
    );
  }
}
