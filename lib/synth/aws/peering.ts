// Plans both sides of a peering between two networks of one app. Each engine says where they go.
import { refuse, refuseAt } from '../../core/findings';
import { checkProps } from '../../core/props';
import { type PeeringOptions, planPeering } from '../../model/aws/connections';
import type { AwsPart } from '../../model/aws/network';
import type { Link } from '../../model/resources';
import type { Scope } from '../scope';
import SHAPES from '../shapes.json';
import type { AwsNetwork } from './network';

export interface PeeringPlaces {
  /** The peer's, where it differs or may differ from the network's own. */
  readonly region?: string;
  readonly ownerId?: string;
  /** The ID of the peer's VPC, if a plain reference to it will not do. */
  vpcId?(): string;
  addOwn(part: AwsPart & { connection: Link<'peering'> }): { scope: Scope; connectionId: string };
  /** `scope` is that of the first side. */
  addTheirs(part: AwsPart, scope: Scope): void;
}

/** What `own` knows a peer by. It is where the peer first was, so that `lock move` of the peer replaces nothing. */
export function peerKey({ entry: own }: AwsNetwork, { entry: { origin } }: AwsNetwork): string {
  return [...(origin.stack === own.origin.stack ? [] : [origin.stack]), origin.path].join('-').replace(/[^\w-]/g, '-');
}

export function checkPeeringOptions(options: PeeringOptions): PeeringOptions {
  return checkProps<PeeringOptions>(SHAPES.PeeringOptions, options);
}

export function addPeering(
  own: AwsNetwork,
  other: AwsNetwork,
  options: PeeringOptions = {},
  places: PeeringPlaces,
): void {
  const { tiers, peerTiers, peerCidrs } = checkPeeringOptions(options);
  if (peerCidrs)
    refuseAt(
      ['peerCidrs'],
      'invalid-value',
      'are only for a plain IVpc, since a ClusterNetwork knows its ranges',
      'remove them',
    );
  const [ownName, otherName] = [own, other].map(({ scope }) => scope.node.path);
  if (own === other) refuse('invalid-value', `${ownName} cannot peer with itself`, 'give peerWith another network');
  if (own.model.pending || other.model.pending) return;

  const { region, ownerId } = places;
  const peer = { key: peerKey(own, other), name: otherName, ranges: other.model.vpc.ranges };
  const first = planPeering(own.model, ownName, {
    ...peer,
    tiers,
    vpcId: places.vpcId?.() ?? other.ids.vpcId,
    region,
    ownerId,
  });
  const { scope, connectionId } = places.addOwn({ ...first, tags: own.props.tags });
  const back = { key: peerKey(other, own), name: ownName, ranges: own.model.vpc.ranges };
  const accepts = own.framework.engine === 'Terraform';
  places.addTheirs(planPeering(other.model, otherName, { ...back, tiers: peerTiers, connectionId, accepts }), scope);
}
