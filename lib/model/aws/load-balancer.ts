// The model of an internal load balancer on AWS.
import { distinct } from '../../core/collections';
import { refuse } from '../../core/findings';
import { checkEach, checkKeys } from '../../core/input';
import { fieldsOf } from '../../core/source';
import { isEdgeZone, zonesIn } from '../../core/zones';
import { holdsNodes } from '../../layout/clouds';
import type { Engine } from '../resources';
import { CHOICE, Choices } from '../choices';
import { safeDefaults } from '../defaults';
import { checkFixedAddress, clientSources, udpHealthCheck } from '../load-balancer';
import { type Ref, refTo, ResourceList, textOf } from '../resources';
import { type Fields, generationOf, isSame, keysIn, type Outline } from '../outline';
import {
  type AwsLoadBalancerOptions,
  type FrontOptions,
  type LoadBalancerSpec,
  toLoadBalancerSpec,
} from './load-balancer-options';
import { type AwsPart, linksOf, type NetworkModel, type NetworkSubnet } from './network';
import { droppedHealthChecks } from './network-acls';
import type { AwsResource, ListenerResource, Port, SecurityGroupRule, TagMap } from './resources';
import { portGenerations } from './port-generations';
import { applicationSubnets, tierInNodeZones } from './subnet-selection';
import { checkPlainTags } from './tags';

const SSL_POLICY = 'ELBSecurityPolicy-TLS13-1-2-2021-06';
const PROBE_TIMING = { intervalSeconds: 10, timeoutSeconds: 5, healthyThresholdCount: 2, unhealthyThresholdCount: 2 };

export interface LoadBalancerModel extends AwsPart {
  /** The path of its construct, which is the name in its keys. */
  readonly path: string;
  readonly loadBalancer: Ref<'load-balancer'>;
  readonly securityGroup: Ref<'security-group'>;
  readonly listeners: readonly { readonly port: number; readonly targetGroup: Ref<'target-group'> }[];
  /** The A record, if it has one. */
  readonly record?: Ref<'dns-record'>;
  readonly endpointService?: Ref<'endpoint-service'>;
  readonly zones: readonly string[];
  readonly dualStack: boolean;
  readonly targetType: LoadBalancerSpec['targetType'];
  /** The ports on which it sends traffic and health checks to its targets. */
  readonly targetPorts: readonly Port[];
}

export interface LoadBalancerInputs {
  readonly path: string;
  /** The network's tags, which the load balancer's resources get too. */
  readonly tags?: TagMap;
  readonly deployed?: Outline;
  /** Only Terraform needs generations and stated defaults. */
  readonly engine?: Engine;
}

