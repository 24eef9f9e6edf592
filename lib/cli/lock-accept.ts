import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { lockCommand } from '../lock/entries';
import type { Lock, PendingEdit } from '../lock/entry';
import { accept, lossesId, unacceptedIn, withAcceptance, wouldFail } from '../lock/accept';
import { acceptCommand, editId } from '../lock/pending';
import { matchingEntries } from '../lock/release';
import { usageError } from './command';
import {
  editLock,
  type LockAction,
  type LockFlags,
  lossLines,
  matchingDiffs,
  matchingEdits,
  readOldLock,
} from './lock-action';

export const ACCEPT: LockAction = {
  flags: ['edit', 'since'],
  writes: true,
  run(flags, file) {
    if (flags.since !== undefined) return acceptSince(flags.since, file, flags);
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

/** Accepts the losses that `lock diff` finds between an older lock and this one, for one network. */
function acceptSince(oldFile: string, file: string, flags: LockFlags): ReturnType<LockAction['run']> {
  if (oldFile === '') usageError('give --since the path of the old lock, or - for standard input');
  const old =
    readOldLock(oldFile) ??
    refuse('missing-value', 'the old lock is empty', 'give it on standard input, as for lock diff');
  const chosen = editLock(file, (lock) => {
    const open = matchingDiffs(file, old.entries, lock.entries, flags)
      .map((diff) => ({ ...diff, losses: unacceptedIn(diff, old, lock) }))
      .filter(({ losses }) => losses.length > 0);
    const found = open.filter(({ losses }) => (flags.edit ?? lossesId(losses)) === lossesId(losses));
    if (found.length > 1 || (found.length === 0 && open.length > 0))
      refuse(
        found.length > 1 ? 'ambiguous-lock' : 'unknown-edit',
        found.length > 1
          ? `${found.length} networks have losses since the old lock, so none is accepted`
          : `the losses since the old lock are not those of edit ${quote(flags.edit)}, so nothing is accepted`,
        'Run lock diff, and then the command that it gives',
      );
    if (found.some(wouldFail))
      refuse(
        'not-accepted',
        `the deploy of ${found[0].network} from the old lock would fail, so nothing is accepted`,
        'Put the old lock back and synthesize, which keeps its ranges',
      );
    return [found[0] ? withAcceptance(lock, old, found[0].name, found[0].losses) : lock, found.at(0)];
  });
  if (!chosen) return { json: { accepted: [] }, text: `${file} has nothing to accept.` };
  const { network, environment, losses } = chosen;
  return {
    json: { accepted: [{ network, environment, changes: losses.map(({ message }) => message) }] },
    text: [`Accepted for ${network}:`, ...lossLines(chosen), `Commit ${file}.`].join('\n'),
  };
}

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
