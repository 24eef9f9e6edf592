import { listZones } from '../../core/zones';

/** Why a load balancer in the `covered` zones cannot serve a target in `zones`. AWS would accept it, and send it nothing. */
export function uncoveredFault(covered: readonly string[], zones: readonly string[]): string | undefined {
  const uncovered = zones.filter((zone) => !covered.includes(zone));
  if (uncovered.length === 0) return undefined;
  return `is in ${listZones(uncovered)}, but the load balancer is only in ${listZones(covered)} and would send it nothing`;
}
