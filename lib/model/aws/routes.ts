// Turns the egress that was chosen for each subnet into routes, NAT gateways and transit gateway attachments.
import { groupBy } from '../../core/collections';
import { refuse, refuseAt } from '../../core/findings';
import { isToken, quote } from '../../core/input';
import type { Adopted } from '../adoption';
import { CHOICE, type Choices, natAddressValue } from '../choices';
import { namesIn, type Ref, refTo, type ResourceList, textOf } from '../resources';
import { generationOf, keysIn } from '../outline';
import { addConnections, planRoutes, type Route } from './connections';
import { type EgressOptions, type EgressPlan, needsEgress, planEgress, type SubnetEgress } from './egress';
import type { NetworkSubnet } from './network';
import { ANY_IPV4, ANY_IPV6, type AwsResource } from './resources';
import { isPublic } from './subnet-selection';
import { addTransitAttachments, type AttachmentOptions } from './transit-gateways';
import { type NextHop, viaEgressOnlyGateway, viaInternetGateway } from './vpc';

export interface RouteOptions extends EgressOptions, AttachmentOptions {
  readonly nodeZones: readonly string[];
  readonly routes?: readonly Route[];
  readonly internetGatewayId?: string;
  /** Subnets of another part that are to route through the NAT gateways of this one. */
  readonly alsoRoute?: readonly NetworkSubnet[];
  readonly adopted?: Adopted;
}

export function addRoutes(
  resources: ResourceList<AwsResource>,
  subnets: readonly NetworkSubnet[],
  options: RouteOptions,
  choices: Choices,
): { subnetsWithoutEgress: NetworkSubnet[] } {
  const { vpc, alsoRoute = [] } = options;
  const egress = planEgress(subnets, alsoRoute, options.nodeZones, options, choices);
  const internetGatewayId = options.internetGatewayId ?? vpc.live?.internetGatewayId ?? undefined;
  checkGateways(egress, { ...options, internetGatewayId });

  for (const subnet of subnets.filter(isPublic)) {
    const routed = egress.routes.get(subnet)?.via === 'internet-gateway';
    const hop = routed ? viaInternetGateway(resources, vpc, internetGatewayId) : undefined;
    const routes = addDefaultRoutes(resources, subnet, hop, () => hop);
    if (!egress.gateways.has(subnet)) continue;

    // AWS refuses a NAT gateway in a VPC with no internet gateway, even if something else routes its subnet.
    const attached = hop?.dependsOn ?? (vpc.live ? undefined : viaInternetGateway(resources, vpc).dependsOn);
    const address =
      egress.gateways.get(subnet) ??
      resources.add([subnet.zone], {
        kind: 'elastic-ip',
        subnet: subnet.link,
        generation: addressGeneration(subnet, options),
        dependsOn: attached,
      });
    choices.record(CHOICE.natAddress(subnet.zone), natAddressValue(subnet.tier, egress.gateways.get(subnet)));
    // A NAT gateway that is created before its own subnet reaches the internet fails.
    const dependsOn = [refTo('route-table-association', ...namesIn(subnet.link)), ...(hop ? routes : (attached ?? []))];
    resources.add([subnet.zone], { kind: 'nat-gateway', subnet: subnet.link, address, dependsOn });
  }

  if ([...egress.routes.values()].some(({ via }) => via === 'regional-nat-gateway')) {
    const { dependsOn } = viaInternetGateway(resources, vpc, internetGatewayId);
    resources.addOnce([], { kind: 'regional-nat-gateway', vpc: vpc.link, dependsOn });
  }

  const connections = planRoutes(
    options.routes,
    subnets,
    vpc,
    options.nodeZones,
    (vpc.live ?? options.deployed ?? options.adopted) !== undefined,
  );
  const senders = [
    ...[...egress.routes].flatMap(([subnet, route]) =>
      route.via === 'transit-gateway' ? { subnet, id: route.id } : [],
    ),
    ...connections
      .filter(({ kind }) => kind === 'transit-gateway')
      .flatMap(({ id, subnets: direct }) => direct.map((subnet) => ({ subnet, id }))),
  ];
  const attachments = addTransitAttachments(resources, subnets, senders, options, choices);
  addConnections(resources, connections, vpc, attachments);
  const hopOf = (subnet: NetworkSubnet): NextHop | undefined => nextHop(egress.routes.get(subnet), attachments);
  for (const subnet of subnets.filter(needsEgress)) {
    if (egress.routes.get(subnet)?.via === 'external') continue;
    const hop = hopOf(subnet);
    // NAT is for IPv4 only, so IPv6 has a gateway of its own, unless a transit gateway takes all traffic.
    addDefaultRoutes(resources, subnet, hop, () =>
      hop?.target.type === 'transit-gateway' ? hop : viaEgressOnlyGateway(resources, vpc),
    );
  }
  // Subnets that exist may share a route table, which can have only one default route.
  for (const [subnet] of groupBy(alsoRoute, ({ routeTable }) => routeTable).values())
    addDefaultRoutes(resources, subnet, hopOf(subnet), () => undefined);

  return {
    subnetsWithoutEgress:
      options.nat === 'none' ? [] : subnets.filter((subnet) => needsEgress(subnet) && !egress.routes.has(subnet)),
  };
}

