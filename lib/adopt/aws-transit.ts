// A VPC's attachments to transit gateways, the routes to those, and the private NAT gateways on the way.
import { definedOnly, distinct, groupBy } from '../core/collections';
import type { Route } from '../model/aws/connections';
import { ANY_IPV4, ANY_IPV6 } from '../model/aws/resources';
import type { TransitGatewayOptions } from '../model/aws/transit-gateways';
import type { Resource } from '../resources/resource';
import { TRANSIT_ATTACHMENT } from '../resources/types';
import type { FoundVpc, Part } from './aws-parts';
import type { FoundRoute } from './aws-survey';
import type { SortedSubnet } from './aws-tiers';

type Routed = readonly [SortedSubnet, FoundRoute];

export function transitIn(vpc: FoundVpc, ipv6: boolean): Part[] {
  const { survey, subnets, canTake } = vpc;
  const further = subnets
    .flatMap((subnet) => subnet.routes.map((route): Routed => [subnet, route]))
    .filter(
      ([, { destination, resource }]) =>
        ![ANY_IPV4, ANY_IPV6].includes(destination) &&
        (ipv6 || !destination.includes(':')) &&
        (!resource || canTake(resource)),
    );
  const direct = further.filter(([, { transitGatewayId }]) => transitGatewayId?.startsWith('tgw-'));
  const routes = [...groupBy(direct, ([, route]) => `${route.destination} ${route.transitGatewayId}`).values()].flatMap(
    (same) => routesOf(vpc, same, further),
  );

  const attachments = survey.inVpc(...TRANSIT_ATTACHMENT);
  const gatewayOf = ({ props }: Resource): string => props.get('transit_gateway_id').text() ?? '';
  const ids = distinct([...attachments.map(gatewayOf), ...direct.map(([, route]) => route.transitGatewayId!)]);
  const gateways = ids
    .filter((id) => id.startsWith('tgw-'))
    .map((id): Part => {
      const attachment = attachments.find((each) => gatewayOf(each) === id);
      const options = attachment && optionsOf(vpc, attachment, ipv6);
      return {
        found: [[`transit-gateway-attachment/${id}`, options && attachment]],
        props: { transitGateways: { [id]: options ?? { attached: true } } },
      };
    });
  return [...gateways, ...routes];
}

/** Undefined unless the props can state it. */
function optionsOf(
  { survey, canTake, wholeTiers }: FoundVpc,
  attachment: Resource,
  ipv6: boolean,
): TransitGatewayOptions | undefined {
  const { type, props } = attachment;
  const settings = props.get('options').absent ? props : props.get('options');
  const isOn = (name: string): boolean => settings.get(name).text() === 'enable';
  const [tier, second] = wholeTiers(survey.allLinked(attachment, 'subnet_ids')) ?? [];
  // Terraform can ignore a further setting. CloudFormation has them all in one property, and a second type that we do not emit.
  const isPlain =
    !type.includes('::') ||
    (type === TRANSIT_ATTACHMENT[0] &&
      props
        .get('options')
        .entries()
        .every(([name]) => /^(Ipv6|ApplianceMode)Support$/.test(name)));
  if (!tier || second || !isPlain || isOn('ipv6_support') !== ipv6 || !canTake(attachment)) return undefined;
  return definedOnly({ tier, applianceMode: isOn('appliance_mode_support') || undefined });
}

/** `direct` are the routes to one destination through one gateway. `all` may have others that lead to them through private NAT. */
function routesOf(
  { survey, canTake, wholeTiers }: FoundVpc,
  direct: readonly Routed[],
  all: readonly Routed[],
): Part[] {
  const [[, { destination, transitGatewayId }]] = direct;
  const tiersOf = (some: readonly Routed[]): string[] | undefined => wholeTiers(some.map(([{ resource }]) => resource));
  const tiers = tiersOf(direct);
  if (!tiers) return [];
  const entry: Route = { destination, kind: 'transit-gateway', id: transitGatewayId! };

  const hostOf = ([{ zone }, { target }]: Routed): SortedSubnet | undefined =>
    target?.props.get('connectivity_type').text() === 'private' && canTake(target)
      ? direct
          .map(([subnet]) => subnet)
          .find((subnet) => subnet.zone === zone && subnet.resource === survey.linked(target, 'subnet_id'))
      : undefined;
  const translated = all.filter((routed) => routed[1].destination === destination && hostOf(routed));
  const [hostTier, second] = distinct(translated.map((routed) => hostOf(routed)!.tier));
  const clients = tiersOf(translated);
  const gateways = new Map(
    translated.map((routed) => [routed[1].target, `private-nat-gateway/${hostTier}/${routed[0].zone}`]),
  );
  const isOneInEachZone = distinct([...gateways.values()]).length === gateways.size;
  if (!hostTier || second || !clients || !isOneInEachZone)
    return [{ found: [], routes: direct, props: { routes: [{ ...entry, tiers }] } }];

  const others = tiers.filter((tier) => tier !== hostTier);
  return [
    {
      found: [...gateways].map(([gateway, key]) => [key, gateway]),
      routes: [...direct, ...translated],
      props: {
        routes: [
          { ...entry, tiers: clients, privateNat: hostTier },
          ...(others.length > 0 ? [{ ...entry, tiers: others }] : []),
        ],
      },
    },
  ];
}
