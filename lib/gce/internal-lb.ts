import type { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { Construct } from 'constructs';
import { managerFindings } from '../model/gce/backend';
import { type GceLoadBalancerOptions, LOAD_BALANCER_RULES } from '../model/gce/load-balancer-options';
import { joinNetwork } from '../synth/network';
import { addLoadBalancer } from '../terraform/gce/network';
import { CDKTF } from './cdktf';
import type { ClusterNetwork } from './cluster-network';
import SHAPES from './shapes.json';

/** The props of `InternalLB`. */
export interface InternalLBProps extends GceLoadBalancerOptions {
  /** The network to put the load balancer in. */
  readonly network: ClusterNetwork;
}

/** An internal load balancer. Its address and its rules all name their subnetwork, as a custom-mode network requires. */
export class InternalLB extends Construct {
  /** Its IP address. The address is reserved, so it stays when the ports change. */
  public readonly address: string;
  /** One rule for the passthrough kind, and one for each port for the proxy kind. */
  public readonly forwardingRules: ComputeForwardingRule[];

  /** Makes the load balancer, with its address, health check and firewall rules. */
  constructor(scope: Construct, id: string, props: InternalLBProps) {
    super(scope, id);
    const checks = { shape: SHAPES.balancer, rules: LOAD_BALANCER_RULES, isSubclass: new.target !== InternalLB };
    const [state, checked] = joinNetwork('gce', this, props, checks);
    const model = addLoadBalancer(state, this, checked);
    // A token may not be ready to resolve until the app is whole.
    CDKTF.addValidation(this, () =>
      checked.backends.flatMap(({ selfLink }) => managerFindings(String(CDKTF.resolve(this, selfLink)))),
    );

    this.address = state.emitted.get(model.address).getStringAttribute('address');
    this.forwardingRules = model.forwardingRules.map((rule) => state.emitted.get(rule) as ComputeForwardingRule);
  }
}
