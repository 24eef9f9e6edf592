import { Construct } from 'constructs';
import { checkConstructProps } from '../core/props';
import type { NetworkLayout } from '../layout/network-layout';
import type { FirewallRule } from '../model/gce/firewall';
import type { Settings } from '../model/gce/settings';
import { currentLayout, type Form, report, requireNetwork } from '../synth/network';
import { attributeOf } from '../terraform/emit';
import { assembleNetwork, RULES_OF_FORM } from '../terraform/gce/assemble';
import { sharedNetworkOf } from '../terraform/gce/fleet';
import { KubernetesSettings } from '../terraform/gce/kubernetes';
import { rangeAttributes, type GceNetwork } from '../terraform/gce/network';
import { firewallRulesOf } from '../terraform/gce/network-blocks';
import { peer } from '../terraform/gce/peering';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, NewNetworkProps } from '../terraform/gce/props';
import { CDKTF, checkFramework } from './cdktf';
import { guardPlacements } from './placement-guard';
import { type Subnetwork, subnetworkOf } from './subnetwork';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

import SHAPES from './shapes.json';

/** The props of a network that makes its own subnets. */
export interface ClusterNetworkProps extends NewNetworkProps {
  /**
   * Another cluster, whose network this one goes in, in any region. It needs no look-up, and one apply makes both.
   * @default - a new network
   * @opaque
   */
  readonly network?: IClusterNetwork;
}

/** The network under a Kubernetes cluster on GCE: a custom-mode network or a part of one, with subnets, NAT and firewall rules. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. They are looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'lookup');
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'kops');
  }

  public readonly clusterName: string;
  public readonly networkName: string;
  public readonly networkSelfLink: string;
  public readonly nodeSubnet: Subnetwork;
  public readonly podsRangeName?: string;
  public readonly podsRangeNames: readonly string[];
  public readonly servicesRangeName?: string;
  public readonly secondaryRanges: Readonly<Record<string, string>>;
  public readonly controlPlaneCidr?: string;
  public readonly natAddresses: string[];
  public readonly privateServicesPeering?: string;
  public readonly nodeTags: string[];
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public _state: GceNetwork;

  /** Makes subnets in a new network, or with `existingNetwork`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: object, form: Form);
  constructor(scope: Construct, id: string, given: object, form: Form = 'new') {
    super(scope, id);
    checkFramework(this, 'ClusterNetwork');
    const [props, warnings] = checkConstructProps(
      SHAPES[form],
      given,
      RULES_OF_FORM[form],
      new.target !== ClusterNetwork,
    );
    const { network: other } = props as ClusterNetworkProps;
    const shared =
      form === 'new' && other
        ? (settings: Settings) => sharedNetworkOf(requireNetwork('gce', other), settings)
        : undefined;
    const state = (this._state = assembleNetwork({ framework: CDKTF, scope: this, shared }, form, props, (planned) => {
      this._state = planned;
      new UtilitySubnets(this, 'utility', { network: this });
    }));
    report(state, this, warnings);
    guardPlacements(CDKTF.library, this, state);

    const { model } = state;
    this.clusterName = model.settings.clusterName;
    this.networkName = model.networkName;
    this.networkSelfLink = attributeOf(state.emitted, model.link, 'self_link');
    this.nodeSubnet = subnetworkOf(model.nodeSubnet, state.emitted);
    this.podsRangeName = model.podsRangeNames.at(0);
    this.podsRangeNames = model.podsRangeNames;
    this.servicesRangeName = model.servicesRangeName;
    ({
      secondaryRanges: this.secondaryRanges,
      controlPlaneCidr: this.controlPlaneCidr,
      natAddresses: this.natAddresses,
      privateServicesPeering: this.privateServicesPeering,
    } = rangeAttributes(state));
    this.nodeTags = [...model.settings.nodeTags];
    this.kubernetes = new KubernetesSettings(state);
  }

  public get layout(): NetworkLayout {
    return currentLayout(this._state);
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
    peer(this._state, requireNetwork('gce', other, 'other'));
  }

  public get cloudProviderConfig(): string {
    return this.kubernetes.gceConf().text;
  }
}
