import { Construct } from 'constructs';
import type { Waivers } from '../core/findings';
import { checkPropNames } from '../core/input';
import { NetworkLayout } from '../layout/network-layout';
import type { TierType } from '../layout/types';
import type { FirewallRule } from '../model/gce/firewall';
import { layoutToLock } from '../model/gce/subnet-layout';
import { planUtilitySubnets, type UtilityOptions } from '../model/gce/utility-subnets';
import type { KubernetesSettings } from './kubernetes';
import { type NetworkState, stateOf, type Subnetwork } from './network-state';
import { PROP_NAMES } from './prop-names';

// It is declared here because `ClusterNetwork` imports this file, which therefore cannot import it back.
/** What every `ClusterNetwork` offers. The two types can be used in place of each other. */
export interface IClusterNetwork extends Construct {
  /** The name of the Kubernetes cluster. */
  readonly clusterName: string;
  /** Which addresses go where. */
  readonly layout: NetworkLayout;
  /** The name of the network in GCE. */
  readonly networkName: string;
  /** For the `network` of other resources. */
  readonly networkSelfLink: string;
  /** The subnet for nodes: the one with the secondary ranges, or else the first. */
  readonly nodeSubnet: Subnetwork;
  /** The name of the secondary range for pods, if there is one. */
  readonly podsRangeName?: string;
  /** The names of all secondary ranges for pods: `podsRangeName`, and then those of further pod tiers. */
  readonly podsRangeNames: readonly string[];
  /** The name of the secondary range for Services, if there is one. */
  readonly servicesRangeName?: string;
  /** The network tags that every node must have, since the firewall rules apply by them. */
  readonly nodeTags: string[];
  /** Settings for the cloud controller, kOps and Services. */
  readonly kubernetes: KubernetesSettings;
  /** The subnets of the utility tier, or the `UtilitySubnets` that was added later. */
  readonly utilitySubnets: UtilitySubnets | undefined;
  /** Every subnet, by tier. */
  readonly subnets: Record<string, Subnetwork>;
  /** The rules that the network and its load balancers so far need. They are listed even with `firewall: false`. */
  readonly firewallRules: readonly FirewallRule[];
  /** The text of gce.conf, which lets the cloud controller make internal load balancers on this network. */
  readonly cloudProviderConfig: string;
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

/** The subnet that load balancer addresses come from, and the proxy-only subnet. */
export class UtilitySubnets extends Construct {
  /** The layout that these subnets are in: their own if they were added to a network, otherwise the network's. */
  public readonly layout: NetworkLayout;

  private readonly state: NetworkState;

  /** Adds a utility subnet, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const state = (this.state = stateOf(props?.network));
    const report = state.reporter(this, props.waivers);
    report(checkPropNames(props, PROP_NAMES.UtilitySubnetsProps, new.target !== UtilitySubnets));
    state.registerUtility(this, 'the utility and proxy tiers');

    // A network with a utility tier has planned these subnets itself, and emits them in this construct.
    if (state.model.utility) {
      this.layout = state.layout;
      return;
    }
    const claim = state.claimBeside(this, props);
    const site = { networkPath: state.scope.node.path, reserved: state.props.reserved, history: claim.history };
    const { part, layout, choices } = planUtilitySubnets(state.model, props, site);
    claim.take(layout, report, {
      plan: () => ({ ...layout, ...layoutToLock(layout, state.model, claim.history), choices }),
      snapshot: () => state.snapshot(),
    });
    report(part.findings);
    state.add(this, part);
    this.layout = NetworkLayout.of(layout, { ...state.props.waivers, ...props.waivers });
  }

  /** The utility subnets. The proxy-only subnet is not among them. */
  public get subnets(): Subnetwork[] {
    return this.ofType('utility');
  }

  /** The proxy-only subnet, if one has been made. */
  public get proxySubnet(): Subnetwork | undefined {
    return this.ofType('proxy').at(0);
  }

  private ofType(type: TierType): Subnetwork[] {
    const made = this.state.model.subnets.filter((subnet) => subnet.type === type && subnet.id === undefined);
    return made.map((subnet) => this.state.subnetwork(subnet));
  }
}
