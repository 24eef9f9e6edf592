import './peers';

export type { AnnotationOptions, GceConfig, GkeIpAllocation } from '../kubernetes/gce-settings';
export type { KopsNetworking } from '../kubernetes/gce-kops';
export type { Annotations, KopsSubnetType, Setting } from '../kubernetes/setting';
export { Backend, type InstanceGroupOptions } from '../model/gce/backend';
export type { FirewallRule } from '../model/gce/firewall';
export type { FlowLogOptions } from '../model/gce/flow-logs';
export type { SubnetFacts } from '../model/gce/listed-subnetwork';
export type { GceTier } from '../model/gce/network';
export type { HealthCheck } from '../model/load-balancer';
export type { NetworkChecksOptions } from '../synth/waivers';
export type { KubernetesSettings } from '../terraform/gce/kubernetes';
export type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from '../terraform/gce/props';
export { ClusterNetwork } from './cluster-network';
export { InternalLB, type InternalLBProps } from './internal-lb';
export { NetworkChecks } from './network-checks';
export type { Subnetwork } from './subnetwork';
export { type IClusterNetwork, UtilitySubnets, type UtilitySubnetsProps } from './utility-subnets';
