// The Cloud NAT of a network's private subnets.
import { Cidr } from '../../core/cidr';
import { refuse, refuseAt } from '../../core/findings';
import { isToken } from '../../core/input';
import { safeDefaults } from '../defaults';
import type { History } from '../history';
import { kindOf, type Link, refTo, type ResourceList, textOf } from '../resources';
import { generationOf, keysIn, type Outline } from '../outline';
import { deriveName, nameOfGeneration } from './names';
import { type NetworkSubnet, selfLinkOf, type SubnetHost } from './network';
import { DEFAULT_NAT_PORTS, type GceResource, type NatResource } from './resources';
import type { Settings } from './settings';

/** With dynamic ports, each VM starts with at least this many. */
export const FEWEST_DYNAMIC_PORTS = 32;
const STATIC_PORTS = {
  minPortsPerVm: DEFAULT_NAT_PORTS,
  enableDynamicPortAllocation: false,
  enableEndpointIndependentMapping: false,
};

/** The provider's name for what each kind of NAT serves. */
export const NAT_SOURCES = {
  single: 'LIST_OF_SUBNETWORKS',
  'all-subnets': 'ALL_SUBNETWORKS_ALL_IP_RANGES',
  'all-primary-ranges': 'ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES',
} as const;

export interface NatOptions {
  /**
   * One Cloud NAT for the private subnets and their pods, or none. The other two serve the network's whole region, which can then have no second NAT.
   * @default 'single'
   */
  readonly nat?: 'single' | 'none' | 'all-subnets' | 'all-primary-ranges';
  /**
   * Fixed addresses for the Cloud NAT, for allow lists: how many to reserve, or the names or self links of some that exist.
   * @default - Google picks addresses, and changes them with the load
   * @minimum 1 @maximum 300 @minItems 1 @maxItems 300 @uniqueItems
   */
  readonly natAddresses?: number | readonly string[];
  /**
   * The ports that each VM has for connections to one destination. Its pods share them.
   * @default - 64, or with `natMaxPortsPerVm`, 32
   * @minimum 2 @maximum 65536
   */
  readonly natMinPortsPerVm?: number;
  /**
   * Lets a busy VM take more ports, up to this many. Both numbers must then be powers of two.
   * @default - each VM has a fixed number of ports
   * @minimum 64 @maximum 65536
   */
  readonly natMaxPortsPerVm?: number;
  /**
   * What the Cloud NAT logs. `ERRORS_ONLY` shows the packets that it drops for lack of ports.
   * @default - nothing
   */
  readonly natLogging?: 'ERRORS_ONLY' | 'TRANSLATIONS_ONLY' | 'ALL';
  /**
   * The name of the Cloud NAT.
   * @default - derived from `clusterName`
   * @format gce-name
   */
  readonly natName?: string;
  /**
   * The name of its Cloud Router.
   * @default - derived from `clusterName`
   * @format gce-name
   */
  readonly routerName?: string;
}

