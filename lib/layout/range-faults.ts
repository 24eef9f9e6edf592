// Why a cloud would refuse a range. The planner and the checks share these. Each fault is the rest of a sentence
// that starts with the range, as in "10.0.0.0/30 is smaller than /28".
import { Cidr } from '../core/cidr';
import { type Path, type Problem, refuseAt } from '../core/findings';
import { CLOUDS, RFC_1918, smallestPrefix } from './clouds';
import type { Cloud, TierType } from './types';

export function tooSmall(cloud: Cloud, cidr: Cidr, type?: TierType): Problem | undefined {
  const smallest = smallestPrefix(cloud, type);
  if (cidr.prefix <= smallest) return undefined;
  const what = type === 'proxy' ? 'proxy-only subnet' : 'range';
  return [
    `is smaller than /${smallest}, the smallest ${what} that ${CLOUDS[cloud].title} allows`,
    `use a /${smallest} or larger, such as ${cidr.widen(smallest)}`,
  ];
}

export function tooLarge(cloud: Cloud, cidr: Cidr): Problem | undefined {
  const { largest, title } = CLOUDS[cloud];
  if (cidr.prefix >= largest) return undefined;
  return [`is larger than /${largest}, the largest range that ${title} allows`, `use ${new Cidr(cidr.start, largest)}`];
}

export function forbidden(cloud: Cloud, cidr: Cidr): Problem | undefined {
  const { title, forbidden: ranges, addressClasses } = CLOUDS[cloud];
  const banned = ranges.find((range) => range.overlaps(cidr));
  if (banned) return [`overlaps ${banned}, which ${title} forbids`, 'use a private range such as 10.0.0.0/16'];
  const straddled = addressClasses.find((range) => cidr.contains(range) && !cidr.equals(range));
  return (
    straddled && [
      `mixes ${straddled} with addresses of another class, which ${title} forbids`,
      `use a range inside ${straddled}`,
    ]
  );
}

export function checkRange(path: Path, cloud: Cloud, cidr: Cidr, type?: TierType): Cidr {
  const problems = [
    ['forbidden-range', forbidden(cloud, cidr)],
    ['range-too-small', tooSmall(cloud, cidr, type)],
    ['range-too-large', tooLarge(cloud, cidr)],
  ] as const;
  for (const [id, problem] of problems) if (problem) refuseAt(path, id, `${cidr} ${problem[0]}`, problem[1]);
  return cidr;
}

/** Why AWS would not associate `secondary` with a VPC that has the blocks `earlier`, primary first. */
export function cannotAssociate(secondary: Cidr, earlier: readonly Cidr[]): Problem | undefined {
  const within = (range: string, cidr = secondary): boolean => Cidr.parse(range).contains(cidr);
  const family = (cidr: Cidr): Cidr | undefined => RFC_1918.find((range) => range.contains(cidr));
  const fault = (why: string): Problem => [`cannot be added to this VPC: ${why}`, 'use a range in 100.64.0.0/10'];

  if (family(secondary) && family(secondary) !== family(earlier[0])) {
    return fault(`AWS does not mix ${family(secondary)} with a primary range of ${earlier[0]}`);
  }
  if (within('198.19.0.0/16')) return fault('AWS allows 198.19.0.0/16 only as a primary range');
  if (within('172.31.0.0/16')) return fault('AWS allows 172.31.0.0/16 only as a primary range');
  if (within('10.0.0.0/16') && earlier.some((cidr) => within('10.0.0.0/15', cidr))) {
    return fault('AWS adds nothing from 10.0.0.0/16 once the VPC has a range in 10.0.0.0/15');
  }
  return undefined;
}
