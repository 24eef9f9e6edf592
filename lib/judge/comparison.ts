// What an engine does to get from one set of resources to another, where no plan says so.
import { settingsOf } from '../resources/consumers';
import { OPAQUE, type Resource } from '../resources/resource';
import { Resources } from '../resources/resources';
import { isA, ROUTE } from '../resources/types';
import type { Value } from '../resources/value';
import { type Change, type Deploy, resourceOf } from './deploy';
import { type Comparer, comparer, spelling } from './sameness';

/** A resource on both sides of a deploy. */
export interface Pair {
  readonly before: Resource;
  readonly after: Resource;
  readonly same: Comparer;
  changeAt(address: string): Change | undefined;
}

/** How one engine treats a change. */
export interface EngineRules {
  readonly engine: Deploy['engine'];
  /** A property in the form in which it is compared. Undefined if it is not set, or does not count. */
  comparable(resource: Resource, field: string, value: Value | undefined): unknown;
  /** Whether a new value of a property replaces the resource. Undefined if that cannot be told. */
  replaces(pair: Pair, field: string): boolean | undefined;
  /** Whatever else replaces it, named as a property. */
  triggers(pair: Pair): string[];
  replacement(resource: Resource): Pick<Change, 'deletesLast' | 'keepsOld'>;
  deletion(resource: Resource): Pick<Change, 'action' | 'deletesLast'>;
}

export function compareAll(old: readonly Resource[], next: readonly Resource[], rules: EngineRules): Deploy {
  const [before, after] = [new Resources(old), new Resources(next)];
  const changes = new Map<string, Change | undefined>();
  const unsure = after.ofType(OPAQUE);
  const possible: Change[] = [];
  const same = comparer(
    (address) => ['add', 'replace'].includes(changeAt(address)?.action ?? ''),
    (address) => changeAt(address)?.action === 'delete',
  );

  // A replacement changes each reference to the resource, and so may replace those that have one.
  function changeAt(address: string): Change | undefined {
    if (!changes.has(address))
      changes.set(address, undefined).set(address, compare(before.at(address), after.at(address)));
    return changes.get(address);
  }

  function compare(from: Resource | undefined, to: Resource | undefined): Change | undefined {
    if ([from, to].some((each) => each?.props.unknown)) {
      if (!from || !to || !same(from.props.raw, to.props.raw)) unsure.push((to ?? from)!);
      return undefined;
    }
    if (!from) return to && { after: to, action: 'add', fields: [] };
    if (!to) return { before: from, fields: [], ...rules.deletion(from) };

    const sides = { before: from, after: to };
    const pair = { ...sides, same, changeAt };
    const answers = compareFields(from, to);
    const fields = answers.flatMap(({ field, isSame }) => (isSame === false ? field : []));
    const replacing = [...fields.filter((field) => rules.replaces(pair, field)), ...rules.triggers(pair)];
    if (replacing.length > 0) return { ...sides, action: 'replace', fields: replacing, ...rules.replacement(to) };

    const doubtful = answers.filter(({ isSame }) => isSame === undefined);
    const respelt = doubtful.flatMap(({ field, values: [a, b] }) => (spelling(a) === spelling(b) ? [] : field));
    const mayReplace = respelt.filter((field) => rules.replaces(pair, field));
    if (mayReplace.length > 0)
      possible.push({ ...sides, action: 'replace', fields: mayReplace, ...rules.replacement(to) });
    else if (respelt.length > 0 && isA(to, ROUTE)) possible.push({ ...sides, action: 'change', fields: respelt });
    else if (doubtful.length > 0 || fields.some((field) => rules.replaces(pair, field) === undefined)) unsure.push(to);
    return fields.length > 0 ? { ...sides, action: 'change', fields } : undefined;
  }

  function compareFields(from: Resource, to: Resource): { field: string; values: unknown[]; isSame?: boolean }[] {
    const sides = [from, to].map((each) => new Map(settingsOf(each).entries()));
    return [...new Set(sides.flatMap((side) => [...side.keys()]))].map((field) => {
      const values = sides.map((side) => rules.comparable(to, field, side.get(field)));
      return { field, values, isSame: same(values[0], values[1]) };
    });
  }

  for (const { address } of [...after.all, ...before.all]) changeAt(address);
  const order = new Map([...after.all, ...before.all].map((resource, index) => [resource, index]));
  const found = [...changes.values()].filter((change) => change !== undefined);
  return {
    engine: rules.engine,
    before: before.all,
    after: after.all,
    changes: found.sort((a, b) => order.get(resourceOf(a))! - order.get(resourceOf(b))!),
    unsure,
    possible,
  };
}
