// A cloud refuses to delete what is still in use.
import { groupBy } from '../core/collections';
import { networkKey, regionOf } from '../reach/gce-ranges';
import { consumerKind, findSubnets, placerOf, subnetsOf } from '../resources/consumers';
import { listNames, nameOf, type Resource } from '../resources/resource';
import {
  GATEWAY_ATTACHMENT,
  GCE_FORWARDING_RULE,
  GCE_NETWORK,
  GCE_PEERING,
  GCE_SUBNET,
  INTERNET_GATEWAY,
  isA,
  isNetworkType,
  NAT_GATEWAY,
  SECURITY_GROUP,
  SUBNET,
  TARGET_GROUP,
  VPC_RANGE,
} from '../resources/types';
import { areComparable, zoneOf } from '../resources/zones';
import { type Consequence, type Outcome, warn } from './consequence';
import type { Edit } from './deploy';

const STOP_FIRST = 'First deploy a change that only stops using it, and then this one';
const MOVE_FIRST = 'First deploy a change that only moves it out of there, and then this one';

export function* inUse(edit: Edit): Iterable<Outcome> {
  const staying = edit.before.all.filter((each) => !edit.destroys(each));
  const inGroups = new Set(staying.map((each) => consumerKind(each)?.placedBy && placerOf(each, edit.before)));
  for (const user of staying) {
    if (consumerKind(user)) yield* leftInSubnets(user, inGroups.has(user), edit);
    yield* stillUsing(user, edit);
  }
  yield* detachedGateways(edit);
  for (const going of edit.before.ofType(...VPC_RANGE, ...GCE_SUBNET).filter((each) => edit.destroys(each)))
    for (const user of unlinkedUsers(going, edit).filter((each) => edit.keeps(each))) {
      const effect = `still uses ${nameOf(going)} as the deploy deletes it, and the cloud refuses that`;
      yield { ...warn('still-in-use', user, effect, edit.changedAmong([going])), severity: 'error', fix: STOP_FIRST };
    }
}

/** What needs a resource, and does not name it: the subnets in a VPC's range, and the proxies in a proxy-only subnet. */
function unlinkedUsers(going: Resource, edit: Edit): Resource[] {
  const { before } = edit;
  if (isA(going, VPC_RANGE)) {
    const vpcOf = (each: Resource): string | undefined => before.keyOf(each.props.get('vpc_id'), each);
    const range = going.props.get('cidr_block').cidr();
    return before.ofType(...SUBNET).filter((subnet) => {
      const cidr = subnet.props.get('cidr_block').cidr();
      return cidr && range?.contains(cidr) && vpcOf(subnet) === vpcOf(going);
    });
  }
  if (going.props.get('role').text() !== 'ACTIVE') return [];
  const isBeside = (each: Resource): boolean =>
    networkKey(each, before) === networkKey(going, before) && regionOf(each) === regionOf(going);
  const hasSuccessor = before
    .ofType(...GCE_SUBNET)
    .some((each) => each.props.get('role').text() === 'BACKUP' && isBeside(each) && edit.keeps(each));
  return before
    .ofType(...GCE_FORWARDING_RULE)
    .filter((rule) => !hasSuccessor && rule.props.get('load_balancing_scheme').text() === 'INTERNAL_MANAGED')
    .filter(isBeside);
}

/** AWS does not detach an internet gateway while its VPC has public addresses, as a NAT gateway does. */
function* detachedGateways(edit: Edit): Iterable<Consequence> {
  const { before, after } = edit;
  const vpcOf = (resource: Resource | undefined): string | undefined =>
    resource && before.keyOf(resource.props.get('vpc_id'), resource);
  const isDetached = (each: Resource): boolean =>
    edit.destroys(each) || edit.changeOf(each)?.fields.includes('InternetGatewayId') === true;
  const staying = before.ofType(...NAT_GATEWAY).filter((nat) => !edit.destroys(nat) && after.at(nat.address));
  const natsIn = groupBy(
    staying.filter(({ props }) => !props.get('allocation_id').absent),
    (nat) => vpcOf(findSubnets(nat, before)[0]),
  );
  for (const attachment of before.ofType(...GATEWAY_ATTACHMENT, ...INTERNET_GATEWAY).filter(isDetached)) {
    const vpc = attachment.props.get('vpn_gateway_id').absent ? vpcOf(attachment) : undefined;
    if (!vpc || !natsIn.has(vpc)) continue;
    yield {
      id: 'still-in-use',
      severity: 'error',
      subject: attachment,
      effect: `cannot be taken off its VPC, which AWS refuses while that has the public address of ${listNames(natsIn.get(vpc)!)}`,
      causes: edit.changedAmong([attachment]),
      fix: 'Keep it, or remove whatever has a public address first',
    };
  }
}

