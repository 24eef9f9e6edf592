// A fleet is the clusters of one app that are in one GCE network.
import { refuse } from '../../core/findings';
import { allRanges, type NetworkModel, type NetworkSubnet, type SharedNetwork } from '../../model/gce/network';
import type { Settings } from '../../model/gce/settings';
import { appState } from '../../synth/app-state';
import type { Network } from '../../synth/network';
import type { Scope } from '../../synth/scope';
import { attributeOf } from '../emit';
import type { Element, TerraformFramework } from '../framework';
import type { NewNetworkProps } from './props';

/** One cluster's network, with what it has emitted so far. */
export interface GceNetwork extends Network<NetworkModel, Record<string, Element>> {
  readonly framework: TerraformFramework;
  readonly props: Partial<NewNetworkProps>;
}

/** By `PROJECT/NETWORK`. The first of each list makes the network, if any does. */
const fleets = appState('gce-fleets', () => new Map<string, GceNetwork[]>());

export function fleetOf(scope: Scope, hostProject: string, networkName: string): GceNetwork[] {
  const [all, key] = [fleets(scope), `${hostProject}/${networkName}`];
  if (!all.has(key)) all.set(key, []);
  return all.get(key)!;
}

export function fleetAround({ scope, model }: GceNetwork): GceNetwork[] {
  return fleetOf(scope, model.settings.hostProject, model.networkName);
}

/** The ranges of every cluster in the network. */
export function rangesInFleet(network: GceNetwork): string[] {
  return fleetAround(network).flatMap(rangesOfCluster);
}

function rangesOfCluster({ model }: GceNetwork): string[] {
  return allRanges(model).flatMap(({ cidr }) => cidr ?? []);
}

/** The proxy-only subnet that this cluster makes, or holds the room for. */
export function proxySubnetOf({ model: { subnets, utility } }: GceNetwork): NetworkSubnet | undefined {
  return subnets.find(({ type }) => type === 'proxy') ?? utility?.spareProxySubnet?.subnet;
}

/** The cluster that has the region's proxy-only subnet, or holds the room for it. */
export function proxyOwnerIn(fleet: readonly GceNetwork[], region: string): GceNetwork | undefined {
  return fleet.find((member) => member.model.settings.region === region && proxySubnetOf(member));
}

/** What a further cluster needs to know of the network that `host` is in. */
export function sharedNetworkOf(host: GceNetwork, { hostProject, region, clusterName }: Settings): SharedNetwork {
  const { model, scope, emitted } = host;
  const fleet = fleetAround(host);
  if (model.settings.hostProject !== hostProject) {
    refuse(
      'invalid-value',
      `the network of ${scope.node.path} is in project ${model.settings.hostProject}, and this cluster's is ${hostProject}`,
      'give the same project, or for a Shared VPC, give that one as hostProject',
    );
  }
  const namesake = fleet.find((member) => member.model.settings.clusterName === clusterName);
  if (namesake) {
    refuse(
      'duplicate',
      `cluster "${clusterName}" is in this network already, at ${namesake.scope.node.path}, and the names of its resources come from ` +
        'that',
      `give this one another clusterName, such as "${clusterName}-${region}"`,
    );
  }
  const proxyOwner = proxyOwnerIn(fleet, region);
  return {
    name: model.networkName,
    selfLink: attributeOf(emitted, model.link, 'self_link'),
    proxySubnet: proxyOwner && proxySubnetOf(proxyOwner),
    hasPrivateServices: fleet.some((member) => 'services-connection' in member.model.resources),
    members: fleet.map((member) => ({ name: member.scope.node.path, ranges: rangesOfCluster(member) })),
    peers: fleet.flatMap((member) => member.model.peers ?? []),
  };
}

/** A peering is the whole network's, whichever of its clusters made it. */
export function withAllPeers(network: GceNetwork): NetworkModel {
  const models = fleetAround(network).map(({ model }) => model);
  const peers = new Map(models.flatMap((model) => model.peers ?? []).map((peer) => [peer.name, peer]));
  return {
    ...network.model,
    peers: [...peers.values()],
    admitsPeers: models.find((model) => model.admitsPeers)?.admitsPeers,
  };
}
