import { columns } from '../core/columns';
import type { LayoutData } from './planner';
import type { Subnet } from './types';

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
