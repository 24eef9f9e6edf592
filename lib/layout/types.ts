import type { Waivers } from '../core/findings';

/** Amazon Web Services, or Google Compute Engine. */
export type Cloud = 'aws' | 'gce';

/**
 * What a tier is for. `private` and `public` hold nodes. `utility` holds load balancers, and on AWS
 * NAT gateways. `isolated` has no route to the internet. `services` and `proxy` exist only on GCE, as do two that
 * are ranges and no subnets: `private-services`, for Cloud SQL and the like, and `control-plane`, the /28 of a GKE control plane.
 */
export type TierType =
  'private' | 'public' | 'utility' | 'isolated' | 'pods' | 'services' | 'proxy' | 'private-services' | 'control-plane';

/**
 * Where pods get addresses: an overlay, the AWS VPC CNI without or with prefix delegation, or GCE alias ranges. With `kubenet`,
 * which is for AWS, they are outside the VPC as in an overlay, and the nodes' subnets share one route table.
 */
export type PodNetworking = 'overlay' | 'vpc-cni' | 'vpc-cni-prefix' | 'kubenet' | 'alias';

/** A group of subnets with one purpose: one in each zone on AWS, and one regional range on GCE. State at most one of `prefixLength`, `minHosts` and `weight`. */
export interface Tier {
  /** Its name, of lower-case letters, digits and hyphens. It is part of each logical ID and Terraform address. @format tier-name */
  readonly name: string;
  /** What its subnets hold, which decides their routes, tags and default size. */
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
   * @format decimal @minimum 0.000001 @maximum 1000000
   */
  readonly weight?: number;
  /**
   * Pinned ranges, by zone on AWS and by region on GCE.
   * @default - none
   * @format ipv4-range
   */
  readonly cidrs?: Readonly<Record<string, string>>;
  /**
   * The zones that have this tier. AWS only.
   * @default - all zones
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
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
   * @minimum 0 @maximum 255
   */
  readonly ipv6Indexes?: Readonly<Record<string, number>>;
}

/** The size of cluster to plan for. */
export interface Capacity {
  /**
   * Sizes the node and pod tiers that state no size.
   * @default - default sizes
   * @minimum 1 @maximum 1000000
   */
  readonly nodes?: number;
  /**
   * The most pods on one node, which decides how many addresses a node takes.
   * @default - with `vpc-cni`, what `instanceType` holds, up to 110, or else 29 (an m5.large); otherwise 110
   * @minimum 1 @maximum 1024
   */
  readonly podsPerNode?: number;
  /**
   * The nodes' EC2 instance type, such as `m5.xlarge`, or its limits. Subnets are then sized for whole network interfaces.
   * @default - `maxNodes` assumes the smallest m5 that holds `podsPerNode`
   */
  readonly instanceType?: string | InterfaceLimits;
}

/** The network limits of an EC2 instance type. */
export interface InterfaceLimits {
  /** Its `MaximumNetworkInterfaces`. @minimum 2 @maximum 100 */
  readonly interfaces: number;
  /** Its `Ipv4AddressesPerInterface`. @minimum 2 @maximum 100 */
  readonly addressesPerInterface: number;
}

/** What the planner and both clouds' networks take alike. */
export interface AddressOptions {
  /**
   * Further ranges to plan in, such as 100.64.0.0/16 for pods.
   * @default - none
   * @format ipv4-range @maxItems 49
   */
  readonly secondaryCidrs?: readonly string[];
  /**
   * Ranges to keep out of: peers, on-premises networks.
   * @default - none
   * @format ipv4-range @maxItems 100000
   */
  readonly reserved?: readonly string[];
  /**
   * The groups of subnets to make.
   * @default - `private` and `utility`; on GCE with alias ranges also `pods` and `services`
   * @minItems 1 @maxItems 64
   */
  readonly tiers?: readonly Tier[];
  /**
   * Where pods get their addresses.
   * @default - `vpc-cni` on AWS; on GCE `alias`, or `overlay` if `tiers` has no `pods` tier
   */
  readonly podNetworking?: PodNetworking;
  /**
   * The size of cluster to plan for.
   * @default - default sizes
   */
  readonly capacity?: Capacity;
  /**
   * Makes subnets dual-stack.
   * @default false
   */
  readonly ipv6?: boolean;
  /**
   * Other names for subnets, keyed by `TIER-ZONE` on AWS and by tier on GCE.
   * @default - derived names
   * @format subnet-name
   */
  readonly subnetNames?: Readonly<Record<string, string>>;
  /**
   * Warnings to leave out: id → reason.
   * @default - none
   * @format reason @deferred
   */
  readonly waivers?: Waivers;
}

/** How an AWS network uses its zones. */
export interface ZoneOptions {
  /**
   * The zones that run nodes. The others are idle.
   * @default - every zone with a node subnet
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
   */
  readonly nodeZones?: readonly string[];
  /**
   * The number of zones to leave room for.
   * @default - the most, up to three, that keeps subnets at /27 or larger; at least the number of zones
   */
  readonly maxZones?: number;
}

/** The props of `NetworkLayout.plan`. */
export interface NetworkLayoutProps extends AddressOptions, ZoneOptions {
  /** The cloud whose limits and default sizes apply. */
  readonly cloud: Cloud;
  /** The range to plan in, such as 10.0.0.0/16. @format ipv4-range */
  readonly cidr: string;
  /**
   * Zone names or zone IDs. Required on AWS.
   * @default - none on GCE
   * @format zone @minItems 1 @maxItems 32 @uniqueItems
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
   * @opaque
   */
  readonly previous?: LayoutRecord;
}

/** One subnet of a layout, or on GCE, one secondary range. */
export interface Subnet {
  /** Its name: by default `TIER-ZONE` on AWS. On GCE, a construct derives it from the tier and the cluster. */
  readonly name: string;
  /** The name of its tier. */
  readonly tier: string;
  /** The type of its tier. */
  readonly type: TierType;
  /** Its zone. Absent on GCE, and on a subnet that awaits a look-up. */
  readonly zone?: string;
  /** Its IPv4 range. Absent on a subnet that is IPv6-only or awaits a look-up. */
  readonly cidr?: string;
  /** Its IPv4 addresses, less those that the cloud keeps. Absent if `cidr` is. */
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
  /** The range. */
  readonly cidr: string;
  /** Why it is held: for growth, for a proxy-only subnet, by `reserved`, after a removal, or by someone else. */
  readonly kind: 'growth' | 'set-aside' | 'reserved' | 'retired' | 'taken';
  /** The same in words, with the name of the tier or the subnet. */
  readonly reason: string;
}

/** The part of a layout that a later plan builds on. A `NetworkLayout` is one, and so is its JSON. */
export interface LayoutRecord {
  /** The network's primary range. */
  readonly cidr?: string;
  /** The network's further ranges. */
  readonly secondaryCidrs?: readonly string[];
  /** The subnets, each of which keeps its range in a later plan. */
  readonly subnets: readonly Subnet[];
  /** Subnets that were removed, and whose ranges are not to be reused yet. */
  readonly retired: readonly Subnet[];
}
