// What joins a GCE network to others: peerings, and the ranges that Google's own networks use in it.
import { refuse } from '../../core/findings';
import type { Subnet } from '../../layout/types';
import { checkNoEarlierBalancer, checkPeer, type NamedRanges } from '../connections';
import { firstName } from '../first-names';
import type { History } from '../history';
import { refTo, ResourceList } from '../resources';
import { REFRESH, SERVICES_PEERING } from './live';
import { deriveName } from './names';
import type { GcePart, NetworkModel, SubnetHost } from './network';
import type { GceResource } from './resources';

/** The other network, as one side of a peering knows it. */
export interface Peer extends NamedRanges {
  /** Tells it from the network's other peers, in keys and names. */
  readonly key: string;
  readonly selfLink: string;
}

/** One network's side of a peering. GCE exchanges the routes of subnets by itself. */
export function planPeering(network: NetworkModel, self: NamedRanges, peer: Peer): GcePart {
  checkNoEarlierBalancer(network.admitsPeers);
  checkPeer(self, network.peers ?? [], peer);
  const resources = new ResourceList<GceResource>();
  const name = deriveName(`${network.networkName}-to-${peer.key}`);
  // Google takes one peering operation at a time. The provider orders peerings, but not the connection to private services.
  const connection = refTo('services-connection');
  const dependsOn = connection.ref in network.resources ? [connection] : undefined;
  resources.add([peer.key], { kind: 'peering', name, network: network.link, peerNetwork: peer.selfLink, dependsOn });
  const peers = [{ name: peer.name, ranges: peer.ranges }];
  return { peers, resources: resources.byKey, subnets: [], firewallRules: [], choices: {}, findings: [] };
}

/** Reserves each range for private services access. A network has one connection to those, which must list all its ranges. */
export function addPrivateServices(
  resources: ResourceList<GceResource>,
  host: SubnetHost,
  layout: readonly Subnet[],
  { locked, deployed, adopted }: History,
): void {
  const own = layout.filter(({ type }) => type === 'private-services');
  if (own.length === 0) return;
  if (host.sharedNetwork?.hasPrivateServices) {
    refuse(
      'duplicate',
      `tier "${own[0].tier}" would be a second connection to private services in network "${host.networkName}", and GCE allows one`,
      'remove it, since the first serves every region',
    );
  }
  const { link: network, settings, live } = host;
  if (live?.peerings.includes(SERVICES_PEERING) && !live.serviceRanges && !deployed?.['services-connection'])
    refuse(
      'duplicate',
      `network "${live.name}" is connected to private services already, and the cached look-up does not say with which ranges`,
      `for tier "${own[0].tier}" to join them, ${REFRESH}`,
    );
  const ranges = own.map(({ name, tier, cidr }) =>
    resources.add([name], {
      kind: 'services-range',
      name,
      tier: firstName(tier, locked?.choices),
      cidr: cidr!,
      project: settings.hostProject,
      network,
    }),
  );
  const ours = [...own, ...(locked?.subnets ?? []), ...(locked?.retired ?? [])].map(({ name }) => name);
  const found =
    live?.serviceRanges?.map(({ name }) => name) ?? adopted?.identities['services-connection']?.ranges ?? [];
  const others = found.filter((name) => !ours.includes(name));
  resources.add([], {
    kind: 'services-connection',
    network,
    ranges: [...ranges, ...others],
    isJoined: others.length > 0 || undefined,
  });
}
