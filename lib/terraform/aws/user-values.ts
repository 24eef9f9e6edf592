// Checks the props that are IDs and ARNs here, and objects under the AWS CDK.
import { refuse } from '../../core/findings';
import { checkChoice, checkKeys, checkList, checkTextOrToken, isToken, quote, type TextFormat } from '../../core/input';
import { awsId } from '../../model/aws/ids';
import type { FrontOptions } from '../../model/aws/load-balancer-options';
import { addressTarget, type TargetFacts } from '../../model/aws/targets';
import type {
  ClusterNetworkProps,
  FlowLogOptions,
  InternalLBTarget,
  LoadBalancerOptions,
  TargetOptions,
} from './props';

const TARGET_KEYS = ['autoScalingGroupName', 'instanceId', 'ipAddress'] as const;
const HOSTED_ZONE = { pattern: /^Z[A-Z0-9]+$/, rule: "a hosted zone's ID", example: 'Z0A1B2C3D' };
const RECORD_NAME = { pattern: /^[\w.*-]+$/, rule: 'a DNS name', example: 'api' };
const GROUP_NAME = { pattern: /^[!-9;-~][ -9;-~]{0,254}$/, rule: "a group's name, and not its ARN", example: 'nodes' };

function arn(example: string): TextFormat {
  return { pattern: /^arn:[\w+=,.@:/*#-]+$/, rule: 'an ARN', example: `arn:aws:${example}` };
}

export function checkFlowLogs(flowLogs: ClusterNetworkProps['flowLogs']): FlowLogOptions | undefined {
  if (typeof flowLogs !== 'object') return undefined;
  const {
    trafficType = 'ALL',
    destination,
    roleArn,
  } = checkKeys('flowLogs', flowLogs, ['trafficType', 'destination', 'roleArn']);
  if (roleArn !== undefined) checkTextOrToken('flowLogs.roleArn', roleArn, arn('iam::111111111111:role/flow-logs'));
  checkChoice('flowLogs.trafficType', trafficType, ['ALL', 'ACCEPT', 'REJECT']);
  if (destination === undefined) return flowLogs;
  const [key, value] = onlyOne('flowLogs.destination', destination, ['bucketArn', 'logGroupArn']);
  checkTextOrToken(key, value, arn(key === 'bucketArn' ? 's3:::logs' : 'logs:us-east-2:111111111111:log-group:flows'));
  return flowLogs;
}

export function frontOf({ certificates = [], hostedZone, recordName }: LoadBalancerOptions): FrontOptions {
  const format = arn('acm:us-east-2:111111111111:certificate/0a1b');
  if (recordName !== undefined) checkTextOrToken('recordName', recordName, RECORD_NAME);
  return {
    certificateArns: checkList('certificates', certificates, 25, `["${format.example}"]`).map((each) =>
      checkTextOrToken('certificates entry', each, format),
    ),
    hostedZoneId: hostedZone === undefined ? undefined : checkTextOrToken('hostedZone', hostedZone, HOSTED_ZONE),
  };
}

export function describeTarget(
  given: InternalLBTarget,
  targetType: 'instance' | 'ip',
): { facts: TargetFacts; target: TargetOptions } {
  const isInstance = typeof given === 'string' && (isToken(given) ? targetType === 'instance' : given.startsWith('i-'));
  const target = typeof given === 'string' ? { [isInstance ? 'instanceId' : 'ipAddress']: given } : given;
  const { securityGroupIds = [], ...named } = checkKeys('target', target as TargetOptions, [
    ...TARGET_KEYS,
    'securityGroupIds',
  ]);
  for (const id of checkList('securityGroupIds', securityGroupIds, 16, '["sg-0a1b2c3d"]'))
    checkTextOrToken('securityGroupIds entry', id, awsId('sg'));

  const [key, value] = onlyOne('target', named, TARGET_KEYS);
  if (key === 'ipAddress') return { target, facts: addressTarget(value) };
  checkTextOrToken(key, value, key === 'instanceId' ? awsId('i') : GROUP_NAME);
  return { target, facts: { name: quote(value), type: 'instance', zones: [] } };
}

function onlyOne(field: string, values: object, keys: readonly string[]): [string, string] {
  const given = Object.entries(checkKeys(field, values, keys)).filter(([, value]) => value !== undefined);
  return given.length === 1
    ? given[0]
    : refuse('invalid-value', `${field} ${quote(values)} must have exactly one of ${keys.join(', ')}`);
}
