import { type Finding, type Waivers, withoutWaived } from '../plan/findings';
import type { Model, Origin } from './model';
import type { Rule } from './rule';
import { RULES } from './rules';

export interface CheckFinding extends Finding, Origin {}

export interface CheckResult {
  /** Each message starts with the resource. */
  readonly findings: readonly CheckFinding[];
  /** Each resource that a rule could not judge, with the rule's id. */
  readonly unchecked: readonly (Origin & { readonly id: string })[];
  readonly waived: number;
}

export function check(models: readonly Model[], waivers?: Waivers, rules: readonly Rule[] = RULES): CheckResult {
  const verdicts = models.flatMap((model) => [
    ...rules.flatMap((rule) => [...rule.check(model)].map((verdict) => ({ id: rule.id, ...verdict }))),
    ...model.opaque.map(({ at }) => ({ id: 'all', at, severity: undefined, message: undefined })),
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
