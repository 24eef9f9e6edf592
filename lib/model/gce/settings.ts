// The props of a GCE network that are not about addresses.
import { deriveName } from './names';

export interface GceOptions {
  /** The name of the Kubernetes cluster. The names of the resources are derived from it. @format cluster-name */
  readonly clusterName: string;
  /** The cluster's project, where its load balancers go. @format gce-project @deferred */
  readonly project: string;
  /** The region of the subnets, such as `us-east4`. */
  readonly region: string;
  /**
   * The Shared VPC host, where the network, subnets, NAT and firewall rules go.
   * @default - `project`
   * @format gce-project @deferred
   */
  readonly hostProject?: string;
  /**
   * The network tags of the nodes. Firewall rules and gce.conf name them.
   * @default - `node-CLUSTER`
   * @format gce-name @deferred @minItems 1 @maxItems 64 @uniqueItems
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
   * @format ipv4-range
   */
  readonly existingProxyCidr?: string;
  /**
   * Labels for the resources that take them: load balancer addresses and forwarding rules.
   * @default - none
   * @format gce-label @deferred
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

export function toSettings(props: GceOptions & FromManifest): Settings {
  const { clusterName, project, hostProject = project, region, existingProxyCidr, manifestNames, labels } = props;
  const { nodeTags = [deriveName(clusterName, 'node')], firewall = true, iapSsh = false } = props;
  const sharedVpc = hostProject !== project;
  return {
    clusterName,
    project,
    hostProject,
    sharedVpc,
    region,
    nodeTags,
    firewall,
    iapSsh,
    existingProxyCidr,
    manifestNames,
    labels,
  };
}
