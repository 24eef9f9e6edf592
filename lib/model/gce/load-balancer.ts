// The model of an internal load balancer on GCE.
import { Cidr } from '../../core/cidr';
import { mapRecord } from '../../core/collections';
import { type Finding, refuse, warning } from '../../core/findings';
import { isForGoogle } from '../../layout/clouds';
import { CHOICE } from '../choices';
import { choicesAfter, type History } from '../history';
import { checkFixedAddress, clientSources, udpHealthCheck } from '../load-balancer';
import { type Ref, refTo, ResourceList } from '../resources';
import { generationOf, type Outline } from '../outline';
import { addFirewallRules, PROBE_RANGES, type RulesByLabel } from './firewall';
import { addPassthrough, addProxies } from './frontends';
import { type GceLoadBalancerOptions, type LoadBalancerSpec, toLoadBalancerSpec } from './load-balancer-options';
import { nameOfGeneration } from './names';
import { addressSubnetOf, allRanges, type GcePart, type NetworkModel, type NetworkSubnet } from './network';
import type { GceResource, HealthCheckResource } from './resources';
import { existingProxyRange } from './subnet-layout';

export interface LoadBalancerModel extends GcePart {
  readonly address: Ref<'address'>;
  readonly forwardingRules: readonly Ref<'forwarding-rule'>[];
}

export interface LoadBalancerInputs {
  /** The path of its construct in the app, and in its stack. */
  readonly path: string;
  readonly pathInStack: string;
  /** The path of the network's construct. */
  readonly networkPath: string;
  /** The network's history, which has that of its load balancers. */
  readonly history?: History;
}

export function planLoadBalancer(
  network: NetworkModel,
  options: GceLoadBalancerOptions,
  { path, pathInStack, networkPath, history }: LoadBalancerInputs,
): LoadBalancerModel {
  const { clusterName, project, region, labels, firewall } = network.settings;
  const spec = toLoadBalancerSpec(options, network.settings, pathInStack);
  const { name, label, targetTags } = spec;
  checkNameIsFree(network, name, path);

  const resources = new ResourceList(network.resources);
  const choices = choicesAfter(history);
  // A move would change the address, so a utility subnet that is added later serves only new load balancers.
  const candidates = [addressSubnetOf(network), ...network.subnets];
  const subnet = choices.pick(CHOICE.loadBalancerSubnet(path), candidates, (each) => each.name)!;
  const proxySubnet = spec.kind === 'proxy' ? useProxySubnet(resources, network, networkPath) : undefined;

  const address = resources.add([name], {
    kind: 'address',
    name,
    project,
    region,
    addressType: 'INTERNAL',
    // The purpose is the same for any ports and kind, since a change of purpose would replace the address.
    purpose: 'SHARED_LOADBALANCER_VIP',
    subnetwork: subnet.link,
    address:
      options.address === undefined
        ? undefined
        : checkFixedAddress(['address'], options.address, subnet.cidr, { first: 2, last: 2 }),
    keptAddress: keptAddress(name, subnet, history),
    labels,
  });
  const forwardingRules = (proxySubnet ? addProxies : addPassthrough)(resources, spec, {
    clusterName,
    history,
    healthCheck: resources.add([name], {
      kind: 'health-check',
      project,
      region,
      ...healthCheckName(spec, history),
      ...probeOf(spec),
    }),
    rule: {
      kind: 'forwarding-rule',
      project,
      region,
      network: network.link,
      subnetwork: subnet.link,
      ipAddress: address,
      // An internal rule can have no other tier, and one that names none takes the project's default.
      networkTier: 'PREMIUM',
      allowGlobalAccess: spec.globalAccess || undefined,
      labels,
      dependsOn: proxySubnet?.dependsOn,
    },
  });

  // A proxy calls the backends' own addresses, from the proxy-only subnet. Other traffic keeps both of its addresses.
  const clients = proxySubnet ? [proxySubnet.cidr] : clientSources(options, clientRanges(network), network.peers);
  const rules = rulesOf(spec, clients, proxySubnet ? undefined : address);
  const firewallRules = addFirewallRules(
    resources,
    network,
    options.allowedSources ? withOthersDenied(name, rules, address) : rules,
    {
      targetTags,
      managed: firewall,
      loadBalancer: { name, label },
    },
  );
  if (proxySubnet) choices.record(CHOICE.globalAccess(path), String(spec.globalAccess));
  return {
    address,
    forwardingRules,
    loadBalancers: { [name]: path },
    admitsPeers: options.allowPeers ? path : undefined,
    subnets: proxySubnet?.added ?? [],
    firewallRules,
    resources: resources.byKey,
    choices: choices.made,
    findings: findingsOf(spec, options),
  };
}

