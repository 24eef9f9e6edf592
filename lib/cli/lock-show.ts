import { columns } from '../core/columns';
import type { Subnet } from '../layout/types';
import { entryName, environmentLabel } from '../lock/entries';
import type { LockEntry } from '../lock/entry';
import { matchingEntries, otherStacksOf, toAccept } from '../lock/release';
import { type LockAction, readLockFile } from './lock-action';

export const SHOW: LockAction = {
  flags: [],
  run(flags, file) {
    const networks = matchingEntries(file, readLockFile(file), flags);
    return { json: { networks }, text: networks.map(describe).join('\n\n') };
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
    ...toAccept(entry).map((line) => `Not accepted yet: ${line}`),
  ].join('\n');
}
