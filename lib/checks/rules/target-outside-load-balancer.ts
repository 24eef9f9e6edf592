import { uncoveredFault } from '../../model/aws/targets';
import { areComparable } from '../../resources/zones';
import { known, zonesOf } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

export const TARGET_OUTSIDE_LOAD_BALANCER: Rule = {
  id: 'target-outside-load-balancer',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers) {
      const covered = zonesOf(balancer);
      for (const target of new Set(known(balancer.groups).flatMap(({ targets }) => known(targets)))) {
        const zones = zonesOf(target);
        if (!areComparable([...covered, ...zones])) {
          yield unchecked(balancer);
          continue;
        }
        const fault = uncoveredFault(covered as string[], zones as string[]);
        if (fault) {
          yield error(
            balancer,
            `has the target ${target.at.resource}, which ${fault}`,
            'give the load balancer a subnet there, or move the target',
          );
        }
      }
    }
  },
};
