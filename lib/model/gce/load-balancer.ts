// What an internal load balancer on GCE is made of.
import { type Finding, refuse, warning } from '../../core/findings';
import { checkChoice, checkFlag, checkKeys, checkList, checkSet, checkText, quote } from '../../core/input';
import type { Subnet } from '../../layout/types';
import type { Choices } from '../choices';
import {
  type CheckedHealthCheck,
  checkFixedAddress,
  checkHealthCheck,
  checkPort,
  checkPorts,
  checkSources,
  type LoadBalancerOptions,
  udpHealthCheck,
} from '../load-balancer';
import type { Backend } from './backend';
import { finishRules, PROBE_RANGES, type Rules } from './firewall';
import { deriveName, NAME } from './names';
import { checkNetworkTags, type Settings } from './settings';

/** The most ports that a passthrough rule can list. Past that it takes all, and the firewall narrows them. */
const LISTED_PORTS = 5;
/** The most forwarding rules that can share an address. */
const PROXY_PORTS = 10;

export interface GceLoadBalancerOptions extends LoadBalancerOptions {
  /**
   * A backend that calls a `passthrough` load balancer always reaches itself. Behind a `proxy` it reaches its peers.
   * @default 'passthrough'
   */
  readonly kind?: 'passthrough' | 'proxy';
  /**
   * `tcp` or `udp` for the passthrough kind, `tcp` or `http` for the proxy kind.
   * @default 'tcp'
   */
  readonly protocol?: 'tcp' | 'udp' | 'http';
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
   * The label in the names of its resources, which also have the cluster's.
   * @default - the construct's path in its stack
   */
  readonly name?: string;
}

/** One forwarding rule, and the backend service behind it. */
export interface Frontend {
  readonly name: string;
  /** Absent for all ports. */
  readonly ports?: readonly number[];
  readonly portName?: string;
}

export interface LoadBalancerPlan {
  readonly name: string;
  readonly kind: 'passthrough' | 'proxy';
  readonly protocol: 'tcp' | 'udp' | 'http';
  readonly frontends: readonly Frontend[];
  readonly backends: readonly Backend[];
  /** With no port, each backend is probed where it serves. */
  readonly healthCheck: CheckedHealthCheck;
  readonly globalAccess: boolean;
  readonly address?: string;
  /** Given the range of the proxy-only subnet, if the kind needs one. */
  readonly rules: (proxyRange?: string) => Rules;
  readonly findings: readonly Finding[];
}

export interface LoadBalancerSite {
  readonly settings: Settings;
  readonly path: string;
  /** Where the address comes from. */
  readonly subnet: Subnet;
  readonly ranges: readonly string[];
}

