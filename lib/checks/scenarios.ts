// A template can be deployed in many ways. It is judged as it is written, then with its defaults, and then with each of
// its conditions true. Every scenario is an ordinary inventory, so no rule needs to know about parameters.
import { groupBy } from '../core/collections';
import type { Condition, Origin } from '../resources/resource';
import type { Assumption, Parameters, Reading } from './assumptions';
import type { Inventory } from './inventory';
import type { Rule, Verdict } from './rule';

/** How many values may be read in all, over the further scenarios of one input. That is a few seconds of work. */
const WORK_LIMIT = 4_000_000;

/** Files that are judged together. */
export interface Input {
  read(reading: Reading): Inventory;
  /** How many values the files have. */
  size(): number;
}

/** For a format that leaves nothing open. */
export function fixedInput(inventory: Inventory): Input {
  return { read: () => inventory, size: () => 1 };
}

export interface RuleVerdict extends Verdict {
  readonly id: string;
  /** What a fault rests on. Empty if that is not one assumption or another alone, or would take too long to tell. */
  readonly restsOn?: readonly Assumption[];
}

interface Scenario {
  /** Whether it assumes defaults, and whole lists. */
  readonly usual: boolean;
  readonly conditions: readonly Condition[];
  /** A value of one parameter that makes those conditions true. All the other parameters then keep their defaults. */
  readonly setting?: readonly [parameter: string, value: string];
}

interface Outcome {
  readonly scenario: Scenario;
  readonly verdicts: readonly RuleVerdict[];
  readonly conditional: Inventory['conditional'];
  /** What the readers asked to assume, and the part of it that they were told to. */
  readonly offered: readonly Assumption[];
  readonly assumed: readonly Assumption[];
}

const resourceKey = ({ file, nestedStack, resource }: Origin): string => `${file} ${nestedStack} ${resource}`;
const faultKey = ({ id, at }: RuleVerdict): string => `${id} ${resourceKey(at)}`;
const faultsOf = ({ verdicts }: Outcome): RuleVerdict[] => verdicts.filter(({ severity }) => severity);

