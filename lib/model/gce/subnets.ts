// The resources of new subnets.

import { holdsNodes } from '../../layout/clouds';
import type { Subnet } from '../../layout/types';
import { CHOICE, type Choices } from '../choices';
import { safeDefaults } from '../defaults';
import { firstName } from '../first-names';
import type { History } from '../history';
import { refTo, type ResourceList } from '../resources';
import { fullFlowLogs } from './flow-logs';
import { markerOf } from './names';
import type { NetworkSubnet, SubnetHost, UtilityFacts } from './network';
import type { LivePlan } from './ownership';
import type { GceResource, Marked, SubnetworkResource } from './resources';
import { secondaryRangesOf } from './secondary-ranges';

/** Terraform ignores the description afterwards, since changing it forces a replacement, and an adopted subnet has its own. */
export function markedFor(clusterName: string): Marked {
  return { description: markerOf(clusterName), ignoreChanges: ['description'] };
}

/** Whether the subnet is one of those that `UtilitySubnets` stands for. */
export function isUtility({ type }: Pick<Subnet, 'type'>): boolean {
  return type === 'utility' || type === 'proxy';
}

/** Adds the subnets of a plan that hold nodes or are isolated, with their secondary ranges. */
export function addNodeSubnets(
  resources: ResourceList<GceResource>,
  host: SubnetHost,
  laidOut: LivePlan,
  history: History,
  choices: Choices,
): NetworkSubnet[] {
  const planned = laidOut.plan.subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'isolated');
  return planned.map((subnet) => addSubnet(resources, subnetworkOf(host, laidOut, subnet, history, choices), subnet));
}

/** Adds the utility and proxy-only subnets of a plan. */
export function addUtilitySubnets(
  resources: ResourceList<GceResource>,
  host: SubnetHost,
  laidOut: LivePlan,
  history: History,
  choices: Choices,
): { subnets: NetworkSubnet[]; utility: UtilityFacts } {
  const { subnets, setAside } = laidOut.plan;
  const [ordinary, proxyOnly] = (['utility', 'proxy'] as const).map((type) =>
    subnets
      .filter((subnet) => subnet.type === type)
      .map((subnet) => addSubnet(resources, subnetworkOf(host, laidOut, subnet, history, choices), subnet)),
  );
  return {
    subnets: [...ordinary, ...proxyOnly],
    utility: {
      addressSubnet: choices.pickTier(CHOICE.defaultLoadBalancerSubnet, ordinary),
      spareProxySubnet: setAside && {
        subnet: newSubnet(setAside),
        resource: subnetworkOf(host, laidOut, setAside, history, choices),
      },
    },
  };
}

function addSubnet(resources: ResourceList<GceResource>, resource: SubnetworkResource, subnet: Subnet): NetworkSubnet {
  resources.add([subnet.name], resource);
  return newSubnet(subnet);
}

function newSubnet(subnet: Subnet): NetworkSubnet {
  return { ...subnet, cidr: subnet.cidr!, link: refTo('subnetwork', subnet.name) };
}

function subnetworkOf(
  host: SubnetHost,
  laidOut: LivePlan,
  subnet: Subnet,
  history: History,
  choices: Choices,
): SubnetworkResource {
  const { clusterName, hostProject: project, region } = host.settings;
  const { name, tier, type } = subnet;
  const common = {
    kind: 'subnetwork',
    name,
    project,
    region,
    tier: firstName(tier, history.locked?.choices),
    inUtilitySubnets: isUtility(subnet),
    network: host.link,
    ipCidrRange: subnet.cidr!,
    importId: laidOut.imports.includes(name) ? `projects/${project}/regions/${region}/subnetworks/${name}` : undefined,
    ...markedFor(clusterName),
  } as const;
  if (type === 'proxy') return { ...common, purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' };

  const { privateGoogleAccess, flowLogs } = host.tiers?.find((each) => each.name === tier) ?? {};
  const ranges = secondaryRangesOf(name, host, laidOut, history, choices);
  // A look-up does not show these settings, so an imported subnet keeps its own until a prop states them.
  const unstated = [
    ...(privateGoogleAccess === undefined ? ['private_ip_google_access'] : []),
    ...(flowLogs === undefined && !host.statesFlowLogs ? ['log_config'] : []),
  ];
  return {
    ...common,
    ignoreChanges: [
      ...common.ignoreChanges,
      ...(common.importId ? unstated : []),
      ...(ranges.expectedRanges ? ['secondary_ip_range'] : []),
    ],
    privateIpGoogleAccess: privateGoogleAccess ?? true,
    ...ranges,
    logConfig: flowLogs === undefined ? host.flowLogs : fullFlowLogs(flowLogs),
    ...(!common.importId && safeDefaults(refTo('subnetwork', name), history, { stackType: 'IPV4_ONLY' })),
    // IPv6 is external because internal IPv6 cannot reach the internet, and under provider 6 it replaces the network.
    ...(host.dualStack && type !== 'isolated' && { stackType: 'IPV4_IPV6', ipv6AccessType: 'EXTERNAL' }),
  };
}
