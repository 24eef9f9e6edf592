// Reads the text of a lock file, of any version.
import { refuse } from '../core/findings';
import { parseStoredFile } from '../core/stored-file';
import { type Accepted, entryKey, type Lock, type LockEntry, type PendingEdit } from './entry';
import { acceptedFault, entryFault, pendingFault } from './entry-faults';
import { LOCK_VERSION, ungroup } from './format';
import { withoutStaleEdits } from './pending';
import { separateUnaccepted } from './unaccepted';

type Written = LockEntry & Partial<Accepted>;

export function parseLock(file: string, text: string): Lock {
  const advice = 'Restore it from version control: a new lock could move live subnets';
  const { version, networks, pending = [] } = parseStoredFile(`lock file ${file}`, text, LOCK_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `lock file ${file} is corrupt: ${why}`, advice);
  const entriesIn = (field: string, list: readonly Written[]): LockEntry[] => {
    const keys = new Set<string>();
    return list.flatMap((written, index) => {
      const { accepted, ...entry } = Number(version) < 3 ? fromVersion2(written) : { ...written };
      const isGone = accepted !== undefined && entry.construct === undefined && entry.subnets === undefined;
      const fault =
        acceptedFault(written) ??
        (isGone ? undefined : entryFault(entry)) ??
        (keys.add(entryKey(entry)).size > index ? undefined : 'is there twice');
      if (fault) corrupt(`${field}[${index}] ${fault}`);
      return isGone ? [] : entry.outline ? { ...entry, outline: ungroup(entry.outline as never) } : entry;
    });
  };

  if (!Array.isArray(networks)) return corrupt('it has no list of networks');
  if (!Array.isArray(pending)) return corrupt('its pending edits are no list');
  const edits = pending.map((edit: PendingEdit, index) => {
    const fault = pendingFault(edit);
    if (fault) corrupt(`pending[${index}] ${fault}`);
    return { ...edit, entries: entriesIn(`pending[${index}].entries`, edit.entries) };
  });
  const lock = separateUnaccepted(entriesIn('networks', networks));
  const accepted = networks.flatMap(({ cloud, stack, account, region, path, accepted: own }: Written) =>
    own ? { cloud, stack, account, region, path, accepted: own } : [],
  );
  return withoutStaleEdits({ entries: lock.entries, pending: [...lock.pending, ...edits], accepted });
}

/** A version 1 entry is a version 2 entry with no outline. The first synth of each network does the rest: see upgrade.ts. */
function fromVersion2(written: Written): Written {
  const { resources, outline, ...entry } = { ...written };
  return resources === undefined ? entry : { ...entry, outline: resources as never };
}
