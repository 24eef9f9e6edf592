import { isComplete } from '../inventory';
import { hasRange, type Rule, unchecked, warn } from '../rule';

export const CLUSTER_RANGE_OVERLAP: Rule = {
  id: 'cluster-range-overlap',
  *check({ ranges }) {
    for (const range of ranges) {
      const { kind, cidr, network } = range;
      if (kind !== 'cluster' || !cidr) continue;
      const other = ranges.find((each) => each.network === network && each.kind !== kind && each.cidr?.overlaps(cidr));
      if (!other && !isComplete(network.blocks)) yield unchecked(range);
      if (!other) continue;
      yield warn(
        range,
        `${hasRange(range)}, which overlaps the network's ${other.text} (${other.at.resource}), so the cluster cannot ` +
          'reach those addresses',
        'set it to a range outside the network',
      );
    }
  },
};
