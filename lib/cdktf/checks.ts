// The check rules, run on the stacks of a cdktf app.
import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Config } from '../checks/readers/terraform-config';
import { groupBy } from '../core/collections';
import { appState, PerSynth } from '../synth/app-state';
import type { Fault } from '../synth/faults';
import { withId } from '../synth/framework';
import { type NetworkChecksOptions, waive } from '../synth/waivers';
import { configOf } from './configs';
import type { Cdktf } from './framework';
import { stacksIn, validateEachStack } from './stack-validation';

const surveys = appState('surveys', () => new PerSynth<Survey>());

export function addChecks(framework: Cdktf, scope: IConstruct, options: NetworkChecksOptions): void {
  const { library } = framework;
  waive(scope, options);
  // The cdktf CLI sets this, and shows error annotations itself. Elsewhere only a failed validation is sure to be seen.
  const cliShowsErrors = Boolean(process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS);

  validateEachStack(library, scope, (stack) => {
    const asker = `${scope.node.path} ${stack.node.path}`;
    const survey = surveys(scope).get(asker, () => new Survey(framework, scope.node.root));
    const faults = survey.faultsIn(stack).filter(({ construct }) => construct.node.scopes.includes(scope));
    for (const { construct, finding } of faults) framework.annotate(construct, finding);
    return faults
      .filter(({ finding }) => finding.severity === 'error' && !cliShowsErrors)
      .map(({ construct, finding }) => `[${construct.node.path}] ${withId(finding)}`);
  });
}

/** The faults of a whole app, found once for all its stacks. */
class Survey {
  private readonly configs = new Map<TerraformStack, Config>();
  private readonly faults = new Map<TerraformStack, Fault[]>();

  constructor(
    private readonly framework: Cdktf,
    private readonly root: IConstruct,
  ) {}

  public faultsIn(stack: TerraformStack): Fault[] {
    const {
      framework: { library },
      configs,
    } = this;
    const before = configs.get(stack);
    const now = before && !this.mayHaveChanged(stack) ? before : configOf(stack);
    configs.set(stack, now);
    if (!before) {
      for (const other of stacksIn(library, this.root)) if (!configs.has(other)) configs.set(other, configOf(other));
      this.judge([...configs.keys()]);
    } else if (before !== now && JSON.stringify(before.body) !== JSON.stringify(now.body))
      this.judge(connectedTo(stack, [...configs.keys()]));
    return this.faults.get(stack)!;
  }

  /** cdktf runs a stack's aspects just before it validates that stack. A unit test can edit a stack at any time. */
  private mayHaveChanged(stack: TerraformStack): boolean {
    const { framework, root } = this;
    return (
      !framework.hasOutputFolder(root) ||
      [...stack.node.scopes, ...stack.node.findAll()].some((each) => framework.library.Aspects.of(each).all.length > 0)
    );
  }

  private judge(stacks: readonly TerraformStack[]): void {
    // Most synths run no checks, and the rules take long to load.
    const { faultsIn }: typeof import('../synth/faults') = require('../synth/faults');
    const faults = faultsIn(this.root, { configs: stacks.map((stack) => this.configs.get(stack)!) });
    const byStack = groupBy(faults, ({ construct }) => this.framework.library.TerraformStack.of(construct));
    for (const stack of stacks) this.faults.set(stack, byStack.get(stack) ?? []);
  }
}

/** The stacks that refer to this one or that it refers to, directly or not, in the order of `all`. */
function connectedTo(stack: TerraformStack, all: readonly TerraformStack[]): TerraformStack[] {
  const connected = new Set([stack]);
  for (const member of connected) {
    for (const other of all)
      if (member.dependencies.includes(other) || other.dependencies.includes(member)) connected.add(other);
  }
  return all.filter((each) => connected.has(each));
}
