// Puts one synth's entries into a lock file that another synth may have written in the meantime.
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { entryName, neighbours } from './entries';
import { entryKey, type EntryPair, type LockEntry } from './entry';
import { rangeClash } from './estate';
import { isSameEntry } from './format';

/**
 * `asRead` is the file as this synth planned on it, and `current` is the file now. Another synth's entries are kept. If
 * it changed one of ours, or took one of our ranges, our plan is out of date, and nothing is written.
 */
export function mergeEntries(
  file: string,
  asRead: readonly LockEntry[],
  current: readonly LockEntry[],
  pairs: readonly EntryPair[],
): LockEntry[] {
  const outOfDate = (why: string): never =>
    refuse(
      'lock-changed',
      `lock file ${file} changed during this synth: ${why}`,
      'Do not deploy this output; synthesize again',
    );
  const [before, merged] = [asRead, current].map(
    (entries) => new Map(entries.map((entry) => [entryKey(entry), entry])),
  );
  const theirs = current.filter((entry) => !isSameEntry(before.get(entryKey(entry)), entry));

  for (const pair of pairs) {
    const { after } = pair;
    const keys = [pair.before ?? after, after].map(entryKey);
    const [read, now] = [before, merged].map((entries) => entries.get(keys[0]) ?? entries.get(keys[1]));
    if (isSameEntry(read, after) || isSameEntry(now, after)) continue;
    if (!isSameEntry(read, now)) outOfDate(`something else has written the entry of ${entryName(after)}`);

    const clash = rangeTakenBy(theirs, after, !read);
    if (clash) outOfDate(clash);
    merged.delete(keys[0]);
    merged.set(keys[1], after);
  }
  return [...merged.values()];
}

/** Says which of the entry's ranges one of `others` has. A network that is in the lock already keeps its own range. */
export function rangeTakenBy(others: readonly LockEntry[], entry: LockEntry, isNew: boolean): string | undefined {
  const taken = neighbours(others, entry, entry);
  for (const { name, cidr } of entry.subnets) {
    const clash = taken.find((range) => range.cidr.overlaps(Cidr.parse(cidr)));
    if (clash) return `${name} was planned at ${cidr}, and ${clash.cidr} is now ${clash.reason}`;
  }
  const rival = isNew ? others.find((other) => (other.pool ?? entry.pool) && rangeClash(entry, other)) : undefined;
  return rival && `${entryName(entry)} was planned at ${entry.cidr}, which ${entryName(rival)} has now taken`;
}
