// The changes to a network that the judge does not follow, such as a transit gateway's own routes.
import { consumerKind, subnetsOf } from '../resources/consumers';
import type { Resource } from '../resources/resource';
import * as types from '../resources/types';
import { normal } from '../resources/value';
import { type Change, type Edit, resourceOf } from './deploy';

/** The types whose effects are followed, but for those of `UNFOLLOWED_FIELD`. */
const FOLLOWED = [
  types.VPC,
  types.VPC_RANGE,
  types.SUBNET,
  types.ROUTE_TABLE,
  types.ROUTE,
  types.TABLE_ASSOCIATION,
  types.MAIN_TABLE_ASSOCIATION,
  types.INTERNET_GATEWAY,
  types.EGRESS_ONLY_GATEWAY,
  types.GATEWAY_ATTACHMENT,
  types.ENDPOINT_ASSOCIATION,
  types.ACL,
  types.ACL_RULE,
  types.ACL_ASSOCIATION,
  types.PEERING,
  types.GCE_NETWORK,
  types.GCE_SUBNET,
  types.GCE_ROUTE,
  types.GCE_NAT,
  types.GCE_PEERING,
  types.GCE_PRIVATE_SERVICES,
];
const UNFOLLOWED_FIELD =
  /^(stacktype|enabledns\w+|policy(document)?|\w*securitygroup(id)?s|publiclyaccessible|propagatingvgws|(im|ex)port\w+routes\w*)$/;
/** Most new resources take nothing away, but these can. */
const RESTRICTS = /block_?public_?access|dhcp_?options_?association|firewall_?policy|transit_?gateway_?route$/i;

export function unfollowed({ changes }: Edit): Resource[] {
  return changes.filter(isUnfollowed).map(resourceOf);
}

function isUnfollowed(change: Change): boolean {
  const { action, before, after, fields } = change;
  const resource = resourceOf(change);
  const isConsumer = consumerKind(resource) !== undefined;
  if (action === 'forget' || !(isConsumer || types.isNetworkType(resource.type))) return false;
  if (!before) return RESTRICTS.test(resource.type) || !resource.props.get('deny').absent;
  const losesSubnets = types.isA(after, types.LOAD_BALANCER) && subnetsOf(after!).length < subnetsOf(before).length;
  const isFollowed = isConsumer || types.isA(before, ...FOLLOWED);
  return !isFollowed || losesSubnets || fields.some((field) => UNFOLLOWED_FIELD.test(normal(field)));
}
