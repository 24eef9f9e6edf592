// A network made of subnets that exist, given by ID.
import { Cidr } from '../../core/cidr';
import { type Path, refuse, refuseAt } from '../../core/findings';
import { quote } from '../../core/input';
import { zonesIn } from '../../core/zones';
import { holdsNodes } from '../../layout/clouds';
import { layoutOfExisting } from '../../layout/existing-layout';
import type { LayoutData } from '../../layout/planner';
import type { HeldBlock } from '../../layout/spec';
import type { AddressOptions, Subnet, TierType } from '../../layout/types';

import { type LiveSubnet, type LiveVpc, originOf, TYPE_OF_KIND } from './live';
import { typeByTierName } from './own-subnets';
import { IDLE_TAG } from './tags';
import { existingVpc } from './vpc';

/** What you know of a subnet that exists. */
export interface SubnetFacts {
  /**
   * Its role. This wins over the guess from its routes.
   * @default - `private` behind a NAT or transit gateway; if public, `utility` beside private subnets and else `public`; else `isolated`; `pods` if this library made it in a tier with that word in its name
   */
  readonly type?: TierType;
  /**
   * Its zone. It is an error if the look-up finds another.
   * @default - looked up
   */
  readonly zone?: string;
  /**
   * Its range. It is an error if the look-up finds another.
   * @default - looked up
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * Its name in the layout and in settings for Kubernetes.
   * @default - its ID
   * @format subnet-name
   */
  readonly name?: string;
  /**
   * Its tier, which `subnetGroupName` selects by.
   * @default - the tier that this library made it in, or else its type
   * @format tier-name
   */
  readonly tier?: string;
}

export interface ListedSubnets extends Pick<
  AddressOptions,
  'reserved' | 'secondaryCidrs' | 'podNetworking' | 'capacity' | 'waivers'
> {
  /**
   * The IDs of the subnets that make up the network.
   * @format subnet-id @minItems 1 @maxItems 1000 @uniqueItems
   * @whenToken It cannot be looked up. Pass the literal ID, or under the AWS CDK, ssm.StringParameter.valueFromLookup(); for subnets made in this app, pass their ClusterNetwork itself
   */
  readonly subnetIds: readonly string[];
  /**
   * Facts by subnet ID.
   * @default - all are looked up
   */
  readonly subnets?: Readonly<Record<string, SubnetFacts>>;
  /**
   * The zones that run nodes.
   * @default - every zone with a node subnet, unless the look-up sees that it is tagged as idle
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
   */
  readonly nodeZones?: readonly string[];
  /**
   * The subnets that run nodes. Their zones become the node zones, so you need not know them.
   * @default - `nodeZones`
   * @minItems 1 @maxItems 1000 @uniqueItems
   */
  readonly nodeSubnetIds?: readonly string[];
}

/** `vpcIds` has each subnet's VPC, where that is known yet. */
export function checkOneVpc(vpcIds: ReadonlyMap<string, string>): void {
  const [first] = vpcIds;
  const other = [...vpcIds].find(([, vpcId]) => vpcId !== first[1]);
  if (other) {
    refuse(
      'two-vpcs',
      `${first[0]} is in ${first[1]}, but ${other[0]} is in ${other[1]}`,
      'a network lies in one VPC, so list the subnets of one',
    );
  }
}

export function listedLayout(props: ListedSubnets, vpc: LiveVpc): LayoutData {
  const listed = props.subnetIds.map((id, index) => findSubnet(vpc, ['subnetIds', index], id, props.subnets?.[id]));
  const typeOf = (live: LiveSubnet): TierType =>
    props.subnets?.[live.id]?.type ?? typeByTierName(live) ?? TYPE_OF_KIND[live.kind];
  const publicHoldsNodes = !listed.some((live) => holdsNodes({ type: typeOf(live) }));

  const subnets = listed.map((live): Subnet => {
    const { id, zone, cidr } = live;
    const facts = props.subnets?.[id] ?? {};
    const type = facts.type ?? (live.kind === 'Public' && publicHoldsNodes ? 'public' : typeOf(live));
    return {
      name: facts.name ?? id,
      tier: facts.tier ?? originOf(live)?.tier ?? type,
      type,
      zone,
      cidr,
      ipv6Only: cidr ? undefined : true,
      id,
    };
  });
  const others = vpc.subnets
    .filter((live) => !listed.includes(live) && live.cidr !== undefined)
    .map(({ id, cidr }): HeldBlock => ({ cidr: Cidr.parse(cidr), kind: 'taken', reason: `taken by ${id}` }));
  const nodeIds =
    props.nodeSubnetIds ?? listed.filter(({ tagKeys }) => tagKeys?.includes(IDLE_TAG) === false).map(({ id }) => id);
  const statedZones = new Set(subnets.filter(({ id }) => nodeIds.includes(id!)).map(({ zone }) => zone));
  const withNodes = zonesIn(subnets.filter((subnet) => holdsNodes(subnet) && statedZones.has(subnet.zone)));
  const nodeZones = props.nodeZones ?? (withNodes.length > 0 ? withNodes : undefined);
  return layoutOfExisting(
    'aws',
    { ...props, nodeZones },
    subnets,
    existingVpc(vpc, props.secondaryCidrs).ranges,
    others,
  );
}

function findSubnet(vpc: LiveVpc, path: Path, id: string, { zone, cidr }: SubnetFacts = {}): LiveSubnet {
  const live =
    vpc.subnets.find((subnet) => subnet.id === id) ??
    refuseAt(
      path,
      'unknown-subnet',
      `"${id}" is not in ${vpc.id}, which has ${vpc.subnets.map((subnet) => subnet.id).join(', ') || 'none'}`,
      `Check the ID; if the subnet is new, run: ${vpc.refresh}`,
    );
  const contradiction = (what: string, stated: string, actual?: string): never =>
    refuseAt(
      ['subnets', id, what],
      'contradicted',
      `is ${quote(stated)}, but AWS says ${quote(actual ?? 'none')}`,
      `correct the ID, or leave the ${what} out`,
    );
  if (zone !== undefined && zone !== live.zone && zone !== live.zoneName) contradiction('zone', zone, live.zone);
  if (cidr !== undefined && cidr !== live.cidr) contradiction('cidr', cidr, live.cidr);
  return live;
}