export function planLoadBalancer(
  options: GceLoadBalancerOptions,
  { settings, path, subnet, ranges }: LoadBalancerSite,
): LoadBalancerPlan {
  const kind = checkChoice('kind', options.kind ?? 'passthrough', ['passthrough', 'proxy'] as const);
  const proxy = kind === 'proxy';
  const protocol = checkChoice(`protocol of kind "${kind}"`, options.protocol ?? 'tcp', [
    'tcp',
    proxy ? 'http' : 'udp',
  ] as const);
  const ports = checkPorts(options.ports, proxy ? PROXY_PORTS : 256);
  const backends = checkBackends(options.backends, settings.region);
  checkKind(options, proxy);

  const label = options.name === undefined ? path.replaceAll('/', '-') : checkText('name', options.name, NAME);
  const name = deriveName(settings.clusterName, label);
  const stated = checkKeys('targetPorts', options.targetPorts ?? {}, ports.map(String));
  const targetPorts = [...new Set(ports.map((port) => String(checkPort('targetPorts entry', stated[port] ?? port))))];
  const check = checkHealthCheck(options.healthCheck, protocol === 'http');
  const healthCheck = proxy ? check : { ...check, port: check.port ?? ports[0] };
  const sources = checkSources(options.allowedSources ?? ranges);
  const targetTags = checkNetworkTags('targetTags', options.targetTags ?? settings.nodeTags);

  return {
    name,
    kind,
    protocol,
    frontends: proxy
      ? ports.map((port) => ({
          name: deriveName(settings.clusterName, `${label}-${port}`),
          ports: [port],
          portName: portNameOf(backends, port),
        }))
      : [{ name, ports: ports.length > LISTED_PORTS ? undefined : ports }],
    backends,
    healthCheck,
    globalAccess: checkFlag('globalAccess', options.globalAccess),
    address:
      options.address === undefined
        ? undefined
        : checkFixedAddress(options.address, subnet.cidr!, { first: 2, last: 2 }),
    rules: (proxyRange) =>
      finishRules(
        settings.clusterName,
        targetTags,
        {
          probes: {
            description: `Health checks of load balancer ${name}`,
            sourceRanges: PROBE_RANGES,
            protocol: 'tcp',
            ports: healthCheck.port === undefined ? targetPorts : [String(healthCheck.port)],
          },
          clients: {
            description: `Traffic through load balancer ${name}`,
            sourceRanges: proxyRange === undefined ? sources : [proxyRange],
            protocol: protocol === 'udp' ? 'udp' : 'tcp',
            ports: targetPorts,
          },
        },
        label,
      ),
    findings: [
      ...(backends.length === 0
        ? [warning('no-backends', `load balancer ${name} has no backends, and drops all traffic; give it one`)]
        : []),
      ...(protocol === 'udp' && check.port === undefined ? [udpHealthCheck([ports[0]])] : []),
    ],
  };
}

export function changedAccess(path: string, { kind, globalAccess }: LoadBalancerPlan, choices: Choices): Finding[] {
  if (kind !== 'proxy' || !choices.replace(`global access of ${path}`, String(globalAccess))) return [];
  const fault = `globalAccess changes to ${globalAccess}, which GCE refuses on a deployed proxy load balancer`;
  return [
    warning('load-balancer-changed', `${fault}; undo it, or apply with -replace for each of its forwarding rules`),
  ];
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

function checkBackends(value: readonly Backend[], region: string): readonly Backend[] {
  const example = '[Backend.instanceGroup(selfLink)]';
  const backends = checkList('backends', value, 250, example);
  for (const backend of backends) {
    if (typeof backend?.selfLink !== 'string' || !backend.type)
      refuse('invalid-backend', `backend ${quote(backend)} is not a Backend; use ${example}`);
    if (backend.type !== backends[0].type) {
      refuse(
        'invalid-backend',
        `backends "${backends[0].selfLink}" and "${backend.selfLink}" mix instance groups and NEGs, which GCE refuses; ` +
          'use one sort',
      );
    }
    const place = /\/(?:zones|regions)\/([a-z-]+\d+)(?:-[a-z0-9]+)?\//.exec(backend.selfLink)?.[1];
    if (place !== undefined && place !== region) {
      refuse(
        'invalid-backend',
        `backend "${backend.selfLink}" is in ${place}, and the load balancer in ${region}; use a backend in ${region}`,
      );
    }
  }
  if (backends.length > 0)
    checkSet(
      'backends',
      backends.map(({ selfLink }) => selfLink),
      250,
      example,
    );
  return backends;
}

/** A backend service has one port name for all its groups. */
function portNameOf(backends: readonly Backend[], port: number): string | undefined {
  const names = backends
    .filter(({ type }) => type === 'instance-group')
    .map(
      ({ selfLink, portName }) =>
        (typeof portName === 'object' ? portName[port] : portName) ??
        refuse(
          'invalid-backend',
          `backend "${selfLink}" has no portName for port ${port}, and a proxy load balancer needs the group's named ` +
            'port; use Backend.instanceGroup(selfLink, { portName: "api" })',
        ),
    );
  const other = names.find((name) => name !== names[0]);
  if (other)
    refuse(
      'invalid-backend',
      `the backends name port ${port} both "${names[0]}" and "${other}"; use one name in every group`,
    );
  return names[0];
}
