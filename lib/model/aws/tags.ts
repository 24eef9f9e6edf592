// The tags of a subnet. Kubernetes finds load balancer subnets by them, and a later look-up finds our subnets.
import { definedOnly, distinct, filterRecord, mapRecord } from '../../core/collections';
import { type Finding, type Path, refuseAt, warning, warningAt } from '../../core/findings';
import { checkEach, isToken, listOf, quote } from '../../core/input';
import { holdsNodes } from '../../layout/clouds';
import type { Adopted } from '../adoption';
import { textOf } from '../resources';
import { groupName, type LiveSubnet, originOf, subnetKind } from './live';
import type { LoadBalancerSubnets, NetworkSubnet } from './network';
import type { AwsResource, SubnetResource, TagMap } from './resources';

export const ROLE_TAGS = { internal: 'kubernetes.io/role/internal-elb', external: 'kubernetes.io/role/elb' } as const;
/** Names a subnet's group, for the CDK's look-up. */
export const GROUP_TAG = 'aws-cdk:subnet-name';
/** Takes its place with `cdkTags: false`, since our own look-up must still know our subnets. */
const PLAIN_GROUP_TAG = 'cluster-network:subnet-group';
export const CLUSTER_TAG_PREFIX = 'kubernetes.io/cluster/';
/** Its value is the cluster's name. The cloud controller still reads it, and kOps puts it on what it makes. */
export const LEGACY_CLUSTER_TAG = 'KubernetesCluster';
/**
 * Hides a subnet from both Kubernetes load balancer controllers. They skip a subnet that is tagged only for another
 * cluster, but would use one with no tag.
 */
export const IDLE_TAG = `${CLUSTER_TAG_PREFIX}no-nodes-in-this-zone`;

/** The Service annotation that names a load balancer's subnets, whatever their tags. */
export const SUBNETS_ANNOTATION = 'service.beta.kubernetes.io/aws-load-balancer-subnets';

export const KARPENTER_TAG = 'karpenter.sh/discovery';
const TAG_LIMIT = 50;
const TAG_KEY_LIMIT = 128;

export interface TagOptions {
  readonly clusterName: string;
  readonly nodeZones: readonly string[];
  readonly clusterTag: boolean;
  readonly karpenterDiscovery: boolean;
  readonly cdkTags?: boolean;
  /** Tells this construct's subnets from all others in a later look-up. */
  readonly marker: string;
  /** Further tags for subnets in node zones, by name. */
  readonly subnetTags?: Readonly<Record<string, TagMap>>;
}

/** The keys of the tags that we set subnet by subnet. */
export const DISCOVERY_TAG =
  /^(aws-cdk:|cluster-network:|kubernetes\.io\/(role|cluster)\/|karpenter\.sh\/discovery$|KubernetesCluster$)/;

export function groupOf<T>(tags: Readonly<Record<string, T>>): T | undefined {
  return tags[GROUP_TAG] ?? tags[PLAIN_GROUP_TAG];
}

/** Marks a resource as the cluster's to use. With the legacy tag alone, `kops delete cluster` would delete it. */
export function sharedWith(clusterName: string): TagMap {
  return { [LEGACY_CLUSTER_TAG]: clusterName, [CLUSTER_TAG_PREFIX + clusterName]: 'shared' };
}

/** Whether a tag says that the resource is to be deleted with its cluster. */
export function isOwnerTag(key: string, value: unknown): boolean {
  return key.startsWith(CLUSTER_TAG_PREFIX) && value === 'owned';
}

/** An adopted resource outlives its cluster, so each tag that says otherwise becomes `shared`. */
export function withoutOwners(adopted: Adopted): Adopted {
  const shared = <T>(tags?: Readonly<Record<string, T>>): Record<string, T | string> | undefined =>
    tags && mapRecord(tags, (value, key) => (isOwnerTag(key, value) ? 'shared' : value));
  const identities = mapRecord(adopted.identities, (identity) =>
    definedOnly({ ...identity, tags: shared(identity.tags), discoveryTags: shared(identity.discoveryTags) }),
  );
  return { ...adopted, identities };
}

