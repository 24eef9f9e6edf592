// Reads the text of a lock file, of any version.
import { refuse } from '../core/findings';
import { parseStoredFile } from '../core/stored-file';
import { entryKey, type Lock, type LockEntry, type PendingEdit } from './entry';
import { entryFault, pendingFault } from './entry-faults';
import { LOCK_VERSION, ungroup } from './format';
import { withoutStaleEdits } from './pending';
import { separateUnaccepted } from './unaccepted';

export function parseLock(file: string, text: string): Lock {
  const advice = 'Restore it from version control: a new lock could move live subnets';
  const { networks, pending = [] } = parseStoredFile(`lock file ${file}`, text, LOCK_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `lock file ${file} is corrupt: ${why}`, advice);
  const entriesIn = (field: string, list: readonly LockEntry[]): LockEntry[] => {
    const keys = new Set<string>();
    return list.map((stored, index) => {
      const fault = entryFault(stored) ?? (keys.add(entryKey(stored)).size > index ? undefined : 'is there twice');
      if (fault) corrupt(`${field}[${index}] ${fault}`);
      return stored.resources ? { ...stored, resources: ungroup(stored.resources as never) } : stored;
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
  return withoutStaleEdits({ ...lock, pending: [...lock.pending, ...edits] });
}
