import { isSmallForLoadBalancers, LOAD_BALANCER_PREFIX } from '../../layout/clouds';
import { known } from '../inventory';
import { error, type Rule, unchecked, warn } from '../rule';

export const SMALL_LOAD_BALANCER_SUBNET: Rule = {
  id: 'small-load-balancer-subnet',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers.filter(({ kind }) => kind !== 'gateway')) {
      const { kind, subnets } = balancer;
      const small = known(subnets).find(({ cidr }) => isSmallForLoadBalancers(cidr));
      if (!small) {
        if (subnets.some((subnet) => !subnet?.cidr)) yield unchecked(balancer);
        continue;
      }
      // An NLB deploys in a /28, for as long as 8 addresses are free.
      const report = kind === 'application' || kind === 'classic' ? error : warn;
      yield report(
        balancer,
        `is in ${small.at.resource} (${small.cidr}), but a load balancer needs 8 free addresses, ` +
          `and so a /${LOAD_BALANCER_PREFIX} or larger`,
        'use a larger subnet',
      );
    }
  },
};
