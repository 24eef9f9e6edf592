// What the text map and the SVG both draw.
import { byAddress, Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import { listOf } from '../core/input';
import { CLOUDS } from '../layout/clouds';
import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import { count } from './command';

export interface Block {
  readonly cidr: Cidr;
  readonly label: string;
  /** Absent on a block that is held or free. */
  readonly subnet?: Subnet;
  readonly free?: boolean;
  /** For a block that is in use: its colour, a shorter label, and what goes in the last column. */
  readonly colour?: string;
  readonly short?: string;
  readonly detail?: string;
}

export interface RangeMap {
  readonly range: Cidr;
  readonly blocks: Block[];
}

/** Each range of the network, with the blocks that make it up, by address. */
export function addressMap({ cidr, secondaryCidrs, subnets, held, free }: NetworkLayout): RangeMap[] {
  const blocks: Block[] = [
    ...subnets.flatMap((subnet) => (subnet.cidr ? { cidr: Cidr.parse(subnet.cidr), label: subnet.name, subnet } : [])),
    ...held.map((range) => ({ cidr: Cidr.parse(range.cidr), label: range.reason })),
    ...free.map((range) => ({ cidr: Cidr.parse(range), label: 'free', free: true })),
  ].sort((a, b) => byAddress(a.cidr, b.cidr));
  return (cidr === undefined ? [] : [cidr, ...secondaryCidrs])
    .map((text) => Cidr.parse(text))
    .map((range) => ({ range, blocks: blocks.filter((block) => range.contains(block.cidr)) }));
}

export function headline({ cloud, cidr, secondaryCidrs }: NetworkLayout): string {
  return `${cidr ? listOf([cidr, ...secondaryCidrs]) : 'Subnets'} on ${CLOUDS[cloud].title}`;
}

export function roomLeft(layout: NetworkLayout): string {
  const { cloud, cidr, subnets, maxNodes, podsPerNode, podNetworking, instanceType } = layout;
  const pods =
    podNetworking === 'overlay'
      ? 'with an overlay network'
      : podNetworking === 'kubenet'
        ? 'with kubenet, which takes a route for each'
        : `at ${podsPerNode} pods each (${podNetworking}${instanceType ? ` on ${instanceType}` : ''})`;
  const nodes = subnets.every((subnet) => subnet.cidr) ? `Room for ${count(maxNodes, 'node')} ${pods}.` : '';
  if (cloud !== 'aws' || !cidr || subnets.some(({ id }) => id)) return nodes;
  const more = furtherZones(layout);
  const fit = more === 1 ? '1 more zone fits.' : `${more} more zones fit.`;
  return `${nodes} ${more > 0 ? fit : 'No more zones of this size fit.'}`.trim();
}

/** `spareZones` counts only the room that is held. Free space takes zones too. */
function furtherZones({ cidr, secondaryCidrs, subnets, free, held }: NetworkLayout): number {
  const inOneZone = [...groupBy(subnets, ({ tier }) => tier).values()].map(([first]) => Cidr.parse(first.cidr!));
  const room = [...free, ...held.map((block) => block.cidr)].map((block) => Cidr.parse(block));
  const sizeOf = (blocks: readonly Cidr[], range: Cidr, { prefix }: Cidr): number =>
    blocks.filter((block) => range.contains(block) && block.prefix <= prefix).reduce((sum, { size }) => sum + size, 0);
  // Every size divides the next, so subnets fit if those of each size and up have room in the blocks of that size and up.
  const counts = inOneZone.map((subnet) => {
    const range = [cidr!, ...secondaryCidrs].map((each) => Cidr.parse(each)).find((each) => each.contains(subnet))!;
    return Math.floor(sizeOf(room, range, subnet) / sizeOf(inOneZone, range, subnet));
  });
  return Math.min(...counts);
}
