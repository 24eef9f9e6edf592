// What a deploy does between two lock files.
import { groupBy } from '../core/collections';
import type { Finding } from '../core/findings';
import type { Change } from '../model/change-rules';
import { compare, losses, titleOf } from '../model/changes';
import { failures } from '../model/failures';
import { areNeighbours, entryName, environmentLabel, sameEnvironment } from './entries';
import { rulesOf, entryKey, type LockEntry } from './entry';
import { moveConstruct, moveStack } from './move';
import { snapshotOfVersion1 } from './version-1';

export interface ResourceDiff {
  readonly action: Change['action'];
  readonly key: string;
  /** The resource, in words. */
  readonly title: string;
  /** For a change or a replacement: each field that differs. One that refers to a replaced resource reads the same twice. */
  readonly fields: readonly { readonly name: string; readonly from?: unknown; readonly to?: unknown }[];
}

export interface NetworkDiff {
  readonly network: string;
  readonly environment: string;
  readonly changes: readonly ResourceDiff[];
  /** An error if the deploy would fail, and a warning for what it destroys. */
  readonly findings: readonly Finding[];
  /** False if either entry is from a version 1 lock, which records only some resources. */
  readonly complete: boolean;
}

const ORDER: readonly Change['action'][] = ['delete', 'replace', 'change', 'add'];

/** One item for each network that differs. */
export function diffLocks(oldFile: readonly LockEntry[], newFile: readonly LockEntry[]): NetworkDiff[] {
  const [older, newer] = [followMoves(oldFile, newFile), newFile].map((entries) =>
    networksIn(entries.filter(({ removed }) => !removed)),
  );
  const matchIn = (networks: LockEntry[][], [entry]: LockEntry[]): LockEntry[] | undefined =>
    networks.find(([other]) => entryKey(other) === entryKey(entry)) ??
    networks.find(([other]) => entryName(other) === entryName(entry) && sameEnvironment(other, entry));
  const pairs = [
    ...newer.map((network) => [matchIn(older, network) ?? [], network]),
    ...older.filter((network) => !matchIn(newer, network)).map((network) => [network, []]),
  ];
  return pairs.map(([from, to]) => diffNetwork(from, to)).filter(({ changes }) => changes.length > 0);
}

/** Each network's entry, followed by that of its standalone utility subnets. */
function networksIn(entries: readonly LockEntry[]): LockEntry[][] {
  const networkOf = (entry: LockEntry): LockEntry | undefined =>
    entries.find(
      (other) =>
        other.construct === 'ClusterNetwork' && other.clusterName === entry.clusterName && areNeighbours(other, entry),
    );
  const networksFirst = entries.toSorted(
    (a, b) => Number(a.construct === 'UtilitySubnets') - Number(b.construct === 'UtilitySubnets'),
  );
  return [
    ...groupBy(networksFirst, (entry) => (entry.construct === 'UtilitySubnets' && networkOf(entry)) || entry).values(),
  ];
}

/** The old entries under the names that `lock move` has given them since. */
function followMoves(older: readonly LockEntry[], newer: readonly LockEntry[]): readonly LockEntry[] {
  return newer.reduce((entries, entry) => {
    const old = entries.find(
      (each) => sameEnvironment(each, entry) && entry.formerly?.some((place) => entryName(place) === entryName(each)),
    );
    if (!old || entries.some((each) => entryKey(each) === entryKey(entry))) return entries;
    const inStack = old.stack === entry.stack ? entries : moveStack(entries, old.stack, entry.stack);
    return old.path === entry.path ? inStack : moveConstruct(inStack, inStack[entries.indexOf(old)], entry.path);
  }, older);
}

function diffNetwork(from: readonly LockEntry[], to: readonly LockEntry[]): NetworkDiff {
  const [entry] = [...to, ...from];
  const rules = rulesOf(entry);
  const before = from[0]?.resources ?? snapshotOfVersion1(from, (from.length > 0 && to[0]?.resources) || {});
  const after = to[0]?.resources ?? snapshotOfVersion1(to, (to.length > 0 && from[0]?.resources) || {});
  const changes = compare(rules, before, after);
  return {
    network: entryName(entry),
    environment: environmentLabel(entry),
    changes: [...changes.values()]
      .sort((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action))
      .map((change) => ({
        action: change.action,
        key: change.key,
        title: titleOf(rules, change),
        fields: change.fields.map((name) => ({
          name,
          from: change.before!.fields[name],
          to: change.after!.fields[name],
        })),
      })),
    findings: [...failures({ rules, before, after, firstStack: entry.stack }), ...losses(rules, changes).values()],
    complete: [...from, ...to].every(({ resources }) => resources !== undefined),
  };
}
