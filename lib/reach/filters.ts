// Lists of rules in which the first that matches wins: network ACLs, security groups and GCE's firewall rules.
import type { Resource } from '../resources/resource';
import type { Value } from '../resources/value';
import { type Destination, fit } from './destination';
import { Ports } from './ports';

export type Protocol = 'tcp' | 'udp';

export interface FilterRule {
  readonly resource: Resource;
  /** The lowest comes first. */
  readonly order: number;
  /** This and the fields below are undefined if they are unknown. */
  readonly allows?: boolean;
  readonly range: Destination;
  readonly protocol?: string;
  readonly ports?: Ports;
}

const PROTOCOLS: Readonly<Record<string, string>> = { '6': 'tcp', '17': 'udp', '-1': 'all' };

/** The protocol and the ports of one of AWS's rules. `span` has its first and last port. */
export function trafficOf(protocol: Value, span: Value): Pick<FilterRule, 'protocol' | 'ports'> {
  const name = protocolName(protocol);
  const [from, to] = [span.get('from', 'from_port').number(0), span.get('to', 'to_port').number(65_535)];
  if (name === 'all') return { protocol: name, ports: Ports.ALL };
  return { protocol: name, ports: from === undefined || to === undefined ? undefined : Ports.between(from, to) };
}

export function protocolName(protocol: Value): string | undefined {
  const text = protocol.text()?.toLowerCase();
  return text && Object.hasOwn(PROTOCOLS, text) ? PROTOCOLS[text] : text;
}

/** The ports that the rules allow to or from `peer`. Undefined if that depends on an unknown value. */
export function allowedPorts(
  rules: readonly FilterRule[],
  peer: Destination,
  protocol: Protocol = 'tcp',
): Ports | undefined {
  const relevant = rules
    .filter((rule) => [protocol, 'all', undefined].includes(rule.protocol))
    .filter(({ range }) => range.form === 'unknown' || fit(range, peer) !== undefined)
    .sort((a, b) => a.order - b.order || Number(a.allows ?? 0) - Number(b.allows ?? 0));
  const allowedIf = (unknownAllows: boolean): Ports => {
    let [allowed, decided] = [Ports.NONE, Ports.NONE];
    for (const { allows = unknownAllows, range, ports, protocol: stated } of relevant) {
      const isCertain = ports && stated && fit(range, peer) !== undefined;
      if (!isCertain && allows !== unknownAllows) continue;
      if (allows) allowed = allowed.or((ports ?? Ports.ALL).without(decided));
      decided = decided.or(ports ?? Ports.ALL);
    }
    return allowed;
  };
  const [least, most] = [allowedIf(false), allowedIf(true)];
  return least.size === most.size ? least : undefined;
}
