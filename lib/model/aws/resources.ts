// Every kind of resource in a network on AWS. The comment on each gives the names in its key.
import type { TierType } from '../../layout/types';
import type { Link, Ref, ResourceBase } from '../resources';
import type { AclEntry, Direction } from './acl-rules';

export const ANY_IPV4 = '0.0.0.0/0';
export const ANY_IPV6 = '::/0';

export type TagMap = Readonly<Record<string, string>>;

/** `vpc` */
export interface VpcResource extends ResourceBase {
  readonly kind: 'vpc';
  readonly cidr: string;
  readonly ipamPoolId?: string;
  readonly enableDnsHostnames: boolean;
  readonly enableDnsSupport: boolean;
  readonly tags: TagMap;
}

/** `vpc-range/CIDR`: a further IPv4 range of the VPC. */
export interface VpcRangeResource extends ResourceBase {
  readonly kind: 'vpc-range';
  readonly vpc: Ref<'vpc'>;
  readonly cidr: string;
  readonly ipamPoolId?: string;
}

/** `ipv6-range`: the /56 that Amazon picks for the VPC. */
export interface Ipv6RangeResource extends ResourceBase {
  readonly kind: 'ipv6-range';
  readonly vpc: Ref<'vpc'>;
}

/** `internet-gateway` */
export interface InternetGatewayResource extends ResourceBase {
  readonly kind: 'internet-gateway';
}

/** `gateway-attachment` */
export interface GatewayAttachmentResource extends ResourceBase {
  readonly kind: 'gateway-attachment';
  readonly vpc: Link<'vpc'>;
  readonly gateway: Ref<'internet-gateway'>;
}

/** `egress-only-gateway` */
export interface EgressOnlyGatewayResource extends ResourceBase {
  readonly kind: 'egress-only-gateway';
  readonly vpc: Link<'vpc'>;
}

/** `dhcp-options`. Only a network that is adopted from kOps has them, under Terraform, and they keep the settings that they have. */
export interface DhcpOptionsResource extends ResourceBase {
  readonly kind: 'dhcp-options';
}

/** `subnet/TIER/ZONE` */
export interface SubnetResource extends ResourceBase {
  readonly kind: 'subnet';
  readonly vpc: Link<'vpc'>;
  /** Its name in the layout. */
  readonly name: string;
  readonly tier: string;
  /** What its logical ID or its address has for the tier. It differs from `tier` after `lock move`, and for some kOps manifests. */
  readonly firstTierName: string;
  readonly type: TierType;
  /** Whether it belongs to the network's `UtilitySubnets`, and not to the network itself. */
  readonly inUtilitySubnets: boolean;
  readonly zone: string;
  /** Whether `zone` is an ID, such as `use2-az1`, and not a name. */
  readonly zoneIsId: boolean;
  readonly cidr: string;
  /** Which /64 of the VPC's IPv6 range the subnet has. */
  readonly ipv6?: { readonly range: Ref<'ipv6-range'>; readonly index: number; readonly assignOnCreation: boolean };
  readonly mapPublicIpOnLaunch: boolean;
  readonly tags: TagMap;
  /** The keys of tags that must stay off the subnet even if something else adds them, as `eks.Cluster` does. */
  readonly forbiddenTags: readonly string[];
}

/** `route-table/TIER/ZONE`, or for one that adopted subnets share, `route-table/NAME`. */
export interface RouteTableResource extends ResourceBase {
  readonly kind: 'route-table';
  readonly vpc: Link<'vpc'>;
  /** The subnet that it is named after. Absent if adopted subnets share it. */
  readonly subnet?: Ref<'subnet'>;
  readonly tags?: TagMap;
}

/** `route-table-association/TIER/ZONE` */
export interface RouteTableAssociationResource extends ResourceBase {
  readonly kind: 'route-table-association';
  readonly subnet: Ref<'subnet'>;
  readonly routeTable: Ref<'route-table'>;
}

