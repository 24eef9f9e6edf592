// The props of a GCE network that are not about addresses.
import { Cidr } from '../../core/cidr';
import { refuse } from '../../core/findings';
import { checkClusterName, checkFlag, checkSet, checkText, checkTextOrToken, quote } from '../../core/input';
import { checkGceRegion } from '../../core/zones';
import { deriveName, NAME, PROJECT } from './names';

export interface GceOptions {
  /** The name of the Kubernetes cluster. The names of the resources are derived from it. */
  readonly clusterName: string;
  /** The cluster's project, where its load balancers go. */
  readonly project: string;
  /** The region of the subnets, such as `us-east4`. */
  readonly region: string;
  /**
   * The Shared VPC host, where the network, subnets, NAT and firewall rules go.
   * @default - `project`
   */
  readonly hostProject?: string;
  /**
   * The network tags of the nodes. Firewall rules and gce.conf name them.
   * @default - `node-CLUSTER`
   */
  readonly nodeTags?: readonly string[];
  /**
   * Set false where others manage the firewall, and hand them `firewallRules`. It covers load balancers too.
   * @default true
   */
  readonly firewall?: boolean;
  /**
   * Allows SSH to the nodes through Identity-Aware Proxy.
   * @default false
   */
  readonly iapSsh?: boolean;
  /**
   * The range of a proxy-only subnet that the region has, where no look-up would tell.
   * @default - looked up, or made when a load balancer needs one
   */
  readonly existingProxyCidr?: string;
  /**
   * Labels for the resources that take them: load balancer addresses and forwarding rules.
   * @default - none
   */
  readonly labels?: Readonly<Record<string, string>>;
}

/** Not a prop: `fromKopsManifest` sets it. */
export interface FromManifest {
  /** Tier → the name of its subnet in the kOps manifest. Present only if the network was made from one. */
  readonly manifestNames?: Readonly<Record<string, string>>;
}

export interface Settings
  extends
    FromManifest,
    Required<Omit<GceOptions, 'existingProxyCidr' | 'labels'>>,
    Pick<GceOptions, 'existingProxyCidr' | 'labels'> {
  readonly sharedVpc: boolean;
}

export function checkSettings(props: GceOptions & FromManifest): Settings {
  const clusterName = checkClusterName(props?.clusterName);
  const project = checkTextOrToken('project', props.project, PROJECT);
  const hostProject = checkTextOrToken('hostProject', props.hostProject ?? project, PROJECT);
  return {
    clusterName,
    project,
    hostProject,
    sharedVpc: hostProject !== project,
    region: checkGceRegion(props.region),
    nodeTags: checkNetworkTags('nodeTags', props.nodeTags ?? [deriveName(clusterName, 'node')]),
    firewall: checkFlag('firewall', props.firewall, true),
    iapSsh: checkFlag('iapSsh', props.iapSsh),
    existingProxyCidr: props.existingProxyCidr && String(Cidr.parse(props.existingProxyCidr, 'existingProxyCidr')),
    ...(props.manifestNames && { manifestNames: props.manifestNames }),
    labels: props.labels && checkLabels(props.labels),
  };
}

/** Never empty: a rule with no target tags applies to every VM. */
export function checkNetworkTags(field: string, tags: readonly string[]): readonly string[] {
  return checkSet(field, tags, 64, '["my-nodes"]').map((tag) => checkTextOrToken(`${field} entry`, tag, NAME));
}

function checkLabels(labels: Readonly<Record<string, string>>): Readonly<Record<string, string>> {
  if (typeof labels !== 'object' || Array.isArray(labels))
    refuse('invalid-value', `labels ${quote(labels)} must map keys to values`);
  const rule = 'up to 63 lower-case letters, digits, hyphens and underscores';
  for (const [key, value] of Object.entries(labels)) {
    checkText('label', key, {
      pattern: /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u,
      rule: `${rule} that start with a letter`,
      example: 'team',
    });
    checkTextOrToken(`label "${key}"`, value, { pattern: /^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u, rule, example: 'platform' });
  }
  return labels;
}
