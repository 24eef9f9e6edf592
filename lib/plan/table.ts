import type { LayoutData } from './planner';
import type { Subnet } from './types';

/** Aligned columns. Numbers are set flush right. */
export function columns(rows: readonly (readonly (string | number)[])[]): string {
  const widths = rows[0].map((_, column) =>
    rows.reduce((width, row) => Math.max(width, String(row[column]).length), 0),
  );
  const numeric = widths.map((_, column) => rows.some((row) => typeof row[column] === 'number'));
  return rows
    .map((row) => row.map((cell, column) => String(cell)[numeric[column] ? 'padStart' : 'padEnd'](widths[column])))
    .map((cells) => cells.join('  ').trimEnd())
    .join('\n');
}

export function rangeLabel({ cidr, ipv6Only }: Subnet): string {
  return cidr ?? (ipv6Only ? 'IPv6 only' : 'awaits look-up');
}

export function layoutTable(layout: LayoutData): string {
  const zone = (subnet: Subnet): string => {
    if (layout.cloud === 'gce') return subnet.parent ? `(in ${subnet.parent})` : '(regional)';
    return subnet.zone === undefined ? '?' : subnet.zone + (layout.nodeZones.includes(subnet.zone) ? '' : ' (idle)');
  };
  return columns([
    ['SUBNET', 'TIER', 'ZONE', 'CIDR', 'USABLE'],
    ...layout.subnets.map((subnet) => [
      subnet.name,
      subnet.tier,
      zone(subnet),
      rangeLabel(subnet),
      subnet.usableAddresses ?? '',
    ]),
  ]);
}
