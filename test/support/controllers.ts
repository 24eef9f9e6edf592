// How each Kubernetes controller picks a Service's subnets on AWS, modelled from its source.
const ROLE = { internal: 'kubernetes.io/role/internal-elb', external: 'kubernetes.io/role/elb' };

const clusterTags = (subnet) => Object.keys(subnet.tags).filter((key) => key.startsWith('kubernetes.io/cluster/'));
const isOurs = (subnet, cluster) => clusterTags(subnet).includes(`kubernetes.io/cluster/${cluster}`);
const isVisible = (subnet, cluster) => isOurs(subnet, cluster) || clusterTags(subnet).length === 0;

function bestOfEachZone(subnets, score) {
  const ranked = subnets.toSorted((a, b) => score(b) - score(a) || a.id.localeCompare(b.id));
  return ranked
    .filter((subnet, index) => ranked.findIndex(({ zone }) => zone === subnet.zone) === index)
    .map(({ name }) => name)
    .sort();
}

/** Role tags only break ties here, so leaving them off hides nothing. */
export function cloudControllerManager(subnets, cluster, scheme) {
  const candidates = subnets.filter(
    (subnet) => isVisible(subnet, cluster) && (scheme === 'internal' || subnet.isPublic),
  );
  return bestOfEachZone(
    candidates,
    (subnet) => 2 * Number(ROLE[scheme] in subnet.tags) + Number(isOurs(subnet, cluster)),
  );
}

export function loadBalancerController(subnets, cluster, scheme) {
  const tagged = subnets.filter((subnet) => ['1', ''].includes(subnet.tags[ROLE[scheme]]));
  const candidates =
    tagged.length > 0 ? tagged : subnets.filter((subnet) => subnet.isPublic === (scheme === 'external'));
  return bestOfEachZone(
    candidates.filter((subnet) => isVisible(subnet, cluster)),
    (subnet) => Number(isOurs(subnet, cluster)),
  );
}
