// The actions of `lock` that write the file.
import { groupBy } from '../core/collections';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { entryName, environmentLabel } from '../lock/entries';
import { entryKey, type LockEntry, ownerOf, rulesOf } from '../lock/entry';
import { moveConstruct, moveStack } from '../lock/move';
import {
  accept,
  type EntryFilter,
  matchingEntries,
  oneEntry,
  releaseRetired,
  releaseStack,
  releaseSubnets,
  toAccept,
  unusedExports,
} from '../lock/release';
import { templateOf } from '../model/snapshot';
import { updateLock } from '../synth/lock-file';
import { usageError } from './command';
import { type LockAction, readLockFile } from './lock-action';

/** Edits the entries as they are while no synth can write them, and returns what `edit` says it did. */
function editLock<T>(file: string, edit: (entries: LockEntry[]) => [edited: LockEntry[], result: T]): T {
  let [, result] = edit(readLockFile(file));
  updateLock(file, (entries) => {
    const [edited, latest] = edit(entries);
    result = latest;
    return edited;
  });
  return result;
}

export const ACCEPT: LockAction = {
  flags: [],
  writes: true,
  run(flags, file) {
    const accepted = editLock(file, (entries) => {
      const chosen = flags.network || flags.env ? matchingEntries(file, entries, flags) : entries;
      return [
        entries.flatMap((entry) => (chosen.includes(entry) ? accept(entry) : entry)),
        chosen.map((entry) => ({
          network: entryName(entry),
          environment: environmentLabel(entry),
          changes: toAccept(entry),
        })),
      ];
    }).filter(({ changes }) => changes.length > 0);
    const lines = accepted.flatMap(({ network, changes }) => [
      `Accepted for ${network}:`,
      ...changes.map((line) => `  ${line}`),
    ]);
    return {
      json: { accepted },
      text: lines.length > 0 ? [...lines, `Commit ${file}.`].join('\n') : `${file} has nothing to accept.`,
    };
  },
};

export const RELEASE: LockAction = {
  flags: ['subnet', 'retired', 'all', 'stack'],
  writes: true,
  run(flags, file) {
    const { subnet, retired, all, stack } = flags;
    if ([subnet, retired, all, stack].filter(Boolean).length !== 1)
      usageError('say what to release, with one of --subnet, --retired, --all and --stack');
    if (stack) {
      editLock(file, (entries) => [releaseStack(file, entries, stack), undefined]);
      return { json: { released: [], stack }, text: `Forgot the resources of stack ${stack}. Commit ${file}.` };
    }
    const entry = editLock(file, (entries) => {
      const chosen = oneEntry(file, entries, flags);
      if (retired) return [releaseRetired(entries, chosen), chosen];
      return [entries.flatMap((each) => (each !== chosen ? each : all ? [] : releaseSubnets(each, subnet!))), chosen];
    });

    const released = retired ? entry.retired : entry.subnets.filter(({ name }) => all || subnet!.includes(name));
    const exports = retired ? unusedExports(entry) : [];
    const next = retired
      ? 'New subnets may now take these ranges'
      : 'The next deploy may replace these subnets, and whatever runs in them';
    const lines = [...released.map(({ name, cidr }) => `  ${name} (${cidr})`), ...exports.map((key) => `  ${key}`)];
    const closing = `${released.length > 0 ? `${next}. ` : ''}Commit ${file}.`;
    return { json: { released }, text: [`Released from ${entryName(entry)}:`, ...lines, closing].join('\n') };
  },
};

export const MOVE: LockAction = {
  flags: ['stack', 'to'],
  writes: true,
  run(flags, file) {
    const { stack, to = usageError('give the new name with --to') } = flags;
    if (stack !== undefined && (flags.network || flags.env)) usageError('give --stack or --network, not both');
    const from = editLock(file, (entries) => {
      const [moved, name] =
        stack === undefined
          ? withConstructMoved(file, entries, flags, to)
          : [withStackMoved(file, entries, stack, to), stack];
      const [twice] = [...groupBy(moved, entryKey).values()].find((same) => same.length > 1) ?? [];
      if (twice)
        refuse(
          'duplicate',
          `lock file ${file} has ${entryName(twice)} already; release that entry first, or choose another name`,
        );
      return [moved, name];
    });
    return { json: { from, to }, text: `Moved ${from} to ${to}. Its resources stay as they are. Commit ${file}.` };
  },
};

function withConstructMoved(
  file: string,
  entries: readonly LockEntry[],
  filter: EntryFilter,
  to: string,
): [LockEntry[], string] {
  const entry = oneEntry(file, entries, filter);
  const template = `${templateOf({ owner: ownerOf(entry) })}/`;
  if (!to.startsWith(template) || to === template) {
    refuse(
      'invalid-value',
      `--to ${quote(to)} must start with ${quote(template)}, since resources cannot leave their stack. For a renamed cdktf stack, use --stack`,
    );
  }
  return [moveConstruct(entries, entry, to.slice(entry.stack.length + 1)), entryName(entry)];
}

/** A CloudFormation stack with another name is another stack, so only Terraform's can be renamed. */
function withStackMoved(file: string, entries: readonly LockEntry[], from: string, to: string): LockEntry[] {
  const inTerraform = entries.filter((entry) => rulesOf(entry).engine === 'Terraform');
  const stacks = new Set(
    inTerraform.flatMap(({ stack, resources = {} }) => [stack, ...Object.values(resources).map(templateOf)]),
  );
  if (!stacks.has(from))
    refuse(
      'unknown-network',
      `lock file ${file} has no cdktf stack ${quote(from)}; it has ${[...stacks].join(', ') || 'none'}`,
    );
  return [...entries.filter((entry) => !inTerraform.includes(entry)), ...moveStack(inTerraform, from, to)];
}
