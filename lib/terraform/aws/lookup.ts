// Reads a VPC with the AWS SDK, which finds the credentials and the endpoint, and retries. A partial answer stops the synth.
import { refuse } from '../../core/findings';
import { checkText } from '../../core/input';
import { awsId } from '../../model/aws/ids';
import { checkOneVpc } from '../../model/aws/listed-subnets';
import type { LiveVpc } from '../../model/aws/live';
import { answerOf, type Ec2Lists, isWholeVpc, type VpcAnswer } from '../../model/aws/vpc-answer';
import type { VpcQuery } from '../../synth/aws/network-sources';
import type { Scope } from '../../synth/scope';
import { run } from '../child-process';
import { lookUp, type LookupOptions } from '../lookup';

const SDK = '@aws-sdk/client-ec2';
/** A request that hangs is repeated after this share of the time. */
const SHARE_PER_TRY = 0.25;

const DESCRIBE = `async ({ library, region, requestTimeout, vpcId, subnetIds }) => {
  const sdk = require(library);
  const client = new sdk.EC2Client({ region, maxAttempts: 6, requestHandler: { requestTimeout, throwOnRequestTimeout: true } });
  const list = async (name, input) => {
    const items = [];
    for await (const page of sdk['paginateDescribe' + name]({ client }, input)) {
      if (!page[name]) throw new Error('the answer has no list of ' + name + '; check the endpoint');
      items.push(...page[name]);
    }
    return items;
  };
  const listed = vpcId ? [] : await list('Subnets', { SubnetIds: subnetIds });
  const id = vpcId ?? listed[0]?.VpcId;
  const inVpc = (Name) => ({ Filters: [{ Name, Values: [id] }] });
  return {
    listed,
    Vpcs: await list('Vpcs', { VpcIds: [id] }),
    Subnets: await list('Subnets', inVpc('vpc-id')),
    RouteTables: await list('RouteTables', inVpc('vpc-id')),
    InternetGateways: await list('InternetGateways', inVpc('attachment.vpc-id')),
  };
}`;

export function lookUpVpc(scope: Scope, options: LookupOptions, query: VpcQuery, region?: string): LiveVpc {
  const { vpcId, subnetIds = [], byZoneId } = query;
  if (vpcId !== undefined) checkText('vpcId', vpcId, awsId('vpc'));
  const isWanted = ({ id, subnets }: VpcAnswer): boolean =>
    (vpcId ?? id) === id && subnetIds.every((wanted) => subnets.some((subnet) => subnet.id === wanted));
  const answer = lookUp(scope, options, {
    section: 'vpcs',
    subject: subjectOf(query),
    keyIn: (answers) => Object.values(answers).find(isWanted)?.id,
    ask(seconds) {
      const vpc = readVpc(query, seconds, region);
      return [vpc.id, vpc];
    },
  });
  return {
    ...answer,
    subnets: answer.subnets.map(({ zoneId, ...subnet }) => ({ ...subnet, zone: byZoneId ? zoneId : subnet.zoneName })),
    refresh: 'the same command with CLUSTER_NETWORK_LOOKUPS=refresh',
  };
}

function subjectOf({ vpcId, subnetIds }: VpcQuery): string {
  return subnetIds?.join(', ') ?? vpcId!;
}

function readVpc(query: VpcQuery, seconds: number, region?: string): VpcAnswer {
  const fail = (why: string): never =>
    refuse(
      'lookup-failed',
      `the look-up of ${subjectOf(query)}${region ? ` in ${region}` : ''} failed, and nothing was cached: ${why}`,
    );
  const argument = { ...query, library: sdkPath(), region, requestTimeout: seconds * 1000 * SHARE_PER_TRY };
  const { value, error } = run<Ec2Lists & { listed: { SubnetId: string; VpcId: string }[] }>(
    DESCRIBE,
    argument,
    seconds * 1000,
  );
  if (!value) return fail(`${error!.replace(/\.$/, '')}. ${adviceFor(error!)}`);

  checkOneVpc(new Map(value.listed.map(({ SubnetId, VpcId }) => [SubnetId, VpcId])));
  const answer = answerOf(value);
  const isPartial =
    !isWholeVpc(answer) || value.listed.some(({ SubnetId }) => !answer.subnets.some(({ id }) => id === SubnetId));
  return isPartial ? fail('the answer is partial; try again') : answer;
}

function adviceFor(error: string): string {
  if (/region is missing/i.test(error)) return 'Give region, or set AWS_REGION';
  if (/timed out/.test(error)) return 'Try again, or raise lookupTimeout';
  if (/not exist|not found|malformed|invalid id/i.test(error)) return 'Check the ID, the account and the region';
  return "It needs credentials that may call EC2's DescribeVpcs, DescribeSubnets, DescribeRouteTables and DescribeInternetGateways";
}

function sdkPath(): string {
  try {
    return require.resolve(SDK);
  } catch {
    return refuse('missing-peer', `a look-up on AWS needs the AWS SDK; run: npm install ${SDK}@3`);
  }
}
