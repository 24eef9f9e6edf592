// Subnets for what AWS will not run in one zone: an EKS control plane, a DB subnet group, an ALB.
import { refuse, refuseAt } from '../../core/findings';
import { checkChoice } from '../../core/input';
import { checkZoneSubset, isEdgeZone, zonesIn } from '../../core/zones';
import { CHOICE, type Choices } from '../choices';
import { namesIn, type ResourceList } from '../resources';
import { linksOf, type NetworkModel, type NetworkSubnet } from './network';
import type { AwsTier } from './options';
import type { AwsResource } from './resources';
import { internalTypes, subnetsIn } from './subnet-selection';
import type { Terms } from './terms';

/** The zones where EKS does not run. They are IDs, since each account has its own names for zones. */
const ZONES_WITHOUT_EKS = ['use1-az3', 'usw1-az2', 'cac1-az3'];

/** Whether EKS refuses a control plane's subnet in this zone. */
export function lacksEks(zone: string): boolean {
  return ZONES_WITHOUT_EKS.includes(zone) || isEdgeZone(zone);
}

/** One subnet in each node zone, and one in an idle zone if that is needed to make two and the network has one. */
export function chooseMultiZoneSubnets(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  stated: readonly string[] | undefined,
  choices: Choices,
): NetworkSubnet[] {
  const candidates = (zone: string): NetworkSubnet[] => subnetsIn(subnets, zone, internalTypes(subnets));
  const withSubnets = zonesIn(subnets).filter((zone) => candidates(zone).length > 0);
  const usable = withSubnets.filter((zone) => !lacksEks(zone));
  const withNodes = usable.filter((zone) => nodeZones.includes(zone));
  const atLeastTwo = [...withNodes, ...usable.filter((zone) => !withNodes.includes(zone))].slice(
    0,
    Math.max(2, withNodes.length),
  );

  // An EKS cluster can never leave the zones that it was created in, so a node zone that is added later is left out.
  const earlier = choices.earlier[CHOICE.controlPlaneZones]?.split(',') ?? [];
  const canKeep = earlier.length > 1 && earlier.every((zone) => usable.includes(zone));
  const zones = stated ? checkStated(stated, withSubnets) : canKeep ? earlier : atLeastTwo;
  if (zones.length < 2) return zones.map((zone) => candidates(zone)[0]);
  choices.record(CHOICE.controlPlaneZones, zones.toSorted().join(','));
  return zones.toSorted().map((zone) => choices.pickTier(CHOICE.controlPlaneTier(zone), candidates(zone))!);
}

function checkStated(stated: readonly string[], withSubnets: readonly string[]): readonly string[] {
  const zones = checkZoneSubset(['controlPlaneZones'], stated, withSubnets);
  if (zones.length < 2)
    refuseAt(['controlPlaneZones'], 'needs-two-zones', `has only "${zones[0]}", and EKS needs two`, 'add another zone');
  const refused = zones.find(lacksEks);
  if (refused)
    refuseAt(['controlPlaneZones'], 'invalid-zone', `has "${refused}", where EKS does not run`, 'choose another zone');
  return zones;
}

/** `multiZoneSubnets`, refused if they are in fewer than two zones. `path` is that of the network's construct. */
export function requireMultiZoneSubnets(
  { multiZoneSubnets, nodeZones }: NetworkModel,
  path: string,
): readonly NetworkSubnet[] {
  if (multiZoneSubnets.length < 2) {
    refuse(
      'needs-two-zones',
      `multiZoneSubnets needs two zones that EKS runs in, and ${path} has ` +
        `${multiZoneSubnets.map(({ zone }) => `only ${zone}`).join('') || 'none'}`,
      `add a zone, and keep nodeZones: ${JSON.stringify(nodeZones)}`,
    );
  }
  return multiZoneSubnets;
}

/**
 * One subnet of a tier in each node zone and each zone of the control plane, or in another if that is needed to make two.
 * The lock keeps the control plane's zones, so a further node zone takes no subnet away from a database.
 */
export function multiZoneSubnetsOf(network: NetworkModel, tier: string, path: string): readonly NetworkSubnet[] {
  if (network.pending) return network.multiZoneSubnets;
  checkChoice(['tier'], tier, [...new Set(network.subnets.map((subnet) => subnet.tier))]);
  const subnets = tierInTwoZones(network, tier);
  if (subnets.length < 2) {
    refuse(
      'needs-two-zones',
      `tier "${tier}" of ${path} is in ${subnets.map(({ zone }) => `only ${zone}`).join('') || 'no zone of the region itself'}`,
      `give it a second zone, and keep nodeZones: ${JSON.stringify(network.nodeZones)}`,
    );
  }
  return subnets;
}

function tierInTwoZones({ subnets, nodeZones, multiZoneSubnets }: NetworkModel, tier: string): NetworkSubnet[] {
  const own = subnets.filter((subnet) => subnet.tier === tier && subnet.cidr !== undefined && !isEdgeZone(subnet.zone));
  const preferred = [...nodeZones, ...zonesIn(multiZoneSubnets)];
  const all = zonesIn(own).sort();
  const chosen = all.filter((zone) => preferred.includes(zone));
  const zones = [...new Set([...chosen, ...all])].slice(0, Math.max(2, chosen.length)).sort();
  return zones.map((zone) => own.find((subnet) => subnet.zone === zone)!);
}

/** A group has every subnet of its tier, so that no edit of the node zones takes one away from a database. */
export function addDbSubnetGroups(
  resources: ResourceList<AwsResource>,
  tiers: readonly AwsTier[] = [],
  subnets: readonly NetworkSubnet[],
): void {
  for (const [index, { name, dbSubnetGroup }] of tiers.entries()) {
    if (!dbSubnetGroup) continue;
    const own = subnets.filter(({ tier, zone }) => tier === name && !isEdgeZone(zone));
    if (own.length < 2)
      refuseAt(
        ['tiers', index, 'dbSubnetGroup'],
        'needs-two-zones',
        `needs two zones, and tier "${name}" is in ${own.length}`,
        'give it a second zone, which can be idle',
      );
    resources.add([namesIn(own[0].link)[0]], { kind: 'db-subnet-group', subnets: linksOf(own) });
  }
}

/** What to tell someone who gave a service that needs two zones the subnets of `tier`, or for EKS, of any. */
export function multiZoneAdvice(network: NetworkModel, terms: Terms, tier?: string): string {
  const { multiZoneSubnets, nodeZones } = network;
  const isUsual =
    tier === undefined || (multiZoneSubnets.length > 0 && multiZoneSubnets.every((subnet) => subnet.tier === tier));
  const [selection, subnets] = isUsual
    ? [terms.multiZone, multiZoneSubnets]
    : [terms.multiZoneOf(tier), tierInTwoZones(network, tier)];
  if (subnets.length > 1) return `give it ${selection}, which leaves nodes and load balancers where they are`;
  const where = network.layout.zones.length > 1 && !isUsual ? `tier "${tier}"` : 'zones';
  return `add a second zone to ${where}, keep nodeZones: ${JSON.stringify(nodeZones)}, and give it ${selection}`;
}
