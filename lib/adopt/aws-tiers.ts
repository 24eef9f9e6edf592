// Sorts the subnets that were found into tiers.
import { definedOnly, groupBy } from '../core/collections';
import { zonesIn } from '../core/zones';
import { originOf, subnetKind, type SubnetKind } from '../model/aws/live';
import { ANY_IPV4 } from '../model/aws/resources';
import { groupOf, ROLE_TAGS } from '../model/aws/tags';
import type { TierType } from '../layout/types';
import { cannotAdopt, nameOf, tierName } from './adoption';
import { type FoundSubnet, tagsOf, type VpcSurvey, refusePicked, refuseUnknown } from './aws-survey';

export interface SortedSubnet extends FoundSubnet {
  readonly zone: string;
  readonly tier: string;
  readonly type: TierType;
  readonly mapsPublicIp: boolean;
  readonly assignsIpv6: boolean;
}

/** Tier by tier, in the order in which the source has each tier's first subnet. */
export function sortSubnets(survey: VpcSurvey, clusterName: string): SortedSubnet[] {
  const described = survey.subnets.map((subnet) => {
    const { props } = subnet.resource;
    const flag = (name: string): boolean =>
      props.get(name).flag(false) ?? refuseUnknown(subnet.resource, 'a setting', props.get(name));
    const stem = stemOf(subnet, clusterName);
    const settings = {
      mapsPublicIp: flag('map_public_ip_on_launch'),
      assignsIpv6: flag('assign_ipv6_address_on_creation'),
    };
    return { ...subnet, ...settings, zone: zoneOf(subnet), stem, kind: kindOf(survey, subnet, stem) };
  });
  // Public subnets beside private ones are for load balancers and NAT gateways.
  const hasPrivate = (zone: string): boolean => described.some((each) => each.zone === zone && each.kind === 'Private');
  const types: Record<SubnetKind, TierType> = {
    Public: zonesIn(described).every(hasPrivate) ? 'utility' : 'public',
    Private: 'private',
    Isolated: 'isolated',
  };

  // A tier has one subnet in a zone, so a further one goes in a further tier.
  const alike = groupBy(described, ({ stem, kind, mapsPublicIp, assignsIpv6 }) =>
    String([stem, kind, mapsPublicIp, assignsIpv6]),
  );
  const tiers = [...alike.values()].flatMap((group) => [
    ...groupBy(group, (subnet) => group.filter(({ zone }) => zone === subnet.zone).indexOf(subnet)).values(),
  ]);
  const names: string[] = [];
  return tiers.flatMap((subnets) => {
    const [{ stem, kind }] = subnets;
    const tier = tierName(stem, kind.toLowerCase(), names);
    names.push(tier);
    return subnets.map((subnet) => definedOnly({ ...subnet, tier, type: types[kind] }));
  });
}

function zoneOf({ resource }: FoundSubnet): string {
  const value = resource.props.get('availability_zone', 'availability_zone_id');
  if (value.absent) refusePicked(resource, 'AvailabilityZone', 'zone', 'us-east-2a');
  const zone = value.text() ?? refuseUnknown(resource, 'a zone', value);
  if (zone.startsWith('REGION-')) cannotAdopt(resource, 'has a zone that depends on the region', 'give --region');
  const [, list = 'zone'] = /^(.*) #\d+$/.exec(zone) ?? [];
  if (list !== 'zone')
    cannotAdopt(
      resource,
      `has a zone from the parameter ${list}`,
      `give what is deployed with --parameter ${list}=ZONE,ZONE`,
    );
  if (zone.startsWith('dummy'))
    cannotAdopt(resource, `is in the placeholder zone ${zone}`, 'run cdk synth with credentials first');
  return zone.replace('zone #', 'zone-');
}

/** What the source calls the subnet, without its cluster, its zone or its number. */
function stemOf({ resource }: FoundSubnet, clusterName: string): string {
  const tags = tagsOf(resource);
  const named = groupOf(tags) ?? tags.SubnetType;
  // On a subnet that this library made, the tier is followed by a marker.
  if (named) return originOf({ group: named })?.tier ?? named;
  // A subnet that was looked up has its ID for a name.
  const isLookedUp = nameOf(resource) === resource.props.get('id').text();
  const name = isLookedUp
    ? (tags.Name ?? '').replace(`${clusterName}-`, '')
    : nameOf(resource)
        .replace(/\[[^\]]*\]$/, '')
        .split('.')
        .at(-1)!;
  return name
    .replace(/[_-]?[a-z]{2}([_-][a-z]+)+[_-]\d[a-z]/, '')
    .replace(/[Ss]ubnet([A-F]|\d)(?=[A-Z][a-z])/, '')
    .replace(/[_-]?subnets?/i, '')
    .replace(/([_-]?(az|AZ|Az)?[_-]?\d+[a-zA-Z]?|[_-][a-f]|(?<=[a-z])([A-F]|One|Two|Three)|^this|^main)$/, '');
}

/** By its routes. With no default route, it is private only if the source says so. */
function kindOf({ internetGateway }: VpcSurvey, { resource, routes }: FoundSubnet, stem: string): SubnetKind {
  const route = routes.find(({ destination }) => destination === ANY_IPV4);
  if (route?.target && route.target === internetGateway) return 'Public';
  const tags = tagsOf(resource);
  const tagged = (['public', 'private', 'isolated'] as const)
    .map((type) => subnetKind({ type }))
    .find((kind) => kind === tags['aws-cdk:subnet-type']);
  return tagged ?? (route || /private/i.test(stem) || ROLE_TAGS.internal in tags ? 'Private' : 'Isolated');
}
