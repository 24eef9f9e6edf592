import { Stage } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import type { Waivers } from '../core/findings';
import { appState } from '../synth/app-state';
import type { Fault } from '../synth/faults';
import { withId } from '../synth/framework';
import { type NetworkChecksOptions, waive } from '../synth/waivers';
import { CDK, checkFramework, stageOf } from './cdk';
import { resourcesIn, validateTemplates } from './templates';

const scopesByStage = appState('checked-scopes', () => new Map<IConstruct, Set<IConstruct>>());

/** Finds network faults at synth, in any resources, and reports each on the construct at fault. */
export class NetworkChecks {
  /** Checks an app, a stack or any other construct, including whatever is added to it later. */
  public static addTo(scope: IConstruct, options: NetworkChecksOptions = {}): void {
    checkFramework(scope, 'NetworkChecks');
    waive(scope, options);
    const stage = stageOf(scope);
    const scopes = scopesByStage(stage);
    if (!scopes.has(stage)) scopes.set(stage, validateStage(stage));
    scopes.get(stage)!.add(scope);
  }

  /** Leaves out some findings on a construct and on everything in it: id → reason. */
  public static waive(scope: IConstruct, waivers: Waivers): void {
    waive(scope, { waivers });
  }

  private constructor() {}
}

/** Reports the faults in whatever scopes are added to the result. One validation serves them all, so each template is read once. */
function validateStage(stage: IConstruct): Set<IConstruct> {
  // Most synths run no checks, and the rules take long to load.
  const { faultsIn, isRelevant }: typeof import('../synth/faults') = require('../synth/faults');
  const scopes = new Set<IConstruct>();
  validateTemplates(
    stage,
    // Other stages may be unfinished, and reading them would fix their lazy values too early.
    () => resourcesIn(stage).filter(({ cfnResourceType }) => isRelevant(cfnResourceType)),
    (templates) =>
      faultsIn(stage.node.root, { templates })
        .filter(({ construct }) => construct.node.scopes.some((scope) => scopes.has(scope)))
        .flatMap((fault) => reportFault(stage, fault)),
  );
  return scopes;
}

/**
 * Annotates the construct. A stage inside `scope` has been written by now and would not show an annotation, so there a
 * warning is printed, and an error is returned to stop the synth.
 */
function reportFault(scope: IConstruct, { construct, finding }: Fault): string[] {
  const line = `${construct.node.path}: ${withId(finding)}`;
  if (!construct.node.scopes.slice(scope.node.scopes.length).some(Stage.isStage)) CDK.annotate(construct, finding);
  else if (finding.severity === 'error') return [line];
  else console.warn(`Warning at ${line}`);
  return [];
}
