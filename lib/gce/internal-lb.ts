import type { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import { managerFindings } from '../model/gce/backend';
import type { GceLoadBalancerOptions } from '../model/gce/load-balancer-options';
import { withId } from '../synth/framework';
import { stateOf } from '../synth/network-parts';
import { CDKTF } from './cdktf';
import type { ClusterNetwork } from './cluster-network';
import { PROP_NAMES } from './prop-names';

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
    const state = stateOf('gce', props?.network);
    const unknownProps = checkPropNames(props, PROP_NAMES.InternalLBProps, new.target !== InternalLB);
    state.reporter(this, props.waivers)(unknownProps);
    const model = state.addLoadBalancer(this, props);
    // A token may not be ready to resolve until the app is whole.
    const links = props.backends.map(({ selfLink }) => selfLink);
    this.node.addValidation({
      validate: () => links.flatMap((link) => managerFindings(String(CDKTF.resolve(this, link)))).map(withId),
    });

    this.address = state.emitted.get(model.address).getStringAttribute('address');
    this.forwardingRules = model.forwardingRules.map((rule) => state.emitted.get(rule) as ComputeForwardingRule);
  }
}
