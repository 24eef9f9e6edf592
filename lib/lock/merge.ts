// Puts one synth's entries into a lock file that another synth may have written in the meantime.
import { Cidr } from '../core/cidr';
import { refuse } from '../core/findings';
import { entryName, neighbours } from './entries';
import { entryKey, type LockEntry } from './entry';
import { isSameEntry } from './format';
import type { EntryPair } from './renames';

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
      `lock file ${file} changed during this synth: ${why}. Do not deploy this output; synthesize again`,
    );
  const isTheirs = (entry: LockEntry): boolean => !asRead.some((old) => isSameEntry(old, entry));

  let merged = [...current];
  for (const { before, after } of pairs) {
    const isOurs = (entry: LockEntry): boolean => [after, before ?? after].map(entryKey).includes(entryKey(entry));
    const [read, now] = [asRead.find(isOurs), current.find(isOurs)];
    if (isSameEntry(read, after) || isSameEntry(now, after)) continue;
    if (!isSameEntry(read, now)) outOfDate(`something else has written the entry of ${entryName(after)}`);

    const taken = neighbours(current.filter(isTheirs), after, after);
    for (const { name, cidr } of after.subnets) {
      const clash = taken.find((range) => range.cidr.overlaps(Cidr.parse(cidr)));
      if (clash) outOfDate(`${name} was planned at ${cidr}, and ${clash.cidr} is now ${clash.reason}`);
    }
    merged = [...merged.filter((entry) => !isOurs(entry)), after];
  }
  return merged;
}
