// The judge: what a deploy would do to a network, from the resources before it and after it.
import { reachOf } from '../reach';
import type { Reach } from '../reach/reach';
import type { Resource } from '../resources/resource';
import { clashes } from './clashes';
import { type Consequence, type Doubt, toVerdicts, type Verdict } from './consequence';
import { type Deploy, Edit } from './deploy';
import { entrances } from './entrances';
import { exportsInUse } from './exports';
import { firewallChanges } from './firewall-changes';
import { inUse } from './in-use';
import { losses, possibleLosses } from './losses';
import { moves } from './moves';
import { reachChanges } from './reach-changes';
import { refusals } from './refusals';
import { removals } from './removals';
import { selections } from './selections';
import { unfollowed } from './unfollowed';
import { watched } from './watched';

export interface Judgement {
  /** The errors come first, and then the warnings from the worst down. */
  readonly findings: readonly Verdict[];
  readonly unchecked: readonly Doubt[];
  readonly reach: { readonly before: Reach; readonly after: Reach };
}

export interface JudgeOptions {
  /**
   * For a caller that runs no rules beside the judge, and whose user can always take two steps. A race between two resources
   * is then an error, and so is a clash with a resource that the deploy leaves alone.
   */
  readonly isStrict?: boolean;
}

export function judge(deploy: Deploy, { isStrict = false }: JudgeOptions = {}): Judgement {
  const edit = new Edit(deploy);
  const reach = { before: reachOf(edit.before, edit.after), after: reachOf(edit.after, edit.before) };
  const outcomes = [
    ...clashes(withPossibleChanges(deploy) ?? edit, isStrict),
    ...inUse(edit),
    ...refusals(edit),
    ...exportsInUse(edit),
    ...losses(edit),
    ...possibleLosses(deploy, edit),
    ...removals(edit),
    ...selections(edit),
    ...reachChanges(edit, reach.before, reach.after),
    ...moves(edit, reach.before, reach.after),
    ...firewallChanges(edit),
    ...entrances(edit),
    ...watched(edit, reach.after),
  ];
  const findings = toVerdicts(
    outcomes.filter((each): each is Consequence => 'severity' in each),
    edit,
  );
  const named = new Set(findings.flatMap(({ affects }) => affects));
  const doubts = (some: readonly Resource[], reason: string): Doubt[] =>
    some.map((about) => ({ id: 'all', about, reason }));
  const unchecked = [
    ...outcomes.filter((each) => 'about' in each),
    ...doubts(deploy.unsure, 'the templates do not tell whether it changes, or whether that replaces it'),
    ...doubts(
      unfollowed(edit).filter(({ address }) => !named.has(address)),
      'a change of this kind is not followed',
    ),
  ];
  return { findings, unchecked, reach };
}

/** Two resources cannot hold one thing, so if one takes what the other had, both values do change. */
function withPossibleChanges(deploy: Deploy): Edit | undefined {
  const possible = new Map(deploy.possible?.map((change) => [change.before, { ...change, action: 'change' as const }]));
  const certain = deploy.changes.filter(({ before }) => !possible.has(before));
  return possible.size > 0 ? new Edit({ ...deploy, changes: [...certain, ...possible.values()] }) : undefined;
}
