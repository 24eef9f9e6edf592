import { columns } from '../core/columns';
import type { Subnet } from '../layout/types';
import { entryName, environmentLabel } from '../lock/entries';
import type { LockEntry } from '../lock/entry';
import { isRetired } from '../lock/estate';
import { matchingEntries, otherStacksOf, toAccept } from '../lock/release';
import { writeAtomically } from '../synth/files';
import { estateSvg, estateTable } from './estate';
import { type LockAction, readLockFile } from './lock-action';

export const SHOW: LockAction = {
  flags: ['svg'],
  run(flags, file) {
    const networks = matchingEntries(file, readLockFile(file), flags);
    if (flags.svg) writeAtomically(flags.svg, estateSvg(networks));
    const estate = networks.length > 1 || networks[0].pool ? [estateTable(networks)] : [];
    return {
      json: { networks },
      text: [...estate, ...networks.filter((each) => !isRetired(each)).map(describe)].join('\n\n'),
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
    ...toAccept(entry).map((line) => `Not accepted yet: ${line}`),
  ].join('\n');
}
