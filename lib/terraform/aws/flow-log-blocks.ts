// A flow log, with the log group and the role that it needs unless it goes to a bucket.
import { type AwsBlocks, type AwsContext, tagsOf } from './blocks';

/** As the AWS CDK keeps them. */
const RETENTION_DAYS = 731;
const ACTIONS = ['logs:CreateLogStream', 'logs:PutLogEvents', 'logs:DescribeLogStreams'];

export const FLOW_LOG_BLOCKS: AwsBlocks<'flow-log'> = {
  'flow-log'({ vpc, trafficType, retentionDays = RETENTION_DAYS, kmsKeyArn }, context) {
    const { bucketArn, logGroupArn } = context.flowLogs?.destination ?? {};
    const destination = bucketArn
      ? { logDestinationType: 's3', logDestination: bucketArn }
      : toLogGroup(context, { retentionInDays: retentionDays, kmsKeyId: kmsKeyArn }, logGroupArn);
    return context.add(context.scope, 'flow-log', {
      type: 'aws_flow_log',
      arguments: { vpcId: context.attribute(vpc, 'id'), trafficType, ...destination, tags: tagsOf(context) },
    });
  },
};

function toLogGroup(context: AwsContext, settings: object, statedArn?: string): object {
  const { add, scope } = context;
  const tags = tagsOf(context, 'flow-log');
  const arn =
    statedArn ??
    add(scope, 'flow-log-group', {
      type: 'aws_cloudwatch_log_group',
      // The logs outlive the network.
      arguments: { namePrefix: 'vpc-flow-log-', ...settings, skipDestroy: true, tags },
    }).getStringAttribute('arn');
  return {
    logDestinationType: 'cloud-watch-logs',
    logDestination: arn,
    iamRoleArn: context.flowLogs?.roleArn ?? addRole(context, arn),
  };
}

/** Returns its ARN. */
function addRole(context: AwsContext, arn: string): string {
  const { add, scope } = context;
  const tags = tagsOf(context, 'flow-log');
  const trust = policy({ Action: 'sts:AssumeRole', Principal: { Service: 'vpc-flow-logs.amazonaws.com' } });
  const role = add(scope, 'flow-log-role', {
    type: 'aws_iam_role',
    arguments: { namePrefix: 'vpc-flow-log-', assumeRolePolicy: trust, tags },
  });
  add(scope, 'flow-log-policy', {
    type: 'aws_iam_role_policy',
    arguments: {
      role: role.getStringAttribute('id'),
      policy: policy({ Action: ACTIONS, Resource: `${arn.replace(/:\*$/, '')}:*` }),
    },
  });
  return role.getStringAttribute('arn');
}

function policy(statement: object): string {
  return JSON.stringify({ Version: '2012-10-17', Statement: [{ Effect: 'Allow', ...statement }] });
}
