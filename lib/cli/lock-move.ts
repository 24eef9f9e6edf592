// The action `lock move`.
import { groupBy } from '../core/collections';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { entryName } from '../lock/entries';
import { entryKey, type LockEntry, ownerOf, engineOf } from '../lock/entry';
import { moveConstruct, moveStack } from '../lock/move';
import { moveTier } from '../lock/move-tier';
import { type EntryFilter, oneEntry } from '../lock/release';
import { templateOf } from '../model/outline';
import { usageError } from './command';
import { editEntries, type LockAction } from './lock-action';

export const MOVE: LockAction = {
  flags: ['stack', 'tier', 'to'],
  writes: true,
  run(flags, file) {
    const { stack, tier, to = usageError('give the new name with --to') } = flags;
    if (stack !== undefined && (flags.network || flags.env)) usageError('give --stack or --network, not both');
    if (tier !== undefined) {
      if (stack !== undefined) usageError('give --stack or --tier, not both');
      editEntries(file, (entries) => [moveTier(file, entries, oneEntry(file, entries, flags), tier, to), undefined]);
      return {
        json: { from: tier, to },
        text: `Moved tier ${tier} to ${to}. Its resources stay as they are. Use the new name in every prop, synthesize, and commit ${file}.`,
      };
    }
    const from = editEntries(file, (entries) => {
      const [moved, name] =
        stack === undefined
          ? withConstructMoved(file, entries, flags, to)
          : [withStackMoved(file, entries, stack, to), stack];
      const [twice] = [...groupBy(moved, entryKey).values()].find((same) => same.length > 1) ?? [];
      if (twice)
        refuse(
          'duplicate',
          `lock file ${file} has ${entryName(twice)} already`,
          'release that entry first, or choose another name',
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
      `--to ${quote(to)} must start with ${quote(template)}, since resources cannot leave their stack`,
      'For a renamed cdktf stack, use --stack',
    );
  }
  return [moveConstruct(entries, entry, to.slice(entry.stack.length + 1)), entryName(entry)];
}

/** A CloudFormation stack with another name is another stack, so only Terraform's can be renamed. */
function withStackMoved(file: string, entries: readonly LockEntry[], from: string, to: string): LockEntry[] {
  const inTerraform = entries.filter((entry) => engineOf(entry) === 'Terraform');
  const stacks = new Set(
    inTerraform.flatMap(({ stack, resources = {}, outline = {} }) => [
      stack,
      ...Object.keys(resources),
      ...Object.values(outline).map(templateOf),
    ]),
  );
  if (!stacks.has(from))
    refuse(
      'unknown-network',
      `lock file ${file} has no cdktf stack ${quote(from)}`,
      `it has ${[...stacks].join(', ') || 'none'}`,
    );
  return [...entries.filter((entry) => !inTerraform.includes(entry)), ...moveStack(inTerraform, from, to)];
}
