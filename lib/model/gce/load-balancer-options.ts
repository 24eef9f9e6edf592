// The props of an internal load balancer on GCE, and the checks that they must pass.
import { refuse } from '../../core/findings';
import { checkChoice, checkFlag, checkKeys, checkText, quote } from '../../core/input';
import {
  type CheckedHealthCheck,
  checkHealthCheck,
  checkPort,
  checkPorts,
  type LoadBalancerOptions,
} from '../load-balancer';
import { type Backend, checkBackends } from './backend';
import { deriveName, NAME } from './names';
import { checkNetworkTags, type Settings } from './settings';

/** The most forwarding rules that can share an address. The proxy kind has one for each port. */
const PROXY_PORT_LIMIT = 10;
const PASSTHROUGH_PORT_LIMIT = 256;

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
  /** Where traffic goes: instance groups or network endpoint groups, not both. */
  readonly backends: readonly Backend[];
  /**
   * For the proxy kind: load balancer port → the number of the backends' port, which the firewall opens.
   * @default - the same port
   */
  readonly targetPorts?: Readonly<Record<number, number>>;
  /**
   * The network tags of the backends.
   * @default - the network's `nodeTags`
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
   */
  readonly name?: string;
}

/** The props once they are checked, with every default filled in. */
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
  readonly healthCheck: CheckedHealthCheck;
  readonly targetTags: readonly string[];
  readonly globalAccess: boolean;
}

/** `pathInStack` is that of the construct, from which the default name is made. */
export function checkLoadBalancer(
  options: GceLoadBalancerOptions,
  settings: Settings,
  pathInStack: string,
): LoadBalancerSpec {
  const kind = checkChoice('kind', options.kind ?? 'passthrough', ['passthrough', 'proxy'] as const);
  const proxy = kind === 'proxy';
  const protocol = checkChoice(`protocol of kind "${kind}"`, options.protocol ?? 'tcp', [
    'tcp',
    proxy ? 'http' : 'udp',
  ] as const);
  const ports = checkPorts(options.ports, proxy ? PROXY_PORT_LIMIT : PASSTHROUGH_PORT_LIMIT);
  const backends = checkBackends(options.backends, settings.region);
  checkKind(options, proxy);

  const label = options.name === undefined ? pathInStack.replaceAll('/', '-') : checkText('name', options.name, NAME);
  const stated = checkKeys('targetPorts', options.targetPorts ?? {}, ports.map(String));
  const healthCheck = checkHealthCheck(options.healthCheck, protocol === 'http');
  return {
    label,
    name: deriveName(settings.clusterName, label),
    kind,
    protocol,
    ports,
    targetPorts: [...new Set(ports.map((port) => checkPort('targetPorts entry', stated[port] ?? port)))],
    backends,
    healthCheck: proxy ? healthCheck : { ...healthCheck, port: healthCheck.port ?? ports[0] },
    targetTags: checkNetworkTags('targetTags', options.targetTags ?? settings.nodeTags),
    globalAccess: checkFlag('globalAccess', options.globalAccess),
  };
}

function checkKind({ allowedSources, targetPorts }: GceLoadBalancerOptions, proxy: boolean): void {
  if (proxy && allowedSources !== undefined) {
    refuse(
      'invalid-value',
      `allowedSources ${quote(allowedSources)} cannot be enforced on a proxy load balancer, as the firewall sees only ` +
        'the proxy\'s address; use kind: "passthrough", or remove it',
    );
  }
  if (!proxy && targetPorts !== undefined) {
    refuse(
      'invalid-value',
      `targetPorts ${quote(targetPorts)} is not possible on a passthrough load balancer, which does not change ports; ` +
        'use kind: "proxy", or remove it',
    );
  }
}
