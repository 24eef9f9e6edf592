// Subnets for what AWS will not run in one zone: an EKS control plane, a DB subnet group, an ALB.
import { refuse } from '../../core/findings';
import { checkZoneSubset, isEdgeZone, zonesIn } from '../../core/zones';
import type { Subnet } from '../../layout/types';
import type { Choices } from '../choices';
import { internalTypes, subnetsIn } from './discovery';

/** By ID, since each account has its own names for them. */
export const ZONES_WITHOUT_EKS = ['use1-az3', 'usw1-az2', 'cac1-az3'];

const ZONES_CHOICE = 'control plane zones';

/** The node zones, and an idle zone if that makes two. Fewer than two if the network has no more. */
export function chooseMultiZoneSubnets(
  subnets: readonly Subnet[],
  nodeZones: readonly string[],
  stated: readonly string[] | undefined,
  choices: Choices,
): Subnet[] {
  const candidates = (zone: string): Subnet[] => subnetsIn(subnets, zone, internalTypes(subnets));
  const able = zonesIn(subnets).filter((zone) => candidates(zone).length > 0);
  const usable = able.filter((zone) => !ZONES_WITHOUT_EKS.includes(zone) && !isEdgeZone(zone));
  const busy = usable.filter((zone) => nodeZones.includes(zone));
  const padded = [...busy, ...usable.filter((zone) => !busy.includes(zone))].slice(0, Math.max(2, busy.length));

  // EKS keeps its first zones for life, so a later node zone does not join them.
  const earlier = choices.earlier[ZONES_CHOICE]?.split(',') ?? [];
  const sticks = earlier.length > 1 && earlier.every((zone) => usable.includes(zone));
  const zones = stated ? checkStated(stated, able) : sticks ? earlier : padded;
  if (zones.length < 2) return zones.map((zone) => candidates(zone)[0]);
  choices.made[ZONES_CHOICE] = zones.toSorted().join(',');
  return zones
    .toSorted()
    .map((zone) => choices.pick(`control plane in ${zone}`, candidates(zone), ({ tier }) => tier)!);
}

function checkStated(stated: readonly string[], able: readonly string[]): readonly string[] {
  const zones = checkZoneSubset('controlPlaneZones', stated, able);
  if (zones.length < 2)
    refuse('needs-two-zones', `controlPlaneZones has only "${zones[0]}", and EKS needs two; add another zone`);
  const refused = zones.find((zone) => ZONES_WITHOUT_EKS.includes(zone));
  if (refused)
    refuse('invalid-zone', `controlPlaneZones has "${refused}", where EKS does not run; choose another zone`);
  return zones;
}
