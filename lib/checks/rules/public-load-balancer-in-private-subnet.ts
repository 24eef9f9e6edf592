import { listOf } from '../../core/input';
import { known, networkOf } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names its public tier. */
export function publicLoadBalancerInPrivateSubnet(fix?: string): Rule {
  return {
    id: 'public-load-balancer-in-private-subnet',
    *check({ loadBalancers }) {
      for (const balancer of loadBalancers.filter(({ kind, internal }) => kind !== 'gateway' && !internal)) {
        const closed = known(balancer.subnets).filter(({ isPublic }) => isPublic === false);
        if (balancer.subnets.every((subnet) => subnet?.isPublic)) continue;
        const usual = networkOf(balancer)?.tool
          ? 'list Utility or Public subnets for it, or set its type to Internal'
          : 'give it subnets whose default route leads to an internet gateway, or make it internal';
        yield balancer.internal === false && closed.length > 0
          ? warn(
              balancer,
              `faces the internet, which cannot reach it in ${listOf(closed.map(({ at }) => at.resource))}`,
              fix ?? usual,
            )
          : unchecked(balancer);
      }
    },
  };
}
