import { isEdgeZone } from '../../core/zones';
import type { PartlyKnown } from '../inventory';
import { error, type Rule, unchecked } from '../rule';
import { areComparable, zonesOf } from '../zones';

export const TWO_ZONE_SERVICES = {
  eks: 'an EKS cluster',
  database: 'a DB subnet group',
  application: 'an application load balancer',
};

export function oneZoneFault(kind: keyof typeof TWO_ZONE_SERVICES, zones: PartlyKnown<string>): string | undefined {
  const [first] = zones;
  if (first === undefined || isEdgeZone(first) || zones.some((zone) => zone !== first)) return undefined;
  return `is ${TWO_ZONE_SERVICES[kind]} with subnets only in ${first}, and AWS requires two zones`;
}

export const NEEDS_TWO_ZONES: Rule = {
  id: 'needs-two-zones',
  *check({ loadBalancers, multiZoneServices }) {
    for (const service of [...loadBalancers, ...multiZoneServices]) {
      const { kind } = service;
      if (kind !== 'application' && kind !== 'eks' && kind !== 'database') continue;
      const fault = oneZoneFault(kind, zonesOf(service));
      if (fault) yield error(service, `${fault}; add a subnet in another zone, which needs no nodes`);
      else if (!areComparable(zonesOf(service))) yield unchecked(service);
    }
  },
};
