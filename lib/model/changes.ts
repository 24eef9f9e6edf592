// Compares two snapshots by a cloud's change rules: what a deploy would do, whether it would fail, and what it destroys.
import { type Finding, warning } from '../core/findings';
import type { Change, ChangeOfExisting, ChangeRule, ChangeRules } from './change-rules';
import { keysIn, kindOf, type Recorded, type Snapshot, templateOf } from './snapshot';

/** Every resource that a deploy from `before` to `after` adds, changes, replaces or deletes, by key. */
export function compare(rules: ChangeRules, before: Snapshot, after: Snapshot): Map<string, Change> {
  const judged = new Map<string, Change | undefined>();
  const isReplaced = (key: string): boolean => key in before && key in after && changeOf(key)?.action === 'replace';
  const changeOf = (key: string): Change | undefined => {
    // The first `set` ends the recursion if a lock that was edited by hand has a circle of references.
    if (!judged.has(key)) judged.set(key, undefined).set(key, judge(rules, key, before[key], after[key], isReplaced));
    return judged.get(key);
  };
  const changes = Object.keys({ ...before, ...after }).flatMap((key) => changeOf(key) ?? []);
  return new Map(changes.map((change) => [change.key, change]));
}

function judge(
  rules: ChangeRules,
  key: string,
  before: Recorded | undefined,
  after: Recorded | undefined,
  isReplaced: (key: string) => boolean,
): Change | undefined {
  if (!before || !after) return { key, action: before ? 'delete' : 'add', before, after, fields: [] };
  const [from, to] = [before.fields, after.fields];
  const fields = Object.keys({ ...from, ...to }).filter(
    (name) => !isSame(from[name], to[name]) || keysIn(to[name]).some(isReplaced),
  );
  const { replacedBy = [], inPlace = {} } = ruleOf(rules, key);
  const keepsId =
    from.logicalId !== undefined && from.logicalId === to.logicalId && templateOf(before) === templateOf(after);
  const replaced =
    (before.owner !== after.owner && !keepsId) ||
    fields.some((name) => replacedBy.includes(name) && !inPlace[name]?.(from[name], to[name]));
  return replaced || fields.length > 0
    ? { key, action: replaced ? 'replace' : 'change', before, after, fields }
    : undefined;
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function ruleOf({ kinds }: ChangeRules, key: string): ChangeRule {
  return kinds[kindOf(key)];
}

export function titleOf(rules: ChangeRules, { key, before, after }: Pick<Change, 'key' | 'before' | 'after'>): string {
  return ruleOf(rules, key).title((before ?? after)!.fields, key.split('/').slice(1));
}

/** Whether the deploy deletes the resource that is there, for good or to replace it. */
export function destroys(change?: Pick<Change, 'action'>): boolean {
  return change?.action === 'delete' || change?.action === 'replace';
}

/** A warning for each change that destroys something which the cluster or its users may need, by key. */
export function losses(rules: ChangeRules, changes: ReadonlyMap<string, Change>): Map<string, Finding> {
  const all = new Map<string, Finding>();
  for (const change of changes.values()) {
    const { loss } = ruleOf(rules, change.key);
    const message = change.before && loss?.message(change as ChangeOfExisting, titleOf(rules, change));
    if (message) all.set(change.key, warning(loss!.id, message));
  }
  const followsAnother = (key: string): boolean =>
    wholesOf(rules, key, changes.get(key)!.before!).some((whole) => all.has(whole));
  return new Map([...all].filter(([key]) => !followsAnother(key)));
}

/** The keys of what a resource is a part of. */
export function wholesOf(rules: ChangeRules, key: string, { fields }: Recorded): string[] {
  return keysIn(ruleOf(rules, key).loss?.partOf?.map((name) => fields[name]));
}
