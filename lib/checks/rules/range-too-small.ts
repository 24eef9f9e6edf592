import { tooSmall } from '../../layout/range-faults';
import { rangeRule } from '../rule';

export const RANGE_TOO_SMALL = rangeRule(
  'range-too-small',
  'A range that is smaller than the cloud allows',
  ({ network, cidr, kind }) =>
    tooSmall(network.cloud, cidr, kind === 'proxy' || kind === 'control-plane' ? kind : undefined),
);
