// The lock file's text. Every later release must read what this one writes.
import { byAddress, Cidr, overlapping } from '../core/cidr';
import { definedOnly } from '../core/collections';
import { refuse } from '../core/findings';
import { parseStoredFile } from '../core/stored-file';
import { CLOUDS } from '../layout/clouds';
import type { Cloud, LayoutRecord, Subnet } from '../layout/types';
import type { ChoiceRecord } from '../model/choices';

const LOCK_VERSION = 1;

/** Which construct an entry belongs to. */
export interface LockIdentity {
  readonly cloud: Cloud;
  readonly stack: string;
  /** The AWS account or the Google project. Absent if it is known only at deploy time, as is `region`. */
  readonly account?: string;
  readonly region?: string;
  /** From the stack to the construct. */
  readonly path: string;
  readonly construct: 'ClusterNetwork' | 'UtilitySubnets';
  readonly clusterName: string;
  /** The VPC or GCE network. Entries that share one keep out of each other's ranges. */
  readonly network: string;
}

export interface LockEntry extends LockIdentity, LayoutRecord {
  /** `CHOICE`, in model/choices.ts, has every key. */
  readonly choices: ChoiceRecord;
}

export function parseLock(file: string, text: string): LockEntry[] {
  const advice = 'Restore it from version control: a new lock could move live subnets';
  const { networks } = parseStoredFile(`lock file ${file}`, text, LOCK_VERSION, advice);
  const corrupt = (why: string): never => refuse('corrupt-file', `lock file ${file} is corrupt: ${why}. ${advice}`);
  if (!Array.isArray(networks)) return corrupt('it has no list of networks');
  networks.forEach((entry, index) => {
    const fault =
      entryFault(entry) ??
      (networks.slice(0, index).some((other) => entryKey(other) === entryKey(entry)) ? 'is there twice' : undefined);
    if (fault) corrupt(`networks[${index}] ${fault}`);
  });
  return networks;
}

/** Sorted, with one subnet a line, so that a change reads well in a pull request. */
export function formatLock(entries: readonly LockEntry[]): string {
  const networks = entries.toSorted((a, b) => (entryKey(a) < entryKey(b) ? -1 : 1)).map(canonical);
  const text = JSON.stringify({ version: LOCK_VERSION, networks }, undefined, 2);
  return `${text.replace(/\{\n {10}.*?\n {8}\}/gs, (subnet) => subnet.replace(/\n */g, ' '))}\n`;
}

export function entryKey({ cloud, stack, account, region, path }: LockIdentity): string {
  return JSON.stringify([stack, path, cloud, account, region]);
}

function canonical(entry: LockEntry): LockEntry {
  const { cloud, stack, account, region, path, construct, clusterName, network, cidr } = entry;
  const sorted = (subnets: readonly Subnet[]): Subnet[] =>
    subnets
      .toSorted((a, b) => byAddress(Cidr.parse(a.cidr), Cidr.parse(b.cidr)))
      .map(({ name, tier, type, zone, cidr, parent, ipv6Index, weight }) =>
        definedOnly({ name, tier, type, zone, cidr, parent, ipv6Index, weight }),
      );
  return {
    cloud,
    stack,
    account,
    region,
    path,
    construct,
    clusterName,
    network,
    cidr,
    secondaryCidrs: entry.secondaryCidrs?.length ? entry.secondaryCidrs : undefined,
    subnets: sorted(entry.subnets),
    retired: sorted(entry.retired),
    choices: Object.fromEntries(Object.entries(entry.choices).sort(([a], [b]) => (a < b ? -1 : 1))),
  };
}

function entryFault(entry: LockEntry): string | undefined {
  const missing = (['cloud', 'stack', 'path', 'construct', 'clusterName', 'network', 'cidr'] as const).find(
    (key) => typeof entry?.[key] !== 'string',
  );
  if (missing) return `has no ${missing}`;
  if (!Object.hasOwn(CLOUDS, entry.cloud)) return `has the unknown cloud "${entry.cloud}"`;
  if (!Array.isArray(entry.subnets) || !Array.isArray(entry.retired))
    return 'lacks its list of subnets or of retired ones';
  if (!Array.isArray(entry.secondaryCidrs ?? [])) return 'has secondaryCidrs that are no list';
  if (typeof entry.choices !== 'object' || entry.choices === null) return 'has no choices';

  const subnets: Subnet[] = [...entry.subnets, ...entry.retired];
  const broken = subnets.findIndex(
    (subnet) =>
      typeof subnet?.name !== 'string' ||
      typeof subnet.tier !== 'string' ||
      !CLOUDS[entry.cloud].tierTypes.includes(subnet.type) ||
      String(Cidr.tryParse(subnet.cidr)) !== subnet.cidr ||
      (entry.cloud === 'aws') !== (typeof subnet.zone === 'string'),
  );
  if (broken >= 0) return `has the invalid subnet ${JSON.stringify(subnets[broken])}`;
  const twice = entry.subnets.find((subnet, index) =>
    entry.subnets.slice(0, index).some(({ tier, zone }) => tier === subnet.tier && zone === subnet.zone),
  );
  if (twice) return `has the subnet ${twice.name} twice`;
  const [clash] = overlapping(subnets.map(({ name, cidr }) => ({ name, cidr: Cidr.parse(cidr) })));
  return clash && `has ${clash[0].name} (${clash[0].cidr}) overlapping ${clash[1].name} (${clash[1].cidr})`;
}
