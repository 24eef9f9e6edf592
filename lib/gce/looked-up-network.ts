import type { Construct } from 'constructs';
import { clusterRules } from '../plan/gce/firewall';
import { findSubnetwork, subnetworkLayout } from '../plan/gce/listed-subnetwork';
import { checkUsable } from '../plan/gce/live';
import type { Settings } from '../plan/gce/settings';
import { NetworkLayout } from '../plan/layout';
import { lookUpNetwork } from './lookup';
import { linkTo, type NetworkState } from './network-state';
import type { ClusterNetworkLookupProps } from './props';
import { addFirewallRules } from './resources';

/** A network of one subnetwork, used as it is. */
export function referToNetwork(scope: Construct, settings: Settings, props: ClusterNetworkLookupProps): NetworkState {
  const { region, clusterName } = settings;
  const live = lookUpNetwork(scope, settings, props.network, props);
  checkUsable(live);
  const subnetwork = findSubnetwork(live, region, clusterName, props.subnetwork);
  const layout = NetworkLayout.of(subnetworkLayout(props, subnetwork), props.waivers);
  const { name, cidr } = subnetwork;

  const state: NetworkState = {
    settings,
    props,
    live,
    layout,
    networkName: live.name,
    networkLink: linkTo(settings, `global/networks/${live.name}`),
    subnets: new Map([
      [layout.subnets[0], { name, cidr: cidr!, selfLink: linkTo(settings, `regions/${region}/subnetworks/${name}`) }],
    ]),
    firewallRules: [],
    loadBalancers: new Map(),
    dualStack: false,
  };
  // The network's owner has rules for its nodes, so ours are made only on request.
  const { ssh, ...rules } = clusterRules(layout.subnets, { ...settings, ipv6Ranges: [] });
  addFirewallRules(scope, state, rules, props.firewall === true);
  if (ssh) addFirewallRules(scope, state, { ssh });
  return state;
}
