// Utility subnets that are added to a network which has no utility tier.
import { type Finding, refuseAt, warning } from '../../core/findings';
import { checkSubset, listOf } from '../../core/input';
import { checkZoneSubset, zonesIn } from '../../core/zones';
import type { LayoutData } from '../../layout/planner';
import type { ChoiceRecord } from '../choices';
import { choicesAfter, layoutFindings } from '../history';
import { ResourceList, textOf } from '../resources';
import type { Nat } from './egress';

import { isMarked } from './live';
import type { AwsPart, NetworkModel, NetworkSubnet } from './network';
import type { NetworkOptions } from './options';
import { addRoutes } from './routes';
import { chooseLoadBalancerSubnets, coverageFindings } from './subnet-selection';
import { addSubnets, layOutSubnets, newSubnet, type PlanInputs } from './subnets';
import { rangesToPlanIn } from './vpc';

/** The props of utility subnets on AWS. */
export interface UtilityOptions {
  /**
   * Where in the VPC to find room.
   * @default - anywhere that is free; in someone else's VPC, up to a /24 a zone
   * @format ipv4-range
   */
  readonly cidr?: string;
  /**
   * The exact size of each subnet.
   * @default - as large as fits
   */
  readonly prefixLength?: number;
  /**
   * The zones to make subnets in.
   * @default - the network's zones
   * @minItems 1 @maxItems 32 @uniqueItems @whenEmpty mean every zone
   */
  readonly zones?: readonly string[];
  /**
   * The internet gateway that the subnets route through. It is required in a VPC that exists.
   * @default - the network's
   * @format internet-gateway-id @deferred
   */
  readonly internetGatewayId?: string;
  /**
   * Looked-up subnets whose route tables are to get a default route through new NAT gateways here. List every subnet of such a table.
   * @default - none. The network's own private subnets are always routed if they have no egress
   * @minItems 1 @maxItems 1000 @uniqueItems
   */
  readonly routeSubnetIds?: readonly string[];
  /**
   * The NAT gateways for the subnets that are routed.
   * @default 'per-zone'
   */
  readonly nat?: Nat;
}

/** The props of the network that its utility subnets follow. */
export type InheritedOptions = Pick<NetworkOptions, 'internetGatewayId' | 'reserved' | 'ipv6' | 'clusterTag' | 'tags'>;

/** These subnets have a lock entry of their own, so their layout and choices are kept apart from the network's. */
export interface UtilityPlan {
  readonly part: AwsPart;
  readonly layout: LayoutData;
  readonly choices: ChoiceRecord;
}

/** Stands for the tier in their keys. No tier can have this name, so the keys cannot clash with the network's. */
export const STANDALONE_GROUP = 'UtilitySubnets';

/** Whether the network makes utility subnets itself, from a tier. */
export function hasUtilityTier({ layout }: NetworkModel): boolean {
  return layout.subnets.some(({ type, id }) => type === 'utility' && id === undefined);
}

export function utilityZones({ layout }: NetworkModel, { zones }: UtilityOptions): readonly string[] {
  return zones ? checkZoneSubset(['zones'], zones, layout.zones) : layout.zones;
}

