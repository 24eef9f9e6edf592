// What a deploy does between two lock files.
import type { Finding } from '../core/findings';
import type { Change } from '../model/change-rules';
import { compare, losses, titleOf } from '../model/changes';
import { failures } from '../model/failures';
import type { Snapshot } from '../model/snapshot';
import { byNetwork, entryName, environmentLabel, sameEnvironment } from './entries';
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
  /** An error if the deploy would fail, and a warning for what it destroys, cuts or opens. */
  readonly findings: readonly Finding[];
  /** False if either entry is from a version 1 lock, which records only some resources. */
  readonly complete: boolean;
}

const ORDER: readonly Change['action'][] = ['delete', 'replace', 'change', 'add'];

/** One item for each network that differs. */
export function diffLocks(oldFile: readonly LockEntry[], newFile: readonly LockEntry[]): NetworkDiff[] {
  const [older, newer] = [followMoves(oldFile, newFile), newFile].map(byNetwork);
  const matchIn = (networks: LockEntry[][], [entry]: LockEntry[]): LockEntry[] | undefined =>
    networks.find(([other]) => entryKey(other) === entryKey(entry)) ??
    networks.find(([other]) => entryName(other) === entryName(entry) && sameEnvironment(other, entry));
  const pairs = [
    ...newer.map((network) => [matchIn(older, network) ?? [], network]),
    ...older.filter((network) => !matchIn(newer, network)).map((network) => [network, []]),
  ];
  return pairs.map(([from, to]) => diffNetwork(from, to)).filter(({ changes }) => changes.length > 0);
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

/** Undefined if the network is in a version 1 lock. */
function resourcesOf(network: readonly LockEntry[]): Snapshot | undefined {
  if (network.length > 0 && !network[0].resources) return undefined;
  return Object.assign({}, ...network.map(({ resources }) => resources));
}

function diffNetwork(from: readonly LockEntry[], to: readonly LockEntry[]): NetworkDiff {
  const [entry] = [...to, ...from];
  const rules = rulesOf(entry);
  const before = resourcesOf(from) ?? snapshotOfVersion1(from, resourcesOf(to) ?? {});
  const after = resourcesOf(to) ?? snapshotOfVersion1(to, resourcesOf(from) ?? {});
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
    findings: [
      ...failures({ rules, before, after, firstStack: entry.stack }, changes),
      ...losses(rules, { before, after }, changes),
    ],
    complete: [...from, ...to].every(({ resources }) => resources !== undefined),
  };
}
