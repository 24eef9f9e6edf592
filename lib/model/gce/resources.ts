// Every kind of resource in a network on GCE. The comment on each gives the names in its key, and its fields have the
// names of the Terraform provider's arguments. A link to something that exists is its self link.
import type { Link, Ref, ResourceBase } from '../resources';
import type { FlowLogOptions } from './flow-logs';

export const DEFAULT_MTU = 1460;
/** What Cloud NAT gives each VM unless it is told otherwise. */
export const DEFAULT_NAT_PORTS = 64;

interface Global extends ResourceBase {
  readonly name: string;
  readonly project: string;
}

interface Regional extends Global {
  readonly region: string;
}

/** A resource whose description says which cluster it belongs to. */
export interface Marked {
  readonly description: string;
  /** The fields whose live value Terraform must leave alone. */
  readonly ignoreChanges: readonly string[];
}

/** A resource that must be replaced for some edits, which Terraform would try to make in place. */
interface Renewable {
  /** See `generationOf`. */
  readonly generation?: number;
}

export type Labels = Readonly<Record<string, string>>;

/** `network` */
export interface NetworkResource extends Global, Marked {
  readonly kind: 'network';
  readonly autoCreateSubnetworks: boolean;
  readonly mtu?: number;
  readonly routingMode?: 'REGIONAL' | 'GLOBAL';
}

/** `subnetwork/NAME` */
export interface SubnetworkResource extends Regional, Marked {
  readonly kind: 'subnetwork';
  /** For its address: the name that its tier had before any `lock move`. */
  readonly tier: string;
  /** Whether it belongs to the network's `UtilitySubnets`, and not to the network itself. */
  readonly inUtilitySubnets: boolean;
  readonly network: Link<'network'>;
  readonly ipCidrRange: string;
  readonly purpose?: 'REGIONAL_MANAGED_PROXY';
  readonly role?: 'ACTIVE';
  readonly privateIpGoogleAccess?: boolean;
  readonly secondaryIpRange?: readonly {
    readonly rangeName: string;
    readonly ipCidrRange: string;
    readonly reservedInternalRange?: string;
  }[];
  /** Present while Terraform leaves the secondary ranges alone: the names of those that the subnet must have. */
  readonly expectedRanges?: readonly string[];
  /** Present while Terraform sets the list, if there is a lock: the names of those that it keeps, or is meant to remove. */
  readonly knownRanges?: readonly string[];
  readonly sendSecondaryIpRangeIfEmpty?: boolean;
  readonly logConfig?: FlowLogOptions;
  readonly stackType?: 'IPV4_ONLY' | 'IPV4_IPV6';
  readonly ipv6AccessType?: 'EXTERNAL';
  /** Present if the subnet exists, and Terraform must import it. */
  readonly importId?: string;
}

/** `ipv6-range/SUBNETWORK`: the range that Google picks for a dual-stack subnet. It is read, not created. */
export interface Ipv6RangeResource extends Regional {
  readonly kind: 'ipv6-range';
  readonly subnetwork: Ref<'subnetwork'>;
}

/** `router` */
export interface RouterResource extends Regional {
  readonly kind: 'router';
  readonly network: Link<'network'>;
}

/** `nat` */
export interface NatResource extends Regional, Renewable {
  readonly kind: 'nat';
  readonly router: Ref<'router'>;
  readonly natIpAllocateOption: 'AUTO_ONLY' | 'MANUAL_ONLY';
  readonly natIps?: readonly Link<'nat-address'>[];
  readonly minPortsPerVm?: number;
  readonly maxPortsPerVm?: number;
  readonly enableDynamicPortAllocation?: boolean;
  readonly enableEndpointIndependentMapping?: boolean;
  readonly logConfig?: { readonly enable: true; readonly filter: string };
  readonly sourceSubnetworkIpRangesToNat: string;
  /** Absent if it serves the whole region. */
  readonly subnetwork?: readonly {
    readonly name: Link<'subnetwork'>;
    readonly sourceIpRangesToNat: readonly string[];
  }[];
}

/** `nat-address/NUMBER`, from 1. */
export interface NatAddressResource extends Regional {
  readonly kind: 'nat-address';
  readonly addressType: 'EXTERNAL';
  readonly labels?: Labels;
}

/** `peering/PEER`: this network's side of a peering. */
export interface PeeringResource extends ResourceBase {
  readonly kind: 'peering';
  readonly name: string;
  readonly network: Link<'network'>;
  readonly peerNetwork: string;
}

/** `services-range/NAME`: a range that is reserved for private services access. */
export interface ServicesRangeResource extends Global {
  readonly kind: 'services-range';
  /** For its address: the name that its tier had before any `lock move`. */
  readonly tier: string;
  readonly cidr: string;
  readonly network: Link<'network'>;
}

