// What a deploy does between two lock files.
import { warning } from '../core/findings';
import type { Outline } from '../model/outline';
import { kindOf } from '../model/resources';
import { type Comparison, compareVersions } from './comparison';
import type { Harm, ResourceDiff } from './differences';
import { byNetwork, entryName, environmentLabel, sameEnvironment } from './entries';
import { engineOf, entryKey, type EntryName, hasResources, keysOf, type LockEntry } from './entry';
import { moveConstruct, moveStack } from './move';
import { listChanges, outlineChanges } from './outline-changes';
import { addressOf, listStored, type Placed } from './stored';
import { outlineOfVersion1 } from './version-1';

export interface NetworkDiff extends Pick<Comparison, 'changes' | 'findings'> {
  readonly name: EntryName;
  /** What the network was called before each `lock move` between the two files. */
  readonly formerNames: readonly EntryName[];
  readonly network: string;
  readonly environment: string;
  /** False if either entry has only an outline, so that the judge could not be asked. */
  readonly complete: boolean;
}

const ORDER: readonly ResourceDiff['action'][] = ['delete', 'replace', 'forget', 'change', 'add'];
/** Version 1 does not list these. An outline and the stored resources both do, under the same keys. */
const KINDS_IN_BOTH = [
  ...['nat', 'gateway-endpoint', 'interface-endpoint', 'transit-gateway-attachment'],
  ...['load-balancer', 'listener', 'forwarding-rule'],
];

/** One item for each network that differs. */
export function diffLocks(oldFile: readonly LockEntry[], newFile: readonly LockEntry[]): NetworkDiff[] {
  const [older, newer] = [undoMoves(followMoves(oldFile, newFile), newFile), newFile].map(byNetwork);
  const matchIn = (networks: LockEntry[][], [entry]: LockEntry[]): LockEntry[] | undefined =>
    networks.find(([other]) => entryKey(other) === entryKey(entry)) ??
    networks.find(([other]) => entryName(other) === entryName(entry) && sameEnvironment(other, entry));
  const pairs = [
    ...newer.map((network) => [matchIn(older, network) ?? [], network]),
    ...older.filter((network) => !matchIn(newer, network)).map((network) => [network, []]),
  ];
  return pairs
    .map(([from, to]) => ({ ...diffNetwork(from, to), formerNames: listFormerNames(to[0], oldFile, newFile) }))
    .filter(({ changes, findings }) => changes.length + findings.length > 0);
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

/** A revert takes a construct back to an earlier path. Under CloudFormation its resources have had the same IDs all along. */
function undoMoves(older: readonly LockEntry[], newer: readonly LockEntry[]): readonly LockEntry[] {
  return older.reduce((entries, old, index) => {
    const place = old.formerly?.findLast(
      (each) => each.stack === old.stack && has(newer, { ...old, ...each }) && !has(entries, { ...old, ...each }),
    );
    return place && !has(newer, old) ? moveConstruct(entries, entries[index], place.path) : entries;
  }, older);
}

/** It leaves out a name that another network has taken. */
function listFormerNames(
  entry: LockEntry | undefined,
  older: readonly LockEntry[],
  newer: readonly LockEntry[],
): EntryName[] {
  if (!entry?.formerly || has(older, entry)) return [];
  return entry.formerly.map((place) => toName({ ...entry, ...place })).filter((name) => !has(newer, name));
}

function has(entries: readonly LockEntry[], name: EntryName): boolean {
  return entries.some((entry) => entryKey(entry) === entryKey(name));
}

function toName({ cloud, stack, account, region, path }: EntryName): EntryName {
  return { cloud, stack, account, region, path };
}

function diffNetwork(from: readonly LockEntry[], to: readonly LockEntry[]): Omit<NetworkDiff, 'formerNames'> {
  const entries = [...to, ...from];
  const name = toName(entries[0]);
  const [before, after] = [from, to].map((network) => network.flatMap(({ resources }) => listStored(resources)));
  const subnets = entries.flatMap((entry) => [...entry.subnets, ...entry.retired]);
  const complete = entries.every((entry) => entry.resources || !hasResources(entry));
  const { changes, findings } = complete
    ? compareVersions({ engine: engineOf(entries[0]), before, after, subnets, adopted: entries[0].adopted })
    : compareOutlines(from, to);
  return {
    name,
    network: entryName(name),
    environment: environmentLabel(name),
    changes: changes.toSorted((a, b) => ORDER.indexOf(a.action) - ORDER.indexOf(b.action)),
    findings: withKeysInHarms(findings, [...before, ...after]),
    complete,
  };
}

/** A harm has an id and then an address, which `lock move` can change. With our key in its place, an acceptance outlasts that. */
function withKeysInHarms(findings: readonly Harm[], resources: readonly Placed[]): Harm[] {
  const keys = new Map(findings.length > 0 ? resources.map((each) => [addressOf(each), each.key]) : []);
  const withKey = (harm: string): string => harm.replace(/(?<= )\S+ \S+/, (address) => keys.get(address) ?? address);
  return findings.map((finding) => ({ ...finding, harms: finding.harms.map(withKey) }));
}

/** Whatever goes or changes may do harm. Unless both sides have a whole outline, only a part of it is compared. */
function compareOutlines(...sides: (readonly LockEntry[])[]): Pick<Comparison, 'changes' | 'findings'> {
  const areWhole = sides.flat().every(({ resources, outline }) => outline && !resources);
  const haveKeys = sides.flat().every(({ resources, outline }) => resources ?? outline);
  const partOf = (network: readonly LockEntry[]): Outline => {
    const keys = haveKeys ? network.flatMap(keysOf).filter((key) => KINDS_IN_BOTH.includes(kindOf(key))) : [];
    return {
      ...Object.fromEntries(keys.map((key) => [key, { owner: '', fields: {} }])),
      ...outlineOfVersion1(network, {}),
    };
  };
  const [before, after] = sides.map((network): Outline =>
    areWhole ? Object.assign({}, ...network.map(({ outline }) => outline)) : partOf(network),
  );
  const changes = outlineChanges(before, after);
  const risky = changes.filter(({ action }) => action !== 'add');
  const finding: Harm = {
    ...warning('lock-upgraded', `the deploy ${listChanges(risky)}`),
    harms: risky.map(({ action, key }) => `${action} ${key}`),
  };
  return { changes, findings: risky.length > 0 ? [finding] : [] };
}
