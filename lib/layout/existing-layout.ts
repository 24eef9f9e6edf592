import { Cidr } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { checkZoneSubset, zonesIn } from '../core/zones';
import { ceilingOf } from './capacity';
import { holdsNodes, usableAddresses } from './clouds';
import { accountFor, type LayoutData } from './planner';
import { toClusterSpec, type HeldBlock, type PlanContext } from './spec';
import type { AddressOptions, Cloud, Subnet, ZoneOptions } from './types';

/** The layout of subnets that exist already. `others` are the ranges of the network's other subnets. */
export function layoutOfExisting(
  cloud: Cloud,
  props: AddressOptions & ZoneOptions & Pick<PlanContext, 'underKops'>,
  listed: readonly Subnet[],
  ranges: readonly string[] = [],
  others: readonly HeldBlock[] = [],
): LayoutData {
  const subnets = listed.map((subnet) => {
    const prefix = Cidr.tryParse(subnet.cidr)?.prefix;
    return definedOnly({ ...subnet, usableAddresses: prefix && usableAddresses(cloud, subnet.type, prefix) });
  });
  const zones = zonesIn(subnets).sort();
  const withNodeSubnets = subnets.some(holdsNodes) ? zonesIn(subnets.filter(holdsNodes)).sort() : zones;
  const awaited = subnets.some(({ zone }) => zone === undefined);
  const nodeZones =
    props.nodeZones && !awaited
      ? checkZoneSubset(['nodeZones'], props.nodeZones, withNodeSubnets)
      : (props.nodeZones ?? withNodeSubnets);
  const { obstacles, ...cluster } = toClusterSpec(cloud, props, subnets);
  return {
    cloud,
    zones,
    nodeZones,
    subnets,
    retired: [],
    ...accountFor(
      ranges.map((range) => Cidr.parse(range)),
      subnets.flatMap(({ cidr }) => Cidr.tryParse(cidr) ?? []),
      [...obstacles, ...others],
    ),
    spareZones: 0,
    ...ceilingOf({ ...cluster, nodeZones }, subnets, props.underKops),
    findings: [],
  };
}
