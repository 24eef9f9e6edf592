// The CDK makes no reference between two stages. So the earlier stack exports the value, and the later one asks for it by name.
import { Stack, Stage, Token } from 'aws-cdk-lib';

/** A value of `from`, for use in `into`, which is in the same account and region. */
export function importInto(into: Stack, from: Stack, value: string): string {
  return needsExport(into, from, value) ? from.exportValue(value) : value;
}

/** The same, for any account and region. In another account, CloudFormation takes `roleArn` to read it. */
export function readInto(into: Stack, from: Stack, value: string, roleArn?: string): string {
  return into.environment === from.environment ? importInto(into, from, value) : outputInto(into, from, value, roleArn);
}

/** Unlike an import, this does not keep `from` from dropping the output. */
export function outputInto(into: Stack, from: Stack, value: string, roleArn?: string): string {
  if (!needsExport(into, from, value)) return value;
  // The CDK names an export after its stack and its output.
  const OutputName = String(from.resolve(from.exportValue(value))['Fn::ImportValue'])
    .split(':')
    .at(-1);
  return Token.asString({
    'Fn::GetStackOutput': {
      StackName: from.stackName,
      Region: Token.isUnresolved(from.region) ? undefined : from.region,
      RoleArn: roleArn,
      OutputName,
    },
  });
}

function needsExport(into: Stack, from: Stack, value: string): boolean {
  return Stage.of(into) !== Stage.of(from) && Token.isUnresolved(value);
}
