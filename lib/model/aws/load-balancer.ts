// What an internal load balancer on AWS listens on, and where it sits.
import { Cidr } from '../../core/cidr';
import { type Finding, refuse, warning } from '../../core/findings';
import { checkChoice, checkFlag, checkKeys, quote } from '../../core/input';
import { isEdgeZone } from '../../core/zones';
import { isSmallForLoadBalancers, LOAD_BALANCER_PREFIX, RFC_1918 } from '../../layout/clouds';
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
import { uncoveredFault } from './targets';

const LISTENER_LIMIT = 50;

export interface AwsLoadBalancerOptions extends LoadBalancerOptions {
  /** @default 'network' */
  readonly kind?: 'network' | 'application';
  /**
   * `tcp`, `udp` or `tcp-udp` on a network load balancer. On an application load balancer, what the targets speak:
   * `http` or `https`.
   * @default - `tcp`, or `http`
   */
  readonly protocol?: 'tcp' | 'udp' | 'tcp-udp' | 'http' | 'https';
  /**
   * Listener port → the port on the targets, such as `{ 443: 30443 }`.
   * @default - the same port
   */
  readonly targetPorts?: Readonly<Record<number, number>>;
  /** @default 'instance' */
  readonly targetType?: 'instance' | 'ip';
  /**
   * Lets targets see the client's address. A target that calls its own load balancer then times out.
   * @default false, but AWS forces it on for UDP
   */
  readonly preserveClientIp?: boolean;
  /**
   * Fixed private addresses of a network load balancer, by zone. They cannot be changed later.
   * @default - chosen by AWS
   */
  readonly addresses?: Readonly<Record<string, string>>;
}

export interface LoadBalancerSite {
  readonly ranges: readonly string[];
  /** One in each node zone. */
  readonly internal: readonly Subnet[];
  /** Subnets in other zones, the best first. */
  readonly spare: readonly Subnet[];
  /** The subnets are placeholders, so nothing can be said about them yet. */
  readonly pending: boolean;
}

export interface LoadBalancerPlan {
  readonly kind: NonNullable<AwsLoadBalancerOptions['kind']>;
  readonly protocol: NonNullable<AwsLoadBalancerOptions['protocol']>;
  readonly listeners: readonly { readonly port: number; readonly targetPort: number }[];
  readonly healthCheck: CheckedHealthCheck;
  readonly targetType: 'instance' | 'ip';
  readonly preserveClientIp: boolean;
  readonly sources: readonly string[];
  readonly subnets: readonly Subnet[];
  readonly addresses: ReadonlyMap<Subnet, string>;
  readonly findings: readonly Finding[];
}

export function planLoadBalancer(options: AwsLoadBalancerOptions, site: LoadBalancerSite): LoadBalancerPlan {
  const kind = checkChoice('kind', options.kind ?? 'network', ['network', 'application'] as const);
  const protocols = kind === 'network' ? (['tcp', 'udp', 'tcp-udp'] as const) : (['http', 'https'] as const);
  const protocol = checkChoice<LoadBalancerPlan['protocol']>(
    `protocol of kind "${kind}"`,
    options.protocol ?? protocols[0],
    protocols,
  );
  const ports = checkPorts(options.ports, LISTENER_LIMIT);
  const targetPorts = checkKeys('targetPorts', options.targetPorts ?? {}, ports.map(String));
  const healthCheck = checkHealthCheck(
    { ...(protocol === 'https' && { protocol }), ...options.healthCheck },
    kind === 'application',
  );
  if (kind === 'application') checkApplication(options, healthCheck);

  const udp = protocol.includes('udp');
  const preserveClientIp = checkFlag('preserveClientIp', options.preserveClientIp, udp);
  if (udp && !preserveClientIp) {
    refuse(
      'invalid-value',
      `preserveClientIp false is not possible with protocol "${protocol}": AWS keeps it on for UDP; remove it`,
    );
  }
  const subnets = chooseSubnets(kind, site);
  const unprobed = protocol === 'udp' && healthCheck.port === undefined;
  return {
    kind,
    protocol,
    listeners: ports.map((port) => ({ port, targetPort: checkPort('targetPorts entry', targetPorts[port] ?? port) })),
    healthCheck,
    targetType: checkChoice('targetType', options.targetType ?? 'instance', ['instance', 'ip'] as const),
    preserveClientIp,
    sources: checkSources(options.allowedSources ?? site.ranges),
    subnets,
    addresses: site.pending ? new Map() : checkAddresses(options.addresses ?? {}, subnets),
    findings: unprobed ? [udpHealthCheck(ports)] : [],
  };
}

