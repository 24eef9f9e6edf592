// The judge: what a deploy would do to a network, from the resources before it and after it.
import { reachOf } from '../reach';
import type { Reach } from '../reach/reach';
import { consumerKind } from '../resources/consumers';
import type { Resource } from '../resources/resource';
import * as types from '../resources/types';
import { clashes } from './clashes';
import { type Consequence, type Doubt, toVerdicts, type Verdict } from './consequence';
import { type Deploy, Edit } from './deploy';
import { exportsInUse } from './exports';
import { firewallChanges } from './firewall-changes';
import { inUse } from './in-use';
import { reachChanges } from './reach-changes';
import { refusals } from './refusals';
import { removals } from './removals';

export interface Judgement {
  /** The errors come first, and then the warnings from the worst down. */
  readonly findings: readonly Verdict[];
  readonly unchecked: readonly Doubt[];
  readonly reach: { readonly before: Reach; readonly after: Reach };
}

/** The types whose every effect on a network is followed. */
const FOLLOWED = new Set(
  [
    ...[types.VPC, types.VPC_RANGE, types.SUBNET, types.ROUTE_TABLE, types.ROUTE, types.TABLE_ASSOCIATION],
    ...[types.MAIN_TABLE_ASSOCIATION, types.INTERNET_GATEWAY, types.EGRESS_ONLY_GATEWAY, types.GATEWAY_ATTACHMENT],
    ...[types.ELASTIC_IP, types.ENDPOINT_ASSOCIATION, types.ACL, types.ACL_RULE, types.ACL_ASSOCIATION, types.PEERING],
    ...[
      types.GCE_NETWORK,
      types.GCE_SUBNET,
      types.GCE_ROUTE,
      types.GCE_NAT,
      types.GCE_PEERING,
      types.GCE_PRIVATE_SERVICES,
    ],
  ].flat(),
);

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
    ...firewallChanges(edit),
  ];
  const findings = toVerdicts(
    outcomes.filter((each): each is Consequence => 'severity' in each),
    edit,
  );
  const named = new Set(findings.flatMap(({ affects }) => affects));
  const unread = [...deploy.unsure, ...unfollowed(edit).filter(({ address }) => !named.has(address))];
  return {
    findings,
    unchecked: [
      ...outcomes.filter((each) => 'about' in each),
      ...unread.map((about) => ({ id: 'all' as const, about })),
    ],
    reach,
  };
}

/** The parts of the network that change in ways that the judge does not follow, such as a transit gateway's own routes. */
function unfollowed({ changes }: Edit): Resource[] {
  return changes
    .flatMap(({ action, before, after }) => (action === 'forget' || !before ? [] : (after ?? before)))
    .filter((each) => types.isNetworkType(each.type) && !FOLLOWED.has(each.type) && !consumerKind(each));
}
