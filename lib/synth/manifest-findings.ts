// The check rules, applied to a kOps manifest before a network is made from it.
import { check } from '../checks/check';
import { kopsInventory } from '../checks/readers/kops';
import type { Rule } from '../checks/rule';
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

/** Refuses ranges that the cloud would, and warns of those that clash with the cluster's own. */
export function checkManifestRanges(cluster: KopsCluster): Finding[] {
  const findings = manifestFindings(cluster, RANGE_RULES);
  const errors = findings.filter(({ id, severity }) => severity === 'error' || id === 'host-bits');
  if (errors.length > 0) refuseAll(errors);
  return [...cluster.findings, ...findings];
}
