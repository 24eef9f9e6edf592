// Every network of a lock file at once, as a table and as an address map.
import { byAddress, Cidr, outermost } from '../core/cidr';
import { columns } from '../core/columns';
import { listOf } from '../core/input';
import { CLOUDS } from '../layout/clouds';
import { FreeSpace } from '../layout/free-space';
import { entryName, environmentLabel } from '../lock/entries';
import type { LockEntry } from '../lock/entry';
import { isRetired, rangesOf, reservedIn } from '../lock/estate';
import type { Block, RangeMap } from './address-map';
import { count } from './command';
import { mapSvg } from './svg';

/** Ranges from no pool are drawn in the private block that they are in. */
const BACKDROP_PREFIX = { 10: 8, 172: 12, 192: 16, 100: 10 } as Readonly<Record<number, number>>;
const COLOURS = { aws: '#b85c00', gce: '#2f6fd0' };

interface Placed {
  readonly entry: LockEntry;
  readonly cidr: Cidr;
}

function rangesIn(entries: readonly LockEntry[]): Placed[] {
  return entries
    .filter(({ construct }) => construct === 'ClusterNetwork')
    .flatMap((entry) => rangesOf(entry).map((range) => ({ entry, cidr: Cidr.parse(range) })))
    .sort((a, b) => byAddress(a.cidr, b.cidr));
}

function poolsOf(entries: readonly LockEntry[]): Cidr[] {
  return outermost(entries.flatMap(({ pool }) => Cidr.tryParse(pool) ?? []));
}

export function estateTable(entries: readonly LockEntry[]): string {
  const placed = rangesIn(entries);
  const source = ({ entry, cidr }: Placed): string =>
    isRetired(entry) ? 'retired' : entry.pool && entry.cidr === String(cidr) ? 'pool' : 'stated';
  const rows = placed.map((each) => {
    const { entry, cidr } = each;
    return [
      String(cidr),
      entryName(entry),
      entry.clusterName,
      CLOUDS[entry.cloud].title,
      environmentLabel(entry),
      source(each),
    ];
  });
  const reserved = reservedIn(entries);
  const room = poolsOf(entries).map((pool) => {
    const free = FreeSpace.of(pool, [...placed.map(({ cidr }) => cidr), ...reserved]);
    const largest = free.blocks.toSorted((a, b) => a.prefix - b.prefix).at(0);
    return `Pool ${pool}: ${Math.floor((100 * free.size) / pool.size)}% is free${largest ? `, and the largest free block is ${largest}` : ''}`;
  });
  return [
    columns([['RANGE', 'NETWORK', 'CLUSTER', 'CLOUD', 'ENVIRONMENT', 'FROM'], ...rows]),
    ...room,
    ...(reserved.length > 0 ? [`Reserved: ${reserved.join(', ')}`] : []),
  ].join('\n');
}

export function estateSvg(entries: readonly LockEntry[]): string {
  const placed = rangesIn(entries);
  const pools = poolsOf(entries);
  const allReserved = outermost(reservedIn(entries));
  const backdrop = ({ cidr }: Placed): Cidr =>
    pools.find((pool) => pool.contains(cidr)) ??
    cidr.widen(Math.min(cidr.prefix, BACKDROP_PREFIX[cidr.start >>> 24] ?? 8));
  const maps = outermost(placed.map(backdrop)).map((range): RangeMap => {
    const inside = placed.filter(({ cidr }) => range.contains(cidr));
    const reserved = allReserved.filter((cidr) => range.contains(cidr));
    const taken = inside.map(({ cidr }) => cidr);
    // A network that states its range may lie in a reserved one.
    const kept = reserved.flatMap((cidr) => FreeSpace.of(cidr, taken).blocks);
    const free = FreeSpace.of(range, [...taken, ...reserved]);
    const blocks: Block[] = [
      ...inside.map(({ entry, cidr }) =>
        isRetired(entry)
          ? { cidr, label: `${entryName(entry)} (retired)` }
          : {
              cidr,
              label: entryName(entry),
              short: entry.clusterName,
              colour: COLOURS[entry.cloud],
              detail: CLOUDS[entry.cloud].title,
            },
      ),
      ...kept.map((cidr) => ({ cidr, label: 'reserved' })),
      ...free.blocks.map((cidr) => ({ cidr, label: 'free', free: true })),
    ];
    return { range, blocks: blocks.sort((a, b) => byAddress(a.cidr, b.cidr)) };
  });
  const networks = new Set(placed.map(({ entry }) => entry).filter((entry) => !isRetired(entry))).size;
  return mapSvg({
    title: count(networks, 'network'),
    subtitle: pools.length > 0 ? `From ${listOf(pools)}` : '',
    detail: 'cloud',
    maps,
  });
}
