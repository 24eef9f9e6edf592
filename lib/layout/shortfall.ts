// The refusal of a layout that does not fit: how many addresses it needs, and what range would hold them.
import { addressesIn, type Cidr } from '../core/cidr';
import { refuseAt } from '../core/findings';
import { CLOUDS } from './clouds';
import { FreeSpace } from './free-space';
import { demandsOn, type FixedRanges, spareZoneChoices } from './placement';
import { forbidden } from './range-faults';
import { type Demand, minimumSizes, needsOf } from './sizing';
import { pathOfRange, type Spec } from './spec';

export function refuseShortfall(spec: Spec, fixedRanges: FixedRanges): never {
  const tiers = spec.tiers.filter((tier) => !tier.setAside);
  const demands = (range: Cidr, spareZones: number): Demand[] =>
    demandsOn(spec, range, fixedRanges, spareZones, tiers).filter((demand) => demand.count > 0);
  const fits = (range: Cidr, wanted: Demand[]): boolean =>
    FreeSpace.of(range, fixedRanges.used).fits(needsOf(minimumSizes(wanted)));

  const spareZones = spareZoneChoices(spec, fixedRanges).at(-1)!;
  const range = spec.ranges.find((candidate) => !fits(candidate, demands(candidate, spareZones)))!;
  const cover = spec.obstacles.find(({ cidr }) => cidr.contains(range));
  const path = pathOfRange(spec, range);
  if (cover)
    refuseAt(
      path,
      'does-not-fit',
      `${range} lies inside ${cover.cidr}, which is ${cover.reason}`,
      'choose a range outside it',
    );

  const wanted = demands(range, spareZones);
  const fixes = [widerRange(spec, fixedRanges, range, wanted, (wider) => fits(wider, wanted))];
  if (spareZones > 0 && fits(range, demands(range, 0))) fixes.push(`or lower maxZones from ${spec.maxZones}`);
  if (spec.nodes !== undefined) fixes.push(`or plan for fewer than ${spec.nodes} nodes`);
  return refuseAt(
    path,
    'does-not-fit',
    `${range} is too small: ${sum(wanted)}, and ${supply(range, fixedRanges)}`,
    fixes.join(', '),
  );
}

function sum(demands: readonly Demand[]): string {
  const terms = demands.map(({ tier, count, smallest }) => `${tier.name} /${smallest} × ${count}`);
  const total = demands.reduce((addresses, { count, smallest }) => addresses + count * addressesIn(smallest), 0);
  return `${terms.join(' + ')} = ${total} addresses`;
}

function supply(range: Cidr, fixedRanges: FixedRanges): string {
  const space = FreeSpace.of(range, fixedRanges.used);
  if (space.size === range.size) return `it has ${range.size}`;
  if (space.size === 0) return 'none of it is free';
  const largest = space.blocks.reduce((best, block) => (block.prefix < best.prefix ? block : best));
  return `it has ${space.size} free, the largest block being ${largest}`;
}

function widerRange(
  spec: Spec,
  fixedRanges: FixedRanges,
  range: Cidr,
  demands: Demand[],
  fits: (wider: Cidr) => boolean,
): string {
  const { largest, title } = CLOUDS[spec.cloud];
  if (CLOUDS[spec.cloud].networkHasRanges && (fixedRanges.hasEarlierSubnets || spec.context.capDefaultSizes)) {
    return (
      'A VPC range cannot grow: add a range to secondaryCidrs and name it in the `within` of a tier, or make new tiers smaller. ' +
      'If the lock has retired ranges, you can release them once a deploy has deleted their subnets'
    );
  }
  for (let prefix = range.prefix - 1; prefix >= largest; prefix--) {
    const wider = range.widen(prefix);
    if (!fits(wider)) continue;
    const example = forbidden(spec.cloud, wider) ? '' : `: use ${wider}`;
    return `/${prefix} is the smallest range that fits${example}`;
  }
  const what = demands.some(({ smallest }) => smallest < largest) ? 'more zones or tiers' : 'smaller or fewer tiers';
  return (
    `Not even /${largest}, the largest range that ${title} allows, fits: use ${what}, ` +
    'or plan a tier within one of secondaryCidrs'
  );
}
