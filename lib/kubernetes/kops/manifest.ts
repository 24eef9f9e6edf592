// What a kOps Cluster and its InstanceGroups say about the network, in either API version.
import { type Finding, type Path, placing, refuse } from '../../core/findings';
import { checkText } from '../../core/formats';
import { checkChoice, checkEach, listOf, quote } from '../../core/input';
import { fieldsOf, type Source } from '../../core/source';
import { type Field, parseYaml } from '../../core/yaml';
import type { Cloud, PodNetworking } from '../../layout/types';

const VERSIONS = ['kops.k8s.io/v1alpha2', 'kops.k8s.io/v1alpha3', 'kops/v1alpha2'];
const SUBNET_TYPES = ['Public', 'Private', 'Utility', 'DualStack'] as const;
const DEFAULT_VPC = '172.20.0.0/16';
/** Stands in a message for a name that is given only on kOps's command line. */
const NO_NAME = 'CLUSTER';
const SUBNET_LIMIT = 1000;

export interface KopsSubnet {
  readonly name: string;
  readonly type: (typeof SUBNET_TYPES)[number];
  readonly id?: string;
  readonly zone?: string;
  readonly cidr?: string;
  /** kOps gives no IPv4 range to a private subnet that states only an IPv6 one. */
  readonly ipv6Only: boolean;
  readonly field: Field;
}

export interface KopsGroup {
  readonly controlPlane: boolean;
  /** The group's name, if Karpenter starts its nodes. */
  readonly karpenter?: string;
  readonly subnets: readonly KopsSubnet[];
  readonly field: Field;
}

export interface KopsCluster {
  readonly name: string;
  readonly cloud: Cloud;
  /** Whether it has the time of its creation, as it does when it comes out of kOps's state store. */
  readonly isFromStore: boolean;
  readonly spec: Field;
  /** The object that has `subnets` and `networkCIDR`: `spec` in v1alpha2, and `spec.networking` in v1alpha3. */
  readonly networking: Field;
  readonly podNetworking: PodNetworking;
  readonly subnets: readonly KopsSubnet[];
  /** The instance groups that can have nodes. */
  readonly groups: readonly KopsGroup[];
  /** Every instance group of the cluster, bastions and empty ones too. */
  readonly instanceGroups: readonly Field[];
  readonly findings: readonly Finding[];
}

/** The kOps objects among some documents, including those inside a list. */
export function kopsObjects(documents: readonly Field[]): Field[] {
  return documents.flatMap((document) => {
    if (Array.isArray(document.value)) return kopsObjects(document.items());
    const { apiVersion, items } = fieldsOf(document.value);
    if (Array.isArray(items)) return kopsObjects(document.get('items').items());
    return /^kops[./]/.test(String(apiVersion)) ? [document] : [];
  });
}

export function readCluster(sources: readonly Source[]): KopsCluster {
  const [cluster, other] = readClusters(kopsObjects(sources.flatMap(parseYaml)), sources);
  other?.spec.refuse(
    'invalid-manifest',
    `is of a second Cluster, "${other.name}", beside "${cluster.name}"`,
    'give one at a time',
  );
  return cluster;
}

export function readClusters(
  objects: readonly Field[],
  sources: readonly Pick<Source, 'file'>[],
  { nameIsOptional = false } = {},
): KopsCluster[] {
  const ofKind = (kind: string): Field[] => objects.filter((object) => object.get('kind').value === kind);
  const clusters = ofKind('Cluster');
  if (clusters.length === 0) {
    refuse(
      'invalid-manifest',
      `${listOf(sources.map(({ file }) => file))} has no kOps Cluster`,
      'give the output of `kops get all -o yaml`, or the Cluster beside its InstanceGroups',
    );
  }
  return clusters.map((cluster) =>
    describeCluster(cluster, ofKind('InstanceGroup'), clusters.length === 1, nameIsOptional),
  );
}

/** Runs a check on a field's text, so that a refusal has the file and the line. */
export function checked<T>(field: Field, check: (path: Path, text: string | undefined) => T): T {
  const text = field.text();
  return placing(
    (finding) => field.place(finding),
    () => check(field.keys, text),
  );
}

/** The subnets that nodes can be in. With no instance groups, all subnets count. */
export function nodeSubnets({ groups, subnets }: KopsCluster): readonly KopsSubnet[] {
  const used = new Set(groups.flatMap((group) => group.subnets));
  return used.size > 0 ? subnets.filter((subnet) => used.has(subnet)) : subnets;
}

/** The subnets of the nodes that Services send traffic to, which those of the control plane are not. */
export function workerSubnets(cluster: KopsCluster): readonly KopsSubnet[] {
  const groups = cluster.groups.filter(({ controlPlane }) => !controlPlane);
  return nodeSubnets(groups.length > 0 ? { ...cluster, groups } : cluster);
}

export function isVersion3({ spec, networking }: KopsCluster): boolean {
  return networking !== spec;
}

