// The action `lock release`.
import { recordLosses } from '../lock/accept';
import { entryName } from '../lock/entries';
import { oneEntry, releaseRetired, releaseStack, releaseSubnets, unusedExports } from '../lock/release';
import { usageError } from './command';
import { editEntries, editLock, type LockAction } from './lock-action';

export const RELEASE: LockAction = {
  flags: ['subnet', 'retired', 'all', 'stack'],
  writes: true,
  run(flags, file) {
    const { subnet, retired, all, stack } = flags;
    if ([subnet, retired, all, stack].filter(Boolean).length !== 1)
      usageError('say what to release, with one of --subnet, --retired, --all and --stack');
    if (stack) {
      // The user says that the stack is destroyed already, so `lock diff` must not ask again about what it had.
      editLock(file, (lock) => {
        const entries = releaseStack(file, lock.entries, stack);
        return [recordLosses({ ...lock, entries }, lock.entries, entries), undefined];
      });
      return { json: { released: [], stack }, text: `Forgot the resources of stack ${stack}. Commit ${file}.` };
    }
    const entry = editEntries(file, (entries, lock) => {
      const chosen = oneEntry(file, entries, flags);
      if (retired) return [releaseRetired(file, lock, chosen), chosen];
      return [entries.flatMap((each) => (each !== chosen ? each : all ? [] : releaseSubnets(each, subnet!))), chosen];
    });

    const released = retired ? entry.retired : entry.subnets.filter(({ name }) => all || subnet!.includes(name));
    const exports = retired ? unusedExports(entry) : [];
    const next = retired
      ? 'New subnets may now take these ranges'
      : all
        ? 'The next synth has nothing to check this network against. If it is still deployed, the next deploy may replace or delete all ' +
          'of it, and whatever runs in it. lock diff fails until someone accepts that. For a new VPC, give the network a new ID too'
        : 'The next deploy may replace these subnets, and whatever runs in them';
    const lines = [...released.map(({ name, cidr }) => `  ${name} (${cidr})`), ...exports.map((key) => `  ${key}`)];
    const closing = `${all || released.length > 0 ? `${next}. ` : ''}Commit ${file}.`;
    return { json: { released }, text: [`Released from ${entryName(entry)}:`, ...lines, closing].join('\n') };
  },
};