export interface RouteTarget {
  readonly type:
    | 'internet-gateway'
    | 'egress-only-gateway'
    | 'nat-gateway'
    | 'transit-gateway'
    | 'instance'
    | 'peering'
    | 'vpn-gateway';
  readonly id: Link<
    | 'internet-gateway'
    | 'egress-only-gateway'
    | 'nat-gateway'
    | 'regional-nat-gateway'
    | 'private-nat-gateway'
    | 'peering'
    | 'peering-accepter'
  >;
}

/** `route/TIER/ZONE/DESTINATION`, or in a route table that exists, `route/TABLE_ID/DESTINATION`. */
export interface RouteResource extends ResourceBase {
  readonly kind: 'route';
  readonly routeTable: Link<'route-table'>;
  readonly destination: string;
  readonly target: RouteTarget;
}

/** `elastic-ip/ZONE`: the address of the NAT gateway in that zone. */
export interface ElasticIpResource extends ResourceBase {
  readonly kind: 'elastic-ip';
  /** The subnet of its NAT gateway. */
  readonly subnet: Link<'subnet'>;
  /** See `generationOf`. */
  readonly generation?: number;
}

/** `nat-gateway/ZONE` */
export interface NatGatewayResource extends ResourceBase {
  readonly kind: 'nat-gateway';
  readonly subnet: Link<'subnet'>;
  /** An address that exists is given by its allocation ID, or as the address itself. */
  readonly address: Link<'elastic-ip'>;
}

/** `transit-gateway-attachment/GATEWAY_ID`. If the ID is a token, a number stands for it. */
export interface TransitGatewayAttachmentResource extends ResourceBase {
  readonly kind: 'transit-gateway-attachment';
  readonly vpc: Link<'vpc'>;
  readonly transitGatewayId: string;
  readonly subnets: readonly Link<'subnet'>[];
  readonly ipv6Support: boolean;
  /** Absent if it has never been on. */
  readonly applianceMode?: boolean;
}

/** `private-nat-gateway/TIER/ZONE`: it translates to an address of its own subnet. */
export interface PrivateNatGatewayResource extends ResourceBase {
  readonly kind: 'private-nat-gateway';
  readonly subnet: Link<'subnet'>;
}

/** `network-acl/TIER` */
export interface NetworkAclResource extends ResourceBase {
  readonly kind: 'network-acl';
  readonly vpc: Link<'vpc'>;
  /** Present only for one that Terraform adopted with a list of its subnets. It then has no associations. */
  readonly subnets?: readonly Link<'subnet'>[];
}

/** `acl-rule/TIER/DIRECTION/NUMBER` */
export interface AclRuleResource extends ResourceBase, AclEntry {
  readonly kind: 'acl-rule';
  readonly acl: Ref<'network-acl'>;
  readonly direction: Direction;
  readonly number: number;
}

/** `acl-association/TIER/ZONE` */
export interface AclAssociationResource extends ResourceBase {
  readonly kind: 'acl-association';
  readonly acl: Link<'network-acl'>;
  readonly subnet: Link<'subnet'>;
}

/** `db-subnet-group/TIER` */
export interface DbSubnetGroupResource extends ResourceBase {
  readonly kind: 'db-subnet-group';
  readonly subnets: readonly Link<'subnet'>[];
}

/** `regional-nat-gateway`. It is in no subnet, and AWS gives it an address in each zone that uses it. */
export interface RegionalNatGatewayResource extends ResourceBase {
  readonly kind: 'regional-nat-gateway';
  readonly vpc: Link<'vpc'>;
}

/** `vpn-attachment` */
export interface VpnAttachmentResource extends ResourceBase {
  readonly kind: 'vpn-attachment';
  readonly vpc: Link<'vpc'>;
  readonly vpnGatewayId: string;
}

/** `peering/PEER`: a connection that this VPC asks for. */
export interface PeeringResource extends ResourceBase {
  readonly kind: 'peering';
  readonly vpc: Link<'vpc'>;
  readonly peerVpcId: string;
  readonly peerRegion?: string;
  readonly peerOwnerId?: string;
}

