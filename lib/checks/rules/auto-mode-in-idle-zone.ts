import { listZones } from '../../core/zones';
import { IDLE_TAG } from '../../model/aws/tags';
import { isComplete, known } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names `subnetSelectorTerms`. */
export function autoModeInIdleZone(
  fix = 'give it no built-in node pools, and make a NodePool and a NodeClass that select only the subnets of the other zones',
): Rule {
  return {
    id: 'auto-mode-in-idle-zone',
    *check({ multiZoneServices }) {
      for (const cluster of multiZoneServices.filter(({ builtInNodePools }) => builtInNodePools)) {
        const idle = known(cluster.subnets).filter(({ tagKeys }) => tagKeys?.includes(IDLE_TAG));
        const zones = [...new Set(idle.map(({ zone, at }) => zone ?? `zone of ${at.resource}`))];
        if (zones.length > 0) {
          yield warn(
            cluster,
            `is in Auto Mode, whose built-in node pools start nodes in all of its subnets, and so in the idle ${listZones(zones)}`,
            fix,
          );
        } else if (!cluster.subnets.every((subnet) => subnet && isComplete(subnet.tagKeys ?? [])))
          yield unchecked(cluster);
      }
    },
  };
}
