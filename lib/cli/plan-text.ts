import type { Cidr } from '../core/cidr';
import { groupBy } from '../core/collections';
import { columns } from '../core/columns';
import type { LayoutDiff } from '../layout/diff';
import type { NetworkLayout } from '../layout/network-layout';
import { addressMap, type Block, headline, roomLeft } from './address-map';
import { count } from './command';

const CELLS = 64;
const LISTED = 24;

export function layoutText(layout: NetworkLayout): string {
  const { held, free } = layout;
  const listed = (title: string, lines: string[]): string =>
    [
      `${title}:`,
      ...lines.slice(0, LISTED),
      ...(lines.length > LISTED ? [`and ${lines.length - LISTED} more; see --json`] : []),
    ].join('\n  ');
  const width = held.reduce((most, { cidr }) => Math.max(most, cidr.length), 0);
  return [
    headline(layout),
    String(layout),
    ...addressMap(layout).map(({ range, blocks }) => textMap(range, blocks)),
    held.length > 0 &&
      listed(
        'Held',
        held.map(({ cidr, reason }) => `${cidr.padEnd(width)}  ${reason}`),
      ),
    free.length > 0 ? listed('Free', [...free]) : layout.cidr && 'Free: none',
    roomLeft(layout),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The map has a row for each tier, so that it needs no colour. A cell that is only partly used is shaded. */
function textMap(range: Cidr, blocks: readonly Block[]): string {
  const cell = range.size / CELLS;
  const rank = ({ subnet, free }: Block): number => (subnet ? 0 : free ? 2 : 1);
  const rows = groupBy(
    blocks.toSorted((a, b) => rank(a) - rank(b)),
    (block) => block.subnet?.tier ?? (block.free ? '(free)' : '(held)'),
  );
  const lines = [...rows].map(([label, own]) => {
    const used = new Array<number>(CELLS).fill(0);
    for (const { cidr } of own) {
      const first = Math.floor((cidr.start - range.start) / cell);
      for (let index = first; index < first + Math.ceil(cidr.size / cell); index++)
        used[index] += Math.min(1, cidr.size / cell);
    }
    const share = (100 * used.reduce((sum, part) => sum + part)) / CELLS;
    const bar = used.map((part) => (part >= 1 ? '█' : part > 0 ? '▒' : '·')).join('');
    return [label, bar, (share < 1 ? '<1%' : `${Math.round(share)}%`).padStart(4)];
  });
  return columns([['', String(range), ''], ...lines]);
}

export function changesText({ kept, added, retired, replaced }: LayoutDiff): string {
  const moved =
    (mark: string, verb: string) =>
    ({ before, after }: LayoutDiff['kept'][number]) => [mark, after.name, `${before.cidr} ${verb} ${after.cidr}`];
  const rows = [
    ...added.map(({ name, cidr = '' }) => ['  +', name, cidr]),
    ...kept.filter(({ before, after }) => before.cidr !== after.cidr).map(moved('  ~', 'grows to')),
    ...retired.map(({ name, cidr }) => ['  -', name, `${cidr} is retired`]),
    ...replaced.map(moved('  !', 'is replaced by')),
  ];
  const summary = `Against the lock: ${count(kept.length, 'subnet')} kept, ${added.length} added, ${retired.length} retired, ${replaced.length} replaced`;
  return rows.length > 0 ? `${summary}\n${columns(rows)}` : summary;
}
