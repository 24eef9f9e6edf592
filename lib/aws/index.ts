export type { Egress, EgressOptions, Nat } from '../plan/aws/egress';
export type { SubnetFacts } from '../plan/aws/listed-subnets';
export type { HealthCheck } from '../plan/load-balancer';
export { ClusterNetwork } from './cluster-network';
export { InternalLB, type InternalLBProps } from './internal-lb';
export type { ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
export type { InternalLBTarget } from './targets';
export { UtilitySubnets, type UtilitySubnetsProps } from './utility-subnets';
