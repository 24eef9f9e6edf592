// These are apart from the others since a kOps manifest needs only them.
import type { Rule } from '../rule';
import { CLUSTER_RANGE_OVERLAP } from './cluster-range-overlap';
import { FORBIDDEN_RANGE } from './forbidden-range';
import { HOST_BITS } from './host-bits';
import { INVALID_CIDR } from './invalid-cidr';
import { OUTSIDE_NETWORK } from './outside-network';
import { OVERLAP } from './overlap';
import { RANGE_TOO_LARGE } from './range-too-large';
import { RANGE_TOO_SMALL } from './range-too-small';

export const RANGE_RULES: readonly Rule[] = [
  INVALID_CIDR,
  HOST_BITS,
  RANGE_TOO_SMALL,
  RANGE_TOO_LARGE,
  FORBIDDEN_RANGE,
  OUTSIDE_NETWORK,
  OVERLAP,
  CLUSTER_RANGE_OVERLAP,
];
