// The check rules, run on the stacks of a cdktf app.
import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Config } from '../checks/readers/terraform-config';
import { withId } from '../synth/framework';
import { type NetworkChecksOptions, waive, waiversIn } from '../synth/waivers';
import type { Cdktf } from './framework';
import { stacksIn, validateEachStack } from './stack-validation';

export function addChecks(framework: Cdktf, scope: IConstruct, options: NetworkChecksOptions): void {
  const { library } = framework;
  waive(scope, waiversIn(options));
  // Most synths run no checks, and the rules take long to load.
  const { faultsInConfigs }: typeof import('../synth/faults') = require('../synth/faults');
  // The cdktf CLI sets this, and shows error annotations itself. Elsewhere only a failed validation is sure to be seen.
  const cliShowsErrors = Boolean(process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS);
  const configs = new Map<TerraformStack, Config>();

  validateEachStack(library, scope, (stack) => {
    // This stack's aspects have run by now, so read it again. The others matter only for what it refers to.
    configs.set(stack, configOf(stack));
    for (const other of stacksIn(library, scope.node.root))
      if (!configs.has(other)) configs.set(other, configOf(other));

    const faults = faultsInConfigs(stack.node.scopes.includes(scope) ? stack : scope, [...configs.values()]);
    for (const { construct, finding } of faults) framework.annotate(construct, finding);
    return faults
      .filter(({ finding }) => finding.severity === 'error' && !cliShowsErrors)
      .map(({ construct, finding }) => `[${construct.node.path}] ${withId(finding)}`);
  });
}

export function configOf(stack: TerraformStack): Config {
  return { file: stack.node.path, stackName: stack.node.path, body: stack.toTerraform() };
}
