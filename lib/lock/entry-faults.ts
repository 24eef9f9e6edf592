// What can be wrong with an entry as a file has it, after a bad merge or an edit by hand. Each result is the rest of a
// sentence that starts with the entry.
import { Cidr, overlapping } from '../core/cidr';
import { quote } from '../core/input';
import { isRecord } from '../core/source';
import { CLOUDS } from '../layout/clouds';
import { IPV6_SUBNETS } from '../layout/ipv6';
import { forbidden, tooLarge, tooSmall } from '../layout/range-faults';
import type { Cloud, Subnet, TierType } from '../layout/types';
import type { Accepted, LockEntry, PendingEdit } from './entry';
import type { MarkedEntry } from './unaccepted';

export function entryFault(entry: LockEntry): string | undefined {
  const missing = (['cloud', 'stack', 'path', 'construct', 'clusterName', 'network'] as const).find(
    (key) => typeof entry?.[key] !== 'string',
  );
  if (missing) return `has no ${missing}`;
  if (!Object.hasOwn(CLOUDS, entry.cloud)) return `has the unknown cloud "${entry.cloud}"`;
  if ((entry.engine ?? 'Terraform') !== 'Terraform') return `has the unknown engine "${entry.engine}"`;
  if (!Array.isArray(entry.subnets) || !Array.isArray(entry.retired))
    return 'lacks its list of subnets or of retired ones';
  if (!Array.isArray(entry.secondaryCidrs ?? [])) return 'has secondaryCidrs that are no list';
  const { reservedInPool = [] } = entry;
  if (!Array.isArray(reservedInPool) || !reservedInPool.every((each) => Cidr.tryParse(each)))
    return 'has a reservedInPool that is no list of ranges';
  if (!isTextByKey(entry.choices)) return 'has no choices';
  // Only the entry of a looked-up network has no range.
  if (entry.cidr === undefined && entry.subnets.length > 0) return 'has no cidr';
  const range = [entry.cidr ?? [], entry.secondaryCidrs ?? []].flat().find((cidr) => rangeFault(entry.cloud, cidr));
  if (range !== undefined) return `has the invalid range ${quote(range)}`;
  return subnetsFault(entry) ?? resourcesFault(entry) ?? historyFault(entry);
}

export function acceptedFault(written?: Partial<Accepted>): string | undefined {
  if (written?.accepted === undefined) return undefined;
  const { cloud, stack, path, accepted } = written;
  const isWhole =
    isTextByKey({ cloud, stack, path }) &&
    Array.isArray(accepted) &&
    accepted.every((each) => Number.isInteger(each?.number) && Array.isArray(each.harms));
  return isWhole ? undefined : 'has a record of acceptances that is not whole';
}

function resourcesFault({ resources = {} }: LockEntry): string | undefined {
  if (!isRecord(resources) || !Object.values(resources).every(isRecord))
    return 'has resources that are not listed by stack';
  const [invalid] =
    Object.values(resources)
      .flatMap((own) => Object.entries(own))
      .find(
        ([, resource]) =>
          !isRecord(resource?.props) ||
          !isTextByKey({ type: resource.type, key: resource.key ?? '', path: resource.path ?? '' }) ||
          !Array.isArray(resource.retainedOn ?? []) ||
          !isListOfPairs(resource.moved ?? []),
      ) ?? [];
  return invalid === undefined ? undefined : `has the invalid resource ${quote(invalid)}`;
}

export function pendingFault(edit: PendingEdit): string | undefined {
  const isWhole =
    [edit?.network, edit?.environment].every((field) => typeof field === 'string') &&
    [edit.losses, edit.replaces, edit.entries].every(Array.isArray) &&
    edit.losses.every((loss) => isTextByKey(loss) && loss.id && loss.message);
  return isWhole ? undefined : 'is not whole';
}

function subnetsFault(entry: LockEntry): string | undefined {
  const subnets = [...entry.subnets, ...entry.retired];
  for (const subnet of subnets) {
    const fault = subnetFault(entry.cloud, subnet);
    if (fault) return `has the invalid subnet ${JSON.stringify(subnet)}: ${fault}`;
  }
  const twice = entry.subnets.find((subnet, index) =>
    entry.subnets.slice(0, index).some(({ tier, zone }) => tier === subnet.tier && zone === subnet.zone),
  );
  if (twice) return `has the subnet ${twice.name} twice`;
  const [clash] = overlapping(subnets.map(({ name, cidr }) => ({ name, cidr: Cidr.parse(cidr) })));
  return clash && `has ${clash[0].name} (${clash[0].cidr}) overlapping ${clash[1].name} (${clash[1].cidr})`;
}

function subnetFault(cloud: Cloud, subnet: Subnet): string | undefined {
  const { tierTypes, zonalSubnets } = CLOUDS[cloud];
  if (typeof subnet?.name !== 'string' || typeof subnet.tier !== 'string') return 'it needs a name and a tier';
  if (!tierTypes.includes(subnet.type)) return `its type must be one of ${tierTypes.join(', ')}`;
  if (zonalSubnets !== (typeof subnet.zone === 'string')) return `it must have ${zonalSubnets ? 'a' : 'no'} zone`;
  const { ipv6Index = 0 } = subnet;
  if (!Number.isInteger(ipv6Index) || ipv6Index < 0 || ipv6Index >= IPV6_SUBNETS)
    return `its ipv6Index must be from 0 to ${IPV6_SUBNETS - 1}`;
  return rangeFault(cloud, subnet.cidr, subnet.type);
}

function rangeFault(cloud: Cloud, text: unknown, type?: TierType): string | undefined {
  const cidr = Cidr.tryParse(text);
  if (!cidr || String(cidr) !== text) return 'its cidr is not an IPv4 range';
  const [fault] = tooSmall(cloud, cidr, type) ?? tooLarge(cloud, cidr) ?? forbidden(cloud, cidr) ?? [];
  return fault && `its range ${fault}`;
}

function historyFault({ outline = {}, unaccepted, formerly = [], adopted }: MarkedEntry): string | undefined {
  if (
    adopted !== undefined &&
    !(
      isRecord(adopted?.identities) &&
      Object.values(adopted.identities).every(isRecord) &&
      Array.isArray(adopted.forgotten ?? [])
    )
  )
    return 'has an adopted part that is not whole';
  if (!Array.isArray(formerly) || !formerly.every((place) => isTextByKey(place) && place.stack && place.path))
    return 'has former places with no stack or path';
  if (unaccepted !== undefined && !(Array.isArray(unaccepted?.added) && isTextByKey(unaccepted.choices)))
    return 'has an unaccepted part that is not whole';
  for (const groups of [outline, ...(unaccepted ? [unaccepted.resources] : [])]) {
    if (!isRecord(groups) || !Object.values(groups).every(isRecord))
      return 'has resources that are not listed by owner';
    const invalid = Object.values(groups)
      .flatMap((own) => Object.entries(own as object))
      .find(([, fields]) => !isRecord(fields) || ('cidr' in fields && !Cidr.tryParse(fields.cidr)));
    if (invalid) return `has the invalid resource ${quote(invalid[0])}`;
  }
  return undefined;
}

function isTextByKey(value: unknown): value is Record<string, string> {
  return isRecord(value) && Object.values(value).every((field) => typeof field === 'string');
}

function isListOfPairs(value: unknown): boolean {
  return (
    Array.isArray(value) && value.every((pair) => Array.isArray(pair) && isTextByKey({ from: pair[0], to: pair[1] }))
  );
}
