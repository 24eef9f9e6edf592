import { type Finding, type Waivers, withoutWaived } from '../core/findings';
import type { Inventory, Origin } from './inventory';
import type { Rule } from './rule';

export interface CheckFinding extends Finding, Origin {}

export interface CheckResult {
  /** Each message starts with the resource. */
  readonly findings: readonly CheckFinding[];
  /** Each resource that a rule could not judge, with the rule's id. */
  readonly unchecked: readonly (Origin & { readonly id: string })[];
  readonly waived: number;
}

export function check(inventories: readonly Inventory[], rules: readonly Rule[], waivers?: Waivers): CheckResult {
  const verdicts = inventories.flatMap((inventory) => [
    ...rules.flatMap((rule) => [...rule.check(inventory)].map((verdict) => ({ id: rule.id, ...verdict }))),
    ...inventory.opaque.map(({ at }) => ({ id: 'all', at, severity: undefined, message: undefined })),
  ]);
  const distinct = [...new Map(verdicts.map((verdict) => [JSON.stringify(verdict), verdict])).values()];
  const all = distinct.flatMap(({ id, severity, message, at }) =>
    severity ? { id, severity, message: `${at.resource} ${message}`, ...at } : [],
  );
  const findings = withoutWaived(all, waivers);
  return {
    findings,
    unchecked: distinct.filter(({ severity }) => !severity).map(({ id, at }) => ({ id, ...at })),
    waived: all.length - findings.length,
  };
}

export function placeOf({ file, line }: Origin): string {
  return line === undefined ? file : `${file}:${line}`;
}