/** A new subnet takes a new NAT gateway, which is created while the old one still has the address. So it needs a new address. */
function addressGeneration(
  { zone, link, cidr }: NetworkSubnet,
  { deployed, adopted }: RouteOptions,
): number | undefined {
  const { ref } = refTo('elastic-ip', zone);
  return generationOf(ref, deployed, ({ subnet }, outline) => {
    const [key] = keysIn(subnet);
    // In another subnet the address has another ID anyway, unless it keeps an adopted one.
    return key === textOf(link) ? outline[key]?.fields.cidr === cidr : !adopted?.identities[ref];
  });
}

/** `ipv6` is called only for a dual-stack subnet, since it may add a gateway. */
function addDefaultRoutes(
  resources: ResourceList<AwsResource>,
  { routeTable, ipv6Index }: NetworkSubnet,
  ipv4: NextHop | undefined,
  ipv6: () => NextHop | undefined,
): Ref<'route'>[] {
  const hops = [
    [ANY_IPV4, ipv4],
    [ANY_IPV6, ipv6Index === undefined ? undefined : ipv6()],
  ] as const;
  return hops.flatMap(([destination, hop]) =>
    hop ? resources.add([...namesIn(routeTable), destination], { kind: 'route', routeTable, destination, ...hop }) : [],
  );
}

/** The IPv4 next hop of a private subnet. */
function nextHop(egress: SubnetEgress | undefined, attachments: ReadonlyMap<string, Ref>): NextHop | undefined {
  if (egress?.via === 'new-nat-gateway')
    return { target: { type: 'nat-gateway', id: refTo('nat-gateway', egress.host.zone) } };
  if (egress?.via === 'regional-nat-gateway')
    return { target: { type: 'nat-gateway', id: refTo('regional-nat-gateway') } };
  if (!egress || !('id' in egress)) return undefined;
  const attachment = attachments.get(egress.id);
  return { target: { type: egress.via, id: egress.id }, dependsOn: attachment && [attachment] };
}

/** Refuses a gateway that cannot serve this VPC, and a missing one that it needs. */
function checkGateways({ routes }: EgressPlan, { vpc: { live }, internetGatewayId }: RouteOptions): void {
  if (!live && internetGatewayId !== undefined) {
    refuseAt(
      ['internetGatewayId'],
      'invalid-value',
      `${quote(internetGatewayId)} is for a VPC that exists, and a new one gets its own`,
      'remove it, or give vpcId',
    );
  }
  if (live?.internetGatewayId && !isToken(internetGatewayId) && internetGatewayId !== live.internetGatewayId) {
    refuseAt(
      ['internetGatewayId'],
      'contradicted',
      `is ${quote(internetGatewayId)}, but ${live.id} has ${live.internetGatewayId}`,
      'remove it, since the look-up finds it',
    );
  }
  for (const [subnet, route] of routes) {
    if (live?.internetGatewayId === null && route.via === 'regional-nat-gateway')
      refuseAt(
        ['nat'],
        'missing-value',
        `"regional" needs an internet gateway, and ${live.id} has none`,
        'attach one, or set nat: "none"',
      );
    if (live?.internetGatewayId === null && route.via === 'internet-gateway' && internetGatewayId === undefined) {
      refuse(
        'missing-value',
        `${live.id} has no internet gateway for public subnet ${subnet.name}`,
        'use only private tiers, or make one and give it as internetGatewayId',
      );
    }
    if (live && route.via === 'internet-gateway' && internetGatewayId === undefined) {
      refuseAt(
        ['internetGatewayId'],
        'missing-value',
        `is missing: public subnet ${subnet.name} routes through it, and no look-up returns it`,
        'Find it with: aws ec2 describe-internet-gateways --filters Name=attachment.vpc-id,Values=VPC_ID',
      );
    }
    if (!live && (route.via === 'nat-gateway' || route.via === 'instance')) {
      refuse(
        'invalid-egress',
        `${subnet.name} would route through ${quote(route.id)}, which belongs to another VPC than this new one`,
        'give the vpcId that it is in, or remove that egress',
      );
    }
  }
}
