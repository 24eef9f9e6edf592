// What the settings for kOps know of a manifest. Only kops/ reads one, since that takes the YAML parser.
import { type Finding, refuse, warning } from '../core/findings';
import type { PodNetworking, Subnet, TierType } from '../layout/types';
import type { KopsHook } from './gce-kops-hook';

/** The type of a subnet in a kOps manifest. */
export type KopsSubnetType = 'Private' | 'Public' | 'Utility' | 'DualStack';

/** A subnet of a manifest. `tier`, `zone` and `id` are those of the network's subnet that it stands for. */
export interface KopsEntry extends Pick<Subnet, 'tier' | 'zone' | 'id'> {
  readonly name: string;
  readonly type: KopsSubnetType;
  readonly ipv6CIDR?: string;
  /** An instance group or the API's load balancer refers to it. */
  readonly named: boolean;
  readonly hasControlPlane: boolean;
  readonly hasWorkers: boolean;
}

/** The fields to fill in, as v1alpha2 has them. Any other goes beside `subnets`. */
export interface KopsFields {
  readonly subnets: readonly { readonly name: string; readonly type: KopsSubnetType; readonly zone?: string }[];
  readonly DisableSubnetTags?: true;
  readonly hooks?: readonly KopsHook[];
}

/** The manifest that a network was made from, or that it is asked to fill in. */
export interface KopsOrigin {
  readonly subnets: readonly KopsEntry[];
  /** Whether the network was made from it. Only then does it gain the subnets that it does not list. */
  readonly madeNetwork: boolean;
  /** Whether it came out of kOps's state store, so that its cluster may be running. */
  readonly isFromStore: boolean;
  readonly podNetworking: PodNetworking;
  readonly nonMasqueradeCIDR?: string;
  /** Points a finding about the props that we derived at the field of the manifest that they came from. */
  place(finding: Finding): Finding;
  /** The whole manifest, with these fields in its Cluster. The API's load balancer keeps out of the subnets in `notForApi`. */
  filledIn(fields: KopsFields, notForApi?: readonly string[]): string;
}

/** On GCE, a subnet's ID is its name. */
export function findEntry({ name, id = name, tier, zone }: Subnet, origin?: KopsOrigin): KopsEntry | undefined {
  return origin?.subnets.find((entry) => (entry.id ? entry.id === id : entry.tier === tier && entry.zone === zone));
}

/** For the first synth of a network that is made from the manifest. */
export function runningClusterFindings({ isFromStore, subnets }: KopsOrigin): Finding[] {
  if (!isFromStore || subnets.some(({ id }) => id)) return [];
  return [
    warning(
      'cluster-may-be-running',
      'the manifest has a creationTimestamp, so its cluster may be running, and this makes a new network beside the one that it has',
      'if it runs, adopt its network in place of this: see docs/kops-running.md',
    ),
  ];
}

export function requireManifest(origin: KopsOrigin | undefined, path: string): KopsOrigin {
  return (
    origin ??
    refuse(
      'missing-value',
      `${path} has no manifest to fill in`,
      'give kopsManifest a manifestFile, make the network with fromKopsManifest, or use kubernetes.kops()',
    )
  );
}

export function kopsTypeOf(type: TierType): KopsSubnetType {
  return type === 'public' ? 'Public' : type === 'utility' ? 'Utility' : 'Private';
}
