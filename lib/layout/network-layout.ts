import { type Finding, type Waivers, withoutWaived } from '../core/findings';
import { checkPropNames } from '../core/input';
import { diffLayouts, type LayoutDiff } from './diff';
import { type LayoutData, planLayout } from './planner';
import { checkSpec } from './spec';
import { layoutTable } from './table';
import type { Cloud, HeldRange, LayoutRecord, NetworkLayoutProps, PodNetworking, Subnet } from './types';

export const PROP_NAMES = `
  capacity cidr cloud ipv6 maxZones nodeZones podNetworking previous region reserved secondaryCidrs subnetNames
  tiers waivers zones`;

/** Which addresses go where. Every address of the range is in one of `subnets`, `held` and `free`. */
export class NetworkLayout implements LayoutRecord {
  /** Plans a layout, or throws a `NetworkError` that says why there is none. */
  public static plan(props: NetworkLayoutProps): NetworkLayout {
    const strangers = checkPropNames(props, PROP_NAMES);
    const plan = planLayout(checkSpec(props), props.previous);
    return new NetworkLayout({ ...plan, findings: [...strangers, ...plan.findings] }, props.waivers);
  }

  /** Each entry point has its own copy of this class. */
  public static [Symbol.hasInstance](value: unknown): boolean {
    return Object.prototype.toString.call(value) === '[object NetworkLayout]';
  }

  /** @internal */
  public static of(data: LayoutData, waivers?: Waivers): NetworkLayout {
    return new NetworkLayout(data, waivers);
  }

  public readonly cloud: Cloud;
  /** Absent where the subnets exist already and their network has no known range. */
  public readonly cidr?: string;
  public readonly secondaryCidrs: readonly string[];
  public readonly zones: readonly string[];
  public readonly nodeZones: readonly string[];
  public readonly subnets: readonly Subnet[];
  public readonly retired: readonly Subnet[];
  public readonly held: readonly HeldRange[];
  /** Ranges that are safe to take. */
  public readonly free: readonly string[];
  /** How many zones can be appended without moving anything. */
  public readonly spareZones: number;
  /** How many nodes fit, at `podsPerNode` under `podNetworking`. */
  public readonly maxNodes: number;
  public readonly podsPerNode: number;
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
    this.podNetworking = data.podNetworking;
    this.findings = withoutWaived(data.findings, waivers);
  }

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
