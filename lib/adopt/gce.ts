// Adopts a GCE network. A state and the Compute API give the same fields, but for a few names.
import { Cidr, outermost } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { listOf } from '../core/input';
import { checkRules } from '../core/props';
import type { Subnet, TierType } from '../layout/types';
import type { LockEntry } from '../lock/entry';
import type { Identity } from '../model/adoption';
import type { FlowLogOptions } from '../model/gce/flow-logs';
import { isOrdinary, isProxyOnly, SERVICES_API } from '../model/gce/live';
import { kopsLabelIn, kopsPrefixed } from '../model/gce/names';
import { NAT_SOURCES } from '../model/gce/nat';
import type { GceTier } from '../model/gce/network';
import { type NetworkOptions, planNetwork, targetNetwork } from '../model/gce/planned-network';
import { NETWORK_RULES } from '../model/gce/prop-rules';
import type { Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { GCE_GLOBAL_ADDRESS, GCE_NETWORK, GCE_PRIVATE_SERVICES } from '../resources/types';
import type { Value } from '../resources/value';
import { type Adoption, type AdoptOptions, cannotAdopt, HAND_BACK, nameOf, tierName, toLockEntry } from './adoption';
import { identityIn, leftoversOf } from './state';

const ID = 'network';
/** The size of range to plan new tiers in, around each one that is there. */
const ROOM_PREFIX = 16;

/** The last part of a link or a name. */
const text = ({ props }: { props: Value }, ...keys: string[]): string | undefined =>
  props
    .get(...keys)
    .text()
    ?.split('/')
    .at(-1);
const rangeIn = (props: Value): string | undefined => props.get('ip_cidr_range').text();
const purposeOf = (subnet: Resource): { purpose: string } => ({ purpose: text(subnet, 'purpose') ?? 'PRIVATE' });
const secondariesOf = ({ props }: Resource): Value[] => props.get('secondary_ip_range', 'secondary_ip_ranges').list();

export function adoptGceNetwork(resources: Resources, network: Resource, options: AdoptOptions): Adoption {
  const { clusterName, isRoot } = options;
  const [networkName, project] = [text(network, 'name')!, text(network, 'project')!];
  if (network.props.get('auto_create_subnetworks').flag(false) || !network.props.get('ipv4_range').absent)
    cannotAdopt(
      network,
      'is not a custom-mode network',
      'convert it with gcloud compute networks update --switch-to-custom-subnet-mode, or use ClusterNetwork.fromLookup',
    );
  const inNetwork = (each: Resource): boolean =>
    text(each, 'network') === networkName && text(each, 'project') === project;
  const all = resources.ofType('google_compute_subnetwork').filter(inNetwork);
  const region = chooseRegion(network, all, options.region);
  const host = hostOf(network, region, options);
  const here = all.filter((each) => text(each, 'region') === region && each.props.get('ip_cidr_range').cidr());
  // The subnet with the most secondary ranges is the nodes'.
  const ordinary = here
    .filter((each) => isOrdinary(purposeOf(each)))
    .sort((a, b) => secondariesOf(b).length - secondariesOf(a).length);
  const proxy = here.find(
    (each) => text(each, 'purpose') === 'REGIONAL_MANAGED_PROXY' && text(each, 'role') === 'ACTIVE',
  );
  const routers = resources
    .ofType('google_compute_router')
    .filter((each) => inNetwork(each) && text(each, 'region') === region);
  const nat = natOf(resources, routers, ordinary);
  const isKops = (subnet: Resource): boolean => kopsLabelIn(clusterName, text(subnet, 'name')!) !== undefined;
  // kOps gives every private subnet a NAT. Elsewhere, a subnet with none may simply have no way out.
  const isPublic = (subnet: Resource): boolean =>
    nat ? !nat.served.includes(subnet) : routers.length === 0 && isKops(subnet);

  const tiers: (GceTier & { subnet: Subnet })[] = [];
  const addTier = (name: string, type: TierType, cidr?: string, more: Partial<GceTier> = {}, parent?: string): void => {
    const stem = [clusterName.replaceAll('.', '-'), networkName, region, 'subnet'].reduce(
      (rest, word) => rest.replace(word, ''),
      name,
    );
    const tier = tierName(
      stem,
      type,
      tiers.map((each) => each.name),
    );
    tiers.push({
      name: tier,
      type,
      ...definedOnly(more),
      subnet: definedOnly({ name, tier, type, cidr, parent }),
    });
  };
  for (const subnet of ordinary) {
    const type = isPublic(subnet) ? 'public' : 'private';
    const privateGoogleAccess = subnet.props.get('private_ip_google_access').flag(false) ? undefined : false;
    addTier(text(subnet, 'name')!, type, rangeIn(subnet.props), { privateGoogleAccess, flowLogs: flowLogsOf(subnet) });
    for (const range of subnet === ordinary[0] ? secondariesOf(subnet) : []) {
      const name = range.get('range_name').text()!;
      addTier(name, /svc|service/.test(name) ? 'services' : 'pods', rangeIn(range), {}, text(subnet, 'name'));
    }
  }
  if (proxy) addTier(text(proxy, 'name')!, 'proxy', rangeIn(proxy.props));
  const services = host ? undefined : privateServicesOf(resources, network, inNetwork);
  for (const range of services?.ranges ?? [])
    addTier(text(range, 'name')!, 'private-services', `${text(range, 'address')}/${text(range, 'prefix_length')}`);

  const subnets = tiers.map(({ subnet }) => subnet);
  const [cidr, ...secondaryCidrs] = roomAround(subnets.map((subnet) => Cidr.parse(subnet.cidr)));
  const everyRange = all
    .flatMap((each) => [each.props, ...secondariesOf(each)])
    .flatMap((range) => rangeIn(range) ?? []);
  const reserved = everyRange.filter((range) => !subnets.some((subnet) => subnet.cidr === range));
  const props: NetworkOptions = definedOnly({
    clusterName,
    project,
    region,
    ...(host ? { network: host.clusterName } : settingsOf(network)),
    cidr,
    secondaryCidrs: secondaryCidrs.length > 0 ? secondaryCidrs : undefined,
    reserved: reserved.length > 0 ? reserved : undefined,
    tiers: tiers.map(({ subnet, ...tier }) => tier),
    subnetNames: Object.fromEntries(subnets.map(({ tier, name }) => [tier, name])),
    ...(nat
      ? { nat: nat.kind, natName: text(nat.nat, 'name'), routerName: text(nat.router, 'name') }
      : { nat: 'none' as const }),
    existingProxyCidr: proxy
      ? undefined
      : here
          .find((each) => isProxyOnly(purposeOf(each)) && text(each, 'role') === 'ACTIVE')
          ?.props.get('ip_cidr_range')
          .text(),
    // Our rules would open ports that are closed today.
    firewall: false,
  });
  const sharedNetwork = host && {
    name: networkName,
    selfLink: networkName,
    hasPrivateServices: false,
    members: [],
    peers: [],
  };
  const model = planNetwork(
    checkRules(NETWORK_RULES, props),
    { ...targetNetwork(props), networkName, sharedNetwork },
    {
      taken: [],
      locked: { subnets, retired: [], choices: {} },
      adopted: { identities: { 'services-connection': { ranges: services?.others } } },
    },
  );

  const regional = `projects/${project}/regions/${region}`;
  const found: [string, Resource, string, string[]?][] = [
    ...[...ordinary, ...(proxy ? [proxy] : [])].map((subnet): (typeof found)[number] => [
      `subnetwork/${text(subnet, 'name')}`,
      subnet,
      `${regional}/subnetworks/${text(subnet, 'name')}`,
      hasCustomLogs(subnet) ? ['log_config'] : undefined,
    ]),
  ];
  const networkId = `projects/${project}/global/networks/${networkName}`;
  if (!host) found.unshift(['network', network, networkId]);
  if (services) found.push(['services-connection', services.connection, `${networkId}:${SERVICES_API}`]);
  for (const range of services?.ranges ?? [])
    found.push([
      `services-range/${text(range, 'name')}`,
      range,
      `projects/${project}/global/addresses/${text(range, 'name')}`,
    ]);
  if (nat) {
    const router = `${regional}/routers/${props.routerName}`;
    found.push(['router', nat.router, router], ['nat', nat.nat, `${router}/${props.natName}`, nat.ignored]);
  }
  const identities = Object.fromEntries(
    found.map(([key, resource, importId, ignored]): [string, Identity] => [
      key,
      {
        ...identityIn(resource, importId, options),
        ignored,
        ranges: resource === services?.connection ? services.others : undefined,
      },
    ]),
  );
  const related = [
    ...resources.all.filter(inNetwork),
    ...resources.ofType('google_compute_router_nat').filter((each) => text(each, 'project') === project),
  ];
  const leftovers = leftoversOf(
    resources.all,
    host ? ordinary[0] : network,
    found.map(([, resource]) => resource),
    related,
    options,
  );
  const place = { cloud: 'gce', path: ID, clusterName, account: project, region, network: networkName } as const;
  const entry = toLockEntry(place, { ...model.layout, choices: model.choices }, model.resources, {
    identities,
    isRoot,
  });
  const notes = [
    ...leftovers.notes,
    ...(host
      ? [
          `This cluster goes in the network of cluster ${host.clusterName}. ${options.isConstruct ? "Give that one's construct as network" : "Save this beside that one's file, write it with --out and --module of its own, and pass it that module's network_self_link"}.`,
        ]
      : []),
    ...(networkName === kopsPrefixed(clusterName) && ordinary.some(isKops) ? [HAND_BACK] : []),
    `New tiers are planned in ${listOf([cidr, ...secondaryCidrs])}. If a peer or an office uses a part of that, add it to reserved.`,
  ];
  return { id: ID, props, entry, changes: [], ...leftovers, notes };
}

function settingsOf(network: Resource): Partial<NetworkOptions> {
  const mode = text(network, 'routing_mode') ?? network.props.get('routing_config').get('routing_mode').text();
  return {
    networkName: text(network, 'name'),
    mtu: Number(text(network, 'mtu')) || undefined,
    routingMode: mode as NetworkOptions['routingMode'],
  };
}

/** The cluster in the lock that has this network already, with the subnets of another region. */
function hostOf(
  network: Resource,
  region: string,
  { locked = [], clusterName, imports }: AdoptOptions,
): LockEntry | undefined {
  const host = locked.find(
    (entry) =>
      entry.network === text(network, 'name') &&
      entry.account === text(network, 'project') &&
      entry.region !== region &&
      entry.outline?.network,
  );
  if (host?.clusterName === clusterName && !host.adopted?.unclaimed)
    cannotAdopt(
      network,
      `has cluster "${clusterName}" in ${host.region} already`,
      `give this region another, such as --cluster-name ${clusterName}-${region}`,
    );
  if (host && (host.adopted?.unclaimed || (!imports && host.adopted?.identities.network?.id === nameOf(network))))
    cannotAdopt(
      network,
      `is adopted with its subnets in ${host.region}, and that is not applied yet`,
      `apply it, and then adopt ${region}${imports ? '' : ' from the new state'}, with another --cluster-name`,
    );
  return host;
}

/** The connection to private services, with its ranges. `others` are the names of those that the source does not have. */
function privateServicesOf(
  resources: Resources,
  network: Resource,
  inNetwork: (resource: Resource) => boolean,
): { connection: Resource; ranges: Resource[]; others?: string[] } | undefined {
  const connection = resources
    .ofType(...GCE_PRIVATE_SERVICES)
    .find(
      (each) =>
        text(each, 'service') === SERVICES_API &&
        resources.find(each.props.get('network'), each, ...GCE_NETWORK) === network,
    );
  const names = connection?.props.all('reserved_peering_ranges').map((name) => name.text()!) ?? [];
  const ranges = resources
    .ofType(...GCE_GLOBAL_ADDRESS)
    .filter((each) => inNetwork(each) && names.includes(text(each, 'name')!));
  const others = names.filter((name) => !ranges.some((range) => text(range, 'name') === name));
  return connection && ranges.length > 0
    ? { connection, ranges, others: others.length > 0 ? others : undefined }
    : undefined;
}

function chooseRegion(network: Resource, subnets: readonly Resource[], wanted?: string): string {
  const regions = [
    ...new Set(subnets.filter((each) => isOrdinary(purposeOf(each))).map((each) => text(each, 'region')!)),
  ].sort();
  if (regions.length === 0) cannotAdopt(network, 'has no subnet here', 'give the state that has both');
  if (wanted ? regions.includes(wanted) : regions.length === 1) return wanted ?? regions[0];
  return refuse(
    'ambiguous-network',
    `network "${text(network, 'name')}" has subnets in ${listOf(regions)}`,
    'choose one with --region. Once that is applied, you can adopt the next',
  );
}

/** The first NAT that serves whole subnets of ours, and no others. Any other stays the user's. */
function natOf(
  resources: Resources,
  routers: readonly Resource[],
  subnets: readonly Resource[],
):
  | { router: Resource; nat: Resource; kind?: NetworkOptions['nat']; served: readonly Resource[]; ignored?: string[] }
  | undefined {
  for (const nat of resources.ofType('google_compute_router_nat')) {
    const router = routers.find(
      (each) =>
        ['project', 'region'].every((key) => text(each, key) === text(nat, key)) &&
        text(each, 'name') === text(nat, 'router'),
    );
    if (!router || text(nat, 'type') === 'PRIVATE') continue;
    const ignored = text(nat, 'nat_ip_allocate_option') === 'AUTO_ONLY' ? undefined : ['nat_ip_allocate_option'];
    const kind = (['all-subnets', 'all-primary-ranges'] as const).find(
      (each) => NAT_SOURCES[each] === text(nat, 'source_subnetwork_ip_ranges_to_nat'),
    );
    if (kind) return { router, nat, kind, served: subnets, ignored };
    const entries = nat.props.get('subnetwork', 'subnetworks').list();
    const served = subnets.filter((subnet) =>
      entries.some(
        (props) =>
          text({ props }, 'name') === text(subnet, 'name') &&
          String(props.get('source_ip_ranges_to_nat').raw) === 'ALL_IP_RANGES',
      ),
    );
    if (served.length > 0 && served.length === entries.length) return { router, nat, served, ignored };
  }
  return undefined;
}

function hasCustomLogs({ props }: Resource): boolean {
  return props.get('log_config').get('metadata').text() === 'CUSTOM_METADATA';
}

/** The API keeps the settings of logs that are off, and says so with `enable`. */
function flowLogsOf(subnet: Resource): FlowLogOptions | undefined {
  const config = subnet.props.get('log_config');
  if (config.absent || !config.get('enable').flag(true) || hasCustomLogs(subnet)) return undefined;
  const [sampling, filter] = [config.get('flow_sampling').text(), config.get('filter_expr').text()];
  return definedOnly({
    flowSampling: sampling === undefined ? undefined : Number(sampling),
    aggregationInterval: config.get('aggregation_interval').text(),
    metadata: config.get('metadata').text(),
    filterExpr: filter === 'true' ? undefined : filter,
  }) as FlowLogOptions;
}

/** Ranges that hold all of these, that of the first one first. */
function roomAround(ranges: readonly Cidr[]): string[] {
  const blocks = outermost(ranges.map((range) => range.widen(Math.min(range.prefix, ROOM_PREFIX))));
  return [...new Set([blocks.find((block) => block.contains(ranges[0]))!, ...blocks].map(String))];
}
