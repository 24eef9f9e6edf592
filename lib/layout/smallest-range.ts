import { Cidr } from '../core/cidr';
import { NetworkError } from '../core/findings';
import { CLOUDS, RFC_1918 } from './clouds';
import { FreeSpace } from './free-space';
import { type Plan, planLayout } from './planner';
import { checkSpec } from './spec';
import type { NetworkLayoutProps } from './types';

/** Plans in the smallest range that fits. Of each size, it tries the first private range that is not reserved. */
export function planSmallest(props: Omit<NetworkLayoutProps, 'cidr'>): Plan {
  const { smallest, largest } = CLOUDS[props.cloud];
  const [first] = RFC_1918;
  const used = [...(props.reserved ?? []), ...(props.secondaryCidrs ?? [])].flatMap(
    (text) => Cidr.tryParse(text) ?? [],
  );
  for (let prefix = smallest; ; prefix--) {
    const space = RFC_1918.map((block) => FreeSpace.of(block, used)).find((free) => free.fits([{ prefix, count: 1 }]));
    const range = space?.take(prefix) ?? first.widen(prefix);
    try {
      return planLayout(checkSpec({ ...props, cidr: String(range) }));
    } catch (error) {
      const tooSmall = error instanceof NetworkError && ['does-not-fit', 'capacity'].includes(error.id);
      if (!tooSmall || prefix === Math.max(largest, first.prefix)) throw error;
    }
  }
}
