// The judge: what a deploy would do to a network, from the resources before it and after it.
import { reachOf } from '../reach';
import type { Reach } from '../reach/reach';
import type { Resource } from '../resources/resource';
import { clashes } from './clashes';
import { type Consequence, type Doubt, toVerdicts, type Verdict } from './consequence';
import { type Deploy, Edit } from './deploy';
import { exportsInUse } from './exports';
import { firewallChanges } from './firewall-changes';
import { inUse } from './in-use';
import { moves } from './moves';
import { reachChanges } from './reach-changes';
import { refusals } from './refusals';
import { removals } from './removals';
import { unfollowed } from './unfollowed';

export interface Judgement {
  /** The errors come first, and then the warnings from the worst down. */
  readonly findings: readonly Verdict[];
  readonly unchecked: readonly Doubt[];
  readonly reach: { readonly before: Reach; readonly after: Reach };
}

export function judge(deploy: Deploy): Judgement {
  const edit = new Edit(deploy);
  const reach = { before: reachOf(edit.before, edit.after), after: reachOf(edit.after, edit.before) };
  const outcomes = [
    ...clashes(edit),
    ...inUse(edit),
    ...refusals(edit),
    ...exportsInUse(edit),
    ...removals(edit),
    ...reachChanges(edit, reach.before, reach.after),
    ...moves(edit, reach.before, reach.after),
    ...firewallChanges(edit),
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
