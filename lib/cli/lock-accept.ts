import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { lockCommand } from '../lock/entries';
import type { Lock, PendingEdit } from '../lock/entry';
import { accept, acceptCommand, editId } from '../lock/pending';
import { matchingEntries } from '../lock/release';
import { editLock, type LockAction, type LockFlags, lossLines, matchingEdits } from './lock-action';

export const ACCEPT: LockAction = {
  flags: ['edit'],
  writes: true,
  run(flags, file) {
    const result = editLock(file, (lock) => {
      const chosen = chooseEdit(file, lock, flags);
      const accepted = chosen && { edit: chosen, before: lock, after: accept(file, lock, chosen) };
      return [accepted?.after ?? lock, accepted];
    });
    if (!result) return { json: { accepted: [] }, text: `${file} has nothing to accept.` };

    const { edit, before, after } = result;
    const { network, environment, losses } = edit;
    const wasRetired = new Set(before.entries.flatMap(({ retired }) => retired.map(({ cidr }) => cidr)));
    const toFree = edit.entries
      .filter(({ retired }) => retired.some(({ cidr }) => !wasRetired.has(cidr)))
      .map(
        (entry) =>
          `Once that is deployed, free the old ranges: ${lockCommand('release', file, entry, after.entries, '--retired')}`,
      );
    return {
      json: { accepted: [{ network, environment, changes: losses.map(({ message }) => message) }] },
      text: [`Accepted for ${network}:`, ...lossLines(edit), `Synthesize again, and commit ${file}.`, ...toFree].join(
        '\n',
      ),
    };
  },
};

/** Only one network's edit is accepted at a time. Undefined if none is pending. */
function chooseEdit(file: string, lock: Lock, flags: LockFlags): PendingEdit | undefined {
  const named = matchingEdits(lock, flags);
  const found = named.filter((edit) => (flags.edit ?? editId(edit)) === editId(edit));
  if (found.length === 1) return found[0];

  const listing = (edits: readonly PendingEdit[]): string =>
    edits
      .flatMap((edit) => [
        `${edit.network} in ${edit.environment}:`,
        ...lossLines(edit),
        `  ${acceptCommand(file, edit)}`,
      ])
      .join('\n');
  if (found.length > 1)
    refuse(
      'ambiguous-lock',
      `lock file ${file} has ${found.length} pending edits, so none is accepted`,
      `choose one:\n${listing(found)}`,
    );
  if (flags.edit !== undefined) {
    refuse(
      'unknown-edit',
      `lock file ${file} has no pending edit ${quote(flags.edit)}, so nothing is accepted`,
      'It is accepted already, or a later ' +
        'edit has taken its place, or it was shown in CI, which records nothing. Synthesize here, and run the command that you then get',
    );
  }
  // It refuses a network or an environment that the file does not have.
  if (flags.network || flags.env) matchingEntries(file, lock.entries, flags);
  return undefined;
}
