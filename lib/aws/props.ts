import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { AddressOptions, ZoneOptions } from '../layout/types';
import type { EgressOptions } from '../model/aws/egress';
import type { ListedSubnets } from '../model/aws/listed-subnets';
import type { LockOptions } from '../synth/address-claim';
import type { KopsManifestOptions } from '../synth/kops';

/** What a network takes whether its subnets are new or looked up. */
export interface CommonNetworkProps {
  readonly clusterName: string;
  /**
   * The zones of `multiZoneSubnets`.
   * @default - the node zones, with an idle zone if that makes two, but no zone ID that EKS refuses
   */
  readonly controlPlaneZones?: readonly string[];
}

export interface ClusterNetworkProps
  extends CommonNetworkProps, AddressOptions, ZoneOptions, EgressOptions, LockOptions {
  /** Zone names or zone IDs. */
  readonly zones: readonly string[];
  /**
   * The range of the new VPC, or with `vpcId`, the part of that VPC to plan in.
   * @default - required without `vpcId`; with it, up to a /20 and a /24 a zone anywhere in the VPC
   */
  readonly cidr?: string;
  /**
   * A VPC to put the subnets in. It is looked up. Name its further ranges, which no look-up returns, in `secondaryCidrs`.
   * @default - a new VPC
   */
  readonly vpcId?: string;
  /**
   * The internet gateway of `vpcId`, which public subnets need.
   * @default - a new one in a new VPC
   */
  readonly internetGatewayId?: string;
  /**
   * Tags node-zone subnets with `kubernetes.io/cluster/NAME`. If that is not the cluster's real name, it hides them.
   * @default - true with `vpcId`, otherwise false
   */
  readonly clusterTag?: boolean;
  /**
   * Tags the node subnets of node zones with `karpenter.sh/discovery=NAME`.
   * @default false
   */
  readonly karpenterDiscovery?: boolean;
  /**
   * Adds a gateway endpoint for S3, which is free and takes image layers off the NAT gateways.
   * @default - true with `interfaceEndpoints`, otherwise false
   */
  readonly s3Endpoint?: boolean;
  /**
   * Adds interface endpoints: `true` for those that a cluster with no NAT needs, or short service names such as `ssm`.
   * @default - none
   */
  readonly interfaceEndpoints?: boolean | readonly string[];
  /**
   * Logs the VPC's traffic: `true` for a new CloudWatch log group.
   * @default - no flow logs
   */
  readonly flowLogs?: boolean | ec2.FlowLogOptions;
  /**
   * Tags for every resource of the network and its load balancers.
   * @default - none
   */
  readonly tags?: Readonly<Record<string, string>>;
}

export interface ClusterNetworkLookupProps extends CommonNetworkProps, ListedSubnets {
  /**
   * Saves a round of look-ups.
   * @default - the VPC of the subnets
   */
  readonly vpcId?: string;
}

export const KOPS_PROPS = ['lockFile', 'frozenLock', 'waivers', 'reserved', 'capacity', 'controlPlaneZones'] as const;
export const KOPS_PROPS_FOR_NEW_SUBNETS = [
  'internetGatewayId',
  'tags',
  'maxZones',
  'nat',
  'clusterTag',
  'karpenterDiscovery',
  's3Endpoint',
  'interfaceEndpoints',
  'flowLogs',
] as const;

/** A manifest, and the props that it does not state. */
export interface ClusterNetworkKopsProps
  extends
    KopsManifestOptions,
    Pick<ClusterNetworkProps, (typeof KOPS_PROPS | typeof KOPS_PROPS_FOR_NEW_SUBNETS)[number]> {}
