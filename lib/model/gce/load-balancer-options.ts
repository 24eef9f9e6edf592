// The props of an internal load balancer on GCE, and the rules that they must meet.
import { refuseAt } from '../../core/findings';
import { checkChoice, checkKeys, quote } from '../../core/input';
import type { PropRule } from '../../core/props';
import {
  checkHealthCheck,
  checkPortCount,
  type FullHealthCheck,
  fullHealthCheck,
  type LoadBalancerOptions,
} from '../load-balancer';
import type { Backend } from './backend';
import { deriveName } from './names';
import type { Settings } from './settings';

/** The most forwarding rules that can share an address. The proxy kind has one for each port. */
const PROXY_PORT_LIMIT = 10;

/** The props of a load balancer on GCE. */
export interface GceLoadBalancerOptions extends LoadBalancerOptions {
  /**
   * `passthrough` or `proxy`. A backend that calls a passthrough load balancer always reaches itself. Through a proxy it reaches any healthy backend.
   * @default 'passthrough'
   */
  readonly kind?: 'passthrough' | 'proxy';
  /**
   * `tcp` or `udp` for the passthrough kind, `tcp` or `http` for the proxy kind.
   * @default 'tcp'
   */
  readonly protocol?: 'tcp' | 'udp' | 'http';
  /** Where traffic goes: instance groups or network endpoint groups, not both. @maxItems 250 */
  readonly backends: readonly Backend[];
  /**
   * For the proxy kind: load balancer port → the number of the backends' port, which the firewall opens.
   * @default - the same port
   * @minimum 1 @maximum 65535
   */
  readonly targetPorts?: { readonly [port: number]: number };
  /**
   * The network tags of the backends.
   * @default - the network's `nodeTags`
   * @format gce-name @deferred @minItems 1 @maxItems 64 @uniqueItems @whenEmpty open every node
   */
  readonly targetTags?: readonly string[];
  /**
   * Admits clients in other regions.
   * @default false
   */
  readonly globalAccess?: boolean;
  /**
   * A fixed address in the load balancer's subnet.
   * @default - chosen by GCE, and reserved
   */
  readonly address?: string;
  /**
   * A short name for the load balancer. Its resources are named `NAME-CLUSTER`.
   * @default - the construct's path in its stack
   * @format gce-name
   */
  readonly name?: string;
}

/** The props, with every default filled in. */
export interface LoadBalancerSpec {
  /** The user's name for it, or its construct's path. */
  readonly label: string;
  /** Its name in GCE. */
  readonly name: string;
  readonly kind: 'passthrough' | 'proxy';
  readonly protocol: 'tcp' | 'udp' | 'http';
  readonly ports: readonly number[];
  readonly targetPorts: readonly number[];
  readonly backends: readonly Backend[];
  /** With no port, each backend is probed on the port that it serves. */
  readonly healthCheck: FullHealthCheck;
  readonly targetTags: readonly string[];
  readonly globalAccess: boolean;
}

/** `pathInStack` is that of the construct, from which the default name is made. */
export function toLoadBalancerSpec(
  options: GceLoadBalancerOptions,
  settings: Settings,
  pathInStack: string,
): LoadBalancerSpec {
  const {
    kind = 'passthrough',
    protocol = 'tcp',
    ports,
    backends,
    targetTags = settings.nodeTags,
    globalAccess = false,
  } = options;
  const label = options.name ?? pathInStack.replaceAll('/', '-');
  const healthCheck = fullHealthCheck(options.healthCheck, protocol === 'http');
  return {
    label,
    name: deriveName(settings.clusterName, label),
    kind,
    protocol,
    ports,
    targetPorts: [...new Set(ports.map((port) => options.targetPorts?.[port] ?? port))],
    backends,
    healthCheck: kind === 'proxy' ? healthCheck : { ...healthCheck, port: healthCheck.port ?? ports[0] },
    targetTags,
    globalAccess,
  };
}

export const LOAD_BALANCER_RULES: PropRule<Omit<GceLoadBalancerOptions, 'backends'>>[] = [
  ({ kind, protocol }) => protocol && checkChoice(['protocol'], protocol, ['tcp', kind === 'proxy' ? 'http' : 'udp']),
  (props) => props.kind === 'proxy' && checkPortCount(props, PROXY_PORT_LIMIT),
  checkHealthCheck,
  ({ kind, allowedSources }) => {
    if (kind !== 'proxy' || !allowedSources) return;
    const fault = `${quote(allowedSources)} cannot be enforced on a proxy load balancer, as the firewall sees only the proxy's address`;
    refuseAt(['allowedSources'], 'invalid-value', fault, 'use kind: "passthrough", or remove it');
  },
  ({ kind, targetPorts, ports }) => {
    if (kind === 'proxy' || !targetPorts) return checkKeys(['targetPorts'], targetPorts, ports.map(String));
    const fault = `${quote(targetPorts)} is not possible on a passthrough load balancer, which does not change ports`;
    return refuseAt(['targetPorts'], 'invalid-value', fault, 'use kind: "proxy", or remove it');
  },
];