export function planUtilitySubnets(
  network: NetworkModel,
  options: UtilityOptions,
  inherited: InheritedOptions,
  inputs: PlanInputs,
): UtilityPlan {
  const { clusterName, vpc, nodeZones } = network;
  const internetGatewayId = options.internetGatewayId ?? inherited.internetGatewayId;

  const layout = layOutSubnets(
    {
      cidr: rangesToPlanIn(vpc, options.cidr).cidr,
      zones: utilityZones(network, options),
      tiers: [{ name: 'utility', type: 'utility', prefixLength: options.prefixLength }],
      reserved: inherited.reserved,
      ipv6: inherited.ipv6,
    },
    inputs,
    { inSharedVpc: true, capDefaultSizes: vpc.live !== undefined && options.cidr === undefined },
  );

  const resources = new ResourceList(network.resources);
  const choices = choicesAfter(inputs.history);
  const subnets = layout.subnets.map((subnet) => newSubnet(subnet, STANDALONE_GROUP));
  // A zone needs one subnet with the internet-facing role tag. We know only of the tags that we set ourselves.
  const taggedZones = zonesIn(network.loadBalancerSubnets.external.filter(({ existing }) => !existing));
  const loadBalancerSubnets = chooseLoadBalancerSubnets(
    subnets,
    nodeZones.filter((zone) => !taggedZones.includes(zone)),
    choices,
  );
  addSubnets(resources, subnets, vpc, loadBalancerSubnets, {
    clusterName,
    nodeZones,
    marker: inputs.marker,
    cdkTags: inputs.cdkTags,
    clusterTag: inherited.clusterTag ?? vpc.live !== undefined,
    karpenterDiscovery: false,
  });
  const listed = listedForRouting(network, options, inputs.marker);
  const alsoRoute = [...network.subnetsWithoutEgress, ...listed];
  addRoutes(
    resources,
    subnets,
    { vpc, nodeZones, nat: options.nat, internetGatewayId, alsoRoute, deployed: inputs.history.deployed },
    choices,
  );

  const coverage = taggedZones.length > 0 ? [] : coverageFindings(subnets, nodeZones);
  const part = {
    resources: resources.byKey,
    tags: inherited.tags,
    choices: {},
    findings: [
      ...layoutFindings(layout, inputs.history),
      ...coverage,
      ...routingFindings(network, listed, inputs.marker),
    ],
    utility: { subnets, forLoadBalancers: loadBalancerSubnets.external },
  };
  return { part, layout, choices: choices.made };
}

function listedForRouting(
  { subnets, vpc: { live } }: NetworkModel,
  { routeSubnetIds: ids }: UtilityOptions,
  marker: string,
): NetworkSubnet[] {
  if (!ids) return [];
  const listed = ids.flatMap((id) => subnets.find((subnet) => subnet.id === id) ?? []);
  const tables = listed.map(({ routeTable }) => textOf(routeTable));
  const routed = live?.subnets.filter(({ routeTableId }) => tables.includes(routeTableId)) ?? [];
  const known = [...new Set([...subnets, ...routed].flatMap(({ id }) => id ?? []))];
  checkSubset(['routeSubnetIds'], ids, known);

  // Once the utility subnets are deployed, a default route that a fresh look-up finds is the one that they made.
  const deployed = live?.subnets.some((subnet) => isMarked(subnet, marker));
  const withRoute = routed.find(
    ({ id, kind, hasDefaultRoute = kind === 'Private' }) =>
      ids.includes(id) && (kind === 'Public' || (hasDefaultRoute && !deployed)),
  );
  if (withRoute) {
    refuseAt(
      ['routeSubnetIds', ids.indexOf(withRoute.id)],
      'route-exists',
      `is "${withRoute.id}", whose route table ${withRoute.routeTableId} has a default route already, and AWS ` +
        'refuses a second',
      'leave it out, or delete that route first',
    );
  }
  const sharers = routed.map(({ id }) => id).filter((id) => !ids.includes(id));
  if (sharers.length > 0) {
    refuseAt(
      ['routeSubnetIds'],
      'route-table-shared',
      `would give ${listOf(sharers)} a route to the internet too, through a shared route table`,
      'give the ' +
        `listed subnets tables of their own first. If all may have it, set routeSubnetIds: ${JSON.stringify([...ids, ...sharers])}`,
    );
  }
  return listed;
}

/** The CDK's look-up calls a subnet isolated unless its default route is to a NAT or transit gateway, and never shows the routes. */
function routingFindings({ vpc: { live } }: NetworkModel, listed: readonly NetworkSubnet[], marker: string): Finding[] {
  if (!live || listed.length === 0) return [];
  if (live.subnets.some((subnet) => isMarked(subnet, marker) || subnet.hasDefaultRoute !== undefined)) return [];
  const tables = [...new Set(listed.map(({ routeTable }) => textOf(routeTable)))];
  return [
    warning(
      'route-may-exist',
      `the look-up cannot see a default route to an instance, a firewall or a VPN, and the deploy fails if ${tables.join(' or ')} ` +
        'has one',
      `check with \`aws ec2 describe-route-tables --route-table-ids ${tables.join(' ')}\`, and then waive this`,
    ),
  ];
}