export function planLoadBalancer(
  network: NetworkModel,
  options: AwsLoadBalancerOptions & FrontOptions,
  { path, tags, deployed, engine }: LoadBalancerInputs,
): LoadBalancerModel {
  const applied = engine === 'Terraform' ? deployed : undefined;
  const defaultsFor: <const T extends Fields>(ref: Ref, defaults: T) => Partial<T> = (ref, defaults) =>
    engine === 'Terraform' ? safeDefaults(ref, { deployed }, defaults) : {};
  const spec = toLoadBalancerSpec(options);
  checkPlainTags(tags, 'a load balancer');
  const { type, protocol, healthCheck } = spec;
  const subnets = chooseSubnets(network, type, options.tier);
  const addresses = network.pending ? {} : checkAddresses(options.addresses ?? {}, subnets);
  // AWS takes UDP over IPv6 only with source NAT and IPv6 targets, so a UDP load balancer stays on IPv4.
  const ipv6Range = protocol.includes('udp') || wasKeptOnIpv4(path, deployed) ? undefined : network.vpc.ipv6Range;
  const targetPorts = targetPortsOf(spec);

  const resources = new ResourceList<AwsResource>();
  const { link: vpc, ranges } = network.vpc;
  const { allowedSources } = options;
  const sources = clientSources(options, ranges, network.peers);
  const service = options.endpointService && {
    allowedPrincipals: options.endpointService.allowedPrincipals,
    acceptanceRequired: options.endpointService.acceptanceRequired ?? true,
  };
  const clients = [...sources, ...(ipv6Range && !allowedSources ? [ipv6Range] : [])];
  const clientPorts = spec.listeners.flatMap(({ port }) => portsFor(protocol, port));
  // A network load balancer that is created without a security group can never be given one.
  const securityGroup = resources.add(['load-balancer', path], {
    kind: 'security-group',
    purpose: 'load-balancer',
    vpc,
    description: 'Internal load balancer',
    ingress: rulesFor(clientPorts, clients, 'Clients'),
    egress: rulesFor(targetPorts, ranges, 'Targets'),
    dependsOn: ipv6Range && [ipv6Range],
  });
  const loadBalancer = resources.add([path], {
    kind: 'load-balancer',
    type,
    internetFacing: false,
    zones: subnets.map(({ zone }) => zone),
    subnets: linksOf(subnets),
    addresses: Object.keys(addresses).length > 0 ? subnets.map(({ zone }) => addresses[zone] ?? null) : undefined,
    securityGroup,
    dualStack: ipv6Range !== undefined,
    ...(type === 'network' && defaultsFor(refTo('load-balancer', path), { admitsPrivateLink: false })),
    ...(service && { admitsPrivateLink: true }),
    generation: generationOf(
      refTo('load-balancer', path).ref,
      applied,
      (fields, outline) =>
        (type === 'application' && fields.type === type) || onlyGainsZones(fields, outline, subnets, addresses),
    ),
    // Cross-zone is on because a node zone may have no target, as with a single control-plane node.
    ...(type === 'network' ? { crossZone: true } : { dropInvalidHeaderFields: true }),
  });

  const probe = { ...healthCheck, protocol: awsName(healthCheck.protocol), ...PROBE_TIMING };
  const listeners = spec.listeners.map(({ port, targetPort }) => {
    const names = [path, String(port)];
    const front = listenerFront(spec, options);
    const generations =
      engine === 'Terraform'
        ? portGenerations(names, healthCheck.protocol !== 'tcp', front.tls !== undefined, applied)
        : undefined;
    const targetGroup = resources.add(names, {
      ...generations,
      matcher: engine === 'Terraform' ? matcherOf(refTo('target-group', ...names), type, probe, applied) : undefined,
      ...defaultsFor(refTo('target-group', ...names), { ipAddressType: 'ipv4' }),
      kind: 'target-group',
      vpc,
      loadBalancer,
      port: targetPort,
      protocol: awsName(protocol),
      targetType: spec.targetType,
      preserveClientIp: type === 'network' ? spec.preserveClientIp : undefined,
      healthCheck: probe,
    });
    resources.add(names, { kind: 'listener', loadBalancer, port, ...front, targetGroup });
    return { port, targetGroup };
  });

  const { hostedZoneId, recordName } = options;
  const addRecord = (recordType: 'A' | 'AAAA'): Ref<'dns-record'> | undefined =>
    hostedZoneId === undefined
      ? undefined
      : resources.add([path, recordType], {
          kind: 'dns-record',
          type: recordType,
          hostedZoneId,
          recordName,
          loadBalancer,
        });
  if (ipv6Range) addRecord('AAAA');

  const choices = new Choices();
  for (const [zone, address] of Object.entries(addresses))
    choices.record(CHOICE.loadBalancerAddress(path, zone), address);
  const probedOverTcp = protocol === 'udp' && healthCheck.port === undefined;
  return {
    path,
    loadBalancer,
    securityGroup,
    listeners,
    record: addRecord('A'),
    endpointService: service && resources.add([path], { kind: 'endpoint-service', loadBalancer, ...service }),
    admitsPeers: options.allowPeers ? path : undefined,
    zones: zonesIn(subnets),
    dualStack: ipv6Range !== undefined,
    targetType: spec.targetType,
    targetPorts,
    resources: resources.byKey,
    tags,
    choices: choices.made,
    findings: [
      ...(probedOverTcp ? [udpHealthCheck(listeners.map(({ port }) => port))] : []),
      ...droppedHealthChecks(
        network.acls,
        subnets,
        targetSubnets(network, subnets, spec),
        distinct(spec.listeners.map(({ targetPort }) => healthCheck.port ?? targetPort)),
      ),
    ],
  };
}

/** Those that may have its targets. A load balancer that has a tier to itself sends to another. */
function targetSubnets(
  { subnets, nodeZones }: NetworkModel,
  own: readonly NetworkSubnet[],
  { targetType }: LoadBalancerSpec,
): NetworkSubnet[] {
  const hosts = subnets.filter(
    (subnet) =>
      nodeZones.includes(subnet.zone) && (holdsNodes(subnet) || (targetType === 'ip' && subnet.type === 'pods')),
  );
  const isFirstTier = hosts.at(0)?.tier === own[0].tier;
  return isFirstTier ? hosts : hosts.filter(({ tier }) => tier !== own[0].tier);
}

