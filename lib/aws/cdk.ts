import { Annotations, type cx_api, Stack, Token } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { type Framework, hasMetadata } from '../synth/framework';

export const CDK: Framework = {
  warn: (scope, { id, message }) => Annotations.of(scope).addWarningV2(`cdk-cluster-network:${id}`, message),
  stackName: (construct) => Stack.isStack(construct) && !construct.nested ? construct.stackName : undefined,
  // With context missing, the CLI fetches it and runs the app again.
  accepted: (root, assembly) =>
    !(assembly as cx_api.CloudAssembly).manifest.missing?.length && !hasMetadata(root, 'aws:cdk:error') && !process.exitCode,
};

/** The stack's account and region, where they are known at synth. */
export function environmentOf(scope: IConstruct): { account?: string; region?: string } {
  const { account, region } = Stack.of(scope);
  const literal = (value: string): string | undefined => Token.isUnresolved(value) ? undefined : value;
  return { account: literal(account), region: literal(region) };
}
