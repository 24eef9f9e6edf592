// The model of a network on GCE: its resources, and the facts that later constructs are planned from.
import type { Finding } from '../../core/findings';
import { holdsNodes } from '../../layout/clouds';
import type { LayoutData, Plan } from '../../layout/planner';
import type { Subnet, Tier, TierType } from '../../layout/types';
import { CHOICE, type Choices } from '../choices';
import type { NamedRanges } from '../connections';
import type { Link, Part } from '../resources';
import type { FlowLogOptions } from './flow-logs';
import type { LiveNetwork } from './live';
import { COMPUTE_API } from './names';
import type { FirewallRuleResource, GceResource, SubnetworkResource } from './resources';
import type { Settings } from './settings';

/** A network that another cluster has made, or will make in the same apply. */
export interface SharedNetwork {
  readonly name: string;
  readonly selfLink: string;
  /** The region's proxy-only subnet, which may only be set aside so far. It has a name if this app makes it. */
  readonly proxySubnet?: { readonly name?: string; readonly cidr: string };
  readonly hasPrivateServices: boolean;
  /** The other clusters in it. */
  readonly members: readonly NamedRanges[];
  readonly peers: readonly NamedRanges[];
}

/** The GCE network that subnets go in, whether it is new or exists. */
export interface TargetNetwork {
  readonly settings: Settings;
  readonly networkName: string;
  /** The look-up's answer, if there was a look-up. */
  readonly live?: LiveNetwork;
  readonly sharedNetwork?: SharedNetwork;
}

/** A tier, with the settings of its subnet on GCE. */
export interface GceTier extends Tier {
  /**
   * Lets VMs with no public address reach Google's APIs.
   * @default true
   */
  readonly privateGoogleAccess?: boolean;
  /**
   * Logs this subnet's traffic.
   * @default - the network's `flowLogs`
   */
  readonly flowLogs?: boolean | FlowLogOptions;
}

/** The target network, with what every new subnet in it has in common. */
export interface SubnetHost extends TargetNetwork {
  readonly link: Link<'network'>;
  readonly dualStack: boolean;
  readonly flowLogs?: FlowLogOptions;
  /** Whether the network's props turn flow logs on or off. */
  readonly statesFlowLogs?: boolean;
  /** The tiers as the user stated them. */
  readonly tiers?: readonly GceTier[];
}

/** A subnet of the network, whether the network makes it or it exists. A secondary range is not one. */
export interface NetworkSubnet extends Subnet {
  readonly cidr: string;
  readonly link: Link<'subnetwork'>;
}

export interface UtilityFacts {
  /** Where new load balancers take their addresses. */
  readonly addressSubnet?: NetworkSubnet;
  /** The proxy-only subnet that there is room for. The first load balancer to need it adds it. */
  readonly spareProxySubnet?: { readonly subnet: NetworkSubnet; readonly resource: SubnetworkResource };
}

export interface GcePart extends Part<GceResource> {
  readonly subnets: readonly NetworkSubnet[];
  /** Every rule that the part needs. One is in `resources` only if the firewall is ours to manage. */
  readonly firewallRules: readonly FirewallRuleResource[];
  /** Load balancer name → the path of its construct. */
  readonly loadBalancers?: Readonly<Record<string, string>>;
  readonly peers?: readonly NamedRanges[];
  /** The path of a load balancer that admits the peers so far. */
  readonly admitsPeers?: string;
  /** Present in the part that has the utility subnets. */
  readonly utility?: UtilityFacts;
}

export interface NetworkModel extends GcePart, SubnetHost {
  readonly layout: Plan;
  /** The subnet for nodes: the one with the secondary ranges, or else the first. */
  readonly nodeSubnet: NetworkSubnet;
  /** The secondary ranges for pods, with the one that the cluster was created with first. */
  readonly podsRangeNames: readonly string[];
  readonly servicesRangeName?: string;
  /** What an edit may destroy that is not in the output. */
  readonly losses?: readonly Finding[];
}

/** The network with one more construct's part. Neither argument is changed. */
export function withPart(network: NetworkModel, part: GcePart): NetworkModel {
  return {
    ...network,
    resources: { ...network.resources, ...part.resources },
    choices: { ...network.choices, ...part.choices },
    subnets: [...network.subnets, ...part.subnets],
    firewallRules: [...network.firewallRules, ...part.firewallRules],
    loadBalancers: { ...network.loadBalancers, ...part.loadBalancers },
    utility: part.utility ?? network.utility,
    peers: part.peers ? [...(network.peers ?? []), ...part.peers] : network.peers,
    admitsPeers: part.admitsPeers ?? network.admitsPeers,
  };
}

/** The network's subnets and secondary ranges, then the subnets that later constructs added. */
export function allRanges({ layout, subnets }: NetworkModel): Subnet[] {
  const inLayout = ({ name }: Subnet): boolean => layout.subnets.some((each) => each.name === name && !each.parent);
  return [...layout.subnets, ...subnets.filter((subnet) => !inLayout(subnet))];
}

/** Where a new load balancer takes its address: in a utility subnet, or with none, in the node subnet. */
export function addressSubnetOf({ utility, subnets, nodeSubnet }: NetworkModel): NetworkSubnet {
  return utility?.addressSubnet ?? subnets.find(({ type }) => type === 'utility') ?? nodeSubnet;
}

/** Which subnet and which secondary ranges the cluster is given, where the layout has several. */
export function chooseClusterRanges(
  layout: LayoutData,
  subnets: readonly NetworkSubnet[],
  choices: Choices,
): Pick<NetworkModel, 'nodeSubnet' | 'podsRangeNames' | 'servicesRangeName'> {
  const ofType = (type: TierType): Subnet[] => layout.subnets.filter((subnet) => subnet.type === type);
  const parent = layout.subnets.find((subnet) => subnet.parent !== undefined)?.parent;
  const forNodes = subnets.filter((subnet) => holdsNodes(subnet) && subnet.name === (parent ?? subnet.name));
  const podRanges = ofType('pods');
  const first = choices.pickTier(CHOICE.podRange, podRanges);
  return {
    nodeSubnet: choices.pickTier(CHOICE.nodeSubnet, forNodes)!,
    podsRangeNames: [...new Set([first, ...podRanges])].flatMap((range) => range?.name ?? []),
    servicesRangeName: choices.pickTier(CHOICE.serviceRange, ofType('services'))?.name,
  };
}

/** The self link of something that exists in the network's project. */
export function selfLinkOf({ hostProject }: Settings, path: string): string {
  return `${COMPUTE_API}projects/${hostProject}/${path}`;
}