/** By default the NAT lists our subnets, since a NAT for all subnets would block any other NAT in the region. */
export function addNat(
  resources: ResourceList<GceResource>,
  { settings, link }: SubnetHost,
  nodeSubnets: readonly NetworkSubnet[],
  options: NatOptions,
  history: History,
): void {
  const { deployed } = history;
  const subnets = nodeSubnets.filter(({ type }) => type === 'private');
  const { nat = 'single', natName, routerName, natLogging } = options;
  if (subnets.length === 0 || nat === 'none') return;
  // An adoption that ignores the list of subnets has found a NAT for all of them.
  const isRegional = nat !== 'single' || history.adopted?.identities.nat?.ignored?.includes('subnetwork');
  if (isRegional) checkNoneIsolated(nodeSubnets, nat);
  const ports = statedPorts(options);
  const usual = deriveName(settings.clusterName, 'nat');
  const name = natName ?? usual;
  const place = { project: settings.hostProject, region: settings.region };

  // Terraform deletes a subnet before it updates the NAT that lists it, which GCE refuses. It does delete an old NAT first.
  const survives = (key: string, outline: Outline): boolean =>
    nodeSubnets.some(
      (subnet) =>
        textOf(subnet.link) === key &&
        Cidr.parse(subnet.cidr).contains(Cidr.parse(outline[key]?.fields.cidr ?? subnet.cidr)),
    );
  const generation = generationOf(
    'nat',
    deployed,
    (fields, outline) => isRegional || keysIn(fields.subnets).every((key) => survives(key, outline)),
  );

  const natIps = addAddresses(resources, settings, options.natAddresses);
  checkNotOurs(natIps, deployed);
  resources.add([], {
    kind: 'nat',
    name: nameOfGeneration(name, generation),
    generation,
    ...place,
    router: resources.add([], {
      kind: 'router',
      name: routerName ?? usual,
      ...place,
      network: link,
    }),
    natIpAllocateOption: natIps ? 'MANUAL_ONLY' : 'AUTO_ONLY',
    // The provider would keep the last addresses, and GCE refuses to delete one that a NAT has.
    natIps: natIps ?? (history.adopted?.identities.nat && !deployed?.nat?.fields.addresses ? undefined : []),
    ...safeDefaults(refTo('nat'), history, STATIC_PORTS),
    ...ports,
    logConfig: natLogging && {
      enable: true,
      filter: natLogging,
    },
    sourceSubnetworkIpRangesToNat: NAT_SOURCES[nat],
    subnetwork:
      nat === 'single'
        ? subnets.map((subnet) => ({ name: subnet.link, sourceIpRangesToNat: ['ALL_IP_RANGES'] }))
        : undefined,
  });
}

function checkNoneIsolated(subnets: readonly NetworkSubnet[], nat: string): void {
  const isolated = subnets.find(({ type }) => type === 'isolated');
  if (isolated)
    refuse(
      'invalid-egress',
      `tier "${isolated.tier}" is isolated, but the Cloud NAT serves every subnet in the region, so it would reach the internet`,
      `make the tier private${nat === 'single' ? '' : `, or set nat: "single" in place of "${nat}", which serves only the private tiers`}`,
    );
}

function addAddresses(
  resources: ResourceList<GceResource>,
  settings: Settings,
  wanted: NatOptions['natAddresses'],
): Link<'nat-address'>[] | undefined {
  if (wanted === undefined) return undefined;
  const { clusterName, hostProject: project, region, labels } = settings;
  if (typeof wanted === 'number') {
    return Array.from({ length: wanted }, (_, index) => {
      const name = deriveName(clusterName, `nat${index + 1}`);
      return resources.add([String(index + 1)], {
        kind: 'nat-address',
        name,
        project,
        region,
        addressType: 'EXTERNAL',
        labels,
      });
    });
  }
  return wanted.map((address) =>
    isToken(address) || address.includes('/')
      ? address
      : selfLinkOf(settings, `regions/${region}/addresses/${address}`),
  );
}

/** Terraform would delete an address that we reserved, once it is only named. */
function checkNotOurs(natIps: readonly Link[] = [], deployed: Outline = {}): void {
  const reserved = Object.entries(deployed).flatMap(([key, { fields }]) =>
    kindOf(key) === 'nat-address' ? fields.name : [],
  );
  const named = reserved.find((name) => natIps.some((link) => textOf(link).endsWith(`/addresses/${name}`)));
  if (named)
    refuseAt(
      ['natAddresses'],
      'still-in-use',
      `names ${named}, which this network reserved, and Terraform would now delete it`,
      'give a count, which keeps the first addresses',
    );
}

function statedPorts({ natMinPortsPerVm: min, natMaxPortsPerVm: max }: NatOptions): Partial<NatResource> {
  if (max === undefined) return min === undefined ? {} : { minPortsPerVm: min };
  const [minPortsPerVm, maxPortsPerVm] = [min ?? FEWEST_DYNAMIC_PORTS, max];
  // GCE refuses dynamic ports beside endpoint-independent mapping.
  return { minPortsPerVm, maxPortsPerVm, enableDynamicPortAllocation: true, enableEndpointIndependentMapping: false };
}
