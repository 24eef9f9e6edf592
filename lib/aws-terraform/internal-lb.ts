import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import type { LoadBalancerModel } from '../model/aws/load-balancer';
import { stateOf } from '../synth/network-parts';
import { type LoadBalancerAttributes, loadBalancerAttributesOf } from '../terraform/aws/attributes';
import type { NetworkState } from '../terraform/aws/network-state';
import type { InternalLBTarget, LoadBalancerOptions } from '../terraform/aws/props';
import type { ClusterNetwork } from './cluster-network';
import { PROP_NAMES } from './prop-names';

/** The props of `InternalLB`. */
export interface InternalLBProps extends LoadBalancerOptions {
  /** The network to put the load balancer in. */
  readonly network: ClusterNetwork;
}

/** An internal load balancer in the zones that have nodes. */
export class InternalLB extends Construct implements LoadBalancerAttributes {
  public readonly arn: string;
  public readonly dnsName: string;
  public readonly securityGroupId: string;
  public readonly endpointServiceName?: string;
  public readonly targetGroupArns: Readonly<Record<number, string>>;

  private readonly state: NetworkState;
  private readonly model: LoadBalancerModel;

  /** Makes the load balancer, with a listener and a target group for each port. */
  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const state = (this.state = stateOf('aws-terraform', props?.network));
    const unknownProps = checkPropNames(props, PROP_NAMES.InternalLBProps, new.target !== InternalLB);
    state.reporter(this, props.waivers)(unknownProps);
    this.model = state.addLoadBalancer(this, props);

    const attributes = loadBalancerAttributesOf(state, this.model);
    this.arn = attributes.arn;
    this.dnsName = attributes.dnsName;
    this.endpointServiceName = attributes.endpointServiceName;
    this.securityGroupId = attributes.securityGroupId;
    this.targetGroupArns = attributes.targetGroupArns;
  }

  /** Sends every port to the target, and lets the load balancer through the security groups that it names. */
  public addTarget(target: InternalLBTarget): void {
    this.state.addTarget(this, this.model, target);
  }
}
