// The load balancers that kOps makes on AWS, and the subnets that it gives them.
import { groupBy } from '../../core/collections';
import type { Field } from '../../core/yaml';
import type { KopsCluster, KopsSubnet } from './manifest';

type Listed = Pick<KopsSubnet, 'name' | 'type' | 'zone'>;

export interface KopsBalancer {
  readonly field: Field;
  readonly internal: boolean;
  /** The names of the subnets that the manifest gives it. Undefined for a bastion's, which has no such field. */
  readonly pinned?: readonly (string | undefined)[];
}

export function apiBalancer({ spec }: KopsCluster): KopsBalancer | undefined {
  const field = spec.get('api').get('loadBalancer');
  const pinned = field
    .get('subnets')
    .items()
    .map((entry) => entry.get('name').text());
  return field.value === undefined ? undefined : { field, internal: isInternal(field), pinned };
}

export function bastionBalancer({ networking, instanceGroups }: KopsCluster): KopsBalancer | undefined {
  const field = networking.get('topology').get('bastion').get('loadBalancer');
  const hasBastion = instanceGroups.some((group) => group.get('spec').get('role').text() === 'Bastion');
  return hasBastion ? { field, internal: isInternal(field) } : undefined;
}

function isInternal(field: Field): boolean {
  return field.get('type').text() === 'Internal';
}

/** The subnets that kOps picks for a load balancer that is given none: in each zone, a private one if it is internal, or else a public one. */
export function defaultSubnets<T extends Listed>(
  { groups }: KopsCluster,
  { internal }: KopsBalancer,
  listed: readonly T[],
): T[] {
  const ofControlPlane = groups
    .flatMap(({ controlPlane, subnets }) => (controlPlane ? subnets : []))
    .map(({ name }) => name);
  const score = ({ name, type }: T): number =>
    Number(ofControlPlane.includes(name)) + (type === 'Utility' ? 3 : type === 'DualStack' ? 2 : 0);
  const fitting = listed.filter(({ type }) => internal === (type === 'Private' || type === 'DualStack'));
  return [...groupBy(fitting, ({ zone }) => zone).values()].map(
    (inZone) => inZone.sort((a, b) => score(b) - score(a) || (a.name < b.name ? -1 : 1))[0],
  );
}