function checkApplication(options: AwsLoadBalancerOptions, healthCheck: CheckedHealthCheck): void {
  if (healthCheck.protocol === 'tcp') {
    refuse(
      'invalid-value',
      'healthCheck.protocol "tcp" is not possible on an application load balancer; use "http" or "https"',
    );
  }
  for (const key of ['addresses', 'preserveClientIp'] as const) {
    if (options[key] !== undefined) {
      refuse(
        'invalid-value',
        `${key} ${quote(options[key])} is not possible on an application load balancer; use kind: "network"`,
      );
    }
  }
}

function chooseSubnets(
  kind: LoadBalancerPlan['kind'],
  { internal, spare, pending }: LoadBalancerSite,
): readonly Subnet[] {
  if (internal.length === 0) {
    refuse(
      'no-subnet',
      'the network has no private or public subnet in a node zone for the load balancer; add a tier of type "private"',
    );
  }
  if (kind === 'network' && isEdgeZone(internal[0].zone!)) {
    refuse(
      'invalid-zone',
      `"${internal[0].zone}" is a Local or Wavelength Zone, which has no network load balancers; ` +
        'add a node zone of the region itself, or use kind: "application"',
    );
  }
  return kind === 'network' ? internal : applicationSubnets(internal, spare, pending, ', or use kind: "network"');
}

/** `own` has a subnet in each node zone. If that is one, the first of `spare` makes the second zone. */
export function applicationSubnets(
  own: readonly Subnet[],
  spare: readonly Subnet[],
  pending: boolean,
  orElse = '',
): readonly Subnet[] {
  const [{ zone, type }] = own;
  const subnets = own.length > 1 || isEdgeZone(zone!) ? own : [...own, ...spare.slice(0, 1)];
  if (subnets.length < 2 && !isEdgeZone(zone!)) {
    refuse(
      'needs-two-zones',
      `an application load balancer needs two zones, and the network has ${type === 'utility' ? 'public' : 'node'} subnets only in ${zone}; ` +
        `add a second zone to zones and keep nodeZones: ["${zone}"]${orElse}`,
    );
  }
  const small = subnets.find(({ cidr }) => !pending && isSmallForLoadBalancers(Cidr.tryParse(cidr)));
  if (small) {
    refuse(
      'small-load-balancer-subnet',
      `${small.name} (${small.cidr}) is too small for an application load balancer, which needs ` +
        `/${LOAD_BALANCER_PREFIX} or larger; use a larger range or tier${orElse}`,
    );
  }
  return subnets;
}

function checkAddresses(addresses: Readonly<Record<string, string>>, subnets: readonly Subnet[]): Map<Subnet, string> {
  checkKeys(
    'addresses',
    addresses,
    subnets.map(({ zone }) => zone!),
  );
  return new Map(
    subnets
      .filter(({ zone }) => zone! in addresses)
      .map((subnet) => [subnet, checkFixedAddress(addresses[subnet.zone!], subnet.cidr!, { first: 4, last: 1 })]),
  );
}

export function checkTargetZones(target: string, zones: readonly string[], { subnets }: LoadBalancerPlan): void {
  const fault = uncoveredFault(
    subnets.map(({ zone }) => zone!),
    zones,
  );
  if (fault)
    refuse('target-outside-load-balancer', `target ${target} ${fault}; add the zone to nodeZones, or move the target`);
}

/** For a target outside the VPC. */
export function checkReachable(host: Cidr): void {
  const allowed = [...RFC_1918, Cidr.parse('100.64.0.0/10')];
  if (!allowed.some((range) => range.contains(host))) {
    refuse('invalid-target', `target ${host} is a public address, which AWS refuses; use one in ${allowed.join(', ')}`);
  }
}

export function changedAddresses(path: string, { addresses }: LoadBalancerPlan, choices: Choices): Finding[] {
  return [...addresses].flatMap(([{ zone }, address]) => {
    const before = choices.replace(`address of ${path} in ${zone}`, address);
    const fault = `the address in ${zone} changes from ${before} to ${address}, which AWS refuses on a deployed load balancer`;
    return before
      ? warning('load-balancer-changed', `${fault}; undo it, or give the InternalLB a new ID to replace it`)
      : [];
  });
}
