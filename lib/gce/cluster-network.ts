import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import { holdsNodes } from '../layout/clouds';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import { Choices } from '../model/choices';
import type { FirewallRule } from '../model/gce/firewall';
import { checkSettings } from '../model/gce/settings';
import { reporter } from '../synth/framework';
import { CDKTF } from './cdktf';
import { KubernetesSettings } from './kubernetes';
import { referToNetwork } from './looked-up-network';
import type { NetworkState, Subnetwork } from './network-state';
import { buildNetwork } from './planned-network';
import { PROP_NAMES } from './prop-names';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
import { isNewUtility, UtilitySubnets } from './utility-subnets';

/** Props that came through `fromLookup`. */
const lookups = new WeakSet<object>();

/** The network under a Kubernetes cluster on GCE: a custom-mode network or a part of one, with subnets, NAT and firewall rules. */
export class ClusterNetwork extends Construct {
  /** A network of subnets that exist. They are looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    const marked = { ...props } as ClusterNetworkLookupProps & ClusterNetworkProps;
    lookups.add(marked);
    return new ClusterNetwork(scope, id, marked);
  }

  /** The network that a kOps manifest describes, under kOps's names: new subnets, or if they have IDs, those that exist. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    const { fromKopsManifest }: typeof import('./from-kops') = require('./from-kops');
    return fromKopsManifest(scope, id, props);
  }

  public readonly clusterName: string;
  public readonly layout: NetworkLayout;
  public readonly networkName: string;
  /** For the `network` of other resources. */
  public readonly networkSelfLink: string;
  /** The subnet for nodes: the one with the secondary ranges, or else the first. */
  public readonly nodeSubnet: Subnetwork;
  /** The name of the secondary range for pods, unless the cluster has an overlay network. */
  public readonly podsRangeName?: string;
  public readonly servicesRangeName?: string;
  /** Give these network tags to every node. */
  public readonly nodeTags: string[];
  /** Settings for the cloud controller, kOps and Services. */
  public readonly kubernetes: KubernetesSettings = new KubernetesSettings(this);

  /** @internal */
  public readonly _state: NetworkState;
  /** @internal */
  public _utility?: UtilitySubnets;

  constructor(scope: Construct, id: string, props: ClusterNetworkProps) {
    super(scope, id);
    const report = reporter(CDKTF, this, props?.waivers);
    report(checkPropNames(props, PROP_NAMES[lookups.has(props) ? 'ClusterNetworkLookupProps' : 'ClusterNetworkProps']));
    const settings = checkSettings(props);
    const state = (this._state = lookups.has(props)
      ? referToNetwork(this, settings, props as unknown as ClusterNetworkLookupProps)
      : buildNetwork(this, settings, props, report));
    const { subnets } = (this.layout = state.layout);
    this.clusterName = settings.clusterName;
    this.networkName = state.networkName;
    this.networkSelfLink = state.networkLink;
    this.nodeTags = [...settings.nodeTags];

    const choices = state.own?.tenancy.choices ?? new Choices();
    const pick = (key: string, options: Subnet[]): Subnet | undefined => choices.pick(key, options, ({ tier }) => tier);
    const parent = subnets.find((subnet) => subnet.parent !== undefined)?.parent;
    const nodeSubnets = subnets.filter((subnet) => holdsNodes(subnet) && subnet.name === (parent ?? subnet.name));
    this.nodeSubnet = state.subnets.get(pick('node subnet', nodeSubnets)!)!;
    this.podsRangeName = pick(
      'pod range',
      subnets.filter(({ type }) => type === 'pods'),
    )?.name;
    this.servicesRangeName = pick(
      'service range',
      subnets.filter(({ type }) => type === 'services'),
    )?.name;
    if (subnets.some(isNewUtility)) new UtilitySubnets(this, 'utility', { network: this });
  }

  /** Those of the utility tier, or those that were added later. */
  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._utility;
  }

  /** Every subnet, by tier. */
  public get subnets(): Record<string, Subnetwork> {
    return Object.fromEntries([...this._state.subnets].map(([{ tier }, subnetwork]) => [tier, subnetwork]));
  }

  /** The rules of the network and its load balancers so far, whether or not `firewall` lets them be made. */
  public get firewallRules(): readonly FirewallRule[] {
    return this._state.firewallRules;
  }

  /** The text of gce.conf, which lets the cloud controller make internal load balancers on this network. */
  public get cloudProviderConfig(): string {
    return this.kubernetes.gceConf().text;
  }

  /**
   * Where load balancers take their addresses.
   * @internal
   */
  public get _addressSubnet(): Subnet {
    const { subnets } = this.layout;
    return (
      this._utility?._addressSubnet ??
      subnets.find(({ type }) => type === 'utility') ??
      subnets.find(({ name, parent }) => !parent && name === this.nodeSubnet.name)!
    );
  }
}
