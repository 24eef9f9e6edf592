// What network.yaml can have. `npm run api` makes network.schema.json from these types, and the shapes that a file is checked against.
import type * as awsSettings from '../kubernetes/aws-settings';
import type * as gceSettings from '../kubernetes/gce-settings';
import type { PeerTiers } from '../model/aws/connections';
import type * as awsUtility from '../model/aws/utility-subnets';
import type { InstanceGroupOptions } from '../model/gce/backend';
import type { GceLoadBalancerOptions } from '../model/gce/load-balancer-options';
import type * as gceUtility from '../model/gce/utility-subnets';
import type { KopsManifestOptions } from '../synth/kops';
import type * as aws from '../terraform/aws/props';
import type * as gce from '../terraform/gce/props';

export type Format = 'hcl' | 'json';

interface Place {
  /** The schema that an editor checks this file against. */
  readonly $schema?: string;
  /**
   * A file whose fields this one starts from. Mappings merge, lists replace, and `null` takes a field away.
   * @default - none
   */
  readonly extends?: string;
  /**
   * `hcl` writes main.tf, variables.tf and outputs.tf, with addresses that people can read. `json` writes main.tf.json.
   * @default 'json'
   */
  readonly format?: Format;
  /**
   * The network's path in the lock and in the names of its resources. To leave cdktf, give that of its construct.
   * @default 'network'
   * @format construct-path
   */
  readonly id?: string;
  /**
   * The stack that the lock has the network in. To leave cdktf, give the name of its stack.
   * @default - this file's path from the lock's folder
   */
  readonly stack?: string;
}

interface UtilityPlace {
  /**
   * Their path in the lock and in the names of their resources.
   * @default 'utility-subnets'
   * @format construct-path
   */
  readonly id?: string;
}

export interface AwsLoadBalancer extends aws.LoadBalancerOptions {
  /**
   * The targets that are known now. The module has variables for the others.
   * @default - none
   */
  readonly targets?: readonly aws.InternalLBTarget[];
}

export interface BackendEntry extends InstanceGroupOptions {
  /** The self link of an instance group. @deferred */
  readonly instanceGroup?: string;
  /** The self link of a network endpoint group. @deferred */
  readonly neg?: string;
}

export interface GceLoadBalancer extends Omit<GceLoadBalancerOptions, 'backends'> {
  /**
   * The backends that are known now: self links, or for a named port, `{ instanceGroup, portName }`. The module has a
   * variable for the others.
   * @default - none
   * @deferred
   */
  readonly backends?: readonly (string | BackendEntry)[];
}

/** One side gives `vpcId`, and has the output `NAME_peering_id`. The other gives that as `connectionId`. */
export interface AwsPeer extends PeerTiers {
  /** The peer's VPC, on the side that asks for the connection. @format vpc-id @deferred */
  readonly vpcId?: string;
  /** The connection, on the side that accepts it. @format peering-id @deferred */
  readonly connectionId?: string;
  /**
   * The peer's ranges.
   * @default - those that the lock has for the stack or the cluster of this name
   * @format ipv4-range @minItems 1 @maxItems 50
   */
  readonly ranges?: readonly string[];
  /**
   * The peer's region.
   * @default - that in the lock, or this network's
   * @format aws-region
   */
  readonly region?: string;
  /**
   * The peer's account.
   * @default - this network's
   * @format aws-account @deferred
   */
  readonly ownerId?: string;
}

export interface GcePeer {
  /** The self link of the peer's network. The peer must name this network in the same way. @deferred */
  readonly network: string;
  /**
   * The peer's ranges.
   * @default - those that the lock has for the stack or the cluster of this name
   * @format ipv4-range @minItems 1 @maxItems 1000
   */
  readonly ranges?: readonly string[];
}

interface InNetworkOf {
  /**
   * The stack or the cluster, in the same lock, whose network this cluster goes in. The module gets the variable `network_self_link`.
   * @default - a new network
   * @format peer-name
   */
  readonly network?: string;
}

export interface AwsParts extends Place {
  /** The cloud. */
  readonly cloud: 'aws';
  /** The networks to peer with, by name. */
  readonly peers?: Readonly<Record<string, AwsPeer>>;
  /** Utility subnets for a network that has no utility tier. */
  readonly utilitySubnets?: awsUtility.UtilityOptions & UtilityPlace;
  /** Internal load balancers, by ID. */
  readonly loadBalancers?: Readonly<Record<string, AwsLoadBalancer>>;
  /** Further settings for Kubernetes to make outputs of: `true`, or the setting's options. */
  readonly kubernetes?: {
    readonly kops?: boolean;
    readonly kopsManifest?: boolean | KopsManifestOptions;
    readonly eksctl?: boolean;
    readonly serviceAnnotations?: boolean | awsSettings.AnnotationOptions;
    readonly ingressAnnotations?: boolean | awsSettings.AnnotationOptions;
    readonly eniConfigs?: boolean | awsSettings.EniConfigOptions;
    readonly subnetSelectorTerms?: boolean | awsSettings.SubnetSelectorOptions;
  };
}

export interface GceParts extends Place {
  /** The cloud. */
  readonly cloud: 'gce';
  /** The networks to peer with, by name. */
  readonly peers?: Readonly<Record<string, GcePeer>>;
  /** A utility subnet for a network that has no utility tier. */
  readonly utilitySubnets?: gceUtility.UtilityOptions & UtilityPlace;
  /** Internal load balancers, by ID. */
  readonly loadBalancers?: Readonly<Record<string, GceLoadBalancer>>;
  /** Further settings for Kubernetes to make outputs of: `true`, or the setting's options. */
  readonly kubernetes?: {
    readonly kops?: boolean;
    readonly kopsManifest?: boolean | KopsManifestOptions;
    readonly gceConf?: boolean;
    readonly gkeIpAllocation?: boolean;
    readonly serviceAnnotations?: boolean | gceSettings.AnnotationOptions;
  };
}

/** Each form of the file, by the name that the schema has it under. */
export interface Forms {
  readonly 'aws-new': AwsParts & Omit<aws.ClusterNetworkProps, 'provider'>;
  readonly 'aws-lookup': AwsParts & Omit<aws.ClusterNetworkLookupProps, 'provider'>;
  readonly 'aws-kops': AwsParts & Omit<aws.ClusterNetworkKopsProps, 'provider'>;
  readonly 'gce-new': GceParts & gce.NewNetworkProps & InNetworkOf;
  readonly 'gce-lookup': GceParts & gce.ClusterNetworkLookupProps;
  readonly 'gce-kops': GceParts & gce.ClusterNetworkKopsProps;
}
