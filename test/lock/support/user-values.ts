// Turns the plain data of a program into what each framework's constructs take.
import { aws_ec2 as ec2, aws_iam as iam, aws_logs as logs, aws_s3 as s3 } from 'aws-cdk-lib';
import { Backend } from '../../../lib/gce';

const PEER_RANGES = { east: '10.20.0.0/16', west: '10.21.0.0/16' };

/** The other network has no lock, and the IDs of its resources start with "peer". */
export function addPeering({ ClusterNetwork }, network, { with: name, ...options }, base) {
  const other = new ClusterNetwork(network.node.scope, `peer-${name}`, {
    ...base,
    clusterName: name,
    cidr: PEER_RANGES[name],
    tiers: [{ name: 'private', type: 'private' }],
    nat: 'none',
    lockFile: false,
  });
  network.peerWith(other, options);
}

/** The address that ends in `host`, in a subnet with this range. */
export const addressIn = (cidr, host) => cidr.replace(/\d+\/\d+$/, (last) => parseInt(last) + host);

export function flowLogsForCdk(flowLogs, scope) {
  if (typeof flowLogs !== 'object') return flowLogs;
  const { destination: { bucketArn, logGroupArn } = {} as any, roleArn, logFormat, ...rest } = flowLogs;
  const toBucket = () => ec2.FlowLogDestination.toS3(s3.Bucket.fromBucketArn(scope, 'Bucket', bucketArn));
  const toGroup = () =>
    ec2.FlowLogDestination.toCloudWatchLogs(
      logs.LogGroup.fromLogGroupArn(scope, 'Logs', logGroupArn),
      roleArn && iam.Role.fromRoleArn(scope, 'Role', roleArn, { mutable: false }),
    );
  return {
    ...rest,
    ...(bucketArn && { destination: toBucket() }),
    ...(logGroupArn && { destination: toGroup() }),
    ...(logFormat && { logFormat: logFormat.map((name) => ec2.LogFormat.field(name)) }),
  };
}

/** Only the CDK takes a format and an interval. */
export function flowLogsForTerraform(flowLogs) {
  if (typeof flowLogs !== 'object') return flowLogs;
  const { logFormat, maxAggregationInterval, ...rest } = flowLogs;
  return rest;
}

/** Terraform has no parameters, so `$One` becomes an ID. */
export function egressForTerraform(egress) {
  const prefixOf = ({ kind }) => (kind === 'elastic-ip' ? 'eipalloc-' : 'tgw-');
  return egress?.map((rule) => ({ ...rule, id: rule.id?.replace('$', prefixOf(rule)) }));
}

export function backendOf(backend) {
  if (backend instanceof Backend) return backend;
  return backend.neg
    ? Backend.neg(backend.neg)
    : Backend.instanceGroup(backend.instanceGroup, { portName: backend.portName });
}
