import { groupBy } from '../../core/collections';
import { listOf } from '../../core/input';
import { areComparable } from '../../resources/zones';
import { known, zonesOf } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

/** `fix` ends each message. A `ClusterNetwork` gives its own, which says how to select one tier. */
export function twoSubnetsInZone(fix = 'keep one'): Rule {
  return {
    id: 'two-subnets-in-zone',
    *check({ loadBalancers, attachments }) {
      for (const placed of [...loadBalancers, ...attachments]) {
        const byZone = groupBy([...new Set(known(placed.subnets))], ({ zone }) => zone);
        const crowded = [...byZone].filter(([zone, subnets]) => zone !== undefined && subnets.length > 1);
        for (const [zone, subnets] of crowded) {
          const names = listOf(subnets.map(({ at }) => at.resource));
          yield error(placed, `has ${names}, all in ${zone}, and AWS allows one subnet a zone`, fix);
        }
        if (crowded.length === 0 && !areComparable(zonesOf(placed))) yield unchecked(placed);
      }
    },
  };
}
