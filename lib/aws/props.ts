import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { refuseAt } from '../core/findings';
import { checkText } from '../core/formats';
import { checkChoice, isToken, quote } from '../core/input';
import type { PropRule } from '../core/props';
import type { LogGroupOptions, LookupNetworkOptions, NetworkOptions } from '../model/aws/options';
import type { AdoptionOptions, LockOptions } from '../synth/lock-options';
import type { KopsPropName } from '../synth/aws/assemble';
import type { KopsManifestOptions } from '../synth/kops';

/** aws-cdk-lib's `ec2.FlowLogOptions`, with the settings of a new log group. @opaque */
export interface FlowLogOptions extends ec2.FlowLogOptions, LogGroupOptions {}

/** The props of a network that makes its own subnets. */
export interface ClusterNetworkProps extends NetworkOptions, LockOptions, AdoptionOptions {
  /**
   * Logs the VPC's traffic: `true` for a new CloudWatch log group, or its options.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | FlowLogOptions;
}

/** The props of `ClusterNetwork.fromLookup`. */
export interface ClusterNetworkLookupProps extends LookupNetworkOptions, LockOptions {}

/** The props of `ClusterNetwork.fromKopsManifest`: a manifest, and what a manifest does not state. */
export interface ClusterNetworkKopsProps extends KopsManifestOptions, Pick<ClusterNetworkProps, KopsPropName> {}

/** A shape does not look into the CDK's own types. @internal */
export const FLOW_LOG_RULES: PropRule<Pick<ClusterNetworkProps, 'flowLogs'>>[] = [
  ({ flowLogs }) => {
    const { trafficType = 'ALL' } = typeof flowLogs === 'object' ? flowLogs : {};
    checkChoice(['flowLogs', 'trafficType'], trafficType, ['ALL', 'ACCEPT', 'REJECT']);
  },
  ({ flowLogs }) => {
    const { kmsKeyArn } = typeof flowLogs === 'object' ? flowLogs : {};
    if (kmsKeyArn !== undefined && !isToken(kmsKeyArn)) checkText(['flowLogs', 'kmsKeyArn'], kmsKeyArn, 'key-arn');
  },
  ({ flowLogs }) => {
    const { destination } = typeof flowLogs === 'object' ? flowLogs : {};
    if (destination && typeof destination.bind !== 'function')
      refuseAt(
        ['flowLogs', 'destination'],
        'invalid-value',
        `${quote(destination)} is not a FlowLogDestination`,
        'use ec2.FlowLogDestination.toS3(bucket), or toCloudWatchLogs(logGroup)',
      );
  },
];
