import { Construct } from 'constructs';
import type { NetworkLayout } from '../layout/network-layout';
import { utilityRules } from '../layout/prop-rules';
import type { TierType } from '../layout/types';
import type { FirewallRule } from '../model/gce/firewall';
import type { UtilityOptions } from '../model/gce/utility-subnets';
import type { UtilityLockOptions } from '../synth/lock-options';
import { joinNetwork } from '../synth/network';
import type { KubernetesSettings } from '../terraform/gce/kubernetes';
import { addUtilitySubnets, type GceNetwork } from '../terraform/gce/network';
import SHAPES from './shapes.json';
import { type Subnetwork, subnetworkOf } from './subnetwork';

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
  /** Each secondary range, by its name. */
  readonly secondaryRanges: Readonly<Record<string, string>>;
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
  /** The rules that deny traffic: one for each load balancer with `allowedSources`, which keeps other rules from admitting more. */
  readonly firewallDenyRules: readonly FirewallRule[];
  /** The text of gce.conf, which lets the cloud controller make internal load balancers on this network. */
  readonly cloudProviderConfig: string;
  /** The range of the first `control-plane` tier, for GKE's `master_ipv4_cidr_block`. */
  readonly controlPlaneCidr?: string;
  /** The addresses that `natAddresses` has reserved, for allow lists. */
  readonly natAddresses: string[];
  /** The name of the peering to private services. Have Cloud SQL and the like refer to it, so that they wait for it. */
  readonly privateServicesPeering?: string;
  /** Peers the two networks, which then have routes to each other's subnets. Both sides go in this network's stack. */
  peerWith(other: IClusterNetwork): void;
  /** @internal */
  readonly _state: GceNetwork;
}

/** The props of `UtilitySubnets`. */
export interface UtilitySubnetsProps extends UtilityOptions, UtilityLockOptions {
  /** The network to add the subnets to. It must have no utility tier. @opaque */
  readonly network: IClusterNetwork;
}

/** The subnet that load balancer addresses come from, and the proxy-only subnet. */
export class UtilitySubnets extends Construct {
  /** The layout that these subnets are in: their own if they were added to a network, otherwise the network's. */
  public readonly layout: NetworkLayout;

  private readonly state: GceNetwork;

  /** Adds a utility subnet, in free space, to a network that has no utility tier. */
  constructor(scope: Construct, id: string, props: UtilitySubnetsProps) {
    super(scope, id);
    const checks = { shape: SHAPES.utility, rules: utilityRules('gce'), isSubclass: new.target !== UtilitySubnets };
    const [state, checked] = joinNetwork('gce', this, props, checks);
    this.state = state;
    this.layout = addUtilitySubnets(state, this, checked);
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
    return made.map((subnet) => subnetworkOf(subnet, this.state.emitted));
  }
}
