// The settings that cut traffic or let more in, though nothing is replaced. kinds.ts lists them.
import { hasPrivateDns, serviceOf } from '../reach/aws-endpoints';
import { addressesOf } from '../reach/gce-nats';
import type { Reach } from '../reach/reach';
import type { Resource } from '../resources/resource';
import { DEFAULT_GROUP_RESTRICTION, ENDPOINT, GCE_NAT, isA, SUBNET } from '../resources/types';
import type { Value } from '../resources/value';
import { type Consequence, warn } from './consequence';
import type { Change, Edit, Update } from './deploy';
import { kindOf, type Watch } from './kinds';

/** The settings that come from several properties. Each is undefined if it is unknown. */
const DERIVED: Readonly<Record<string, ((props: Value) => boolean | number | undefined) | undefined>> = {
  keeps_client_addresses(props) {
    const isDefault = props.get('target_type').text() !== 'ip' || /UDP/.test(props.get('protocol').text() ?? '');
    const attribute = props
      .all('target_group_attributes')
      .find((each) => each.get('key').text() === 'preserve_client_ip.enabled');
    return (attribute?.get('value') ?? props.get('preserve_client_ip')).flag(isDefault);
  },
  // A state has zero for a number that is not set.
  ports_per_vm: (props) =>
    props.get('enable_dynamic_port_allocation').flag(false)
      ? props.get('max_ports_per_vm').number(0) || 65_536
      : props.get('min_ports_per_vm').number(0) || 64,
  appliance_mode(props) {
    const [option, argument] = [props.get('options'), props].map((each) => each.get('appliance_mode_support'));
    const mode = (option.absent ? argument : option).text('disable');
    return mode === undefined ? undefined : mode === 'enable';
  },
  days_kept: (props) =>
    props.get('retention_in_days').number(0) === 0 ? Infinity : props.get('retention_in_days').number(),
  has_key: (props) => !props.get('kms_key_id').absent,
  has_backends: (props) => (props.get('backend').unknown ? undefined : !props.get('backend').absent),
};

export function* watched(edit: Edit, after: Reach): Iterable<Consequence> {
  // A public address is of no use in a subnet that has no route to an internet gateway.
  const closed = new Set(after.subnets.flatMap(({ subnet, isPublic }) => (isPublic === false ? subnet : [])));
  for (const update of edit.updates.filter(({ action }) => action === 'change')) {
    if (isA(update.after, SUBNET) && closed.has(update.after)) continue;
    for (const watch of kindOf(update.after.type)?.watches ?? [])
      if (!watch.usedBy || edit.usersOf(update.before).some((user) => isA(user, watch.usedBy!)))
        yield* compare(update, watch);
    if (isA(update.after, GCE_NAT)) yield* natAddresses(update, edit);
  }
  for (const change of edit.changes.filter(({ action }) => action === 'add')) yield* takeovers(change, edit);
}

function* compare(update: Update, { field, becomes, falls, id, effect }: Watch): Iterable<Consequence> {
  const fallback = kindOf(update.after.type)!.defaults?.[field] ?? 'false';
  const [from, to] = [update.before, update.after].map(({ props }) =>
    DERIVED[field] ? DERIVED[field](props)?.toString() : props.get(field).text(fallback),
  );
  if (from === undefined || to === undefined || from === to) return;
  if ((becomes !== undefined && to !== becomes) || (falls && Number(to) > Number(from))) return;
  const told = effect.replace(/\b(FROM|TO)\b/g, (word) => (word === 'FROM' ? from : to));
  yield { ...warn(id, update.after, told, [update]), topic: `${update.after.stack} ${field}` };
}

/** A further address cuts nothing, and one that the deploy deletes has a loss of its own. */
function* natAddresses(update: Update, edit: Edit): Iterable<Consequence> {
  const { before, after } = update;
  const [had, has] = [addressesOf(before), addressesOf(after)];
  const kept = has.map((each) => edit.after.keyOf(each, after) ?? each.unknown?.key);
  const lost = had.filter((each) => !kept.includes(edit.before.keyOf(each, before) ?? each.unknown?.key));
  if (had.length > 0 ? lost.every((each) => edit.destroys(edit.before.find(each, before))) : has.length === 0) return;
  const effect = 'changes its addresses, so open connections are cut, and allow lists need the new ones';
  yield warn('nat-removed', after, effect, [update]);
}

/** Most new resources take nothing away from a VPC that is in use, but these do. */
function* takeovers(change: Change, edit: Edit): Iterable<Consequence> {
  const added = change.after!;
  const isEks = isA(added, ENDPOINT) && serviceOf(added) === 'eks' && hasPrivateDns(added);
  const isRestriction = isA(added, DEFAULT_GROUP_RESTRICTION) && added.props.get('ingress').absent;
  if (!(isEks || isRestriction) || !isLive(added, edit)) return;
  const effect = isEks
    ? "has private DNS, which stops the cluster's OIDC host from resolving in the VPC"
    : "takes every rule out of the VPC's default security group, which cuts off whatever uses that group";
  yield warn('traffic-cut', added, effect, [change]);
}

/** Whether its VPC is there before the deploy. */
function isLive(resource: Resource, edit: Edit): boolean {
  const [vpc] = edit.after.mentionedIn(resource.props.get('vpc_id', 'default_security_group_id'), resource);
  return vpc ? edit.keeps(vpc) : edit.before.all.length > 0;
}
