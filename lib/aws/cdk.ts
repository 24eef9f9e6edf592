import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Annotations, CfnOutput, cx_api, Stack, Stage, Token } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { readText } from '../synth/files';
import {
  addNodeValidation,
  type Framework,
  hasMetadata,
  refuseFramework,
  saveLocksNow,
  withId,
} from '../synth/framework';
import { isTemporary } from '../synth/output-folder';
import { keepLogicalIds } from './emit/former-ids';
import { renderedTemplates, writtenTemplates } from './templates';

export const CDK: Framework = {
  engine: 'CloudFormation',
  annotate: (scope: IConstruct, finding) =>
    finding.severity === 'error'
      ? Annotations.of(scope).addError(withId(finding))
      : Annotations.of(scope).addWarningV2(`cdk-cluster-network:${finding.id}`, finding.message),
  addValidation: addNodeValidation,
  stackName: (construct) => (Stack.isStack(construct) && !construct.nested ? construct.stackName : undefined),
  isNestedStack: (construct) => Stack.isStack(construct) && construct.nested,
  environmentOf,
  resolve: (scope: IConstruct, value) => Stack.of(scope).resolve(value),
  // The text can be empty while a look-up is pending, and CloudFormation refuses an empty output.
  addOutput: (scope: IConstruct, id, text) => new CfnOutput(Stack.of(scope), id, { value: text || '-' }),
  keepIds: keepLogicalIds,
  hasOutputFolder: (app) => Stage.isStage(app) && !isTemporary(app.outdir, 'cdk.out'),
  isDeployable: (root: IConstruct, assembly) =>
    !(assembly as cx_api.CloudAssembly).manifest.missing?.length &&
    !hasMetadata(root, 'aws:cdk:error') &&
    !process.exitCode &&
    !hasFailedPolicy(root, assembly as cx_api.CloudAssembly),
  lookupsOf(app: IConstruct, assembly) {
    const { missing = [] } = (assembly as cx_api.CloudAssembly).manifest;
    const answers = missing.map(({ key }) => app.node.tryGetContext(key));
    return {
      isPending: answers.includes(undefined),
      failures: answers.flatMap((answer) => answer?.[cx_api.PROVIDER_ERROR_KEY] ?? []),
    };
  },
  writtenOutput: (app: IConstruct) => ({ templates: writtenTemplates(app) }),
  renderedOutput: (scope: IConstruct) => ({ templates: renderedTemplates(scope) }),
  discardOutput(app: IConstruct) {
    for (const each of app.node.findAll()) {
      if (Stage.isStage(each)) rmSync(join(each.outdir, 'manifest.json'), { force: true });
      if (Stack.isStack(each)) rmSync(join(Stage.of(each)!.outdir, each.templateFile), { force: true });
    }
  },
  saveLocks: saveLocksNow,
};

export function checkFramework(scope: IConstruct, className: string): void {
  if (!scope?.node?.scopes.some((each) => Stage.isStage(each) || Stack.isStack(each)))
    refuseFramework('aws', className);
}

/** The CLI has the app finish although a policy plugin has failed, and then fails itself when it reads this report. */
function hasFailedPolicy(root: IConstruct, { directory }: cx_api.CloudAssembly): boolean {
  if (String(root.node.tryGetContext('@aws-cdk/core:failSynthOnValidationErrors')) !== 'false') return false;
  const { pluginReports = [] } = JSON.parse(readText(join(directory, 'validation-report.json')) ?? '{}');
  return pluginReports.some(({ conclusion }: { conclusion: string }) => conclusion === 'failure');
}

/** The stack's account and region, where they are known at synth. */
export function environmentOf(scope: IConstruct): { account?: string; region?: string } {
  const { account, region } = Stack.of(scope);
  const literal = (value: string): string | undefined => (Token.isUnresolved(value) ? undefined : value);
  return { account: literal(account), region: literal(region) };
}

/** The part of the app that is synthesized together with `scope`. */
export function stageOf(scope: IConstruct): IConstruct {
  return scope.node.scopes.findLast(Stage.isStage) ?? scope.node.root;
}
