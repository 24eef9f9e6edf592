// The props that are IDs and ARNs here, and objects under the AWS CDK.
import { type Path, refuseAt } from '../../core/findings';
import { checkText } from '../../core/formats';
import { isToken, quote } from '../../core/input';
import { addressTarget, type TargetFacts } from '../../model/aws/targets';
import type { ClusterNetworkProps, InternalLBTarget, TargetOptions } from './props';

export function checkFlowLogs({ flowLogs }: Pick<ClusterNetworkProps, 'flowLogs'>): void {
  if (typeof flowLogs === 'object' && flowLogs.destination)
    onlyOne(['flowLogs', 'destination'], flowLogs.destination, ['bucketArn', 'logGroupArn']);
}

/** `path` is what a finding calls the target. */
export function describeTarget(
  path: Path,
  given: InternalLBTarget,
  targetType: 'instance' | 'ip',
): { facts: TargetFacts; target: TargetOptions } {
  const isInstance = typeof given === 'string' && (isToken(given) ? targetType === 'instance' : given.startsWith('i-'));
  if (isInstance && !isToken(given)) checkText(path, given, 'instance-id');
  const target: TargetOptions =
    typeof given === 'string' ? { [isInstance ? 'instanceId' : 'ipAddress']: given } : given;
  const value = onlyOne(path, target, ['autoScalingGroupName', 'instanceId', 'ipAddress']);
  return {
    target,
    facts: target.ipAddress === undefined ? { name: quote(value), type: 'instance', zones: [] } : addressTarget(value),
  };
}

function onlyOne(path: Path, values: object, keys: readonly string[]): string {
  const given = keys.flatMap((key) => Reflect.get(values, key) ?? []);
  return given.length === 1
    ? given[0]
    : refuseAt(path, 'invalid-value', `${quote(values)} must have exactly one of ${keys.join(', ')}`);
}
