import type { Construct } from 'constructs';
import { isZoneId } from '../core/zones';
import { subnetsAnnotation } from '../kubernetes/aws-settings';
import { layoutOfExisting } from '../layout/existing-layout';
import { NetworkLayout } from '../layout/network-layout';
import type { Subnet, Tier } from '../layout/types';
import { coverageFindings } from '../model/aws/discovery';
import { checkListed, listedLayout, missingTags } from '../model/aws/listed-subnets';
import { visibleIdleZones } from '../model/aws/live';
import type { Report } from '../synth/framework';
import { ExistingVpc } from './existing-vpc';
import { lookUpVpc, lookUpVpcOf } from './lookup';
import { type NetworkState, referringState } from './network-state';
import type { ClusterNetworkLookupProps } from './props';

/** A network of exactly the listed subnets. */
export function lookUpNetwork(scope: Construct, props: ClusterNetworkLookupProps, report: Report): NetworkState {
  checkListed(props);
  const { clusterName, subnetIds, nodeZones = [], controlPlaneZones = [] } = props;
  const statedZones = [
    nodeZones,
    controlPlaneZones,
    Object.values(props.subnets ?? {}).flatMap(({ zone }) => zone ?? []),
  ].flat();
  const vpcId = props.vpcId ?? lookUpVpcOf(scope, subnetIds);
  const live = vpcId === undefined ? undefined : lookUpVpc(scope, vpcId, statedZones.some(isZoneId));
  if (!live) {
    const awaited = subnetIds.map((id): Subnet => {
      const type = props.subnets?.[id]?.type ?? 'private';
      return { name: id, tier: type, type, id };
    });
    return placeholderNetwork(scope, props, statedZones, awaited);
  }

  const layout = NetworkLayout.of(listedLayout(props, live), props.waivers);
  const vpc = new ExistingVpc(scope, 'Vpc', {
    live,
    secondaryCidrs: props.secondaryCidrs,
    nodeZones: layout.nodeZones,
  });
  layout.subnets.forEach((subnet) => vpc.refer(subnet));
  const state = referringState(layout, vpc, props, false);

  const pin = subnetsAnnotation(state.loadBalancers.internal.map(({ id }) => id!));
  report([
    ...coverageFindings(layout.subnets, layout.nodeZones),
    ...visibleIdleZones(live.subnets, layout.nodeZones, clusterName, pin),
    missingTags(state.loadBalancers, clusterName),
  ]);
  return state;
}

/**
 * What stands in until the CLI has answered. It has every kind of subnet, in two zones or more, so that
 * nothing downstream throws before the look-up can happen.
 */
export function placeholderNetwork(
  scope: Construct,
  props: NetworkState['props'],
  statedZones: readonly string[],
  awaited: readonly Subnet[],
): NetworkState {
  const zones = [...new Set([...statedZones, 'dummy1a', 'dummy1b'])];
  const types = (['private', 'utility', 'isolated'] as const).map((type): Tier => ({ name: type, type }));
  const tiers = [...(Array.isArray(props.tiers) ? props.tiers : []), ...types];
  const vpc = new ExistingVpc(scope, 'Vpc', { nodeZones: zones });
  for (const { name, type } of tiers.filter(
    (tier, index) => tiers.findIndex((other) => other.name === tier.name) === index,
  )) {
    zones.forEach((zone) => vpc.refer({ name: `${name}-${zone}`, tier: name, type, zone }));
  }
  return referringState(NetworkLayout.of(layoutOfExisting('aws', {}, awaited)), vpc, props, true);
}
