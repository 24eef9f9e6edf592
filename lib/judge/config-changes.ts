// What Terraform does to get from one configuration to another.
import { mapRecord } from '../core/collections';
import { isRecord } from '../core/source';
import { subnetsOf } from '../resources/consumers';
import { type Resource, USER_OF_SUBNETS } from '../resources/resource';
import { Resources } from '../resources/resources';
import { GCE_BACKEND_SERVICE, GCE_SUBNET, isA, LOAD_BALANCER, SUBNET } from '../resources/types';
import { Unknown, Value } from '../resources/value';
import { compareAll, type Pair } from './comparison';
import type { Deploy } from './deploy';
import { isChangedInPlace, isListed, isNetworkPart, kindOf } from './kinds';
import { liveArguments } from './live-arguments';
import { spelling } from './sameness';

const NAMED = 'name name_prefix';
const ON_GKE = 'name project location';

/**
 * The arguments that replace what only stands in a network. These types have too many to list those that do not. One with a
 * dot is in a block whose other arguments change in place.
 */
export const CONSUMERS: Readonly<Record<string, string | undefined>> = {
  aws_eks_cluster: 'name role_arn',
  aws_eks_node_group:
    'cluster_name node_group_name node_group_name_prefix subnet_ids node_role_arn ami_type capacity_type disk_size ' +
    'instance_types remote_access',
  aws_eks_fargate_profile: 'cluster_name fargate_profile_name subnet_ids pod_execution_role_arn selector',
  aws_autoscaling_group: NAMED,
  aws_instance: 'subnet_id availability_zone private_ip ami key_name network_interface associate_public_ip_address',
  aws_network_interface: 'subnet_id',
  aws_efs_mount_target: 'subnet_id file_system_id ip_address',
  aws_db_subnet_group: NAMED,
  aws_db_instance: 'availability_zone engine db_name username storage_encrypted kms_key_id',
  aws_rds_cluster: 'cluster_identifier db_subnet_group_name availability_zones engine database_name master_username',
  aws_elasticache_subnet_group: 'name',
  aws_elasticache_cluster: 'cluster_id subnet_group_name availability_zone engine',
  aws_elasticache_replication_group: 'replication_group_id subnet_group_name',
  aws_lambda_function: 'function_name package_type',
  aws_ecs_service: 'name cluster launch_type',
  google_container_cluster:
    `${ON_GKE} network subnetwork ip_allocation_policy.cluster_secondary_range_name ` +
    'ip_allocation_policy.services_secondary_range_name',
  google_container_node_pool: `${ON_GKE} name_prefix cluster network_config.pod_range`,
  google_compute_instance: 'name project zone boot_disk.source',
  [USER_OF_SUBNETS]: '',
};

/** What says how Terraform works, and nothing about the resource. */
const NOT_ARGUMENTS = '// depends_on provider provider_version provisioner connection count lifecycle';

export function configDeploy(before: readonly Resource[], after: readonly Resource[]): Deploy {
  const [old, next] = [before, after].map((side) => new Resources(side));
  const [wentLast, goesLast] = [old, next].map(createdBeforeDestroyed);
  return compareAll(
    before,
    after.map((each) => withLiveValues(each, old.at(each.address))),
    {
      engine: 'Terraform',
      comparable,
      replaces,
      triggers: (pair) => (isTriggered(pair) ? ['replace_triggered_by'] : []),
      replacement: ({ address }) => ({ deletesLast: goesLast.has(address) }),
      deletion: (resource) =>
        isOnlyForgotten(resource)
          ? { action: 'forget' }
          : { action: 'delete', deletesLast: wentLast.has(resource.address) },
    },
  );
}

/** For these, the provider's deletion leaves the cloud as it is. */
export function isOnlyForgotten({ type, props }: Resource): boolean {
  const isDefault = type.startsWith('aws_default_') && !props.get('force_destroy').flag(false);
  return isDefault || props.get('deletion_policy').text() === 'ABANDON';
}

/** The addresses of those with `create_before_destroy`, which Terraform passes on to all that they depend on. */
function createdBeforeDestroyed(resources: Resources): Set<string> {
  const found = new Set(
    resources.all.filter(({ props }) => props.get('lifecycle').get('create_before_destroy').flag(false)),
  );
  for (const each of found) for (const used of resources.mentionedIn(each.props, each)) found.add(used);
  return new Set([...found].map(({ address }) => address));
}

function withLiveValues(resource: Resource, old: Resource | undefined): Resource {
  const { type, props } = resource;
  if (!old || props.unknown || old.props.unknown) return resource;
  return { ...resource, props: new Value(liveArguments(type, old.props.raw, props.raw)) };
}

