// The address map. A /24 in a /8 is under a pixel of the bar, so each block also gets a row, with a mark where it lies.
import type { Cidr } from '../core/cidr';
import type { NetworkLayout } from '../layout/network-layout';
import { rangeLabel } from '../layout/table';
import type { Subnet, TierType } from '../layout/types';
import { addressMap, type Block, headline, type RangeMap, roomLeft } from './address-map';

const [WIDTH, MARGIN, ROW, BAR, CHARACTER] = [880, 20, 22, 40, 7.3];
const COLUMN = { name: 40, cidr: 330, usable: 540, track: 560 };
const ROW_LIMIT = 80;

/** Each takes white text, and stands out from both backgrounds. */
const COLOURS: Readonly<Record<TierType, string>> = {
  private: '#2f6fd0',
  public: '#0b7f8c',
  utility: '#b85c00',
  isolated: '#7a55c7',
  pods: '#22813f',
  services: '#c03d7e',
  proxy: '#87700f',
  'private-services': '#a8453a',
  'control-plane': '#56638f',
};

const STYLE = `text { font: 12px ui-monospace, Menlo, Consolas, monospace; fill: #1f2328 }
.page { fill: #fff; stroke: #d0d7de } .cut { stroke: #fff } .title { font-size: 15px; font-weight: 700 }
.dim { fill: #59636e } .held { fill: #9aa4af } .free { fill: #dfe4ea } .track { fill: #f3f5f7 }
@media (prefers-color-scheme: dark) {
text { fill: #e6edf3 } .page { fill: #0d1117; stroke: #30363d } .cut { stroke: #0d1117 }
.dim { fill: #9da7b3 } .held { fill: #66707c } .free { fill: #363e48 } .track { fill: #171c24 }
}
text.on { fill: #fff }`;

export interface Picture {
  readonly title: string;
  readonly subtitle: string;
  /** The heading of the last column. */
  readonly detail: string;
  readonly maps: readonly RangeMap[];
  /** What is in no range, with the text that stands for its own. */
  readonly apart?: readonly (readonly [Omit<Block, 'cidr'>, string])[];
}

export function layoutSvg(layout: NetworkLayout): string {
  const styleOf = ({ type, tier, usableAddresses }: Subnet): Partial<Block> => ({
    colour: COLOURS[type],
    short: tier,
    detail: usableAddresses?.toLocaleString('en'),
  });
  const maps = addressMap(layout).map(({ range, blocks }) => ({
    range,
    blocks: blocks.map((block) => ({ ...block, ...(block.subnet && styleOf(block.subnet)) })),
  }));
  const drawn = new Set(maps.flatMap(({ blocks }) => blocks.map(({ subnet }) => subnet)));
  const apart = layout.subnets
    .filter((subnet) => !drawn.has(subnet))
    .map((subnet) => [{ label: subnet.name, ...styleOf(subnet) }, rangeLabel(subnet)] as const);
  return mapSvg({ title: headline(layout), subtitle: roomLeft(layout), detail: 'usable', maps, apart });
}

