// The model of a network on AWS: its resources, and the facts that later constructs are planned from.
import { type Finding, warning } from '../../core/findings';
import { zonesIn } from '../../core/zones';
import type { LayoutData } from '../../layout/planner';
import type { Subnet } from '../../layout/types';
import type { NamedRanges } from '../connections';
import { limitFindings } from '../limits';
import type { Link, Part, Ref } from '../resources';
import type { AclsByTier } from './acl-rules';
import { AWS_LIMITS } from './limits';
import type { LiveSubnet, LiveVpc } from './live';
import type { AwsResource, TagMap } from './resources';

/** A subnet of the network, whether the network makes it or it exists. */
export interface NetworkSubnet extends Subnet {
  readonly zone: string;
  readonly link: Link<'subnet'>;
  readonly routeTable: Link<'route-table'>;
  /** What the look-up says of a subnet that exists. It is `ours` if this library made it, in any stack. */
  readonly existing?: Pick<LiveSubnet, 'zoneName' | 'cidr' | 'tagKeys'> & { readonly ours?: boolean };
}

/** `external` is for internet-facing load balancers. */
export type Scheme = 'internal' | 'external';

/** For each scheme, the subnet that load balancers use in each node zone. */
export type LoadBalancerSubnets = Readonly<Record<Scheme, readonly NetworkSubnet[]>>;

/** The VPC, as the things inside it need to know it. */
export interface VpcFacts {
  readonly link: Link<'vpc'>;
  /** Every IPv4 range that is known, the primary first. */
  readonly ranges: readonly string[];
  readonly ipv6Range?: Ref<'ipv6-range'>;
  /** The look-up's answer, if the VPC exists already. */
  readonly live?: LiveVpc;
}

export interface AwsPart extends Part<AwsResource> {
  /** The user's tags, for every resource of the part that can have tags. */
  readonly tags?: TagMap;
  readonly peers?: readonly NamedRanges[];
  /** The path of a load balancer that admits the peers so far. */
  readonly admitsPeers?: string;
  /** Present in the part of a `UtilitySubnets` that stands alone. */
  readonly utility?: {
    readonly subnets: readonly NetworkSubnet[];
    /** Those that internet-facing load balancers use. */
    readonly forLoadBalancers: readonly NetworkSubnet[];
  };
}

export interface NetworkModel extends AwsPart {
  readonly clusterName: string;
  readonly layout: LayoutData;
  readonly vpc: VpcFacts;
  /** True until a look-up is answered. The VPC and the subnets are then placeholders, and nothing can be judged. */
  readonly pending: boolean;
  readonly nodeZones: readonly string[];
  /** Present if Services use only some of the node zones. */
  readonly serviceZones?: readonly string[];
  readonly subnets: readonly NetworkSubnet[];
  readonly loadBalancerSubnets: LoadBalancerSubnets;
  /** For services that need two zones. It has fewer if the network has no more. */
  readonly multiZoneSubnets: readonly NetworkSubnet[];
  readonly acls?: AclsByTier;
  /** Our subnets that need a default route and have none, since no public subnet can hold a NAT gateway. */
  readonly subnetsWithoutEgress: readonly NetworkSubnet[];
}

/** The network with one more construct's part. Neither argument is changed. */
export function withPart(
  network: NetworkModel,
  { resources, choices, utility, peers, admitsPeers }: AwsPart,
): NetworkModel {
  const forIpv6 = Object.values(resources)
    .flatMap((each) => (each.kind === 'target' && each.ipAddressType ? each.targetGroups : []))
    .map(({ ref }) => [ref, { ...network.resources[ref], ipAddressType: 'ipv6' }]);
  const combined = {
    ...network,
    resources: { ...network.resources, ...resources, ...Object.fromEntries(forIpv6) },
    choices: { ...network.choices, ...choices },
    peers: peers ? [...(network.peers ?? []), ...peers] : network.peers,
    admitsPeers: admitsPeers ?? network.admitsPeers,
  };
  if (!utility) return combined;
  const { internal, external } = network.loadBalancerSubnets;
  const elsewhere = external.filter(({ zone }) => !zonesIn(utility.forLoadBalancers).includes(zone));
  return {
    ...combined,
    subnets: [...network.subnets, ...utility.subnets],
    loadBalancerSubnets: { internal, external: [...elsewhere, ...utility.forLoadBalancers] },
    subnetsWithoutEgress: [],
  };
}

export function linksOf(subnets: readonly NetworkSubnet[]): Link<'subnet'>[] {
  return subnets.map(({ link }) => link);
}

/** The findings that must wait until the app is complete. A later `UtilitySubnets` can give subnets their route. */
export function findingsOfWhole({ subnetsWithoutEgress, resources }: NetworkModel): Finding[] {
  return [...egressFindings(subnetsWithoutEgress), ...limitFindings(AWS_LIMITS, resources)];
}

function egressFindings(subnetsWithoutEgress: readonly NetworkSubnet[]): Finding[] {
  if (subnetsWithoutEgress.length === 0) return [];
  return [
    warning(
      'no-egress',
      `${subnetsWithoutEgress.map(({ name }) => name).join(', ')} cannot reach the internet, as no public subnet can ` +
        'hold a NAT gateway',
      'add a utility tier or UtilitySubnets, give egress, or set nat: "none"',
    ),
  ];
}
