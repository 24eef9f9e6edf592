import { addressesIn, byAddress, Cidr } from '../core/cidr';

/** A number of blocks of one size. */
export interface Need {
  readonly prefix: number;
  readonly count: number;
}

/**
 * What is left of a range, as the fewest aligned blocks.
 *
 * Every size divides the next one up, so any place is as good as another for the largest block
 * still to place. Taking blocks largest first therefore succeeds whenever any arrangement does.
 */
export class FreeSpace {
  public static of(range: Cidr, used: readonly Cidr[]): FreeSpace {
    const blocks: Cidr[] = [];
    let cursor = range.start;
    for (const block of used.filter((cidr) => cidr.overlaps(range)).sort(byAddress)) {
      blocks.push(...blocksBetween(cursor, block.start));
      cursor = Math.max(cursor, block.end);
    }
    return new FreeSpace(blocks.concat(blocksBetween(cursor, range.end)));
  }

  private constructor(public readonly blocks: Cidr[]) {}

  public get size(): number {
    return this.blocks.reduce((sum, block) => sum + block.size, 0);
  }

  public fits(needs: readonly Need[]): boolean {
    const balance = new Array<number>(33).fill(0);
    for (const { prefix } of this.blocks) balance[prefix]++;
    for (const { prefix, count } of needs) balance[prefix] -= count;
    let spare = 0;
    return balance.every((blocks) => (spare = spare * 2 + blocks) >= 0);
  }

  /** Takes the lowest free block, so pinning a subnet where it already is moves no other. It must fit. */
  public take(prefix: number): Cidr {
    return this.takeFrom(
      this.blocks.findIndex((block) => block.prefix <= prefix),
      prefix,
    );
  }

  /** Takes from the smallest free block that is large enough, so that large ones stay whole. It must fit. */
  public takeTightest(prefix: number): Cidr {
    const tightest = this.blocks.reduce(
      (best, block) => (block.prefix <= prefix ? Math.max(best, block.prefix) : best),
      0,
    );
    return this.takeFrom(
      this.blocks.findIndex((block) => block.prefix === tightest),
      prefix,
    );
  }

  private takeFrom(index: number, prefix: number): Cidr {
    const { start, end } = this.blocks[index];
    this.blocks.splice(index, 1, ...blocksBetween(start + addressesIn(prefix), end));
    return new Cidr(start, prefix);
  }
}

function blocksBetween(start: number, end: number): Cidr[] {
  const blocks: Cidr[] = [];
  while (start < end) {
    const aligned = start === 0 ? 0 : Math.clz32(start & -start) + 1;
    const fitting = 32 - Math.floor(Math.log2(end - start));
    const block = new Cidr(start, Math.max(aligned, fitting));
    blocks.push(block);
    start = block.end;
  }
  return blocks;
}
