// A tier's name is in its keys, its logical IDs, its Terraform addresses, and on GCE its subnet's name. After
// `lock move --tier` all those keep the name that the tier had first, so that nothing is replaced.
import { filterRecord } from '../core/collections';
import { CHOICE, type ChoiceRecord } from './choices';

/** The choices that record first names. Only `lock move` changes them, so every plan passes them on. */
export function firstNames(choices: ChoiceRecord = {}): ChoiceRecord {
  return filterRecord(choices, (_, key) => key.startsWith(CHOICE.firstName('')));
}

/** A new tier whose name a renamed one still uses gets a number. No tier can be called that, since it has an underscore. */
export function firstName(tier: string, choices: ChoiceRecord = {}): string {
  const taken = Object.values(firstNames(choices));
  let name = tier;
  for (let number = 2; taken.includes(name); number++) name = `${tier}_${number}`;
  return choices[CHOICE.firstName(tier)] ?? name;
}
