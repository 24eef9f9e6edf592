// A network made of subnets that exist, given by ID.
import { Cidr } from '../../core/cidr';
import { refuse } from '../../core/findings';
import { checkChoice, checkKeys, checkSet, checkText, isToken, quote } from '../../core/input';
import { zonesIn } from '../../core/zones';
import { CLOUDS, holdsNodes } from '../../layout/clouds';
import { layoutOfExisting } from '../../layout/existing-layout';
import type { LayoutData } from '../../layout/planner';
import { type HeldBlock, SUBNET_NAME } from '../../layout/spec';
import { TIER_NAME } from '../../layout/tiers';
import type { AddressOptions, Subnet, TierType } from '../../layout/types';
import { awsId } from './ids';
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
   */
  readonly cidr?: string;
  /**
   * Its name in the layout and in settings for Kubernetes.
   * @default - its ID
   */
  readonly name?: string;
  /**
   * Its tier, which `subnetGroupName` selects by.
   * @default - the tier that this library made it in, or else its type
   */
  readonly tier?: string;
}

export interface ListedSubnets extends Pick<
  AddressOptions,
  'reserved' | 'secondaryCidrs' | 'podNetworking' | 'capacity' | 'waivers'
> {
  /** The IDs of the subnets that make up the network. */
  readonly subnetIds: readonly string[];
  /**
   * Facts by subnet ID.
   * @default - all are looked up
   */
  readonly subnets?: Readonly<Record<string, SubnetFacts>>;
  /**
   * The zones that run nodes.
   * @default - every zone with a node subnet, unless the look-up sees that it is tagged as idle
   */
  readonly nodeZones?: readonly string[];
  /**
   * The subnets that run nodes. Their zones become the node zones, so you need not know them.
   * @default - `nodeZones`
   */
  readonly nodeSubnetIds?: readonly string[];
}

export function checkListed({ subnetIds, subnets = {}, nodeSubnetIds, nodeZones }: ListedSubnets): void {
  const token = [subnetIds].flat().find(isToken);
  if (token !== undefined) {
    refuse(
      'token',
      `subnet ID ${quote(String(token))} is a token, known only at deploy time, so it cannot be looked up. Pass the literal ` +
        'ID, or under the AWS CDK, ssm.StringParameter.valueFromLookup(); for subnets made in this app, pass their ClusterNetwork itself',
    );
  }
  for (const id of checkSet('subnetIds', subnetIds, 1000, '["subnet-0a1b2c3d"]'))
    checkText('subnetIds entry', id, awsId('subnet'));
  for (const [id, facts] of Object.entries(checkKeys('subnets', subnets, subnetIds))) {
    checkKeys(`subnets["${id}"]`, facts, ['type', 'zone', 'cidr', 'name', 'tier']);
    if (facts.type !== undefined) checkChoice(`the type of ${id}`, facts.type, CLOUDS.aws.tierTypes);
    if (facts.cidr !== undefined) Cidr.parse(facts.cidr, `the cidr of ${id}`);
    if (facts.name !== undefined) checkText(`the name of ${id}`, facts.name, SUBNET_NAME);
    if (facts.tier !== undefined) checkText(`the tier of ${id}`, facts.tier, TIER_NAME);
  }
  checkSet(
    'the names of the subnets',
    subnetIds.map((id) => subnets[id]?.name ?? id),
    1000,
    SUBNET_NAME.example,
  );
  if (nodeSubnetIds === undefined) return;
  if (nodeZones)
    refuse('invalid-value', `nodeZones ${quote(nodeZones)} and nodeSubnetIds say the same thing; keep one`);
  checkSet('nodeSubnetIds', nodeSubnetIds, 1000, '["subnet-0a1b2c3d"]').forEach((id) =>
    checkChoice('nodeSubnetIds entry', id, subnetIds),
  );
}

/** `vpcIds` has each subnet's VPC, where that is known yet. */
export function checkOneVpc(vpcIds: ReadonlyMap<string, string>): void {
  const [first] = vpcIds;
  const other = [...vpcIds].find(([, vpcId]) => vpcId !== first[1]);
  if (other) {
    refuse(
      'two-vpcs',
      `${first[0]} is in ${first[1]}, but ${other[0]} is in ${other[1]}; a network lies in one VPC, so list the subnets of one`,
    );
  }
}

export function listedLayout(props: ListedSubnets, vpc: LiveVpc): LayoutData {
  const listed = props.subnetIds.map((id) => findSubnet(vpc, id, props.subnets?.[id]));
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

function findSubnet(vpc: LiveVpc, id: string, { zone, cidr }: SubnetFacts = {}): LiveSubnet {
  const live =
    vpc.subnets.find((subnet) => subnet.id === id) ??
    refuse(
      'unknown-subnet',
      `subnet "${id}" is not in ${vpc.id}, which has ${vpc.subnets.map((subnet) => subnet.id).join(', ') || 'none'}. ` +
        `Check the ID; if the subnet is new, run: ${vpc.refresh}`,
    );
  const contradiction = (what: string, stated: string, actual?: string): never =>
    refuse(
      'contradicted',
      `${id} is stated to have ${what} ${quote(stated)}, but AWS says ${quote(actual ?? 'none')}; ` +
        `correct the ID, or leave the ${what} out`,
    );
  if (zone !== undefined && zone !== live.zone && zone !== live.zoneName) contradiction('zone', zone, live.zone);
  if (cidr !== undefined && cidr !== live.cidr) contradiction('cidr', cidr, live.cidr);
  return live;
}
