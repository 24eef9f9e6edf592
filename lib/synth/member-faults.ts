// The faults of whatever is in one of our networks, such as a route that an app has added to one of its subnets.
import type { Inventory } from '../checks/inventory';
import { resourceInventory } from '../checks/readers/inputs';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import type { Rule } from '../checks/rule';
import { CONFLICT } from '../checks/rules/conflict';
import { GKE_MISSING_RANGE } from '../checks/rules/gke-missing-range';
import { nodesWithoutEgress } from '../checks/rules/nodes-without-egress';
import { type Finding, worded } from '../core/findings';
import type { Resource } from '../resources/resource';

/** `networks` has the paths of each network's subnets. The result has the faults of each, in that order. */
export function memberFaults(
  inventory: Inventory,
  rules: readonly Rule[],
  networks: readonly (readonly string[])[],
): Finding[][] {
  const [{ resources }] = inventory.stacks;
  const byPath = new Map(networks.flatMap((paths, index) => paths.map((path) => [path, index])));
  const owners = new Map<Resource, number>(
    resources.all.flatMap((subnet) => {
      const index = byPath.get(subnet.at.construct!);
      return index === undefined ? [] : [subnet, ...resources.usedBy(subnet)].map((own) => [own, index] as const);
    }),
  );
  // A resource is in the network that its references lead to first.
  const networkOf = (member: Resource | undefined): number | undefined => {
    const reached = new Set(member ? [member] : []);
    for (const each of reached) {
      if (owners.has(each)) return owners.get(each);
      resources.usedBy(each).forEach((used) => reached.add(used));
    }
    return undefined;
  };

  const byPlace = new Map(resources.all.map((each) => [each.at, each]));
  const faults = networks.map((): Finding[] => []);
  for (const rule of rules) {
    for (const { at, severity, fault, fix } of rule.check(inventory)) {
      const index = severity && networkOf(byPlace.get(at));
      if (index !== undefined)
        faults[index].push(worded({ id: rule.id, severity: severity!, fault: `${at.construct} ${fault}`, fix }));
    }
  }
  return faults;
}

export function gceMemberFaults(configs: readonly Config[], networks: readonly (readonly string[])[]): Finding[][] {
  const rules = [CONFLICT, GKE_MISSING_RANGE, nodesWithoutEgress("give the network nat: 'single'")];
  return memberFaults(resourceInventory(readConfigs(configs)), rules, networks);
}
