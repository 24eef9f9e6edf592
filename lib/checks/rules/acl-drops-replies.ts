import { groupBy } from '../../core/collections';
import { listOf } from '../../core/input';
import { internetAmong } from '../../reach/destination';
import { type Rule, warn } from '../rule';

export const ACL_DROPS_REPLIES: Rule = {
  id: 'acl-drops-replies',
  *check({ stacks }) {
    const dropped = stacks
      .flatMap(({ awsSubnets }) => (awsSubnets.some(({ filter }) => filter !== undefined) ? awsSubnets : []))
      .map((subnet) => {
        const internet = internetAmong(subnet.destinations);
        return { name: subnet.name, acl: subnet.path(internet).repliesDroppedBy };
      });
    for (const [acl, subnets] of groupBy(dropped, (each) => each.acl)) {
      if (!acl) continue;
      yield warn(
        acl,
        `lets connections to the internet out, and drops their replies, so none works from ${listOf(subnets.map(({ name }) => name))}`,
        'allow inbound TCP on ports 1024-65535 from 0.0.0.0/0',
      );
    }
  },
};
