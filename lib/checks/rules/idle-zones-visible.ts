import { groupBy } from '../../core/collections';
import { listZones } from '../../core/zones';
import { CLUSTER_TAG_PREFIX, IDLE_TAG } from '../../model/aws/tags';
import { areComparable } from '../../resources/zones';
import { isComplete, known, networkOf, type Subnet, tagsOf, zonesOf } from '../inventory';
import { type Rule, unchecked, warn } from '../rule';

const FIXES = {
  kOps:
    'kOps tags every subnet that it lists. In a new cluster, leave it out. A running one cannot lose a subnet, so there ' +
    'adopt the network and set nodeZones: the filled manifest then has DisableSubnetTags: true. See docs/kops.md',
  eksctl:
    'eksctl tags every subnet that it makes, so give a node group that zone, or pin each Service with the annotation ' +
    'service.beta.kubernetes.io/aws-load-balancer-subnets',
  other: `tag it ${IDLE_TAG}=shared, and remove its role tags and this cluster's tag`,
};

export const IDLE_ZONES_VISIBLE: Rule = {
  id: 'idle-zones-visible',
  *check({ subnets, nodeGroups, multiZoneServices }) {
    const groupsIn = groupBy(nodeGroups, networkOf);
    const clustersIn = groupBy(
      multiZoneServices.filter(({ kind }) => kind === 'eks'),
      networkOf,
    );

    for (const [network, own] of groupBy(subnets, (subnet) => subnet.network)) {
      const [groups = [], clusters = []] = [groupsIn.get(network), clustersIn.get(network)];
      const runsKubernetes = groups.filter((group) => group.runsKubernetes);
      if (
        runsKubernetes.length + clusters.length === 0 &&
        !own.some((subnet) => tagsOf(subnet, 'kubernetes.io/').length > 0)
      )
        continue;

      const nodes = runsKubernetes.length > 0 ? runsKubernetes : groups;
      const forKarpenter = own.filter((subnet) => tagsOf(subnet, 'karpenter.sh/').length > 0);
      const nodeZones = [...nodes.flatMap(zonesOf), ...forKarpenter.map(({ zone }) => zone)];
      if (
        nodes.length === 0 ||
        groupsIn.has(undefined) ||
        !areComparable([...nodeZones, ...own.map(({ zone }) => zone)])
      ) {
        yield unchecked({ at: network.at ?? own[0].at });
        continue;
      }

      // Both controllers skip a subnet only if it has cluster tags, and all of them name other clusters.
      const hasNodes = ({ zone }: Subnet): boolean => nodeZones.includes(zone);
      const names = known([...nodes.map(({ cluster }) => cluster), ...clusters.map(({ name }) => name)]);
      const ours = new Set([
        ...names.map((name) => CLUSTER_TAG_PREFIX + name),
        ...own.filter(hasNodes).flatMap((subnet) => tagsOf(subnet, CLUSTER_TAG_PREFIX)),
      ]);
      for (const subnet of own.filter((each) => !hasNodes(each))) {
        const tags = tagsOf(subnet, CLUSTER_TAG_PREFIX);
        if (!isComplete(subnet.tagKeys ?? [])) yield unchecked(subnet);
        else if (tags.length === 0 || tags.some((tag) => ours.has(tag))) {
          yield warn(
            subnet,
            `is in ${subnet.zone}, and nodes are only in ${listZones(nodeZones as string[])}, but Kubernetes can put load ` +
              'balancers in it',
            FIXES[network.tool ?? 'other'],
          );
        }
      }
    }
  },
};
