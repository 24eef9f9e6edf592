// What the rules know of a stack, whatever its format. Undefined means that a value is unknown until the deploy,
// and never that it is absent.
import type { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import type { Cloud } from '../layout/types';

/** Where something is written. */
export interface Origin {
  readonly file: string;
  /** The logical ID, Terraform address or manifest field. */
  readonly resource: string;
  /** The path of the construct that made it, where the file records one. */
  readonly construct?: string;
  /** Present for a kOps manifest. */
  readonly line?: number;
}

export interface Located {
  readonly at: Origin;
}

/** A list in which each unknown entry is undefined. */
export type PartlyKnown<T> = readonly (T | undefined)[];

export interface Network {
  readonly cloud: Cloud;
  /** Absent if the network is made elsewhere. */
  readonly at?: Origin;
  readonly name?: string;
  /** A VPC's own ranges. */
  readonly blocks: PartlyKnown<Cidr>;
  readonly mode?: 'custom' | 'auto' | 'auto-by-default';
  /** It has been deployed, so other stacks may have added to it. */
  readonly deployed?: boolean;
}

export interface Range extends Located {
  readonly network: Network;
  /** `cluster` is a pod or service range that is no part of the network, and must stay clear of it. */
  readonly kind: 'block' | 'subnet' | 'proxy' | 'cluster';
  /** What a message calls it, such as "secondary range". */
  readonly label?: string;
  readonly text?: string;
  readonly cidr?: Cidr;
}

export interface Subnet extends Located {
  readonly network: Network;
  readonly cidr?: Cidr;
  /** A name, an ID, or what `nthZone` returns. */
  readonly zone?: string;
  readonly tagKeys?: PartlyKnown<string>;
  /** It is `global` for a cross-region load balancer, and for the proxy-only subnet that serves one. */
  readonly region?: string;
  readonly proxyOnly?: boolean;
}

/** Anything that AWS places in subnets. */
export interface InSubnets extends Located {
  readonly subnets: PartlyKnown<Subnet>;
}

export interface TargetGroup extends Located {
  readonly protocol?: string;
  readonly preservesClientIp?: boolean;
  readonly targets: PartlyKnown<InSubnets>;
}

export interface LoadBalancer extends InSubnets {
  readonly kind?: 'application' | 'network' | 'classic' | 'gateway';
  readonly internal?: boolean;
  readonly groups: PartlyKnown<TargetGroup>;
}

export interface NodeGroup extends InSubnets {
  /** Whether its type or its tags show that it runs Kubernetes nodes. */
  readonly runsKubernetes: boolean;
  readonly cluster?: string;
}

/** An EKS cluster or a DB subnet group. */
export interface MultiZoneService extends InSubnets {
  readonly kind: 'eks' | 'database';
  /** The cluster is in Auto Mode, with node pools that use its own subnets. */
  readonly builtInNodePools?: boolean;
  readonly name?: string;
}

/** A GCE forwarding rule or address that lives in a network. */
export interface Frontend extends Located {
  readonly kind: 'forwarding rule' | 'address';
  readonly internal: boolean;
  readonly proxied: boolean;
  /** `unnamed` if neither it nor anything that it refers to names a network. */
  readonly network: Network | 'unnamed';
  readonly subnet?: Subnet | 'unnamed';
  readonly region?: string;
  readonly address?: Cidr;
}

export interface BackendService extends Located {
  readonly scheme?: string;
  readonly passthrough: boolean;
  readonly protocol?: string;
  readonly backends: readonly { readonly mode?: string; readonly defaulted: boolean; readonly isNeg: boolean }[];
  readonly network?: Network;
  /** Absent if it has no health check. */
  readonly probe?: { readonly port?: number };
}

/** A rule that lets TCP in. */
export interface Firewall {
  readonly network: Network;
  readonly sources: PartlyKnown<Cidr>;
  readonly ports: PartlyKnown<readonly [from: number, to: number]>;
}

/** A cloud controller on GCE whose gce.conf names no subnetwork. */
export interface CloudController extends Located {
  /** The name in GCE of a subnet that its load balancers could use. */
  readonly subnetName: string;
}

export interface Inventory {
  readonly networks: readonly Network[];
  readonly ranges: readonly Range[];
  readonly subnets: readonly Subnet[];
  readonly loadBalancers: readonly LoadBalancer[];
  readonly nodeGroups: readonly NodeGroup[];
  readonly multiZoneServices: readonly MultiZoneService[];
  readonly frontends: readonly Frontend[];
  readonly backendServices: readonly BackendService[];
  readonly firewalls: readonly Firewall[];
  readonly cloudControllers: readonly CloudController[];
  /** Modules and macros. We cannot see inside them, so they could make any resource. */
  readonly opaque: readonly Located[];
}

/** The parts as one inventory. */
export function inventoryOf(...parts: Partial<Inventory>[]): Inventory {
  const all = <K extends keyof Inventory>(key: K): Inventory[K] =>
    parts.flatMap((part): unknown => part[key] ?? []) as Inventory[K];
  return {
    networks: all('networks'),
    ranges: all('ranges'),
    subnets: all('subnets'),
    loadBalancers: all('loadBalancers'),
    nodeGroups: all('nodeGroups'),
    multiZoneServices: all('multiZoneServices'),
    frontends: all('frontends'),
    backendServices: all('backendServices'),
    firewalls: all('firewalls'),
    cloudControllers: all('cloudControllers'),
    opaque: all('opaque'),
  };
}

export function known<T>(some: PartlyKnown<T>): T[] {
  return some.filter((item) => item !== undefined);
}

export function isComplete<T>(some: PartlyKnown<T>): some is readonly T[] {
  return !some.includes(undefined);
}

/** Finds the items that are in a network, or might be. A network that is made elsewhere could be any with the same name. */
export function byPossibleNetwork<T extends { network: Network }>(items: readonly T[]): (network: Network) => T[] {
  const groups = groupBy(items, ({ network }) => (network.at ? network : network.name));
  return (network) => [...new Set([network, network.name, undefined])].flatMap((key) => groups.get(key) ?? []);
}
