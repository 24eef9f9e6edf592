// From a VPC that was found to the props that make the same one. The props are then planned, and compared with what was found.
import { definedOnly, distinct, filterRecord, groupBy, mapRecord } from '../core/collections';
import { checkRules } from '../core/props';
import { zonesIn } from '../core/zones';
import { holdsNodes } from '../layout/clouds';
import type { Identities, Identity } from '../model/adoption';
import { markerOf } from '../model/aws/live';
import type { NetworkModel } from '../model/aws/network';
import type { AwsTier, NetworkOptions } from '../model/aws/options';
import { planNetwork } from '../model/aws/planned-network';
import { networkRules } from '../model/aws/prop-rules';
import { ANY_IPV4, ANY_IPV6 } from '../model/aws/resources';
import { CLUSTER_TAG_PREFIX, DISCOVERY_TAG, isOwnerTag, ROLE_TAGS } from '../model/aws/tags';
import { CHOICE } from '../model/choices';
import { kindOf, textOf } from '../model/resources';
import type { Resource } from '../resources/resource';
import { cannotAdopt } from './adoption';
import { aclsIn } from './aws-acls';
import { egressOf, tableNames } from './aws-egress';
import { dbSubnetGroupsIn, toFoundVpc } from './aws-parts';
import { type FoundRoute, rangeOf, tagsOf, type VpcSurvey } from './aws-survey';
import { type SortedSubnet, sortSubnets } from './aws-tiers';
import { transitIn } from './aws-transit';

const TAGGED_KINDS = [
  'vpc',
  'subnet',
  'route-table',
  'internet-gateway',
  'nat-gateway',
  'elastic-ip',
  'private-nat-gateway',
  'transit-gateway-attachment',
  'network-acl',
  'db-subnet-group',
];

/** What differs between a template and a state. */
export interface AwsSource {
  readonly survey: VpcSurvey;
  readonly clusterName: string;
  /** Which /64 of the VPC's range, if it has one that Amazon picked. */
  ipv6IndexOf(subnet: Resource): number | undefined;
  /** Further resources that the network can make, by key, and the props that make them. */
  readonly extras: ReadonlyMap<string, Resource>;
  readonly extraProps: Partial<NetworkOptions>;
  /** The gateway endpoints that may be adopted, by service. */
  readonly endpoints: ReadonlyMap<'s3' | 'dynamodb', Resource>;
  /** False for an ACL, an attachment or the like that other code goes on making. */
  canTake(resource: Resource): boolean;
  /** Whether the order of tiers is free, as it is unless other stacks select subnets from them. */
  readonly canReorder: boolean;
}

export interface AwsAdoption {
  readonly props: NetworkOptions;
  readonly model: NetworkModel;
  /** By key, the resource that each of the model's is. A route inside a table has none, and `routeTables` has its table. */
  readonly found: ReadonlyMap<string, Resource>;
  readonly routeTables: ReadonlyMap<string, Resource>;
  /** Of those that are found: their tags, and little else. */
  readonly identities: Identities;
  /** Of the ACL rules that are written inside their ACL. */
  readonly imported: Identities;
  readonly changes: readonly string[];
}

export function adoptVpc(source: AwsSource): AwsAdoption {
  const sorted = sortSubnets(source.survey, source.clusterName);
  const isForNodes = ({ tier, resource }: SortedSubnet): number =>
    Number(tier === 'private' || ROLE_TAGS.internal in tagsOf(resource));
  const byTier = [...groupBy(sorted, ({ tier }) => tier).values()];
  const subnets = source.canReorder ? byTier.sort((a, b) => isForNodes(b[0]) - isForNodes(a[0])).flat() : sorted;
  // `ipv6` is for every subnet, with our routes. Where that is not what was found, the IPv6 parts stay as they are.
  const dualStack = subnets.every(({ resource }) => source.ipv6IndexOf(resource) !== undefined)
    ? plan(source, subnets, true)
    : undefined;
  const { mismatch, ...adoption } = dualStack && !dualStack.mismatch ? dualStack : plan(source, subnets, false);
  return mismatch
    ? cannotAdopt(
        source.survey.vpc,
        `has routes that no props give: ${mismatch} would be added or changed`,
        'use it as it is, with ClusterNetwork.fromLookup',
      )
    : adoption;
}