function describeCluster(
  object: Field,
  groups: readonly Field[],
  isOnlyCluster: boolean,
  nameIsOptional: boolean,
): KopsCluster {
  const version = checked(object.get('apiVersion'), (path, text) => checkChoice(path, text, VERSIONS));
  const stated = object.get('metadata').get('name');
  const isNameless = nameIsOptional && stated.text() === undefined;
  const name = isNameless ? NO_NAME : checked(stated, (path, text) => checkText(path, text, 'cluster-name'));
  const spec = object.get('spec');
  const cloud = cloudOf(spec.get('cloudProvider'));
  const networking = version.endsWith('3') ? spec.get('networking') : spec;
  const subnets = readSubnets(networking.get('subnets'));

  const label = (group: Field): Field => group.get('metadata').get('labels').get('kops.k8s.io/cluster');
  const ofOtherClusters = groups.filter((group) => !isNameless && (label(group).text() ?? name) !== name);
  const instanceGroups = groups.filter((group) => !ofOtherClusters.includes(group));
  return {
    name,
    cloud,
    isFromStore: object.get('metadata').get('creationTimestamp').value !== undefined,
    spec,
    networking,
    podNetworking: podNetworkingOf(cloud, spec.get('networking')),
    subnets,
    groups: checkEach(instanceGroups, (group) => readGroup(group, subnets)).flat(),
    instanceGroups,
    findings: (isOnlyCluster ? ofOtherClusters : []).map((group) =>
      label(group).place({
        id: 'other-cluster',
        severity: 'warning',
        fault: `is ${quote(label(group).value)}, so the group is left out`,
        fix: `if it is of "${name}", say so`,
      }),
    ),
  };
}

function cloudOf(field: Field): Cloud {
  const cloud = field.isMap() ? Object.keys(field.value as object)[0] : field.text();
  if (cloud === undefined) field.refuse('invalid-manifest', 'is missing', 'set it to aws or gce');
  if (cloud !== 'aws' && cloud !== 'gce')
    field.refuse('other-cloud', `is ${quote(cloud)}, and only aws and gce are supported`);
  return cloud;
}

function podNetworkingOf(cloud: Cloud, cni: Field): PodNetworking {
  if (cloud === 'gce')
    return ['gce', 'gcp', 'kindnet'].some((name) => cni.get(name).value !== undefined) ? 'alias' : 'overlay';
  if (cni.get('kubenet').value !== undefined) return 'kubenet';
  // v1alpha3 spells it in the first way, and v1alpha2 in the second.
  const amazon = cni.get('amazonVPC' in fieldsOf(cni.value) ? 'amazonVPC' : 'amazonvpc');
  if (amazon.value === undefined) return cni.get('cilium').get('ipam').value === 'eni' ? 'vpc-cni' : 'overlay';
  const prefixes = amazon
    .get('env')
    .items()
    .find((setting) => setting.get('name').value === 'ENABLE_PREFIX_DELEGATION');
  return prefixes?.get('value').text() === 'true' ? 'vpc-cni-prefix' : 'vpc-cni';
}

function readSubnets(list: Field): KopsSubnet[] {
  const fields = list.items();
  if (fields.length === 0)
    list.refuse('invalid-manifest', 'is missing or empty', 'list the subnets, each with a name and a type');
  if (fields.length > SUBNET_LIMIT)
    list.refuse('limit', `has ${fields.length} entries`, `the limit is ${SUBNET_LIMIT}`);
  const names = new Set<string>();
  return checkEach(fields, (field) => {
    const name = checked(field.get('name'), (path, text) => checkText(path, text, 'subnet-name'));
    if (names.has(name)) field.get('name').refuse('duplicate', `is "${name}", as an earlier subnet's is`, 'rename one');
    names.add(name);
    const type = checked(field.get('type'), (path, text) => checkChoice(path, text, SUBNET_TYPES));
    const [id, zone, cidr, ipv6] = ['id', 'zone', 'cidr', 'ipv6CIDR'].map((key) => field.get(key).text());
    return { name, type, id, zone, cidr, ipv6Only: type === 'Private' && !cidr && ipv6 !== undefined, field };
  });
}

function readGroup(field: Field, all: readonly KopsSubnet[]): KopsGroup[] {
  const spec = field.get('spec');
  const role = spec.get('role').text();
  const names = all.map(({ name }) => name);
  const listed = spec
    .get('subnets')
    .items()
    .map((entry) => all[names.indexOf(checked(entry, (path, text) => checkChoice(path, text, names)))]);
  if (role === 'Bastion' || spec.get('maxSize').text() === '0') return [];
  const subnets = listed.length > 0 ? listed : all.filter(({ type }) => type !== 'Utility');
  const karpenter = spec.get('manager').text() === 'Karpenter' ? field.get('metadata').get('name').text() : undefined;
  return [{ controlPlane: isControlPlane(role), karpenter, subnets, field }];
}

/** v1alpha2 has the first name, and v1alpha3 the second. */
export function isControlPlane(role: unknown): boolean {
  return role === 'Master' || role === 'ControlPlane';
}

/** The VPC's ranges, the primary first. For a VPC that exists, the primary's text is undefined unless the manifest states it. */
export function vpcRanges({ networking }: KopsCluster): [field: Field, text: string | undefined][] {
  const primary = networking.get('networkCIDR');
  const isInExistingVpc = networking.get('networkID').text() !== undefined;
  return [
    [primary, primary.text() ?? (isInExistingVpc ? undefined : DEFAULT_VPC)],
    ...networking
      .get('additionalNetworkCIDRs')
      .items()
      .map((field): [Field, string | undefined] => [field, field.text()]),
  ];
}

export function tagsSubnets({ spec, networking }: KopsCluster): boolean {
  return spec.get('DisableSubnetTags').value !== true && networking.get('tagSubnets').value !== false;
}
