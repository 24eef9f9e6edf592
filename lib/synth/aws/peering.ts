// Plans both sides of a peering between two networks of one app. Each engine says where they go.
import { refuse } from '../../core/findings';
import { checkKeys } from '../../core/input';
import { type PeeringOptions, planPeering } from '../../model/aws/connections';
import type { AwsPart } from '../../model/aws/network';
import type { Link } from '../../model/resources';
import type { Scope } from '../scope';
import type { AwsNetworkState } from './network-state';

export interface PeeringSite {
  /** The peer's, where it differs or may differ from the network's own. */
  readonly region?: string;
  readonly ownerId?: string;
  addOwn(part: AwsPart & { connection: Link<'peering'> }): { scope: Scope; connectionId: string };
  /** `scope` is that of the first side. */
  addTheirs(part: AwsPart, scope: Scope): void;
}

/** What `own` knows a peer by. It is where the peer first was, so that `lock move` of the peer replaces nothing. */
export function peerKey({ claim: own }: AwsNetworkState, { claim: { origin } }: AwsNetworkState): string {
  return [...(origin.stack === own.origin.stack ? [] : [origin.stack]), origin.path].join('-').replace(/[^\w-]/g, '-');
}

export function addPeering(
  own: AwsNetworkState,
  other: AwsNetworkState,
  options: PeeringOptions = {},
  site: PeeringSite,
): void {
  const { tiers, peerTiers } = checkKeys("peerWith's options", options, ['tiers', 'peerTiers']);
  const [ownName, otherName] = [own, other].map(({ scope }) => scope.node.path);
  if (own === other) refuse('invalid-value', `${ownName} cannot peer with itself; give peerWith another network`);
  if (own.model.pending || other.model.pending) return;

  const { region, ownerId } = site;
  const peer = { key: peerKey(own, other), name: otherName, ranges: other.model.vpc.ranges };
  const first = planPeering(own.model, ownName, { ...peer, tiers, vpcId: other.ids.vpcId, region, ownerId });
  const { scope, connectionId } = site.addOwn({ ...first, tags: own.props.tags });
  const back = { key: peerKey(other, own), name: ownName, ranges: own.model.vpc.ranges };
  const accepts = own.framework.engine === 'Terraform';
  site.addTheirs(planPeering(other.model, otherName, { ...back, tiers: peerTiers, connectionId, accepts }), scope);
}
