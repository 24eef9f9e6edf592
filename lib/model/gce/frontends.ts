// The chain of resources from a load balancer's forwarding rule to its backends, for each of the two kinds.
import { safeDefaults } from '../defaults';
import type { History } from '../history';
import { type Ref, refTo, type ResourceList } from '../resources';
import { generationOf, keysIn } from '../outline';
import { type Backend, portNameOf } from './backend';
import type { LoadBalancerSpec } from './load-balancer-options';
import { deriveName } from './names';
import type { BackendEntry, ForwardingRuleResource, GceResource } from './resources';

/** The most ports that a passthrough rule can list. With more, it takes all ports, and the firewall narrows them. */
const LISTED_PORT_LIMIT = 5;
/** GCE requires a target load for each backend of a proxy. It is no limit: past it, a backend still gets its share. */
const TARGET_LOAD = 10_000;
/** For TCP this is the idle timeout, and the default of 30 s would cut watches and `kubectl exec`. */
const IDLE_SECONDS = 3600;

/** What every chain of one load balancer has in common. */
export interface FrontendBase {
  readonly clusterName: string;
  readonly history?: History;
  readonly healthCheck: Ref<'health-check'>;
  readonly rule: Omit<ForwardingRuleResource, 'name' | 'loadBalancingScheme' | 'ipProtocol'>;
}

/** One forwarding rule serves every port. */
export function addPassthrough(
  resources: ResourceList<GceResource>,
  { name, ports, protocol, backends }: LoadBalancerSpec,
  { healthCheck, rule }: FrontendBase,
): Ref<'forwarding-rule'>[] {
  const common = { name, project: rule.project, region: rule.region, loadBalancingScheme: 'INTERNAL' } as const;
  const backendService = resources.add([name], {
    kind: 'backend-service',
    ...common,
    protocol: protocol.toUpperCase(),
    network: rule.network,
    healthCheck,
    // GCE refuses the provider's default balancing mode, UTILIZATION, for this kind.
    backend: backends.map(({ selfLink }) => ({ group: selfLink, balancingMode: 'CONNECTION' })),
  });
  const served = ports.length > LISTED_PORT_LIMIT ? { allPorts: true } : { ports: ports.map(String) };
  return [resources.add([name], { ...rule, ...common, ...served, ipProtocol: protocol.toUpperCase(), backendService })];
}

/** A proxy's forwarding rule takes one port, so each port has a chain of its own. */
export function addProxies(
  resources: ResourceList<GceResource>,
  { name, label, ports, protocol, backends }: LoadBalancerSpec,
  { clusterName, history, healthCheck, rule }: FrontendBase,
): Ref<'forwarding-rule'>[] {
  const http = protocol === 'http';
  const loadBalancingScheme = 'INTERNAL_MANAGED';
  return ports.map((port) => {
    const portRange = String(port);
    const names = [name, portRange];
    const common = { name: deriveName(clusterName, `${label}-${port}`), project: rule.project, region: rule.region };
    const defaults = safeDefaults(refTo('backend-service', ...names), history ?? {}, {
      portName: 'http',
      timeoutSec: 30,
    });
    const service = resources.add(names, {
      kind: 'backend-service',
      ...common,
      loadBalancingScheme,
      protocol: protocol.toUpperCase(),
      portName: portNameOf(backends, port) ?? defaults.portName,
      timeoutSec: http ? defaults.timeoutSec : IDLE_SECONDS,
      healthCheck,
      backend: backends.map((backend) => proxyBackend(backend, http)),
    });
    const urlMap = http && resources.add(names, { kind: 'url-map', ...common, defaultService: service });
    const target = urlMap
      ? resources.add(names, { kind: 'http-proxy', ...common, urlMap })
      : resources.add(names, { kind: 'tcp-proxy', ...common, backendService: service });
    // GCE can change neither the type of a rule's target nor its global access. A new description replaces the rule.
    const generation = generationOf(
      refTo('forwarding-rule', ...names).ref,
      history?.deployed,
      (fields) => keysIn(fields.target)[0] === target.ref && fields.allowGlobalAccess === rule.allowGlobalAccess,
    );
    const renewal = generation && { generation, description: `Generation ${generation}` };
    return resources.add(names, {
      ...rule,
      ...common,
      ...renewal,
      loadBalancingScheme,
      ipProtocol: 'TCP',
      portRange,
      target,
    });
  });
}

function proxyBackend({ type, selfLink }: Backend, http: boolean): BackendEntry {
  return {
    group: selfLink,
    balancingMode: http ? 'RATE' : 'CONNECTION',
    [`max${http ? 'Rate' : 'Connections'}Per${type === 'neg' ? 'Endpoint' : 'Instance'}`]: TARGET_LOAD,
    // If this is left out, the provider sends 0, which drains the backend.
    capacityScaler: 1,
  };
}
