// The lock file's text. Every later release must read what this one writes.
import { isDeepStrictEqual } from 'node:util';
import { byAddress, Cidr } from '../core/cidr';
import { byKey, groupBy, mapRecord } from '../core/collections';
import { isRecord } from '../core/source';
import type { Subnet } from '../layout/types';
import { digestOf, type Fields, type Outline } from '../model/outline';
import { EMPTY_LOCK, entryKey, type EntryName, type Lock, type LockEntry } from './entry';

/**
 * Version 1 has ranges and choices. Version 2 adds a whole outline, which it calls `resources`. Version 3 has the emitted
 * resources there, and adds `accepted`.
 */
export const LOCK_VERSION = 3;

/** Sorted, with one line for each subnet and each resource, so that a change reads well in a pull request. */
export function formatLock({ entries, pending, accepted }: Lock): string {
  const lines: string[] = [];
  // Stands for a value until the rest has been indented.
  const onOneLine = (value: object): object => ({
    toJSON: () => `\0${lines.push(JSON.stringify(value, undefined, 1).replace(/\n */g, ' ')) - 1}`,
  });
  const written = (entry: LockEntry): EntryName => {
    const { subnets, retired, resources, outline, adopted } = canonical(entry);
    const inLines = {
      subnets: subnets.map(onOneLine),
      retired: retired.map(onOneLine),
      resources: resources && byKey(mapRecord(resources, (own) => byKey(mapRecord(own, onOneLine)))),
      outline: outline && group(outline, onOneLine),
      adopted: adopted && { ...adopted, identities: mapRecord(adopted.identities, onOneLine) },
    };
    return { ...canonical(entry), ...inLines };
  };
  const sorted = (some: Iterable<EntryName>): object[] =>
    [...some].sort((a, b) => (entryKey(a) < entryKey(b) ? -1 : 1));

  // A network's acceptances are written where its entry is or was, so that two branches conflict only over one network.
  const networks = new Map(entries.map((entry) => [entryKey(entry), written(entry)]));
  for (const { accepted: own, ...name } of accepted)
    networks.set(entryKey(name), Object.assign(networks.get(entryKey(name)) ?? name, { accepted: own.map(onOneLine) }));
  const edits = pending
    .toSorted((a, b) => (a.network + a.environment < b.network + b.environment ? -1 : 1))
    .map((edit) => ({ ...edit, losses: edit.losses.map(onOneLine), entries: sorted(edit.entries.map(written)) }));
  const content = {
    version: LOCK_VERSION,
    networks: sorted(networks.values()),
    pending: edits.length > 0 ? edits : undefined,
  };
  return `${JSON.stringify(content, undefined, 2).replace(/"\\u0000(\d+)"/g, (_, index) => lines[index])}\n`;
}

/** It is the same for entries that differ only in the order of their keys, which a JSON formatter may have sorted. */
export function digestOfEntries(...entries: readonly LockEntry[]): string {
  const sorted = (_: string, value: unknown): unknown => (isRecord(value) ? byKey(value) : value);
  return digestOf(JSON.stringify(JSON.parse(formatLock({ ...EMPTY_LOCK, entries }), sorted)));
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
  const { resources, outline, formerly, adopted } = entry;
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
    outline,
    formerly,
    adopted: adopted && {
      unclaimed: adopted.unclaimed,
      identities: byKey(adopted.identities),
      forgotten: adopted.forgotten,
      keptFile: adopted.keptFile,
      isRoot: adopted.isRoot,
    },
  };
}

/** In the file, an outline's resources are listed under their owner, which keeps the lines short. */
function group(outline: Outline, write: (fields: Fields) => object): object {
  const groups = [...groupBy(Object.entries(byKey(outline)), ([, { owner }]) => owner)].map(([owner, own]) => [
    owner,
    Object.fromEntries(own.map(([key, { fields }]) => [key, write(fields)])),
  ]);
  return byKey(Object.fromEntries(groups));
}

export function ungroup(groups: Record<string, Record<string, Fields>>): Outline {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([owner, own]) =>
      Object.entries(own).map(([key, fields]) => [key, { owner, fields }]),
    ),
  );
}
