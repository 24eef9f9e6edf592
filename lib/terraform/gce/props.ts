import type { ListedSubnetwork } from '../../model/gce/listed-subnetwork';
import type { NetworkOptions } from '../../model/gce/planned-network';
import type { GceOptions } from '../../model/gce/settings';
import type { AdoptionOptions, LockOptions } from '../../synth/lock-options';
import type { KopsManifestOptions } from '../../synth/kops';
import type { LookupOptions } from '../lookup';

/** What a network that makes its own subnets takes, in a construct or in a file. */
export interface NewNetworkProps extends NetworkOptions, LockOptions, AdoptionOptions, LookupOptions {}

/** The props of `ClusterNetwork.fromLookup`. */
export interface ClusterNetworkLookupProps extends GceOptions, ListedSubnetwork, LookupOptions, LockOptions {}

/** The props that can go with a kOps manifest only if its subnets are new. */
export const KOPS_PROPS_FOR_NEW_SUBNETS = [
  'cidr',
  'preflight',
  'adoptSubnets',
  'flowLogs',
  'natAddresses',
  'natMinPortsPerVm',
  'natMaxPortsPerVm',
  'natLogging',
  'routerName',
] as const;

/**
 * The props of `ClusterNetwork.fromKopsManifest`: a manifest, and what a manifest does not state. Without `cidr`, ranges
 * have kOps's sizes, in 10.0.0.0/8.
 */
export interface ClusterNetworkKopsProps
  extends
    KopsManifestOptions,
    LockOptions,
    LookupOptions,
    Partial<Omit<GceOptions, 'clusterName' | 'region' | 'hostProject'>>,
    Pick<NewNetworkProps, 'waivers' | 'reserved' | 'capacity' | (typeof KOPS_PROPS_FOR_NEW_SUBNETS)[number]> {
  /**
   * Names the network and its subnets as kOps would, so that `kops delete cluster` takes them for its own. A change of
   * names replaces them.
   * @default - true if the lock has those names, or with `adoptSubnets`; otherwise false
   */
  readonly kopsNames?: boolean;
}
