import { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { type Config, readConfigs } from '../checks/readers/terraform-config';
import { faultsIn } from '../synth/faults';
import { CDKTF } from './cdktf';

/** cdktf writes each stack before it turns to the next, and stacks do not inherit the app's aspects. */
export function checkAtSynth(scope: IConstruct): void {
  const app = scope.node.root as IConstruct & { synth(): void };
  const { synth } = app;
  const checked = new Set<TerraformStack>();
  const configOf = (stack: TerraformStack): Config => ({
    file: stack.node.path,
    stackName: stack.node.path,
    body: stack.toTerraform(),
  });

  app.synth = () => {
    const stacks = app.node.findAll().filter(TerraformStack.isStack);
    const configs = new Map<TerraformStack, Config>();
    for (const stack of stacks) {
      const inner = stack.node.scopes.includes(scope) ? stack : scope.node.scopes.includes(stack) ? scope : undefined;
      if (!inner || checked.has(stack)) continue;
      checked.add(stack);
      stack.node.addValidation({
        validate: () => {
          // Its aspects have run by now. The other stacks are read only for what this one refers to.
          configs.set(stack, configOf(stack));
          stacks.filter((other) => !configs.has(other)).forEach((other) => configs.set(other, configOf(other)));
          faultsIn(inner, readConfigs([...configs.values()])).forEach((fault) => CDKTF.annotate(...fault));
          return [];
        },
      });
    }
    synth.call(app);
  };
}
