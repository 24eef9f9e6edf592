// One function for each resource that more than one construct makes.
import { ComputeFirewall } from '@cdktf/provider-google/lib/compute-firewall';
import { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import type { Subnet } from '../layout/types';
import type { Rules } from '../model/gce/firewall';
import { markerOf } from '../model/gce/names';
import { perApp } from '../synth/framework';
import { Import } from './cdktf';
import type { NetworkState, Subnetwork } from './network-state';
import type { PlannedSubnets } from './plan-subnets';

/** A change of description replaces a network or a subnet, and an adopted one has its own. */
export function marked(clusterName: string): { description: string; lifecycle: { ignoreChanges: string[] } } {
  return { description: markerOf(clusterName), lifecycle: { ignoreChanges: ['description'] } };
}

export function addSubnetwork(
  scope: Construct,
  state: NetworkState,
  { plan, imports, foreignRanges }: PlannedSubnets,
  subnet: Subnet,
): Subnetwork {
  const {
    settings: { clusterName, hostProject, region },
    flowLogs,
    dualStack,
  } = state;
  const { name, type } = subnet;
  if (type === 'proxy') claimProxySubnet(scope, state, subnet);
  const isChild = ({ parent }: Subnet): boolean => parent === name;
  const ranges = [...plan.subnets.filter(isChild), ...(foreignRanges.get(name) ?? [])].sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );

  const resource = new ComputeSubnetwork(scope, `subnet-${subnet.tier}`, {
    name,
    project: hostProject,
    region,
    network: state.networkLink,
    ipCidrRange: subnet.cidr,
    ...marked(clusterName),
    ...(type === 'proxy'
      ? { purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' }
      : {
          privateIpGoogleAccess: true,
          secondaryIpRange:
            ranges.length > 0 ? ranges.map((range) => ({ rangeName: range.name, ipCidrRange: range.cidr })) : undefined,
          // Without this, the provider leaves the last secondary range in place.
          sendSecondaryIpRangeIfEmpty: ranges.length === 0 && plan.retired.some(isChild) ? true : undefined,
          logConfig: flowLogs,
          // Internal IPv6 has no way to the internet, and turning it on replaces the network under provider 6.
          ...(dualStack && type !== 'isolated' && { stackType: 'IPV4_IPV6', ipv6AccessType: 'EXTERNAL' }),
        }),
  });
  if (imports.includes(name)) new Import(resource, `projects/${hostProject}/regions/${region}/subnetworks/${name}`);

  const subnetwork = { name, cidr: subnet.cidr!, selfLink: resource.selfLink, resource };
  state.subnets.set(subnet, subnetwork);
  return subnetwork;
}

/** By `PROJECT/NETWORK/REGION`. */
const proxySubnets = perApp(() => new Map<string, Subnet>());

function claimProxySubnet(
  scope: Construct,
  { settings: { hostProject, region }, networkName }: NetworkState,
  subnet: Subnet,
): void {
  const key = `${hostProject}/${networkName}/${region}`;
  const other = proxySubnets(scope).get(key);
  if (other) {
    refuse(
      'duplicate',
      `${subnet.name} would be a second proxy-only subnet of network "${networkName}" in ${region}, and GCE allows one; ` +
        `share ${other.name} with existingProxyCidr: "${other.cidr}"`,
    );
  }
  proxySubnets(scope).set(key, subnet);
}

/** Lists the rules in `firewallRules`, and makes them unless the firewall is someone else's. */
export function addFirewallRules(
  scope: Construct,
  state: NetworkState,
  rules: Rules,
  make = state.settings.firewall,
): void {
  state.firewallRules.push(...Object.values(rules));
  for (const [id, { name, description, sourceRanges, targetTags, protocol, ports }] of make
    ? Object.entries(rules)
    : []) {
    new ComputeFirewall(scope, `firewall-${id}`, {
      name,
      description,
      project: state.settings.hostProject,
      network: state.networkLink,
      direction: 'INGRESS',
      sourceRanges: [...sourceRanges],
      targetTags: [...targetTags],
      allow: [{ protocol, ports: ports && [...ports] }],
    });
  }
}
