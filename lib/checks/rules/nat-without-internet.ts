import { findSubnets } from '../../resources/consumers';
import { NAT_GATEWAY } from '../../resources/types';
import { type Rule, warn } from '../rule';

export const NAT_WITHOUT_INTERNET: Rule = {
  id: 'nat-without-internet',
  *check({ stacks }) {
    for (const { resources, awsSubnets } of stacks) {
      const closed = new Map(
        awsSubnets.filter(({ isPublic }) => isPublic === false).map((each) => [each.subnet, each]),
      );
      for (const nat of resources.ofType(...NAT_GATEWAY)) {
        const subnet = closed.get(findSubnets(nat, resources)[0]!);
        if (!subnet || nat.props.get('connectivity_type').text('public') !== 'public') continue;
        yield warn(
          nat,
          `is in ${subnet.name}, which has no route to an internet gateway, so nothing gets out through it`,
          'put it in a public subnet',
        );
      }
    }
  },
};
