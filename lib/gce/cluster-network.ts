import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import type { FirewallRule } from '../model/gce/firewall';
import type { SharedNetwork } from '../model/gce/network';
import type { Settings } from '../model/gce/settings';
import { stateOf } from '../synth/network-parts';
import { attributeOf } from '../terraform/emit';
import { sharedNetworkOf } from '../terraform/gce/fleet';
import { KubernetesSettings } from '../terraform/gce/kubernetes';
import { firewallRulesOf } from '../terraform/gce/network-blocks';
import { ofExistingSubnets, ofKopsManifest, ofNewSubnets } from '../terraform/gce/network-sources';
import type { NetworkState } from '../terraform/gce/network-state';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, NewNetworkProps } from '../terraform/gce/props';
import { CDKTF, checkFramework } from './cdktf';
import { PROP_NAMES } from './prop-names';
import { type Subnetwork, subnetworkOf } from './subnetwork';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

/** The props of a network that makes its own subnets. */
export interface ClusterNetworkProps extends NewNetworkProps {
  /**
   * Another cluster, whose network this one goes in, in any region. It needs no look-up, and one apply makes both.
   * @default - a new network
   */
  readonly network?: IClusterNetwork;
}

type NetworkSource = (network: Construct) => NetworkState;

/** The network under a Kubernetes cluster on GCE: a custom-mode network or a part of one, with subnets, NAT and firewall rules. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. They are looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    checkPropNames(props, PROP_NAMES.ClusterNetworkLookupProps);
    return new ClusterNetwork(scope, id, (self) => ofExistingSubnets(CDKTF, self, props));
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, (self) => ofKopsManifest(CDKTF, self, props));
  }

  public readonly clusterName: string;
  public readonly networkName: string;
  public readonly networkSelfLink: string;
  public readonly nodeSubnet: Subnetwork;
  public readonly podsRangeName?: string;
  public readonly podsRangeNames: readonly string[];
  public readonly servicesRangeName?: string;
  public readonly controlPlaneCidr?: string;
  public readonly natAddresses: string[];
  public readonly privateServicesPeering?: string;
  public readonly nodeTags: string[];
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public readonly _state: NetworkState;

  /** Makes subnets in a new network, or with `existingNetwork`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, source: NetworkSource);
  constructor(scope: Construct, id: string, input: ClusterNetworkProps | NetworkSource) {
    super(scope, id);
    checkFramework(this, 'ClusterNetwork');
    const isSource = typeof input === 'function';
    const unknownProps = isSource
      ? []
      : checkPropNames(input, PROP_NAMES.ClusterNetworkProps, new.target !== ClusterNetwork);
    const state = (this._state = isSource ? input(this) : ofNewSubnets(CDKTF, this, input, sharedBy(input)));
    const { model } = state;
    state.reporter(this)([...unknownProps, ...model.findings]);
    if (model.utility) new UtilitySubnets(this, 'utility', { network: this });
    state.emit(this, model);

    this.clusterName = model.settings.clusterName;
    this.networkName = model.networkName;
    this.networkSelfLink = attributeOf(state.emitted, model.link, 'self_link');
    this.nodeSubnet = subnetworkOf(model.nodeSubnet, state.emitted);
    this.podsRangeName = model.podsRangeNames.at(0);
    this.podsRangeNames = model.podsRangeNames;
    this.servicesRangeName = model.servicesRangeName;
    ({
      controlPlaneCidr: this.controlPlaneCidr,
      natAddresses: this.natAddresses,
      privateServicesPeering: this.privateServicesPeering,
    } = state.connections);
    this.nodeTags = [...model.settings.nodeTags];
    this.kubernetes = new KubernetesSettings(state);
  }

  public get layout(): NetworkLayout {
    return this._state.layout;
  }

  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._state.utilityScope as UtilitySubnets | undefined;
  }

  public get subnets(): Record<string, Subnetwork> {
    const state = this._state;
    return Object.fromEntries(state.model.subnets.map((subnet) => [subnet.tier, subnetworkOf(subnet, state.emitted)]));
  }

  public get firewallRules(): readonly FirewallRule[] {
    return firewallRulesOf(this._state.model, this._state.emitted, 'allow');
  }

  public get firewallDenyRules(): readonly FirewallRule[] {
    return firewallRulesOf(this._state.model, this._state.emitted, 'deny');
  }

  public peerWith(other: IClusterNetwork): void {
    this._state.peerWith(stateOf('gce', other));
  }

  public get cloudProviderConfig(): string {
    return this.kubernetes.gceConf().text;
  }
}

function sharedBy(props?: ClusterNetworkProps): ((settings: Settings) => SharedNetwork) | undefined {
  return props?.network === undefined
    ? undefined
    : (settings) => sharedNetworkOf(stateOf('gce', props.network), settings);
}
