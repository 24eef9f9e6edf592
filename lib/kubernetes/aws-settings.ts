// What eksctl, the load balancer controllers and the VPC CNI need to know of a network on AWS.
import { definedOnly, groupBy } from '../core/collections';
import { refuse } from '../core/findings';
import { checkChoice } from '../core/input';
import { zonesIn } from '../core/zones';
import { holdsNodes } from '../layout/clouds';
import { requireMultiZoneSubnets } from '../model/aws/multi-zone';
import type { NetworkModel, NetworkSubnet, Scheme } from '../model/aws/network';
import { applicationSubnets, internalTypes, isPublic } from '../model/aws/subnet-selection';
import { SUBNETS_ANNOTATION } from '../model/aws/tags';
import type { Link } from '../model/resources';
import type { Annotations } from './setting';

const SERVICE = 'service.beta.kubernetes.io/aws-load-balancer';

/** Whether a load balancer is reached from inside the VPC, or from the internet. */
export type LoadBalancerScheme = 'internal' | 'internet-facing';

/** The options of `serviceAnnotations` and `ingressAnnotations`. */
export interface AnnotationOptions {
  /**
   * Who reaches the load balancer.
   * @default 'internal'
   */
  readonly scheme?: LoadBalancerScheme;
}

/** The options of `eniConfigs`. */
export interface EniConfigOptions {
  /**
   * The security groups of the pods.
   * @default - those of each node's primary interface
   * @format security-group-id @deferred @minItems 1 @maxItems 16 @uniqueItems
   */
  readonly securityGroupIds?: readonly string[];
  /**
   * The pod tier that nodes use unless a label says otherwise. Name a new tier to send all new nodes there.
   * @default - the first pod tier
   */
  readonly tier?: string;
}

/** The options of `subnetSelectorTerms`. */
export interface SubnetSelectorOptions {
  /**
   * The tier that nodes start in.
   * @default - every private tier, or with none, every public one
   */
  readonly tier?: string;
}

/** A field of the `spec` of Karpenter's EC2NodeClass, and of an Auto Mode NodeClass. */
export interface SubnetSelector {
  /** The subnets that nodes may start in. */
  readonly subnetSelectorTerms: readonly { readonly id: string }[];
}

/** The IDs and zone names that only an emitter knows. Each may be a token. */
export interface EmittedIds {
  readonly vpcId: string;
  subnet(link: Link<'subnet'>): { readonly subnetId: string; readonly availabilityZone: string };
}

/** Subnets by name, as eksctl lists them. */
export type EksctlSubnets = Readonly<
  Record<string, { readonly id: string; readonly az: string; readonly cidr?: string }>
>;

/** The `vpc` field of a ClusterConfig. */
export interface EksctlConfig {
  /** The VPC, the control plane's subnets, and the private and public subnets by name. */
  readonly vpc: {
    readonly id: string;
    readonly cidr: string;
    readonly extraCIDRs?: readonly string[];
    readonly controlPlaneSubnetIDs: readonly string[];
    readonly subnets: { readonly private?: EksctlSubnets; readonly public?: EksctlSubnets };
  };
}

/** The Kubernetes object that tells the VPC CNI which subnet to put the pods of one zone in. */
export interface EniConfig {
  /** The API group and version of the VPC CNI's objects. */
  readonly apiVersion: 'crd.k8s.amazonaws.com/v1alpha1';
  /** Always `ENIConfig`. */
  readonly kind: 'ENIConfig';
  /** Its name is that of the zone, or for a further pod tier, `ZONE-TIER`. */
  readonly metadata: { readonly name: string };
  /** The pod subnet, and the security groups of the pods. */
  readonly spec: { readonly subnet: string; readonly securityGroups?: readonly string[] };
}

/** `path` is that of the network's construct, for messages. */
export function eksctlConfig(network: NetworkModel, ids: EmittedIds, path: string): EksctlConfig {
  const [primary, ...others] = network.vpc.ranges;
  const multiZone = requireMultiZoneSubnets(network, path);
  const controlPlane = network.subnets.filter((subnet) => multiZone.includes(subnet));
  const listed = clusterSubnets(network, [...network.nodeZones, ...zonesIn(controlPlane)]);
  const entryOf = ({ name, cidr, link }: NetworkSubnet): [string, EksctlSubnets[string]] => {
    const { subnetId: id, availabilityZone: az } = ids.subnet(link);
    return [name, definedOnly({ id, az, cidr })];
  };
  // eksctl refuses a list of one subnet.
  const mapOf = (subnets: readonly NetworkSubnet[]): EksctlSubnets | undefined =>
    subnets.length < 2 ? undefined : Object.fromEntries(subnets.map(entryOf));
  return {
    vpc: definedOnly({
      id: ids.vpcId,
      cidr: primary,
      extraCIDRs: others.length > 0 ? others : undefined,
      controlPlaneSubnetIDs: idsOf(controlPlane, ids),
      subnets: definedOnly({
        private: mapOf(listed.filter((subnet) => !isPublic(subnet))),
        public: mapOf(listed.filter(isPublic)),
      }),
    }),
  };
}

