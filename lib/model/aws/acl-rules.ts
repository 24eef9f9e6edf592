// The rules of a tier's network ACL, and the entries that AWS needs for them: one for each range and each span of ports.
import { Address6 } from 'ip-address';
import { Cidr } from '../../core/cidr';
import { type Path, refuseAt } from '../../core/findings';
import { checkChoice, checkEach, quote } from '../../core/input';
import type { Subnet } from '../../layout/types';
import { type Link, textOf } from '../resources';

/** A network ACL. It keeps no state, so replies need rules too. The first rule that matches wins, and the rest is denied. */
export interface NetworkAcl {
  /** What may come into the tier's subnets. @maxItems 80 */
  readonly inbound: readonly AclRule[];
  /** What may leave them. @maxItems 80 */
  readonly outbound: readonly AclRule[];
}

/** A rule of a network ACL. Give one of `tier` and `cidr`. */
export interface AclRule {
  /**
   * The tier at the other end. It stands for each of its subnets, over IPv6 too.
   * @default - `cidr`
   */
  readonly tier?: string;
  /**
   * The IPv4 or IPv6 range at the other end.
   * @default - `tier`
   */
  readonly cidr?: string;
  /**
   * The ports that the traffic goes to, such as `443` or `'1024-65535'`.
   * @default - every port
   * @minItems 1 @maxItems 40 @uniqueItems @whenEmpty mean every port
   */
  readonly ports?: readonly (number | string)[];
  /**
   * The IP protocol.
   * @default - `tcp` with `ports`, and otherwise `all`
   */
  readonly protocol?: 'tcp' | 'udp' | 'icmp' | 'all';
  /**
   * What becomes of the traffic.
   * @default 'allow'
   */
  readonly action?: 'allow' | 'deny';
}

export const DIRECTIONS = ['inbound', 'outbound'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export const LAST_PORT = 65_535;
export const PROTOCOL_NUMBERS = { all: -1, icmp: 1, tcp: 6, udp: 17, icmpv6: 58 } as const;

export interface AclEntry {
  readonly action: 'allow' | 'deny';
  readonly protocol: keyof typeof PROTOCOL_NUMBERS;
  /** Present for TCP and UDP. */
  readonly ports?: readonly [from: number, to: number];
  /** One of these two is present. A reference stands for the IPv6 range of a subnet. */
  readonly cidr?: string;
  readonly ipv6Cidr?: Link<'subnet'>;
}

/** Each tier's entries, in order. A tier with no ACL has no key. */
export type AclsByTier = Readonly<Record<string, Readonly<Record<Direction, readonly AclEntry[]>>>>;

/** `tiers` are the names that a rule can have. */
export function checkAcl(path: Path, acl: NetworkAcl, tiers: readonly string[]): void {
  checkEach(DIRECTIONS, (direction) =>
    checkEach(acl[direction], (rule, index) => checkRule([...path, direction, index], rule, tiers)),
  );
}

function checkRule(path: Path, rule: AclRule, tiers: readonly string[]): void {
  const { tier, cidr, ports, protocol } = rule;
  if ((tier === undefined) === (cidr === undefined))
    refuseAt(
      path,
      'invalid-value',
      `${quote(rule)} must have one of tier and cidr`,
      'for everywhere, give cidr: "0.0.0.0/0"',
    );
  if (cidr === undefined) checkChoice([...path, 'tier'], tier, tiers);
  else checkRange([...path, 'cidr'], cidr);
  if (ports && (protocol === 'icmp' || protocol === 'all'))
    refuseAt(
      [...path, 'ports'],
      'invalid-value',
      `${quote(ports)} mean nothing to protocol "${protocol}"`,
      'remove them, or give "tcp" or "udp"',
    );
  checkEach(ports, (each, index) => {
    const [from, to] = spanOf(each);
    if (!(from <= to && to <= LAST_PORT))
      refuseAt(
        [...path, 'ports', index],
        'invalid-value',
        `${quote(each)} must be a port or a span of ports, such as 443 or "1024-65535"`,
      );
  });
}

/** A range of either IP version. AWS stores an IPv6 range in its short form, so any other would differ in every plan. */
export function checkRange(path: Path, text: string): void {
  if (!isIpv6(text)) return void Cidr.parse(text, path);
  if (!text.includes('/') || !Address6.isValid(text))
    refuseAt(path, 'invalid-cidr', `${quote(text)} must be an IPv6 range, such as "2001:db8::/32"`);
  const range = new Address6(text);
  const short = `${range.startAddress().correctForm()}/${range.subnetMask}`;
  if (short !== text)
    refuseAt(path, 'invalid-cidr', `${quote(text)} is not written as AWS stores it`, `write "${short}"`);
}

export function isIpv6(range: string): boolean {
  return range.includes(':');
}

/** Both are NaN if it is neither a port nor a span. */
function spanOf(ports: number | string): [number, number] {
  const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(String(ports)) ?? [];
  return [Number(from), Number(to)];
}

export function entriesOf(rule: AclRule, subnets: readonly (Subnet & { readonly link: Link<'subnet'> })[]): AclEntry[] {
  const { tier, cidr, ports, protocol = ports ? 'tcp' : 'all', action = 'allow' } = rule;
  const ofTier = subnets.filter((subnet) => subnet.tier === tier);
  const peers: Pick<AclEntry, 'cidr' | 'ipv6Cidr'>[] =
    cidr === undefined
      ? [
          ...ofTier.map((subnet) => ({ cidr: subnet.cidr })),
          ...ofTier.filter(({ ipv6Index }) => ipv6Index !== undefined).map(({ link }) => ({ ipv6Cidr: link })),
        ]
      : [isIpv6(cidr) ? { ipv6Cidr: cidr } : { cidr }];
  const spans = protocol === 'tcp' || protocol === 'udp' ? (ports ?? [`0-${LAST_PORT}`]).map(spanOf) : [undefined];
  return peers.flatMap((peer) =>
    spans.map((span) => ({
      action,
      protocol: protocol === 'icmp' && peer.ipv6Cidr ? 'icmpv6' : protocol,
      ports: span,
      ...peer,
    })),
  );
}

/** What the lock knows an entry by, as in `allow tcp 443-443 10.0.0.0/16`. */
export function textOfEntry({ action, protocol, ports, cidr, ipv6Cidr }: AclEntry): string {
  return [action, protocol, ports?.join('-'), cidr ?? textOf(ipv6Cidr!)].filter(Boolean).join(' ');
}
