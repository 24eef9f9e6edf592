import { listZones } from '../../core/zones';
import { areComparable, missingFrom } from '../../resources/zones';
import { zonesOf } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

const FOR_KOPS =
  'for a new cluster, list only the others in its subnets. kOps cannot take a subnet from a running one, so there set crossZoneLoadBalancing: true';

export const LOAD_BALANCER_ZONE_WITHOUT_NODES: Rule = {
  id: 'load-balancer-zone-without-nodes',
  *check({ loadBalancers }) {
    for (const balancer of loadBalancers) {
      if (balancer.kops?.crossZone && balancer.kind === 'network') continue;
      // A group with no targets here gets them from somewhere else.
      const targets = balancer.groups.flatMap((group) => (group?.targets.length ? group.targets : [undefined]));
      const used = targets.flatMap((target) => (target ? zonesOf(target) : [undefined]));
      const zones = zonesOf(balancer);
      if (used.length === 0 || !areComparable([...zones, ...used])) {
        yield unchecked(balancer);
        continue;
      }
      const idle = missingFrom(used as string[], zones as string[]);
      const required = balancer.kind === 'application' && new Set(zones).size - idle.length === 1 ? 1 : 0;
      if (idle.length <= required) continue;
      const fix =
        balancer.kops && balancer.kind === 'network'
          ? FOR_KOPS
          : balancer.kops
            ? 'list only the others in its subnets'
            : 'remove its subnets there';
      yield warn(
        balancer,
        `is in ${listZones(idle)}, but its targets are only in ${listZones(used as string[])}, so it has addresses with ` +
          'nothing behind them',
        `${fix}${required ? ', but for one that makes its second zone' : ''}`,
      );
    }
  },
};
