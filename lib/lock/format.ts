// The lock file's text. Every later release must read what this one writes.
import { byAddress, Cidr } from '../core/cidr';
import { byKey, groupBy, mapRecord } from '../core/collections';
import { refuse } from '../core/findings';
import { parseStoredFile } from '../core/stored-file';
import type { Subnet } from '../layout/types';
import type { Fields, Snapshot } from '../model/snapshot';
import { entryKey, type LockEntry } from './entry';
import { entryFault } from './entry-faults';

/** Version 2 adds `resources` and the fields after it. A version 1 entry is a version 2 entry without them. */
const LOCK_VERSION = 2;

export function parseLock(file: string, text: string): LockEntry[] {
  const advice = 'Restore it from version control: a new lock could move live subnets';
  const { networks } = parseStoredFile(`lock file ${file}`, text, LOCK_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `lock file ${file} is corrupt: ${why}. ${advice}`);
  if (!Array.isArray(networks)) return corrupt('it has no list of networks');
  const keys = new Set<string>();
  return networks.map((stored, index) => {
    const fault = entryFault(stored) ?? (keys.add(entryKey(stored)).size > index ? undefined : 'is there twice');
    return fault ? corrupt(`networks[${index}] ${fault}`) : withSnapshots(stored, ungroup);
  });
}

/** Sorted, with one line for each subnet and each resource, so that a change reads well in a pull request. */
export function formatLock(entries: readonly LockEntry[]): string {
  const lines: string[] = [];
  // Stands for a value until the rest has been indented.
  const onOneLine = (value: object): object => ({
    toJSON: () => `\0${lines.push(JSON.stringify(value, undefined, 1).replace(/\n */g, ' ')) - 1}`,
  });
  const networks = entries
    .toSorted((a, b) => (entryKey(a) < entryKey(b) ? -1 : 1))
    .map(canonical)
    .map((entry) => ({
      ...withSnapshots(entry, (snapshot) => group(snapshot, onOneLine)),
      subnets: entry.subnets.map(onOneLine),
      retired: entry.retired.map(onOneLine),
      adopted: entry.adopted && { ...entry.adopted, identities: mapRecord(entry.adopted.identities, onOneLine) },
    }));
  // A file stays at version 1, which the first release can read, until something needs more.
  const version = entries.some(({ resources, formerly, removed }) => resources ?? formerly ?? removed)
    ? LOCK_VERSION
    : 1;
  const text = JSON.stringify({ version, networks }, undefined, 2);
  return `${text.replace(/"\\u0000(\d+)"/g, (_, index) => lines[index])}\n`;
}

export function isSameEntry(a: LockEntry | undefined, b: LockEntry | undefined): boolean {
  return a && b ? formatLock([a]) === formatLock([b]) : a === b;
}

/** The entry with its fields in a fixed order, and none but those of the format. */
function canonical(entry: LockEntry): LockEntry {
  const { cloud, engine, stack, account, region, path, nestedStack, construct, clusterName, network, cidr } = entry;
  const { resources, unaccepted, formerly, adopted, removed } = entry;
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
    unaccepted: unaccepted && {
      resources: unaccepted.resources,
      added: unaccepted.added.toSorted(),
      choices: byKey(unaccepted.choices),
    },
    formerly,
    adopted: adopted && {
      unclaimed: adopted.unclaimed,
      identities: byKey(adopted.identities),
      forgotten: adopted.forgotten,
    },
    removed,
  };
}

/** The entry with each of its snapshots converted, to the form that the file has or back from it. */
function withSnapshots(entry: LockEntry, convert: (snapshot: never) => object): LockEntry {
  const { resources, unaccepted } = entry;
  return {
    ...entry,
    ...(resources && { resources: convert(resources as never) as Snapshot }),
    ...(unaccepted && { unaccepted: { ...unaccepted, resources: convert(unaccepted.resources as never) as Snapshot } }),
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

function ungroup(groups: Record<string, Record<string, Fields>>): Snapshot {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([owner, own]) =>
      Object.entries(own).map(([key, fields]) => [key, { owner, fields }]),
    ),
  );
}
