// An entry of version 1 or 2 has no emitted resources, and nor has one that `adopt` wrote. So the judge cannot be asked
// about the first synth after it. All that can be told is whether the network is still the one in the entry's outline.
import { type Finding, warning } from '../core/findings';
import { listOf } from '../core/input';
import { keysIn, type Outline } from '../model/outline';
import { kindOf, namesIn } from '../model/resources';
import type { ResourceDiff } from './differences';
import type { EntryPair } from './entry';
import { explainByDefaults } from './new-defaults';
import { listChanges, outlineChanges } from './outline-changes';

/** The kinds that a network gains with a zone or a tier. */
const GROWTH = ['subnet', 'subnetwork', 'secondary-range', 'elastic-ip', 'nat-gateway'];

/** What stops the first synth after such an entry. `pairs` are the network's entries. */
export function stopsAtUpgrade(pairs: readonly EntryPair[], before: Outline, after: Outline): Finding[] {
  const isAdopted = pairs[0].before?.adopted !== undefined;
  const changes = outlineChanges(before, after).filter((each) => !(isAdopted && leavesAsAdopted(each, before, after)));
  const { stops, others } = explainByDefaults(changes, after);
  const usersOwn = others.filter(({ key }) => kindOf(key) === 'users-own');
  const edits = others.filter((change) => !usersOwn.includes(change));

  const differing = edits.length > 0 ? edits : pairs.flatMap(changedChoices);
  const unjudged = warning(
    isAdopted ? 'unchecked-edit' : 'lock-upgraded',
    `this edit ${listChanges(differing)}. The lock has only an outline of the network, from ${isAdopted ? 'adopt' : 'an older release'}, so it ` +
      'cannot tell what that cuts or opens, or whether the deploy fails',
    'To have it judged, undo the edit, synthesize once to upgrade the lock, and make the edit again',
  );
  return [...(differing.length > 0 ? [unjudged] : []), ...lossOfUsersOwn(usersOwn, before), ...stops];
}

/** An app may adopt a network and add to it at once. And `adopt` has said which tags will change. */
function leavesAsAdopted({ action, key, fields }: ResourceDiff, before: Outline, after: Outline): boolean {
  if (action === 'change')
    return fields.every(
      ({ name, from, to }) =>
        name === 'tags' ||
        (name === 'subnets' && Array.isArray(from) && from.every((each) => [to].flat().includes(each))),
    );
  if (action !== 'add') return false;
  if (kindOf(key) === 'route') return keysIn(after[key].fields.subnet).some((subnet) => !(subnet in before));
  return GROWTH.includes(kindOf(key)) || !Object.values(before).some(({ owner }) => owner === after[key].owner);
}

function lossOfUsersOwn(changes: readonly ResourceDiff[], before: Outline): Finding[] {
  const names = changes.map(({ key }) => {
    const { type, path } = before[key].fields;
    return `${type} ${namesIn({ ref: key })}${path ? ` (${path})` : ''}`;
  });
  const fix = 'It is yours to make, as before and with that logical ID, from network.vpc';
  return names.length > 0 ? [warning('resource-removed', `the adopted network loses ${listOf(names)}`, fix)] : [];
}

function changedChoices({ before, after }: EntryPair): ResourceDiff[] {
  return Object.entries(before?.choices ?? {})
    .filter(([key, value]) => (after.choices[key] ?? value) !== value)
    .map(([key]) => ({ action: 'change', key, title: `its choice of "${key}"`, fields: [] }));
}
