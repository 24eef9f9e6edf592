import { Cidr } from '../core/cidr';
import { CLOUDS } from './clouds';
import { growsInPlace, subnetIdentityChange } from './constraints';
import type { Cloud, LayoutRecord, Subnet } from './types';

/** One subnet in two layouts. */
export interface SubnetChange {
  /** The subnet in the earlier layout. */
  readonly before: Subnet;
  /** The subnet in the later layout. */
  readonly after: Subnet;
}

/** What going from one layout to another does to each subnet. */
export interface LayoutDiff {
  /** Subnets that stay, including those that GCE grows in place. */
  readonly kept: readonly SubnetChange[];
  /** Subnets that only the later layout has. */
  readonly added: readonly Subnet[];
  /** Subnets that only the earlier layout has. */
  readonly retired: readonly Subnet[];
  /** Subnets that the cloud would have to delete and create again. */
  readonly replaced: readonly SubnetChange[];
}

export function diffLayouts(cloud: Cloud, earlier: LayoutRecord, later: LayoutRecord): LayoutDiff {
  const matchIn = ({ subnets }: LayoutRecord, subnet: Subnet): Subnet | undefined =>
    subnets.find(({ tier, zone }) => tier === subnet.tier && zone === subnet.zone);
  const pairs = later.subnets.flatMap((after) => {
    const before = matchIn(earlier, after);
    return before ? [{ before, after }] : [];
  });
  const sameVpc = !CLOUDS[cloud].networkHasRanges || earlier.cidr === undefined || earlier.cidr === later.cidr;
  const stays = (change: SubnetChange): boolean => sameVpc && survives(cloud, change);
  return {
    kept: pairs.filter(stays),
    added: later.subnets.filter((subnet) => !matchIn(earlier, subnet)),
    retired: earlier.subnets.filter((subnet) => !matchIn(later, subnet)),
    replaced: pairs.filter((change) => !stays(change)),
  };
}

function survives(cloud: Cloud, { before, after }: SubnetChange): boolean {
  if (subnetIdentityChange(cloud, before, after) || before.parent !== after.parent) return false;
  if (before.ipv6Index !== undefined && before.ipv6Index !== after.ipv6Index) return false;
  const [from, to] = [Cidr.tryParse(before.cidr), Cidr.tryParse(after.cidr)];
  return from && to ? from.equals(to) || growsInPlace(cloud, after.type, from, to) : from === to;
}
