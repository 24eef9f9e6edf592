import { Construct } from 'constructs';
import { checkProps } from '../core/props';
import type { LoadBalancerModel } from '../model/aws/load-balancer';
import { LOAD_BALANCER_RULES } from '../model/aws/load-balancer-options';
import { joinNetwork } from '../synth/network';
import { type LoadBalancerAttributes, loadBalancerAttributesOf } from '../terraform/aws/attributes';
import { addBalancerBlocks, addTargetBlocks, type TerraformNetwork } from '../terraform/aws/platform';
import type { InternalLBTarget, LoadBalancerOptions } from '../terraform/aws/props';
import type { ClusterNetwork } from './cluster-network';
import SHAPES from './shapes.json';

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

  private readonly state: TerraformNetwork;
  private readonly model: LoadBalancerModel;

  /** Makes the load balancer, with a listener and a target group for each port. */
  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const checks = { shape: SHAPES.balancer, rules: LOAD_BALANCER_RULES, isSubclass: new.target !== InternalLB };
    const [state, checked] = joinNetwork('aws-terraform', this, props, checks);
    this.state = state;
    this.model = addBalancerBlocks(state, this, checked);

    const attributes = loadBalancerAttributesOf(state, this.model);
    this.arn = attributes.arn;
    this.dnsName = attributes.dnsName;
    this.endpointServiceName = attributes.endpointServiceName;
    this.securityGroupId = attributes.securityGroupId;
    this.targetGroupArns = attributes.targetGroupArns;
  }

  /** Sends every port to the target, and lets the load balancer through the security groups that it names. */
  public addTarget(target: InternalLBTarget): void {
    const { target: checked } = checkProps<{ target: InternalLBTarget }>(SHAPES.target, { target });
    addTargetBlocks(this.state, this, this.model, checked);
  }
}
