import { freeSetting, KOPS_DEFAULT_RANGES, type KopsRangeField } from '../../kubernetes/kops-ranges';
import { isComplete, known } from '../inventory';
import { hasRange, type Rule, unchecked, warn } from '../rule';

const FIELDS = Object.keys(KOPS_DEFAULT_RANGES) as KopsRangeField[];

export const CLUSTER_RANGE_OVERLAP: Rule = {
  id: 'cluster-range-overlap',
  *check({ ranges }) {
    for (const range of ranges) {
      const { kind, cidr, network } = range;
      if (kind !== 'cluster' || !cidr) continue;
      const other = ranges.find((each) => each.network === network && each.kind !== kind && each.cidr?.overlaps(cidr));
      if (!other && !isComplete(network.blocks)) yield unchecked(range);
      if (!other) continue;
      const field = network.tool === 'kOps' && FIELDS.find((name) => range.at.resource.endsWith(name));
      const taken = known(
        ranges.map((each) => (each.network === network && each.kind !== kind ? each.cidr : undefined)),
      );
      yield warn(
        range,
        `${hasRange(range)}, which overlaps the network's ${other.text} (${other.at.resource}), so the cluster cannot ` +
          'reach those addresses',
        field
          ? `set ${freeSetting(field, taken)}, or another range outside the network`
          : 'set it to a range outside the network',
      );
    }
  },
};
