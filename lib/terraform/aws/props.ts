// The props of a network on AWS under Terraform: those that the AWS CDK's takes, with IDs and ARNs for its objects.
import type { AwsLoadBalancerOptions } from '../../model/aws/load-balancer-options';
import type { LogGroupOptions, LookupNetworkOptions, NetworkOptions } from '../../model/aws/options';
import type { AdoptionOptions, LockOptions } from '../../synth/lock-options';
import type { KopsPropName } from '../../synth/aws/assemble';
import type { KopsManifestOptions } from '../../synth/kops';
import type { LookupOptions } from '../lookup';

/** An `AwsProvider`, of any release of the bindings. @opaque */
export interface ProviderWithAlias {
  /** Absent on the default provider. */
  readonly alias?: string;
}

export interface ProviderOptions extends LookupOptions {
  /**
   * The provider for every resource of the network and its load balancers: an `AwsProvider`, or its alias.
   * @default - the stack's default AWS provider
   * @format provider-alias
   */
  readonly provider?: string | ProviderWithAlias;
  /**
   * The region that the provider deploys to. Look-ups are made there, and zones must be in it.
   * @default - the provider's `region`, or else that of the zones' names; for a look-up, then AWS_REGION
   * @format aws-region
   */
  readonly region?: string;
  /**
   * Gives subnets the `aws-cdk:*` tags, by which the CDK's `Vpc.fromLookup` sorts them. Without them, each has the one tag `cluster-network:subnet-group`.
   * @default true
   */
  readonly cdkTags?: boolean;
}

/** What a flow log records, and where. */
export interface FlowLogOptions extends LogGroupOptions {
  /**
   * The traffic to record.
   * @default 'ALL'
   */
  readonly trafficType?: 'ALL' | 'ACCEPT' | 'REJECT';
  /**
   * An S3 bucket or a CloudWatch log group that exists. Give one of the two.
   * @default - a new log group, which outlives the network
   */
  readonly destination?: {
    /** The bucket. @format arn @deferred */
    readonly bucketArn?: string;
    /** The log group. @format arn @deferred */
    readonly logGroupArn?: string;
  };
  /**
   * The IAM role that writes to the log group.
   * @default - a new role
   * @format arn @deferred
   */
  readonly roleArn?: string;
}

/** The props of a network that makes its own subnets. */
export interface ClusterNetworkProps extends NetworkOptions, LockOptions, AdoptionOptions, ProviderOptions {
  /**
   * Logs the VPC's traffic: `true` for a new CloudWatch log group.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | FlowLogOptions;
}

/** The props of `ClusterNetwork.fromLookup`. */
export interface ClusterNetworkLookupProps extends LookupNetworkOptions, LockOptions, ProviderOptions {}

/** The props of `ClusterNetwork.fromKopsManifest`: a manifest, and what a manifest does not state. */
export interface ClusterNetworkKopsProps
  extends KopsManifestOptions, Pick<ClusterNetworkProps, KopsPropName>, ProviderOptions {}

/** The props of a load balancer on AWS under Terraform. */
export interface LoadBalancerOptions extends AwsLoadBalancerOptions {
  /**
   * The ARNs of certificates, to end TLS at the load balancer on every port.
   * @default - no TLS
   * @format arn @deferred @maxItems 25 @whenEmpty turn TLS off
   */
  readonly certificates?: readonly string[];
  /**
   * The ID of a private zone to get an alias record for the load balancer.
   * @default - no record
   * @format hosted-zone-id @deferred
   */
  readonly hostedZone?: string;
  /**
   * The record's name in `hostedZone`.
   * @default - the zone's own name
   * @format dns-name @deferred
   */
  readonly recordName?: string;
}

/** A target of a load balancer. Give one of `autoScalingGroupName`, `instanceId` and `ipAddress`. */
export interface TargetOptions {
  /**
   * The name of an Auto Scaling group.
   * @default - none
   * @format auto-scaling-group @deferred
   */
  readonly autoScalingGroupName?: string;
  /**
   * The ID of an instance.
   * @default - none
   * @format instance-id @deferred
   */
  readonly instanceId?: string;
  /**
   * An address, for `targetType: 'ip'`.
   * @default - none
   */
  readonly ipAddress?: string;
  /**
   * The target's security groups, which get rules that admit the load balancer.
   * @default - none, so admit its `securityGroupId` yourself
   * @format security-group-id @deferred @maxItems 16
   */
  readonly securityGroupIds?: readonly string[];
}

/** A target. Text alone is an instance's ID, or for `targetType: 'ip'`, an address. */
export type InternalLBTarget = string | TargetOptions;
