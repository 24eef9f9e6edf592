// The check rules, applied to a kOps manifest before a network is made from it.
import { check } from '../checks/check';
import { kopsInventory } from '../checks/readers/kops';
import type { Rule } from '../checks/rule';
import { LOAD_BALANCER_WITHOUT_SUBNET } from '../checks/rules/load-balancer-without-subnet';
import { RANGE_RULES } from '../checks/rules/ranges';
import { fixedInput } from '../checks/scenarios';
import { type Finding, refuseAll, worded } from '../core/findings';
import type { KopsCluster } from '../kubernetes/kops/manifest';

/** What some rules find in the manifest, each with its file and line. */
export function manifestFindings(cluster: KopsCluster, rules: readonly Rule[]): Finding[] {
  return check([fixedInput(kopsInventory(cluster))], rules).findings.map(
    ({ id, severity, path, file, line, fault, fix }) => worded({ id, severity, path, file, line, fault, fix }),
  );
}

/**
 * Refuses ranges that the cloud would, and warns of those that clash with the cluster's own. It also warns of an internal load
 * balancer with no subnet. A public one can still get its subnets from a `UtilitySubnets`.
 */
export function checkManifest(cluster: KopsCluster): Finding[] {
  const findings = manifestFindings(cluster, RANGE_RULES);
  const errors = findings.filter(({ id, severity }) => severity === 'error' || id === 'host-bits');
  if (errors.length > 0) refuseAll(errors);
  const hasPrivate = cluster.subnets.some(({ type }) => type === 'Private');
  const unplaced = hasPrivate ? [] : manifestFindings(cluster, [LOAD_BALANCER_WITHOUT_SUBNET]);
  return [...cluster.findings, ...findings, ...unplaced.map((each) => ({ ...each, severity: 'warning' as const }))];
}
