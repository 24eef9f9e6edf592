// What the cloud controller and GKE need to know of a network on GCE.
import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { addressSubnetOf, type NetworkModel } from '../model/gce/network';
import type { Annotations } from './setting';

const SERVICE = 'networking.gke.io';

/** The `[global]` section of gce.conf. */
export interface GceConfig {
  /** The cluster's project. */
  readonly 'project-id': string;
  /** The Shared VPC host, if there is one. */
  readonly 'network-project-id'?: string;
  /** The network's name. */
  readonly 'network-name': string;
  /** Without it, the cloud controller cannot make an internal load balancer on a custom-mode network. */
  readonly 'subnetwork-name': string;
  /** The network tags that the cloud controller's firewall rules apply to. */
  readonly 'node-tags': readonly string[];
  /** Lets the cluster have nodes in every zone of the region. */
  readonly multizone: boolean;
  /** Present if the subnets are dual-stack. */
  readonly 'stack-type'?: 'IPV4_IPV6';
}

export function gceConfig({ settings, networkName, nodeSubnet, dualStack }: NetworkModel): GceConfig {
  return definedOnly<GceConfig>({
    'project-id': settings.project,
    'network-project-id': settings.sharedVpc ? settings.hostProject : undefined,
    'network-name': networkName,
    'subnetwork-name': nodeSubnet.name,
    'node-tags': settings.nodeTags,
    multizone: true,
    'stack-type': dualStack ? 'IPV4_IPV6' : undefined,
  });
}

/** Every value is a checked name or a Terraform reference to one, so none needs quotes. */
export function formatGceConfig(config: GceConfig): string {
  const lines = Object.entries(config).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => `${key} = ${each}`),
  );
  return ['[global]', ...lines, ''].join('\n');
}

/** The `ipAllocationPolicy` of a GKE cluster, as the provider's `ContainerCluster` takes it. */
export interface GkeIpAllocation {
  /** The secondary range for pods that the cluster was created with. */
  readonly clusterSecondaryRangeName: string;
  /** The secondary range for Services. If it is absent, GKE uses a range of its own. */
  readonly servicesSecondaryRangeName?: string;
  /** The pod ranges that were added later. */
  readonly additionalPodRangesConfig?: { readonly podRangeNames: string[] };
}

export function gkeIpAllocation({
  podsRangeNames: [first, ...others],
  servicesRangeName,
}: NetworkModel): GkeIpAllocation {
  return definedOnly({
    clusterSecondaryRangeName:
      first ?? refuse('no-subnet', 'GKE needs a secondary range for pods', 'add a tier of type "pods"'),
    servicesSecondaryRangeName: servicesRangeName,
    additionalPodRangesConfig: others.length > 0 ? { podRangeNames: others } : undefined,
  });
}

/** The options of `serviceAnnotations`. */
export interface AnnotationOptions {
  /**
   * Admits clients in other regions.
   * @default false
   */
  readonly globalAccess?: boolean;
}

export function serviceAnnotations(network: NetworkModel, { globalAccess }: AnnotationOptions): Annotations {
  return {
    [`${SERVICE}/load-balancer-type`]: 'Internal',
    [`${SERVICE}/internal-load-balancer-subnet`]: addressSubnetOf(network).name,
    ...(globalAccess && { [`${SERVICE}/internal-load-balancer-allow-global-access`]: 'true' }),
  };
}
