// Why a deploy from one snapshot to another would fail halfway.
import { Cidr } from '../core/cidr';
import { failure, type Finding } from '../core/findings';
import type { Change, ChangeRules, Edit, Holding } from './change-rules';
import { destroys, ruleOf, titleOf, usersOf } from './changes';
import { kindOf, type Snapshot, stackOf, templateOf } from './snapshot';

export interface Deploy extends Edit {
  readonly rules: ChangeRules;
  /** The network's own stack. Every other stack refers to it, and so is deployed after it. */
  readonly firstStack: string;
}

/** The advice that ends most refusals. `first` completes the sentence "First …". */
export function twoSteps(first: string): string {
  return `Undo the edit, or take two steps. First ${first}, accept that, and deploy it. Then make this edit`;
}

/** Each error has steps that work. */
export function failures(deploy: Deploy, changes: ReadonlyMap<string, Change>): Finding[] {
  return [...changes.values()].flatMap(
    (change) =>
      ruleOf(deploy.rules, change.key).refusal?.(change, changes) ??
      clash(deploy, change, changes) ??
      stillInUse(deploy, change, changes) ??
      [],
  );
}

/** A resource takes something that another still holds at that moment. */
function clash(deploy: Deploy, taker: Change, changes: ReadonlyMap<string, Change>): Finding | undefined {
  const { rules, before, after } = deploy;
  const holdings = (key: string, snapshot: Snapshot): readonly Holding[] =>
    (snapshot[key] && ruleOf(rules, key).holds?.(snapshot[key].fields, snapshot, key)) ?? [];
  const heldAlready = taker.action === 'change' ? holdings(taker.key, before) : [];
  const wanted = holdings(taker.key, after)
    .filter(({ key }) => !key || !destroys(changes.get(key)))
    .filter((holding) => !heldAlready.some((held) => held.what === holding.what));
  for (const key of wanted.length > 0 ? Object.keys(before) : []) {
    const held = holdings(key, before).find((each) => wanted.some((holding) => overlap(each, holding)));
    const holder = changes.get(key);
    if (!held || (holder && letsGoInTime(deploy, holder, taker))) continue;
    const from = titleOf(rules, { key, before: before[key] });
    const to = holder === taker ? 'its replacement' : titleOf(rules, { ...taker, before: undefined });
    return failure(
      'would-replace',
      `${held.what} moves from ${from} to ${to}, and ${rules.engine} would not free it in time`,
      twoSteps(held.release),
    );
  }
  return undefined;
}

function overlap(a: Holding, b: Holding): boolean {
  const [x, y] = [Cidr.tryParse(a.range), Cidr.tryParse(b.range)];
  return a.within === b.within && (x && y ? x.overlaps(y) : a.what === b.what);
}

function letsGoInTime({ rules, firstStack }: Deploy, holder: Change, taker: Change): boolean {
  if (holder === taker && taker.action === 'change') return true;
  const [old, next] = [holder.before!, taker.after!];
  if (stackOf(old) !== stackOf(next)) return stackOf(old) === firstStack.split('/')[0];
  // Terraform deletes first only within one address. It works on different addresses in parallel.
  return (
    rules.deletesFirst &&
    old.owner === next.owner &&
    kindOf(holder.key) === kindOf(taker.key) &&
    old.fields.tier === next.fields.tier
  );
}

/** Terraform deletes a resource before it updates those that referred to it, and the cloud refuses to delete one in use. */
function stillInUse(
  { rules, before }: Deploy,
  change: Change,
  changes: ReadonlyMap<string, Change>,
): Finding | undefined {
  if (!rules.deletesFirst || !destroys(change)) return undefined;
  const user = usersOf(change.key, before).find(
    (key) => !destroys(changes.get(key)) && templateOf(before[key]) === templateOf(change.before!),
  );
  if (user === undefined) return undefined;
  const title = titleOf(rules, { key: user, before: before[user] });
  return failure(
    'still-in-use',
    `Terraform would delete ${titleOf(rules, change)} while ${title} still uses it`,
    twoSteps(`remove ${title}`),
  );
}