/** `hasMembers` is for a subnet group: whether a database here is in it. */
function* leftInSubnets(consumer: Resource, hasMembers: boolean, edit: Edit): Iterable<Outcome> {
  const { isList, noun } = consumerKind(consumer)!;
  const placer = placerOf(consumer, edit.before);
  if (!placer || (isList && hasMembers)) return;
  const own = findSubnets(consumer, edit.before);
  const next = edit.after.at(placer.address);
  const kept = next ? findSubnets(next, edit.after) : [];
  // AWS does not move a database or a cache, so a subnet that only leaves its group is refused too.
  const isFixed = consumerKind(placer)?.isList;
  const isDropped = (subnet: Resource): boolean =>
    isFixed === true && next !== undefined && kept.every((each) => each && each.address !== subnet.address);
  const going = own.filter((subnet) => subnet && (edit.destroys(subnet) || isDropped(subnet))) as Resource[];
  const zone = isFixed && !consumer.props.get('multi_az').flag(false) ? zoneOf(consumer) : undefined;
  const isElsewhere = (subnet: Resource): boolean => areComparable([zone, zoneOf(subnet)]) && zone !== zoneOf(subnet);
  const subnets = going.filter((subnet) => !isElsewhere(subnet));
  if (subnets.length === 0) return;

  const causes = edit.changedAmong([...subnets, placer]);
  const common = { subject: consumer, causes, topic: 'subnets', fix: MOVE_FIRST };
  const names = listNames(subnets);
  const usesEveryZone = consumer.props.get('multi_az').flag(false) && own.length <= 2;
  if (
    isList ||
    (isFixed && !areComparable([zone, zoneOf(subnets[0])]) && going.length < own.length && !usesEveryZone)
  ) {
    yield { id: 'still-in-use', about: consumer, reason: 'nothing says which of its subnets are in use', causes };
    const effect = `loses ${names}, and the deploy fails if ${isList ? 'one of its databases' : 'it'} runs there`;
    yield { ...common, id: 'subnet-removed', severity: 'warning', effect, fix: undefined };
  } else if (isFixed) {
    const fix =
      'Keep that subnet, and add new ones beside it. To leave a subnet, first move what runs there to another zone';
    yield {
      ...common,
      id: 'still-in-use',
      severity: 'error',
      effect: `is a ${noun} that stays in ${names}, which it would lose`,
      fix,
    };
  } else if (subnets.every((subnet) => leavesInTime(placer, subnet, edit))) {
    yield {
      ...common,
      id: 'consumer-replaced',
      severity: 'warning',
      effect: `has to move out of ${names}`,
      fix: undefined,
    };
  } else {
    const reason =
      next && hasMoved(placer, next, edit)
        ? 'Terraform deletes a resource before it updates those that use it'
        : undefined;
    yield {
      ...common,
      id: 'still-in-use',
      severity: 'error',
      effect: `is still in ${names} as the deploy deletes ${subnets.length > 1 ? 'them' : 'it'}, and the cloud refuses that`,
      reason,
    };
  }
}

function hasMoved(before: Resource, after: Resource, edit: Edit): boolean {
  const ids = (resource: Resource): unknown[] => subnetsOf(resource).map((each) => each.text());
  const isSpeltOut = ids(before).every((id) => id !== undefined && ids(after).includes(id));
  return edit.changeOf(before)?.action === 'change' && !isSpeltOut;
}

/** Whether `user` is updated to let go of `used` before that is deleted. */
function leavesInTime(user: Resource, used: Resource, edit: Edit): boolean {
  const change = edit.changeOf(used)!;
  const next = edit.changeOf(user)?.action === 'change' && edit.after.at(user.address);
  if (!next || !change.deletesLast) return false;
  const id = used.props.get('id').text();
  return !subnetsOf(next).some((value) => id !== undefined && value.text() === id);
}

/** Google refuses to delete anything that another resource names. AWS refuses a listener's target group, and a security group that has members. */
function keepsFromDeletion(user: Resource, used: Resource): boolean {
  const kind = consumerKind(user);
  if (user.type.startsWith('google_'))
    return isNetworkType(user.type) && !isA(user, GCE_PEERING) && !(kind && isA(used, GCE_SUBNET));
  return (isA(used, TARGET_GROUP) && /listener/i.test(user.type)) || (isA(used, SECURITY_GROUP) && kind !== undefined);
}

function* stillUsing(user: Resource, edit: Edit): Iterable<Consequence> {
  if (!isNetworkType(user.type) && !consumerKind(user)) return;
  const network = edit.before.find(user.props.get('network'), user, ...GCE_NETWORK);
  for (const used of new Set([...edit.usedBy(user), ...(network ? [network] : [])])) {
    if (!edit.destroys(used) || !keepsFromDeletion(user, used) || leavesInTime(user, used, edit)) continue;
    const mayReorder = edit.changeOf(used)!.action === 'replace' && edit.changeOf(user) !== undefined;
    yield {
      id: 'still-in-use',
      severity: 'error',
      subject: user,
      effect: `still uses ${nameOf(used)} as the deploy deletes it, and the cloud refuses that`,
      causes: edit.changedAmong([used]),
      fix: mayReorder ? 'Give that create_before_destroy and a new name' : STOP_FIRST,
    };
  }
}
