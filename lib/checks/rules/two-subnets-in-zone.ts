import { groupBy } from '../../core/collections';
import { known } from '../inventory';
import { error, type Rule, unchecked } from '../rule';
import { areComparable, zonesOf } from '../zones';

export const TWO_SUBNETS_IN_ZONE: Rule = {
  id: 'two-subnets-in-zone',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers) {
      const byZone = groupBy([...new Set(known(balancer.subnets))], ({ zone }) => zone);
      const crowded = [...byZone].filter(([zone, subnets]) => zone !== undefined && subnets.length > 1);
      for (const [zone, subnets] of crowded) {
        const names = subnets.map(({ at }) => at.resource).join(' and ');
        yield error(balancer, `has ${names}, all in ${zone}, and AWS allows one subnet a zone; keep one`);
      }
      if (crowded.length === 0 && !areComparable(zonesOf(balancer))) yield unchecked(balancer);
    }
  },
};
