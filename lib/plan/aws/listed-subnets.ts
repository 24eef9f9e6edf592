// A network made of subnets that exist, given by ID.
import { nodeCeiling } from '../capacity';
import { Cidr } from '../cidr';
import { CLOUDS, holdsNodes, usableAddresses } from '../clouds';
import { type Finding, refuse, warning } from '../findings';
import { checkChoice, checkKeys, checkSet, checkText, isToken, quote } from '../input';
import { accountFor, definedOnly, type LayoutData } from '../planner';
import { checkCluster, type Held } from '../spec';
import type { AddressOptions, Subnet, TierType } from '../types';
import { checkZoneSubset } from '../zones';
import { CLUSTER_TAG_PREFIX, type LoadBalancerSubnets, ROLE_TAGS } from './discovery';
import { type LiveSubnet, type LiveVpc, tagCommand, TYPE_OF_KIND } from './existing';
import { awsId } from './ids';

/** What you know of a subnet that exists. */
export interface SubnetFacts {
  /**
   * Its role. This wins over the guess from its routes.
   * @default - `private` behind a NAT or transit gateway; if public, `utility` beside private subnets and else `public`; else `isolated`
   */
  readonly type?: TierType;
  /**
   * Checked against AWS.
   * @default - looked up
   */
  readonly zone?: string;
  /**
   * Checked against AWS.
   * @default - looked up
   */
  readonly cidr?: string;
  /**
   * Its name in the layout and in settings for Kubernetes.
   * @default - its ID
   */
  readonly name?: string;
  /** @default - its type */
  readonly tier?: string;
}

export interface ListedSubnets extends Pick<
  AddressOptions,
  'reserved' | 'secondaryCidrs' | 'podNetworking' | 'capacity' | 'waivers'
> {
  readonly subnetIds: readonly string[];
  /**
   * Facts by subnet ID.
   * @default - all are looked up
   */
  readonly subnets?: Readonly<Record<string, SubnetFacts>>;
  /**
   * The zones that run nodes.
   * @default - every zone with a node subnet
   */
  readonly nodeZones?: readonly string[];
}

export function checkListed({ subnetIds, subnets = {} }: ListedSubnets): void {
  const token = [subnetIds].flat().find(isToken);
  if (token !== undefined) {
    refuse(
      'token',
      `subnet ID ${quote(String(token))} is a token, known only at deploy time, so it cannot be looked up. Pass the literal ` +
        'ID, or ssm.StringParameter.valueFromLookup(); for subnets made in this app, pass their ClusterNetwork itself',
    );
  }
  for (const id of checkSet('subnetIds', subnetIds, 1000, '["subnet-0a1b2c3d"]'))
    checkText('subnetIds entry', id, awsId('subnet'));
  for (const [id, facts] of Object.entries(checkKeys('subnets', subnets, subnetIds))) {
    checkKeys(`subnets["${id}"]`, facts, ['type', 'zone', 'cidr', 'name', 'tier']);
    if (facts.type !== undefined) checkChoice(`the type of ${id}`, facts.type, CLOUDS.aws.tierTypes);
    if (facts.cidr !== undefined) Cidr.parse(facts.cidr, `the cidr of ${id}`);
  }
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
  const typeOf = (live: LiveSubnet): TierType => props.subnets?.[live.id]?.type ?? TYPE_OF_KIND[live.kind];
  const publicHoldsNodes = !listed.some((live) => holdsNodes({ type: typeOf(live) }));

  const subnets = listed.map((live): Subnet => {
    const { id, zone, cidr } = live;
    const facts = props.subnets?.[id] ?? {};
    const type = facts.type ?? (live.kind === 'Public' && publicHoldsNodes ? 'public' : typeOf(live));
    const usable = cidr === undefined ? undefined : usableAddresses('aws', type, Cidr.parse(cidr).prefix);
    return definedOnly({
      name: facts.name ?? id,
      tier: facts.tier ?? type,
      type,
      zone,
      cidr,
      usableAddresses: usable,
      id,
    });
  });
  const others = vpc.subnets
    .filter((live) => !listed.includes(live) && live.cidr !== undefined)
    .map(({ id, cidr }): Held => ({ cidr: Cidr.parse(cidr), kind: 'taken', reason: `taken by ${id}` }));
  return layoutOfExisting(props, [vpc.cidr, ...(props.secondaryCidrs ?? [])], subnets, others);
}

/** The layout of subnets that are not ours to place. */
export function layoutOfExisting(
  props: Omit<ListedSubnets, 'subnetIds'>,
  ranges: readonly string[],
  subnets: readonly Subnet[],
  others: readonly Held[] = [],
): LayoutData {
  const zonesOf = (some: readonly Subnet[]): string[] => [...new Set(some.flatMap(({ zone }) => zone ?? []))].sort();
  const zones = zonesOf(subnets);
  const able = subnets.some(holdsNodes) ? zonesOf(subnets.filter(holdsNodes)) : zones;
  const awaited = subnets.some(({ zone }) => zone === undefined);
  const nodeZones =
    props.nodeZones && !awaited ? checkZoneSubset('nodeZones', props.nodeZones, able) : (props.nodeZones ?? able);
  const { obstacles, podNetworking, podsPerNode } = checkCluster('aws', props, subnets);
  const cidrs = subnets.flatMap(({ cidr }) => (cidr === undefined ? [] : Cidr.parse(cidr)));
  const account = accountFor(
    ranges.map((range) => Cidr.parse(range, 'secondaryCidrs entry')),
    cidrs,
    [...obstacles, ...others],
  );
  return {
    cloud: 'aws',
    zones,
    nodeZones,
    subnets,
    retired: [],
    ...account,
    spareZones: 0,
    podNetworking,
    podsPerNode,
    maxNodes: nodeCeiling({ podNetworking, podsPerNode, nodeZones }, subnets),
    findings: [],
  };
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

export function missingTags(balancers: LoadBalancerSubnets, clusterName: string): Finding {
  const commands = (['internal', 'external'] as const)
    .filter((scheme) => balancers[scheme].length > 0)
    .map((scheme) =>
      tagCommand(
        balancers[scheme].map(({ id }) => id!),
        { [ROLE_TAGS[scheme]]: '1', [CLUSTER_TAG_PREFIX + clusterName]: 'shared' },
      ),
    );
  return warning(
    'subnet-tags',
    [
      'Kubernetes finds load balancer subnets by tags, which the look-up cannot read. If these subnets lack them, run:',
      ...commands.map((command) => `  ${command}`),
    ].join('\n'),
  );
}
