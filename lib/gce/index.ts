import './peers';

export type { AnnotationOptions, GceConfig, GkeIpAllocation } from '../kubernetes/gce-settings';
export type { KopsNetworking } from '../kubernetes/gce-kops';
export type { Annotations, KopsSubnetType, Setting } from '../kubernetes/setting';
export { Backend, type InstanceGroupOptions } from '../model/gce/backend';
export type { FirewallRule } from '../model/gce/firewall';
export type { FlowLogOptions } from '../model/gce/flow-logs';
export type { SubnetFacts } from '../model/gce/listed-subnetwork';
export type { HealthCheck } from '../model/load-balancer';
export type { NetworkChecksOptions } from '../synth/waivers';
export { ClusterNetwork } from './cluster-network';
export { InternalLB, type InternalLBProps } from './internal-lb';
export type { KubernetesSettings } from './kubernetes';
export { NetworkChecks } from './network-checks';
export type { Subnetwork } from './network-state';
export type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
export { type IClusterNetwork, UtilitySubnets, type UtilitySubnetsProps } from './utility-subnets';
