import { Cidr } from '../../core/cidr';
import { CONTROL_PLANE_PREFIX } from '../../layout/clouds';
import { tooLarge } from '../../layout/range-faults';
import { rangeRule } from '../rule';

export const RANGE_TOO_LARGE = rangeRule('range-too-large', ({ network, cidr, kind }) =>
  kind === 'control-plane' && cidr.prefix < CONTROL_PLANE_PREFIX
    ? [
        `is larger than /${CONTROL_PLANE_PREFIX}, the one size that GKE takes`,
        `use ${new Cidr(cidr.start, CONTROL_PLANE_PREFIX)}`,
      ]
    : tooLarge(network.cloud, cidr),
);
