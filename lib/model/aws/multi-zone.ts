// Subnets for what AWS will not run in one zone: an EKS control plane, a DB subnet group, an ALB.
import { refuse } from '../../core/findings';
import { checkZoneSubset, isEdgeZone, zonesIn } from '../../core/zones';
import { CHOICE, type Choices } from '../choices';
import type { NetworkModel, NetworkSubnet } from './network';
import { internalTypes, subnetsIn } from './subnet-selection';

/** The zones where EKS does not run. They are IDs, since each account has its own names for zones. */
export const ZONES_WITHOUT_EKS = ['use1-az3', 'usw1-az2', 'cac1-az3'];

/** One subnet in each node zone, and one in an idle zone if that is needed to make two and the network has one. */
export function chooseMultiZoneSubnets(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  stated: readonly string[] | undefined,
  choices: Choices,
): NetworkSubnet[] {
  const candidates = (zone: string): NetworkSubnet[] => subnetsIn(subnets, zone, internalTypes(subnets));
  const withSubnets = zonesIn(subnets).filter((zone) => candidates(zone).length > 0);
  const usable = withSubnets.filter((zone) => !ZONES_WITHOUT_EKS.includes(zone) && !isEdgeZone(zone));
  const withNodes = usable.filter((zone) => nodeZones.includes(zone));
  const atLeastTwo = [...withNodes, ...usable.filter((zone) => !withNodes.includes(zone))].slice(
    0,
    Math.max(2, withNodes.length),
  );

  // An EKS cluster can never leave the zones that it was created in, so a node zone that is added later is left out.
  const earlier = choices
    .earlier(CHOICE.controlPlaneZones)
    .map((list) => list.split(','))
    .find((list) => list.length > 1 && list.every((zone) => usable.includes(zone)));
  const zones = stated ? checkStated(stated, withSubnets) : (earlier ?? atLeastTwo);
  if (zones.length < 2) return zones.map((zone) => candidates(zone)[0]);
  choices.record(CHOICE.controlPlaneZones, zones.toSorted().join(','));
  return zones.toSorted().map((zone) => choices.pickTier(CHOICE.controlPlaneTier(zone), candidates(zone))!);
}

function checkStated(stated: readonly string[], withSubnets: readonly string[]): readonly string[] {
  const zones = checkZoneSubset('controlPlaneZones', stated, withSubnets);
  if (zones.length < 2)
    refuse('needs-two-zones', `controlPlaneZones has only "${zones[0]}", and EKS needs two; add another zone`);
  const refused = zones.find((zone) => ZONES_WITHOUT_EKS.includes(zone));
  if (refused)
    refuse('invalid-zone', `controlPlaneZones has "${refused}", where EKS does not run; choose another zone`);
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
        `${multiZoneSubnets.map(({ zone }) => `only ${zone}`).join('') || 'none'}; add a zone, and keep nodeZones: ${JSON.stringify(nodeZones)}`,
    );
  }
  return multiZoneSubnets;
}

/** What to tell someone who gave the network's default subnets to a service that needs two zones. */
export function multiZoneAdvice({ multiZoneSubnets, nodeZones }: NetworkModel): string {
  return multiZoneSubnets.length > 1
    ? 'give it network.multiZoneSubnets, which leaves nodes and load balancers where they are'
    : `add a second zone to zones, keep nodeZones: ${JSON.stringify(nodeZones)}, and give it network.multiZoneSubnets`;
}
