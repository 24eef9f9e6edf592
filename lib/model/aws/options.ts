// The props of a network on AWS, apart from those that need a framework or a file.
import type { AddressOptions, Tier, ZoneOptions } from '../../layout/types';
import type { ClusterRanges, PoolOptions } from '../connections';
import type { NetworkAcl } from './acl-rules';
import type { Route } from './connections';
import type { EgressOptions } from './egress';
import type { ListedSubnets } from './listed-subnets';
import type { TransitGatewayOptions } from './transit-gateways';

/** What a network takes whether its subnets are new or looked up. */
export interface CommonNetworkOptions {
  /** The name of the Kubernetes cluster. It goes in discovery tags, and in no logical ID. @format cluster-name */
  readonly clusterName: string;
  /**
   * The zones of `multiZoneSubnets`.
   * @default - the node zones, with an idle zone if that makes two, but no zone ID that EKS refuses
   * @minItems 1 @maxItems 32 @uniqueItems
   */
  readonly controlPlaneZones?: readonly string[];
}

/** A tier, with the settings of its subnets on AWS. */
export interface AwsTier extends Tier {
  /**
   * Tags for this tier's subnets, beside the network's.
   * @default - none
   * @format aws-tag @deferred
   */
  readonly tags?: Readonly<Record<string, string>>;
  /**
   * Gives each new instance in these subnets a public address.
   * @default - true for the type `public`
   */
  readonly mapPublicIpOnLaunch?: boolean;
  /**
   * With `ipv6`, gives each new network interface an IPv6 address.
   * @default true
   */
  readonly assignIpv6AddressOnCreation?: boolean;
  /**
   * A network ACL for these subnets.
   * @default - the VPC's default one, which allows everything
   */
  readonly networkAcl?: NetworkAcl;
  /**
   * Makes a DB subnet group of these subnets.
   * @default false
   */
  readonly dbSubnetGroup?: boolean;
}

/** The tiers that load balancers go in, and that get the tags by which Kubernetes places one. */
export interface LoadBalancerTiers {
  /**
   * For internal load balancers, and for interface endpoints.
   * @default - the first tier for nodes, but one in 100.64.0.0/10 only if there is no other
   */
  readonly internal?: string;
  /**
   * For internet-facing load balancers.
   * @default - the utility tier, or else the first public one
   */
  readonly external?: string;
}

/** The settings of the log group that is made for a flow log. */
export interface LogGroupOptions {
  /**
   * How long the logs are kept. CloudWatch allows only some numbers, such as 30, 90 and 365.
   * @default 731
   */
  readonly retentionDays?: number;
  /**
   * The KMS key that encrypts them. Its policy must let CloudWatch Logs use it.
   * @default - CloudWatch's own key
   * @format key-arn @deferred
   */
  readonly kmsKeyArn?: string;
}

/** Which subnets get a route to a gateway endpoint. */
export interface GatewayEndpointOptions {
  /** The tiers that use it. @minItems 1 @maxItems 64 @uniqueItems */
  readonly tiers: readonly string[];
}