/** When a health check turns from TCP to HTTP, the provider sends an empty matcher unless one is stated, and AWS refuses that. */
function matcherOf(
  group: Ref,
  type: LoadBalancerSpec['type'],
  probe: { protocol: string },
  deployed?: Outline,
): string | undefined {
  if (probe.protocol === 'TCP') return undefined;
  const defaults = { matcher: type === 'network' ? '200-399' : '200' };
  const isEdited = !isSame(deployed?.[group.ref]?.fields.healthCheck, probe);
  return (isEdited ? defaults : safeDefaults(group, { deployed }, defaults)).matcher;
}

/** A deploy changes a load balancer before its listeners, so one that has carried UDP cannot turn dual-stack with them. */
function wasKeptOnIpv4(path: string, deployed: Outline = {}): boolean {
  const fields = deployed[refTo('load-balancer', path).ref]?.fields;
  return fields !== undefined && !fields.dualStack && refTo('ipv6-range').ref in deployed;
}

/**
 * Terraform replaces a network load balancer for any other change of its subnets. But if a new subnet's ID is unknown in
 * the plan, it plans an update, and then fails. A new generation is always planned as a replacement.
 */
function onlyGainsZones(
  fields: Fields,
  outline: Outline,
  subnets: readonly NetworkSubnet[],
  addresses: Readonly<Record<string, string>>,
): boolean {
  return Object.entries(fieldsOf(fields.subnets)).every(([zone, recorded]) => {
    const [key] = keysIn(recorded);
    const subnet = subnets.find(({ link }) => textOf(link) === (key ?? recorded));
    const sameSubnet = subnet && (!key || outline[key]?.fields.cidr === subnet.cidr);
    return sameSubnet && fieldsOf(fields.addresses)[zone] === addresses[zone];
  });
}

export function rulesFor(
  ports: readonly Port[],
  peers: readonly SecurityGroupRule['peer'][],
  description: string,
): SecurityGroupRule[] {
  return ports.flatMap((port) => peers.map((peer) => ({ ...port, peer, description })));
}

/** `tcp-udp` is `TCP_UDP` to AWS. */
function awsName(protocol: string): string {
  return protocol.toUpperCase().replace('-', '_');
}

function portsFor(protocol: LoadBalancerSpec['protocol'], port: number): Port[] {
  const transports =
    protocol === 'tcp-udp' ? (['tcp', 'udp'] as const) : [protocol === 'udp' ? protocol : ('tcp' as const)];
  return transports.map((transport) => ({ protocol: transport, port }));
}

function targetPortsOf({ protocol, listeners, healthCheck }: LoadBalancerSpec): Port[] {
  const ports = listeners.flatMap(({ targetPort }): Port[] => [
    ...portsFor(protocol, targetPort),
    { protocol: 'tcp', port: healthCheck.port ?? targetPort },
  ]);
  return [...new Map(ports.map((each) => [`${each.protocol} ${each.port}`, each])).values()];
}

/** What a listener speaks to clients. With a certificate, it ends TLS. */
function listenerFront(
  { type, protocol }: LoadBalancerSpec,
  { certificateArns = [] }: FrontOptions,
): Pick<ListenerResource, 'protocol' | 'tls'> {
  if (certificateArns.length === 0) return { protocol: type === 'network' ? awsName(protocol) : 'HTTP' };
  return { protocol: type === 'network' ? 'TLS' : 'HTTPS', tls: { certificateArns, sslPolicy: SSL_POLICY } };
}

function chooseSubnets(network: NetworkModel, type: LoadBalancerSpec['type'], tier?: string): readonly NetworkSubnet[] {
  const { subnets, nodeZones, pending, loadBalancerSubnets } = network;
  const internal =
    tier && !pending ? tierInNodeZones(['tier'], tier, subnets, nodeZones) : loadBalancerSubnets.internal;
  if (internal.length === 0) {
    refuse(
      'no-subnet',
      'the network has no private or public subnet in a node zone for the load balancer',
      'add a tier of type "private"',
    );
  }
  if (type === 'application') return applicationSubnets(network, 'internal', ', or use kind: "network"', internal);
  if (isEdgeZone(internal[0].zone)) {
    refuse(
      'invalid-zone',
      `"${internal[0].zone}" is a Local or Wavelength Zone, which has no network load balancers`,
      'add a node zone of the region itself, or use kind: "application"',
    );
  }
  return internal;
}

function checkAddresses(
  addresses: Readonly<Record<string, string>>,
  subnets: readonly NetworkSubnet[],
): Readonly<Record<string, string>> {
  checkKeys(['addresses'], addresses, zonesIn(subnets));
  checkEach(
    subnets,
    ({ zone, cidr }) =>
      zone in addresses && checkFixedAddress(['addresses', zone], addresses[zone], cidr!, { first: 4, last: 1 }),
  );
  return addresses;
}
