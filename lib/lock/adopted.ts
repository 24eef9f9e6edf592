// An entry that `cluster-network adopt` wrote: which construct uses it, and when a resource loses its adopted ID.
import { filterRecord, mapRecord } from '../core/collections';
import type { Problem } from '../core/findings';
import type { Adopted } from '../model/adoption';
import { namesIn } from '../model/resources';
import { entryName, sameEnvironment } from './entries';
import { type EntryPair, type LockEntry, type LockIdentity, type LockInApp, ownerOf, engineOf } from './entry';

/** The entry that waits for this construct. Its resources keep their identities at any path, so the path need not match. */
export function findWaitingAdoption(entries: readonly LockEntry[], self: LockIdentity): LockEntry | undefined {
  return entries.find(
    (entry) =>
      (entry.adopted?.unclaimed === 'in any stack' || (entry.adopted?.unclaimed && entry.stack === self.stack)) &&
      entry.construct === self.construct &&
      entry.clusterName === self.clusterName &&
      entry.engine === self.engine &&
      sameEnvironment(entry, self),
  );
}

/** The waiting entry, under the name of the construct that now uses it. */
export function assignAdoption(entry: LockEntry, self: LockIdentity): LockEntry {
  const { stack, path, nestedStack } = self;
  return {
    ...entry,
    stack,
    path,
    nestedStack,
    network: entry.cloud === 'aws' ? entryName(self) : entry.network,
    adopted: { ...entry.adopted!, unclaimed: undefined },
    outline: mapRecord(entry.outline!, ({ owner, fields }) => ({
      owner: ownerOf(self) + owner.slice(ownerOf(entry).length),
      fields,
    })),
  };
}

/** Refuses a new network while an adopted one waits. If it was meant to be that one, the deploy would replace everything. */
export function skippedAdoption({ file, entries }: LockInApp, { before, after }: EntryPair): Problem | undefined {
  const waiting = entries.find(({ adopted, cloud }) => adopted?.unclaimed && cloud === after.cloud);
  if (before || !waiting || after.construct !== 'ClusterNetwork') return undefined;
  const stack = waiting.adopted!.unclaimed === 'in its stack' ? ` in stack "${waiting.stack}"` : '';
  const region = waiting.region ? ` in ${waiting.region}` : '';
  return [
    `lock file ${file} has an adopted network that nothing has used yet, and ${entryName(after)} would be a new one`,
    `To be the adopted one, it needs clusterName "${waiting.clusterName}"${stack}${region}, under ${engineOf(waiting)}. Otherwise synthesize the adopted one first`,
  ];
}

/** Once these resources are deleted, one that is made under the same key is a new one. */
export function withoutIdentities(adopted: Adopted | undefined, deleted: readonly string[]): Adopted | undefined {
  const isGone = (key: string): boolean => deleted.includes(key) || deleted.includes(subnetKeyBeside(key));
  return adopted && { ...adopted, identities: filterRecord(adopted.identities, (_, key) => !isGone(key)) };
}

/** A subnet that is planned anew keeps its ID, and must not keep the old one's ranges. */
export function withoutKeptRanges(adopted: Adopted | undefined, keys: readonly string[]): Adopted | undefined {
  const isReleased = (key: string): boolean => keys.includes(key);
  return (
    adopted && {
      ...adopted,
      identities: mapRecord(adopted.identities, (identity, key) =>
        isReleased(key) ? { ...identity, kept: undefined } : identity,
      ),
    }
  );
}

/** An outline has no route table and no association, which go with the subnet that has the same names. */
function subnetKeyBeside(key: string): string {
  return key.startsWith('route-table') ? ['subnet', ...namesIn({ ref: key })].join('/') : key;
}
