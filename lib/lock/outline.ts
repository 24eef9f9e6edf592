// Outlines a model. Until a synth has stored what it emitted, an entry has the whole outline, as version 2 wrote it and
// as `adopt` does. After that it keeps only the part that later plans read.
import { definedOnly, filterRecord, mapRecord } from '../core/collections';
import { isToken } from '../core/input';
import type { LayoutRecord } from '../layout/types';
import type { AwsResource, SecurityGroupRule } from '../model/aws/resources';
import type { GceResource } from '../model/gce/resources';
import { type Fields, keysIn, type Outline } from '../model/outline';
import { kindOf, namesIn, refTo, type ResourceBase, textOf } from '../model/resources';

type Planned = AwsResource | GceResource;
type Shapes = { readonly [Kind in Planned['kind']]?: (resource: Extract<Planned, { kind: Kind }>) => object };

/** By kind, the fields that later plans read. A subnet on AWS is remembered only if one of these refers to it. */
const REMEMBERED: Readonly<Record<string, readonly string[]>> = {
  'ipv6-range': [],
  'elastic-ip': ['subnet', 'generation'],
  'transit-gateway-attachment': ['transitGatewayId', 'applianceMode'],
  'load-balancer': ['type', 'subnets', 'addresses', 'dualStack', 'admitsPrivateLink', 'generation'],
  'target-group': ['healthCheck', 'matcher', 'ipAddressType', 'probesOverHttp', 'generation', 'listenerGeneration'],
  listener: ['certificates'],
  network: ['mtu', 'routingMode'],
  subnetwork: ['cidr', 'stackType'],
  nat: [
    ...['subnets', 'addresses', 'generation'],
    ...['minPortsPerVm', 'enableDynamicPortAllocation', 'enableEndpointIndependentMapping'],
  ],
  'nat-address': ['name'],
  'services-connection': [],
  address: ['address'],
  'health-check': ['generation'],
  'backend-service': ['portName', 'timeoutSec'],
  'forwarding-rule': ['target', 'allowGlobalAccess', 'generation'],
};

const LEFT_OUT_KINDS = ['gateway-attachment', 'route-table', 'route-table-association', 'peering-accepter', 'target'];
const LEFT_OUT_FIELDS = ['kind', 'vpc', 'dependsOn', 'project', 'region', 'network', 'networkTier', 'labels'];

/** The kinds whose outline is not simply their fields. These forms are part of version 2, so they must not change. */
const SHAPES: Shapes = {
  vpc: ({ cidr, ipamPoolId }) => ({ cidr, ipamPoolId }),
  subnet: ({ name, cidr, ipv6, mapPublicIpOnLaunch, tags }) => ({
    name,
    cidr,
    ipv6Index: ipv6?.index,
    mapPublicIpOnLaunch: mapPublicIpOnLaunch || undefined,
    tags,
  }),
  route: ({ routeTable, target }) => ({
    subnet: typeof routeTable === 'string' ? undefined : refTo('subnet', ...namesIn(routeTable)),
    target: target.id,
  }),
  peering: (peering) =>
    'name' in peering
      ? { name: peering.name }
      : { peerVpcId: isToken(peering.peerVpcId) ? undefined : peering.peerVpcId, peerRegion: peering.peerRegion },
  'gateway-endpoint': ({ subnets }) => ({ subnets: subnets.map(textOf) }),
  'interface-endpoint': ({ subnets, privateDns }) => ({ subnets, privateDns: privateDns && undefined }),
  'security-group': ({ ingress, egress }) => ({ ingress: ingress.map(ruleText), egress: egress.map(ruleText) }),
  'load-balancer'({ type, zones, subnets, addresses, dualStack, admitsPrivateLink, generation }) {
    const byZone = (values: readonly unknown[]): object =>
      Object.fromEntries(zones.flatMap((zone, index) => (values[index] ? [[zone, values[index]]] : [])).sort());
    const place = { subnets: byZone(subnets), addresses: addresses && byZone(addresses) };
    return { type, ...place, dualStack: dualStack || undefined, admitsPrivateLink, generation };
  },
  listener: ({ loadBalancer, protocol, tls }) => ({ loadBalancer, protocol, certificates: tls?.certificateArns }),

  network: ({ name, mtu, routingMode }) => ({ name, mtu, routingMode }),
  subnetwork: ({ name, tier, ipCidrRange, purpose, stackType, logConfig, privateIpGoogleAccess }) => ({
    name,
    tier,
    cidr: ipCidrRange,
    purpose,
    stackType,
    logConfig,
    privateIpGoogleAccess: privateIpGoogleAccess ? undefined : privateIpGoogleAccess,
  }),
  nat: ({ subnetwork, natIps, logConfig, natIpAllocateOption, sourceSubnetworkIpRangesToNat, ...nat }) => ({
    ...nat,
    subnets: subnetwork?.map(({ name }) => name),
    addresses: natIps?.length ? natIps.map(textOf) : undefined,
    logging: logConfig?.filter,
  }),
  'firewall-rule': ({ name, action, sourceRanges, destination, targetTags, protocol, ports }) => ({
    name,
    action,
    sourceRanges: sourceRanges.map(textOf),
    destination: destination && textOf(destination),
    targetTags,
    protocol,
    ports,
  }),
  address: ({ name, subnetwork, address, keptAddress }) => ({ name, subnetwork, address: address ?? keptAddress }),
};

