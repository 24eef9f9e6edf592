// A module cannot refer to another, so it knows its neighbours from the lock that they share, and gets their IDs as variables.
import { refuse } from '../core/findings';
import { listOf } from '../core/input';
import type { LockEntry } from '../lock/entry';
import { isRetired } from '../lock/estate';
import type { Cloud } from '../layout/types';
import { readLock } from '../synth/lock-file';

/**
 * `name` is the stack of another module, or the name of its cluster. A stack still answers to its names from before `lock move`,
 * since a peer's name is in the address of its peering, which a new one would replace.
 */
export function findLockedNetwork(
  lockFile: string | false | undefined,
  cloud: Cloud,
  name: string,
  otherwise: string,
): LockEntry {
  const entries = (lockFile ? readLock(lockFile).entries : []).filter(
    (entry) => entry.cloud === cloud && entry.construct === 'ClusterNetwork' && !isRetired(entry),
  );
  const matches = [
    entries.filter(({ stack }) => stack === name),
    entries.filter(({ clusterName }) => clusterName === name),
    entries.filter(({ formerly }) => formerly?.some(({ stack }) => stack === name)),
  ];
  const found = matches.find((some) => some.length > 0) ?? [];
  if (found.length === 1) return found[0];
  const known =
    entries.length > 0 ? `it has ${listOf(entries.map(({ stack }) => stack))}` : 'it has none on this cloud';
  return refuse(
    'unknown-network',
    `the lock has ${found.length > 0 ? 'several networks' : 'no network'} called "${name}" (${known})`,
    `give both files one lockFile, and write that module first${otherwise}`,
  );
}
