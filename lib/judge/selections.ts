// What lists subnets, and gets another list.
import { listOf } from '../core/input';
import { subnetsOf } from '../resources/consumers';
import { nameOf, type Resource, USER_OF_SUBNETS } from '../resources/resource';
import type { Resources } from '../resources/resources';
import { isA, SCALING_GROUP, SUBNET } from '../resources/types';
import { type Consequence, warn } from './consequence';
import type { Edit } from './deploy';

const NODES =
  'Any EKS node group or Fargate profile on them is replaced, and an Auto Scaling group moves its instances. ' +
  'AWS refuses the update of an EKS cluster on them if its zones change';
const DATABASES = 'AWS refuses to take a subnet out of a DB subnet group while a database runs in it';

export function* selections(edit: Edit): Iterable<Consequence> {
  for (const update of edit.updates.filter(({ action }) => action === 'change')) {
    const { before, after } = update;
    if (!isA(after, SCALING_GROUP, [USER_OF_SUBNETS])) continue;
    const [had, has] = [namesOfSubnets(before, edit.before), namesOfSubnets(after, edit.after)];
    const goes = (key: string): boolean => edit.destroys(edit.before.at(key));
    const left = [...had.keys()].filter((key) => !has.has(key));

    if (after.type !== USER_OF_SUBNETS) {
      // in-use.ts tells of a subnet that the deploy deletes.
      const isKnown = has.size === subnetsOf(after).length;
      for (const key of isKnown ? left.filter((each) => !goes(each)) : [])
        yield { ...warn('consumer-replaced', after, 'moves its instances out of', [update]), object: had.get(key) };
      continue;
    }
    const shrinks = left.length > 0 || [...had.keys()].some(goes);
    const grows = [...has.keys()].some((key) => !had.has(key)) && !after.props.get('can_grow').flag(false);
    if (!shrinks && !grows) continue;
    const effect = describe([...had.values()], [...has.values()]);
    yield {
      ...warn('selection-changed', after, effect, [update]),
      topic: 'subnets',
      sequel: shrinks ? [NODES, DATABASES] : [NODES],
      fix: undefined,
    };
  }
}

function describe(had: readonly string[], has: readonly string[]): string {
  const [from, to] = [had, has].map((names) => listOf(names.toSorted()) || 'no subnets');
  if (from === to) return `has ${from}, of which the deploy replaces some`;
  const gained = has.filter((name) => !had.includes(name)).sort();
  return gained.length === has.length - had.length && gained.length > 0
    ? `gains ${listOf(gained)}`
    : `changes from ${from} to ${to}`;
}

/** By address, or by ID for one that is made elsewhere. One that is unknown is left out. */
function namesOfSubnets(user: Resource, resources: Resources): Map<string, string> {
  const entries = subnetsOf(user).flatMap((value): [string, string][] => {
    const subnet = resources.find(value, user, ...SUBNET);
    const id = value.text();
    return subnet ? [[subnet.address, nameOf(subnet)]] : id ? [[id, id]] : [];
  });
  return new Map(entries);
}
