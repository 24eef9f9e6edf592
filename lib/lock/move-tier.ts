// Carries a tier over to a new name, for a rename that the user means.
import { filterRecord } from '../core/collections';
import { refuse, refuseAt } from '../core/findings';
import { checkText } from '../core/formats';
import { checkChoice } from '../core/input';
import { subnetKey } from '../layout/spec';
import type { Subnet } from '../layout/types';
import { CHOICE, type ChoiceRecord, renameTierInChoices } from '../model/choices';
import { firstName, firstNames } from '../model/first-names';
import { entryName, isUtilityOf, lockCommand } from './entries';
import type { LockEntry } from './entry';

/** `entries`, with tier `from` of `moved` called `to`. */
export function moveTier(
  file: string,
  entries: readonly LockEntry[],
  moved: LockEntry,
  from: string,
  to: string,
): LockEntry[] {
  checkMovable(moved, from);
  checkNewName(file, entries, moved, to);
  const rename = (subnet: Subnet): Subnet => {
    if (subnet.tier !== from) return subnet;
    // On GCE the name is the cloud's, and cannot change. A name from `subnetNames` is the user's.
    const isDerived = moved.cloud === 'aws' && subnet.name === subnetKey({ name: from }, subnet.zone);
    return { ...subnet, tier: to, name: isDerived ? subnetKey({ name: to }, subnet.zone) : subnet.name };
  };
  const renamed = {
    ...moved,
    subnets: moved.subnets.map(rename),
    retired: moved.retired.map(rename),
    choices: choicesAfterMove(moved, from, to),
  };
  return entries.map((entry) => (entry === moved ? renamed : entry));
}

/** Every first name is recorded anew, since that of a tier which has a number depends on the others. */
function choicesAfterMove({ subnets, retired, choices }: LockEntry, from: string, to: string): ChoiceRecord {
  const earlier = firstNames(choices);
  const recorded = [...subnets, ...retired].flatMap(({ tier }) => {
    const [name, first] = [tier === from ? to : tier, firstName(tier, choices)];
    return name === first ? [] : [[CHOICE.firstName(name), first]];
  });
  const others = filterRecord(choices, (_, key) => !Object.hasOwn(earlier, key));
  return { ...renameTierInChoices(others, from, to), ...Object.fromEntries(recorded) };
}

function checkMovable(entry: LockEntry, tier: string): void {
  const name = entryName(entry);
  if (entry.construct === 'UtilitySubnets')
    refuse(
      'invalid-value',
      `${name} is a UtilitySubnets, whose tiers have fixed names`,
      'give the ClusterNetwork that has the tier as --network',
    );
  if (entry.subnets.length === 0)
    refuse('invalid-value', `${name} makes no subnets, so it has no tier to rename`, 'choose another with --network');
  checkChoice(['--tier'], tier, [...new Set(entry.subnets.map((subnet) => subnet.tier))]);
  if (!entry.outline)
    refuse(
      'invalid-value',
      `${name} is from a version 1 lock, which knows its resources only by the names of their tiers`,
      `synthesize once with the tier still called "${tier}", and then run this again`,
    );
}

function checkNewName(file: string, entries: readonly LockEntry[], moved: LockEntry, name: string): void {
  checkText(['--to'], name, 'tier-name');
  const hasName = ({ tier }: Subnet): boolean => tier === name;
  const holder = entries.find((entry) => (entry === moved || isUtilityOf(moved, entry)) && entry.subnets.some(hasName));
  if (holder)
    refuseAt(['--to'], 'duplicate', `"${name}" is a tier of ${entryName(holder)} already`, 'choose another name');
  if (moved.retired.some(hasName))
    refuseAt(
      ['--to'],
      'duplicate',
      `"${name}" is a removed tier of ${entryName(moved)}, whose subnets may still be there`,
      `Choose another name. Or, once a deploy has deleted them, first run: ${lockCommand('release', file, moved, entries, '--retired')}`,
    );
}
