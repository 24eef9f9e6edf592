import type { Construct } from 'constructs';
import { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import { clusterRules } from '../model/gce/firewall';
import { listedLayout } from '../model/gce/listed-subnetwork';
import { checkUsable } from '../model/gce/live';
import type { Settings } from '../model/gce/settings';
import { lookUpNetwork } from './lookup';
import { linkTo, type NetworkState, type Subnetwork } from './network-state';
import type { ClusterNetworkLookupProps } from './props';
import { addFirewallRules } from './resources';

/** A network of subnets that are used as they are. */
export function referToNetwork(scope: Construct, settings: Settings, props: ClusterNetworkLookupProps): NetworkState {
  const { region, clusterName } = settings;
  const live = lookUpNetwork(scope, settings, props.network, props);
  checkUsable(live);
  const layout = NetworkLayout.of(listedLayout(props, live, region, clusterName), props.waivers);
  const refer = ({ name, cidr }: Subnet): Subnetwork => ({
    name,
    cidr: cidr!,
    selfLink: linkTo(settings, `regions/${region}/subnetworks/${name}`),
  });

  const state: NetworkState = {
    settings,
    props,
    live,
    layout,
    networkName: live.name,
    networkLink: linkTo(settings, `global/networks/${live.name}`),
    subnets: new Map(layout.subnets.filter(({ parent }) => !parent).map((subnet) => [subnet, refer(subnet)])),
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
