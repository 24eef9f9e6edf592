import type { Finding } from '../core/findings';
import type { Inventory, Located, Range } from './inventory';

/** A fault, or with no message, something that the rule could not judge. */
export interface Verdict extends Located {
  readonly severity?: Finding['severity'];
  /** The rest of a sentence that starts with the name of the resource. */
  readonly message?: string;
}

export interface Rule {
  readonly id: string;
  /** What it finds, in a few words. */
  readonly title: string;
  check(inventory: Inventory): Iterable<Verdict>;
}

export function error({ at }: Located, message: string): Verdict {
  return { at, severity: 'error', message };
}

export function warn({ at }: Located, message: string): Verdict {
  return { at, severity: 'warning', message };
}

export function unchecked({ at }: Located): Verdict {
  return { at };
}

export function hasRange({ label = 'range', text }: Range): string {
  return `has the ${label} ${text}`;
}

/** A rule that judges each of the network's ranges alone. `fault` returns the rest of a sentence that starts with the range. */
export function rangeRule(
  id: string,
  title: string,
  fault: (range: Required<Pick<Range, 'cidr'>> & Range) => string | undefined,
): Rule {
  return {
    id,
    title,
    *check({ ranges }) {
      for (const range of ranges) {
        if (range.kind === 'cluster') continue;
        if (range.text === undefined) yield unchecked(range);
        const why = range.cidr && fault({ ...range, cidr: range.cidr });
        if (why) yield error(range, `${hasRange(range)}, which ${why}`);
      }
    },
  };
}
