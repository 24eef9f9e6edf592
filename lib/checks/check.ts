import { type Finding, worded } from '../core/findings';
import { listOf } from '../core/input';
import type { Origin } from '../resources/resource';
import type { Assumption, Parameters } from './assumptions';
import type { Rule } from './rule';
import { type Input, verdictsOn } from './scenarios';

export interface CheckFinding extends Omit<Finding, 'file'>, Origin {
  /** The parameters, conditions and lists that were assumed in order to find it. Absent if nothing was. */
  readonly restsOn?: readonly Omit<Assumption, 'key'>[];
}

export interface CheckResult {
  /** The path of each is its resource. */
  readonly findings: readonly CheckFinding[];
  /** Each resource that a rule could not judge, with the rule's id. */
  readonly unchecked: readonly (Origin & { readonly id: string; readonly reason?: string })[];
}

export function check(inputs: readonly Input[], rules: readonly Rule[], parameters?: Parameters): CheckResult {
  const verdicts = inputs.flatMap((input) => verdictsOn(input, rules, parameters));
  const distinct = [...new Map(verdicts.map((verdict) => [JSON.stringify(verdict), verdict])).values()];
  return {
    findings: distinct.flatMap(({ id, severity, fault, fix, at, restsOn }) => {
      if (!severity) return [];
      const advice = restsOn ? [fix, `This rests on ${describe(restsOn)}`].filter(Boolean).join('. ') : fix;
      return {
        ...worded({ id, severity, path: [at.resource], fault: fault!, fix: advice }),
        ...at,
        ...(restsOn && { restsOn: restsOn.map(({ kind, name }) => ({ kind, name })) }),
      };
    }),
    unchecked: distinct.filter(({ severity }) => !severity).map(({ id, at }) => ({ id, ...at })),
  };
}

function describe(assumptions: readonly Assumption[]): string {
  const named = (kind: Assumption['kind']): string[] =>
    assumptions.filter((each) => each.kind === kind).map(({ name }) => name);
  const defaults = named('default');
  const parts = [
    ...(defaults.length > 0 ? [`the default${defaults.length > 1 ? 's' : ''} of ${listOf(defaults)}`] : []),
    ...named('condition').map((name) => `the condition ${name} being true`),
    ...named('list').map((name) => `a list having every instance of ${name}, which a plan does not show`),
  ];
  return parts.join(', and on ') || 'a default, or on another value that the file leaves open';
}

export function fileAndLine({ file, line }: Origin): string {
  return line === undefined ? file : `${file}:${line}`;
}
