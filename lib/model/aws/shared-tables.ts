// We give each subnet a route table of its own. There are two exceptions: subnets that shared one when they were adopted, and
// the nodes' subnets under kubenet.
import { refuseAt } from '../../core/findings';
import { holdsNodes } from '../../layout/clouds';
import { CHOICE, type Choices } from '../choices';
import { choicesAfter, type History } from '../history';
import { namesIn, refTo, type ResourceList, textOf } from '../resources';
import { type EgressOptions, planEgress } from './egress';
import type { NetworkSubnet } from './network';
import type { AwsResource, RouteTableResource } from './resources';
import { isPublic } from './subnet-selection';
import { sharedWith } from './tags';

/** The subnets, each with its route table. One that an edit gives other egress than the first in its table gets its own. */
export function withSharedTables(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  options: EgressOptions,
  history: History,
  choices: Choices,
): readonly NetworkSubnet[] {
  if (!history.adopted) return subnets;
  const { routes } = planEgress(subnets, [], nodeZones, options, choicesAfter(history));
  const egressOfTable = new Map<string, string>();
  return subnets.map((subnet) => {
    const egress = JSON.stringify(routes.get(subnet) ?? null);
    const table = choices.keep(
      CHOICE.sharedTable(subnet.tier, subnet.zone),
      (name) => (egressOfTable.get(name) ?? egress) === egress,
    );
    if (table === undefined) return subnet;
    egressOfTable.set(table, egress);
    return { ...subnet, routeTable: refTo('route-table', table) };
  });
}

/** The cloud controller writes the routes to pods in one table, so every subnet that holds nodes gets that of the first. */
export function withPodRouteTable(
  subnets: readonly NetworkSubnet[],
  nodeZones: readonly string[],
  options: EgressOptions,
  history: History,
  choices: Choices,
): readonly NetworkSubnet[] {
  const forNodes = subnets.filter(holdsNodes);
  const first = choices.pick(CHOICE.podRouteTable, forNodes, ({ routeTable }) => textOf(routeTable));
  if (!first) return subnets;
  const { routes } = planEgress(subnets, [], nodeZones, options, choicesAfter(history));
  const other = forNodes.find((each) => JSON.stringify(routes.get(each)) !== JSON.stringify(routes.get(first)));
  if (other) {
    refuseAt(
      ['podNetworking'],
      'invalid-egress',
      `is kubenet, which needs one route table for all nodes, but ${first.name} and ${other.name} reach the internet in different ways`,
      (isPublic(first) === isPublic(other)
        ? 'set nat: "single", and give every subnet the same egress'
        : 'make the public subnets utility ones') + '; or choose another CNI',
    );
  }
  return subnets.map((subnet) => (holdsNodes(subnet) ? { ...subnet, routeTable: first.routeTable } : subnet));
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
