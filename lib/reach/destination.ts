// Where traffic is going: a range that a route or a rule names.
import { Address6 } from 'ip-address';
import { byAddress, Cidr } from '../core/cidr';
import { nameOf, type Resource } from '../resources/resource';
import type { Value } from '../resources/value';

export interface Destination {
  /** Tells it from the others. It is never shown, since it may stand for a secret. */
  readonly key: string;
  readonly name: string;
  /** The addresses of a prefix list, or of an unknown value, cannot be seen. */
  readonly form: 'ipv4' | 'ipv6' | 'list' | 'unknown';
  /** Present for IPv4. */
  readonly cidr?: Cidr;
  /** A part of the internet that a rule denies on purpose. */
  readonly isBlocked?: boolean;
}

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'].map((range) =>
  Cidr.parse(range),
);
const PRIVATE_IPV6 = /^f[cd]/i;
/** The addresses before this one are no host's. */
const FIRST_ADDRESS = Cidr.parse('1.0.0.0/32');
/** More than that of any range. */
const EXACT = 129;

export const EVERYWHERE = ipv4Range(Cidr.parse('0.0.0.0/0'), 'the internet');
export const EVERYWHERE_IPV6 = ipv6Range('::/0', 'the internet over IPv6');
/** One host on the internet. It stands for them all where only one stack is looked at. */
export const INTERNET: Destination = { ...EVERYWHERE, cidr: FIRST_ADDRESS };

/** Many subnets share one list. */
const sampled = new WeakMap<readonly Destination[], readonly Destination[]>();

export function ipv4Range(cidr: Cidr, name = String(cidr)): Destination {
  return { key: String(cidr), name, form: 'ipv4', cidr };
}

export function ipv6Range(text: string, name = text): Destination {
  return { key: text.toLowerCase(), name, form: 'ipv6' };
}

/** `value` is a property of `from`. It has a range, unless `isList`. */
export function toDestination(value: Value, from: Resource, isList = false): Destination {
  const [text, cidr] = [value.text(), value.cidr()];
  if (cidr) return cidr.prefix === 0 ? EVERYWHERE : ipv4Range(cidr);
  if (text?.includes(':')) return text === EVERYWHERE_IPV6.key ? EVERYWHERE_IPV6 : ipv6Range(text);
  return {
    key: text ?? value.unknown?.target ?? value.unknown?.key ?? from.address,
    name: text ?? `the destination of ${nameOf(from)}`,
    form: isList ? 'list' : 'unknown',
  };
}

export function isEverywhere({ key }: Destination): boolean {
  return key === EVERYWHERE.key || key === EVERYWHERE_IPV6.key;
}

export function isOnInternet({ form, key, cidr }: Destination): boolean {
  if (form === 'ipv6') return !PRIVATE_IPV6.test(key);
  return cidr !== undefined && !PRIVATE_RANGES.some((range) => range.contains(cidr));
}

/** How closely a route's or a rule's range fits a destination: the longer its prefix the closer. Undefined if it misses. */
export function fit(range: Destination, to: Destination): number | undefined {
  if (range.cidr && to.cidr) return range.cidr.contains(to.cidr) ? range.cidr.prefix : undefined;
  if (range.key === to.key) return EXACT;
  if (range.form !== 'ipv6' || to.form !== 'ipv6')
    return range.key === EVERYWHERE.key && to.form !== 'ipv6' ? 0 : undefined;
  if (!Address6.isValid(range.key) || !Address6.isValid(to.key)) return undefined;
  const outer = new Address6(range.key);
  return new Address6(to.key).isInSubnet(outer) ? outer.subnetMask : undefined;
}

/**
 * Narrows each range to one address that is in none of the narrower ranges, so that it meets the same routes and rules
 * as the rest of what they leave. A range that they cover whole is dropped.
 */
export function samplesOf(destinations: readonly Destination[]): readonly Destination[] {
  if (!sampled.has(destinations)) sampled.set(destinations, takeSamples(destinations));
  return sampled.get(destinations)!;
}

/** A host on the internet that none of the narrower `destinations` has. */
export function internetAmong(destinations: readonly Destination[]): Destination {
  return samplesOf(destinations).find(({ key }) => key === EVERYWHERE.key) ?? INTERNET;
}

function takeSamples(destinations: readonly Destination[]): Destination[] {
  const distinct = [...new Map(destinations.map((each) => [each.key, each])).values()];
  const ranges = distinct.flatMap(({ cidr }) => cidr ?? []).sort(byAddress);
  return distinct.flatMap((destination) => {
    const { cidr } = destination;
    if (!cidr) return destination;
    let address = Math.max(cidr.start, FIRST_ADDRESS.start);
    for (const range of ranges)
      if (range.prefix > cidr.prefix && range.start <= address && address < range.end) address = range.end;
    return address < cidr.end ? { ...destination, cidr: new Cidr(address, 32) } : [];
  });
}
