import type { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import type { FirewallRule } from '../model/gce/firewall';
import type { FlowLogOptions } from '../model/gce/flow-logs';
import type { LiveNetwork } from '../model/gce/live';
import type { Settings } from '../model/gce/settings';
import type { PlannedSubnets } from './plan-subnets';
import type { ClusterNetworkProps } from './props';

/** A subnet to put things in. */
export interface Subnetwork {
  readonly name: string;
  readonly cidr: string;
  /** For the `subnetwork` of other resources. It makes them wait for a subnet that is new. */
  readonly selfLink: string;
  /** Absent if the subnet was looked up. */
  readonly resource?: ComputeSubnetwork;
}

/** Where subnets go, and with what options. */
export interface Home {
  readonly settings: Settings;
  readonly props: Partial<ClusterNetworkProps>;
  readonly networkName: string;
  readonly live?: LiveNetwork;
}

/** What a network, its `UtilitySubnets` and its load balancers share. */
export interface NetworkState extends Home {
  readonly layout: NetworkLayout;
  readonly networkLink: string;
  /** Each subnet so far, including those of a `UtilitySubnets` that stands alone. */
  readonly subnets: Map<Subnet, Subnetwork>;
  readonly firewallRules: FirewallRule[];
  /** Load balancer name → the path of its construct. */
  readonly loadBalancers: Map<string, string>;
  readonly dualStack: boolean;
  readonly flowLogs?: FlowLogOptions;
  /** Present if the network makes subnets of its own. */
  readonly own?: PlannedSubnets;
}

export function linkTo({ hostProject }: Settings, path: string): string {
  return `https://www.googleapis.com/compute/v1/projects/${hostProject}/${path}`;
}

/** The network's subnets and secondary ranges, and those that were made after it. */
export function allSubnets({ layout, subnets }: NetworkState): Subnet[] {
  return [...new Set([...layout.subnets, ...subnets.keys()])];
}
