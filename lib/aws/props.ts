import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { LookupNetworkOptions, NetworkOptions } from '../model/aws/options';
import type { AdoptionOptions, LockOptions } from '../synth/lock-options';
import type { KopsPropName } from '../synth/aws/assemble';
import type { KopsManifestOptions } from '../synth/kops';

/** The props of a network that makes its own subnets. */
export interface ClusterNetworkProps extends NetworkOptions, LockOptions, AdoptionOptions {
  /**
   * Logs the VPC's traffic: `true` for a new CloudWatch log group.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | ec2.FlowLogOptions;
}

/** The props of `ClusterNetwork.fromLookup`. */
export interface ClusterNetworkLookupProps extends LookupNetworkOptions, LockOptions {}

/** The props of `ClusterNetwork.fromKopsManifest`: a manifest, and what a manifest does not state. */
export interface ClusterNetworkKopsProps extends KopsManifestOptions, Pick<ClusterNetworkProps, KopsPropName> {}
