// The lock file's text. Every later release must read what this one writes.
import { isDeepStrictEqual } from 'node:util';
import { byAddress, Cidr } from '../core/cidr';
import { byKey, groupBy, mapRecord } from '../core/collections';
import { isRecord } from '../core/source';
import type { Subnet } from '../layout/types';
import { digestOf, type Fields, type Snapshot } from '../model/snapshot';
import { entryKey, type Lock, type LockEntry } from './entry';

/** Version 2 adds `resources` and the fields after it. A version 1 entry is a version 2 entry without them. */
export const LOCK_VERSION = 2;

/** Sorted, with one line for each subnet and each resource, so that a change reads well in a pull request. */
export function formatLock({ entries, pending }: Lock): string {
  const lines: string[] = [];
  // Stands for a value until the rest has been indented.
  const onOneLine = (value: object): object => ({
    toJSON: () => `\0${lines.push(JSON.stringify(value, undefined, 1).replace(/\n */g, ' ')) - 1}`,
  });
  const written = (some: readonly LockEntry[]): object[] =>
    some
      .toSorted((a, b) => (entryKey(a) < entryKey(b) ? -1 : 1))
      .map(canonical)
      .map((entry) => ({
        ...entry,
        subnets: entry.subnets.map(onOneLine),
        retired: entry.retired.map(onOneLine),
        resources: entry.resources && group(entry.resources, onOneLine),
        adopted: entry.adopted && { ...entry.adopted, identities: mapRecord(entry.adopted.identities, onOneLine) },
      }));
  const edits = pending
    .toSorted((a, b) => (a.network + a.environment < b.network + b.environment ? -1 : 1))
    .map((edit) => ({ ...edit, losses: edit.losses.map(onOneLine), entries: written(edit.entries) }));
  const content = { version: LOCK_VERSION, networks: written(entries), pending: edits.length > 0 ? edits : undefined };
  return `${JSON.stringify(content, undefined, 2).replace(/"\\u0000(\d+)"/g, (_, index) => lines[index])}\n`;
}

/** It is the same for entries that differ only in the order of their keys, which a JSON formatter may have sorted. */
export function digestOfEntries(...entries: readonly LockEntry[]): string {
  const sorted = (_: string, value: unknown): unknown => (isRecord(value) ? byKey(value) : value);
  return digestOf(JSON.stringify(JSON.parse(formatLock({ entries, pending: [] }), sorted)));
}

/** Whether the file would say the same of both. */
export function isSameEntry(a: LockEntry | undefined, b: LockEntry | undefined): boolean {
  if (a === b || !a || !b) return a === b;
  const [first, second] = [a, b].map((entry) => JSON.parse(JSON.stringify(canonical(entry))));
  return isDeepStrictEqual(first, second);
}

/** The entry with its fields in a fixed order, and none but those of the format. */
function canonical(entry: LockEntry): LockEntry {
  const { cloud, engine, stack, account, region, path, nestedStack, construct, clusterName, network, cidr } = entry;
  const { resources, formerly, adopted } = entry;
  const byRange = (subnets: readonly Subnet[]): Subnet[] =>
    subnets
      .toSorted((a, b) => byAddress(Cidr.parse(a.cidr), Cidr.parse(b.cidr)))
      .map(({ name, tier, type, zone, cidr, parent, ipv6Index, weight }) => ({
        name,
        tier,
        type,
        zone,
        cidr,
        parent,
        ipv6Index,
        weight,
      }));
  return {
    cloud,
    engine,
    stack,
    account,
    region,
    path,
    nestedStack,
    construct,
    clusterName,
    network,
    pool: entry.pool,
    reservedInPool: entry.reservedInPool?.length ? entry.reservedInPool : undefined,
    cidr,
    secondaryCidrs: entry.secondaryCidrs?.length ? entry.secondaryCidrs : undefined,
    subnets: byRange(entry.subnets),
    retired: byRange(entry.retired),
    choices: byKey(entry.choices),
    resources,
    formerly,
    adopted: adopted && {
      unclaimed: adopted.unclaimed,
      identities: byKey(adopted.identities),
      forgotten: adopted.forgotten,
    },
  };
}

/** In the file, resources are listed under their owner, which keeps the lines short. */
function group(snapshot: Snapshot, write: (fields: Fields) => object): object {
  const groups = [...groupBy(Object.entries(byKey(snapshot)), ([, { owner }]) => owner)].map(([owner, own]) => [
    owner,
    Object.fromEntries(own.map(([key, { fields }]) => [key, write(fields)])),
  ]);
  return byKey(Object.fromEntries(groups));
}

export function ungroup(groups: Record<string, Record<string, Fields>>): Snapshot {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([owner, own]) =>
      Object.entries(own).map(([key, fields]) => [key, { owner, fields }]),
    ),
  );
}
