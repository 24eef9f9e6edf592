// The range that an EKS cluster gives its Services. It lies outside the VPC, and can never be changed.
import { Cidr } from '../../core/cidr';
import type { Problem } from '../../core/findings';
import { listOf } from '../../core/input';

const [LARGEST, SMALLEST] = [12, 24];
const PRIVATE = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'].map((range) => Cidr.parse(range));
/** EKS takes one of the first two when it is given none. */
const USUAL = ['10.100.0.0/16', '172.20.0.0/16', '192.168.0.0/16'].map((range) => Cidr.parse(range));

export function defaultServiceRange(vpcRanges: readonly string[]): string {
  return String(USUAL[vpcRanges.some((range) => range.startsWith('10.')) ? 1 : 0]);
}

/** Why EKS would refuse the range, as the rest of a sentence that starts with it. */
export function serviceRangeFault(range: Cidr, vpcRanges: readonly Cidr[]): Problem | undefined {
  const free = USUAL.find((usual) => !vpcRanges.some((each) => each.overlaps(usual)));
  const example = free ? `, such as ${free}` : '';
  const overlapped = vpcRanges.find((each) => each.overlaps(range));
  if (overlapped)
    return [`overlaps the VPC's ${overlapped}, and EKS refuses that`, `use a range outside the VPC${example}`];
  if (!PRIVATE.some((block) => block.contains(range)))
    return [`is outside ${listOf(PRIVATE)}, and EKS takes no other`, `use a range in one of those${example}`];
  if (range.prefix >= LARGEST && range.prefix <= SMALLEST) return undefined;
  return [`is not between /${LARGEST} and /${SMALLEST}, the sizes that EKS takes`, `use one that is${example}`];
}
