import { listOf } from '../../core/input';
import { isComplete } from '../inventory';
import { error, hasRange, type Rule, unchecked } from '../rule';

export const OUTSIDE_NETWORK: Rule = {
  id: 'outside-network',
  *check({ ranges, opaque }) {
    for (const range of ranges) {
      const { cidr, kind, network } = range;
      const { cloud, blocks } = network;
      if (kind !== 'subnet' || cloud !== 'aws') continue;
      if (range.text === undefined) yield unchecked(range);
      if (!cidr || blocks.some((block) => block?.contains(cidr))) continue;
      if (!isComplete(blocks) || opaque.length > 0) yield unchecked(range);
      else {
        yield error(
          range,
          `${hasRange(range)}, which is outside its VPC's ${listOf(blocks)}`,
          'move it inside, or add a range that holds it to the VPC',
        );
      }
    }
  },
};
