import { quote } from '../../core/input';
import { error, type Rule, unchecked } from '../rule';

export const INVALID_CIDR: Rule = {
  id: 'invalid-cidr',
  *check({ ranges }) {
    for (const range of ranges) {
      if (range.text === undefined) yield unchecked(range);
      else if (!range.cidr) {
        yield error(range, `has ${quote(range.text)}, which is not an IPv4 range`, 'write one as in 10.0.0.0/16');
      }
    }
  },
};
