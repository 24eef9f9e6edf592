// The props and the choices that give each subnet the route table and the default route that it has.
import { groupBy } from '../core/collections';
import { zonesIn } from '../core/zones';
import type { Egress, EgressOptions } from '../model/aws/egress';
import { ANY_IPV4 } from '../model/aws/resources';
import { isPublic } from '../model/aws/subnet-selection';
import { CHOICE } from '../model/choices';
import type { Resource } from '../resources/resource';
import { tierName } from './adoption';
import { refuseUnknown, type VpcSurvey } from './aws-survey';
import type { SortedSubnet } from './aws-tiers';

export interface FoundEgress {
  readonly props: EgressOptions;
  readonly choices: Record<string, string>;
  /** The NAT gateways and their addresses, by key. */
  readonly found: ReadonlyMap<string, Resource>;
}

export function egressOf(survey: VpcSurvey, subnets: readonly SortedSubnet[]): FoundEgress {
  const [choices, found, egress]: [Record<string, string>, Map<string, Resource>, Egress[]] = [{}, new Map(), []];
  const zoneOfGateway = new Map<Resource | undefined, string>();
  for (const gateway of survey.resources.ofType('AWS::EC2::NatGateway', 'aws_nat_gateway')) {
    const host = subnets.find(({ resource }) => resource === survey.linked(gateway, 'subnet_id'));
    const allocation = gateway.props.get('allocation_id');
    // A private gateway, or a second one in a zone, stays the user's.
    if (!host || !isPublic(host) || allocation.absent || found.has(`nat-gateway/${host.zone}`)) continue;
    const { zone, tier } = host;
    const address = survey.linked(gateway, 'allocation_id');
    if (address) found.set(`elastic-ip/${zone}`, address);
    else
      egress.push({
        kind: 'elastic-ip',
        zones: [zone],
        id: allocation.text() ?? refuseUnknown(gateway, 'an address', allocation),
      });
    found.set(`nat-gateway/${zone}`, gateway);
    zoneOfGateway.set(gateway, zone);
    choices[CHOICE.natTier(zone)] = tier;
  }

  const natZones = zonesIn(subnets).filter((zone) => found.has(`nat-gateway/${zone}`));
  const routeOf = ({ routes }: SortedSubnet): SortedSubnet['routes'][number] | undefined =>
    routes.find(({ destination }) => destination === ANY_IPV4);
  const natZoneOf = (subnet: SortedSubnet): string | undefined => {
    const zone = zoneOfGateway.get(routeOf(subnet)?.target);
    // We would route it through the gateway in its own zone.
    return subnet.type === 'private' && (zone === subnet.zone || !natZones.includes(subnet.zone)) ? zone : undefined;
  };
  const isExternal = (subnet: SortedSubnet): boolean =>
    isPublic(subnet)
      ? !routeOf(subnet)?.target || routeOf(subnet)!.target !== survey.internetGateway
      : subnet.type === 'private' && !natZoneOf(subnet) && (natZones.length > 0 || routeOf(subnet) !== undefined);
  for (const [tier, own] of groupBy(subnets, (subnet) => subnet.tier)) {
    const external = own.filter(isExternal);
    if (external.length > 0)
      egress.push({
        kind: 'external',
        tiers: [tier],
        ...(external.length < own.length && { zones: zonesIn(external) }),
      });
  }

  const behindNat = subnets.filter(natZoneOf);
  const isUsed = natZones.every((zone) => behindNat.some((subnet) => natZoneOf(subnet) === zone));
  const isPerZone = isUsed && natZones.length === zonesIn(subnets).length;
  if (natZones.length === 1) choices[CHOICE.sharedNatZone] = natZones[0];
  else
    for (const subnet of behindNat.filter((each) => natZoneOf(each) !== each.zone))
      choices[CHOICE.natZoneOf(subnet.tier, subnet.zone)] = natZoneOf(subnet)!;
  const nat: EgressOptions =
    natZones.length === 0
      ? { nat: 'none' }
      : isPerZone
        ? {}
        : isUsed && natZones.length === 1
          ? { nat: 'single' }
          : { natZones };
  return { props: { ...nat, ...(egress.length > 0 && { egress }) }, choices, found };
}

/** For each subnet, the names in the key of its route table. A shared table is named after its first subnet's tier. */
export function tableNames(subnets: readonly SortedSubnet[]): Map<SortedSubnet, string[]> {
  const taken: string[] = [];
  const byTable = groupBy(subnets, (subnet) => subnet.table ?? subnet);
  return new Map(
    [...byTable.values()].flatMap((own): [SortedSubnet, string[]][] => {
      const [{ tier, zone }] = own;
      if (own.length === 1) return [[own[0], [tier, zone]]];
      taken.push(tierName(`shared-${tier}`, 'shared', taken));
      return own.map((subnet) => [subnet, [taken.at(-1)!]]);
    }),
  );
}
