import { listOf } from '../../core/input';
import { reachOf } from '../../reach';
import { endpointName } from '../../reach/aws-endpoints';
import { INTERNET, internetAmong } from '../../reach/destination';
import { GOOGLE_APIS } from '../../reach/gce';
import { isOpen, type SubnetReach } from '../../reach/reach';
import { findSubnets } from '../../resources/consumers';
import { nameOf, type Resource } from '../../resources/resource';
import { GKE_CLUSTER } from '../../resources/types';
import { known, type Written } from '../inventory';
import { type Rule, unchecked, type Verdict, warn } from '../rule';

/** What a node pulls its first images from, and gets its identity from. */
const NEEDED = ['ecr.api', 'ecr.dkr', 's3', 'sts'];

/** `fix` ends each message. A `ClusterNetwork` gives its own, which names its props. */
export function nodesWithoutEgress(fix?: string): Rule {
  return {
    id: 'nodes-without-egress',
    *check({ stacks, nodeGroups }) {
      for (const stack of stacks) {
        const byPlace = new Map(stack.awsSubnets.map((each) => [each.subnet.at, each]));
        for (const group of nodeGroups.filter(
          ({ runsKubernetes, cluster, managed }) => runsKubernetes && (cluster || managed),
        )) {
          const shut = known(group.subnets.map((subnet) => subnet && byPlace.get(subnet.at))).filter(hasNoEgress);
          const lacking = NEEDED.filter((service) => shut.some((subnet) => !mayReach(subnet, endpointName(service))));
          if (lacking.length === 0) continue;
          yield warn(
            group,
            `has nodes in ${listOf(shut.map(({ name }) => name))}, with no way to the internet and no endpoint for ` +
              `${listOf(lacking)}, so they cannot join the cluster`,
            fix ?? 'route those subnets to a NAT gateway, or add the endpoints',
          );
        }
        const { resources } = stack;
        const clusters = resources
          .ofType(...GKE_CLUSTER)
          .filter(({ props }) => props.get('private_cluster_config').get('enable_private_nodes').flag(false));
        const primaries = new Map(
          clusters.length > 0 ? reachOf(resources).subnets.map((each) => [each.key, each]) : [],
        );
        for (const cluster of clusters)
          yield* privateGkeNodes(cluster, primaries.get(findSubnets(cluster, resources)[0]?.address ?? ''), stack, fix);
      }
    },
  };
}

function* privateGkeNodes(
  cluster: Resource,
  subnet: SubnetReach | undefined,
  { resources }: Written,
  fix = "cover the subnet with a NAT. If Google's own registries are enough, set private_ip_google_access",
): Iterable<Verdict> {
  if (subnet && (isOpen(subnet.path(INTERNET)) || isOpen(subnet.services.get(GOOGLE_APIS)!))) return;
  // The NAT of a network that is made elsewhere may be there too.
  if (
    !subnet ||
    !resources.at(subnet.network) ||
    resources.mayHaveMore ||
    !hasNoEgress(subnet) ||
    mayReach(subnet, GOOGLE_APIS)
  )
    return yield unchecked(cluster);
  yield warn(
    cluster,
    `has private nodes in ${nameOf(subnet.subnet)}, which has no Cloud NAT and no Private Google Access, so they cannot pull images`,
    fix,
  );
}

function hasNoEgress(subnet: SubnetReach): boolean {
  const path = subnet.path(internetAmong(subnet.destinations));
  return path.end !== 'unknown' && !isOpen(path);
}

function mayReach({ services }: SubnetReach, name: string): boolean {
  return (services.get(name)?.end ?? 'nowhere') !== 'nowhere';
}
