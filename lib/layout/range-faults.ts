// Why a cloud would refuse a range. The planner and the checks share these. Each result is the rest of a sentence
// that starts with the range, as in "10.0.0.0/30 is smaller than /28".
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { CLOUDS, RFC_1918, smallestPrefix } from './clouds';
import type { Cloud, TierType } from './types';

export function tooSmall(cloud: Cloud, cidr: Cidr, type?: TierType): string | undefined {
  const smallest = smallestPrefix(cloud, type);
  if (cidr.prefix <= smallest) return undefined;
  const what = type === 'proxy' ? 'proxy-only subnet' : 'range';
  return (
    `is smaller than /${smallest}, the smallest ${what} that ${CLOUDS[cloud].title} allows; ` +
    `use a /${smallest} or larger, such as ${cidr.widen(smallest)}`
  );
}

export function tooLarge(cloud: Cloud, cidr: Cidr): string | undefined {
  const { largest, title } = CLOUDS[cloud];
  if (cidr.prefix >= largest) return undefined;
  return `is larger than /${largest}, the largest range that ${title} allows; use ${new Cidr(cidr.start, largest)}`;
}

export function forbidden(cloud: Cloud, cidr: Cidr): string | undefined {
  const banned = CLOUDS[cloud].forbidden.find((range) => range.overlaps(cidr));
  if (banned)
    return `overlaps ${banned}, which ${CLOUDS[cloud].title} forbids; use a private range such as 10.0.0.0/16`;
  const straddled = CLOUDS[cloud].addressClasses.find((range) => cidr.contains(range) && !cidr.equals(range));
  if (straddled)
    return `mixes ${straddled} with addresses of another class, which ${CLOUDS[cloud].title} forbids; use a range inside ${straddled}`;
  return undefined;
}

export function checkRange(cloud: Cloud, field: string, text: unknown, type?: TierType): Cidr {
  const cidr = Cidr.parse(text, field);
  const faults = {
    'forbidden-range': forbidden(cloud, cidr),
    'range-too-small': tooSmall(cloud, cidr, type),
    'range-too-large': tooLarge(cloud, cidr),
  };
  for (const [id, fault] of Object.entries(faults)) {
    if (fault) refuse(id, `${field} ${cidr} ${fault}`);
  }
  return cidr;
}

/** Why AWS would not associate `secondary` with a VPC that has the blocks `earlier`, primary first. */
export function cannotAssociate(secondary: Cidr, earlier: readonly Cidr[]): string | undefined {
  const within = (range: string, cidr = secondary): boolean => Cidr.parse(range).contains(cidr);
  const family = (cidr: Cidr): Cidr | undefined => RFC_1918.find((range) => range.contains(cidr));
  const fault = (why: string): string => `cannot be added to this VPC: ${why}; use a range in 100.64.0.0/10`;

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