/** The props of new subnets on AWS, under any engine. */
export interface NetworkOptions
  extends CommonNetworkOptions, AddressOptions, ZoneOptions, EgressOptions, PoolOptions, ClusterRanges {
  /**
   * The zones to make subnets in, as names (`us-east-2a`) or as IDs (`use2-az1`). Under CloudFormation, `zone-1` is the
   * first zone of whichever region the stack is in.
   * @format zone @minItems 1 @maxItems 32 @uniqueItems
   */
  readonly zones: readonly string[];
  /**
   * The groups of subnets to make.
   * @default - `private` and `utility`
   * @minItems 1 @maxItems 64
   */
  readonly tiers?: readonly AwsTier[];
  /**
   * The range of the new VPC, or with `vpcId`, the part of that VPC to plan in.
   * @default - required without `pool` or `vpcId`; with it, up to a /20 and a /24 a zone anywhere in the VPC
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * An IPAM pool to claim the new VPC's range from, so that AWS records it. Under Terraform it cannot be changed later.
   * @default - none
   * @format ipam-pool-id @deferred
   */
  readonly ipamPoolId?: string;
  /**
   * The ranges that the IPAM pool has. Each new one of `secondaryCidrs` that lies in them is claimed too.
   * @default - `pool.cidr`, or else the private block that has `cidr`, such as 10.0.0.0/8
   * @format ipv4-range @minItems 1 @maxItems 50 @uniqueItems
   */
  readonly ipamPoolCidrs?: readonly string[];
  /**
   * How the VPC is attached to each transit gateway, by its ID. One that no route names is attached all the same.
   * @default - a new VPC is attached to each gateway that a route names, and one with `vpcId` to none
   * @deferredKeys
   */
  readonly transitGateways?: Readonly<Record<string, TransitGatewayOptions>>;
  /**
   * The tiers for load balancers.
   * @default - a tier for nodes, and the utility tier
   */
  readonly loadBalancerTiers?: LoadBalancerTiers;
  /**
   * Routes to other networks. The default route stays with NAT.
   * @default - none
   * @maxItems 1000
   */
  readonly routes?: readonly Route[];
  /**
   * An existing VPC to put the subnets in. The CDK's look-up returns only its primary range, so there list any others in `secondaryCidrs`.
   * @default - a new VPC
   * @format vpc-id
   */
  readonly vpcId?: string;
  /**
   * The internet gateway of `vpcId`, which public subnets need.
   * @default - a new one in a new VPC; under Terraform, the one that the look-up finds
   * @format internet-gateway-id @deferred
   */
  readonly internetGatewayId?: string;
  /**
   * Tags the subnets of node zones with `kubernetes.io/cluster/NAME`. If `clusterName` is not the cluster's real name, the tag hides them from it.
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
  readonly s3Endpoint?: boolean | GatewayEndpointOptions;
  /**
   * Adds a gateway endpoint for DynamoDB, which is free too.
   * @default false
   */
  readonly dynamoDbEndpoint?: boolean | GatewayEndpointOptions;
  /**
   * Adds interface endpoints: `true` for those that a cluster with no NAT needs, or short service names such as `ssm`.
   * @default - none
   * @format aws-service @minItems 1 @maxItems 50 @uniqueItems
   */
  readonly interfaceEndpoints?: boolean | readonly string[];
  /**
   * Makes each service's usual name lead to its interface endpoint, for everything in the VPC.
   * @default - true in a new VPC, and false with `vpcId`
   */
  readonly endpointPrivateDns?: boolean;
  /**
   * By service, the node zones of its interface endpoint. It is for a service that AWS does not offer in every zone.
   * @default - every node zone, but for the zone IDs that are known to lack the service
   */
  readonly endpointZones?: Readonly<Record<string, readonly string[]>>;
  /**
   * Takes every rule out of the new VPC's default security group, as on `ec2.Vpc`.
   * @default - under the AWS CDK, its feature flag of this name; under Terraform, true
   */
  readonly restrictDefaultSecurityGroup?: boolean;
  /** Whether to log the VPC's traffic. An object can also name a destination, in the emitter's own types. */
  readonly flowLogs?: boolean | (LogGroupOptions & { readonly trafficType?: string; readonly destination?: unknown });
  /**
   * Tags for every resource of the network and its load balancers.
   * @default - none
   * @format aws-tag @deferred
   */
  readonly tags?: Readonly<Record<string, string>>;
}

/** Not props: `fromKopsManifest` sets them. */
export interface FromManifest {
  /** The zones with nodes that Services can send to. A node zone that has only the control plane is hidden from them. */
  readonly workerZones?: readonly string[];
  /** By the name of a subnet, what its logical ID or its address has in place of its tier. */
  readonly namesInIds?: Readonly<Record<string, string>>;
  /** Further tags, by the name of the subnet. */
  readonly subnetTags?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** The props of a looked-up network on AWS, under any engine. */
export interface LookupNetworkOptions extends CommonNetworkOptions, ListedSubnets {
  /**
   * The VPC that the subnets are in. Giving it saves a round of look-ups.
   * @default - the VPC of the subnets
   * @format vpc-id
   */
  readonly vpcId?: string;
}
