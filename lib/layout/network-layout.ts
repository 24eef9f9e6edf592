import { type Finding, type Waivers, withoutWaived } from '../core/findings';
import { checkProps, checkRules } from '../core/props';
import type { Reading } from '../core/shape';
import { diffLayouts, type LayoutDiff } from './diff';
import { type LayoutData, planLayout } from './planner';
import { layoutRules } from './prop-rules';
import SHAPES from './shapes.json';
import { toSpec } from './spec';
import { layoutTable } from './table';
import type { Cloud, HeldRange, LayoutRecord, NetworkLayoutProps, PodNetworking, Subnet } from './types';

/** Which addresses go where. Every address of the range is in one of `subnets`, `held` and `free`. */
export class NetworkLayout implements LayoutRecord {
  /** Plans a layout, or throws a `NetworkError` that says why there is none. */
  public static plan(props: NetworkLayoutProps): NetworkLayout {
    const checked = checkLayoutProps(props);
    return new NetworkLayout(planLayout(toSpec(checked), checked.previous), checked.waivers);
  }

  /** Makes `instanceof` work for a layout from another installed copy of this package. @internal */
  public static [Symbol.hasInstance](value: unknown): boolean {
    return Object.prototype.toString.call(value) === '[object NetworkLayout]';
  }

  /** @internal */
  public static of(data: LayoutData, waivers?: Waivers): NetworkLayout {
    return new NetworkLayout(data, waivers);
  }

  /** The cloud whose limits the layout follows. */
  public readonly cloud: Cloud;
  /** The network's primary range. Absent if the subnets exist already and their network has no known range. */
  public readonly cidr?: string;
  /** The network's further ranges. */
  public readonly secondaryCidrs: readonly string[];
  /** Every zone that has subnets. Empty on GCE, where a subnet spans its region. */
  public readonly zones: readonly string[];
  /** The zones that run nodes. The others are idle. */
  public readonly nodeZones: readonly string[];
  /** Every subnet, tier by tier. On GCE, secondary ranges are listed too. */
  public readonly subnets: readonly Subnet[];
  public readonly retired: readonly Subnet[];
  /** Ranges that are in no subnet and are not free, each with its reason. */
  public readonly held: readonly HeldRange[];
  /** Ranges that are safe to take. */
  public readonly free: readonly string[];
  /** How many zones can be appended without moving anything. */
  public readonly spareZones: number;
  /** How many nodes fit, at `podsPerNode` under `podNetworking`, on `instanceType`. */
  public readonly maxNodes: number;
  /** The number of pods on each node that `maxNodes` assumes. */
  public readonly podsPerNode: number;
  /** With `vpc-cni`, the instance type that `maxNodes` assumes. */
  public readonly instanceType?: string;
  /** Where pods get their addresses. */
  public readonly podNetworking: PodNetworking;
  /** The warnings that are not waived. */
  public readonly findings: readonly Finding[];

  private constructor(data: LayoutData, waivers?: Waivers) {
    this.cloud = data.cloud;
    this.cidr = data.cidr;
    this.secondaryCidrs = data.secondaryCidrs;
    this.zones = data.zones;
    this.nodeZones = data.nodeZones;
    this.subnets = data.subnets;
    this.retired = data.retired;
    this.held = data.held;
    this.free = data.free;
    this.spareZones = data.spareZones;
    this.maxNodes = data.maxNodes;
    this.podsPerNode = data.podsPerNode;
    this.instanceType = data.instanceType;
    this.podNetworking = data.podNetworking;
    this.findings = withoutWaived(data.findings, waivers);
  }

  /** @internal */
  public get [Symbol.toStringTag](): string {
    return 'NetworkLayout';
  }

  /** What going from `previous` to this layout does to each subnet. */
  public diff(previous: LayoutRecord): LayoutDiff {
    return diffLayouts(this.cloud, previous, this);
  }

  /** The subnets, as a table. */
  public toString(): string {
    return layoutTable(this);
  }
}

export function checkLayoutProps(props: NetworkLayoutProps, reading?: Reading): NetworkLayoutProps {
  return checkProps<NetworkLayoutProps>(
    SHAPES.NetworkLayoutProps,
    props,
    [(each) => checkRules(layoutRules(each.cloud), each)],
    reading,
  );
}

/** Props that we derive from a manifest have the right types, but their lists may be too long. */
export function checkLayoutLimits({ zones, tiers, secondaryCidrs }: Partial<NetworkLayoutProps>): void {
  checkProps({ ...SHAPES.NetworkLayoutProps, required: [] }, { zones, tiers, secondaryCidrs });
}