/** `peering-accepter/PEER`. Only Terraform has it. */
export interface PeeringAccepterResource extends ResourceBase {
  readonly kind: 'peering-accepter';
  readonly connectionId: string;
}

/** `endpoint-service/PATH`: a load balancer, as other VPCs reach it through PrivateLink. */
export interface EndpointServiceResource extends ResourceBase {
  readonly kind: 'endpoint-service';
  readonly loadBalancer: Ref<'load-balancer'>;
  readonly allowedPrincipals: readonly string[];
  readonly acceptanceRequired: boolean;
}

/** `gateway-endpoint/SERVICE` */
export interface GatewayEndpointResource extends ResourceBase {
  readonly kind: 'gateway-endpoint';
  readonly vpc: Link<'vpc'>;
  readonly service: 's3' | 'dynamodb';
  /** The route tables of these subnets get a route to the service. */
  readonly subnets: readonly Link<'subnet'>[];
}

/** `interface-endpoint/SERVICE` */
export interface InterfaceEndpointResource extends ResourceBase {
  readonly kind: 'interface-endpoint';
  /** It may have `REGION` in it. */
  readonly serviceName: string;
  readonly serviceRegion?: string;
  readonly vpc: Link<'vpc'>;
  readonly service: string;
  readonly privateDns: boolean;
  readonly subnets: readonly Link<'subnet'>[];
  readonly securityGroup: Ref<'security-group'>;
}

/** `flow-log`. It stands for the log group and role too, unless the user's options name another destination. */
export interface FlowLogResource extends ResourceBase {
  readonly kind: 'flow-log';
  readonly vpc: Link<'vpc'>;
  /** `ALL`, `ACCEPT` or `REJECT`. */
  readonly trafficType: string;
  /** These are for the log group that is made with it. */
  readonly retentionDays?: number;
  readonly kmsKeyArn?: string;
}

/** `default-group-restriction`. It takes every rule out of the VPC's default security group. */
export interface DefaultGroupRestrictionResource extends ResourceBase {
  readonly kind: 'default-group-restriction';
  readonly vpc: Link<'vpc'>;
  /** No prop asks for it. A version 1 lock is read with this: see lock/version-1.ts. */
  readonly byDefault?: true;
}

export interface Port {
  readonly protocol: 'tcp' | 'udp';
  readonly port: number;
}

export interface SecurityGroupRule extends Port {
  /** A range of either IP version, or the VPC's IPv6 range. */
  readonly peer: string | Ref<'ipv6-range'>;
  readonly description?: string;
}

/** `security-group/endpoints`, or for a load balancer, `security-group/load-balancer/PATH`. It allows only its rules. */
export interface SecurityGroupResource extends ResourceBase {
  readonly kind: 'security-group';
  readonly purpose: 'endpoints' | 'load-balancer';
  readonly vpc: Link<'vpc'>;
  readonly description: string;
  readonly ingress: readonly SecurityGroupRule[];
  readonly egress: readonly SecurityGroupRule[];
}

/** `load-balancer/PATH`, where PATH is that of its construct. */
export interface LoadBalancerResource extends ResourceBase {
  readonly kind: 'load-balancer';
  readonly type: 'network' | 'application';
  readonly internetFacing: boolean;
  /** The zone of each of `subnets`. */
  readonly zones: readonly string[];
  readonly subnets: readonly Link<'subnet'>[];
  /** The fixed address in each of `subnets`, or null where AWS picks one. Absent if AWS picks them all. */
  readonly addresses?: readonly (string | null)[];
  readonly securityGroup: Ref<'security-group'>;
  readonly dualStack: boolean;
  /** Only for the network type. */
  readonly crossZone?: boolean;
  /** Lets traffic from PrivateLink past the security group, since its sources are addresses in other VPCs. */
  readonly admitsPrivateLink?: boolean;
  /** Only for the application type. */
  readonly dropInvalidHeaderFields?: boolean;
  /** Only under Terraform. See `generationOf`. */
  readonly generation?: number;
}

