import { columns } from '../core/columns';
import type { Subnet } from '../layout/types';
import { entryName, environmentLabel } from '../lock/entries';
import type { LockEntry } from '../lock/entry';
import { isRetired } from '../lock/estate';
import { acceptCommand } from '../lock/pending';
import { matches, matchingEntries, otherStacksOf } from '../lock/release';
import { estateSvg, estateTable } from './estate';
import { type LockAction, lossLines, matchingEdits, readLockFile } from './lock-action';
import { writeSvg } from './svg-file';

export const SHOW: LockAction = {
  flags: ['svg'],
  run(flags, file) {
    const lock = readLockFile(file);
    const pending = matchingEdits(lock, flags);
    // A network that is new to the lock can have a pending edit, and no entry yet.
    const networks =
      pending.length > 0 && !lock.entries.some((entry) => matches(entry, flags))
        ? []
        : matchingEntries(file, lock.entries, flags);
    if (flags.svg) writeSvg(flags.svg, estateSvg(networks));
    const estate = networks.length > 1 || networks[0]?.pool ? [estateTable(networks)] : [];
    const edits = pending.map((edit) =>
      [`Not accepted yet, for ${edit.network}:`, ...lossLines(edit), `To accept it: ${acceptCommand(file, edit)}`].join(
        '\n',
      ),
    );
    return {
      json: { networks, pending: pending.length > 0 ? pending : undefined },
      text: [...estate, ...networks.filter((each) => !isRetired(each)).map(describe), ...edits].join('\n\n'),
    };
  },
};

function describe(entry: LockEntry): string {
  const row = (state: string) => (subnet: Subnet) => [
    subnet.name,
    subnet.tier,
    subnet.zone ?? '-',
    subnet.cidr!,
    state,
  ];
  return [
    `${entryName(entry)} in ${environmentLabel(entry)}: cluster ${entry.clusterName}, ${entry.cidr ?? 'looked up'}`,
    columns([
      ['SUBNET', 'TIER', 'ZONE', 'CIDR', 'STATE'],
      ...entry.subnets.map(row('locked')),
      ...entry.retired.map(row('retired')),
    ]),
    ...Object.entries(entry.choices).map(([key, value]) => `${key}: ${value}`),
    ...otherStacksOf(entry).map((stack) => `Stack ${stack} has resources in this network`),
  ].join('\n');
}
