import { overlapping } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { attachedGateway } from '../../reach/aws-gateways';
import { nameOf } from '../../resources/resource';
import { TRANSIT_ATTACHMENT, VPC } from '../../resources/types';
import { type Rule, warn } from '../rule';

/** Only each VPC's first range counts, since further ones are often for pods, and are reused on purpose. */
export const CONNECTED_OVERLAP: Rule = {
  id: 'connected-overlap',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      const byGateway = groupBy(resources.ofType(...TRANSIT_ATTACHMENT), (each) => attachedGateway(each, resources));
      byGateway.delete(undefined);
      for (const attachments of byGateway.values()) {
        const attached = attachments.flatMap((attachment) => {
          const vpc = resources.find(attachment.props.get('vpc_id'), attachment, ...VPC);
          const cidr = vpc?.props.get('cidr_block').cidr();
          return vpc && cidr ? { attachment, vpc, cidr } : [];
        });
        for (const [outer, inner] of overlapping(attached).filter(([a, b]) => a.vpc !== b.vpc)) {
          yield warn(
            inner.attachment,
            `attaches ${nameOf(inner.vpc)} (${inner.cidr}) to the transit gateway of ${nameOf(outer.vpc)} (${outer.cidr}), ` +
              'which can route those addresses to only one of them',
            'give each VPC a range of its own',
          );
        }
      }
    }
  },
};
