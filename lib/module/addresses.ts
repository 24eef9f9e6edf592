// The addresses of a module's blocks, which differ by format, and the moves that carry a state from one to the other.
import { distinct } from '../core/collections';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { fieldsOf } from '../core/source';
import type { LockEntry } from '../lock/entry';
import { listStored } from '../lock/stored';
import { nameAt } from '../terraform/addresses';
import type { Format } from './file';
import { type Files, jsonIn, mainFileOf } from './files';
import type { BlockNode } from './tree';

export function checkDistinctAddresses(blocks: readonly BlockNode[]): void {
  const seen = new Map<string, BlockNode>();
  for (const block of blocks) {
    const other = seen.get(block.address);
    if (other)
      refuse(
        'duplicate',
        `${quote(other.pathInStack)} and ${quote(block.pathInStack)} would both be ${block.address}`,
        'give one of them another name. If both are deployed, keep format: json',
      );
    seen.set(block.address, block);
  }
}

/** What tells which addresses a state may have. */
export interface Traces {
  /** The module that is being overwritten. */
  readonly files: Files;
  /** The lock's entries for its stack. */
  readonly entries: readonly LockEntry[];
}

/** For each resource, the addresses that the state may have it at, from the oldest to its own. */
export type Chains = ReadonlyMap<BlockNode, readonly string[]>;

export function addressChains(resources: readonly BlockNode[], format: Format, { files, entries }: Traces): Chains {
  const locked = entries.flatMap((entry) => listStored(entry.resources));
  const known = new Set([
    ...locked.flatMap(({ id, moved = [] }) => [id, ...moved.map(([from]) => from.slice(1))]),
    ...addressesIn(files, format),
  ]);
  const chains = resources.map(({ block: { type }, paths, readableName: name }) => {
    const hashed = paths.map((path) => `${type}.${nameAt(path)}`);
    const readable = [`${type}.${name}`];
    const [other, own] = format === 'hcl' ? [hashed, readable] : [readable, hashed];
    return { other, own, isKnown: other.some((address) => known.has(address)) };
  });
  // A lock has only some of the resources, and that of an older release has none. Those releases wrote only JSON.
  const isOlder = entries.some((entry) => !entry.resources && !entry.adopted?.unclaimed);
  const assumesAll =
    mainFileOf(files) === undefined && (chains.some(({ isKnown }) => isKnown) || (isOlder && format === 'hcl'));
  return new Map(
    chains.map(({ other, own, isKnown }, index) => [
      resources[index],
      distinct(isKnown || assumesAll ? [...other, ...own] : own),
    ]),
  );
}

/** Those of its resources, and those that it has moved them from. A module that stays in JSON need not be parsed for that. */
function addressesIn(files: Files, format: Format): string[] {
  const { resource } = fieldsOf(format === 'hcl' ? jsonIn(files) : undefined);
  const inText = (files[mainFileOf(files)!] ?? '').matchAll(
    /^resource "(\w+)" "(\w+)"|^ +(?:from += |"from": ")(\w+)\.([\w-]+)/gm,
  );
  return [
    ...Object.entries(fieldsOf(resource)).flatMap(([type, named]) =>
      Object.keys(fieldsOf(named)).map((name) => `${type}.${name}`),
    ),
    ...[...inText].map(([, ...parts]) => parts.filter(Boolean).join('.')),
  ];
}
