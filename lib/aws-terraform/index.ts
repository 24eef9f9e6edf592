import './peers';

export type {
  AnnotationOptions,
  EksctlConfig,
  EksctlSubnets,
  EniConfig,
  EniConfigOptions,
  LoadBalancerScheme,
  SubnetSelector,
  SubnetSelectorOptions,
} from '../kubernetes/aws-settings';
export type { KopsNetworking } from '../kubernetes/aws-kops';
export type { KopsSubnetType } from '../kubernetes/kops-origin';
export type { Annotations, Setting } from '../kubernetes/setting';
export type { KopsManifestOptions } from '../synth/kops';
export type { Egress, Nat } from '../model/aws/egress';
export type { SubnetFacts } from '../model/aws/listed-subnets';
export type { AclRule, NetworkAcl } from '../model/aws/acl-rules';
export type { AwsTier, GatewayEndpointOptions, LoadBalancerTiers } from '../model/aws/options';
export type { TransitGatewayOptions } from '../model/aws/transit-gateways';
export type { HealthCheck } from '../model/load-balancer';
export type { KubernetesSettings } from '../synth/aws/kubernetes';
export type { NetworkChecksOptions } from '../synth/waivers';
export type { ByName, ByTierAndZone, ByZoneAndTier } from '../model/aws/attributes';
export type {
  ClusterNetworkKopsProps,
  ClusterNetworkLookupProps,
  ClusterNetworkProps,
  FlowLogOptions,
  InternalLBTarget,
  TargetOptions,
} from '../terraform/aws/props';
export { ClusterNetwork } from './cluster-network';
export { InternalLB, type InternalLBProps } from './internal-lb';
export { NetworkChecks } from './network-checks';
export { type IClusterNetwork, UtilitySubnets, type UtilitySubnetsProps } from './utility-subnets';
export type { Pool } from '../layout/pool';
export type { PeeringOptions, Route } from '../model/aws/connections';
export type { EndpointServiceOptions } from '../model/aws/load-balancer-options';
