// Every front end checks its props here, once, and hears of all their faults together.
import { type Finding, type Path, placing, worded } from './findings';
import { checkEach } from './input';
import { copyInto, type Reading, type Shape } from './shape';

/** Refuses what a type cannot rule out, such as two props that contradict each other. It is skipped if it reads a value that is refused already. */
export type PropRule<Props> = (props: Props) => unknown;

/** Returns a copy that can be trusted. `given` may come from plain JavaScript or a file. */
export function checkProps<Props>(
  shape: Shape,
  given: unknown,
  rules: readonly PropRule<Props>[] = [],
  reading: Reading = {},
): Props {
  const result = {} as { props: Props };
  const steps = [() => copyInto(result, [], given ?? {}, shape, reading), () => checkRules(rules, result.props)];
  checkEach(steps, (step) => step());
  return result.props;
}

/** As `checkProps`, for a construct. A subclass may pass props of its own to `super`, so it is only warned of those. */
export function checkConstructProps<Props>(
  shape: Shape,
  given: Props,
  rules: readonly PropRule<never>[],
  isSubclass: boolean,
): [Props, Finding[]] {
  const warnings: Finding[] = [];
  return [checkProps(shape, given, rules as PropRule<Props>[], isSubclass ? { warnings } : {}), warnings];
}

/** For props that have the right shape, as those do that we derive from a manifest or from a deployed network. */
export function checkRules<Props>(rules: readonly PropRule<NoInfer<Props>>[], props: Props): Props {
  checkEach(rules, (rule) => rule(props));
  return props;
}

/** Runs a check of the value at `path`, whose own faults have paths that start there. */
export function within<T>(path: Path, check: () => T): T {
  return placing(
    (finding) => (finding.file ? finding : worded({ ...finding, path: [...path, ...(finding.path ?? [])] })),
    check,
  );
}
