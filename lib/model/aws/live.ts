// What a look-up of someone else's VPC means for new subnets in it.
import { createHash } from 'node:crypto';
import { Cidr } from '../../core/cidr';
import { type Finding, refuse, warning } from '../../core/findings';
import type { HeldBlock, Spec } from '../../layout/spec';
import type { LayoutRecord, Subnet, TierType } from '../../layout/types';
import { IDLE_TAG, isPublic } from './discovery';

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
}

export interface LiveVpc {
  readonly id: string;
  /** The primary range: the look-up returns no other. */
  readonly cidr: string;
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
  return isPublic(subnet) ? 'Public' : subnet.type === 'isolated' ? 'Isolated' : 'Private';
}

/** From what CloudFormation knows a resource by, so that renaming the cluster does not disown its subnets. */
export function markerOf(stack: string, path: string): string {
  return createHash('sha256').update(`${stack}/${path}`).digest('hex').slice(0, 12);
}

export function groupName(tier: string, marker: string): string {
  return `${tier}-${marker}`;
}

export function isMarked(subnet: LiveSubnet, marker: string): boolean {
  return subnet.group.endsWith(groupName('', marker));
}

/** The planner's ranges: `cidr` or else the whole VPC, then the secondary ranges that the user vouches for. */
export function roomIn(
  vpcRanges: readonly string[],
  vpcId: string,
  cidr: string | undefined,
): { cidr: string; secondaryCidrs: string[] } {
  const room = Cidr.parse(cidr ?? vpcRanges[0]);
  const home = vpcRanges.find((range) => Cidr.parse(range, 'secondaryCidrs entry').contains(room));
  if (!home) {
    refuse(
      'outside-network',
      `cidr ${room} is outside ${vpcId}, which has ${vpcRanges.join(' and ')}; choose a range inside it. ` +
        'If the VPC has a further range, which no look-up returns, name it in secondaryCidrs',
    );
  }
  return { cidr: String(room), secondaryCidrs: vpcRanges.slice(1).filter((range) => range !== home) };
}

/** Sorts the VPC's subnets into ours, which stay where they are, and the others, which are in the way. */
export function recognise(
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
    const twin = subnets.find((subnet) => subnet.tier === tierName && subnet.zone === live.zone);
    if (twin) {
      refuse(
        'lock-mismatch',
        `${twin.name} is recorded at ${twin.cidr}, but the look-up has it as ${live.id} at ${live.cidr}, so a deploy ` +
          `would replace it. If the look-up is old, run: ${vpc.refresh}. Otherwise restore the lock that was deployed`,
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

export function tagCommand(ids: readonly string[], tags: Readonly<Record<string, string>>): string {
  const pairs = Object.entries(tags).map(([key, value]) => `Key=${key},Value=${value}`);
  return `aws ec2 create-tags --resources ${ids.join(' ')} --tags ${pairs.join(' ')}`;
}

/** `pin` is the Service annotation that names the right subnets. */
export function visibleIdleZones(
  others: readonly LiveSubnet[],
  nodeZones: readonly string[],
  clusterName: string,
  pin: string,
): Finding[] {
  const idle = others.filter(({ zone }) => !nodeZones.includes(zone));
  if (idle.length === 0) return [];
  const ids = idle.map(({ id }) => id);
  const zones = [...new Set(idle.map(({ zone }) => zone))].sort();
  return [
    warning(
      'idle-zones-visible',
      [
        `there are no nodes in ${zones.join(' and ')}, but Kubernetes may put load balancers in the subnets there, which are not ` +
          'ours to tag. If no other cluster relies on finding them untagged, hide them:',
        `  ${tagCommand(ids, { [IDLE_TAG]: 'shared' })}`,
        `  aws ec2 delete-tags --resources ${ids.join(' ')} --tags Key=kubernetes.io/cluster/${clusterName}`,
        'Or pin each Service:',
        `  ${pin}`,
      ].join('\n'),
    ),
  ];
}
