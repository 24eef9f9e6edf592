import { holdsNodes } from '../../layout/clouds';
import type { Subnet } from '../../layout/types';
import { deriveName } from './names';

/** Google's health checkers. */
export const PROBE_RANGES = ['35.191.0.0/16', '130.211.0.0/22'];
const IAP_RANGE = '35.235.240.0/20';
/** kube-proxy's health port, and the node ports on which Services with local traffic are probed. */
const SERVICE_PROBE_PORTS = ['10256', '30000-32767'];

/** An ingress rule that allows traffic. */
export interface FirewallRule {
  readonly name: string;
  readonly description: string;
  readonly sourceRanges: readonly string[];
  readonly targetTags: readonly string[];
  readonly protocol: 'all' | 'tcp' | 'udp';
  /** Absent for all ports. */
  readonly ports?: readonly string[];
}

/** Rules by the ID of their construct. */
export type Rules = Record<string, FirewallRule>;

export interface ClusterFirewallOptions {
  readonly clusterName: string;
  readonly nodeTags: readonly string[];
  readonly iapSsh: boolean;
  readonly sharedVpc: boolean;
  /** The IPv6 ranges of the node subnets, which Google picks. */
  readonly ipv6Ranges: readonly string[];
}

/** Names the drafts, and drops any with no source: to GCE that would mean everyone. */
export function finishRules(
  clusterName: string,
  targetTags: readonly string[],
  drafts: Record<string, Omit<FirewallRule, 'name' | 'targetTags'>>,
  owner?: string,
): Rules {
  return Object.fromEntries(
    Object.entries(drafts)
      .filter(([, draft]) => draft.sourceRanges.length > 0)
      .map(([id, draft]) => [
        id,
        { name: deriveName(clusterName, owner ? `${owner}-${id}` : id), ...draft, targetTags },
      ]),
  );
}

export function clusterRules(subnets: readonly Subnet[], options: ClusterFirewallOptions): Rules {
  const members = subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'pods');
  return finishRules(options.clusterName, options.nodeTags, {
    internal: {
      description: 'Nodes and pods to nodes and pods',
      sourceRanges: members.map(({ cidr }) => cidr!),
      protocol: 'all',
    },
    // One rule cannot mix IPv4 and IPv6 sources.
    internal6: {
      description: 'Nodes and pods to nodes and pods, over IPv6',
      sourceRanges: options.ipv6Ranges,
      protocol: 'all',
    },
    // The cloud controller makes this rule itself, except in a host project, where it may not.
    probes: {
      description: 'Health checks of Service load balancers',
      sourceRanges: options.sharedVpc ? PROBE_RANGES : [],
      protocol: 'tcp',
      ports: SERVICE_PROBE_PORTS,
    },
    ssh: {
      description: 'SSH through IAP',
      sourceRanges: options.iapSsh ? [IAP_RANGE] : [],
      protocol: 'tcp',
      ports: ['22'],
    },
  });
}