export function subnetSelector(
  network: NetworkModel,
  ids: EmittedIds,
  { tier }: SubnetSelectorOptions,
): SubnetSelector {
  const usable = network.subnets.filter(({ zone, type }) => network.nodeZones.includes(zone) && type !== 'pods');
  if (tier !== undefined && !network.pending)
    checkChoice(['tier'], tier, [...new Set(usable.map((subnet) => subnet.tier))]);
  const type = internalTypes(usable).find((each) => usable.some((subnet) => subnet.type === each));
  const subnets = usable.filter((subnet) => (tier === undefined ? subnet.type === type : subnet.tier === tier));
  if (subnets.length === 0 && !network.pending)
    refuse('no-subnet', 'the network has no subnet for nodes', 'add a tier of type "private"');
  return { subnetSelectorTerms: idsOf(subnets, ids).map((id) => ({ id })) };
}

/** The cloud controller manager reads the `internal` annotation, and the AWS Load Balancer Controller reads `scheme`. */
export function serviceAnnotations(
  network: NetworkModel,
  ids: EmittedIds,
  options: AnnotationOptions,
  path: string,
): Annotations {
  const { scheme, role } = chooseScheme(network, options, path);
  const subnets = network.loadBalancerSubnets[role].filter(({ zone }) => network.serviceZones?.includes(zone) ?? true);
  return {
    [SUBNETS_ANNOTATION]: idsOf(subnets, ids).join(','),
    [`${SERVICE}-scheme`]: scheme,
    ...(scheme === 'internal' && { [`${SERVICE}-internal`]: 'true' }),
  };
}

export function ingressAnnotations(
  network: NetworkModel,
  ids: EmittedIds,
  options: AnnotationOptions,
  path: string,
): Annotations {
  const { scheme, role } = chooseScheme(network, options, path);
  return {
    'alb.ingress.kubernetes.io/subnets': idsOf(applicationSubnets(network, role), ids).join(','),
    'alb.ingress.kubernetes.io/scheme': scheme,
  };
}

/**
 * One for each pod subnet of a node zone. The CNI finds the default one by the zone's name, when
 * ENI_CONFIG_LABEL_DEF=topology.kubernetes.io/zone. A node chooses another with the label vpc.amazonaws.com/externalEniConfig.
 */
export function eniConfigs(network: NetworkModel, ids: EmittedIds, options: EniConfigOptions): EniConfig[] {
  const { securityGroupIds: securityGroups, tier } = options;
  if (network.pending) return [];
  const configOf = ({ link }: NetworkSubnet, suffix = ''): EniConfig => {
    const { subnetId, availabilityZone } = ids.subnet(link);
    return {
      apiVersion: 'crd.k8s.amazonaws.com/v1alpha1',
      kind: 'ENIConfig',
      metadata: { name: availabilityZone + suffix },
      spec: definedOnly({ subnet: subnetId, securityGroups }),
    };
  };

  const podSubnets = network.subnets.filter(({ type, zone }) => type === 'pods' && network.nodeZones.includes(zone));
  const byZone = network.nodeZones.map((zone) => {
    const own = podSubnets.filter((subnet) => subnet.zone === zone);
    if (own.length === 0)
      refuse(
        'no-subnet',
        `an ENIConfig needs a pod subnet, and node zone ${zone} has none`,
        'add a tier of type "pods"',
      );
    return own;
  });
  if (tier !== undefined) checkChoice(['tier'], tier, [...new Set(podSubnets.map((subnet) => subnet.tier))]);
  return [
    ...byZone.map((own) => configOf(own.find((subnet) => subnet.tier === tier) ?? own[0])),
    // A name does not depend on `tier`, so that changing the default strands no node that has a label.
    ...byZone.flatMap((own) =>
      [...groupBy(own.slice(1), (subnet) => subnet.tier)].map(([name, [subnet]]) => configOf(subnet, `-${name}`)),
    ),
  ];
}

function chooseScheme(
  network: NetworkModel,
  { scheme = 'internal' }: AnnotationOptions,
  path: string,
): { scheme: LoadBalancerScheme; role: Scheme } {
  const role = scheme === 'internal' ? scheme : 'external';
  if (network.loadBalancerSubnets[role].length === 0) {
    const fix = role === 'internal' ? 'a tier of type "private"' : 'a utility tier or UtilitySubnets first';
    refuse('no-subnet', `${path} has no subnet in a node zone for scheme "${scheme}"`, `add ${fix}`);
  }
  return { scheme, role };
}

function idsOf(subnets: readonly NetworkSubnet[], ids: EmittedIds): string[] {
  return subnets.map(({ link }) => ids.subnet(link).subnetId);
}

/** The subnets to list for a cluster, with utility subnets last. Isolated ones count only if nodes have no others. */
export function clusterSubnets({ subnets }: NetworkModel, zones: readonly string[]): NetworkSubnet[] {
  const unused = subnets.some(holdsNodes) ? ['pods', 'isolated'] : ['pods'];
  return subnets
    .filter(({ type, zone }) => zones.includes(zone) && !unused.includes(type))
    .sort((a, b) => Number(a.type === 'utility') - Number(b.type === 'utility'));
}
