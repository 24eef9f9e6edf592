// What a manifest on AWS needs of a network that was not made from it.
import { distinct } from '../../core/collections';
import type { Finding } from '../../core/findings';
import { listOf, quote } from '../../core/input';
import type { Field } from '../../core/yaml';
import type { Adopted } from '../../model/adoption';
import { isAddress } from '../../model/aws/egress';
import type { NetworkModel, NetworkSubnet } from '../../model/aws/network';
import { namesIn, refTo, textOf } from '../../model/resources';
import { karpenterTags } from './aws';
import { natAddressField } from './aws-routes';
import { type KopsCluster, type KopsSubnet, workerSubnets } from './manifest';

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

  const withWorkers = cluster.groups.length > 0 ? workerSubnets(cluster) : [];
  return cluster.subnets.flatMap((entry, index) => {
    const { zone, tier, link } = matched[index];
    const findings: Finding[] = [];
    if (withWorkers.includes(entry) && !network.nodeZones.includes(zone))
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

    const unmet = unmetRouting(entry, matched[index], network, adopted);
    return [...findings, ...unmet.map((need) => tell(need, adopted?.identities[textOf(link)] !== undefined))];
  });
}

/** A field that asks kOps for routing, which it no longer does, and the prop that has the same effect. */
type Need = [field: Field, asks: string, prop: 'routes' | 'egress'];

function unmetRouting(
  entry: KopsSubnet,
  subnet: NetworkSubnet,
  { resources }: NetworkModel,
  adopted?: Adopted,
): Need[] {
  const routes = entry.field
    .get('additionalRoutes')
    .items()
    .flatMap((route): Need[] => {
      const destination = String(route.get('cidr').text());
      const { ref } = refTo('route', ...namesIn(subnet.routeTable), destination);
      return ref in resources ? [] : [[route, `is to ${destination}`, 'routes']];
    });
  const field = natAddressField(entry) ?? entry.field.get('egress');
  const id = field.text() ?? 'External';
  // The network has an address that it is given only by its allocation ID, and otherwise makes one.
  const isMet = isAddress(id)
    ? !(refTo('elastic-ip', subnet.zone).ref in resources)
    : id === 'External' || JSON.stringify([resources, adopted]).includes(JSON.stringify(id));
  return isMet ? routes : [...routes, [field, `is ${quote(id)}`, 'egress']];
}

/** Of an adopted subnet it is only a warning, since kOps may have done it before. */
function tell([field, asks, prop]: Need, isAdopted: boolean): Finding {
  const fault = `${asks}, and kOps does no routing in a subnet of ours`;
  const fix = `add it to the network's ${prop}`;
  if (!isAdopted) field.refuse('contradicted', fault, fix);
  return field.place({
    id: 'contradicted',
    severity: 'warning',
    fault,
    fix: `if it is new, ${fix}. What kOps has made stays, so then delete this line`,
  });
}
