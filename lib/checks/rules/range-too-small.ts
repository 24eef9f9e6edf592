import { tooSmall } from '../../layout/range-faults';
import { rangeRule } from '../rule';

export const RANGE_TOO_SMALL = rangeRule('range-too-small', ({ network, cidr, kind }) =>
  tooSmall(network.cloud, cidr, kind === 'proxy' || kind === 'control-plane' ? kind : undefined),
);
