import { Resources } from '../resources/resources';
import { awsReach } from './aws';
import { gceReach } from './gce';
import type { Reach } from './reach';

/** What each subnet reaches. `other` is the other side of a change, if there is one. */
export function reachOf(resources: Resources, other = new Resources([])): Reach {
  const parts = [awsReach, gceReach].map((cloud) => cloud({ resources, other }));
  return { subnets: parts.flatMap(({ subnets }) => subnets), unplaced: parts.flatMap(({ unplaced }) => unplaced) };
}
