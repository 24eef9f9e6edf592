import { CfnElement, CfnResource, Stack, Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { groupBy } from '../plan/group-by';
import { isRelevant, readTemplates, type Template } from '../checks/readers/cloudformation';
import type { Finding, Waivers } from '../plan/findings';
import { withId } from '../synth/framework';
import { checker, type NetworkChecksOptions, waive } from '../synth/network-checks';
import { CDK } from './cdk';

type Sections = Record<string, Record<string, Record<string, unknown>>>;

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, with whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    const faults = checker(scope, options, () => readTemplates(templatesIn(scope.node.root)));
    scope.node.addValidation({
      validate: () => faults().flatMap(([construct, finding]) => report(scope, construct, finding)),
    });
  }

  /** Leaves out some findings on a construct and what is in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, waivers);
  }

  private constructor() {}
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
function templatesIn(root: IConstruct): Template[] {
  const elements = root.node
    .findAll()
    .filter(CfnElement.isCfnElement)
    .filter((element) => !CfnResource.isCfnResource(element) || isRelevant(element.cfnResourceType));
  return [...groupBy(elements, (element) => Stack.of(element))].map(([stack, own]) => {
    const body: Sections = {};
    for (const element of own) {
      const part: Sections =
        stack.resolve((element as unknown as { _toCloudFormation(): object })._toCloudFormation()) ?? {};
      for (const resource of Object.values(part.Resources ?? {}))
        resource.Metadata = { 'aws:cdk:path': element.node.path };
      for (const [section, entries] of Object.entries(part)) Object.assign((body[section] ??= {}), entries);
    }
    return { file: stack.node.path, body, stackName: stack.stackName, environment: stack.environment };
  });
}
