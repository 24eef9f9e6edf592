// What kOps, eksctl, the load balancer controllers and the VPC CNI need to know of a network on AWS.
import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { holdsNodes } from '../layout/clouds';
import type { Subnet } from '../layout/types';
import { isPublic } from '../model/aws/discovery';
import { type Annotations, kopsTypeOf } from './setting';

const SERVICE = 'service.beta.kubernetes.io/aws-load-balancer';

export type LoadBalancerScheme = 'internal' | 'internet-facing';

/** A subnet with its ID and zone name, either of which may be a token. */
export interface BuiltSubnet extends Subnet {
  readonly id: string;
  readonly zoneName: string;
}

export interface BuiltNetwork {
  readonly vpcId: string;
  readonly ranges: readonly string[];
  readonly nodeZones: readonly string[];
  readonly subnets: readonly BuiltSubnet[];
}

/** The network's fields of a v1alpha2 Cluster's `spec`. */
export interface KopsNetworking {
  readonly networkID: string;
  readonly networkCIDR: string;
  readonly additionalNetworkCIDRs?: readonly string[];
  readonly subnets: readonly {
    readonly name: string;
    readonly type: 'Private' | 'Public' | 'Utility';
    readonly zone: string;
    readonly cidr?: string;
    readonly id: string;
    readonly egress: 'External';
  }[];
}

export type EksctlSubnets = Readonly<
  Record<string, { readonly id: string; readonly az: string; readonly cidr?: string }>
>;

/** The `vpc` field of a ClusterConfig. */
export interface EksctlConfig {
  readonly vpc: {
    readonly id: string;
    readonly cidr: string;
    readonly extraCIDRs?: readonly string[];
    readonly controlPlaneSubnetIDs: readonly string[];
    readonly subnets: { readonly private?: EksctlSubnets; readonly public?: EksctlSubnets };
  };
}

export interface EniConfig {
  readonly apiVersion: 'crd.k8s.amazonaws.com/v1alpha1';
  readonly kind: 'ENIConfig';
  readonly metadata: { readonly name: string };
  readonly spec: { readonly subnet: string; readonly securityGroups?: readonly string[] };
}

/** Idle zones are left out, since kOps tags whatever it lists. So are pod and isolated subnets, which it has no type for. */
export function kopsNetworking({
  vpcId,
  ranges: [primary, ...others],
  nodeZones,
  subnets,
}: BuiltNetwork): KopsNetworking {
  return definedOnly({
    networkID: vpcId,
    networkCIDR: primary,
    additionalNetworkCIDRs: others.length > 0 ? others : undefined,
    subnets: forCluster(subnets, nodeZones).map(({ name, type, zoneName, cidr, id }) =>
      definedOnly({
        name,
        type: kopsTypeOf(type),
        zone: zoneName,
        cidr,
        id,
        egress: 'External' as const,
      }),
    ),
  });
}

export function eksctlConfig(network: BuiltNetwork, controlPlane: readonly BuiltSubnet[]): EksctlConfig {
  const [cidr, ...others] = network.ranges;
  const listed = forCluster(network.subnets, [...network.nodeZones, ...controlPlane.map(({ zone }) => zone!)]);
  // eksctl refuses a list of one.
  const mapOf = (subnets: readonly BuiltSubnet[]): EksctlSubnets | undefined =>
    subnets.length < 2
      ? undefined
      : Object.fromEntries(
          subnets.map((subnet) => [
            subnet.name,
            definedOnly({ id: subnet.id, az: subnet.zoneName, cidr: subnet.cidr }),
          ]),
        );
  return {
    vpc: definedOnly({
      id: network.vpcId,
      cidr,
      extraCIDRs: others.length > 0 ? others : undefined,
      controlPlaneSubnetIDs: controlPlane.map(({ id }) => id),
      subnets: definedOnly({
        private: mapOf(listed.filter((subnet) => !isPublic(subnet))),
        public: mapOf(listed.filter(isPublic)),
      }),
    }),
  };
}

/** The cloud controller manager reads `internal`, and the AWS Load Balancer Controller `scheme`. */
export function serviceAnnotations(scheme: LoadBalancerScheme, subnetIds: readonly string[]): Annotations {
  return {
    [`${SERVICE}-subnets`]: subnetIds.join(','),
    [`${SERVICE}-scheme`]: scheme,
    ...(scheme === 'internal' && { [`${SERVICE}-internal`]: 'true' }),
  };
}

export function ingressAnnotations(scheme: LoadBalancerScheme, subnetIds: readonly string[]): Annotations {
  return { 'alb.ingress.kubernetes.io/subnets': subnetIds.join(','), 'alb.ingress.kubernetes.io/scheme': scheme };
}

/** One line of YAML, for messages. */
export function subnetsAnnotation(subnetIds: readonly string[]): string {
  return `${SERVICE}-subnets: ${subnetIds.join(',')}`;
}

/** One for each node zone, named as the CNI looks for it under ENI_CONFIG_LABEL_DEF=topology.kubernetes.io/zone. */
export function eniConfigs({ nodeZones, subnets }: BuiltNetwork, securityGroups?: readonly string[]): EniConfig[] {
  return nodeZones.map((zone) => {
    const { zoneName, id } =
      subnets.find((subnet) => subnet.type === 'pods' && subnet.zone === zone) ??
      refuse('no-subnet', `an ENIConfig needs a pod subnet, and node zone ${zone} has none; add a tier of type "pods"`);
    return {
      apiVersion: 'crd.k8s.amazonaws.com/v1alpha1',
      kind: 'ENIConfig',
      metadata: { name: zoneName },
      spec: definedOnly({ subnet: id, securityGroups }),
    };
  });
}

/** Where there are no node subnets, nodes can only be in the isolated ones. */
function forCluster(subnets: readonly BuiltSubnet[], zones: readonly string[]): BuiltSubnet[] {
  const unused = subnets.some(holdsNodes) ? ['pods', 'isolated'] : ['pods'];
  return subnets.filter(({ type, zone }) => zones.includes(zone!) && !unused.includes(type));
}
