// Reads a VPC with the AWS SDK, which finds the credentials and the endpoint, and retries. A partial answer stops the synth.
import type { WholeVpc } from '../../adopt/aws-live';
import { refuse } from '../../core/findings';
import { checkOneVpc } from '../../model/aws/listed-subnets';
import type { LiveVpc } from '../../model/aws/live';
import { answerOf, type Ec2Lists, isWholeVpc, type VpcAnswer } from '../../model/aws/vpc-answer';
import type { VpcQuery } from '../../synth/aws/assemble';
import type { Scope } from '../../synth/scope';
import { type Outcome, run } from '../child-process';
import { lookUp, type LookupOptions } from '../lookup';
import { identityOf } from './identity';

/** A request that hangs is repeated after this share of the time. */
const SHARE_PER_TRY = 0.25;

const DESCRIBE = `async ({ libraries, identity, region, requestTimeout, vpcId, subnetIds, isWhole }) => {
  const { env } = process;
  const sdk = require(libraries.sdk);
  const endpoint = env.AWS_ENDPOINT_URL_EC2 || env.AWS_ENDPOINT_URL || 'https://ec2.' + (region ?? env.AWS_REGION) + '.amazonaws.com';
  const proxy = libraries.proxies && require(libraries.proxies).getProxyForUrl(endpoint);
  const httpsAgent = proxy ? new (require(libraries.agent).HttpsProxyAgent)(proxy) : undefined;
  const clientConfig = { region, maxAttempts: 6, requestHandler: { requestTimeout, throwOnRequestTimeout: true, httpsAgent } };
  const keys = { accessKeyId: env.AWS_ACCESS_KEY_ID, secretAccessKey: env.AWS_SECRET_ACCESS_KEY, sessionToken: env.AWS_SESSION_TOKEN };
  const credentials = identity.roles.reduce(
    (masterCredentials, params) => require(libraries.roles).fromTemporaryCredentials({ masterCredentials, params, clientConfig }),
    identity.usesKeys ? keys : undefined,
  );
  const client = new sdk.EC2Client({ ...clientConfig, credentials });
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
  const lists = {
    listed,
    Vpcs: await list('Vpcs', { VpcIds: [id] }),
    Subnets: await list('Subnets', inVpc('vpc-id')),
    RouteTables: await list('RouteTables', inVpc('vpc-id')),
    InternetGateways: await list('InternetGateways', inVpc('attachment.vpc-id')),
  };
  if (!isWhole) return lists;
  const attribute = (Attribute) => client.send(new sdk.DescribeVpcAttributeCommand({ VpcId: id, Attribute }));
  return {
    ...lists,
    EnableDnsSupport: (await attribute('enableDnsSupport')).EnableDnsSupport.Value,
    EnableDnsHostnames: (await attribute('enableDnsHostnames')).EnableDnsHostnames.Value,
    NatGateways: await list('NatGateways', { Filter: inVpc('vpc-id').Filters }),
    Addresses: (await client.send(new sdk.DescribeAddressesCommand({}))).Addresses,
    EgressOnlyInternetGateways: await list('EgressOnlyInternetGateways', {}),
    VpcEndpoints: await list('VpcEndpoints', inVpc('vpc-id')),
    NetworkAcls: await list('NetworkAcls', inVpc('vpc-id')),
    TransitGatewayVpcAttachments: await list('TransitGatewayVpcAttachments', inVpc('vpc-id')),
    DhcpOptions: await list('DhcpOptions', {}),
  };
}`;

const USUAL_CALLS = 'DescribeVpcs, DescribeSubnets, DescribeRouteTables and DescribeInternetGateways';
const FURTHER_CALLS =
  'DescribeVpcAttribute, DescribeNatGateways, DescribeAddresses, DescribeEgressOnlyInternetGateways, DescribeVpcEndpoints, ' +
  'DescribeNetworkAcls, DescribeTransitGatewayVpcAttachments and DescribeDhcpOptions';

/** `isWhole` asks for all that an adoption needs. */
type Query = Pick<VpcQuery, 'vpcId' | 'subnetIds'> & { readonly isWhole?: boolean };
type Described = Ec2Lists & { readonly listed: readonly { readonly SubnetId: string; readonly VpcId: string }[] };

