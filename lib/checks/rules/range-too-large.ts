import { tooLarge } from '../../layout/range-faults';
import { rangeRule } from '../rule';

export const RANGE_TOO_LARGE = rangeRule('range-too-large', ({ network, cidr }) => tooLarge(network.cloud, cidr));
