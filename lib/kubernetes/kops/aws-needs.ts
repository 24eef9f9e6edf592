// What a manifest on AWS needs of a network that was not made from it.
import { distinct } from '../../core/collections';
import type { Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Adopted } from '../../model/adoption';
import type { NetworkModel, NetworkSubnet } from '../../model/aws/network';
import { namesIn, refTo, textOf } from '../../model/resources';
import { karpenterTags } from './aws';
import { type KopsCluster, workerSubnets } from './manifest';

/** `matched` has the network's subnet for each of the manifest's. */
export function unmetNeeds(
  cluster: KopsCluster,
  network: NetworkModel,
  matched: readonly NetworkSubnet[],
  adopted?: Adopted,
): Finding[] {
  const makesSubnets = matched.some(({ existing }) => !existing);
  if (makesSubnets && cluster.podNetworking === 'kubenet' && network.layout.podNetworking !== 'kubenet') {
    const fault = "is kubenet, whose pods get routes only if the nodes' subnets share one tagged route table";
    cluster.spec.get('networking').refuse('contradicted', fault, 'give the network podNetworking: "kubenet"');
  }

  return cluster.subnets.flatMap((entry, index) => {
    const { zone, tier, link, routeTable } = matched[index];
    const findings: Finding[] = [];
    if (cluster.groups.length > 0 && workerSubnets(cluster).includes(entry) && !network.nodeZones.includes(zone))
      findings.push(
        entry.field.place({
          id: 'nodes-without-load-balancer',
          severity: 'warning',
          fault: `("${entry.name}") has an instance group, but ${zone} is idle, so no Service reaches those nodes`,
          fix: `move the group out of it first, or add ${zone} to nodeZones`,
        }),
      );

    const subnet = network.resources[textOf(link)];
    if (subnet?.kind !== 'subnet') return findings;
    const tags = { ...adopted?.identities[textOf(link)]?.tags, ...network.tags, ...subnet.tags };
    const lacking = Object.entries(karpenterTags(cluster, entry)).filter(([key]) => !(key in tags));
    const forTier = lacking.filter(([key]) => !key.startsWith('kubernetes.io/')).map((tag) => tag.join(': '));
    if (lacking.length > 0)
      findings.push(
        entry.field.place({
          id: 'subnet-tags',
          severity: 'warning',
          fault: `("${entry.name}") lacks tags by which Karpenter finds it, and kOps no longer adds them`,
          fix: listOf(
            distinct(['set clusterTag: true', ...forTier.map((tag) => `give the tier "${tier}" the tag ${tag}`)]),
          ),
        }),
      );

    // An adopted subnet has its routes already.
    for (const route of adopted?.identities[textOf(link)] ? [] : entry.field.get('additionalRoutes').items()) {
      const destination = String(route.get('cidr').text());
      if (!(refTo('route', ...namesIn(routeTable), destination).ref in network.resources))
        route.refuse(
          'contradicted',
          `is to ${destination}, and kOps makes no route in a subnet of ours`,
          "add it to the network's routes",
        );
    }
    return findings;
  });
}
