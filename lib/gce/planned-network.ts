import { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import { ComputeRouter } from '@cdktf/provider-google/lib/compute-router';
import { ComputeRouterNat } from '@cdktf/provider-google/lib/compute-router-nat';
import { DataGoogleComputeSubnetwork } from '@cdktf/provider-google/lib/data-google-compute-subnetwork';
import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { checkChoice, checkFlag, checkText, quote } from '../core/input';
import { CLOUDS, holdsNodes } from '../layout/clouds';
import { clusterRules } from '../model/gce/firewall';
import { checkFlowLogs } from '../model/gce/flow-logs';
import { checkUsable } from '../model/gce/live';
import { deriveName, NAME } from '../model/gce/names';
import type { Settings } from '../model/gce/settings';
import type { Report } from '../synth/framework';
import { lookUpNetwork } from './lookup';
import { type Home, linkTo, type NetworkState, type Subnetwork } from './network-state';
import { planSubnets } from './plan-subnets';
import type { ClusterNetworkProps } from './props';
import { addFirewallRules, addSubnetwork, marked } from './resources';

/** Plans and makes a network of new subnets, but for those that `UtilitySubnets` owns. */
export function buildNetwork(
  scope: Construct,
  settings: Settings,
  props: ClusterNetworkProps,
  report: Report,
): NetworkState {
  const nat = checkChoice('nat', props.nat ?? 'single', ['single', 'none']);
  const flowLogs = checkFlowLogs(props.flowLogs);
  if (Array.isArray(props.tiers) && !props.tiers.some((tier) => tier && holdsNodes(tier))) {
    // A misspelt type is the likelier mistake, and has the better message.
    props.tiers.forEach((tier) => checkChoice('tier type', tier?.type, CLOUDS.gce.tierTypes));
    refuse(
      'invalid-tier',
      `tiers ${quote(props.tiers.map(({ name }) => name))} has none for nodes; add one of type "private" or "public"`,
    );
  }
  const home = findHome(scope, settings, props);
  const createsNetwork = props.existingNetwork === undefined;
  const own = planSubnets(scope, home, { ...props, construct: 'ClusterNetwork', createsNetwork }, report);

  const { clusterName, hostProject: project } = settings;
  const networkLink = createsNetwork
    ? new ComputeNetwork(scope, 'network', {
        name: home.networkName,
        project,
        autoCreateSubnetworks: false,
        ...marked(clusterName),
      }).selfLink
    : linkTo(settings, `global/networks/${home.networkName}`);
  const { layout } = own;
  const state: NetworkState = {
    ...home,
    layout,
    own,
    networkLink,
    flowLogs,
    subnets: new Map(),
    firewallRules: [],
    loadBalancers: new Map(),
    dualStack: props.ipv6 === true,
  };

  const subnets = layout.subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'isolated');
  subnets.forEach((subnet) => addSubnetwork(scope, state, own, subnet));
  if (nat === 'single')
    addNat(
      scope,
      state,
      subnets.filter(({ type }) => type === 'private').map((subnet) => state.subnets.get(subnet)!),
    );
  const ipv6Ranges = state.dualStack
    ? subnets.filter(holdsNodes).map((subnet) => ipv6RangeOf(state, state.subnets.get(subnet)!))
    : [];
  addFirewallRules(scope, state, clusterRules(layout.subnets, { ...settings, ipv6Ranges }));
  return state;
}

function findHome(scope: Construct, settings: Settings, props: ClusterNetworkProps): Home {
  const { existingNetwork, networkName: newName } = props;
  if (existingNetwork === undefined) {
    const networkName = checkText('networkName', newName ?? deriveName(settings.clusterName), NAME);
    const live = checkFlag('preflight', props.preflight)
      ? lookUpNetwork(scope, settings, networkName, props)
      : undefined;
    return { settings, props, networkName, live };
  }
  if (newName !== undefined) {
    refuse(
      'invalid-value',
      `networkName ${quote(newName)} names a new network, and existingNetwork ${quote(existingNetwork)} another; keep one`,
    );
  }
  const live = lookUpNetwork(scope, settings, checkText('existingNetwork', existingNetwork, NAME), props);
  checkUsable(live);
  if (props.ipv6 && live.mode === 'auto') {
    refuse(
      'invalid-value',
      `ipv6 is not possible on "${existingNetwork}", an auto-mode network; convert it to custom mode, or remove ipv6`,
    );
  }
  return { settings, props, networkName: existingNetwork, live };
}

/** It lists our subnets: a NAT for all of them would bar any other in the region. */
function addNat(scope: Construct, { settings, networkLink }: NetworkState, subnets: readonly Subnetwork[]): void {
  if (subnets.length === 0) return;
  const common = {
    name: deriveName(settings.clusterName, 'nat'),
    project: settings.hostProject,
    region: settings.region,
  };
  new ComputeRouterNat(scope, 'nat', {
    ...common,
    router: new ComputeRouter(scope, 'router', { ...common, network: networkLink }).name,
    natIpAllocateOption: 'AUTO_ONLY',
    sourceSubnetworkIpRangesToNat: 'LIST_OF_SUBNETWORKS',
    subnetwork: subnets.map(({ selfLink }) => ({ name: selfLink, sourceIpRangesToNat: ['ALL_IP_RANGES'] })),
  });
}

/** Read back after the apply: the resource's own attribute is stale in the plan that turns IPv6 on. */
function ipv6RangeOf({ settings }: NetworkState, { name, resource }: Subnetwork): string {
  const { hostProject: project, region } = settings;
  return new DataGoogleComputeSubnetwork(resource!, 'ipv6', { name, project, region, dependsOn: [resource!] })
    .externalIpv6Prefix;
}
