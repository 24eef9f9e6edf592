import { isEdgeZone } from '../../core/zones';
import { areComparable } from '../../resources/zones';
import { zonesOf } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

const SERVICES = {
  eks: 'an EKS cluster',
  database: 'a DB subnet group',
  application: 'an application load balancer',
};

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names `multiZoneSubnets`. */
export function needsTwoZones(fix = 'add a subnet in another zone, which needs no nodes'): Rule {
  return {
    id: 'needs-two-zones',
    *check({ loadBalancers, multiZoneServices }) {
      for (const service of [...loadBalancers, ...multiZoneServices]) {
        const { kind } = service;
        if (kind !== 'application' && kind !== 'eks' && kind !== 'database') continue;
        const zones = zonesOf(service);
        if (!areComparable(zones)) yield unchecked(service);
        else if (new Set(zones).size === 1 && !isEdgeZone(zones[0]))
          yield error(
            service,
            `is ${SERVICES[kind]} with subnets only in ${zones[0]}, and AWS requires two zones`,
            fix,
          );
      }
    },
  };
}
