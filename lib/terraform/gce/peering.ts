// Both sides of a peering go in the stack of the network that asks for it.
import { refuse } from '../../core/findings';
import { planPeering } from '../../model/gce/connections';
import { attributeOf } from '../emit';
import { fleetAround, type GceNetwork, rangesInFleet, withAllPeers } from './fleet';
import { addPart } from './network';

export function peer(own: GceNetwork, other: GceNetwork): void {
  if (fleetAround(own).includes(other))
    refuse(
      'invalid-value',
      `${own.scope.node.path} and ${other.scope.node.path} are in one network, so they need no peering`,
      'remove peerWith',
    );
  const [mine, theirs] = [own, other].map((network) => ({
    name: network.scope.node.path,
    ranges: rangesInFleet(network),
    selfLink: attributeOf(network.emitted, network.model.link, 'self_link'),
  }));
  // Networks in two projects can have one name.
  const keyOf = ({ model: { networkName, settings } }: GceNetwork): string =>
    own.model.networkName === other.model.networkName ? `${networkName}-${settings.clusterName}` : networkName;
  const parts = [
    planPeering(withAllPeers(own), mine, { ...theirs, key: keyOf(other) }),
    planPeering(withAllPeers(other), theirs, { ...mine, key: keyOf(own) }),
  ];
  const scope = own.framework.childOf(own.scope, `peering-${keyOf(other)}`);
  addPart(own, scope, parts[0]);
  addPart(other, own.framework.childOf(scope, 'peer'), parts[1]);
}
