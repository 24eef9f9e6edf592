// What networks that reach each other must agree on, on either cloud: no address may mean two things.
import { Cidr } from '../core/cidr';
import { type Finding, refuse, warning } from '../core/findings';
import { CARRIER_RANGE } from '../layout/clouds';
import { FreeSpace } from '../layout/free-space';
import type { Pool } from '../layout/pool';

export interface PoolOptions {
  /**
   * Gives the network a range that no other in its lock file has, in place of `cidr`. It cannot go with `lockFile: false`.
   * @default - the network states its `cidr`
   */
  readonly pool?: Pool;
}

/** Ranges that only Kubernetes knows. Nothing is made from them: they are checked against what the network reaches. */
export interface ClusterRanges {
  /**
   * The cluster's Service range, if it is no tier.
   * @default - on AWS, the range that EKS picks
   * @format ipv4-range
   */
  readonly serviceCidr?: string;
  /**
   * The pod range of an overlay network.
   * @default - none
   * @format ipv4-range
   */
  readonly podCidr?: string;
}

/** Some ranges, and what a message calls them. */
export interface NamedRanges {
  readonly name: string;
  readonly ranges: readonly string[];
}

export function firstOverlap(a: readonly string[], b: readonly string[]): [string, string] | undefined {
  for (const one of a) {
    const other = b.find((each) => Cidr.tryParse(each)?.overlaps(Cidr.parse(one)));
    if (other) return [one, other];
  }
  return undefined;
}

/** Both clouds refuse a peer that overlaps the network. One that overlaps another peer could not be told from it. */
export function checkPeer(self: NamedRanges, peers: readonly NamedRanges[], peer: NamedRanges): void {
  if (peers.some(({ name }) => name === peer.name))
    refuse('duplicate', `${self.name} and ${peer.name} are peers already`, 'one peerWith connects them both ways');
  for (const other of [self, ...peers]) {
    const [own, theirs] = firstOverlap(other.ranges, peer.ranges) ?? [];
    if (!own || !theirs) continue;
    refuse(
      'peers-overlap',
      `${self.name} cannot peer with ${peer.name}: its range ${theirs} overlaps ${own} of ${other.name}${other === self ? '' : ', another peer'}`,
      adviceOnOverlap(theirs, [...other.ranges, ...peer.ranges]),
    );
  }
}

/** A pool gives a network only its first range. Pods usually have a further one, from the range that is kept for carriers. */
function adviceOnOverlap(range: string, used: readonly string[]): string {
  const block = Cidr.parse(range);
  const free = FreeSpace.of(
    CARRIER_RANGE,
    used.map((each) => Cidr.parse(each)),
  );
  const prefix = Math.min(block.prefix, 16);
  return CARRIER_RANGE.contains(block) && free.fits([{ prefix, count: 1 }])
    ? `peers can share no range, even one for pods. Give one of them ${free.take(prefix)} in place of the range that it has there`
    : 'give one of them another range. If that range is its cidr, a pool can choose it';
}

/** A client of an internal load balancer is admitted when the load balancer is made, so the peers must be known by then. */
export function checkNoEarlierBalancer(path: string | undefined): void {
  if (path)
    refuse(
      'invalid-order',
      `${path} has allowPeers, and would not admit this peer`,
      'call peerWith before you make it',
    );
}

export function clusterRangesOf({ serviceCidr, podCidr }: ClusterRanges): NamedRanges[] {
  return Object.entries({ serviceCidr, podCidr }).flatMap(([name, text]) =>
    text === undefined ? [] : { name, ranges: [text] },
  );
}

export function rangesOfPeers(peers: readonly NamedRanges[]): NamedRanges[] {
  return peers.map(({ name, ranges }) => ({ name: `the range of peer ${name}`, ranges }));
}

export function reservedRanges(ranges: readonly string[] = []): NamedRanges {
  return { name: 'which is reserved', ranges };
}

/** Warns of each of `local` that keeps pods from reaching one of `reached`. */
export function hiddenRanges(local: readonly NamedRanges[], reached: readonly NamedRanges[]): Finding[] {
  return local.flatMap(({ name, ranges }) => {
    const hidden = reached.find((each) => firstOverlap(ranges, each.ranges));
    if (!hidden) return [];
    const [own, theirs] = firstOverlap(ranges, hidden.ranges)!;
    return warning(
      'hidden-range',
      `${name} ${own} overlaps ${theirs}, ${hidden.name}, so traffic to those addresses never leaves`,
      'choose a range outside it',
    );
  });
}
