// What an internal load balancer takes on either cloud.
import { Cidr } from '../core/cidr';
import { type Finding, type Path, refuseAt, type Waivers, warning } from '../core/findings';
import { listOf, quote } from '../core/input';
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
   * @minimum 1 @maximum 65535
   */
  readonly port?: number;
  /**
   * The path that an HTTP or HTTPS check asks for.
   * @default '/'
   * @format url-path
   */
  readonly path?: string;
}

/** The props of a load balancer on either cloud. */
export interface LoadBalancerOptions {
  /** The ports that clients connect to. @minimum 1 @maximum 65535 @minItems 1 @maxItems 256 @uniqueItems */
  readonly ports: readonly number[];
  /**
   * How the targets are checked.
   * @default - a TCP check, or an HTTP check of `/` where the load balancer speaks HTTP
   */
  readonly healthCheck?: HealthCheck;
  /**
   * The IPv4 ranges that may connect. An empty list admits nobody.
   * @default - the network's own ranges
   * @format ipv4-range @deferred @maxItems 1000 @whenEmpty admit the whole network, while [] admits nobody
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
   * @format reason @deferred
   */
  readonly waivers?: Waivers;
}

export type FullHealthCheck = HealthCheck & Required<Pick<HealthCheck, 'protocol'>>;

export function checkPortCount({ ports }: LoadBalancerOptions, limit: number): void {
  if (ports.length > limit)
    refuseAt(['ports'], 'limit', `has ${ports.length} entries, and the limit is ${limit}`, 'give fewer');
}

export function checkHealthCheck({ healthCheck: { protocol, path } = {} }: LoadBalancerOptions): void {
  if (protocol === 'tcp' && path !== undefined)
    refuseAt(
      ['healthCheck', 'path'],
      'invalid-value',
      `${quote(path)} has no meaning in a TCP check`,
      'use protocol "http" or "https"',
    );
}

export function fullHealthCheck(check: HealthCheck = {}, speaksHttp: boolean): FullHealthCheck {
  const { protocol = speaksHttp || check.path !== undefined ? 'http' : 'tcp', port, path = '/' } = check;
  return { protocol, port, path: protocol === 'tcp' ? undefined : path };
}

export function udpHealthCheck(ports: readonly number[]): Finding {
  return warning(
    'udp-health-check',
    `health checks are TCP even for UDP, so targets must also accept TCP on port ${listOf(ports)}`,
    'if they do not, set healthCheck.port',
  );
}

/** The ranges that may connect. `own` are the network's. */
export function clientSources(
  options: LoadBalancerOptions,
  own: readonly string[],
  peers: readonly NamedRanges[] = [],
): string[] {
  return [
    ...new Set([
      ...(options.allowedSources ?? own),
      ...(options.allowPeers ? peers.flatMap(({ ranges }) => ranges) : []),
    ]),
  ];
}

/** Refuses a fixed address that the subnet cannot give out. Each cloud keeps some at either end. */
export function checkFixedAddress(
  path: Path,
  address: string,
  subnet: string,
  kept: { first: number; last: number },
): string {
  const host = Cidr.tryParse(`${address}/32`);
  const range = Cidr.parse(subnet);
  const [lowest, highest] = [range.start + kept.first, range.end - 1 - kept.last];
  if (!host || host.start < lowest || host.start > highest) {
    const text = (start: number): string => new Cidr(start, 32).address;
    refuseAt(
      path,
      'invalid-address',
      `${quote(address)} is not one that the load balancer's subnet ${subnet} can give out`,
      `use one from ${text(lowest)} to ${text(highest)}`,
    );
  }
  return address;
}
