import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Config } from '../checks/readers/terraform-config';
import type { Waivers } from '../core/findings';
import { checkFramework, withId } from '../synth/framework';
import { type NetworkChecksOptions, waive, waiversIn } from '../synth/waivers';
import { CDKTF } from './cdktf';
import { stacksIn, validateEachStack } from './stack-validation';

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, including whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    checkFramework(CDKTF, scope, 'NetworkChecks');
    waive(scope, waiversIn(options));
    // Most synths run no checks, and the rules take long to load.
    const { faultsInConfigs }: typeof import('../synth/faults') = require('../synth/faults');
    // The cdktf CLI sets this, and shows error annotations itself. Elsewhere only a failed validation is sure to be seen.
    const cliShowsErrors = Boolean(process.env.CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS);
    const configs = new Map<TerraformStack, Config>();

    validateEachStack(scope, (stack) => {
      // This stack's aspects have run by now, so read it again. The others matter only for what it refers to.
      configs.set(stack, configOf(stack));
      for (const other of stacksIn(scope.node.root)) if (!configs.has(other)) configs.set(other, configOf(other));

      const faults = faultsInConfigs(stack.node.scopes.includes(scope) ? stack : scope, [...configs.values()]);
      for (const { construct, finding } of faults) CDKTF.annotate(construct, finding);
      return faults
        .filter(({ finding }) => finding.severity === 'error' && !cliShowsErrors)
        .map(({ construct, finding }) => `[${construct.node.path}] ${withId(finding)}`);
    });
  }

  /** Leaves out some findings on a construct and on everything in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, waivers);
  }

  private constructor() {}
}

function configOf(stack: TerraformStack): Config {
  return { file: stack.node.path, stackName: stack.node.path, body: stack.toTerraform() };
}
