// A review of a deploy: what the judge says of it, and the faults of `check` that it brings in.
import { check, type CheckFinding, type CheckResult } from '../checks/check';
import { resourceInventory } from '../checks/readers/inputs';
import { RULES } from '../checks/rules';
import { fixedInput } from '../checks/scenarios';
import type { FindingId } from '../core/catalogue';
import { groupBy } from '../core/collections';
import { judge, type Judgement } from '../judge';
import { type Change, type Deploy, resourceOf } from '../judge/deploy';
import { consumerKind } from '../resources/consumers';
import { EXPORT, type Origin, qualifiedName, type Resource } from '../resources/resource';
import { isNetworkType } from '../resources/types';

export interface ReviewedChange extends Origin, Pick<Change, 'action' | 'fields'> {
  readonly type: string;
}

export interface Review extends CheckResult, Pick<Judgement, 'reach'> {
  /** Those of the network, and of what stands in it. */
  readonly changes: readonly ReviewedChange[];
}

/** These rules find in one stack what the judge finds in a change, so they are left out where the judge has a finding about that resource. */
const RESTATING: readonly FindingId[] = [
  'overlap',
  'conflict',
  'duplicate-name',
  'dead-route',
  'acl-drops-replies',
  'nat-without-internet',
  'nodes-without-egress',
  'nodes-without-public-address',
  'public-load-balancer-in-private-subnet',
  'health-check-firewall',
  'gke-missing-range',
];

export function review(deploy: Deploy): Review {
  const { findings, unchecked, reach } = judge(deploy);
  const judged = findings.map(({ subject, affects, harms, ...finding }): CheckFinding => finding);
  const isNamed = (address: string | undefined, { severity }: CheckFinding): boolean =>
    findings.some((each) => (each.severity === 'error' || severity === 'warning') && each.affects.includes(address!));
  const faults = newFaults(
    deploy,
    (address, fault) => RESTATING.includes(fault.id as FindingId) && isNamed(address, fault),
  );
  const all = [...judged, ...faults.findings];
  const doubts = [
    ...unchecked.map(({ id, about, reason }) => ({ id, ...about.at, reason })),
    ...faults.unchecked.map((doubt) => ({ ...doubt, reason: 'the rule needs a value that the files do not have' })),
  ];
  return {
    changes: deploy.changes.filter((change) => isReviewed(resourceOf(change))).map(describe),
    findings: [
      ...all.filter(({ severity }) => severity === 'error'),
      ...all.filter(({ severity }) => severity !== 'error'),
    ],
    unchecked: [...groupBy(doubts, (doubt) => `${doubt.id} ${placeOf(doubt)}`).values()].map(([first]) => first),
    reach,
  };
}

function placeOf(at: Origin): string {
  return `${at.file} ${qualifiedName(at)}`;
}

function isReviewed(resource: Resource): boolean {
  return isNetworkType(resource.type) || resource.type === EXPORT || consumerKind(resource) !== undefined;
}

function describe(change: Change): ReviewedChange {
  const { type, at } = resourceOf(change);
  return { action: change.action, type, ...at, fields: change.fields };
}

/** What `check` says after the deploy, and did not say before. */
function newFaults(deploy: Deploy, isTold: (address: string | undefined, fault: CheckFinding) => boolean): CheckResult {
  if (deploy.changes.length === 0) return { findings: [], unchecked: [] };
  const created = new Set(deploy.changes.flatMap(({ action, after }) => (action === 'change' ? [] : (after ?? []))));
  const forgotten = deploy.changes.flatMap(({ action, before }) => (action === 'forget' ? before! : []));
  // One that is imported at another address is still only one resource.
  const idOf = ({ type, props }: Resource): string | undefined => props.get('id').text()?.concat(' ', type);
  const managed = new Set(deploy.after.flatMap((each) => idOf(each) ?? []));
  const after = [
    ...deploy.after.map((each) => ({ ...each, deployed: !created.has(each) })),
    ...forgotten.filter((each) => !managed.has(idOf(each)!)).map((each) => ({ ...each, deployed: true })),
  ];
  const [old, next] = [deploy.before.map((each) => ({ ...each, deployed: true })), after].map((resources) => {
    const addresses = new Map(resources.map(({ at, address }) => [placeOf(at), address]));
    const addressOf = (at: Origin): string | undefined => addresses.get(placeOf(at));
    const keyOf = (each: Origin & { id: string }): string => `${each.id} ${addressOf(each) ?? each.resource}`;
    return { ...check([fixedInput(resourceInventory(resources))], RULES), addressOf, keyOf };
  });
  const severities = new Map(old.findings.map((fault) => [old.keyOf(fault), fault.severity]));
  const isNew = (fault: CheckFinding): boolean =>
    ![fault.severity, 'error'].includes(severities.get(next.keyOf(fault))!);
  const known = new Set([...old.findings, ...old.unchecked].map(old.keyOf));
  return {
    findings: next.findings.filter((fault) => isNew(fault) && !isTold(next.addressOf(fault), fault)),
    unchecked: next.unchecked.filter((doubt) => !known.has(next.keyOf(doubt))),
  };
}
