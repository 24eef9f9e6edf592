import { isEdgeZone } from '../../plan/zones';

export const NEEDS_TWO_ZONES = {
  /** `zones` has the zone of each subnet, or undefined where it is unknown. */
  fault(what: string, zones: readonly (string | undefined)[]): string | undefined {
    const oneZone = zones[0] !== undefined && !isEdgeZone(zones[0]) && zones.every((zone) => zone === zones[0]);
    return oneZone ? `is ${what} with subnets only in ${zones[0]}, and AWS requires two zones` : undefined;
  },
};
