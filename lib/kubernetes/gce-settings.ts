// What the cloud controller and kOps need to know of a network on GCE.
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { holdsNodes } from '../layout/clouds';
import type { Subnet } from '../layout/types';
import { kopsName } from '../model/gce/names';
import { type Annotations, kopsTypeOf } from './setting';

const SERVICE = 'networking.gke.io';

/** The `[global]` section of gce.conf. */
export interface GceConfig {
  readonly 'project-id': string;
  readonly 'network-project-id'?: string;
  readonly 'network-name': string;
  /** Without it, the cloud controller cannot make an internal load balancer on a custom-mode network. */
  readonly 'subnetwork-name': string;
  readonly 'node-tags': readonly string[];
  readonly multizone: boolean;
  readonly 'stack-type'?: 'IPV4_IPV6';
}

/** Every value is a checked name or a Terraform reference to one, so none needs quotes. */
export function formatGceConfig(config: GceConfig): string {
  const lines = Object.entries(config).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => `${key} = ${each}`),
  );
  return ['[global]', ...lines, ''].join('\n');
}

/** The network's fields of a v1alpha2 Cluster's `spec`. Those after `subnets` are there with alias ranges. */
export interface KopsNetworking {
  readonly networkID: string;
  readonly subnets: readonly {
    readonly name: string;
    readonly type: 'Private' | 'Public' | 'Utility';
    readonly region: string;
    readonly cidr: string;
    readonly id: string;
    readonly egress: 'External';
  }[];
  readonly networking?: { readonly gce: Record<string, never> };
  readonly podCIDR?: string;
  readonly serviceClusterIPRange?: string;
  readonly nonMasqueradeCIDR?: string;
}

export interface BuiltNetwork {
  readonly clusterName: string;
  /** `NETWORK`, or `HOST_PROJECT/NETWORK`. */
  readonly networkID: string;
  readonly region: string;
  readonly subnets: readonly Subnet[];
  /** Whether pods take addresses from a secondary range. */
  readonly alias: boolean;
}

export function kopsNetworking({ clusterName, networkID, region, subnets, alias }: BuiltNetwork): KopsNetworking {
  const entries = (some: readonly Subnet[]): KopsNetworking['subnets'] =>
    some.map(({ name, type, cidr }) => ({
      name,
      type: kopsTypeOf(type),
      region,
      cidr: cidr!,
      id: name,
      egress: 'External',
    }));
  if (!alias)
    return { networkID, subnets: entries(subnets.filter((subnet) => holdsNodes(subnet) || subnet.type === 'utility')) };

  const [pods, services] = (['pods', 'services'] as const).map((type) => {
    const name = kopsName(clusterName, type);
    return (
      subnets.find((subnet) => subnet.type === type && subnet.name === name) ??
      refuse(
        'no-subnet',
        `with alias ranges kOps needs a secondary range named "${name}", and would add its own; ` +
          `give the subnet one, as the tier { name: "${type}", type: "${type}" } does for a new subnet, or set podNetworking: "overlay"`,
      )
    );
  });
  let both = Cidr.parse(pods.cidr);
  while (!both.contains(Cidr.parse(services.cidr))) both = both.widen(both.prefix - 1);
  return {
    networkID,
    // With alias ranges kOps takes exactly one.
    subnets: entries(subnets.filter(({ name, parent }) => name === pods.parent && !parent)),
    networking: { gce: {} },
    podCIDR: pods.cidr,
    serviceClusterIPRange: services.cidr,
    nonMasqueradeCIDR: String(both),
  };
}

export function serviceAnnotations(subnetName: string, globalAccess: boolean): Annotations {
  return {
    [`${SERVICE}/load-balancer-type`]: 'Internal',
    [`${SERVICE}/internal-load-balancer-subnet`]: subnetName,
    ...(globalAccess && { [`${SERVICE}/internal-load-balancer-allow-global-access`]: 'true' }),
  };
}
