// Derived names. A change to any of them replaces resources in every live network.
import { createHash } from 'node:crypto';
import { FORMATS } from '../../core/formats';
import { isSecondaryRange } from '../../layout/clouds';
import type { Tier } from '../../layout/types';

const LIMIT = 63;

/** How every self link starts. */
export const COMPUTE_API = 'https://www.googleapis.com/compute/v1/';

const NAME = FORMATS['gce-name'];

/** `LABEL-CLUSTER`, or the cluster alone. A hash is added wherever two inputs could otherwise give one name. */
export function deriveName(clusterName: string, label?: string): string {
  const plain = label === undefined ? clusterName : `${label}-${clusterName}`;
  if (NAME.pattern.test(plain) && !label?.includes('-')) return plain;
  const hash = createHash('sha256')
    .update(`${label ?? ''}/${clusterName}`)
    .digest('hex')
    .slice(0, 8);
  const stem = plain
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^(?![a-z])/, 'n');
  return `${stem.slice(0, LIMIT - hash.length - 1).replace(/-$/, '')}-${hash}`;
}

/** The name of a resource that has had to be replaced. See `generationOf`. */
export function nameOfGeneration(name: string, generation?: number): string {
  return generation === undefined ? name : deriveName(`${name}.${generation}`);
}

/** `LABEL-CLUSTER` as kOps spells it: dots become hyphens, and a name that is too long ends in a hash of the cluster's. */
export function kopsName(clusterName: string, label: string): string {
  const cluster = clusterName.replaceAll('.', '-');
  const name = `${label}-${cluster}`;
  const fitted = name.length > LIMIT ? `${name.slice(0, LIMIT - 7)}-${kopsHash(cluster)}` : name;
  return NAME.pattern.test(fitted) && label.length <= LIMIT - 11 ? fitted : deriveName(clusterName, label);
}

/** `CLUSTER-LABEL`, or the cluster alone, as kOps spells its network and its network tags. */
export function kopsPrefixed(clusterName: string, label?: string): string {
  const cluster = clusterName.replaceAll('.', '-');
  const suffix = label === undefined ? '' : `-${label}`;
  const room = LIMIT - suffix.length;
  const name = (cluster.length > room ? `${cluster.slice(0, room - 7)}-${kopsHash(cluster)}` : cluster) + suffix;
  return NAME.pattern.test(name) ? name : deriveName(clusterName, label);
}

/** The network tag that kOps gives the VMs of a role, such as `node`. */
export function kopsRoleTag(clusterName: string, role: string): string {
  return kopsPrefixed(clusterName, `k8s-io-role-${role}`);
}

/** Whether `kops delete cluster` would take a subnet or a router of this name for the cluster's own. */
export function isKopsName(clusterName: string, name: string): boolean {
  const cluster = clusterName.replaceAll('.', '-');
  return name.endsWith(`-${cluster}`) || name.includes(kopsHash(cluster));
}

/** The label that `kopsName` makes this name from, if there is one. */
export function kopsLabelIn(clusterName: string, name: string): string | undefined {
  const words = name.split('-');
  return words
    .map((_, index) => words.slice(0, index + 1).join('-'))
    .find((label) => kopsName(clusterName, label) === name);
}

/** A secondary range's name need only be unique in its subnet, so it can follow kOps. */
export function subnetName(clusterName: string, { name, type }: Pick<Tier, 'name' | 'type'>): string {
  return isSecondaryRange('gce', type) ? kopsName(clusterName, name) : deriveName(clusterName, name);
}

const MARKER = 'Managed by cdk-cluster-network for cluster ';

/** The description that tells a later look-up which cluster a network or a subnet belongs to. */
export function markerOf(clusterName: string): string {
  return MARKER + clusterName;
}

export function ownerIn(description: string | undefined): string | undefined {
  return description?.startsWith(MARKER) ? description.slice(MARKER.length) : undefined;
}

/** The first six base32hex digits of FNV-1a. */
function kopsHash(text: string): string {
  const hash = Buffer.from(text).reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 2).toString(32).padStart(6, '0');
}