function plan(source: AwsSource, subnets: readonly SortedSubnet[], ipv6: boolean): AwsAdoption & { mismatch?: string } {
  const { survey, clusterName } = source;
  const egress = egressOf(survey, subnets);
  const vpc = toFoundVpc(survey, subnets, source.canTake);
  const parts = [...aclsIn(vpc, ipv6), ...transitIn(vpc, ipv6), ...dbSubnetGroupsIn(vpc)];
  const ranges = survey
    .inVpc('AWS::EC2::VPCCidrBlock', 'aws_vpc_ipv4_cidr_block_association')
    .filter(({ props }) => !props.get('cidr_block', 'ipv4_ipam_pool_id').absent);
  const found = new Map<string, Resource | undefined>([
    ['vpc', survey.vpc],
    ...ranges.map((range) => [`vpc-range/${rangeOf(range)}`, range] as const),
    ['internet-gateway', survey.internetGateway],
    ['gateway-attachment', survey.attachment],
    ['egress-only-gateway', survey.inVpc('AWS::EC2::EgressOnlyInternetGateway', 'aws_egress_only_internet_gateway')[0]],
    ...egress.found,
    ...parts.flatMap((part) => part.found),
    ...source.extras,
    ...[...source.endpoints].map(([service, endpoint]) => [`gateway-endpoint/${service}`, endpoint] as const),
  ]);
  const routes = new Map<string, FoundRoute & { table: Resource }>();
  const choices: Record<string, string> = Object.assign({}, egress.choices, ...parts.map((part) => part.choices));
  const further = parts.flatMap((part) => part.routes ?? []).map(([, route]) => route);
  const isTaken = (route: FoundRoute): boolean =>
    [ANY_IPV4, ANY_IPV6].includes(route.destination) || further.includes(route);
  for (const [subnet, names] of tableNames(subnets)) {
    const { tier, zone, resource, association, table } = subnet;
    found
      .set(`subnet/${tier}/${zone}`, resource)
      .set(`route-table-association/${tier}/${zone}`, association)
      .set(['route-table', ...names].join('/'), table);
    for (const route of subnet.routes.filter(isTaken))
      routes.set(['route', ...names, route.destination].join('/'), { ...route, table: table! });
    if (names.length === 1) choices[CHOICE.sharedTable(tier, zone)] = names[0];
    for (const scheme of (['internal', 'external'] as const).filter((each) => ROLE_TAGS[each] in tagsOf(resource)))
      choices[CHOICE.loadBalancerTier(scheme, zone)] ??= tier;
  }
  for (const [key, { resource }] of routes) found.set(key, resource);
  const present = [...found].filter((entry): entry is [string, Resource] => entry[1] !== undefined);

  const tags = commonTags(
    present.filter(([key]) => TAGGED_KINDS.includes(kindOf(key))).map(([, resource]) => resource),
  );
  const [cidr, ...secondaryCidrs] = [survey.vpc, ...ranges].map((resource) => String(rangeOf(resource)));
  const tiers: AwsTier[] = [...groupBy(subnets, ({ tier }) => tier).values()].map((own) =>
    Object.assign(tierOf(own, zonesIn(subnets), ranges, tags, ipv6), ...parts.map((part) => part.tiers?.[own[0].tier])),
  );
  const props: NetworkOptions = definedOnly({
    clusterName,
    cidr,
    secondaryCidrs: unlessEmpty(secondaryCidrs),
    zones: zonesIn(subnets),
    tiers,
    ...egress.props,
    transitGateways: unlessEmpty(Object.assign({}, ...parts.map((part) => part.props?.transitGateways))),
    routes: unlessEmpty(parts.flatMap((part) => part.props?.routes ?? [])),
    clusterTag: subnets.every(({ resource }) => CLUSTER_TAG_PREFIX + clusterName in tagsOf(resource)) || undefined,
    karpenterDiscovery: allNodesHave(subnets, 'karpenter.sh/discovery', clusterName),
    ipv6: ipv6 || undefined,
    s3Endpoint: servedTiers(source, 's3', subnets),
    dynamoDbEndpoint: servedTiers(source, 'dynamodb', subnets),
    ...source.extraProps,
    tags: unlessEmpty(tags),
  });

  const known: Identities = Object.assign({}, ...parts.map((part) => part.identities));
  const identities = Object.fromEntries(
    present.map(([key, resource]) => [
      key,
      {
        ...known[key],
        ...tagsToKeep(key, resource, { ...tags, ...tiers.find(({ name }) => key.startsWith(`subnet/${name}/`))?.tags }),
      },
    ]),
  );
  const locked = subnets.map(({ tier, type, zone, cidr: range, resource }) =>
    definedOnly({
      name: `${tier}-${zone}`,
      tier,
      type,
      zone,
      cidr: String(range),
      ipv6Index: ipv6 ? source.ipv6IndexOf(resource) : undefined,
    }),
  );
  const history = {
    taken: [],
    locked: { cidr, secondaryCidrs, subnets: locked, retired: [], choices },
    adopted: { identities },
  };
  checkRules(networkRules('CloudFormation'), props);
  const model = planNetwork(props, { name: clusterName, marker: markerOf(clusterName, 'network'), history });

  const keyOf = (resource?: Resource): string | undefined => present.find((entry) => entry[1] === resource)?.[0];
  const [mismatch] =
    Object.entries(model.resources).find(
      ([key, resource]) =>
        resource.kind === 'route' &&
        (keyOf(routes.get(key)?.target) ?? routes.get(key)?.transitGatewayId) !== textOf(resource.target.id),
    ) ?? [];
  const isOurs = (key: string): boolean => key in model.resources;
  return {
    props,
    model,
    mismatch,
    found: new Map(present.filter(([key]) => isOurs(key))),
    routeTables: new Map([...routes].filter(([key]) => isOurs(key)).map(([key, { table }]) => [key, table])),
    identities: filterRecord(identities, (_, key) => isOurs(key)),
    imported: filterRecord(known, ({ importId }) => importId !== undefined),
    changes: [
      ...subnets.flatMap((subnet) => changesTo(subnet, model)),
      ...changesOfOwner(present.filter(([key]) => isOurs(key)).map(([, resource]) => resource)),
    ],
  };
}

