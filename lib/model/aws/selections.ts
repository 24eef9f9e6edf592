// The subnets that other constructs get from the network. They are no resources of ours, but the lock records them as
// if they were, since a change to one changes whatever was built on it.
import { groupBy } from '../../core/collections';
import type { ChangeRule } from '../change-rules';
import { namesIn, type ResourceBase } from '../resources';
import { type SubnetKind, subnetKind } from './live';
import type { NetworkModel, NetworkSubnet } from './network';
import { isSelectable } from './subnet-selection';
import type { Terms } from './terms';

export interface Selection extends ResourceBase {
  readonly kind: 'selection';
  /** The names of the subnets, sorted. */
  readonly subnets: readonly string[];
}

const NODES =
  'Any EKS node group or Fargate profile on them is replaced, and an Auto Scaling group moves its instances. ' +
  'AWS refuses the update of an EKS cluster on them if its zones change';

/** By the name in a selection's key: what a change does to clusters. */
const EFFECTS: Readonly<Record<string, string>> = {
  Private: NODES,
  Public: `${NODES}. A load balancer on them changes its zones`,
  'multi-zone': 'An EKS cluster cannot leave the zones that it was created in',
};

export const selectionRule = (terms: Terms): ChangeRule => ({
  title: (_, [name]) => (name === 'multi-zone' ? terms.multiZone : terms.selected(name as SubnetKind)),
  reads: ['subnets'],
  loss: {
    id: 'selection-changed',
    message({ key, before, after }, title) {
      // If nothing is left to select, the subnets are gone, which has its own warning.
      if (!after) return undefined;
      const [name] = namesIn({ ref: key });
      const [from, to] = [before, after].map(({ fields }) => [fields.subnets].flat());
      const databases = from.every((subnet) => to.includes(subnet))
        ? 'A DB subnet group on them gains the new ones, without harm'
        : 'AWS refuses to take a subnet out of a DB subnet group while a database runs in it';
      const fix =
        name === 'multi-zone'
          ? 'To keep the zones, set controlPlaneZones'
          : `To keep such a resource as it is, ${terms.pin}`;
      return [
        `${title} change from ${from.join(', ')} to ${to.join(', ')}`,
        EFFECTS[name],
        name !== 'Public' && databases,
        fix,
      ]
        .filter(Boolean)
        .join('. ');
    },
  },
});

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