export function lookUpVpc(
  scope: Scope,
  options: LookupOptions,
  query: VpcQuery,
  region?: string,
  provider?: object,
): LiveVpc {
  const { vpcId, subnetIds = [], byZoneId } = query;

  const isWanted = ({ id, subnets }: VpcAnswer): boolean =>
    (vpcId ?? id) === id && subnetIds.every((wanted) => subnets.some((subnet) => subnet.id === wanted));
  const answer = lookUp(scope, options, {
    section: 'vpcs',
    subject: subjectOf(query),
    keyIn: (answers) => Object.values(answers).find(isWanted)?.id,
    ask(seconds) {
      const vpc = answerOf(describe(query, seconds, region, provider));
      return [vpc.id, vpc];
    },
  });
  return {
    ...answer,
    subnets: answer.subnets.map(({ zoneId, ...subnet }) => ({ ...subnet, zone: byZoneId ? zoneId : subnet.zoneName })),
    refresh: 'the same command with CLUSTER_NETWORK_LOOKUPS=refresh',
  };
}

/** Everything in a VPC that a network can adopt. It is never cached. */
export function readWholeVpc(vpcId: string, seconds: number, region: string): WholeVpc {
  return describe<WholeVpc & Described>({ vpcId, isWhole: true }, seconds, region);
}

function subjectOf({ vpcId, subnetIds }: Query): string {
  return subnetIds?.join(', ') ?? vpcId!;
}

function describe<Lists extends Described>(query: Query, seconds: number, region?: string, provider?: object): Lists {
  const fail = (why: string, fix: string): never =>
    refuse(
      'lookup-failed',
      `the look-up of ${subjectOf(query)}${region ? ` in ${region}` : ''} failed, and nothing was cached: ${why}`,
      fix,
    );
  const { env, ...identity } = identityOf(provider);
  const hasProxy = env.https_proxy || process.env.https_proxy || process.env.HTTPS_PROXY;
  const libraries = {
    sdk: pathOf('@aws-sdk/client-ec2', 3),
    roles: identity.roles.length > 0 && pathOf('@aws-sdk/credential-providers', 3),
    ...(hasProxy && { proxies: pathOf('proxy-from-env', 1), agent: pathOf('https-proxy-agent', 7) }),
  };
  const argument = { ...query, libraries, identity, region, requestTimeout: seconds * 1000 * SHARE_PER_TRY };
  const { value, ...failure } = run<Lists>(DESCRIBE, argument, seconds * 1000, env);
  if (!value) return fail(failure.error!.replace(/\.$/, ''), adviceFor(failure, query));

  checkOneVpc(new Map(value.listed.map(({ SubnetId, VpcId }) => [SubnetId, VpcId])));
  const answer = answerOf(value);
  const isPartial =
    !isWholeVpc(answer) || value.listed.some(({ SubnetId }) => !answer.subnets.some(({ id }) => id === SubnetId));
  return isPartial ? fail('the answer is partial', 'try again') : value;
}

function adviceFor({ error = '', name = '', status }: Outcome<never>, { isWhole }: Query): string {
  if (/region is missing/i.test(error)) return 'Give region, or set AWS_REGION';
  if (/sso/i.test(error)) return 'Run: aws sso login';
  if (/NotFound|Malformed|InvalidID/i.test(name)) return 'Check the ID, the account and the region';
  if (/timed out|Timeout/i.test(error + name)) return isWhole ? 'Try again' : 'Try again, or raise lookupTimeout';
  if (/Throttl|RequestLimitExceeded/.test(name) || Number(status) >= 500)
    return 'AWS is throttling or failing; try again later';
  if (/Credential|Token|Auth|AccessDenied|Expired/i.test(name))
    return `It needs credentials that may call EC2's ${USUAL_CALLS}${isWhole ? `, and also ${FURTHER_CALLS}` : ''}`;
  return 'Check the network, the endpoint and HTTPS_PROXY';
}

/** The child process loads a library by its path, since it has another working directory. */
function pathOf(library: string, major: number): string {
  try {
    return require.resolve(library);
  } catch {
    return refuse('missing-peer', `this look-up on AWS needs ${library}`, `run: npm install ${library}@${major}`);
  }
}
