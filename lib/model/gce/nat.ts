// The Cloud NAT of a network's private subnets.
import { Cidr } from '../../core/cidr';
import { checkText } from '../../core/input';
import type { History } from '../history';
import { type ResourceList, textOf } from '../resources';
import { generationOf, keysIn, type Snapshot } from '../snapshot';
import { deriveName, NAME, nameOfGeneration } from './names';
import type { NetworkSubnet, SubnetHost } from './network';
import type { GceResource } from './resources';

export interface NatNames {
  /**
   * The name of the Cloud NAT.
   * @default - derived from `clusterName`
   */
  readonly natName?: string;
  /**
   * The name of its Cloud Router.
   * @default - derived from `clusterName`
   */
  readonly routerName?: string;
}

/** The NAT lists our subnets, since a NAT for all subnets would block any other NAT in the region. */
export function addNat(
  resources: ResourceList<GceResource>,
  { settings, link }: SubnetHost,
  nodeSubnets: readonly NetworkSubnet[],
  { natName, routerName }: NatNames,
  { snapshots }: History,
): void {
  const subnets = nodeSubnets.filter(({ type }) => type === 'private');
  if (subnets.length === 0) return;
  const usual = deriveName(settings.clusterName, 'nat');
  const name = checkText('natName', natName ?? usual, NAME);
  const place = { project: settings.hostProject, region: settings.region };

  // Terraform deletes a subnet before it updates the NAT that lists it, which GCE refuses. It does delete an old NAT first.
  const survives = (key: string, snapshot: Snapshot): boolean =>
    nodeSubnets.some(
      (subnet) =>
        textOf(subnet.link) === key &&
        Cidr.parse(subnet.cidr).contains(Cidr.parse(snapshot[key]?.fields.cidr ?? subnet.cidr)),
    );
  const generation = generationOf('nat', snapshots, (fields, snapshot) =>
    keysIn(fields.subnets).every((key) => survives(key, snapshot)),
  );

  resources.add([], {
    kind: 'nat',
    name: nameOfGeneration(name, generation),
    generation,
    ...place,
    router: resources.add([], {
      kind: 'router',
      name: checkText('routerName', routerName ?? usual, NAME),
      ...place,
      network: link,
    }),
    natIpAllocateOption: 'AUTO_ONLY',
    sourceSubnetworkIpRangesToNat: 'LIST_OF_SUBNETWORKS',
    subnetwork: subnets.map((subnet) => ({ name: subnet.link, sourceIpRangesToNat: ['ALL_IP_RANGES'] })),
  });
}