/** `target-group/PATH/LISTENER_PORT` */
export interface TargetGroupResource extends ResourceBase {
  readonly kind: 'target-group';
  readonly vpc: Link<'vpc'>;
  readonly loadBalancer: Ref<'load-balancer'>;
  readonly port: number;
  readonly protocol: string;
  readonly targetType: 'instance' | 'ip';
  /** Only behind a network load balancer. */
  readonly preserveClientIp?: boolean;
  /** `withPart` sets it to `ipv6` for a group that gets such a target. */
  readonly ipAddressType?: 'ipv4' | 'ipv6';
  /** Only for Terraform: the HTTP statuses that pass the health check. */
  readonly matcher?: string;
  /** These three are only for Terraform: see port-generations.ts. */
  readonly probesOverHttp?: true;
  readonly generation?: number;
  readonly listenerGeneration?: number;
  readonly healthCheck: {
    readonly protocol: string;
    /** Absent to probe the port that traffic goes to. */
    readonly port?: number;
    readonly path?: string;
    readonly intervalSeconds: number;
    readonly timeoutSeconds: number;
    readonly healthyThresholdCount: number;
    readonly unhealthyThresholdCount: number;
  };
}

/** `listener/PATH/PORT` */
export interface ListenerResource extends ResourceBase {
  readonly kind: 'listener';
  readonly loadBalancer: Ref<'load-balancer'>;
  readonly port: number;
  readonly protocol: string;
  readonly tls?: { readonly certificateArns: readonly string[]; readonly sslPolicy: string };
  readonly targetGroup: Ref<'target-group'>;
}

/** `dns-record/PATH/TYPE`: an alias of a load balancer. */
export interface DnsRecordResource extends ResourceBase {
  readonly kind: 'dns-record';
  readonly type: 'A' | 'AAAA';
  readonly hostedZoneId: string;
  /** Absent for the zone's own name. */
  readonly recordName?: string;
  readonly loadBalancer: Ref<'load-balancer'>;
}

/** `target/PATH/NAME`: something behind a load balancer, and the rules that let traffic reach it. */
export interface TargetResource extends ResourceBase {
  readonly kind: 'target';
  /** Present if its target groups must be for IPv6. */
  readonly ipAddressType?: 'ipv6';
  readonly targetGroups: readonly Ref<'target-group'>[];
  /** Present for an IP target. */
  readonly address?: string;
  /** `all` is how AWS is told that an address is outside the VPC. */
  readonly availabilityZone?: 'all';
  /** The load balancer's security group. */
  readonly securityGroup: Ref<'security-group'>;
  /** Further rules for that group. */
  readonly egress: readonly SecurityGroupRule[];
  /** What the target's own security groups must admit from that group. */
  readonly ingress: readonly (Port & { readonly description: string })[];
}

export type AwsResource =
  | VpcResource
  | VpcRangeResource
  | Ipv6RangeResource
  | InternetGatewayResource
  | GatewayAttachmentResource
  | EgressOnlyGatewayResource
  | DhcpOptionsResource
  | SubnetResource
  | RouteTableResource
  | RouteTableAssociationResource
  | RouteResource
  | ElasticIpResource
  | NatGatewayResource
  | TransitGatewayAttachmentResource
  | PrivateNatGatewayResource
  | NetworkAclResource
  | AclRuleResource
  | AclAssociationResource
  | DbSubnetGroupResource
  | RegionalNatGatewayResource
  | VpnAttachmentResource
  | PeeringResource
  | PeeringAccepterResource
  | EndpointServiceResource
  | GatewayEndpointResource
  | InterfaceEndpointResource
  | FlowLogResource
  | DefaultGroupRestrictionResource
  | SecurityGroupResource
  | LoadBalancerResource
  | TargetGroupResource
  | ListenerResource
  | DnsRecordResource
  | TargetResource;
