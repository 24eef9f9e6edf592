// The firewall rules of a cluster, and the naming that load balancers' rules share with them.
import { holdsNodes } from '../../layout/clouds';
import type { Subnet } from '../../layout/types';
import type { Ref, ResourceList } from '../resources';
import { deriveName, kopsRoleTag } from './names';
import type { SubnetHost } from './network';
import type { FirewallRuleResource, GceResource } from './resources';
import type { Settings } from './settings';

/** Google's health checkers. */
export const PROBE_RANGES = ['35.191.0.0/16', '130.211.0.0/22'];
/** An external passthrough load balancer is also probed from these. */
export const EXTERNAL_PROBE_RANGES = ['209.85.152.0/22', '209.85.204.0/22'];
const IAP_RANGE = '35.235.240.0/20';
/** kube-proxy's health port, and the node ports on which Services with local traffic are probed. */
const SERVICE_PROBE_PORTS = ['10256', '30000-32767'];

/** An ingress rule. */
export interface FirewallRule {
  /** Its name in GCE. */
  readonly name: string;
  /** What it is for. */
  readonly description: string;
  /** The ranges that it is for traffic from. */
  readonly sourceRanges: readonly string[];
  /** The addresses that it is for traffic to. Absent for every address of the VMs. */
  readonly destinationRanges?: readonly string[];
  /** Its priority. Absent for GCE's default, 1000. */
  readonly priority?: number;
  /** The network tags of the VMs that it applies to. */
  readonly targetTags: readonly string[];
  /** The IP protocol that it is for. */
  readonly protocol: 'all' | 'tcp' | 'udp';
  /** The ports and port ranges that it is for. Absent for all ports. */
  readonly ports?: readonly string[];
}

/** Some rules, by a short label that goes in the name and the key of each. */
export type RulesByLabel = Record<
  string,
  Pick<
    FirewallRuleResource,
    'description' | 'action' | 'priority' | 'sourceRanges' | 'destination' | 'protocol' | 'ports'
  > & {
    readonly targetTags?: readonly string[];
  }
>;

export interface RuleOptions {
  readonly targetTags: readonly string[];
  /** False if others manage the firewall. The rules are then only listed, and are not resources. */
  readonly managed: boolean;
  /** The load balancer that the rules are for. */
  readonly loadBalancer?: { readonly name: string; readonly label: string };
}

export function addFirewallRules(
  resources: ResourceList<GceResource>,
  { settings, link }: SubnetHost,
  rules: RulesByLabel,
  { targetTags, managed, loadBalancer }: RuleOptions,
): FirewallRuleResource[] {
  // To GCE, a rule with no source admits everyone, so such a rule is left out.
  const withSources = Object.entries(rules).filter(([, { sourceRanges }]) => sourceRanges.length > 0);
  const made: Ref[] = [];
  return withSources.map(([label, fields]) => {
    const rule: FirewallRuleResource = {
      kind: 'firewall-rule',
      name: deriveName(settings.clusterName, loadBalancer ? `${loadBalancer.label}-${label}` : label),
      project: settings.hostProject,
      network: link,
      direction: 'INGRESS',
      targetTags,
      ...fields,
    };
    // A rule that denies waits for those before it, so that it never cuts what they allow.
    const dependsOn = rule.action === 'deny' ? [...made] : undefined;
    if (managed) made.push(resources.add(loadBalancer ? [loadBalancer.name, label] : [label], { ...rule, dependsOn }));
    return rule;
  });
}

/** Traffic inside the cluster, and from Google's health checkers. */
export function clusterAllowances(
  { sharedVpc, manifestNames, clusterName }: Settings,
  subnets: readonly Subnet[],
  ipv6Ranges: readonly Ref<'ipv6-range'>[] = [],
): RulesByLabel {
  // The cloud controller makes this rule itself, but it has no permission to in a Shared VPC's host project.
  const probes = {
    description: 'Health checks of Service load balancers',
    sourceRanges: sharedVpc ? [...PROBE_RANGES, ...EXTERNAL_PROBE_RANGES] : [],
    protocol: 'tcp',
    ports: SERVICE_PROBE_PORTS,
  } as const;
  if (manifestNames) {
    // kOps connects its VMs by their tags, and keeps etcd from nodes and pods. A rule by subnet would undo that.
    const targetTags = [kopsRoleTag(clusterName, 'node')];
    // It admits pods to nodes too, but makes its rules in the cluster's project, which a Shared VPC refuses.
    const sourceRanges = subnets.filter(({ type }) => sharedVpc && type === 'pods').map(({ cidr }) => cidr!);
    return {
      internal: { description: 'Pods to nodes', sourceRanges, protocol: 'all', targetTags },
      probes: { ...probes, targetTags },
    };
  }
  const members = subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'pods');
  return {
    internal: {
      description: 'Nodes and pods to nodes and pods',
      sourceRanges: members.map(({ cidr }) => cidr!),
      protocol: 'all',
    },
    // One rule cannot mix IPv4 and IPv6 sources.
    internal6: {
      description: 'Nodes and pods to nodes and pods, over IPv6',
      sourceRanges: ipv6Ranges,
      protocol: 'all',
    },
    probes,
  };
}

export function webhookAllowance(ports: readonly number[] | undefined, subnets: readonly Subnet[]): RulesByLabel {
  const sourceRanges = subnets.filter(({ type }) => type === 'control-plane').map(({ cidr }) => cidr!);
  return ports
    ? {
        webhooks: {
          description: "GKE's control plane to webhooks",
          sourceRanges,
          protocol: 'tcp',
          ports: ports.map(String),
        },
      }
    : {};
}

export function sshAllowance({ iapSsh }: Settings): RulesByLabel {
  return iapSsh
    ? { ssh: { description: 'SSH through IAP', sourceRanges: [IAP_RANGE], protocol: 'tcp', ports: ['22'] } }
    : {};
}
