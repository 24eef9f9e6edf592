// The subnets that other constructs get from the network. They are no resources of ours, but the lock records them as
// if they were, since a change to one changes whatever was built on it.
import { groupBy } from '../../core/collections';
import type { ResourceBase } from '../resources';
import { subnetKind } from './live';
import type { NetworkModel, NetworkSubnet } from './network';
import { isSelectable } from './subnet-selection';

export interface Selection extends ResourceBase {
  readonly kind: 'selection';
  /** The names of the subnets, sorted. */
  readonly subnets: readonly string[];
}

const NODES =
  'An EKS node group or a Fargate profile on them is replaced, and an Auto Scaling group moves its instances. ';
const DATABASES = 'AWS refuses to take a subnet out of a DB subnet group while a database runs in it. ';
const PIN = 'To keep one as it is, name its subnets with subnetGroupName and availabilityZones';

/** By the name in a selection's key: what users call it, and what a change to it does. */
export const SELECTIONS: Readonly<Record<string, { title: string; effect: string }>> = {
  Private: { title: 'the private subnets that network.vpc selects', effect: NODES + DATABASES + PIN },
  Public: {
    title: 'the public subnets that network.vpc selects',
    effect: `${NODES}A load balancer on them changes its zones. ${PIN}`,
  },
  Isolated: { title: 'the isolated subnets that network.vpc selects', effect: DATABASES + PIN },
  'multi-zone': {
    title: 'network.multiZoneSubnets',
    effect: `An EKS cluster cannot leave the zones that it was created in. ${DATABASES}To keep the zones, set controlPlaneZones`,
  },
};

export function selectionsOf({ subnets, nodeZones, multiZoneSubnets }: NetworkModel): Record<string, Selection> {
  const selectable = subnets.filter((subnet) => isSelectable(subnet, nodeZones));
  const groups = [...groupBy(selectable, subnetKind), ['multi-zone', multiZoneSubnets] as const];
  return Object.fromEntries(
    groups
      .filter(([name, own]) => name !== 'multi-zone' || own.length > 1)
      .map(([name, own]) => [`selection/${name}`, { kind: 'selection', subnets: own.map(idOfSubnet).sort() }]),
  );
}

/** Not its name in the layout, since `subnetNames` can change that without changing the subnet. */
function idOfSubnet({ id, tier, zone }: NetworkSubnet): string {
  return id ?? `${tier}-${zone}`;
}
