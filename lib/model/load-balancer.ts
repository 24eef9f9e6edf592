// What an internal load balancer takes on either cloud.
import { Cidr } from '../core/cidr';
import { type Finding, refuse, type Waivers, warning } from '../core/findings';
import {
  checkChoice,
  checkFlag,
  checkInteger,
  checkKeys,
  checkList,
  checkSet,
  checkText,
  isToken,
  listOf,
  quote,
} from '../core/input';
import type { NamedRanges } from './connections';

/** How a load balancer tests whether a target is ready for traffic. */
export interface HealthCheck {
  /**
   * What the check speaks.
   * @default - `http` if there is a `path` or the load balancer speaks HTTP, otherwise `tcp`
   */
  readonly protocol?: 'tcp' | 'http' | 'https';
  /**
   * The port to check.
   * @default - the port that traffic goes to; on GCE, the first such port
   */
  readonly port?: number;
  /**
   * The path that an HTTP or HTTPS check asks for.
   * @default '/'
   */
  readonly path?: string;
}

export interface LoadBalancerOptions {
  /** The ports that clients connect to. */
  readonly ports: readonly number[];
  /**
   * How the targets are checked.
   * @default - a TCP check, or an HTTP check of `/` where the load balancer speaks HTTP
   */
  readonly healthCheck?: HealthCheck;
  /**
   * The IPv4 ranges that may connect. An empty list admits nobody.
   * @default - the network's own ranges
   */
  readonly allowedSources?: readonly string[];
  /**
   * Admits the network's peers too. Call `peerWith` before you make the load balancer.
   * @default false
   */
  readonly allowPeers?: boolean;
  /**
   * Warnings to leave out: id → reason.
   * @default - none
   */
  readonly waivers?: Waivers;
}

export type CheckedHealthCheck = HealthCheck & Required<Pick<HealthCheck, 'protocol'>>;

export function checkPort(field: string, port: unknown): number {
  return checkInteger(field, port, 1, 65_535);
}

export function checkPorts(ports: readonly number[], limit: number): readonly number[] {
  return checkSet('ports', ports, limit, '[6443]').map((port) => checkPort('port', port));
}

export function checkHealthCheck(check: HealthCheck = {}, speaksHttp: boolean): CheckedHealthCheck {
  checkKeys('healthCheck', check, ['protocol', 'port', 'path']);
  const fallback = speaksHttp || check.path !== undefined ? 'http' : 'tcp';
  const protocol = checkChoice('healthCheck.protocol', check.protocol ?? fallback, ['tcp', 'http', 'https'] as const);
  if (protocol === 'tcp' && check.path !== undefined) {
    refuse(
      'invalid-value',
      `healthCheck.path ${quote(check.path)} has no meaning in a TCP check; use protocol "http" or "https"`,
    );
  }
  const pathFormat = { pattern: /^\/[\w\-./?=&~]{0,1023}$/, rule: 'a URL path', example: '/readyz' };
  return {
    protocol,
    port: check.port === undefined ? undefined : checkPort('healthCheck.port', check.port),
    path: protocol === 'tcp' ? undefined : checkText('healthCheck.path', check.path ?? '/', pathFormat),
  };
}

export function udpHealthCheck(ports: readonly number[]): Finding {
  return warning(
    'udp-health-check',
    `health checks are TCP even for UDP, so targets must also accept TCP on port ${listOf(ports)}; ` +
      'if they do not, set healthCheck.port',
  );
}

/** `own` are the network's ranges. Only undefined stands for those: null is what an emptied list in YAML or JSON becomes. */
export function checkSources({ allowedSources }: LoadBalancerOptions, own: readonly string[]): string[] {
  const sources = checkList(
    'allowedSources',
    allowedSources === undefined ? own : allowedSources,
    1000,
    '["10.0.0.0/8"]',
  );
  for (const source of sources.filter((each) => !isToken(each))) Cidr.parse(source, 'allowedSources entry');
  return [...new Set(sources)];
}

/** Refuses a fixed address that the subnet cannot give out. Each cloud keeps some at either end. */
export function checkFixedAddress(address: string, subnet: string, kept: { first: number; last: number }): string {
  const host = Cidr.tryParse(`${address}/32`);
  const range = Cidr.parse(subnet);
  const [lowest, highest] = [range.start + kept.first, range.end - 1 - kept.last];
  if (!host || host.start < lowest || host.start > highest) {
    const text = (start: number): string => String(new Cidr(start, 32)).slice(0, -3);
    refuse(
      'invalid-address',
      `address ${quote(address)} is not one that the load balancer's subnet ${subnet} can give out; ` +
        `use one from ${text(lowest)} to ${text(highest)}`,
    );
  }
  return address;
}

/** The ranges that `allowPeers` adds to a load balancer's sources. */
export function peerSources({ allowPeers }: LoadBalancerOptions, peers: readonly NamedRanges[] = []): string[] {
  return checkFlag('allowPeers', allowPeers) ? peers.flatMap(({ ranges }) => ranges) : [];
}
