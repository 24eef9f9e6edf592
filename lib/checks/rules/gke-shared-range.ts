import type { GkeCluster } from '../inventory';
import { error, type Rule, unchecked, warn } from '../rule';

export const GKE_SHARED_RANGE: Rule = {
  id: 'gke-shared-range',
  *check({ gkeClusters }) {
    const podsOf = new Map<string | undefined, GkeCluster>(
      gkeClusters.toReversed().flatMap((cluster) => (cluster.pods?.key ? [[cluster.pods.key, cluster]] : [])),
    );
    for (const cluster of gkeClusters) {
      const { pods, services } = cluster;
      // Clusters can share a Service range, since its addresses never leave a cluster.
      const shared = [pods, services].find((range) => (podsOf.get(range?.key) ?? cluster) !== cluster);
      if (pods?.key && pods.key === services?.key) {
        yield (cluster.deployed ? warn : error)(
          cluster,
          `has ${pods.label} for both pods and Services, which GKE refuses; give services_secondary_range_name ` +
            'another range, or leave it out, and GKE uses one of its own',
        );
      } else if (shared) {
        yield warn(
          cluster,
          `uses ${shared.label}, as the pods of ${podsOf.get(shared.key)!.at.resource} do, so either can take the ` +
            'addresses that the other needs',
          'give each cluster a range of its own',
        );
      } else if ([pods, services].some((range) => range && !range.key && !range.prefix)) yield unchecked(cluster);
    }
  },
};
