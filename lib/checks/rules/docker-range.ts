import { DOCKER_BRIDGE } from '../../layout/clouds';
import { isReadable } from '../inventory';
import { hasRange, type Rule, warn } from '../rule';

export const DOCKER_RANGE: Rule = {
  id: 'docker-range',
  *check({ ranges }) {
    // A VPC's own range stands for its subnets. A GCE network has none.
    const own = ranges
      .filter(isReadable)
      .filter(({ kind, network }) => kind === (network.cloud === 'aws' ? 'block' : 'subnet'));
    for (const range of own.filter(({ cidr }) => cidr.overlaps(DOCKER_BRIDGE))) {
      yield warn(
        range,
        `${hasRange(range)}, which overlaps Docker's bridge, ${DOCKER_BRIDGE}, so a host that runs Docker cannot reach those addresses`,
        'use another range',
      );
    }
  },
};
