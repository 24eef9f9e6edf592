// The ranges that whole networks have in a lock file.
import { Cidr, overlapping } from '../core/cidr';
import { failure, type Finding, refuse, warning } from '../core/findings';
import type { PoolSpec, UsedRange } from '../layout/pool';
import { entryName, isInSharedVpc, lockCommand } from './entries';
import { type EntryPair, type LockEntry, engineOf } from './entry';

/** What stays of a network from a pool once it is removed, so that no other network gets its range. */
export function isRetired({ pool, subnets }: LockEntry): boolean {
  return pool !== undefined && subnets.length === 0;
}

export function rangesOf({ cidr, secondaryCidrs = [] }: Pick<LockEntry, 'cidr' | 'secondaryCidrs'>): string[] {
  return cidr === undefined ? [] : [cidr, ...secondaryCidrs];
}

export function usedBy(entry: LockEntry): UsedRange[] {
  const holder = entryName(entry) + (isRetired(entry) ? ' (retired)' : '');
  return rangesOf(entry).map((cidr) => ({ cidr: Cidr.parse(cidr), holder }));
}

/** What any network of a lock file reserves in its pool, so that a file which leaves that out still keeps clear of it. */
export function reservedIn(entries: readonly LockEntry[]): Cidr[] {
  const ranges = new Set(entries.flatMap((entry) => (isRetired(entry) ? [] : (entry.reservedInPool ?? []))));
  return [...ranges].map((cidr) => Cidr.parse(cidr));
}

/** A network keeps the range that it has, whatever else is in the pool now. */
export function keptRange(file: string, entries: readonly LockEntry[], entry: LockEntry, pool: PoolSpec): string {
  const range = Cidr.parse(entry.cidr);
  const reserved = pool.reserved.find((each) => each.contains(range));
  const fault =
    (!pool.cidr.contains(range) && `is outside pool ${pool.cidr}`) ||
    (range.prefix !== (pool.prefix ?? range.prefix) && `is not the /${pool.prefix} of pool.prefixLength`) ||
    (reserved && `is in ${reserved}, which is now reserved`);
  if (!fault) {
    checkUnshared(file, entries, entry);
    return String(range);
  }
  return refuse(
    'would-replace',
    `${entryName(entry)} has ${range}, which ${fault}, and another range would replace the network`,
    `To keep it, give cidr: "${range}" in ` +
      `place of pool. To replace it, remove its peerings and deploy${engineOf(entry) === 'CloudFormation' ? ', and give it a new construct ID' : ''}. Then release it on purpose: ${lockCommand('release', file, entry, entries, '--all')}`,
  );
}

/** Each of two branches can give a new network the same range, and git merges their locks with no conflict. */
function checkUnshared(file: string, entries: readonly LockEntry[], entry: LockEntry): void {
  const range = Cidr.parse(entry.cidr);
  const rival = entries.find((other) => other !== entry && other.pool && Cidr.tryParse(other.cidr)?.overlaps(range));
  if (!rival) return;
  const both = [entry, rival];
  refuse(
    'pool-overlap',
    `${entryName(entry)} has ${range} in lock file ${file}, and ${entryName(rival)} has ${rival.cidr}, but networks from a pool must ` +
      'not overlap. That happens when two branches each add one',
    [
      'Release the one that is not deployed yet, and its next synth takes a free range:',
      ...both.map((each) => `  ${lockCommand('release', file, each, entries, '--all')}`),
      `If both are deployed, a release replaces that network. To keep both, which can then never be connected, ${statedRanges(both)}`,
    ].join('\n'),
  );
}

function statedRanges(entries: readonly LockEntry[]): string {
  return `give ${entries.map((entry) => `${entryName(entry)} cidr: "${entry.cidr}"`).join(' and ')} in place of pool`;
}

/** Whether one of two networks has a range of the other's that came from a pool. */
export function rangeClash(a: LockEntry, b: LockEntry): boolean {
  const hits = ({ pool, cidr }: LockEntry, other: LockEntry): boolean =>
    pool !== undefined && !isInSharedVpc(other) && usedBy(other).some((used) => used.cidr.overlaps(Cidr.parse(cidr)));
  // Utility subnets and a second cluster are in their network's range on purpose.
  return a.network !== b.network && (hits(a, b) || hits(b, a));
}

/** For each of `pairs` whose range from a pool another network states. `others` are the entries of other apps. */
export function poolFindings(pairs: readonly EntryPair[], others: readonly LockEntry[]): Map<EntryPair, Finding> {
  const findings = new Map<EntryPair, Finding>();
  const all = [
    ...pairs.map((pair) => ({ entry: pair.after, pair })),
    ...others.map((entry) => ({ entry, pair: undefined })),
  ];
  if (!all.some(({ entry }) => entry.pool)) return findings;
  const ranges = all.flatMap((each) => usedBy(each.entry).map(({ cidr }) => ({ ...each, cidr })));
  const isPooled = ({ entry, cidr }: (typeof ranges)[number]): boolean =>
    entry.pool !== undefined && String(cidr) === entry.cidr;
  for (const both of overlapping(ranges)) {
    const [pooled, stated] = isPooled(both[0]) ? both : both.toReversed();
    const pair = stated.pair ?? pooled.pair;
    if (!pair || !isPooled(pooled) || findings.get(pair)?.severity === 'error') continue;
    // Two networks that join a pool in one synth keep their ranges, which the next synth would refuse.
    if (isPooled(stated)) {
      const why = `${entryName(pooled.entry)} has ${pooled.cidr} and ${entryName(stated.entry)} has ${stated.cidr}, but networks from a pool must not overlap`;
      findings.set(pair, failure('pool-overlap', why, statedRanges([pooled.entry, stated.entry])));
      continue;
    }
    if (!rangeClash(pooled.entry, stated.entry)) continue;
    const why = `${entryName(stated.entry)} states ${stated.cidr}, which overlaps the ${pooled.cidr} that ${entryName(pooled.entry)} has from pool ${pooled.entry.pool}`;
    // A range that is not locked yet can still go elsewhere.
    const finding =
      pooled.pair && !pooled.pair.before
        ? failure('pool-overlap', why, `make ${entryName(stated.entry)} first, or add ${stated.cidr} to pool.reserved`)
        : warning(
            'pool-overlap',
            `${why}, so the two could never be connected`,
            String(stated.cidr) === stated.entry.cidr
              ? 'if it is not deployed yet, give it the pool in place of its range, and release it as the next synth says'
              : 'give it another range there',
          );
    findings.set(pair, finding);
  }
  return findings;
}
