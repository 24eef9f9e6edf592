// The network, its subnets, its NAT and its firewall rules.
import { ComputeFirewall } from '@cdktf/provider-google/lib/compute-firewall';
import { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import { ComputeRouter } from '@cdktf/provider-google/lib/compute-router';
import { ComputeRouterNat } from '@cdktf/provider-google/lib/compute-router-nat';
import { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import { DataGoogleComputeSubnetwork } from '@cdktf/provider-google/lib/data-google-compute-subnetwork';
import { namesIn } from '../../model/resources';
import { argumentsOf, type GceEmitters, selfLink, sourceRangesOf } from './context';
import { Import } from './import';

export const NETWORK_EMITTERS: GceEmitters<
  'network' | 'subnetwork' | 'ipv6-range' | 'router' | 'nat' | 'firewall-rule'
> = {
  network: (network, { scope }) =>
    new ComputeNetwork(scope, 'network', {
      ...argumentsOf(network),
      lifecycle: { ignoreChanges: [...network.ignoreChanges] },
    }),

  subnetwork: (subnet, { scope, utilityScope, emitted }) => {
    const construct = new ComputeSubnetwork(subnet.inUtilitySubnets ? utilityScope! : scope, `subnet-${subnet.tier}`, {
      ...argumentsOf(subnet),
      network: selfLink(subnet.network, emitted),
      secondaryIpRange: subnet.secondaryIpRange?.slice(),
      lifecycle: { ignoreChanges: [...subnet.ignoreChanges] },
    });
    if (subnet.importId) new Import(construct, subnet.importId);
    return construct;
  },

  'ipv6-range': ({ name, project, region, subnetwork }, { emitted }) =>
    new DataGoogleComputeSubnetwork(emitted.get(subnetwork), 'ipv6', { name, project, region }),

  router: (router, { scope, emitted }) =>
    new ComputeRouter(scope, 'router', { ...argumentsOf(router), network: selfLink(router.network, emitted) }),

  nat: (nat, { scope, emitted }) =>
    new ComputeRouterNat(scope, 'nat', {
      ...argumentsOf(nat),
      router: emitted.get(nat.router).name,
      subnetwork: nat.subnetwork.map(({ name, sourceIpRangesToNat }) => ({
        name: selfLink(name, emitted),
        sourceIpRangesToNat: [...sourceIpRangesToNat],
      })),
    }),

  'firewall-rule': (rule, { self, scope, emitted }) =>
    new ComputeFirewall(scope, `firewall-${namesIn(self).at(-1)}`, {
      ...argumentsOf(rule),
      network: selfLink(rule.network, emitted),
      sourceRanges: sourceRangesOf(rule, emitted),
      targetTags: [...rule.targetTags],
      allow: [{ protocol: rule.protocol, ports: rule.ports?.slice() }],
    }),
};
