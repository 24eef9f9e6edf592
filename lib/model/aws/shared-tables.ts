// We give each subnet a route table of its own. Subnets that shared one when they were adopted go on sharing it.
import { CHOICE, type Choices } from '../choices';
import { choicesAfter, type History } from '../history';
import { refTo } from '../resources';
import { type EgressOptions, planEgress } from './egress';
import type { NetworkSubnet } from './network';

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
