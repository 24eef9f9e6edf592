import { Cidr } from '../core/cidr';
import { NetworkError } from '../core/findings';
import { CLOUDS, RFC_1918 } from './clouds';
import { FreeSpace } from './free-space';
import { type Plan, planLayout } from './planner';
import { checkLayoutProps } from './network-layout';
import { toSpec } from './spec';
import type { Cloud, NetworkLayoutProps } from './types';

/** Plans in the smallest range that fits. Of each size, it tries the first private range that is not reserved. */
export function planSmallest(props: Omit<NetworkLayoutProps, 'cidr'>): Plan {
  const [first] = RFC_1918;
  const used = [...(props.reserved ?? []), ...(props.secondaryCidrs ?? [])].flatMap(
    (text) => Cidr.tryParse(text) ?? [],
  );
  return inSmallest(props.cloud, first.prefix, (prefix) => {
    const space = RFC_1918.map((block) => FreeSpace.of(block, used)).find((free) => free.fits([{ prefix, count: 1 }]));
    return planLayout(toSpec(checkLayoutProps({ ...props, cidr: String(space?.take(prefix) ?? first.widen(prefix)) })));
  });
}

/** What `plan` returns for the longest prefix that has room, down to `shortest`. It throws for one that has none. */
export function inSmallest<T>(cloud: Cloud, shortest: number, plan: (prefix: number) => T): T {
  const { smallest, largest } = CLOUDS[cloud];
  for (let prefix = smallest; ; prefix--) {
    try {
      return plan(prefix);
    } catch (error) {
      const tooSmall = error instanceof NetworkError && ['does-not-fit', 'capacity'].includes(error.id);
      if (!tooSmall || prefix <= Math.max(largest, shortest)) throw error;
    }
  }
}
