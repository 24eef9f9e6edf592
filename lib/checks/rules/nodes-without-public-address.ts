import { listOf } from '../../core/input';
import { known } from '../inventory';
import { error, type Rule, unchecked, warn } from '../rule';

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names its tiers. */
export function nodesWithoutPublicAddress(
  fix = 'set MapPublicIpOnLaunch (map_public_ip_on_launch) there, or move the nodes to private subnets',
): Rule {
  return {
    id: 'nodes-without-public-address',
    *check({ nodeGroups }) {
      for (const group of nodeGroups.filter(({ runsKubernetes }) => runsKubernetes)) {
        const { publicIpFrom, subnets, managed } = group;
        if (publicIpFrom === 'none' || publicIpFrom === 'launch template') continue;
        if (subnets.every((subnet) => subnet?.isPublic === false || subnet?.assignsPublicIp)) continue;
        const bare = known(subnets).filter(({ isPublic, assignsPublicIp }) => isPublic && assignsPublicIp === false);
        // EKS refuses a managed group. Other nodes start, and can join only through VPC endpoints.
        yield publicIpFrom && bare.length > 0
          ? (managed ? error : warn)(
              group,
              `has nodes in the public ${listOf(bare.map(({ at }) => at.resource))}, where they get no public address, ` +
                `so they have no egress and cannot join the cluster`,
              fix,
            )
          : unchecked(group);
      }
    },
  };
}
