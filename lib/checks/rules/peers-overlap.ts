import { overlapping } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { qualifiedName } from '../../resources/resource';
import { isComplete, isReadable, type Network, type Range } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

export const PEERS_OVERLAP: Rule = {
  id: 'peers-overlap',
  *check({ peerings, ranges }) {
    // A VPC has ranges of its own. A GCE network has only those of its subnets, and Google's are not passed to a peer.
    const routed = groupBy(
      ranges.filter(({ network, kind }) =>
        (network.cloud === 'aws' ? ['block'] : ['subnet', 'proxy', 'managed']).includes(kind),
      ),
      ({ network }) => network,
    );
    const rangesOf = (network: Network): Range[] => routed.get(network) ?? [];
    const peersOf = new Map<Network, Network[]>();

    for (const peering of peerings) {
      const [own, peer] = peering.networks;
      if (!own || !peer || own === peer) {
        yield unchecked(peering);
        continue;
      }
      // GCE also refuses a peer that overlaps another peer. AWS leaves that to the routes.
      const earlier = own.cloud === 'gce' ? (peersOf.get(own) ?? []).filter((each) => each !== peer) : [];
      peersOf.set(own, [...earlier, peer]);
      const all = [own, ...earlier, peer].flatMap(rangesOf);
      const pair = overlapping(all.filter(isReadable)).find(([a, b]) => (a.network === peer) !== (b.network === peer));
      if (pair) {
        const [theirs, other] = pair[0].network === peer ? pair : pair.toReversed();
        yield error(
          peering,
          `peers ${qualifiedName(own.at!)} with ${qualifiedName(peer.at!)}, whose range ${theirs.text} overlaps ${other.text} of ` +
            `${qualifiedName(other.at)}${other.network === own ? '' : ', in another peer'}`,
          'give one of them another range',
        );
      } else if (!all.every(isReadable) || !isComplete([...own.blocks, ...peer.blocks])) yield unchecked(peering);
    }
  },
};
