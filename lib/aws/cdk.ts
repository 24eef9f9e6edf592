import { Annotations, type cx_api, Stack, Tags, Token } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { type Framework, hasMetadata, withId } from '../synth/framework';

export const CDK: Framework = {
  annotate: (scope, finding) =>
    finding.severity === 'error'
      ? Annotations.of(scope).addError(withId(finding))
      : Annotations.of(scope).addWarningV2(`cdk-cluster-network:${finding.id}`, finding.message),
  stackName: (construct) => (Stack.isStack(construct) && !construct.nested ? construct.stackName : undefined),
  // With context missing, the CLI fetches it and runs the app again.
  accepted: (root, assembly) =>
    !(assembly as cx_api.CloudAssembly).manifest.missing?.length &&
    !hasMetadata(root, 'aws:cdk:error') &&
    !process.exitCode,
};

/** The stack's account and region, where they are known at synth. */
export function environmentOf(scope: IConstruct): { account?: string; region?: string } {
  const { account, region } = Stack.of(scope);
  const literal = (value: string): string | undefined => (Token.isUnresolved(value) ? undefined : value);
  return { account: literal(account), region: literal(region) };
}

export function addTags(scope: IConstruct, tags: Readonly<Record<string, string>> = {}): void {
  // Only recent schemas give a listener tags, and linters that have an older one refuse them.
  const excludeResourceTypes = ['AWS::ElasticLoadBalancingV2::Listener'];
  for (const [key, value] of Object.entries(tags)) Tags.of(scope).add(key, value, { excludeResourceTypes });
}