export function mapSvg({ title, subtitle, detail, maps, apart = [] }: Picture): string {
  let y = MARGIN + 12;
  const parts = [text(MARGIN, y, title, 'title', 90), text(MARGIN, (y += ROW), subtitle, 'dim')];

  for (const { range, blocks } of maps) {
    parts.push(text(MARGIN, (y += ROW + 8), String(range), 'dim'));
    parts.push(text(WIDTH - MARGIN, y, `${range.size.toLocaleString('en')} addresses`, 'dim end'));
    parts.push(...bar(range, blocks, (y += 8)));
    parts.push(text(COLUMN.usable, (y += BAR + ROW - 4), detail, 'dim end'));
    // What is in use is always listed. What is held or free can be thousands of blocks.
    let room = ROW_LIMIT - blocks.filter(({ colour }) => colour).length;
    const shown = blocks.filter(({ colour }) => colour || room-- > 0);
    for (const block of shown) parts.push(...row(range, block, (y += ROW)));
    if (shown.length < blocks.length)
      parts.push(text(COLUMN.name, (y += ROW), `and ${blocks.length - shown.length} more held or free blocks`, 'dim'));
  }

  for (const [block, range] of apart) parts.push(...caption(block, range, (y += ROW)));

  const height = y + MARGIN;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">`,
    `<title>${escape(`Address map of ${title}`)}</title>`,
    `<style>${STYLE}\n.end { text-anchor: end } .on { text-anchor: middle }</style>`,
    `<rect class="page" x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="6"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}

function bar(range: Cidr, blocks: readonly Block[], y: number): string[] {
  const span = (block: Block): [x: number, width: number] => spanOf(range, block.cidr, MARGIN);
  const visible = blocks.filter((block) => block.colour || span(block)[1] > 2);
  return [
    box({ free: true }, MARGIN, y, WIDTH - 2 * MARGIN, BAR),
    // Small subnets are drawn last, over their neighbours.
    ...visible
      .toSorted((a, b) => b.cidr.size - a.cidr.size)
      .flatMap((block) => {
        const [x, width] = span(block);
        const prefix = `/${block.cidr.prefix}`;
        const labels = block.colour ? [`${block.label} ${prefix}`, `${block.short} ${prefix}`, prefix] : [];
        const label = labels.find(({ length }) => length * CHARACTER < width - 4);
        return [
          box(block, x, y, width, BAR, width > 6 ? 'cut' : ''),
          ...(label ? [text(x + width / 2, y + BAR / 2 + 4, label, 'on')] : []),
        ];
      }),
  ];
}

function row(range: Cidr, block: Block, y: number): string[] {
  const [x, width] = spanOf(range, block.cidr, COLUMN.track);
  return [
    ...caption(block, String(block.cidr), y),
    `<rect class="track" x="${COLUMN.track}" y="${y - 10}" width="${WIDTH - MARGIN - COLUMN.track}" height="12"/>`,
    box(block, x, y - 10, width, 12),
  ];
}

function caption(block: Omit<Block, 'cidr'>, cidr: string, y: number): string[] {
  const style = block.colour ? '' : 'dim';
  return [
    box(block, MARGIN, y - 10, 12, 12),
    text(COLUMN.name, y, block.label, style, Math.floor((COLUMN.cidr - COLUMN.name) / CHARACTER) - 1),
    text(COLUMN.cidr, y, cidr, style),
    ...(block.detail ? [text(COLUMN.usable, y, block.detail, 'end')] : []),
  ];
}

/** Where a block lies on a track that starts at `left`. It is never too thin to see. */
function spanOf(range: Cidr, cidr: Cidr, left: number): [x: number, width: number] {
  const length = WIDTH - MARGIN - left;
  const width = Math.max(2, (length * cidr.size) / range.size);
  return [left + Math.min(length - width, (length * (cidr.start - range.start)) / range.size), width];
}

function box(
  { colour, free }: Pick<Block, 'colour' | 'free'>,
  x: number,
  y: number,
  width: number,
  height: number,
  style = '',
): string {
  const classes = `${colour ? '' : free ? 'free' : 'held'} ${style}`.trim();
  const paint = `${classes && ` class="${classes}"`}${colour ? ` fill="${colour}"` : ''}`;
  return `<rect${paint} x="${round(x)}" y="${y}" width="${round(width)}" height="${height}"/>`;
}

function text(x: number, y: number, content: string, style = '', limit = Infinity): string {
  const fitted = content.length > limit ? `${content.slice(0, limit - 1)}…` : content;
  return `<text${style && ` class="${style}"`} x="${round(x)}" y="${y}">${escape(fitted)}</text>`;
}

function escape(content: string): string {
  return content.replace(/\p{Cc}/gu, ' ').replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}
