// How two outlines differ. It says nothing of what that does, which only the judge can.
import { filterRecord, groupBy } from '../core/collections';
import { listOf } from '../core/input';
import { type Fields, isSame, type Outline } from '../model/outline';
import { kindOf } from '../model/resources';
import type { ResourceDiff } from './differences';
import { titleOf } from './titles';

/** The fields that are now stated with their defaults. The released version 2 left them out, or did not have them. */
const STATED_SINCE: Readonly<Record<string, readonly unknown[]>> = {
  admitsPrivateLink: [false, true],
  ipAddressType: ['ipv4', 'ipv6'],
  matcher: ['200', '200-399'],
  probesOverHttp: [true],
  routingMode: ['REGIONAL'],
  stackType: ['IPV4_ONLY'],
  minPortsPerVm: [64],
  enableDynamicPortAllocation: [false, true],
  enableEndpointIndependentMapping: [false],
  portName: ['http'],
  timeoutSec: [30],
};
/** What version 2 recorded beside the model. The rest of the outline tells as much. */
const DERIVED = ['selection', 'export', 'logicalId', 'madeBy', 'dependsOn', 'toInternetGateway', 'byDefault'];

export function outlineChanges(before: Outline, after: Outline): ResourceDiff[] {
  const keys = Object.keys(filterRecord({ ...before, ...after }, (_, key) => !DERIVED.includes(kindOf(key))));
  return keys.flatMap((key): ResourceDiff[] => {
    const [old, next] = [before[key], after[key]];
    const title = titleOf(key, (old ?? next).fields.name) + rangeOf((old ?? next).fields);
    if (!old || !next) return [{ action: old ? 'delete' : 'add', key, title, fields: [] }];
    const [from, to]: Fields[] = [old, next].map(({ owner, fields }) => ({ ...fields, construct: owner }));
    const fields = Object.keys({ ...from, ...to })
      .filter((name) => !DERIVED.includes(name) && (name in from || !STATED_SINCE[name]?.includes(to[name])))
      .filter((name) => !isSame(from[name], to[name]) && !isSame(sorted(from[name]), sorted(to[name])))
      .map((name) => ({ name, from: from[name], to: to[name] }));
    return fields.length > 0 ? [{ action: 'change', key, title, fields }] : [];
  });
}

function rangeOf({ cidr }: Fields): string {
  return cidr ? ` (${cidr})` : '';
}

function sorted(value: unknown): unknown {
  return Array.isArray(value) ? value.map((each) => JSON.stringify(each)).sort() : value;
}

/** As in "deletes A and B; changes the cidr of C". */
export function listChanges(changes: readonly ResourceDiff[]): string {
  const wordsOf = ({ title, fields }: ResourceDiff): string =>
    fields.length > 0 ? `the ${listOf(fields.map(({ name }) => name))} of ${title}` : title;
  const byAction = groupBy(changes, ({ action }) => action);
  return (['delete', 'change', 'add'] as const)
    .flatMap((action) => (byAction.has(action) ? `${action}s ${listOf(byAction.get(action)!.map(wordsOf))}` : []))
    .join('; it ');
}
