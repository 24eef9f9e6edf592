import { known } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

export const NLB_HAIRPIN: Rule = {
  id: 'nlb-hairpin',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers.filter(({ kind, internal }) => kind === 'network' && internal !== false)) {
      for (const group of known(balancer.groups)) {
        // For UDP there is nothing to change: AWS forces it on.
        if (group.preservesClientIp === false || group.protocol?.includes('UDP')) continue;
        yield balancer.internal && group.preservesClientIp && group.protocol
          ? warn(
              group,
              `preserves client addresses behind the internal load balancer ${balancer.at.resource}, so a target that ` +
                'calls it times out whenever it reaches itself',
              'set the attribute preserve_client_ip.enabled to false',
            )
          : unchecked(group);
      }
    }
  },
};
