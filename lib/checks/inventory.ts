// What the rules know of a stack, whatever its format. Undefined means that a value is unknown until the deploy,
// and never that it is absent.
import type { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import type { Cloud } from '../layout/types';
import type { SubnetReach } from '../reach/reach';
import type { Condition, Origin } from '../resources/resource';
import type { Resources } from '../resources/resources';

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
  /** Nothing says which network it is, so it may be the same as any other. */
  readonly unidentified?: boolean;
  /** A VPC's own ranges. */
  readonly blocks: PartlyKnown<Cidr>;
  readonly mode?: 'custom' | 'auto' | 'auto-by-default';
  /** It has been deployed, so other stacks may have added to it. */
  readonly deployed?: boolean;
  /** The tool whose manifest describes it. A fix must then be in that manifest's terms. */
  readonly tool?: 'kOps' | 'eksctl';
}

export interface Range extends Located {
  readonly network: Network;
  /**
   * `cluster` is a pod or Service range that is no part of the network, and must stay clear of it. `managed` is one that
   * GKE makes, and the last two are ranges that Google's own networks use.
   */
  readonly kind: 'block' | 'subnet' | 'proxy' | 'cluster' | 'managed' | 'control-plane' | 'private-services';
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
  /** Whether its default route leads to an internet gateway. */
  readonly isPublic?: boolean;
  readonly assignsPublicIp?: boolean;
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
  /** Present if kOps makes it. It then has no subnets if the manifest lacks the type that it needs. */
  readonly kops?: { readonly crossZone: boolean };
}

export interface NodeGroup extends InSubnets {
  /** Whether its type or its tags show that it runs Kubernetes nodes. */
  readonly runsKubernetes: boolean;
  readonly cluster?: string;
  /** What decides whether a node gets a public address. `none` is for nodes that Fargate, Auto Mode or another tool sees to. */
  readonly publicIpFrom?: 'subnet' | 'launch template' | 'none';
  /** It is an EKS managed node group. */
  readonly managed?: boolean;
}

/** An EKS cluster or a DB subnet group. */
export interface MultiZoneService extends InSubnets {
  readonly kind: 'eks' | 'database';
  /** The cluster is in Auto Mode, with node pools that use its own subnets. */
  readonly builtInNodePools?: boolean;
  readonly name?: string;
  /** For a cluster whose subnets do not tell. */
  readonly network?: Network;
  /** Absent if the cluster states none. */
  readonly serviceRange?: Pick<Range, 'text' | 'cidr'>;
}

export interface Peering extends Located {
  /** Undefined for a network that is made elsewhere. */
  readonly networks: readonly [Network | undefined, Network | undefined];
}

/** A range that a GKE cluster takes its pods' or its Services' addresses from. */
export interface GkeRange {
  /** What a message calls it. */
  readonly label: string;
  /** The same for two clusters that name one secondary range. */
  readonly key?: string;
  readonly prefix?: number;
}

export interface GkePool {
  /** The nodes in all of its zones: how many it starts with, and how many it can grow to. */
  readonly first: number;
  readonly most: number;
  readonly podsPerNode: number;
  /** Where its pods get their addresses. Absent if GKE picks the range, or chooses among several. */
  readonly pods?: GkeRange;
}

export interface GkeCluster extends Located {
  readonly subnet?: Subnet;
  /** Each is absent if GKE picks the range. */
  readonly pods?: GkeRange;
  readonly services?: GkeRange;
  readonly pools: PartlyKnown<GkePool>;
  readonly deployed: boolean;
}

/** A GCE resource, whose name must be the only one of its type in its project and its region or zone. */
export interface NamedResource extends Located {
  readonly name?: string;
  /** The type, project and place. */
  readonly scope?: string;
  readonly deployed: boolean;
}

/** A resource that is made only if all of some conditions are true. */
export interface Conditional extends Located {
  readonly conditions: readonly Condition[];
  readonly exists?: boolean;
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
  /** The entry of `hooks` that would name one, as YAML. */
  readonly hook: string;
}

/** Resources as they are written, with what their subnets reach. A manifest has none. */
export interface Written {
  readonly resources: Resources;
  /** Few rules need the reach of GCE's subnets, so those work it out themselves. */
  readonly awsSubnets: readonly SubnetReach[];
}

export interface Inventory {
  readonly stacks: readonly Written[];
  readonly networks: readonly Network[];
  readonly ranges: readonly Range[];
  readonly subnets: readonly Subnet[];
  readonly loadBalancers: readonly LoadBalancer[];
  readonly nodeGroups: readonly NodeGroup[];
  readonly multiZoneServices: readonly MultiZoneService[];
  /** Interface endpoints and transit gateway attachments, which take one subnet in each zone. */
  readonly attachments: readonly InSubnets[];
  readonly peerings: readonly Peering[];
  readonly gkeClusters: readonly GkeCluster[];
  readonly names: readonly NamedResource[];
  readonly frontends: readonly Frontend[];
  readonly backendServices: readonly BackendService[];
  readonly firewalls: readonly Firewall[];
  readonly cloudControllers: readonly CloudController[];
  /** Modules and macros. We cannot see inside them, so they could make any resource. */
  readonly opaque: readonly Located[];
  readonly conditional: readonly Conditional[];
}

/** The parts as one inventory. */
export function inventoryOf(...parts: Partial<Inventory>[]): Inventory {
  const all = <K extends keyof Inventory>(key: K): Inventory[K] =>
    parts.flatMap((part): unknown => part[key] ?? []) as Inventory[K];
  return {
    stacks: all('stacks'),
    networks: all('networks'),
    ranges: all('ranges'),
    subnets: all('subnets'),
    loadBalancers: all('loadBalancers'),
    nodeGroups: all('nodeGroups'),
    multiZoneServices: all('multiZoneServices'),
    attachments: all('attachments'),
    peerings: all('peerings'),
    gkeClusters: all('gkeClusters'),
    names: all('names'),
    frontends: all('frontends'),
    backendServices: all('backendServices'),
    firewalls: all('firewalls'),
    cloudControllers: all('cloudControllers'),
    opaque: all('opaque'),
    conditional: all('conditional'),
  };
}

export function known<T>(some: PartlyKnown<T>): T[] {
  return some.filter((item) => item !== undefined);
}

export function networkOf({ subnets, network }: InSubnets & { readonly network?: Network }): Network | undefined {
  return network ?? known(subnets).at(0)?.network;
}

export function zonesOf({ subnets }: InSubnets): PartlyKnown<string> {
  return subnets.map((subnet) => subnet?.zone);
}

/** The known keys of a subnet's tags that start with `prefix`. */
export function tagsOf({ tagKeys = [] }: Subnet, prefix: string): string[] {
  return known(tagKeys).filter((key) => key.startsWith(prefix));
}

export function isReadable(range: Range): range is Range & { readonly cidr: Cidr } {
  return range.cidr !== undefined;
}

export function isComplete<T>(some: PartlyKnown<T>): some is readonly T[] {
  return !some.includes(undefined);
}

/** Finds the items that are in a network, or might be. A network that is made elsewhere could be any with the same name. */
export function byPossibleNetwork<T extends { network: Network }>(items: readonly T[]): (network: Network) => T[] {
  const groups = groupBy(items, ({ network }) => (network.at ? network : network.name));
  return (network) => [...new Set([network, network.name, undefined])].flatMap((key) => groups.get(key) ?? []);
}
