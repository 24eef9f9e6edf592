// A look-up runs as the provider would, and a failure names its real cause.
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformVariable } from 'cdktf';
import { ClusterNetwork } from '../../lib/aws-terraform';
import { A } from '../support/aws';
import { useCompute } from '../support/compute';
import { accountOf, useEc2 } from '../support/ec2';
import { refusal, scratch, withEnv } from '../support/scratch';
import { emitted, newNetwork, newStack, Provider } from '../support/terraform';

const ec2 = useEc2();
const proxy = useCompute();
beforeEach(() => ec2.has(accountOf([{ id: 'subnet-0a', zone: A, cidr: '10.0.0.0/24' }])));

function lookUp(settings, env = {}) {
  const stack = newStack();
  Object.assign(new Provider(stack, 'us-east-2'), typeof settings === 'function' ? settings(stack) : settings);
  const props = {
    clusterName: 'test',
    subnetIds: ['subnet-0a'],
    contextFile: scratch('context.json'),
    lockFile: false as const,
  };
  withEnv({ ...ec2.env(), ...env }, () => ClusterNetwork.fromLookup(stack, 'network', props));
}

/** Each action that was called, with the key that signed it. */
const calls = async () => [
  ...new Set(
    (await ec2.log()).map(
      ({ action, credential }) => `${action.replace(/^Describe.*/, 'Describe')} ${credential.split('/')[0]}`,
    ),
  ),
];

function profiles() {
  const file = scratch('credentials');
  writeFileSync(file, '[deploy]\naws_access_key_id = of-profile\naws_secret_access_key = x\n');
  return file;
}

test.each([
  [{ profile: 'deploy' }, {}, 'of-profile'],
  [{}, { AWS_PROFILE: 'deploy' }, 'testing'],
  [{ profile: 'deploy', accessKey: 'of-provider', secretKey: 'x' }, {}, 'of-provider'],
])('with %j and %j, it signs with the key %s', async (settings, env, key) => {
  lookUp({ ...settings, sharedCredentialsFiles: [profiles()] }, env);
  expect(await calls()).toEqual([`Describe ${key}`]);
});

test('it assumes each role in turn', async () => {
  const assumeRole = ['first', 'second'].map((name) => ({ roleArn: `arn:aws:iam::111111111111:role/${name}` }));
  lookUp({ assumeRole, profile: 'deploy', sharedCredentialsFiles: [profiles()] });
  expect(await calls()).toEqual(['AssumeRole of-profile', 'AssumeRole first', 'Describe second']);
});

test("it asks the provider's endpoint", async () => {
  lookUp({ endpoints: [{ ec2: ec2.env().AWS_ENDPOINT_URL }] }, { AWS_ENDPOINT_URL: 'http://127.0.0.1:1' });
  expect(await calls()).toEqual(['Describe testing']);
});

test.each([
  ['', [{ method: 'CONNECT', url: '127.0.0.2:1' }]],
  ['127.0.0.2', []],
])('it goes through HTTPS_PROXY, with NO_PROXY=%j', async (NO_PROXY, connections) => {
  const env = {
    AWS_ENDPOINT_URL: 'https://127.0.0.2:1',
    HTTPS_PROXY: proxy.env().HTTPS_PROXY,
    https_proxy: '',
    NO_PROXY,
  };
  expect(refusal(() => lookUp({}, env))).toContain('Check the network, the endpoint and HTTPS_PROXY');
  expect((await proxy.log()).slice(0, 1)).toEqual(connections);
});

test.each([
  [
    (stack) => ({ assumeRole: [{ roleArn: new TerraformVariable(stack, 'role', {}).stringValue }] }),
    'assumeRole is known only to Terraform',
  ],
  [{ assumeRoleWithWebIdentity: [{ roleArn: 'arn' }] }, 'assumeRoleWithWebIdentity cannot be used at synth'],
])('a setting that it cannot follow is refused: %#', async (settings, message) => {
  expect([refusal(() => lookUp(settings)), await calls()]).toEqual([expect.stringContaining(message), []]);
});

describe('a failure names its cause', () => {
  test('throttling', async () => {
    await ec2.can({ action: 'DescribeSubnets', status: 503, code: 'RequestLimitExceeded' });
    expect(refusal(() => lookUp({}))).toContain('RequestLimitExceeded. AWS is throttling or failing; try again later');
  });

  test('a connection that is refused', () => {
    expect(refusal(() => lookUp({}, { AWS_ENDPOINT_URL: 'http://127.0.0.1:1' }))).toMatch(
      /ECONNREFUSED.*Check the network/,
    );
  });

  test('an SSO token that has expired', () => {
    const [HOME, url] = [scratch(), 'https://portal.localhost/start'];
    const AWS_CONFIG_FILE = join(HOME, 'config');
    writeFileSync(
      AWS_CONFIG_FILE,
      `[profile work]\nsso_start_url = ${url}\nsso_region = us-east-2\nsso_account_id = 1\nsso_role_name = a\n`,
    );
    mkdirSync(join(HOME, '.aws/sso/cache'), { recursive: true });
    const cached = join(HOME, '.aws/sso/cache', `${createHash('sha1').update(url).digest('hex')}.json`);
    writeFileSync(cached, JSON.stringify({ accessToken: 'x', expiresAt: '2020-01-01T00:00:00Z' }));
    expect(refusal(() => lookUp({ profile: 'work' }, { HOME, AWS_CONFIG_FILE }))).toMatch(
      /has expired.*Run: aws sso login/,
    );
  });
});

test("a peering with a VPC that another provider has looked up names that VPC's account", () => {
  const stack = newStack();
  const provider = new Provider(stack, 'us-east-2', 'other');
  const props = {
    clusterName: 'other',
    subnetIds: ['subnet-0a'],
    contextFile: scratch('context.json'),
    lockFile: false as const,
  };
  const other = withEnv(ec2.env(), () => ClusterNetwork.fromLookup(stack, 'other', { ...props, provider }));
  newNetwork({ cidr: '10.1.0.0/16' }, stack).network.peerWith(other);
  const { all, config } = emitted(stack);
  const [[name, vpc]] = Object.entries<any>(config.data.aws_vpc);
  expect([all('vpc_peering_connection')[0].peer_owner_id, vpc]).toMatchObject([
    `\${data.aws_vpc.${name}.owner_id}`,
    { id: 'vpc-0abc', provider: 'aws.other' },
  ]);
});
