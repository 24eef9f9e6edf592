import type { AddressOptions } from '../layout/types';
import type { FlowLogOptions } from '../model/gce/flow-logs';
import type { ListedSubnetwork } from '../model/gce/listed-subnetwork';
import type { GceOptions } from '../model/gce/settings';
import type { LockOptions } from '../synth/address-claim';
import type { KopsManifestOptions } from '../synth/kops';
import type { LookupOptions } from './lookup';

export interface ClusterNetworkProps extends GceOptions, AddressOptions, LockOptions, LookupOptions {
  /** The range to plan in. A GCE network has none of its own. */
  readonly cidr: string;
  /**
   * The name of the new network.
   * @default - derived from `clusterName`
   */
  readonly networkName?: string;
  /**
   * The name of a network to put the subnets in. It is looked up.
   * @default - a new network
   */
  readonly existingNetwork?: string;
  /**
   * Looks up whether the names of a new network and its subnets are free.
   * @default false
   */
  readonly preflight?: boolean;
  /**
   * Tiers whose subnets exist already, to be imported into Terraform state at their own ranges.
   * @default - none
   */
  readonly adoptSubnets?: readonly string[];
  /**
   * One Cloud NAT for the private subnets and their pods, or none.
   * @default 'single'
   */
  readonly nat?: 'single' | 'none';
  /**
   * Logs the traffic of each subnet.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | FlowLogOptions;
}

export interface ClusterNetworkLookupProps extends GceOptions, ListedSubnetwork, LookupOptions {}

export const KOPS_PROPS = [
  'project',
  'lockFile',
  'frozenLock',
  'waivers',
  'reserved',
  'capacity',
  'nodeTags',
  'firewall',
  'iapSsh',
  'labels',
  'existingProxyCidr',
  'lookups',
  'contextFile',
  'lookupTimeout',
] as const;
export const KOPS_PROPS_FOR_NEW_SUBNETS = ['cidr', 'preflight', 'adoptSubnets', 'flowLogs'] as const;

/** A manifest, and the props that it does not state. Without `cidr`, ranges have kOps's sizes, in 10.0.0.0/8. */
export interface ClusterNetworkKopsProps
  extends
    KopsManifestOptions,
    Partial<Pick<ClusterNetworkProps, (typeof KOPS_PROPS | typeof KOPS_PROPS_FOR_NEW_SUBNETS)[number]>> {}
