import { Address4 } from 'ip-address';
import { type Path, refuseAt } from './findings';
import { checkLiteral, quote } from './input';

// A synth parses and prints the same few ranges thousands of times.
const parsed = new Map<string, Cidr>();
const printed = new Map<number, string>();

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
    if (typeof text !== 'string' || !text.includes('/')) return undefined;
    if (!parsed.has(text) && Address4.isValid(text)) {
      const address = new Address4(text);
      parsed.set(
        text,
        new Cidr(
          address.toArray().reduce((sum, octet) => sum * 256 + octet),
          32,
        ).widen(address.subnetMask),
      );
    }
    return parsed.get(text);
  }

  public static parse(text: unknown, path: Path = ['cidr']): Cidr {
    const block = Cidr.tryParse(text);
    if (!block) {
      checkLiteral(path, text, 'pass a literal such as "10.0.0.0/16"');
      if (text === undefined) refuseAt(path, 'missing-value', 'is missing', 'give a range such as 10.0.0.0/16');
      const fix = 'write an address and a prefix, as in 10.0.0.0/16';
      refuseAt(path, 'invalid-cidr', `${quote(text)} is not an IPv4 range`, fix);
    }
    if (String(block) === text) return block;
    const fault = String(text).startsWith(`${block.address}/`) ? 'has a padded prefix' : 'has host bits set';
    return refuseAt(path, 'host-bits', `${text} ${fault}`, `use ${block}`);
  }

  constructor(
    public readonly start: number,
    public readonly prefix: number,
  ) {}

  public get size(): number {
    return addressesIn(this.prefix);
  }

  /** Its first address, as text. */
  public get address(): string {
    if (!printed.has(this.start)) printed.set(this.start, Address4.fromInteger(this.start).address);
    return printed.get(this.start)!;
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
    return `${this.address}/${this.prefix}`;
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
