// What each subnet of a stack can get to, and through what.
import type { Cidr } from '../core/cidr';
import { distinct } from '../core/collections';
import { linkTo, nameOf, type Resource } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { Unknown, type Value } from '../resources/value';
import type { Destination } from './destination';
import { Ports } from './ports';

/** Where traffic leaves its network. On the internet, that decides which address it comes from. */
export interface Exit {
  /** With `hosts`, each host has an address of its own. A `gateway` leads to networks that we cannot see into. */
  readonly kind: 'hosts' | 'nat' | 'gateway';
  readonly name: string;
  /** The addresses or the gateway: links to those that are here, and otherwise the values that name them. */
  readonly ids: readonly unknown[];
}

/** What becomes of the traffic from one subnet to one destination. */
export interface NetworkPath {
  readonly end: 'reached' | 'local' | 'nowhere' | 'unknown';
  readonly exit?: Exit;
  /** The TCP ports on which the subnet can connect and get a reply. */
  readonly outbound: Ports;
  /** Those on which the destination can connect to the subnet. */
  readonly inbound: Ports;
  /** Absent if no network ACL is on the way. */
  readonly udp?: UdpPorts;
  /**
   * What an attachment delivers to its own subnet passes no inbound rule, so it gets in on these ports.
   * If the attachment has other subnets, traffic can also come through those, and is then filtered.
   */
  readonly bypass?: { readonly ports: Ports; readonly udpPorts?: Ports; readonly isOnlyWay: boolean };
  /** Every resource that has a say in it. */
  readonly through: readonly Resource[];
  /** Why traffic that has a route does not arrive, as a clause. */
  readonly obstacle?: string;
  /** The network ACL that lets connections out, and not their replies in. */
  readonly repliesDroppedBy?: Resource;
}

export type Direction = 'inbound' | 'outbound';

/** UDP need not be answered, so each direction stands alone, and has the replies too. Undefined means unknown. */
export type UdpPorts = Readonly<Record<Direction, Ports | undefined>>;

/** A subnet, or on GCE one of its ranges. */
export interface SubnetReach {
  /** The same before and after a change. */
  readonly key: string;
  readonly name: string;
  readonly subnet: Resource;
  readonly cidr?: Cidr;
  /** The key of its VPC or network. */
  readonly network?: string;
  /** Whether its default route leads to an internet gateway. Undefined if that is unknown. */
  readonly isPublic?: boolean;
  /** The internet, and the ranges that its routes and rules tell apart. */
  readonly destinations: readonly Destination[];
  /** Subnets with the same profile have the same destinations, and their paths differ only in `through`. */
  readonly profile: string;
  /** Its network ACL, as text that differs when the rules do. */
  readonly filter?: string;
  /** What it reaches by name and not by address, such as endpoints, by what a message calls each. */
  readonly services: ReadonlyMap<string, NetworkPath>;
  /** `to` is one address, or a destination whose addresses cannot be seen. */
  path(to: Destination): NetworkPath;
}

export interface Reach {
  readonly subnets: readonly SubnetReach[];
  /** The routes, rules and associations of subnets that are not here. */
  readonly unplaced: readonly Resource[];
}

/**
 * The resources on one side of a change. An attachment or an association that is not among them may be in another
 * stack. But one that only the `other` side has is known to be missing.
 */
export interface Side {
  readonly resources: Resources;
  readonly other: Resources;
}

/** The key in `services` of the path to each service that is not listed. It says which resources could have given one. */
export const ANY_SERVICE = '*';

export function reached(exit: Exit | undefined, through: readonly Resource[], inbound = Ports.NONE): NetworkPath {
  return { end: 'reached', exit, outbound: Ports.ALL, inbound, through };
}

export function nowhere(through: readonly Resource[], obstacle?: string): NetworkPath {
  return { end: 'nowhere', outbound: Ports.NONE, inbound: Ports.NONE, through, obstacle };
}

export function unknown(through: readonly Resource[]): NetworkPath {
  return { ...nowhere(through), end: 'unknown' };
}

/** The path, with some resources before it. */
export function behind(first: readonly Resource[], path: NetworkPath): NetworkPath {
  return { ...path, through: [...first, ...path.through] };
}

export function udpPorts({ udp }: NetworkPath): UdpPorts {
  return udp ?? { inbound: Ports.ALL, outbound: Ports.ALL };
}

/** What is left of a path's UDP after one more filter. */
export function narrowUdp(path: NetworkPath, { inbound, outbound }: UdpPorts): UdpPorts {
  const own = udpPorts(path);
  return { inbound: inbound && own.inbound?.and(inbound), outbound: outbound && own.outbound?.and(outbound) };
}

/** The same, where `inside` leads from a gateway back to the subnet. What the subnet sends is inbound there. */
export function udpThroughGateway(path: NetworkPath, inside: NetworkPath): UdpPorts {
  const { inbound, outbound } = udpPorts(inside);
  return narrowUdp(path, { inbound: outbound, outbound: inbound });
}

export function isOpen({ outbound }: NetworkPath): boolean {
  return outbound.size > 0;
}

/** What is true of the traffic whichever of several paths it takes. */
export function eitherOf(paths: readonly NetworkPath[]): NetworkPath {
  const [first] = paths;
  if (paths.length === 1) return first;
  const through = distinct(paths.flatMap((path) => path.through));
  const outline = ({ end, exit, outbound, inbound, bypass }: NetworkPath): string =>
    `${end} ${exit?.kind} ${outbound} ${inbound} ${bypass?.ports}`;
  if (distinct(paths.map(outline)).length !== 1) return unknown(through);
  if (distinct(paths.map(({ exit }) => exit?.name)).length === 1) return { ...first, through };
  const among = paths.flatMap(({ exit }) => exit!.ids.map((id) => (id as Unknown).target));
  const one = new Unknown(undefined, undefined, among.every((each) => each !== undefined) ? among : undefined);
  return { ...first, through, exit: { ...first.exit!, name: 'one of several addresses', ids: [one] } };
}

/** `value` is a property that refers to `found`, or to something that is made elsewhere. */
export function exitAt(kind: Exit['kind'], value: Value, found: Resource | undefined): Exit {
  if (found) return { kind, name: nameOf(found), ids: [linkTo(found)] };
  const thing = kind === 'gateway' ? 'gateway' : 'address';
  const unnamed = value.unknown?.among ? `a new ${thing}` : `an unknown ${thing}`;
  return { kind, name: value.text() ?? unnamed, ids: [value.raw] };
}
