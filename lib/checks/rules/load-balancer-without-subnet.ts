import { error, type Rule } from '../rule';

export const LOAD_BALANCER_WITHOUT_SUBNET: Rule = {
  id: 'load-balancer-without-subnet',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers) {
      const { kops, internal, subnets } = balancer;
      if (!kops || subnets.length > 0) continue;
      const [scheme, needed, other] = internal
        ? ['internal', 'Private', 'Public']
        : ['public', 'Public or Utility', 'Internal'];
      yield error(
        balancer,
        `is ${scheme}, so kOps needs a subnet of type ${needed}, and the manifest has none`,
        `add one in each zone, or set type: ${other}`,
      );
    }
  },
};
