import { tooSmall } from '../../layout/range-faults';
import { rangeRule } from '../rule';

/** A wider range would take in the next subnet of those that kOps wrote. */
const FOR_KOPS =
  'delete this line, and make the network from the manifest, which sizes the subnet to fit. Left to itself, kOps would write the same range again';

export const RANGE_TOO_SMALL = rangeRule('range-too-small', ({ network, cidr, kind }) => {
  const problem = tooSmall(network.cloud, cidr, kind === 'proxy' || kind === 'control-plane' ? kind : undefined);
  return problem && network.tool === 'kOps' && network.cloud === 'aws' && kind === 'subnet'
    ? [problem[0], FOR_KOPS]
    : problem;
});