/** `adopted` has those of an adopted subnet. They stay, since others rely on them, unless its zone is idle. */
export function subnetTags(
  subnet: NetworkSubnet,
  loadBalancerSubnets: LoadBalancerSubnets,
  { clusterName, nodeZones, clusterTag, karpenterDiscovery, cdkTags = true, marker, subnetTags: further }: TagOptions,
  adopted: TagMap = {},
): Pick<SubnetResource, 'tags' | 'forbiddenTags'> {
  const group = groupName(subnet.tier, marker);
  const forLookups: TagMap = cdkTags
    ? { [GROUP_TAG]: group, 'aws-cdk:subnet-type': subnetKind(subnet) }
    : { [PLAIN_GROUP_TAG]: group };
  const found = filterRecord(adopted, (_, key) => cdkTags || !key.startsWith('aws-cdk:'));
  const clusterKey = CLUSTER_TAG_PREFIX + clusterName;
  if (!nodeZones.includes(subnet.zone)) {
    const forbiddenTags = [...Object.values(ROLE_TAGS), clusterKey, LEGACY_CLUSTER_TAG];
    const stay = filterRecord(found, (_, key) => !forbiddenTags.includes(key) && key !== KARPENTER_TAG);
    return { tags: { [IDLE_TAG]: 'shared', ...forLookups, ...stay }, forbiddenTags };
  }
  const roles = (['internal', 'external'] as const).filter((scheme) => loadBalancerSubnets[scheme].includes(subnet));
  const tags = {
    ...Object.fromEntries(roles.map((scheme) => [ROLE_TAGS[scheme], '1'])),
    ...(clusterTag && { [clusterKey]: 'shared' }),
    ...(karpenterDiscovery && holdsNodes(subnet) && { [KARPENTER_TAG]: clusterName }),
    ...(further && Object.hasOwn(further, subnet.name) && further[subnet.name]),
    ...forLookups,
    ...found,
  };
  return { tags, forbiddenTags: Object.values(ROLE_TAGS).filter((key) => !(key in tags)) };
}

/**
 * What a new subnet takes from the adopted ones of its tier: their subnet group, so that `Vpc.fromLookup` finds them together,
 * and Karpenter's tag if they all have the same.
 */
export function inheritedTags(foundInTier: readonly TagMap[]): TagMap {
  const forKarpenter = distinct(foundInTier.map((tags) => tags[KARPENTER_TAG]));
  return definedOnly({
    [GROUP_TAG]: foundInTier.find((tags) => tags[GROUP_TAG])?.[GROUP_TAG],
    [KARPENTER_TAG]: forKarpenter.length === 1 ? forKarpenter[0] : undefined,
  }) as TagMap;
}

export function checkClusterTag({ clusterName, clusterTag }: Pick<TagOptions, 'clusterName' | 'clusterTag'>): void {
  if (!clusterTag || CLUSTER_TAG_PREFIX.length + clusterName.length <= TAG_KEY_LIMIT) return;
  const fault = `"${clusterName}" is too long for the cluster tag, whose key AWS limits to ${TAG_KEY_LIMIT} characters`;
  refuseAt(['clusterName'], 'invalid-value', fault, 'shorten it, or set clusterTag: false');
}

/** The user's tags go on every resource, so they must not include a key that differs from subnet to subnet. */
export function checkTagKeys(path: Path, tags: TagMap = {}): void {
  checkEach(Object.keys(tags), (key) => {
    if (/^(aws:|aws-cdk:|cluster-network:subnet-group$|kubernetes\.io\/(role|cluster)\/)/.test(key))
      refuseAt(
        [...path, key],
        'invalid-tag',
        'is set subnet by subnet, or kept by AWS',
        'remove it. For the cluster tag, set clusterTag: true',
      );
    if (key === '' || key.length > TAG_KEY_LIMIT)
      refuseAt([...path, key], 'invalid-tag', `has a key of ${key.length} characters`, `use 1 to ${TAG_KEY_LIMIT}`);
  });
}

/** A subnet has the most tags: the user's, ours, and its name. */
export function checkTagCount(
  resources: Readonly<Record<string, AwsResource>>,
  { tags }: { readonly tags?: TagMap },
): void {
  for (const subnet of Object.values(resources)) {
    if (subnet.kind !== 'subnet') continue;
    const count = Object.keys({ Name: '', ...tags, ...subnet.tags }).length;
    if (count > TAG_LIMIT)
      refuseAt(
        ['tags'],
        'limit',
        `would give subnet ${subnet.name} ${count} tags with ours, and AWS allows ${TAG_LIMIT}`,
        `remove ${count - TAG_LIMIT} of yours`,
      );
  }
}

/** EC2 takes any character in a tag, but load balancers, IAM roles and log groups do not. */
export function checkPlainTags(tags: Readonly<Record<string, string>> = {}, resource: string): void {
  for (const [key, value] of Object.entries(tags)) {
    const [refused] = [key, value].flatMap((text) =>
      isToken(text) ? [] : (/[^\p{L}\p{Z}\p{N}_.:/=+@-]/u.exec(text) ?? []),
    );
    if (refused) {
      refuseAt(
        ['tags', key],
        'invalid-tag',
        `${quote(value)} has ${quote(refused)}, which AWS refuses on ${resource}`,
        'use only letters, digits, spaces and _ . : / = + - @',
      );
    }
  }
}

