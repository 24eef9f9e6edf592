// Which subnets load balancers use, and the tags that lead both Kubernetes controllers to the same ones.
import { type Finding, warning } from '../../core/findings';
import { isEdgeZone, zonesIn } from '../../core/zones';
import { holdsNodes } from '../../layout/clouds';
import type { Subnet, TierType } from '../../layout/types';
import type { Choices } from '../choices';

export const ROLE_TAGS = { internal: 'kubernetes.io/role/internal-elb', external: 'kubernetes.io/role/elb' } as const;
export const CLUSTER_TAG_PREFIX = 'kubernetes.io/cluster/';
/** Both controllers skip a subnet that is tagged only for other clusters. An untagged one they would use. */
export const IDLE_TAG = `${CLUSTER_TAG_PREFIX}no-nodes-in-this-zone`;

export type Scheme = keyof typeof ROLE_TAGS;
export type LoadBalancerSubnets = Readonly<Record<Scheme, readonly Subnet[]>>;

export function isPublic({ type }: Pick<Subnet, 'type'>): boolean {
  return type === 'utility' || type === 'public';
}

/** The subnets of a zone that have one of `types`, in the order of `types`. */
export function subnetsIn(subnets: readonly Subnet[], zone: string, types: readonly TierType[]): Subnet[] {
  return types.flatMap((type) => subnets.filter((subnet) => subnet.zone === zone && subnet.type === type));
}

/** Where there are no node subnets, nodes can only be in the isolated ones. */
export function internalTypes(subnets: readonly Subnet[]): TierType[] {
  return subnets.some(holdsNodes) ? ['private', 'public'] : ['isolated'];
}

export function withoutEdgeZones(zones: readonly string[]): readonly string[] {
  return zones.every(isEdgeZone) ? zones : zones.filter((zone) => !isEdgeZone(zone));
}

/** One subnet in each node zone, for each scheme. */
export function loadBalancerSubnets(
  subnets: readonly Subnet[],
  nodeZones: readonly string[],
  choices: Choices,
): LoadBalancerSubnets {
  const choose = (scheme: Scheme): Subnet[] =>
    withoutEdgeZones(nodeZones).flatMap(
      (zone) =>
        choices.pick(
          `${scheme} load balancers in ${zone}`,
          subnetsIn(subnets, zone, typesFor(scheme, subnets)),
          ({ tier }) => tier,
        ) ?? [],
    );
  return { internal: choose('internal'), external: choose('external') };
}

/** The subnets of idle zones that could be a load balancer's second, in the order of `subnets`. */
export function spareSubnets(scheme: Scheme, subnets: readonly Subnet[], nodeZones: readonly string[]): Subnet[] {
  const types = typesFor(scheme, subnets);
  return withoutEdgeZones(zonesIn(subnets))
    .filter((zone) => !nodeZones.includes(zone))
    .flatMap((zone) => subnetsIn(subnets, zone, types));
}

function typesFor(scheme: Scheme, subnets: readonly Subnet[]): TierType[] {
  return scheme === 'internal' ? internalTypes(subnets) : ['utility', 'public'];
}

export interface DiscoveryOptions {
  readonly clusterName: string;
  readonly clusterTag: boolean;
  readonly karpenterDiscovery: boolean;
}

export interface SubnetTags {
  readonly set: Readonly<Record<string, string>>;
  /** Tags that must stay off even if something else adds them, as `eks.Cluster` does. */
  readonly barred: readonly string[];
}

export function discoveryTags(
  subnet: Subnet,
  nodeZones: readonly string[],
  balancers: LoadBalancerSubnets,
  options: DiscoveryOptions,
): SubnetTags {
  const clusterTag = CLUSTER_TAG_PREFIX + options.clusterName;
  if (!nodeZones.includes(subnet.zone!)) {
    return { set: { [IDLE_TAG]: 'shared' }, barred: [...Object.values(ROLE_TAGS), clusterTag] };
  }
  const roles = (['internal', 'external'] as const).filter((scheme) => balancers[scheme].includes(subnet));
  const set: Record<string, string> = Object.fromEntries(roles.map((scheme) => [ROLE_TAGS[scheme], '1']));
  if (options.clusterTag) set[clusterTag] = 'shared';
  if (options.karpenterDiscovery && holdsNodes(subnet)) set['karpenter.sh/discovery'] = options.clusterName;
  return { set, barred: Object.values(ROLE_TAGS).filter((tag) => !(tag in set)) };
}

/** Public subnets that miss some of the node zones. */
export function coverageFindings(subnets: readonly Subnet[], nodeZones: readonly string[]): Finding[] {
  const publicZones = zonesIn(subnets.filter(isPublic));
  const unreached = withoutEdgeZones(nodeZones).filter((zone) => !publicZones.includes(zone));
  if (publicZones.length === 0 || unreached.length === 0) return [];
  const idle = publicZones.filter((zone) => !nodeZones.includes(zone));
  const fix = `add a utility subnet in ${unreached.join(' and ')}`;
  return [
    warning(
      'nodes-without-load-balancer',
      `no internet-facing load balancer reaches the nodes in ${unreached.join(' and ')}, ` +
        `as there is no public subnet; ${fix}`,
    ),
    ...(idle.length === 0
      ? []
      : [
          warning(
            'load-balancer-zone-without-nodes',
            `there is a public subnet in ${idle.join(' and ')} but there are no nodes, ` +
              `so a load balancer there has nothing to send to; ${fix}, and use that`,
          ),
        ]),
  ];
}
