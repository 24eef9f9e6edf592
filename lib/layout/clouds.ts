import { addressesIn, Cidr, prefixFor } from '../core/cidr';
import type { Cloud, PodNetworking, Subnet, TierType } from './types';

/** What the planner must know of a cloud. */
export interface CloudLimits {
  readonly title: string;
  /** The shortest and the longest prefix of a range. */
  readonly largest: number;
  readonly smallest: number;
  /** Addresses that the cloud keeps in each subnet. */
  readonly keptAddresses: number;
  readonly forbidden: readonly Cidr[];
  /** A range must lie inside one of these, or outside all of them. */
  readonly addressClasses: readonly Cidr[];
  /** Whether a subnet lies in one zone. Otherwise it spans its region. */
  readonly zonalSubnets: boolean;
  /** Whether the network has ranges of its own, which cannot be resized. Otherwise only its subnets have ranges. */
  readonly networkHasRanges: boolean;
  /** Whether a subnet's primary range can be widened in place. */
  readonly subnetsGrow: boolean;
  /** Whether the cloud knows a subnet by its name, so that a new name makes a new subnet. */
  readonly subnetsHaveNames: boolean;
  readonly tierTypes: readonly TierType[];
  /** The tier types that are further ranges of the node subnet, and not subnets of their own. */
  readonly secondaryRangeTypes: readonly TierType[];
  /** The default comes first. */
  readonly podNetworking: readonly PodNetworking[];
}

const blocks = (...texts: string[]): Cidr[] => texts.map((text) => Cidr.parse(text));

const UNROUTABLE = blocks('0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '224.0.0.0/4');
export const RFC_1918 = blocks('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16');
/** It is kept for carriers, and AWS can add a part of it to any VPC. */
export const CARRIER_RANGE = Cidr.parse('100.64.0.0/10');
/** Docker's default bridge. A container on it cannot reach a network that has this range too. */
export const DOCKER_BRIDGE = Cidr.parse('172.17.0.0/16');
/** Ranges that no internet host has. */
export const NON_PUBLIC = RFC_1918.concat(
  CARRIER_RANGE,
  blocks(
    '192.0.0.0/24',
    '192.0.2.0/24',
    '192.88.99.0/24',
    '198.18.0.0/15',
    '198.51.100.0/24',
    '203.0.113.0/24',
    '240.0.0.0/4',
  ),
);

/** Below this, an AWS subnet cannot keep the 8 free addresses that a load balancer needs. */
export const LOAD_BALANCER_PREFIX = 27;
export const CONTROL_PLANE_PREFIX = 28;
const SMALLEST_PREFIXES: Partial<Record<TierType, number>> = {
  proxy: 26,
  'private-services': 24,
  'control-plane': CONTROL_PLANE_PREFIX,
};

export const CLOUDS: Readonly<Record<Cloud, CloudLimits>> = {
  aws: {
    title: 'AWS',
    largest: 16,
    smallest: 28,
    keptAddresses: 5,
    forbidden: UNROUTABLE,
    addressClasses: [],
    zonalSubnets: true,
    networkHasRanges: true,
    subnetsGrow: false,
    subnetsHaveNames: false,
    tierTypes: ['private', 'public', 'utility', 'isolated', 'pods'],
    secondaryRangeTypes: [],
    podNetworking: ['vpc-cni', 'vpc-cni-prefix', 'overlay', 'kubenet'],
  },
  gce: {
    title: 'GCE',
    largest: 4,
    smallest: 29,
    keptAddresses: 4,
    forbidden: UNROUTABLE.concat(blocks('199.36.153.4/30', '199.36.153.8/30', '255.255.255.255/32')),
    addressClasses: NON_PUBLIC,
    zonalSubnets: false,
    networkHasRanges: false,
    subnetsGrow: true,
    subnetsHaveNames: true,
    tierTypes: [
      'private',
      'public',
      'utility',
      'isolated',
      'pods',
      'services',
      'proxy',
      'private-services',
      'control-plane',
    ],
    secondaryRangeTypes: ['pods', 'services'],
    podNetworking: ['alias', 'overlay'],
  },
};

export function holdsNodes({ type }: Pick<Subnet, 'type'>): boolean {
  return type === 'private' || type === 'public';
}

export function isSmallForLoadBalancers(cidr: Cidr | undefined): boolean {
  return cidr !== undefined && cidr.prefix > LOAD_BALANCER_PREFIX;
}

export function isSecondaryRange(cloud: Cloud, type: TierType): boolean {
  return CLOUDS[cloud].secondaryRangeTypes.includes(type);
}

/** Whether it is a range that one of Google's own networks uses, and so no subnet of ours. */
export function isForGoogle(type: TierType): boolean {
  return type === 'private-services' || type === 'control-plane';
}

export function smallestPrefix(cloud: Cloud, type?: TierType): number {
  return (type && SMALLEST_PREFIXES[type]) ?? CLOUDS[cloud].smallest;
}

function keptAddresses(cloud: Cloud, type: TierType): number {
  return isSecondaryRange(cloud, type) || isForGoogle(type) ? 0 : CLOUDS[cloud].keptAddresses;
}

export function usableAddresses(cloud: Cloud, type: TierType, prefix: number): number {
  return addressesIn(prefix) - keptAddresses(cloud, type);
}

export function prefixForHosts(cloud: Cloud, type: TierType, hosts: number): number {
  return Math.min(prefixFor(hosts + keptAddresses(cloud, type)), smallestPrefix(cloud, type));
}

/** Whether pods take their addresses from the network's own ranges. */
export function usesVpcAddresses(podNetworking: PodNetworking): boolean {
  return podNetworking !== 'overlay' && podNetworking !== 'kubenet';
}
