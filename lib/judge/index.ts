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
  /** Makes it an error, and no warning, if one resource needs what another frees and nothing orders the two. */
  readonly racesFail?: boolean;
}

export function judge(deploy: Deploy, { racesFail = false }: JudgeOptions = {}): Judgement {
  const edit = new Edit(deploy);
  const reach = { before: reachOf(edit.before, edit.after), after: reachOf(edit.after, edit.before) };
  const outcomes = [
    ...clashes(edit, racesFail),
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