/** The AWS CLI command that adds the tags, for a message. */
function tagCommand(ids: readonly string[], tags: Readonly<Record<string, string>>): string {
  const pairs = Object.entries(tags).map(([key, value]) => `Key=${key},Value=${value}`);
  return `aws ec2 create-tags --resources ${ids.join(' ')} --tags ${pairs.join(' ')}`;
}

/** Warns of subnets in idle zones that we cannot tag. `pinnedIds` are the subnets that a Service should use. */
export function visibleIdleZones(
  others: readonly LiveSubnet[],
  nodeZones: readonly string[],
  clusterName: string,
  pinnedIds: readonly string[],
): Finding[] {
  const isHidden = ({ tagKeys = [] }: LiveSubnet): boolean =>
    tagKeys.some((key) => key.startsWith(CLUSTER_TAG_PREFIX)) && !tagKeys.includes(CLUSTER_TAG_PREFIX + clusterName);
  const idle = others.filter((subnet) => !nodeZones.includes(subnet.zone) && !isHidden(subnet));
  if (idle.length === 0) return [];
  // The tags of another of our networks are its stack's to set.
  const ids = idle.filter((subnet) => !originOf(subnet)).map(({ id }) => id);
  const hiding = [
    'If no other cluster relies on finding them untagged, hide them:',
    `  ${tagCommand(ids, { [IDLE_TAG]: 'shared' })}`,
    `  aws ec2 delete-tags --resources ${ids.join(' ')} --tags Key=kubernetes.io/cluster/${clusterName}`,
    'Or pin each Service:',
  ];
  const zones = [...new Set(idle.map(({ zone }) => zone))].sort();
  return [
    warning(
      'idle-zones-visible',
      `there are no nodes in ${listOf(zones)}, but Kubernetes may put load balancers in the subnets there, which are not ours to tag`,
      [...(ids.length > 0 ? hiding : ['Pin each Service:']), `  ${SUBNETS_ANNOTATION}: ${pinnedIds.join(',')}`].join(
        '\n',
      ),
    ),
  ];
}

/** Where the look-up cannot read tags, this is said of every looked-up subnet that this library did not make. */
export function missingTags(balancers: LoadBalancerSubnets, clusterName: string): Finding[] {
  const clusterKey = CLUSTER_TAG_PREFIX + clusterName;
  const commands = (['internal', 'external'] as const).flatMap((scheme) => {
    // A subnet with no cluster tag serves every cluster.
    const isFound = (keys: readonly string[]): boolean =>
      keys.includes(ROLE_TAGS[scheme]) &&
      (keys.includes(clusterKey) || !keys.some((key) => key.startsWith(CLUSTER_TAG_PREFIX)));
    const ids = balancers[scheme]
      .filter(({ existing }) => !existing?.ours && !isFound(existing?.tagKeys ?? []))
      .map(({ id }) => id!);
    const tags = { [ROLE_TAGS[scheme]]: '1', [clusterKey]: 'shared' };
    return ids.length > 0 ? tagCommand(ids, tags) : [];
  });
  if (commands.length === 0) return [];
  const seen = Object.values(balancers)
    .flat()
    .some(({ existing }) => existing?.tagKeys);
  return [
    warning(
      'subnet-tags',
      `Kubernetes finds load balancer subnets by tags, which ${seen ? 'these subnets lack' : 'the look-up cannot read'}`,
      [seen ? 'Add them, and refresh the look-up:' : 'If these subnets lack them, run:', ...commands].join('\n  '),
    ),
  ];
}

/** The user's tags go on every subnet, so Karpenter's would reach the public ones too. */
export function karpenterInPublicSubnets(
  subnets: readonly NetworkSubnet[],
  resources: Readonly<Record<string, AwsResource>>,
  tags: TagMap = {},
): Finding[] {
  if (!Object.hasOwn(tags, KARPENTER_TAG)) return [];
  const bare = subnets.filter((subnet) => {
    const resource = resources[textOf(subnet.link)];
    return subnetKind(subnet) === 'Public' && resource?.kind === 'subnet' && !resource.mapPublicIpOnLaunch;
  });
  const fault = `goes on ${listOf(bare.map(({ name }) => name))} too, where the nodes that Karpenter starts get no public address, and never join`;
  const fix = 'remove it, and set karpenterDiscovery: true, which tags only the subnets for nodes';
  return bare.length > 0 ? [warningAt(['tags', KARPENTER_TAG], 'karpenter-in-public-subnet', fault, fix)] : [];
}