function keptAddress(name: string, { cidr }: NetworkSubnet, history?: History): string | undefined {
  const address = history?.deployed?.[refTo('address', name).ref]?.fields.address;
  const host = Cidr.tryParse(`${address}/32`);
  return host && Cidr.parse(cidr).contains(host) ? String(address) : undefined;
}

function checkNameIsFree({ loadBalancers = {} }: NetworkModel, name: string, path: string): void {
  if (Object.hasOwn(loadBalancers, name))
    refuse('duplicate', `${loadBalancers[name]} and ${path} would both be named "${name}"`, 'give one of them a name');
}

/** Every proxy load balancer in a region shares one proxy-only subnet. The first adds it, in the room held for it. */
function useProxySubnet(
  resources: ResourceList<GceResource>,
  network: NetworkModel,
  networkPath: string,
): { cidr: string; dependsOn?: Ref[]; added?: NetworkSubnet[] } {
  const made = network.subnets.find(({ type }) => type === 'proxy');
  if (made) return { cidr: made.cidr, dependsOn: [refTo('subnetwork', made.name)] };
  const shared = network.sharedNetwork?.proxySubnet;
  if (shared?.name) return { cidr: shared.cidr, dependsOn: [refTo('subnetwork', shared.name)] };
  if (network.utility?.spareProxySubnet) {
    const { subnet, resource } = network.utility.spareProxySubnet;
    return { cidr: subnet.cidr, dependsOn: [resources.add([subnet.name], resource)], added: [subnet] };
  }
  return {
    cidr:
      existingProxyRange(network) ??
      refuse(
        'no-proxy-subnet',
        `kind "proxy" needs a proxy-only subnet, and ${networkPath} has no room set aside for one`,
        'add a tier of type "proxy" or UtilitySubnets with a /26 to spare, or give existingProxyCidr',
      ),
  };
}

/** No client has an address in a Service range, in the proxy-only subnet, or in a range of Google's. */
function clientRanges(network: NetworkModel): string[] {
  return allRanges(network)
    .filter(({ type }) => type !== 'services' && type !== 'proxy' && !isForGoogle(type))
    .map(({ cidr }) => cidr!);
}

/**
 * When the kind changes, the old forwarding rule must free its ports before the new one takes them. Terraform would work
 * on the two in parallel, unless something that both depend on is replaced in between. The health check serves for that.
 */
function healthCheckName({ name, kind }: LoadBalancerSpec, history?: History): { name: string; generation?: number } {
  const wasPassthrough = (outline: Outline): boolean => refTo('forwarding-rule', name).ref in outline;
  const generation = generationOf(
    refTo('health-check', name).ref,
    history?.deployed,
    (_, outline) => wasPassthrough(outline) === (kind === 'passthrough'),
  );
  return { name: nameOfGeneration(name, generation), generation };
}

function probeOf({
  healthCheck: { protocol, port, path },
}: LoadBalancerSpec): Pick<HealthCheckResource, 'protocol' | 'probe'> {
  return {
    protocol,
    probe: { port, portSpecification: port === undefined ? 'USE_SERVING_PORT' : undefined, requestPath: path },
  };
}

/** Without `destination`, a rule would let this load balancer's clients into every other one on the same VMs and port. */
function rulesOf(
  { name, protocol, targetPorts, healthCheck }: LoadBalancerSpec,
  clients: readonly string[],
  destination?: Ref<'address'>,
): RulesByLabel {
  return {
    probes: {
      description: `Health checks of load balancer ${name}`,
      sourceRanges: PROBE_RANGES,
      destination,
      protocol: 'tcp',
      ports: (healthCheck.port === undefined ? targetPorts : [healthCheck.port]).map(String),
    },
    clients: {
      description: `Traffic through load balancer ${name}`,
      sourceRanges: clients,
      destination,
      protocol: protocol === 'udp' ? 'udp' : 'tcp',
      ports: targetPorts.map(String),
    },
  };
}

/**
 * The cluster's internal rule admits nodes and pods to every address of a node, which includes the load balancer's. At one
 * priority a rule that denies wins, so ours denies at the default of 1000, and what we allow comes just before that.
 */
function withOthersDenied(name: string, rules: RulesByLabel, destination: Ref<'address'>): RulesByLabel {
  return {
    ...mapRecord(rules, (rule) => ({ ...rule, priority: 999 })),
    others: {
      description: `All other traffic to load balancer ${name}`,
      action: 'deny',
      sourceRanges: ['0.0.0.0/0'],
      destination,
      protocol: 'all',
    },
  };
}

function findingsOf(
  { name, backends, protocol, ports }: LoadBalancerSpec,
  { healthCheck }: GceLoadBalancerOptions,
): Finding[] {
  return [
    ...(backends.length === 0
      ? [warning('no-backends', `load balancer ${name} has no backends, and drops all traffic`, 'give it one')]
      : []),
    ...(protocol === 'udp' && healthCheck?.port === undefined ? [udpHealthCheck([ports[0]])] : []),
  ];
}
