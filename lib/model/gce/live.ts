// What a look-up finds. The look-up cache stores these shapes, so they are part of its format.
import { Cidr } from '../../core/cidr';
import { type Finding, refuse, warning } from '../../core/findings';
import type { HeldBlock } from '../../layout/spec';

export interface LiveRange {
  readonly name: string;
  readonly cidr: string;
  /** The internal range that GKE has marked a secondary range with. */
  readonly internalRange?: string;
}

export interface LiveSubnetwork {
  readonly name: string;
  readonly region: string;
  readonly network: string;
  /** Absent on an IPv6-only subnet. */
  readonly cidr?: string;
  readonly secondaryRanges: readonly LiveRange[];
  readonly purpose: string;
  readonly role?: string;
  /** The cluster that its description names, if this library made it. */
  readonly owner?: string;
}

export interface LiveNetwork {
  readonly project: string;
  readonly name: string;
  readonly mode: 'custom' | 'auto' | 'legacy' | 'absent';
  readonly owner?: string;
  readonly peerings: readonly string[];
  /** Present if the network is connected to private services: the ranges that are reserved for them. */
  readonly serviceRanges?: readonly LiveRange[];
  /** The network's subnets in every region. Other networks' subnets in our region are here too, since names must not clash. */
  readonly subnets: readonly LiveSubnetwork[];
}

export const REFRESH = 'synthesize with CLUSTER_NETWORK_LOOKUPS=refresh';

export const SERVICES_API = 'servicenetworking.googleapis.com';
/** The name that Google gives its side of the connection to private services. */
export const SERVICES_PEERING = 'servicenetworking-googleapis-com';

export const AUTO_MODE_RANGE = Cidr.parse('10.128.0.0/9');

export function isOrdinary({ purpose }: Pick<LiveSubnetwork, 'purpose'>): boolean {
  return purpose === 'PRIVATE' || purpose === 'PRIVATE_RFC_1918';
}

export function isProxyOnly({ purpose }: Pick<LiveSubnetwork, 'purpose'>): boolean {
  return purpose === 'REGIONAL_MANAGED_PROXY' || purpose === 'INTERNAL_HTTPS_LOAD_BALANCER';
}

export function activeProxySubnet({ name, subnets }: LiveNetwork, region: string): LiveSubnetwork | undefined {
  return subnets.find(
    (subnet) => subnet.network === name && subnet.region === region && isProxyOnly(subnet) && subnet.role !== 'BACKUP',
  );
}

export function checkUsable({ name, project, mode }: LiveNetwork): void {
  if (mode === 'absent') {
    refuse(
      'unknown-network',
      `network "${name}" is not in project ${project}`,
      `check the name and hostProject. If it is new, ${REFRESH}`,
    );
  }
  if (mode === 'legacy') {
    refuse(
      'legacy-network',
      `network "${name}" is a legacy network, which cannot have subnets`,
      'convert it to a VPC network, or use another',
    );
  }
}

/** Every range of the network, in every region, except those for which `isOurs` is true. */
export function takenRanges(
  live: LiveNetwork,
  isOurs: (subnet: LiveSubnetwork, range: LiveRange) => boolean,
): HeldBlock[] {
  const taken = live.subnets
    .filter(({ network }) => network === live.name)
    .flatMap((subnet) =>
      rangesOf(subnet)
        .filter((range) => !isOurs(subnet, range))
        .map(({ name, cidr }): HeldBlock => ({
          cidr: Cidr.parse(cidr),
          kind: 'taken',
          reason: `taken by ${name} in ${subnet.region}`,
        })),
    );
  const auto: HeldBlock = {
    cidr: AUTO_MODE_RANGE,
    kind: 'taken',
    reason: `kept by auto-mode network "${live.name}" for its own subnets`,
  };
  return live.mode === 'auto' ? [auto, ...taken] : taken;
}

export function rangesOf({ name, cidr, secondaryRanges }: LiveSubnetwork): LiveRange[] {
  return cidr === undefined ? [] : [{ name, cidr }, ...secondaryRanges];
}

export function peeringFindings({ name, serviceRanges, ...live }: LiveNetwork): Finding[] {
  const peerings = live.peerings.filter((peering) => !serviceRanges || peering !== SERVICES_PEERING);
  if (peerings.length === 0) return [];
  return [
    warning(
      'peered-network',
      `network "${name}" has the peerings ${peerings.join(', ')}, whose ranges the look-up cannot see`,
      'list them in reserved, and then waive this',
    ),
  ];
}

/** For an answer from a file or from a server, either of which can lack anything. */
export function isWholeNetwork({ mode, peerings, subnets, serviceRanges = [] }: LiveNetwork): boolean {
  return (
    ['custom', 'auto', 'legacy', 'absent'].includes(mode) &&
    Array.isArray(peerings) &&
    Array.isArray(serviceRanges) &&
    serviceRanges.every((range) => Cidr.tryParse(range?.cidr)) &&
    Array.isArray(subnets) &&
    subnets.every(isWholeSubnet)
  );
}

export function isWholeSubnet(subnet: LiveSubnetwork): boolean {
  return (
    [subnet?.name, subnet?.region, subnet?.network, subnet?.purpose].every((field) => typeof field === 'string') &&
    Array.isArray(subnet.secondaryRanges) &&
    rangesOf(subnet).every((range) => Cidr.tryParse(range?.cidr))
  );
}
