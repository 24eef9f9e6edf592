import { groupBy } from '../../core/collections';
import { smallestPrefix } from '../../layout/clouds';
import { isReadable } from '../inventory';
import { hasRange, type Rule, unchecked, warn } from '../rule';

const SMALLEST = smallestPrefix('gce', 'private-services');

export const SMALL_PRIVATE_SERVICES_RANGE: Rule = {
  id: 'small-private-services-range',
  *check({ ranges }) {
    const reserved = ranges.filter(({ kind }) => kind === 'private-services');
    for (const own of groupBy(reserved, ({ network }) => network).values()) {
      // A few services take a smaller range of their own, beside the large one.
      if (own.some(({ cidr }) => cidr && cidr.prefix <= SMALLEST)) continue;
      yield own.every(isReadable)
        ? warn(
            own[0],
            `${hasRange(own[0])}, but a service such as Cloud SQL takes a /${SMALLEST} in each region`,
            `use a /${SMALLEST} or larger`,
          )
        : unchecked(own[0]);
    }
  },
};
