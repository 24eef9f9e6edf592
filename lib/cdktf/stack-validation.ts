// A seam: cdktf has no way to validate a stack that is not made yet. It runs neither the app's aspects on its stacks,
// nor the app's validations under `Testing`. So this wraps `runAllValidations`, which every way to synthesize a stack
// calls. test/structure/seams.test.ts fails if cdktf stops calling it.
import type { TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { appState } from '../synth/app-state';
import type { Library } from './library';

type StackValidation = (stack: TerraformStack) => string[];

const validationsOf = appState('stack-validations', (): ((stack: TerraformStack) => void)[] => []);

const WRAPPED = Symbol.for('cdk-cluster-network.wrapped');

/** Adds a validation to the stack that `scope` is in, or to every stack in `scope`, now and later. */
export function validateEachStack(library: Library, scope: IConstruct, validate: StackValidation): void {
  const around = scope.node.scopes.findLast(library.TerraformStack.isStack);
  if (around) return around.node.addValidation({ validate: () => validate(around) });

  const covered = new Set<TerraformStack>();
  validationsOf(scope).push((stack) => {
    if (covered.has(stack) || !stack.node.scopes.includes(scope)) return;
    covered.add(stack);
    stack.node.addValidation({ validate: () => validate(stack) });
  });
  wrapValidations(library);
  // A stack from another installed copy of cdktf does not pass through the wrapper. The app validates it, last of all.
  scope.node.root.node.addValidation({
    validate: () => stacksIn(library, scope).flatMap((stack) => (covered.has(stack) ? [] : validate(stack))),
  });
}

export function stacksIn(library: Library, scope: IConstruct): TerraformStack[] {
  return scope.node.findAll().filter(library.TerraformStack.isStack);
}

function wrapValidations(library: Library): void {
  const { prototype } = library.TerraformStack;
  if (WRAPPED in prototype) return;
  const { runAllValidations } = prototype as TerraformStack;
  Object.assign(prototype, {
    [WRAPPED]: true,
    runAllValidations(this: TerraformStack) {
      validationsOf(this).forEach((addTo) => addTo(this));
      runAllValidations.call(this);
    },
  });
}
