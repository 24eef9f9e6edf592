// Utility subnets that are added to a network which has no utility tier.
import { type Finding, refuse, warning } from '../../core/findings';
import { checkChoice, checkSet, checkTextOrToken, listOf } from '../../core/input';
import { checkZoneSubset, zonesIn } from '../../core/zones';
import type { LayoutData } from '../../layout/planner';
import type { ChoiceRecord } from '../choices';
import { choicesAfter, layoutFindings } from '../history';
import { ResourceList, textOf } from '../resources';
import type { Nat } from './egress';
import { awsId } from './ids';
import { isMarked } from './live';
import type { AwsPart, NetworkModel, NetworkSubnet } from './network';
import type { NetworkOptions } from './options';
import { addRoutes } from './routes';
import { chooseLoadBalancerSubnets, coverageFindings } from './subnet-selection';
import { addSubnets, layOutSubnets, newSubnet, type Site } from './subnets';
import { rangesToPlanIn } from './vpc';

export interface UtilityOptions {
  /**
   * Where in the VPC to find room.
   * @default - anywhere that is free; in someone else's VPC, up to a /24 a zone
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
   */
  readonly zones?: readonly string[];
  /**
   * The internet gateway that the subnets route through. It is required in a VPC that exists.
   * @default - the network's
   */
  readonly internetGatewayId?: string;
  /**
   * Looked-up subnets whose route tables are to get a default route through new NAT gateways here. List every subnet of such a table.
   * @default - none. The network's own private subnets are always routed if they have no egress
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
  return zones ? checkZoneSubset('zones', zones, layout.zones) : layout.zones;
}

export function planUtilitySubnets(
  network: NetworkModel,
  options: UtilityOptions,
  inherited: InheritedOptions,
  site: Site,
): UtilityPlan {
  const { clusterName, vpc, nodeZones } = network;
  const internetGatewayId = options.internetGatewayId ?? inherited.internetGatewayId;
  if (internetGatewayId !== undefined) checkTextOrToken('internetGatewayId', internetGatewayId, awsId('igw'));
  const layout = layOutSubnets(
    {
      cidr: rangesToPlanIn(vpc, options.cidr).cidr,
      zones: utilityZones(network, options),
      tiers: [{ name: 'utility', type: 'utility', prefixLength: options.prefixLength }],
      reserved: inherited.reserved,
      ipv6: inherited.ipv6,
    },
    site,
    { inSharedVpc: true, capDefaultSizes: vpc.live !== undefined && options.cidr === undefined },
  );

  const resources = new ResourceList(network.resources);
  const choices = choicesAfter(site.history);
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
    marker: site.marker,
    clusterTag: inherited.clusterTag ?? vpc.live !== undefined,
    karpenterDiscovery: false,
  });
  const listed = listedForRouting(network, options, site.marker);
  const alsoRoute = [...network.subnetsWithoutEgress, ...listed];
  addRoutes(
    resources,
    subnets,
    { vpc, nodeZones, nat: options.nat, internetGatewayId, alsoRoute, deployed: site.history.deployed },
    choices,
  );

  const coverage = taggedZones.length > 0 ? [] : coverageFindings(subnets, nodeZones);
  const part = {
    resources: resources.byKey,
    tags: inherited.tags,
    choices: {},
    findings: [...layoutFindings(layout, site.history), ...coverage, ...routingFindings(network, listed, site.marker)],
    utility: { subnets, forLoadBalancers: loadBalancerSubnets.external },
  };
  return { part, layout, choices: choices.made };
}

function listedForRouting(
  { subnets, vpc: { live } }: NetworkModel,
  { routeSubnetIds }: UtilityOptions,
  marker: string,
): NetworkSubnet[] {
  if (routeSubnetIds === undefined) return [];
  const ids = checkSet('routeSubnetIds', routeSubnetIds, 1000, '["subnet-0a1b2c3d"]');
  const listed = ids.flatMap((id) => subnets.find((subnet) => subnet.id === id) ?? []);
  const tables = listed.map(({ routeTable }) => textOf(routeTable));
  const routed = live?.subnets.filter(({ routeTableId }) => tables.includes(routeTableId)) ?? [];
  const known = [...new Set([...subnets, ...routed].flatMap(({ id }) => id ?? []))];
  ids.forEach((id) => checkChoice('routeSubnetIds entry', id, known));

  // Once the utility subnets are deployed, a default route that a fresh look-up finds is the one that they made.
  const deployed = live?.subnets.some((subnet) => isMarked(subnet, marker));
  const withRoute = routed.find(
    ({ id, kind, hasDefaultRoute = kind === 'Private' }) =>
      ids.includes(id) && (kind === 'Public' || (hasDefaultRoute && !deployed)),
  );
  if (withRoute) {
    refuse(
      'route-exists',
      `routeSubnetIds has "${withRoute.id}", whose route table ${withRoute.routeTableId} has a default route already, and AWS ` +
        'refuses a second; leave it out, or delete that route first',
    );
  }
  const sharers = routed.map(({ id }) => id).filter((id) => !ids.includes(id));
  if (sharers.length > 0) {
    refuse(
      'route-table-shared',
      `routeSubnetIds would give ${listOf(sharers)} a route to the internet too, through a shared route table; give the ` +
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
        `has one; check with \`aws ec2 describe-route-tables --route-table-ids ${tables.join(' ')}\`, and then waive this`,
    ),
  ];
}