/** `services-connection` */
export interface ServicesConnectionResource extends ResourceBase {
  readonly kind: 'services-connection';
  readonly network: Link<'network'>;
  /** A range that is not ours is given by its name. */
  readonly ranges: readonly Link<'services-range'>[];
  /** Whether someone else made the connection, so that Terraform must update it, and never delete it. */
  readonly isJoined?: boolean;
}

/** `firewall-rule/LABEL`, or for a load balancer, `firewall-rule/LOAD_BALANCER/LABEL`. */
export interface FirewallRuleResource extends Global {
  readonly kind: 'firewall-rule';
  readonly description: string;
  readonly network: Link<'network'>;
  readonly direction: 'INGRESS';
  /** Absent for a rule that allows. */
  readonly action?: 'deny';
  readonly priority?: number;
  /** Present if the rule is only for traffic to a load balancer's address. */
  readonly destination?: Ref<'address'>;
  /** Each is an IPv4 range, or the IPv6 range of a subnet. */
  readonly sourceRanges: readonly Link<'ipv6-range'>[];
  readonly targetTags: readonly string[];
  readonly protocol: 'all' | 'tcp' | 'udp';
  /** Absent for all ports. */
  readonly ports?: readonly string[];
}

/** `address/LOAD_BALANCER`, where LOAD_BALANCER is the name of the load balancer. */
export interface AddressResource extends Regional {
  readonly kind: 'address';
  readonly addressType: 'INTERNAL';
  readonly purpose: 'SHARED_LOADBALANCER_VIP';
  readonly subnetwork: Link<'subnetwork'>;
  /** Absent if GCE picks it. */
  readonly address?: string;
  /** The address that was stated before. Terraform does not give it up just because it is no longer stated. */
  readonly keptAddress?: string;
  readonly labels?: Labels;
}

/** `health-check/LOAD_BALANCER` */
export interface HealthCheckResource extends Regional, Renewable {
  readonly kind: 'health-check';
  readonly protocol: 'tcp' | 'http' | 'https';
  readonly probe: {
    readonly port?: number;
    readonly portSpecification?: 'USE_SERVING_PORT';
    readonly requestPath?: string;
  };
}

export interface BackendEntry {
  readonly group: string;
  readonly balancingMode: 'CONNECTION' | 'RATE';
  readonly capacityScaler?: number;
  readonly maxConnectionsPerEndpoint?: number;
  readonly maxConnectionsPerInstance?: number;
  readonly maxRatePerEndpoint?: number;
  readonly maxRatePerInstance?: number;
}

/** `backend-service/LOAD_BALANCER`, or for the proxy kind, which has one for each port, `…/LOAD_BALANCER/PORT`. */
export interface BackendServiceResource extends Regional {
  readonly kind: 'backend-service';
  readonly loadBalancingScheme: 'INTERNAL' | 'INTERNAL_MANAGED';
  readonly protocol: string;
  readonly network?: Link<'network'>;
  readonly portName?: string;
  readonly timeoutSec?: number;
  readonly healthCheck: Ref<'health-check'>;
  readonly backend: readonly BackendEntry[];
}

/** `url-map/LOAD_BALANCER/PORT` */
export interface UrlMapResource extends Regional {
  readonly kind: 'url-map';
  readonly defaultService: Ref<'backend-service'>;
}

/** `http-proxy/LOAD_BALANCER/PORT` */
export interface HttpProxyResource extends Regional {
  readonly kind: 'http-proxy';
  readonly urlMap: Ref<'url-map'>;
}

/** `tcp-proxy/LOAD_BALANCER/PORT` */
export interface TcpProxyResource extends Regional {
  readonly kind: 'tcp-proxy';
  readonly backendService: Ref<'backend-service'>;
}

/** `forwarding-rule/LOAD_BALANCER`, or for the proxy kind, `forwarding-rule/LOAD_BALANCER/PORT`. */
export interface ForwardingRuleResource extends Regional, Renewable {
  readonly kind: 'forwarding-rule';
  readonly description?: string;
  readonly loadBalancingScheme: 'INTERNAL' | 'INTERNAL_MANAGED';
  readonly network: Link<'network'>;
  readonly subnetwork: Link<'subnetwork'>;
  readonly ipAddress: Ref<'address'>;
  readonly ipProtocol: string;
  readonly networkTier: 'PREMIUM';
  readonly ports?: readonly string[];
  readonly allPorts?: boolean;
  readonly portRange?: string;
  readonly backendService?: Ref<'backend-service'>;
  readonly target?: Ref<'http-proxy' | 'tcp-proxy'>;
  readonly allowGlobalAccess?: boolean;
  readonly labels?: Labels;
}

export type GceResource =
  | NetworkResource
  | SubnetworkResource
  | Ipv6RangeResource
  | RouterResource
  | NatResource
  | NatAddressResource
  | PeeringResource
  | ServicesRangeResource
  | ServicesConnectionResource
  | FirewallRuleResource
  | AddressResource
  | HealthCheckResource
  | BackendServiceResource
  | UrlMapResource
  | HttpProxyResource
  | TcpProxyResource
  | ForwardingRuleResource;