/** Each fault, from the scenario that assumes least, and each resource that a rule could not judge. */
export function verdictsOn(input: Input, rules: readonly Rule[], parameters?: Parameters): RuleVerdict[] {
  const judge = (scenario: Scenario, without?: Assumption): Outcome =>
    outcomeOf(input, rules, parameters, scenario, without);
  const written = judge({ usual: false, conditions: [] });
  if (written.offered.length === 0) return [...written.verdicts];

  let runs = Math.floor(WORK_LIMIT / input.size());
  const canAfford = (count: number): boolean => count <= runs && (runs -= count) >= 0;
  const usual = judge({ usual: true, conditions: [] });
  const usually = new Map(usual.conditional.map(({ at, exists }) => [resourceKey(at), exists]));
  const optional = [
    ...groupBy(
      written.conditional.filter(({ exists }) => exists === undefined),
      ({ conditions }) => conditions.map(({ key }) => key).join(),
    ).values(),
  ].map((group) => ({
    conditions: group[0].conditions,
    resources: new Set(group.map(({ at }) => resourceKey(at))),
    existsUsually: usually.get(resourceKey(group[0].at)),
  }));
  const undecided = optional.filter(({ existsUsually }) => existsUsually === undefined);

  const faults = [...faultsOf(written)];
  const seen = new Set(faults.map(faultKey));
  const add = (found: readonly RuleVerdict[]): void => {
    for (const fault of found) faults.push(fault);
    for (const fault of found) seen.add(faultKey(fault));
  };
  const newIn = (outcome: Outcome): RuleVerdict[] => faultsOf(outcome).filter((fault) => !seen.has(faultKey(fault)));

  // A resource that is wrong whenever it is made keeps its error, unless the defaults leave it out.
  for (const { conditions, resources, existsUsually } of optional) {
    if (existsUsually === false || !canAfford(1)) continue;
    const own = newIn(judge({ usual: false, conditions })).filter(({ at }) => resources.has(resourceKey(at)));
    add(own.map((fault) => ({ ...fault, restsOn: conditions })));
  }

  // What could not be judged of a resource is taken from a scenario that has the resource.
  const homes = new Map<string, Outcome>();
  const outcomes = [usual];
  for (const { conditions, resources, existsUsually } of optional) {
    if (existsUsually === true) continue;
    const explored = canAfford(1) && judge({ usual: true, conditions: withIndependent(conditions, undecided) });
    if (explored) outcomes.push(explored);
    for (const resource of resources) homes.set(resource, explored || written);
  }

  // A condition that is only assumed leaves its parameters unknown, and so each range and condition that shares one.
  for (const { conditions, resources, existsUsually } of optional) {
    const [{ inputs }] = conditions;
    const isShared =
      inputs.length > 1 ||
      optional.some((other) => other.conditions !== conditions && other.conditions[0].inputs.includes(inputs[0]));
    for (const setting of existsUsually === false && isShared ? (conditions[0].switches?.() ?? []) : []) {
      if (!canAfford(1)) break;
      const outcome = judge({ usual: true, conditions, setting });
      if (!outcome.conditional.some(({ at, exists }) => exists && resources.has(resourceKey(at)))) continue;
      outcomes.push(outcome);
      break;
    }
  }

  for (const outcome of outcomes) {
    const { scenario, assumed } = outcome;
    const found = newIn(outcome);
    // A fault rests on each assumption without which it goes away.
    const trials = (found.length > 0 && canAfford(assumed.length) ? assumed : []).map((assumption) => ({
      assumption,
      remaining: new Set(faultsOf(judge(scenario, assumption)).map(faultKey)),
    }));
    add(
      found.map((fault) => ({
        ...fault,
        severity: 'warning',
        restsOn: [
          ...trials.filter(({ remaining }) => !remaining.has(faultKey(fault))).map(({ assumption }) => assumption),
          ...(scenario.setting ? scenario.conditions : []),
        ],
      })),
    );
  }

  const unjudged = [written, ...outcomes].flatMap((outcome) =>
    outcome.verdicts.filter(
      (verdict) =>
        !verdict.severity && !seen.has(faultKey(verdict)) && (homes.get(resourceKey(verdict.at)) ?? usual) === outcome,
    ),
  );
  return [...faults, ...unjudged];
}

/** Conditions that share no parameter cannot exclude each other, so they can all be true at once. */
function withIndependent(
  conditions: readonly Condition[],
  others: readonly { readonly conditions: readonly Condition[] }[],
): Condition[] {
  const inputsOf = (some: readonly Condition[]): string[] => some.flatMap(({ inputs }) => inputs);
  const taken = new Set(inputsOf(conditions));
  const independent = others.filter((other) => {
    const inputs = inputsOf(other.conditions);
    if (inputs.length === 0 || inputs.some((input) => taken.has(input))) return false;
    inputs.forEach((input) => taken.add(input));
    return true;
  });
  return [...conditions, ...independent.flatMap((other) => other.conditions)];
}

function outcomeOf(
  input: Input,
  rules: readonly Rule[],
  parameters: Parameters | undefined,
  scenario: Scenario,
  without?: Assumption,
): Outcome {
  const { setting } = scenario;
  const assumedTrue = setting ? [] : scenario.conditions;
  const conditions = new Set(assumedTrue.map(({ key }) => key));
  // For a condition to be true, its parameters may have to differ from their defaults.
  const changed = new Set(assumedTrue.flatMap(({ inputs }) => inputs));
  const holds = ({ kind, key }: Assumption): boolean =>
    key !== without?.key && (kind === 'condition' ? conditions.has(key) : scenario.usual && !changed.has(key));
  const asked = new Map<string, Assumption>();
  const inventory = input.read({
    parameters: setting ? new Map([setting, ...(parameters ?? [])]) : parameters,
    assume: (assumption) => {
      asked.set(assumption.key, assumption);
      return holds(assumption);
    },
  });
  const verdicts = [
    ...rules.flatMap((rule) => [...rule.check(inventory)].map((verdict) => ({ id: rule.id, ...verdict }))),
    ...inventory.opaque.map(({ at }) => ({ id: 'all', at })),
  ];
  const offered = [...asked.values()];
  return { scenario, verdicts, conditional: inventory.conditional, offered, assumed: offered.filter(holds) };
}
