// Compares two snapshots by a cloud's change rules: what a deploy would do, whether it would fail, and what it destroys.
import { type Finding, warning } from '../core/findings';
import type { Change, ChangeOfExisting, ChangeRule, ChangeRules, Edit } from './change-rules';
import { digestIfLong, isDigest, keysIn, kindOf, type Recorded, type Snapshot, templateOf } from './snapshot';
import { TRAFFIC_OPENED } from './traffic';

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

/** One lock may have a value in full, and another only its digest. */
export function isSame(a: unknown, b: unknown): boolean {
  return isDigest(a) || isDigest(b) ? digestIfLong(a) === digestIfLong(b) : JSON.stringify(a) === JSON.stringify(b);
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

/** What a deploy destroys, cuts or opens. The user must accept each of these. */
export function losses(rules: ChangeRules, edit: Edit, changes: ReadonlyMap<string, Change>): Finding[] {
  const all = new Map<string, Finding[]>();
  for (const change of changes.values()) {
    const { loss, traffic } = ruleOf(rules, change.key);
    const title = titleOf(rules, change);
    const message = change.before && loss?.message(change as ChangeOfExisting, title, edit);
    const findings = [
      ...(message ? [warning(loss!.id, message + stackOrder(rules, change.key, edit.before))] : []),
      ...(traffic?.(change, title, edit) ?? []),
    ];
    if (findings.length > 0) all.set(change.key, findings);
  }
  return [...all].flatMap(([key, findings]) => {
    const { before } = changes.get(key)!;
    const followsAnother = before && wholesOf(rules, key, before).some((whole) => all.has(whole));
    // What is let in is never a mere part of another loss.
    return findings.filter(({ id }) => !followsAnother || id === TRAFFIC_OPENED);
  });
}

/** cdktf applies the network's stack first, which is the wrong order for deleting what another stack uses. */
function stackOrder({ engine }: ChangeRules, key: string, before: Snapshot): string {
  const stacks = engine === 'Terraform' ? usersOf(key, before).map((user) => templateOf(before[user])) : [];
  const other = stacks.find((stack) => stack !== templateOf(before[key]));
  return other ? `. Stack ${other} uses it, so apply that stack first, by itself` : '';
}

export function usersOf(key: string, snapshot: Snapshot): string[] {
  return Object.keys(snapshot).filter((other) => keysIn(snapshot[other].fields).includes(key));
}

/** Whether a deploy does more than harmless updates in place. Only such a deploy needs a new lock. */
export function addsOrRemoves(changes: ReadonlyMap<string, Change>): boolean {
  // A selection is no resource: it only says which subnets the app's own resources have.
  return [...changes.values()].some(({ key, action }) => action !== 'change' && kindOf(key) !== 'selection');
}

/** The keys of what a resource is a part of. */
function wholesOf(rules: ChangeRules, key: string, { fields }: Recorded): string[] {
  return keysIn(ruleOf(rules, key).loss?.partOf?.map((name) => fields[name]));
}
