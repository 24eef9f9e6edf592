// Updates that an engine plans, and that the cloud then refuses.
import { distinct } from '../core/collections';
import { listOf } from '../core/input';
import { listZones } from '../core/zones';
import { findSubnets, rangeNamesOf, subnetsOf } from '../resources/consumers';
import { nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import {
  EKS_CLUSTER,
  GCE_FORWARDING_RULE,
  GCE_SUBNET,
  GKE_CLUSTER,
  GKE_NODE_POOL,
  isA,
  LOAD_BALANCER,
  VPC,
} from '../resources/types';
import { areComparable, missingFrom, zoneOf } from '../resources/zones';
import type { Consequence, Outcome } from './consequence';
import type { Edit, Update } from './deploy';
import { lostRanges } from './removals';

const PICKED = 'one that AWS picks';

export function* refusals(edit: Edit): Iterable<Outcome> {
  for (const update of edit.updates) {
    const { before, after, action } = update;
    if (before.type !== after.type && edit.engine === 'CloudFormation')
      yield refused(
        update,
        `changes its type from ${before.type}, which CloudFormation refuses`,
        'Give it a new logical ID',
      );
    if (isA(after, VPC)) yield* otherPool(update);
    if (action !== 'change') continue;
    if (isA(after, EKS_CLUSTER)) yield* clusterZones(update, edit);
    if (isA(after, LOAD_BALANCER)) yield* [...swappedSubnets(update, edit), ...otherAddresses(update, edit)];
    if (isA(after, GCE_FORWARDING_RULE)) yield* proxyAccess(update);
    if (isA(after, GCE_SUBNET)) yield* gceRanges(update, edit);
  }
}

function refused(update: Update, effect: string, fix: string): Consequence {
  const id = isA(update.after, LOAD_BALANCER, GCE_FORWARDING_RULE) ? 'load-balancer-changed' : 'update-refused';
  return { id, severity: 'error', subject: update.after, effect, fix, causes: [update] };
}

function* clusterZones(update: Update, edit: Edit): Iterable<Outcome> {
  if (!update.fields.some((field) => /vpc_?config/i.test(field))) return;
  const [old, next] = [findSubnets(update.before, edit.before), findSubnets(update.after, edit.after)].map((subnets) =>
    subnets.map(zoneOf),
  );
  const known = next.filter((zone) => zone !== undefined);
  const gainsOne = areComparable([...old, ...known]) && missingFrom(old as string[], known).length > 0;
  if (!gainsOne && !areComparable([...old, ...next]))
    yield {
      id: 'eks-zones-changed',
      about: update.after,
      reason: 'the zones of its subnets are unknown',
      causes: [update],
    };
  else if (gainsOne || missingFrom(known, old as string[]).length > 0) {
    const [from, to] = [old as string[], known].map((zones) => listZones(distinct(zones).sort()));
    const effect = `would go from ${from} to ${to}, and EKS refuses to change a cluster's zones`;
    const fix = 'Give the cluster subnets in the zones that it has. Its nodes can be in any zone';
    yield { ...refused(update, effect, fix), id: 'eks-zones-changed' };
  }
}

/** A network load balancer can gain and lose zones, but within a zone AWS fixes its subnet. */
function* swappedSubnets(update: Update, edit: Edit): Iterable<Outcome> {
  if (update.after.props.get('type', 'load_balancer_type').text() !== 'network') return;
  const next = findSubnets(update.after, edit.after).filter((subnet) => subnet !== undefined);
  const zones = findSubnets(update.before, edit.before).flatMap((old) => {
    const successor = next.find((subnet) => zoneOf(old) !== undefined && zoneOf(subnet) === zoneOf(old));
    return successor && (successor.address !== old!.address || edit.creates(successor.address)) ? zoneOf(old)! : [];
  });
  if (zones.length === 0) return;
  const effect = `would get another subnet in ${listZones(zones.sort())}, which AWS refuses for a network load balancer`;
  yield refused(update, effect, 'Take the zone out in one deploy, and put it back with the new subnet in the next');
}

/** It fixes the private address in each zone too. */
function* otherAddresses(update: Update, edit: Edit): Iterable<Outcome> {
  if (update.after.props.get('type', 'load_balancer_type').text() !== 'network') return;
  const addressesOf = (balancer: Resource, resources: Resources): Map<string | undefined, string | undefined> => {
    const mappings = balancer.props.get('subnet_mappings', 'subnet_mapping').list();
    const addresses = mappings.map((each) => each.get('private_ipv4_address').text(PICKED));
    const places = subnetsOf(balancer).map((id) => zoneOf(resources.find(id, balancer)) ?? id.text());
    return new Map(places.map((place, index) => [place, mappings[index] ? addresses[index] : PICKED]));
  };
  const had = addressesOf(update.before, edit.before);
  const has = addressesOf(update.after, edit.after);
  for (const [place, from] of had) {
    const to = has.get(place);
    if (!place || !from || !to || from === to) continue;
    // Terraform's plans do not show an address that AWS picked.
    if (edit.engine === 'Terraform' && [from, to].includes(PICKED)) continue;
    yield refused(
      update,
      `would change its address in ${place} from ${from} to ${to}, which AWS refuses once it is deployed`,
      `Remove the load balancer in one deploy, and add it again in the next. Or give it a new ${edit.engine === 'Terraform' ? 'name' : 'logical ID'}, and addresses that are not in use`,
    );
  }
}

function* proxyAccess(update: Update): Iterable<Outcome> {
  const { props } = update.after;
  if (props.get('load_balancing_scheme').text() !== 'INTERNAL_MANAGED') return;
  if (!update.fields.includes('allow_global_access')) return;
  const effect = `would change its global access to ${props.get('allow_global_access').flag(false)}, which GCE refuses once it is deployed`;
  yield refused(update, effect, 'Give it another description too, which replaces it');
}

/** Nobody means to lose a VPC only to record its range in a pool. */
function* otherPool(update: Update): Iterable<Outcome> {
  if (update.action !== 'replace' || String(update.fields) !== 'ipv4_ipam_pool_id') return;
  if (!update.after.props.get('ipv4_netmask_length').absent) return;
  const [from, to] = [update.before, update.after].map(
    ({ props }) => props.get('ipv4_ipam_pool_id').text('none') ?? 'one that is known only at the deploy',
  );
  const fix = 'Undo the edit. A pool that imports discovered ranges records a live VPC by itself';
  const effect = `has an IPAM pool that changes from ${from} to ${to}, which replaces the VPC`;
  yield { ...refused(update, effect, fix), id: 'would-replace' };
}

function* gceRanges(update: Update, edit: Edit): Iterable<Outcome> {
  const { before, after } = update;
  if (/PROXY|LOAD_BALANCER/.test(after.props.get('purpose').text() ?? '') && update.fields.includes('ip_cidr_range'))
    yield refused(
      update,
      'is a proxy-only subnet, which Google cannot expand',
      'Add a larger one with the role BACKUP, and then make that ACTIVE',
    );

  const lost = lostRanges(update);
  const gained = lostRanges({ ...update, before: after, after: before });
  const [from, to] = [lost, gained].map((ranges) => listOf(ranges.map(({ cidr }) => cidr ?? 'one that is not shown')));
  if (lost.length > 0 && gained.length > 0)
    yield refused(
      update,
      `would lose the secondary range ${from} and gain ${to} in one request, which Google refuses`,
      'A range cannot be resized. Add a new one in one deploy, and remove the old one in another',
    );
  const staying = edit.before.ofType(...GKE_CLUSTER, ...GKE_NODE_POOL).filter((user) => !edit.destroys(user));
  for (const user of lost.length > 0 ? staying : []) {
    const used = lost.filter(({ secondary }) => rangeNamesOf(user).includes(secondary!.name!));
    if (used.length === 0 || !findSubnets(user, edit.before).includes(before)) continue;
    const names = listOf(used.map(({ secondary }) => `"${secondary!.name}"`));
    const effect = `uses the secondary range ${names} of ${nameOf(before)}, so Google refuses to remove it`;
    const fix = 'Keep the range, and add a new one beside it';
    yield { id: 'still-in-use', severity: 'error', subject: user, effect, fix, causes: [update] };
  }
}
