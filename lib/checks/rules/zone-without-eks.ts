import { lacksEks } from '../../model/aws/multi-zone';
import { isComplete, zonesOf } from '../inventory';
import { error, type Rule, unchecked } from '../rule';

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names `multiZoneSubnets`. */
export function zoneWithoutEks(fix = 'leave that subnet out'): Rule {
  return {
    id: 'zone-without-eks',
    *check({ multiZoneServices }) {
      for (const cluster of multiZoneServices.filter(({ kind }) => kind === 'eks')) {
        const refused = zonesOf(cluster).find((zone) => zone !== undefined && lacksEks(zone));
        if (refused) yield error(cluster, `is an EKS cluster with a subnet in ${refused}, where EKS does not run`, fix);
        else if (!isComplete(zonesOf(cluster))) yield unchecked(cluster);
      }
    },
  };
}
