import { isIPv4 } from 'node:net';
import { refuse } from './findings';
import { checkLiteral, quote } from './input';

export function addressesIn(prefix: number): number {
  return 2 ** (32 - prefix);
}

/** The longest prefix that holds this many addresses. */
export function prefixFor(addresses: number): number {
  return 32 - Math.ceil(Math.log2(addresses));
}

/** An aligned IPv4 block. Two blocks are always either nested or disjoint. */
export class Cidr {
  /** Like `parse`, but it clears host bits, and returns undefined for anything that is not IPv4 CIDR notation. */
  public static tryParse(text: unknown): Cidr | undefined {
    const [, address = '', prefix] = (typeof text === 'string' && /^(.*)\/(\d\d?)$/.exec(text)) || [];
    if (!isIPv4(address) || Number(prefix) > 32) return undefined;
    const start = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
    return new Cidr(start, 32).widen(Number(prefix));
  }

  public static parse(text: unknown, field = 'cidr'): Cidr {
    checkLiteral(field, text, '"10.0.0.0/16"');
    if (text === undefined) refuse('missing-value', `${field} is missing; give a range such as 10.0.0.0/16`);
    const block =
      Cidr.tryParse(text) ??
      refuse(
        'invalid-cidr',
        `${field} ${quote(text)} is not an IPv4 range; write an address and a prefix, as in 10.0.0.0/16`,
      );
    if (String(block) !== text) {
      const fault =
        String(block).split('/')[0] === String(text).split('/')[0] ? 'has a padded prefix' : 'has host bits set';
      refuse('host-bits', `${field} ${text} ${fault}; use ${block}`);
    }
    return block;
  }

  constructor(
    public readonly start: number,
    public readonly prefix: number,
  ) {}

  public get size(): number {
    return addressesIn(this.prefix);
  }

  /** The first address past the block. */
  public get end(): number {
    return this.start + this.size;
  }

  /** The other half of the block one size up. */
  public get sibling(): Cidr {
    const parent = this.widen(this.prefix - 1);
    return new Cidr(parent.start === this.start ? this.end : parent.start, this.prefix);
  }

  public widen(prefix: number): Cidr {
    return new Cidr(this.start - (this.start % addressesIn(prefix)), prefix);
  }

  public contains(other: Cidr): boolean {
    return this.start <= other.start && other.end <= this.end;
  }

  public overlaps(other: Cidr): boolean {
    return this.start < other.end && other.start < this.end;
  }

  public equals(other: Cidr): boolean {
    return this.start === other.start && this.prefix === other.prefix;
  }

  public toString(): string {
    return `${[24, 16, 8, 0].map((shift) => (this.start >>> shift) & 255).join('.')}/${this.prefix}`;
  }
}

/** Sorts by address, with a block before the blocks inside it. */
export function byAddress(a: Cidr, b: Cidr): number {
  return a.start - b.start || a.prefix - b.prefix;
}

/** The ranges that lie inside no other, each once, by address. */
export function outermost(ranges: readonly Cidr[]): Cidr[] {
  const kept: Cidr[] = [];
  for (const range of ranges.toSorted(byAddress)) if (!kept.at(-1)?.contains(range)) kept.push(range);
  return kept;
}

/** Each item that lies inside another, paired with the outermost one. */
export function overlapping<T extends { readonly cidr: Cidr }>(items: readonly T[]): [outer: T, inner: T][] {
  const pairs: [T, T][] = [];
  let outer: T | undefined;
  for (const item of items.toSorted((a, b) => byAddress(a.cidr, b.cidr))) {
    if (outer?.cidr.contains(item.cidr)) pairs.push([outer, item]);
    else outer = item;
  }
  return pairs;
}