export interface Outlining {
  ownerOf(key: string): string;
  /** Gives a token a text that is the same in every synth. `key` is that of the resource which has it. */
  nameToken(token: string, key: string): string;
}

interface Model {
  readonly resources: Readonly<Record<string, ResourceBase>>;
  readonly layout: LayoutRecord;
}

export function wholeOutline({ resources, layout }: Model, outlining: Outlining): Outline {
  // GCE's `ipv6-range` is read, and not made.
  const isOutlined = (resource: ResourceBase): boolean =>
    !LEFT_OUT_KINDS.includes(resource.kind) && !(resource.kind === 'ipv6-range' && 'subnetwork' in resource);
  return outlineOf({ ...filterRecord(resources, isOutlined), ...secondaryRanges(layout) }, outlining);
}

/** The part of the outline that later plans read. */
export function rememberedOutline({ resources }: Model, outlining: Outlining): Outline {
  const some = (keep: (key: string) => boolean, fieldsOf: (key: string) => readonly string[]): Outline =>
    mapRecord(
      outlineOf(
        filterRecord(resources, (_, key) => keep(key)),
        outlining,
      ),
      ({ owner, fields }, key) => ({ owner, fields: filterRecord(fields, (_, name) => fieldsOf(key).includes(name)) }),
    );
  const remembered = some(
    (key) => Object.hasOwn(REMEMBERED, kindOf(key)),
    (key) => REMEMBERED[kindOf(key)],
  );
  const subnets = new Set(keysIn(remembered).filter((key) => kindOf(key) === 'subnet'));
  return {
    ...remembered,
    ...some(
      (key) => subnets.has(key),
      () => ['cidr'],
    ),
  };
}

function outlineOf(resources: Model['resources'], { ownerOf, nameToken }: Outlining): Outline {
  return mapRecord(resources, (resource, key) => {
    const shaped = SHAPES[resource.kind as Planned['kind']]?.(resource as never) ?? resource;
    const text = JSON.stringify(shaped, (name, field) => {
      if (LEFT_OUT_FIELDS.includes(name)) return undefined;
      if (typeof field?.ref === 'string' && name !== 'tags') return `@${field.ref}`;
      return typeof field === 'string' && isToken(field) ? nameToken(field, key) : field;
    });
    return { owner: ownerOf(key), fields: JSON.parse(text) as Fields };
  });
}

/** On GCE, those of the network's own subnets. */
function secondaryRanges({ subnets }: LayoutRecord): Model['resources'] {
  const ranges = subnets
    .filter(({ parent, id }) => parent && !id)
    .map(({ name, parent, cidr }) => {
      const { tier } = subnets.find((each) => each.name === parent)!;
      const range = { kind: 'secondary-range', name, subnetwork: refTo('subnetwork', parent!), tier, cidr };
      return [`secondary-range/${name}`, definedOnly(range)];
    });
  return Object.fromEntries(ranges);
}

function ruleText({ protocol, port, peer }: SecurityGroupRule): string {
  return `${protocol} ${port} ${textOf(peer)}`;
}
