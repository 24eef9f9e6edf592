// How many network interfaces an EC2 instance has, and so how many addresses the VPC CNI takes for it.
import { refuseAt } from '../core/findings';
import { quote } from '../core/input';
import type { InterfaceLimits } from './types';

export interface Instance extends InterfaceLimits {
  readonly name: string;
}

type Sizes = readonly (readonly [sizes: RegExp, interfaces: number, addressesPerInterface: number])[];

/** In these families the limits follow from the size alone. */
const FAMILIES: readonly (readonly [family: RegExp, sizes: Sizes])[] = [
  [
    /^(?!m5zn)[cmr]([5-7][a-z]*(-flex)?|8gd?)$/,
    [
      [/^medium$/, 2, 4],
      [/^large$/, 3, 10],
      [/^2?xlarge$/, 4, 15],
      [/^(4|8|9|12)xlarge$/, 8, 30],
      [/^((16|18|24|32|48)xlarge|metal(-\d+xl)?)$/, 15, 50],
    ],
  ],
  [
    /^t(3a?|4g)$/,
    [
      [/^(nano|micro)$/, 2, 2],
      [/^small$/, 3, 4],
      [/^medium$/, 3, 6],
      [/^large$/, 3, 12],
      [/^2?xlarge$/, 4, 15],
    ],
  ],
];

/** Members of those families that have other limits. */
const EXCEPTIONS = /^(t3a\.small|[cmr]6id?n\.(32xlarge|metal))$/;

const USUAL_TYPES = ['m5.large', 'm5.xlarge', 'm5.4xlarge', 'm5.16xlarge'];
/** The VPC CNI and kube-proxy run on every node, and use its own address. */
const HOST_PODS = 2;
export const KUBELET_MAX_PODS = 110;

export function instanceOfType(type: string | InterfaceLimits): Instance {
  if (typeof type === 'object') {
    return { name: `${type.interfaces} interfaces of ${type.addressesPerInterface} addresses`, ...type };
  }
  const [, family = '', size] = (!EXCEPTIONS.test(type) && /^([^.]+)\.([^.]+)$/.exec(type)) || [];
  const [, interfaces, addressesPerInterface] =
    FAMILIES.find(([pattern]) => pattern.test(family))?.[1].find(([pattern]) => pattern.test(size)) ??
    refuseAt(
      ['capacity', 'instanceType'],
      'invalid-value',
      `${quote(type)} is not one whose limits are built in, as "m5.xlarge" is`,
      'check its spelling, or in props give { interfaces, addressesPerInterface }, from: aws ec2 describe-instance-types --query InstanceTypes[].NetworkInfo --instance-types TYPE',
    );
  return { name: type, interfaces, addressesPerInterface };
}

/** The smallest usual type that can run this many pods. */
export function usualInstance(pods: number, hasPodSubnets: boolean): Instance {
  const types = USUAL_TYPES.map(instanceOfType);
  return types.find((type) => maxPodsOn(type, hasPodSubnets) >= pods) ?? types.at(-1)!;
}

/** An interface keeps one address for itself. With pod subnets, the node's first interface holds no pods. */
export function maxPodsOn({ interfaces, addressesPerInterface }: Instance, hasPodSubnets: boolean): number {
  return (interfaces - Number(hasPodSubnets)) * (addressesPerInterface - 1) + HOST_PODS;
}

/**
 * The addresses that a node takes beside its own. The CNI fills whole interfaces, and keeps one spare until it has
 * addresses for the kubelet's most pods.
 */
export function addressesForPods(instance: Instance, pods: number, hasPodSubnets: boolean): number {
  const { interfaces, addressesPerInterface } = instance;
  const holding = (count: number): number => Math.ceil(count / (addressesPerInterface - 1));
  const attached = Math.min(
    holding(pods) + 1,
    holding(Math.max(pods, KUBELET_MAX_PODS)),
    interfaces - Number(hasPodSubnets),
  );
  return attached * addressesPerInterface - Number(!hasPodSubnets);
}
