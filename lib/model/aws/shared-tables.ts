// We give each subnet a route table of its own. There are two exceptions: subnets that shared one when they were adopted, and
// the nodes' subnets under kubenet.
import { refuseAt } from '../../core/findings';
import { holdsNodes } from '../../layout/clouds';
import type { LayoutData } from '../../layout/planner';
import type { Adopted } from '../adoption';
import { CHOICE, type Choices } from '../choices';
import { choicesAfter, type History } from '../history';
import { namesIn, refTo, type ResourceList, textOf } from '../resources';
import { type EgressOptions, planEgress } from './egress';
import type { NetworkSubnet } from './network';
import type { AwsResource, RouteTableResource } from './resources';
import { isPublic } from './subnet-selection';
import { sharedWith } from './tags';

/** A subnet, with a text that is the same for all that reach the internet in the same way. */
interface Routed {
  readonly subnet: NetworkSubnet;
  readonly egress: string;
}

/** The subnets, each with its route table. */
export function withSharedTables(
  subnets: readonly NetworkSubnet[],
  { nodeZones, podNetworking }: LayoutData,
  options: EgressOptions,
  history: History,
  choices: Choices,
): readonly NetworkSubnet[] {
  if (!history.adopted && podNetworking !== 'kubenet') return subnets;
  const { routes } = planEgress(subnets, [], nodeZones, options, choicesAfter(history));
  const routed = asAdopted(
    subnets.map((subnet) => ({ subnet, egress: JSON.stringify(routes.get(subnet) ?? null) })),
    history,
    choices,
  );
  const forPods = podNetworking === 'kubenet' ? choosePodRouteTable(routed, choices) : undefined;
  return routed.map(({ subnet }) => (forPods && holdsNodes(subnet) ? { ...subnet, routeTable: forPods } : subnet));
}

/**
 * A subnet that an edit gives other egress than the first in its table gets a table of its own. A new subnet joins the table that
 * its tier shares, if that has its egress, and so gets the routes that the user has put there.
 */
function asAdopted(subnets: readonly Routed[], { locked }: History, choices: Choices): Routed[] {
  const egressOfTable = new Map<string, string>();
  const tables = subnets.map(({ subnet, egress }) => {
    const table = choices.keep(
      CHOICE.sharedTable(subnet.tier, subnet.zone),
      (name) => (egressOfTable.get(name) ?? egress) === egress,
    );
    if (table !== undefined) egressOfTable.set(table, egress);
    return table;
  });
  const tableToJoin = ({ subnet: { tier, zone }, egress }: Routed): string | undefined => {
    if (locked?.subnets.some((each) => each.tier === tier && each.zone === zone)) return undefined;
    const shared = tables.filter(
      (table, index) => table && subnets[index].subnet.tier === tier && egressOfTable.get(table) === egress,
    );
    return choices.pick(CHOICE.sharedTable(tier, zone), shared, String);
  };
  return subnets.map((routed, index) => {
    const table = tables[index] ?? tableToJoin(routed);
    return table === undefined
      ? routed
      : { ...routed, subnet: { ...routed.subnet, routeTable: refTo('route-table', table) } };
  });
}

/** An adopted subnet that gets another table has traffic already, so it must not move until that has its routes. Call it once it has. */
export function moveAfterRoutes(
  resources: ResourceList<AwsResource>,
  subnets: readonly NetworkSubnet[],
  { identities }: Adopted,
): void {
  // A NAT gateway waits for the association of its public subnet, and so comes before this.
  const moved = subnets.filter(
    (subnet) => !isPublic(subnet) && identities[textOf(subnet.link)] && !identities[textOf(subnet.routeTable)],
  );
  for (const { link, routeTable } of moved) {
    const { ref } = refTo('route-table-association', ...namesIn(link));
    const association = resources.byKey[ref];
    const dependsOn = Object.entries(resources.byKey).flatMap(([key, each]) =>
      each.kind === 'route' && textOf(each.routeTable) === textOf(routeTable) ? { ref: key } : [],
    );
    if (dependsOn.length === 0) continue;
    // A resource must come after those that it depends on.
    delete resources.byKey[ref];
    resources.byKey[ref] = { ...association, dependsOn };
  }
}

/** The cloud controller writes the routes to pods in one table, so every subnet that holds nodes must use it. */
function choosePodRouteTable(subnets: readonly Routed[], choices: Choices): NetworkSubnet['routeTable'] | undefined {
  const forNodes = subnets.filter(({ subnet }) => holdsNodes(subnet));
  const first = choices.pick(CHOICE.podRouteTable, forNodes, ({ subnet }) => textOf(subnet.routeTable));
  const other = forNodes.find(({ egress }) => egress !== first!.egress)?.subnet;
  if (!first || !other) return first?.subnet.routeTable;
  const fix =
    isPublic(first.subnet) === isPublic(other)
      ? 'set nat: "single", and give every subnet the same egress'
      : 'make the public subnets utility ones';
  return refuseAt(
    ['podNetworking'],
    'invalid-egress',
    `is kubenet, which needs one route table for all nodes, but ${first.subnet.name} and ${other.name} reach the internet in different ways`,
    `${fix}; or choose another CNI`,
  );
}

/** The cloud controller finds that table by the cluster's tag, and kOps lets it write only where the legacy tag is. */
export function tagPodRouteTable(
  resources: ResourceList<AwsResource>,
  subnets: readonly NetworkSubnet[],
  clusterName: string,
): void {
  const { routeTable } = subnets.find(holdsNodes) ?? {};
  const table = routeTable && (resources.byKey[textOf(routeTable)] as RouteTableResource);
  if (table) resources.add(namesIn(routeTable), { ...table, tags: sharedWith(clusterName) });
}
