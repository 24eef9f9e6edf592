import { CfnElement, CfnResource, Stack, Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { isRelevant, readTemplates, type Template } from '../checks/readers/cloudformation';
import { groupBy } from '../core/collections';
import type { Finding } from '../core/findings';
import { faultsIn } from '../synth/faults';
import { withId } from '../synth/framework';
import { CDK } from './cdk';

type Sections = Record<string, Record<string, Record<string, unknown>>>;

export function checkAtSynth(scope: IConstruct): void {
  // Other stages may be unfinished, and resolving their lazy values would freeze them.
  const stage = scope.node.scopes.findLast(Stage.isStage) ?? scope.node.root;
  scope.node.addValidation({
    validate: () => faultsIn(scope, readTemplates(templatesIn(stage))).flatMap((fault) => report(scope, ...fault)),
  });
}

/** Returns what must stop the synth. A stage inside `scope` has been written by now, and would not show an annotation. */
function report(scope: IConstruct, construct: IConstruct, finding: Finding): string[] {
  const line = `${construct.node.path}: ${withId(finding)}`;
  if (!construct.node.scopes.slice(scope.node.scopes.length).some(Stage.isStage)) CDK.annotate(construct, finding);
  else if (finding.severity === 'error') return [line];
  else console.warn(`Warning at ${line}`);
  return [];
}

/** Templates are written after validation, so these are put together from the elements that matter. */
function templatesIn(stage: IConstruct): Template[] {
  const elements = stage.node
    .findAll()
    .filter(CfnElement.isCfnElement)
    .filter((element) => !CfnResource.isCfnResource(element) || isRelevant(element.cfnResourceType));
  return [...groupBy(elements, (element) => Stack.of(element))].map(([stack, own]) => {
    const body: Sections = {};
    for (const [section, entries] of own.flatMap((element) => Object.entries(sectionsOf(stack, element)))) {
      Object.assign((body[section] ??= {}), entries);
    }
    return { file: stack.node.path, body, stackName: stack.stackName, environment: stack.environment };
  });
}

function sectionsOf(stack: Stack, element: CfnElement): Sections {
  try {
    const sections: Sections =
      stack.resolve((element as unknown as { _toCloudFormation(): object })._toCloudFormation()) ?? {};
    for (const resource of Object.values(sections.Resources ?? {}))
      resource.Metadata = { 'aws:cdk:path': element.node.path };
    return sections;
  } catch {
    // The synth fails on this element anyway, and its own validations say better why.
    return {};
  }
}
