// The model of a network that makes its own subnets, in a new GCE network or in one that exists.
import { refuseAt } from '../../core/findings';
import { holdsNodes } from '../../layout/clouds';
import type { AddressOptions } from '../../layout/types';
import type { ClusterRanges, PoolOptions } from '../connections';
import { safeDefaults } from '../defaults';
import { firstNames } from '../first-names';
import { choicesAfter, type History } from '../history';
import { type Ref, refTo, ResourceList } from '../resources';
import { addPrivateServices } from './connections';
import { addFirewallRules, clusterAllowances, sshAllowance, webhookAllowance } from './firewall';
import { fullFlowLogs, type FlowLogOptions } from './flow-logs';
import { checkUsable, type LiveNetwork } from './live';
import { deriveName } from './names';
import { addNat, type NatOptions } from './nat';
import {
  chooseClusterRanges,
  type GceTier,
  type NetworkModel,
  type NetworkSubnet,
  selfLinkOf,
  type TargetNetwork,
} from './network';
import { DEFAULT_MTU, type GceResource } from './resources';
import { unseenRangeLosses } from './secondary-ranges';
import { type GceOptions, type Settings, toSettings } from './settings';
import { layOutSubnets } from './subnet-layout';
import { addNodeSubnets, addUtilitySubnets, isUtility, markedFor } from './subnets';

/** The props of new subnets on GCE. */
export interface NetworkOptions extends GceOptions, AddressOptions, NatOptions, PoolOptions, ClusterRanges {
  /**
   * The subnets and secondary ranges to make.
   * @default - `private` and `utility`; with alias ranges also `pods` and `services`
   * @minItems 1 @maxItems 64
   */
  readonly tiers?: readonly GceTier[];
  /**
   * The range to plan in. A GCE network has none of its own.
   * @default - required without `pool`
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * The name of the new network.
   * @default - derived from `clusterName`
   * @format gce-name
   */
  readonly networkName?: string;
  /**
   * The largest packet of the new network, in bytes. Stop every VM in the network before you change it.
   * @default 1460
   * @minimum 1300 @maximum 8896
   */
  readonly mtu?: number;
  /**
   * Whether the new network's Cloud Routers serve their own region, or all.
   * @default 'REGIONAL'
   */
  readonly routingMode?: 'REGIONAL' | 'GLOBAL';
  /**
   * The name of a network to put the subnets in. It is looked up.
   * @default - a new network
   * @format gce-name
   */
  readonly existingNetwork?: string;
  /**
   * Looks the network up, to see that its names are free, and to keep the secondary ranges that others have added.
   * @default false
   */
  readonly preflight?: boolean;
  /**
   * Tiers whose subnets exist already, to be imported into Terraform state at their own ranges.
   * @default - none
   * @minItems 1 @maxItems 64 @uniqueItems
   */
  readonly adoptSubnets?: readonly string[];
  /**
   * The TCP ports of the pods that GKE's control plane calls, such as admission webhooks. It needs a `control-plane` tier.
   * @default - none, beside 443 and 10250, which GKE opens itself
   * @minimum 1 @maximum 65535 @minItems 1 @maxItems 100 @uniqueItems
   */
  readonly webhookPorts?: readonly number[];
  /**
   * Logs the traffic of each subnet.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | FlowLogOptions;
}

/** The network that the props name, before any look-up. */
export function targetNetwork(options: NetworkOptions): TargetNetwork {
  const networkName = options.existingNetwork ?? options.networkName ?? deriveName(options.clusterName);
  return { settings: toSettings(options), networkName };
}

export function planNetwork(options: NetworkOptions, target: TargetNetwork, history: History): NetworkModel {
  const { settings, networkName, live, sharedNetwork } = target;
  const createsNetwork = options.existingNetwork === undefined && !sharedNetwork;
  if (live && !createsNetwork) checkExistingNetwork(live, options);
  const laidOut = layOutSubnets(target, { ...options, cidr: options.cidr!, createsNetwork }, history);
  const layout = laidOut.plan;

  const resources = new ResourceList<GceResource>();
  const choices = choicesAfter(history);
  const link = createsNetwork
    ? resources.add([], {
        kind: 'network',
        name: networkName,
        project: settings.hostProject,
        autoCreateSubnetworks: false,
        // The provider keeps an MTU that is left out. A network that never stated one is left alone, since a change cuts its VMs off.
        mtu: options.mtu ?? (history.deployed?.network?.fields.mtu && !history.adopted ? DEFAULT_MTU : undefined),
        routingMode:
          options.routingMode ?? safeDefaults(refTo('network'), history, { routingMode: 'REGIONAL' }).routingMode,
        ...markedFor(settings.clusterName),
      })
    : (sharedNetwork?.selfLink ?? selfLinkOf(settings, `global/networks/${networkName}`));
  const host = {
    settings,
    networkName,
    live,
    sharedNetwork,
    link,
    dualStack: options.ipv6 === true,
    flowLogs: fullFlowLogs(options.flowLogs),
    statesFlowLogs: options.flowLogs !== undefined,
    tiers: options.tiers,
  };

  const nodeSubnets = addNodeSubnets(resources, host, laidOut, history, choices);
  addNat(resources, host, nodeSubnets, options, history);
  addPrivateServices(resources, host, layout.subnets, history);
  const ipv6Ranges = host.dualStack
    ? nodeSubnets.filter(holdsNodes).map((subnet) => addIpv6Range(resources, settings, subnet))
    : [];
  const firewallRules = addFirewallRules(
    resources,
    host,
    {
      ...clusterAllowances(settings, layout.subnets, ipv6Ranges),
      ...sshAllowance(settings),
      ...webhookAllowance(options.webhookPorts, layout.subnets),
    },
    { targetTags: settings.nodeTags, managed: settings.firewall },
  );
  const utilityTier = layout.subnets.some(isUtility)
    ? addUtilitySubnets(resources, host, laidOut, history, choices)
    : undefined;

  return {
    ...host,
    ...chooseClusterRanges(layout, nodeSubnets, choices),
    layout,
    subnets: [...nodeSubnets, ...(utilityTier?.subnets ?? [])],
    utility: utilityTier?.utility,
    firewallRules,
    peers: sharedNetwork?.peers,
    resources: resources.byKey,
    choices: { ...firstNames(history.locked?.choices), ...choices.made },
    findings: laidOut.findings,
    losses: unseenRangeLosses(host, laidOut, history),
  };
}

function checkExistingNetwork(live: LiveNetwork, { ipv6 }: NetworkOptions): void {
  checkUsable(live);
  if (ipv6 && live.mode === 'auto') {
    refuseAt(
      ['ipv6'],
      'invalid-value',
      `is not possible on "${live.name}", an auto-mode network`,
      'convert it to custom mode, or remove ipv6',
    );
  }
}

/** The range is read back after the apply, since the subnet's own attribute is stale in the plan that turns IPv6 on. */
function addIpv6Range(
  resources: ResourceList<GceResource>,
  { hostProject: project, region }: Settings,
  { name }: NetworkSubnet,
): Ref<'ipv6-range'> {
  const subnetwork = refTo('subnetwork', name);
  return resources.add([name], { kind: 'ipv6-range', name, project, region, subnetwork, dependsOn: [subnetwork] });
}
