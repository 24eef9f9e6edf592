// The model of a network that makes no subnets: one of subnets that exist, or a placeholder that awaits a look-up.
import { groupBy } from '../../core/collections';
import { layoutOfExisting } from '../../layout/existing-layout';
import { defaultTiers } from '../../layout/tiers';
import type { Subnet, Tier } from '../../layout/types';
import { Choices } from '../choices';
import { listedLayout } from './listed-subnets';
import { type LiveVpc, originOf } from './live';
import { chooseMultiZoneSubnets } from './multi-zone';
import type { NetworkModel, NetworkSubnet } from './network';
import type { LookupNetworkOptions, NetworkOptions } from './options';
import { ofOtherNetworks, unknownIdleZones } from './own-subnets';
import { chooseLoadBalancerSubnets, coverageFindings } from './subnet-selection';
import { missingTags, visibleIdleZones } from './tags';
import { existingVpc, unknownRanges } from './vpc';

/** The zones that the user names. If they are zone IDs, the look-up must find the ID of each subnet's zone too. */
export function statedZones({ nodeZones = [], controlPlaneZones = [], subnets = {} }: LookupNetworkOptions): string[] {
  return [nodeZones, controlPlaneZones, Object.values(subnets).flatMap(({ zone }) => zone ?? [])].flat();
}

/** A network of exactly the listed subnets. `live` is undefined until the look-up is answered. */
export function planLookedUpNetwork(options: LookupNetworkOptions, live: LiveVpc | undefined): NetworkModel {
  const { clusterName, subnetIds, controlPlaneZones } = options;
  if (!live) {
    const awaited = subnetIds.map((id): Subnet => {
      const type = options.subnets?.[id]?.type ?? 'private';
      return { name: id, tier: type, type, id };
    });
    return placeholderNetwork(clusterName, statedZones(options), [], awaited);
  }

  const layout = listedLayout(options, live);
  const { nodeZones } = layout;
  const subnets = layout.subnets.map((subnet): NetworkSubnet => {
    const found = live.subnets.find((each) => each.id === subnet.id)!;
    const { id, zone, zoneName, cidr, routeTableId, tagKeys } = found;
    const ours = originOf(found) !== undefined;
    return { ...subnet, zone, link: id, routeTable: routeTableId, existing: { zoneName, cidr, tagKeys, ours } };
  });
  const withIpv4 = subnets.filter(({ cidr }) => cidr !== undefined);
  const selections = chooseSubnets(withIpv4, nodeZones, controlPlaneZones);
  const vpc = existingVpc(live, options.secondaryCidrs);
  const pinnedIds = selections.loadBalancerSubnets.internal.map(({ id }) => id!);
  return {
    ...NO_RESOURCES,
    ...selections,
    clusterName,
    layout,
    vpc,
    pending: false,
    nodeZones,
    subnets,
    findings: [
      ...coverageFindings(subnets, nodeZones),
      ...visibleIdleZones(ofOtherNetworks(live.subnets, subnetIds), nodeZones, clusterName, pinnedIds),
      ...missingTags(selections.loadBalancerSubnets, clusterName),
      ...(options.nodeZones || options.nodeSubnetIds ? [] : unknownIdleZones(subnets, nodeZones)),
      ...unknownRanges(vpc, withIpv4),
    ],
  };
}

/** Stands in for a network of new subnets until its zones or its VPC have been looked up. */
export function planPendingNetwork({ clusterName, zones, tiers }: NetworkOptions): NetworkModel {
  const awaited = (tiers ?? defaultTiers(false)).flatMap(({ name, type, zones: own = zones }) =>
    own.map((zone) => ({ name: `${name}-${zone}`, tier: name, type, zone })),
  );
  return placeholderNetwork(clusterName, zones, tiers ?? [], awaited);
}

const NO_RESOURCES = { resources: {}, choices: {}, subnetsWithoutEgress: [] };

/**
 * The CDK CLI runs the app once to learn what to look up, and an error in that run would prevent the look-up. So the
 * placeholder has every type of subnet, in two zones or more. Its layout lists the `awaited` subnets, with no ranges.
 */
function placeholderNetwork(
  clusterName: string,
  knownZones: readonly string[],
  statedTiers: readonly Tier[],
  awaited: readonly Subnet[],
): NetworkModel {
  const zones = [...new Set([...knownZones, 'dummy1a', 'dummy1b'])];
  const usualTiers = (['private', 'utility', 'isolated'] as const).map((type): Tier => ({ name: type, type }));
  const subnets = [...groupBy([...statedTiers, ...usualTiers], ({ name }) => name).values()]
    .flatMap(([{ name, type }]) => zones.map((zone) => ({ name: `${name}-${zone}`, tier: name, type, zone })))
    .map((subnet, index): NetworkSubnet => {
      const serial = String(index).padStart(8, '0');
      const existing = { zoneName: subnet.zone, cidr: `10.0.${index % 256}.0/24` };
      return { ...subnet, link: `subnet-${serial}`, routeTable: `rtb-${serial}`, existing };
    });
  return {
    ...NO_RESOURCES,
    ...chooseSubnets(subnets, zones),
    clusterName,
    layout: layoutOfExisting('aws', {}, awaited),
    vpc: { link: 'vpc-00000000', ranges: ['10.0.0.0/16'] },
    pending: true,
    nodeZones: zones,
    subnets,
    findings: [],
  };
}

function chooseSubnets(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  controlPlaneZones?: readonly string[],
): Pick<NetworkModel, 'loadBalancerSubnets' | 'multiZoneSubnets'> {
  // There is no lock to keep a choice, so sort: listing the subnets in another order must not move a load balancer.
  const sorted = subnets.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  return {
    loadBalancerSubnets: chooseLoadBalancerSubnets(sorted, nodeZones, new Choices()),
    multiZoneSubnets: chooseMultiZoneSubnets(sorted, nodeZones, controlPlaneZones, new Choices()),
  };
}
