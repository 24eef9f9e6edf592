import { groupBy } from '../../core/collections';
import { listOf } from '../../core/input';
import { CLUSTER_TAG_PREFIX, IDLE_TAG } from '../../model/aws/tags';
import { isComplete, known, networkOf, type Subnet, tagsOf } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

const clusterTags = (subnet: Subnet): string[] => tagsOf(subnet, CLUSTER_TAG_PREFIX);

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names `clusterName`. */
export function subnetsOfAnotherCluster(fix?: string): Rule {
  return {
    id: 'subnets-of-another-cluster',
    *check({ multiZoneServices, subnets }) {
      const subnetsIn = groupBy(subnets, ({ network }): unknown => network);
      for (const cluster of multiZoneServices.filter(({ kind }) => kind === 'eks')) {
        const ours = CLUSTER_TAG_PREFIX + cluster.name;
        const isUsable = (subnet: Subnet): boolean =>
          clusterTags(subnet).includes(ours) || (clusterTags(subnet).length === 0 && isComplete(subnet.tagKeys ?? []));
        // The controllers look through the whole VPC, and the cluster's own subnets may serve only its control plane.
        const inVpc = subnetsIn.get(networkOf(cluster)) ?? [];
        const candidates = [
          ...cluster.subnets,
          ...inVpc.filter((subnet) => tagsOf(subnet, 'kubernetes.io/').length > 0),
        ];
        if (candidates.length === 0 || candidates.some((subnet) => subnet && isUsable(subnet))) continue;
        if (!cluster.name || !candidates.every((subnet) => subnet && isComplete(subnet.tagKeys ?? []))) {
          yield unchecked(cluster);
          continue;
        }
        const tags = new Set(known(candidates).flatMap(clusterTags));
        const others = [...tags].filter((tag) => tag !== IDLE_TAG || tags.size === 1);
        yield warn(
          cluster,
          `is named "${cluster.name}", but its subnets are all tagged for ${listOf(others.map((tag) => `"${tag.slice(CLUSTER_TAG_PREFIX.length)}"`))}, ` +
            'so Kubernetes finds none for its load balancers',
          fix ?? `tag those that it may use ${ours}=shared`,
        );
      }
    },
  };
}
