// What a look-up finds in a VPC that exists, and how we recognise our own subnets there.
import { createHash } from 'node:crypto';
import { Cidr } from '../../core/cidr';
import { refuse } from '../../core/findings';
import type { HeldBlock, Spec } from '../../layout/spec';
import type { LayoutRecord, Subnet, TierType } from '../../layout/types';

/** The CDK's word for how a subnet is routed. */
export type SubnetKind = 'Public' | 'Private' | 'Isolated';

export interface LiveSubnet {
  readonly id: string;
  /** The zone's name, or its ID if the network is written in IDs. */
  readonly zone: string;
  readonly zoneName: string;
  /** Absent on an IPv6-only subnet. */
  readonly cidr?: string;
  readonly routeTableId: string;
  readonly kind: SubnetKind;
  /** The `aws-cdk:subnet-name` tag, or else the kind. */
  readonly group: string;
  /** The keys of its `kubernetes.io/` tags. The CDK's look-up sees neither this nor `hasDefaultRoute`. */
  readonly tagKeys?: readonly string[];
  readonly hasDefaultRoute?: boolean;
}

export interface LiveVpc {
  readonly id: string;
  /** The primary range. */
  readonly cidr: string;
  /** The CDK's look-up sees neither this nor the internet gateway. */
  readonly secondaryCidrs?: readonly string[];
  /** Null if the VPC is known to have none. */
  readonly internetGatewayId?: string | null;
  readonly subnets: readonly LiveSubnet[];
  readonly vpnGatewayId?: string;
  /** The command that makes the next synth look again. */
  readonly refresh: string;
}

export const TYPE_OF_KIND: Readonly<Record<SubnetKind, TierType>> = {
  Public: 'utility',
  Private: 'private',
  Isolated: 'isolated',
};

export function subnetKind(subnet: Pick<Subnet, 'type'>): SubnetKind {
  if (subnet.type === 'utility' || subnet.type === 'public') return 'Public';
  return subnet.type === 'isolated' ? 'Isolated' : 'Private';
}

/** The text that marks a construct's subnets as its own. `owner` is a name that no other app has in the same VPC. */
export function markerOf(owner: string, path: string): string {
  return createHash('sha256').update(`${owner}/${path}`).digest('hex').slice(0, 12);
}

/** The value of a subnet's `aws-cdk:subnet-name` tag, the only tag that the CDK's look-up returns. */
export function groupName(tier: string, marker: string): string {
  return `${tier}-${marker}`;
}

/** The tier and the marker of a subnet that this library made. */
export function originOf({ group }: Pick<LiveSubnet, 'group'>): { tier: string; marker: string } | undefined {
  const [, tier, marker] = /^([a-z][a-z0-9-]*)-([0-9a-f]{12})$/.exec(group) ?? [];
  return marker ? { tier, marker } : undefined;
}

export function isMarked(subnet: LiveSubnet, marker: string): boolean {
  return subnet.group.endsWith(groupName('', marker));
}

/** Sorts the VPC's subnets into ours, which keep their ranges, and all others, whose ranges are taken. */
export function sortLiveSubnets(
  vpc: LiveVpc,
  marker: string,
  spec: Spec,
  locked?: LayoutRecord,
): { previous: LayoutRecord; taken: HeldBlock[] } {
  const subnets = [...(locked?.subnets ?? [])];
  const retired = locked?.retired ?? [];
  const taken: HeldBlock[] = [];

  for (const live of vpc.subnets.filter(({ cidr }) => cidr !== undefined)) {
    const ours = isMarked(live, marker);
    if (ours && [...subnets, ...retired].some(({ cidr }) => cidr === live.cidr)) continue;
    const tierName = live.group.slice(0, -groupName('', marker).length);
    const tier = spec.tiers.find(({ name }) => name === tierName);
    const slot = tier?.slots.find(({ zone }) => zone === live.zone);
    if (!ours || (locked && !slot)) {
      taken.push({ cidr: Cidr.parse(live.cidr), kind: 'taken', reason: `taken by ${live.id}` });
      continue;
    }
    const recorded = subnets.find((subnet) => subnet.tier === tierName && subnet.zone === live.zone);
    if (recorded) {
      refuse(
        'lock-mismatch',
        `${recorded.name} is recorded at ${recorded.cidr}, but the look-up has it as ${live.id} at ${live.cidr}, so a deploy ` +
          'would replace it',
        `If the look-up is old, run: ${vpc.refresh}. Otherwise restore the lock that was deployed`,
      );
    }
    const { zone, cidr } = live;
    subnets.push({
      name: slot?.name ?? `${tierName}-${zone}`,
      tier: tierName,
      type: tier?.type ?? TYPE_OF_KIND[live.kind],
      zone,
      cidr,
      weight: tier?.weight,
    });
  }
  return { previous: { subnets, retired }, taken };
}