function tierOf(
  subnets: readonly SortedSubnet[],
  zones: readonly string[],
  ranges: readonly Resource[],
  common: object,
  ipv6: boolean,
): AwsTier {
  const [{ tier: name, type, cidr, mapsPublicIp, assignsIpv6 }] = subnets;
  return definedOnly({
    name,
    type,
    prefixLength: subnets.every((subnet) => subnet.cidr.prefix === cidr.prefix) ? cidr.prefix : undefined,
    zones: subnets.length < zones.length ? zonesIn(subnets) : undefined,
    within: ranges
      .map(rangeOf)
      .find((range) => range.contains(cidr))
      ?.toString(),
    mapPublicIpOnLaunch: mapsPublicIp === (type === 'public') ? undefined : mapsPublicIp,
    assignIpv6AddressOnCreation: ipv6 && !assignsIpv6 ? false : undefined,
    tags: unlessEmpty(filterRecord(commonTags(subnets.map(({ resource }) => resource)), (_, key) => !(key in common))),
  });
}

/** If so, the prop that makes this tag changes no subnet, and gives it to those of a new zone. */
function allNodesHave(subnets: readonly SortedSubnet[], key: string, value: string): true | undefined {
  const forNodes = subnets.filter(holdsNodes);
  return (forNodes.length > 0 && forNodes.every(({ resource }) => tagsOf(resource)[key] === value)) || undefined;
}

/** An endpoint that serves only a part of a tier stays the user's. */
function servedTiers(
  { survey, endpoints }: AwsSource,
  service: 's3' | 'dynamodb',
  subnets: readonly SortedSubnet[],
): NetworkOptions['s3Endpoint'] {
  const endpoint = endpoints.get(service);
  const tables =
    endpoint?.props
      .get('route_table_ids')
      .list()
      .map((id) => survey.resources.find(id, endpoint)) ?? [];
  const served = subnets.filter(({ table }) => table && tables.includes(table));
  const tiers = [...new Set(served.map(({ tier }) => tier))];
  const isWhole =
    subnets.every((subnet) => served.includes(subnet) === tiers.includes(subnet.tier)) &&
    tables.every((table) => served.some((subnet) => subnet.table === table));
  if (served.length === 0 || !isWhole) return undefined;
  return served.length === subnets.length || { tiers };
}

/** The tags that all of these have, and that a prop can state. */
function commonTags(resources: readonly Resource[]): Record<string, string> {
  const [first, ...others] = resources.map(tagsOf);
  const isPlain = (key: string): boolean => key !== 'Name' && !key.startsWith('aws:') && !DISCOVERY_TAG.test(key);
  return filterRecord(
    first,
    (value, key) => value !== undefined && isPlain(key) && others.every((tags) => tags[key] === value),
  ) as Record<string, string>;
}

function tagsToKeep(key: string, resource: Resource, stated: object): Identity {
  const rest = filterRecord(tagsOf(resource), (_, name) => !(name in stated));
  const isDiscovery = (value: unknown, name: string): boolean =>
    kindOf(key) === 'subnet' && value !== undefined && DISCOVERY_TAG.test(name);
  return {
    tags: unlessEmpty(filterRecord(rest, (value, name) => !isDiscovery(value, name))),
    discoveryTags: unlessEmpty(mapRecord(filterRecord(rest, isDiscovery), String)),
  };
}

function changesTo({ tier, zone, resource, table }: SortedSubnet, { resources }: NetworkModel): string[] {
  const added = Object.keys(Reflect.get(resources[`subnet/${tier}/${zone}`], 'tags')).filter(
    (key) => !(key in tagsOf(resource)),
  );
  return [
    ...(added.length > 0
      ? [`subnet ${tier}-${zone} gets the tag${added.length > 1 ? 's' : ''} ${added.join(', ')}`]
      : []),
    ...(table ? [] : [`subnet ${tier}-${zone} gets a route table of its own, in place of the VPC's main one`]),
  ];
}

function changesOfOwner(resources: readonly Resource[]): string[] {
  const keys = resources.flatMap((resource) =>
    Object.entries(tagsOf(resource)).flatMap(([key, value]) => (isOwnerTag(key, value) ? key : [])),
  );
  return distinct(keys).map(
    (key) => `the tag ${key} goes from owned to shared, so that deleting that cluster leaves the network`,
  );
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}
