import { Cidr } from './cidr';
import { CLOUDS } from './clouds';
import { NetworkError } from './findings';
import { FreeSpace } from './free-space';
import { type Plan, planLayout } from './planner';
import { checkSpec } from './spec';
import type { NetworkLayoutProps } from './types';

const PRIVATE = Cidr.parse('10.0.0.0/8');

/** The layout in the smallest range that fits, which is the lowest of its size in 10.0.0.0/8 that is not reserved. */
export function planSmallest(props: Omit<NetworkLayoutProps, 'cidr'>): Plan {
  const { smallest, largest } = CLOUDS[props.cloud];
  const used = [...(props.reserved ?? []), ...(props.secondaryCidrs ?? [])].flatMap((text) => Cidr.around(text) ?? []);
  for (let prefix = smallest; ; prefix--) {
    const space = FreeSpace.of(PRIVATE, used);
    const range = space.fits([{ prefix, count: 1 }]) ? space.take(prefix) : PRIVATE.widen(prefix);
    try {
      return planLayout(checkSpec({ ...props, cidr: String(range) }));
    } catch (error) {
      const tooSmall = error instanceof NetworkError && ['does-not-fit', 'capacity'].includes(error.id);
      if (!tooSmall || prefix === Math.max(largest, PRIVATE.prefix)) throw error;
    }
  }
}
