// The ranges that kOps takes for pods and Services, and others to advise where those are in use.
import { Cidr } from '../core/cidr';

/** The Service range does not follow `nonMasqueradeCIDR`. Pods that get VPC addresses use only the former. */
export const KOPS_DEFAULT_RANGES = { nonMasqueradeCIDR: '100.64.0.0/10', serviceClusterIPRange: '100.64.0.0/13' };

/** What makes a cluster an IPv6 one, as its `nonMasqueradeCIDR`. */
export const IPV6_CLUSTER = '::/0';

/** kOps gives pods the upper half of `nonMasqueradeCIDR`, so each Service range is in the lower half of one. */
const OTHER_RANGES = {
  nonMasqueradeCIDR: ['172.16.0.0/12', '10.192.0.0/10', '10.128.0.0/10'],
  serviceClusterIPRange: ['172.16.0.0/16', '10.192.0.0/16', '10.128.0.0/16'],
};

export type KopsRangeField = keyof typeof KOPS_DEFAULT_RANGES;

/** A setting of the field that is clear of `taken`, as in `serviceClusterIPRange: 172.16.0.0/16`. */
export function freeSetting(field: KopsRangeField, taken: readonly Cidr[]): string {
  const free = OTHER_RANGES[field].find((text) => !taken.some((range) => range.overlaps(Cidr.parse(text))));
  return `${field}: ${free ?? 'RANGE'}`;
}
