// The model of a network whose subnets exist, and are used as they are.
import { Choices } from '../choices';
import { ResourceList } from '../resources';
import { addFirewallRules, clusterAllowances, sshAllowance } from './firewall';
import { listedLayout, type ListedSubnetwork } from './listed-subnetwork';
import { checkUsable, type LiveNetwork } from './live';
import { chooseClusterRanges, type NetworkModel, type NetworkSubnet, selfLinkOf } from './network';
import type { GceResource } from './resources';
import type { GceOptions, Settings } from './settings';

export function planLookedUpNetwork(
  options: GceOptions & ListedSubnetwork,
  settings: Settings,
  live: LiveNetwork,
): NetworkModel {
  const { region, nodeTags: targetTags } = settings;
  checkUsable(live);
  const layout = listedLayout(options, live, settings);
  const subnets = layout.subnets
    .filter(({ parent }) => !parent)
    .map((subnet): NetworkSubnet => ({
      ...subnet,
      cidr: subnet.cidr!,
      link: selfLinkOf(settings, `regions/${region}/subnetworks/${subnet.name}`),
    }));
  const link = selfLinkOf(settings, `global/networks/${live.name}`);
  const host = { settings, networkName: live.name, live, link, dualStack: false };

  const resources = new ResourceList<GceResource>();
  const firewallRules = [
    // Whoever owns the network has rules for its nodes already, so ours are made only if the user asks.
    ...addFirewallRules(resources, host, clusterAllowances(settings, layout.subnets), {
      targetTags,
      managed: options.firewall === true,
    }),
    ...addFirewallRules(resources, host, sshAllowance(settings), { targetTags, managed: settings.firewall }),
  ];
  return {
    ...host,
    ...chooseClusterRanges(layout, subnets, new Choices()),
    layout,
    subnets,
    firewallRules,
    resources: resources.byKey,
    choices: {},
    findings: [],
  };
}
