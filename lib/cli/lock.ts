import { columns } from '../core/columns';
import { refuse } from '../core/findings';
import { quote } from '../core/input';
import { JSON_LIMIT } from '../core/source';
import type { Subnet } from '../layout/types';
import { entryName, environmentLabel } from '../lock/entries';
import { entryKey, type LockEntry, parseLock } from '../lock/format';
import { matchingEntries, oneEntry, releaseSubnets } from '../lock/release';
import { readSource, STDIN, updateLock } from '../synth/files';
import { type Command, parse, printable, toJson, usageError } from './command';

const help = `Show a lock file, or release what it keeps.

Usage: cluster-network lock show [FILE] [--json]
       cluster-network lock release [FILE] (--subnet NAME... | --retired | --all)

FILE is network.lock.json unless it is given.

  --network STACK/PATH   Which network, if the file has several
  --env ACCOUNT/REGION   Which environment, if the network is in several
  --subnet NAME          Let the next synth replace this subnet. Its range is retired
  --retired              Free the retired ranges. Do it once a deploy has deleted their subnets
  --all                  Forget the network and its ranges: for one that is gone, or is replaced whole
  --json                 Print the entries as JSON

Examples:
  cluster-network lock show
  cluster-network lock release --network Staging/Network --retired`;

export const command: Command = {
  help,
  run(args, { out }) {
    const { values, positionals } = parse(args, {
      network: { type: 'string' },
      env: { type: 'string' },
      subnet: { type: 'string', multiple: true },
      retired: { type: 'boolean' },
      all: { type: 'boolean' },
      json: { type: 'boolean' },
    });
    const [action, file = 'network.lock.json', extra] = positionals;
    if (action !== 'show' && action !== 'release')
      usageError(`give show or release${action ? `, not ${quote(action)}` : ''}`);
    if (extra !== undefined) usageError(`${quote(extra)} is one argument too many; repeat --subnet for each subnet`);
    const { subnet, retired, all } = values;
    const asked = [subnet, retired, all].filter(Boolean).length;
    if (action === 'show' && asked > 0) usageError('--subnet, --retired and --all go with release');
    if (action === 'release' && asked !== 1)
      usageError('say what to release, with one of --subnet, --retired and --all');
    if (action === 'release' && file === STDIN)
      usageError('standard input cannot be rewritten; give the path of the lock');

    const entries = readLockFile(file);
    if (action === 'show') {
      const networks = matchingEntries(file, entries, values);
      out(values.json ? toJson({ networks }) : printable(networks.map(describe).join('\n\n')));
      return 0;
    }

    const entry = oneEntry(file, entries, values);
    if (retired && entry.retired.length === 0)
      refuse('missing-value', `${entryName(entry)} has no retired range to release`);
    const after = all ? [] : [subnet ? releaseSubnets(entry, subnet) : { ...entry, retired: [] }];
    updateLock(file, (current) => current.flatMap((each) => (entryKey(each) === entryKey(entry) ? after : each)));

    const released = retired ? entry.retired : entry.subnets.filter(({ name }) => all || subnet!.includes(name));
    const next = retired
      ? 'New subnets may now take these ranges'
      : 'The next deploy may replace these subnets, and whatever runs in them';
    const lines = released.map(({ name, cidr }) => `  ${name} (${cidr})`);
    out(
      values.json
        ? toJson({ released })
        : printable([`Released from ${entryName(entry)}:`, ...lines, `${next}. Commit ${file}.`].join('\n')),
    );
    return 0;
  },
};

/** Refuses a missing file. A synth would start a new lock, but on the command line it means a wrong path. */
export function readLockFile(file: string): LockEntry[] {
  return parseLock(file, readSource(file, JSON_LIMIT).text);
}

function describe(entry: LockEntry): string {
  const row = (state: string) => (subnet: Subnet) => [
    subnet.name,
    subnet.tier,
    subnet.zone ?? '-',
    subnet.cidr!,
    state,
  ];
  return [
    `${entryName(entry)} in ${environmentLabel(entry)}: cluster ${entry.clusterName}, ${entry.cidr}`,
    columns([
      ['SUBNET', 'TIER', 'ZONE', 'CIDR', 'STATE'],
      ...entry.subnets.map(row('locked')),
      ...entry.retired.map(row('retired')),
    ]),
    ...Object.entries(entry.choices).map(([key, value]) => `${key}: ${value}`),
  ].join('\n');
}
