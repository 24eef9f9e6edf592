// The clouds' limits on what a network has, counted once the app is complete.
import { failure, type Finding, warning } from '../core/findings';

export interface Limit<Resource> {
  /** What is counted, in the plural. */
  readonly what: string;
  readonly most: number;
  /** True if no account can have it raised. */
  readonly isFixed?: boolean;
  readonly fix: string;
  /** What the resource adds to the count, and the name of the thing whose count that is. */
  count(resource: Resource, key: string): readonly [holder: string, count: number] | false;
}

export function limitFindings<Resource>(
  limits: readonly Limit<Resource>[],
  resources: Readonly<Record<string, Resource>>,
): Finding[] {
  return limits.flatMap(({ what, most, isFixed, fix, count }) => {
    const totals = new Map<string, number>();
    for (const [key, resource] of Object.entries(resources)) {
      const [holder, added] = count(resource, key) || [];
      if (holder) totals.set(holder, (totals.get(holder) ?? 0) + added!);
    }
    const [holder, total] = [...totals].find(([, each]) => each > most) ?? [];
    if (!holder) return [];
    return isFixed
      ? failure('limit', `${holder} gets ${total} ${what}, and the limit is ${most}`, fix)
      : warning(
          'quota',
          `${holder} gets ${total} ${what}, and the default quota is ${most}`,
          `have it raised, or ${fix}`,
        );
  });
}
