// What the text map and the SVG both draw.
import { byAddress, Cidr } from '../core/cidr';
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

export function roomLeft({
  cloud,
  cidr,
  subnets,
  maxNodes,
  podsPerNode,
  podNetworking,
  instanceType,
  spareZones,
}: NetworkLayout): string {
  const pods =
    podNetworking === 'overlay'
      ? 'with an overlay network'
      : `at ${podsPerNode} pods each (${podNetworking}${instanceType ? ` on ${instanceType}` : ''})`;
  const nodes = subnets.every((subnet) => subnet.cidr) ? `Room for ${count(maxNodes, 'node')} ${pods}.` : '';
  const zones =
    cloud === 'aws' && cidr && !subnets.some(({ id }) => id)
      ? `${spareZones || 'No'} more ${spareZones === 1 ? 'zone fits' : 'zones fit'}.`
      : '';
  return `${nodes} ${zones}`.trim();
}
