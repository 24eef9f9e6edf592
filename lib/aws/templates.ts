// An app's templates: as they are written, or during validation, which is before the CDK writes any.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CfnResource, cx_api, NestedStackSynthesizer, Stack, Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import type { Template } from '../checks/readers/template';

/**
 * A validation that judges the templates of the stacks that `constructsToRead` are in. `judge` returns its errors.
 *
 * The CDK's policy plugins are given finished templates, but they run too late for us: only after the whole app is
 * written, when a stage that a pipeline synthesizes has been accepted, and an annotation would no longer be shown.
 */
export function validateTemplates(
  scope: IConstruct,
  constructsToRead: () => readonly IConstruct[],
  judge: (templates: Template[]) => string[],
): void {
  scope.node.addValidation({
    validate: () => {
      // A nested stack gets values through the stacks around it.
      const stacks = new Set(constructsToRead().flatMap((construct) => withParents(Stack.of(construct))));
      if (stacks.size === 0) return [];
      let templates: Template[];
      try {
        templates = render([...stacks]);
      } catch (error) {
        // Returning the error, and not throwing it, lets the faulty construct's own validations be heard too.
        return [`cdk-cluster-network could not read a template to check it: ${(error as Error).message}`];
      }
      return judge(templates);
    },
  });
}

export function resourcesIn(scope: IConstruct): CfnResource[] {
  return scope.node.findAll().filter(CfnResource.isCfnResource);
}

export function writtenTemplates(app: IConstruct): Template[] {
  const folderOf = (stack: Stack): string => Stage.of(stack)!.outdir;
  // A stack with a synthesizer of its own may write no template, and then there is none to deploy.
  const written = stacksIn(app).filter((stack) => existsSync(join(folderOf(stack), stack.templateFile)));
  return templatesOf(written, folderOf);
}

/** Those of the stage that `scope` is in. */
export function renderedTemplates(scope: IConstruct): Template[] {
  return render(stacksIn(scope.node.root).filter((stack) => Stage.of(stack) === Stage.of(scope)));
}

function stacksIn(scope: IConstruct): Stack[] {
  return scope.node.findAll().filter(Stack.isStack);
}

function withParents(stack: Stack): Stack[] {
  return stack.nestedStackParent ? [...withParents(stack.nestedStackParent), stack] : [stack];
}

function render(stacks: readonly Stack[]): Template[] {
  const outdir = mkdtempSync(join(tmpdir(), 'cluster-network-'));
  try {
    for (const stack of stacks) {
      // This synthesizer writes the template and does nothing else, whereas the stack's own one publishes assets too.
      const writer = new NestedStackSynthesizer(stack.synthesizer);
      writer.bind(stack);
      writer.synthesize({ outdir, assembly: new cx_api.CloudAssemblyBuilder(outdir) });
    }
    return templatesOf(stacks, () => outdir);
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

function templatesOf(stacks: readonly Stack[], folderOf: (stack: Stack) => string): Template[] {
  const templates = new Map<Stack | undefined, Template>();
  for (const stack of stacks) {
    const body = JSON.parse(readFileSync(join(folderOf(stack), stack.templateFile), 'utf8'));
    templates.set(stack, templateOf(stack, body, templates.get(stack.nestedStackParent)));
  }
  return [...templates.values()];
}

function templateOf(stack: Stack, body: Template['body'], parent?: Template): Template {
  const logicalIdOf = (resource: CfnResource): string => resource.stack.resolve(resource.logicalId);
  const own = resourcesIn(stack).filter((resource) => resource.stack === stack);
  const { nestedStackResource } = stack;
  return {
    file: stack.node.path,
    body,
    stackName: stack.stackName,
    environment: stack.environment,
    constructPaths: new Map(own.map((resource) => [logicalIdOf(resource), resource.node.path])),
    parent: parent && nestedStackResource && { template: parent, logicalId: logicalIdOf(nestedStackResource) },
  };
}
