import { Construct } from 'constructs';
import { formatGceConfig, type GceConfig } from '../kubernetes/gce-conf';
import { Choices } from '../plan/choices';
import { holdsNodes } from '../plan/clouds';
import type { FirewallRule } from '../plan/gce/firewall';
import { checkSettings } from '../plan/gce/settings';
import type { NetworkLayout } from '../plan/layout';
import { definedOnly } from '../plan/planner';
import type { Subnet } from '../plan/types';
import { reporter } from '../synth/framework';
import { CDKTF } from './cdktf';
import { referToNetwork } from './looked-up-network';
import type { NetworkState, Subnetwork } from './network-state';
import { buildNetwork } from './planned-network';
import type { ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
import { isUtility, UtilitySubnets } from './utility-subnets';

/** Props that came through `fromLookup`. */
const lookups = new WeakSet<object>();

/** The network under a Kubernetes cluster on GCE: a custom-mode network or a part of one, with subnets, NAT and firewall rules. */
export class ClusterNetwork extends Construct {
  /** A network of one subnetwork that exists. It is looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    const marked = { ...props, cidr: '' };
    lookups.add(marked);
    return new ClusterNetwork(scope, id, marked);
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

  /** @internal */
  public readonly _state: NetworkState;
  /** @internal */
  public _utility?: UtilitySubnets;

  constructor(scope: Construct, id: string, props: ClusterNetworkProps) {
    super(scope, id);
    const settings = checkSettings(props);
    const state = (this._state = lookups.has(props)
      ? referToNetwork(this, settings, props as unknown as ClusterNetworkLookupProps)
      : buildNetwork(this, settings, props, reporter(CDKTF, this, props.waivers)));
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
    if (subnets.some(isUtility)) new UtilitySubnets(this, 'utility', { network: this });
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

  /** The settings in gce.conf. */
  public get gceConfig(): GceConfig {
    const { settings, dualStack } = this._state;
    return definedOnly({
      'project-id': settings.project,
      'network-project-id': settings.sharedVpc ? settings.hostProject : undefined,
      'network-name': this.networkName,
      'subnetwork-name': this.nodeSubnet.name,
      'node-tags': this.nodeTags,
      multizone: true,
      'stack-type': dualStack ? 'IPV4_IPV6' : undefined,
    });
  }

  /** The text of gce.conf, which lets the cloud controller make internal load balancers on this network. */
  public get cloudProviderConfig(): string {
    return formatGceConfig(this.gceConfig);
  }
}
