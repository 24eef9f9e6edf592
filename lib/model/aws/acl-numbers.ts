// Numbers the entries of a network ACL. An entry keeps its number, so that an edit of one rule touches no other.
import { refuse } from '../../core/findings';
import { CHOICE, type Choices } from '../choices';
import { type AclEntry, textOfEntry } from './acl-rules';

const STEP = 100;
/** That of the rule which denies the rest. */
const END = 32_767;

/**
 * A number for each of `entries`. `list` names the ACL and the direction. No number is given twice, even after its entry
 * has gone, since a deploy makes the new entry while the old one is still there.
 */
export function numberEntries(list: string, entries: readonly AclEntry[], choices: Choices): number[] {
  const earlier = (entry: AclEntry): number =>
    Number(choices.earlier[CHOICE.aclEntry(list, textOfEntry(entry))]) || END;
  const ordered = runsOf(entries).flatMap((run) => run.sort((a, b) => earlier(a) - earlier(b)));
  const numbers = risingNumbers(list, ordered.map(textOfEntry), choices);
  return entries.map((entry) => numbers[ordered.indexOf(entry)]);
}

/** Splits a list wherever the action changes. The order inside each part makes no difference to any traffic. */
export function runsOf<Rule extends { readonly action?: string }>(rules: readonly Rule[]): Rule[][] {
  const starts = rules.flatMap(({ action }, index) => (index === 0 || action !== rules[index - 1].action ? index : []));
  return starts.map((start, index) => rules.slice(start, starts[index + 1]));
}

function risingNumbers(list: string, entries: readonly string[], choices: Choices): number[] {
  const keys = entries.map((entry) => CHOICE.aclEntry(list, entry));
  const used = new Set(choices.earlier[CHOICE.aclNumbers(list)]?.split(',').map(Number));
  const numbers = longestRise(keys.map((key) => Number(choices.earlier[key]) || undefined));

  for (let index = 0; index < numbers.length; index++) {
    while (numbers[index] === undefined) {
      const next = numbers.findIndex((number, other) => other > index && number !== undefined);
      const [after, before] = [numbers[index - 1] ?? 0, numbers[next] ?? END];
      const waiting = (next < 0 ? numbers.length : next) - index;
      let number = after + Math.max(1, Math.min(STEP, Math.floor((before - after) / (waiting + 1))));
      while (used.has(number)) number++;
      if (number < before) numbers[index] = number;
      // With no room before the next entry, that one moves too.
      else if (next >= 0) numbers[next] = undefined;
      else
        refuse('limit', `the ACL of ${list} has no number left after ${after}`, 'put the new rule earlier in its list');
    }
    used.add(numbers[index]!);
    choices.record(keys[index], String(numbers[index]));
  }
  if (used.size > 0) choices.record(CHOICE.aclNumbers(list), [...used].sort((a, b) => a - b).join(','));
  return numbers as number[];
}

/** As many of the numbers as can stay in rising order. The others become undefined. */
function longestRise(numbers: readonly (number | undefined)[]): (number | undefined)[] {
  const rises: number[][] = [[]];
  const longest = (some: readonly number[][]): number[] => some.reduce((a, b) => (b.length > a.length ? b : a));
  for (const number of numbers.filter((each) => each !== undefined))
    rises.push([...longest(rises.filter((rise) => (rise.at(-1) ?? 0) < number)), number]);
  const kept = longest(rises);
  return numbers.map((number) => (kept.includes(number!) ? number : undefined));
}