function comparable({ type }: Resource, field: string, value: Value | undefined): unknown {
  if (isListed(NOT_ARGUMENTS, field)) return undefined;
  const fallback = kindOf(type)?.defaults?.[field];
  const isLeftOut = !value || value.absent || (value.raw === false && fallback === undefined);
  return isLeftOut ? fallback : unordered(value.raw);
}

/** Nearly all of the providers' lists are sets, and a block may be written as a list of one. */
function unordered(raw: unknown): unknown {
  if (raw instanceof Unknown) return raw;
  if (!Array.isArray(raw)) return isRecord(raw) ? mapRecord(raw, unordered) : raw;
  if (raw.length === 1 && isRecord(raw[0]) && !(raw[0] instanceof Unknown)) return unordered(raw[0]);
  const entries = raw.map(unordered).map((entry) => ({ entry, text: spelling(entry) }));
  return entries.sort((a, b) => (a.text < b.text ? -1 : 1)).map(({ entry }) => entry);
}

function replaces(pair: Pair, field: string): boolean | undefined {
  const { type } = pair.after;
  const [from, to] = [pair.before, pair.after].map(({ props }) => props.get(field));
  // One that is left out is the provider's, which may be the same.
  if (['project', 'region'].includes(field) && (from.absent || to.absent)) return undefined;
  if (!isNetworkPart(type)) return replacesConsumer(pair, field);
  // Version 7 of the provider replaces it, and version 6 does not.
  if (isA(pair.after, GCE_BACKEND_SERVICE) && field === 'network') return undefined;

  if (isA(pair.after, SUBNET) && field === 'ipv6_cidr_block') return !from.absent;
  if (isA(pair.after, GCE_SUBNET) && field === 'ip_cidr_range')
    return !(from.cidr() && to.cidr()?.contains(from.cidr()!));
  if (isA(pair.after, LOAD_BALANCER) && pair.after.props.get('load_balancer_type').text() === 'network') {
    if (field === 'security_groups') return from.absent || to.absent;
    if (field === 'subnet_mapping' && isOnlyRemapped(pair)) return false;
    if (field === 'subnets' || field === 'subnet_mapping') return !onlyGainsZones(pair);
  }
  return !isChangedInPlace(type, field);
}

function replacesConsumer({ before, after, same }: Pair, field: string): boolean | undefined {
  const listed = CONSUMERS[after.type];
  const differs = (path: string): boolean => {
    const [from, to] = [before, after].map(({ props }) => props.all(path).map(({ raw }) => raw));
    // The provider keeps the live value of one that is no longer stated.
    return to.length > 0 && same(from, to) === false;
  };
  const inner = listed?.split(' ').filter((path) => path.startsWith(`${field}.`));
  return inner && (isListed(listed, field) || inner.some(differs));
}

/** With as many mappings as before, the provider plans an update, which AWS refuses. A new name makes it a replacement. */
function isOnlyRemapped({ before, after }: Pair): boolean {
  const [old, next] = [before, after].map(
    ({ props }) => `${props.all('subnet_mapping').length} ${props.get('name', 'name_prefix').text()}`,
  );
  return old === next;
}

/** The provider replaces a network load balancer for any other change of its subnets or its addresses. */
function onlyGainsZones({ before, after, same }: Pair): boolean {
  const [old, next] = [before, after].map((each) => {
    const mappings = each.props.all('subnet_mapping');
    return mappings.length > 0
      ? mappings.map(({ raw }) => raw)
      : subnetsOf(each).map(({ raw }) => ({ subnet_id: raw }));
  });
  return old.every((place) => next.some((each) => same(place, each)));
}

/** A trigger names a resource, or one of its attributes. One that is new to the configuration does not fire. */
function isTriggered({ after, same, changeAt }: Pair): boolean {
  return after.props.all('lifecycle.replace_triggered_by').some((trigger) => {
    const [type, name, attribute] = trigger.text()?.split('.') ?? [];
    const address = trigger.unknown?.target ?? `${after.stack} ${type}.${name}`;
    const change = changeAt(address);
    if (!change?.before || !change.after) return false;
    if (trigger.unknown) return change.action === 'replace';
    if (!attribute) return true;
    const [from, to] = [change.before, change.after].map(({ props }) => props.get(attribute));
    const isComputed = from.absent && to.absent && /^(id|arn|self_link)$/.test(attribute);
    return isComputed ? change.action === 'replace' : same(from.raw, to.raw) === false;
  });
}
