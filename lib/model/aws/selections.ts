// The subnets that other constructs get from the network. They are no resources of ours, but the lock records them as
// if they were, since a change to one changes whatever was built on it.
import { groupBy } from '../../core/collections';
import { failure, type Finding } from '../../core/findings';
import { listOf } from '../../core/input';
import type { Change, ChangeRule } from '../change-rules';
import { namesIn, type ResourceBase, textOf } from '../resources';
import { listsOf, updates, without } from '../traffic';
import { type SubnetKind, subnetKind } from './live';
import type { NetworkModel, NetworkSubnet } from './network';
import { isSelectable } from './subnet-selection';
import type { Terms } from './terms';

/** `selection/KIND`, `selection/multi-zone`, or for an EKS cluster of the app, `selection/eks/PATH`. */
export interface Selection extends ResourceBase {
  readonly kind: 'selection';
  /** The names of the subnets, sorted. */
  readonly subnets?: readonly string[];
  /** Those of `subnets` that the app has asked for, and may have built on. Absent if that is all of them. */
  readonly inUse?: readonly string[];
  /** Only for an EKS cluster. */
  readonly clusterName?: string;
  readonly zones?: readonly string[];
}

/** What an app has built on the network's subnets. */
export interface SubnetUse {
  /** The key or the ID of each subnet that the app got from a selection which an edit can change. */
  readonly selected: Set<string>;
  /** Whether it asked for the subnets of a service that needs two zones. */
  multiZone: boolean;
  eksClusters: readonly EksCluster[];
}

export interface EksCluster {
  readonly path: string;
  readonly name?: string;
  readonly zones: readonly string[];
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
  title(_, [name, ...path]) {
    if (name === 'eks') return `EKS cluster ${path.join('/')}`;
    return name === 'multi-zone' ? terms.multiZone : terms.selected(name as SubnetKind);
  },
  reads: ['subnets', 'inUse', 'zones'],
  replacedBy: ['clusterName'],
  refusal: (change) => changedClusterZones(change, terms),
  loss: {
    id: 'selection-changed',
    message(change, title) {
      const [name] = namesIn({ ref: change.key });
      const [from, to] = listsOf(change, 'subnets');
      const inUse = (change.after?.fields.inUse as string[] | undefined) ?? to;
      const shrinks = without(from, to).length > 0 && inUse.length > 0;
      // Isolated subnets hold databases, and a DB subnet group gains a subnet without harm.
      const grows = without(inUse, from).length > 0 && name in EFFECTS;
      if (!shrinks && !grows) return undefined;
      return [
        `${title} change from ${from.join(', ')} to ${to.join(', ')}`,
        EFFECTS[name],
        shrinks &&
          name !== 'Public' &&
          'AWS refuses to take a subnet out of a DB subnet group while a database runs in it',
        name === 'multi-zone'
          ? 'To keep the zones, set controlPlaneZones'
          : `To keep such a resource as it is, ${terms.pin}. If this still stops once none is on them, accept it`,
      ]
        .filter(Boolean)
        .join('. ');
    },
  },
});

function changedClusterZones(change: Change, terms: Terms): Finding | undefined {
  if (!updates(change, 'zones')) return undefined;
  const [from, to] = listsOf(change, 'zones');
  return failure(
    'eks-zones-changed',
    `EKS cluster ${namesIn({ ref: change.key }).slice(1).join('/')} would go from ${listOf(from)} to ${listOf(to)}, and AWS ` +
      "refuses to change a cluster's zones",
    `Keep it in ${listOf(from)}: ${terms.pin}. If it is not deployed yet, or you ` +
      'mean to replace it, give it a new construct ID',
  );
}

/** `use` is undefined where the user's resources cannot be seen, so that anything may be built on any selection. */
export function selectionsOf(
  { subnets, nodeZones, multiZoneSubnets }: NetworkModel,
  use?: SubnetUse,
): Record<string, Selection> {
  const selectionOf = (own: readonly NetworkSubnet[], isInUse: (subnet: NetworkSubnet) => boolean): Selection => {
    const inUse = own.filter(isInUse).map(idOfSubnet).sort();
    return {
      kind: 'selection',
      subnets: own.map(idOfSubnet).sort(),
      inUse: inUse.length < own.length ? inUse : undefined,
    };
  };
  const selections: Record<string, Selection> = {};
  const selectable = subnets.filter((subnet) => isSelectable(subnet, nodeZones));
  for (const [kind, own] of groupBy(selectable, subnetKind))
    selections[`selection/${kind}`] = selectionOf(own, ({ link }) => use?.selected.has(textOf(link)) ?? true);
  if (multiZoneSubnets.length > 1)
    selections['selection/multi-zone'] = selectionOf(multiZoneSubnets, () => use?.multiZone ?? true);
  for (const { path, name, zones } of use?.eksClusters ?? [])
    selections[`selection/eks/${path}`] = { kind: 'selection', clusterName: name, zones: zones.toSorted() };
  return selections;
}

export function selectedSubnets({ subnets, nodeZones }: NetworkModel, kind: SubnetKind): NetworkSubnet[] {
  return subnets.filter((subnet) => subnetKind(subnet) === kind && isSelectable(subnet, nodeZones));
}

/** Not its name in the layout, since `subnetNames` can change that without changing the subnet. */
function idOfSubnet({ id, tier, zone }: NetworkSubnet): string {
  return id ?? `${tier}-${zone}`;
}
