import { error, hasRange, type Rule, unchecked, warn } from '../rule';

export const HOST_BITS: Rule = {
  id: 'host-bits',
  *check({ ranges }) {
    for (const range of ranges) {
      if (range.text === undefined) yield unchecked(range);
      if (!range.cidr || range.text === String(range.cidr)) continue;
      // EC2 clears the bits silently. GCE refuses them.
      const report = range.network.cloud === 'aws' ? warn : error;
      yield report(range, `${hasRange(range)}, which has host bits set`, `use ${range.cidr}`);
    }
  },
};
