import type { FindingId } from '../core/catalogue';
import type { Finding, Problem } from '../core/findings';
import type { Inventory, Located, Range } from './inventory';

/** A fault, or with no severity, something that the rule could not judge. */
export interface Verdict extends Located {
  readonly severity?: Finding['severity'];
  /** The rest of a sentence that starts with the name of the resource. */
  readonly fault?: string;
  readonly fix?: string;
}

export interface Rule {
  /** The catalogue says what it finds. */
  readonly id: FindingId;
  check(inventory: Inventory): Iterable<Verdict>;
}

export function error({ at }: Located, fault: string, fix?: string): Verdict {
  return { at, severity: 'error', fault, fix };
}

export function warn({ at }: Located, fault: string, fix?: string): Verdict {
  return { at, severity: 'warning', fault, fix };
}

export function unchecked({ at }: Located): Verdict {
  return { at };
}

export function hasRange({ label = 'range', text }: Range): string {
  return `has the ${label} ${text}`;
}

/** A rule that judges each of the network's ranges alone. The fault is the rest of a sentence that starts with the range. */
export function rangeRule(
  id: FindingId,
  judge: (range: Required<Pick<Range, 'cidr'>> & Range) => Problem | undefined,
): Rule {
  return {
    id,
    *check({ ranges }) {
      for (const range of ranges) {
        if (range.kind === 'cluster') continue;
        if (range.text === undefined) yield unchecked(range);
        const [fault, fix] = (range.cidr && judge({ ...range, cidr: range.cidr })) ?? [];
        if (fault) yield error(range, `${hasRange(range)}, which ${fault}`, fix);
      }
    },
  };
}
