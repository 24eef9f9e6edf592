import type { Waivers } from '../core/findings';

export type Cloud = 'aws' | 'gce';

/**
 * What a tier is for. `private` and `public` hold nodes. `utility` holds load balancers, and on AWS
 * NAT gateways. `isolated` has no way out. `services` and `proxy` exist only on GCE.
 */
export type TierType = 'private' | 'public' | 'utility' | 'isolated' | 'pods' | 'services' | 'proxy';

/** Where pods get addresses: an overlay, the AWS VPC CNI without or with prefix delegation, or GCE alias ranges. */
export type PodNetworking = 'overlay' | 'vpc-cni' | 'vpc-cni-prefix' | 'alias';

/** One subnet a zone on AWS, one regional range on GCE. State at most one of `prefixLength`, `minHosts` and `weight`. */
export interface Tier {
  /** Lower-case letters, digits and hyphens. It is part of each logical ID and Terraform address. */
  readonly name: string;
  readonly type: TierType;
  /**
   * The exact size of each subnet.
   * @default - sized from the range
   */
  readonly prefixLength?: number;
  /**
   * The usable addresses that each subnet needs.
   * @default - sized from the range
   */
  readonly minHosts?: number;
  /**
   * A share of the room left, beside other weighted tiers. Ratios are rounded to powers of two.
   * @default - 1 for node and pod tiers on AWS; otherwise the default size of the type
   */
  readonly weight?: number;
  /**
   * Pinned ranges, by zone on AWS and by region on GCE.
   * @default - none
   */
  readonly cidrs?: Readonly<Record<string, string>>;
  /**
   * The zones that have this tier. AWS only.
   * @default - all zones
   */
  readonly zones?: readonly string[];
  /**
   * The entry of `cidr` and `secondaryCidrs` to plan this tier in.
   * @default - the first of `secondaryCidrs` for a `pods` tier, else `cidr`
   */
  readonly within?: string;
  /**
   * Pinned IPv6 ranges, by zone: which /64 of the VPC's /56, from 0 to 255. AWS only.
   * @default - the lowest unused
   */
  readonly ipv6Indexes?: Readonly<Record<string, number>>;
}

/** The size of cluster to plan for. */
export interface Capacity {
  /**
   * Sizes the node and pod tiers that state no size.
   * @default - default sizes
   */
  readonly nodes?: number;
  /** @default - 29 with `vpc-cni` (an m5.large), otherwise 110 */
  readonly podsPerNode?: number;
}

/** What the planner and both clouds' networks take alike. */
export interface AddressOptions {
  /**
   * Further ranges to plan in, such as 100.64.0.0/16 for pods.
   * @default - none
   */
  readonly secondaryCidrs?: readonly string[];
  /**
   * Ranges to keep out of: peers, on-premises networks.
   * @default - none
   */
  readonly reserved?: readonly string[];
  /** @default - `private` and `utility`; on GCE with alias ranges also `pods` and `services` */
  readonly tiers?: readonly Tier[];
  /** @default - `vpc-cni` on AWS; on GCE `alias`, or `overlay` if `tiers` has no `pods` tier */
  readonly podNetworking?: PodNetworking;
  /** @default - default sizes */
  readonly capacity?: Capacity;
  /**
   * Makes subnets dual-stack.
   * @default false
   */
  readonly ipv6?: boolean;
  /**
   * Other names for subnets, keyed by `TIER-ZONE` on AWS and by tier on GCE.
   * @default - derived names
   */
  readonly subnetNames?: Readonly<Record<string, string>>;
  /**
   * Warnings to leave out: id → reason.
   * @default - none
   */
  readonly waivers?: Waivers;
}

export interface ZoneOptions {
  /**
   * The zones that run nodes. The others are idle.
   * @default - every zone with a node subnet
   */
  readonly nodeZones?: readonly string[];
  /**
   * The number of zones to leave room for.
   * @default - the most, up to three, that keeps subnets at /27 or larger; at least the number of zones
   */
  readonly maxZones?: number;
}

export interface NetworkLayoutProps extends AddressOptions, ZoneOptions {
  readonly cloud: Cloud;
  readonly cidr: string;
  /**
   * Zone names or zone IDs. Required on AWS.
   * @default - none on GCE
   */
  readonly zones?: readonly string[];
  /**
   * Required on GCE. On AWS the zones must be in it.
   * @default - on AWS, the region of the zones
   */
  readonly region?: string;
  /**
   * An earlier layout, whose subnets stay where they are.
   * @default - plan from nothing
   */
  readonly previous?: LayoutRecord;
}

export interface Subnet {
  readonly name: string;
  readonly tier: string;
  readonly type: TierType;
  /** Absent on GCE, and on a subnet that awaits a look-up. */
  readonly zone?: string;
  /** Absent on a subnet that is IPv6-only or awaits a look-up. */
  readonly cidr?: string;
  readonly usableAddresses?: number;
  /** Present on a subnet that has no IPv4 range. */
  readonly ipv6Only?: boolean;
  /** On a GCE secondary range, the name of its subnet. */
  readonly parent?: string;
  /** Which /64 of the VPC's /56 a dual-stack AWS subnet has. */
  readonly ipv6Index?: number;
  /** The tier's weight, if it states one. */
  readonly weight?: number;
  /** The cloud's ID of a subnet that exists already. */
  readonly id?: string;
}

/** Addresses that are in no subnet of the layout and are not free. */
export interface HeldRange {
  readonly cidr: string;
  readonly kind: 'growth' | 'set-aside' | 'reserved' | 'retired' | 'taken';
  readonly reason: string;
}

/** The part of a layout that a later plan builds on. A `NetworkLayout` is one, and so is its JSON. */
export interface LayoutRecord {
  readonly cidr?: string;
  readonly secondaryCidrs?: readonly string[];
  readonly subnets: readonly Subnet[];
  /** Subnets that were removed, and whose ranges are not to be reused yet. */
  readonly retired: readonly Subnet[];
}
