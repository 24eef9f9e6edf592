// A pool is a large range from which each network of one lock file gets a range of its own.
import { addressesIn, byAddress, Cidr } from '../core/cidr';
import { refuseAt } from '../core/findings';
import { checkBetween, quote } from '../core/input';
import { CLOUDS, DOCKER_BRIDGE } from './clouds';
import { FreeSpace } from './free-space';
import { inSmallest } from './smallest-range';
import type { Cloud } from './types';

const DEFAULT_PREFIX = 16;
const LISTING_LIMIT = 40;

/** Where a network's range comes from, when it states no `cidr`. */
export interface Pool {
  /** The range that all the networks share out, such as 10.0.0.0/8. @format ipv4-range */
  readonly cidr: string;
  /**
   * The size of this network's range.
   * @default - with `capacity.nodes`, the smallest that fits; otherwise 16
   */
  readonly prefixLength?: number;
  /**
   * Parts of the pool that no network may get, such as an office's.
   * @default - none
   * @format ipv4-range @maxItems 100000
   */
  readonly reserved?: readonly string[];
}

export interface PoolSpec {
  readonly cidr: Cidr;
  readonly prefix?: number;
  readonly reserved: readonly Cidr[];
}

/** A range of some network, which no pool may hand out. */
export interface UsedRange {
  readonly cidr: Cidr;
  readonly holder: string;
}

/** `avoided` has the network's own `reserved` and `secondaryCidrs`. */
export function toPoolSpec({ cidr, prefixLength, reserved = [] }: Pool, avoided: readonly string[]): PoolSpec {
  return {
    cidr: Cidr.parse(cidr),
    prefix: prefixLength,
    reserved: [...reserved, ...avoided].map((text) => Cidr.parse(text)),
  };
}

/** A network of new subnets gets its range from one of `cidr` and `pool`. */
export function checkPool(cloud: Cloud, cidr: string | undefined, pool: Pool | undefined): void {
  if (!pool) return void Cidr.parse(cidr);
  if (cidr !== undefined)
    refuseAt(['cidr'], 'invalid-value', `${quote(cidr)} and pool both give the network's range`, 'keep one');
  const { largest, smallest } = CLOUDS[cloud];
  if (pool.prefixLength !== undefined)
    checkBetween(
      ['pool', 'prefixLength'],
      pool.prefixLength,
      Math.max(largest, Cidr.parse(pool.cidr).prefix),
      smallest,
    );
}

/** `plan` is present if the network has a capacity to fit. It throws for a range that is too small. */
export function prefixIn(cloud: Cloud, { cidr, prefix }: PoolSpec, plan?: (cidr: string) => unknown): number {
  if (prefix !== undefined || !plan) return prefix ?? Math.max(DEFAULT_PREFIX, cidr.prefix);
  return inSmallest(cloud, cidr.prefix, (each) => {
    plan(String(cidr.widen(each)));
    return each;
  });
}

/** The ranges of every network in one lock file, on any cloud. */
export class AddressPlan {
  /** What is free in the pool that was last asked. Keeping it makes each further network cost the same. */
  private last?: { readonly key: string; readonly free: FreeSpace };

  constructor(private readonly used: UsedRange[]) {}

  public add({ cidr, holder }: UsedRange): void {
    this.used.push({ cidr, holder });
    if (this.last?.free.blocks.some((block) => block.overlaps(cidr))) this.last = undefined;
  }

  /** `inUse` are further ranges that the network must reach, and so must not have itself. */
  public allocate(stated: PoolSpec, prefix: number, inUse: readonly Cidr[] = []): Cidr {
    // A range that the pool cannot do without, such as a route to the whole pool, is no obstacle.
    const avoided = [DOCKER_BRIDGE, ...inUse].filter(
      (cidr) => !cidr.contains(stated.cidr) && prefix > stated.cidr.prefix,
    );
    const pool = { ...stated, reserved: [...stated.reserved, ...avoided] };
    const key = String([pool.cidr, pool.reserved]);
    if (this.last?.key !== key)
      this.last = { key, free: FreeSpace.of(pool.cidr, [...pool.reserved, ...this.used.map(({ cidr }) => cidr)]) };
    const { free } = this.last;
    return free.fits([{ prefix, count: 1 }]) ? free.takeTightest(prefix) : this.refuseFull(pool, prefix, free);
  }

  private refuseFull({ cidr: pool, reserved }: PoolSpec, prefix: number, free: FreeSpace): never {
    const inside = [
      ...reserved.map((cidr) => ({ cidr, holder: cidr === DOCKER_BRIDGE ? "Docker's bridge" : 'reserved' })),
      ...this.used,
    ]
      .filter(({ cidr }) => cidr.overlaps(pool))
      .sort((a, b) => byAddress(a.cidr, b.cidr));
    const lines = [...new Set(inside.map(({ cidr, holder }) => `  ${cidr}  ${holder}`))];
    const largest = Math.min(...free.blocks.map((block) => block.prefix));
    return refuseAt(
      ['pool'],
      'pool-full',
      [
        `${pool} has no free /${prefix} (${addressesIn(prefix)} addresses). It holds:`,
        ...lines.slice(0, LISTING_LIMIT),
        ...(lines.length > LISTING_LIMIT ? [`  and ${lines.length - LISTING_LIMIT} more`] : []),
      ].join('\n'),
      `Widen pool.cidr, which moves no network${free.size > 0 ? `, or take the /${largest} that is free` : ''}. Or free a retired ` +
        'range with: npx cluster-network lock release --network NAME --all',
    );
  }
}
