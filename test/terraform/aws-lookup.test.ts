import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { ClusterNetwork, InternalLB, UtilitySubnets } from '../../lib/aws-terraform';
import { A, B } from '../support/aws';
import { useCompute } from '../support/compute';
import { useEc2 } from '../support/ec2';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { emitted, newNetwork, newStack, Provider, writeModule } from '../support/terraform';

const ec2 = useEc2();
const vpcId = 'vpc-0a';
const IDLE = 'kubernetes.io/cluster/no-nodes-in-this-zone';
const subnet = (subnetId, availabilityZone, cidrBlock, tags = {}) => ({
  subnetId,
  vpcId,
  availabilityZone,
  availabilityZoneId: availabilityZone === A ? 'use2-az3' : 'use2-az1',
  cidrBlock,
  tagSet: Object.entries(tags).map(([key, value]) => ({ key, value })),
});
const table = (routeTableId, association, route?) => ({
  routeTableId,
  vpcId,
  associationSet: [association],
  routeSet: route ? [{ destinationCidrBlock: '0.0.0.0/0', ...route }] : [],
});
const range = (cidrBlock, state = 'associated') => ({ cidrBlock, cidrBlockState: { state } });
const ACCOUNT = {
  Vpcs: [
    {
      vpcId,
      cidrBlock: '10.0.0.0/16',
      cidrBlockAssociationSet: [range('10.0.0.0/16'), range('10.1.0.0/16'), range('10.2.0.0/16', 'disassociated')],
    },
    { vpcId: 'vpc-0b', cidrBlock: '10.0.0.0/16' },
  ],
  Subnets: [
    subnet('subnet-a', A, '10.0.0.0/24', { 'kubernetes.io/role/internal-elb': '1', owner: 'secret' }),
    subnet('subnet-b', B, '10.1.0.0/24', { [IDLE]: 'shared' }),
    subnet('subnet-public', A, '10.0.1.0/24'),
    subnet('subnet-closed', A, '10.0.2.0/24'),
    { ...subnet('subnet-other', A, '10.0.0.0/24'), vpcId: 'vpc-0b' },
  ],
  RouteTables: [
    table('rtb-main', { main: true }, { networkInterfaceId: 'eni-firewall' }),
    table('rtb-public', { subnetId: 'subnet-public' }, { gatewayId: 'igw-0a' }),
    table('rtb-closed', { subnetId: 'subnet-closed' }),
  ],
  InternetGateways: [{ internetGatewayId: 'igw-0a', vpcId }],
};

let contextFile;
beforeEach(async () => {
  contextFile = scratch('context.json');
  await ec2.has(ACCOUNT);
});

function lookUp(props = {}, stack = newStack(), env = {}) {
  const all = { clusterName: 'test', subnetIds: ['subnet-a', 'subnet-b'], contextFile, ...props };
  return {
    stack,
    network: withEnv({ ...ec2.env(), ...env }, () =>
      ClusterNetwork.fromLookup(stack, 'network', { lockFile: false, ...all }),
    ),
  };
}

test('the IDs are enough: it sees zones, routes, tags, further ranges and the gateway, on every page', () => {
  const { stack, network } = lookUp();
  new InternalLB(stack, 'api', { network, ports: [443] });
  const { all, warnings } = emitted(stack);
  expect(network).toMatchObject({
    vpcId,
    vpcCidrs: ['10.0.0.0/16', '10.1.0.0/16'],
    internetGatewayId: 'igw-0a',
    subnetIds: { private: { [A]: 'subnet-a', [B]: 'subnet-b' } },
    routeTableIds: { private: { [A]: 'rtb-main' } },
    distinctRouteTableIds: { 'rtb-main': 'rtb-main' },
    subnetCidrsByZone: { [A]: { private: '10.0.0.0/24' } },
    vpcArn: undefined,
    privateSubnetIds: ['subnet-a'],
    multiZoneSubnetIds: ['subnet-a', 'subnet-b'],
  });
  expect([all('lb')[0].subnets, warnings]).toEqual([['subnet-a'], []]);
  expect(readFileSync(contextFile, 'utf8')).not.toMatch(/secret|testing/);
});

test('it asks only for the tags that are missing', () => {
  const message = emitted(lookUp({ subnetIds: ['subnet-a', 'subnet-public'] }).stack).warning('subnet-tags');
  expect(message).toMatch(/these subnets lack.*--resources subnet-public --tags Key=kubernetes.io\/role\/elb/s);
  expect(message).not.toContain('subnet-a');
});

test('a network in zone IDs gets them', () => {
  expect(lookUp({ nodeZones: ['use2-az1'] }).network.privateSubnetIds).toEqual(['subnet-b']);
});

test.each([true, false])(
  'with cdkTags: %s, new subnets keep clear of the others, and route through the gateway that it finds',
  async (cdkTags) => {
    const inVpc = (props = {}) =>
      withEnv(ec2.env(), () => emitted(newNetwork({ vpcId, cidr: undefined, contextFile, cdkTags, ...props }).stack));
    const { all } = inVpc();
    expect(all('subnet').filter(({ cidr_block }) => /^10\.0\.[012]\./.test(cidr_block))).toEqual([]);
    expect([all('vpc'), all('route').flatMap(({ gateway_id }) => gateway_id ?? [])]).toEqual([
      [],
      ['igw-0a', 'igw-0a'],
    ]);
    expect(refusal(() => inVpc({ internetGatewayId: 'igw-0b' }))).toContain('but vpc-0a has igw-0a; remove it');
    expect(refusal(() => inVpc({ secondaryCidrs: ['10.2.0.0/16'] }))).toContain('has 10.0.0.0/16 and 10.1.0.0/16');

    // Once they are applied, a new look-up knows them with no lock.
    const applied = all('subnet').map((each, index) =>
      subnet(`subnet-${index}`, each.availability_zone, each.cidr_block, each.tags),
    );
    await ec2.has({ ...ACCOUNT, Subnets: [...ACCOUNT.Subnets, ...applied] });
    expect(inVpc({ lookups: 'refresh' }).all('subnet')).toEqual(all('subnet'));

    await ec2.has({ ...ACCOUNT, InternetGateways: [] });
    expect(refusal(() => inVpc({ lookups: 'refresh' }))).toContain('vpc-0a has no internet gateway');
  },
);

test('it sees a default route, so it neither guesses nor makes a second', () => {
  const route = (id) => {
    const { stack, network } = lookUp({ subnetIds: [id] });
    new UtilitySubnets(stack, 'edge', { network, routeSubnetIds: [id] });
    return emitted(stack);
  };
  expect(refusal(() => route('subnet-a'))).toContain('rtb-main has a default route already');
  const { all, warning } = route('subnet-closed');
  expect([
    all('route').some(({ route_table_id }) => route_table_id === 'rtb-closed'),
    warning('route-may-exist'),
  ]).toEqual([true, undefined]);
});

test('the command looks up too', () => {
  const { config } = withEnv(ec2.env(), () =>
    writeModule({ cloud: 'aws', clusterName: 'test', subnetIds: ['subnet-a'] }),
  );
  expect(config.output.vpc_id.value).toBe(vpcId);
});

describe('the cache', () => {
  const compute = useCompute();

  test('answers until it lacks a subnet, or is told to refresh', async () => {
    const asks = async (props, env?) => (lookUp(props, undefined, env), (await ec2.log()).length > 0);
    expect(refusal(() => lookUp({ lookups: 'forbid' }))).toContain('has no answer for subnet-a, subnet-b');
    expect([await asks({}), await asks({ subnetIds: ['subnet-public'] }), await asks({ lookups: 'forbid' })]).toEqual([
      true,
      false,
      false,
    ]);
    expect(await asks({}, { CLUSTER_NETWORK_LOOKUPS: 'refresh' })).toBe(true);
    await ec2.has({ ...ACCOUNT, Subnets: [...ACCOUNT.Subnets, subnet('subnet-new', B, '10.0.9.0/24')] });
    expect(await asks({ subnetIds: ['subnet-new'] })).toBe(true);
  });

  test("is shared with GCE, and neither drops the other's answers", async () => {
    await compute.network('shared');
    const onGce = (lookups) =>
      withEnv(compute.env(), () => gce.newNetwork({ existingNetwork: 'shared', contextFile, lookups }));
    onGce('cached');
    lookUp();
    onGce('forbid');
    onGce('refresh');
    expect(lookUp({ lookups: 'forbid' }).network.vpcId).toBe(vpcId);
  });

  test('is refused if an answer is not whole', () => {
    lookUp();
    writeFileSync(contextFile, readFileSync(contextFile, 'utf8').replace('10.0.1.0/24', '10.0.1/24'));
    expect(refusal(lookUp)).toContain('the answer for vpc-0a is not whole');
  });
});

test("the region is the prop's, the provider's, the zones' or the environment's", async () => {
  const regionOf = async (props, stack?) => (
    lookUp({ lookups: 'refresh', ...props }, stack, { AWS_REGION: 'eu-west-1' }),
    (await ec2.log())[0].credential.split('/')[2]
  );
  const stack = newStack();
  const provider = new Provider(stack, 'us-west-2', 'oregon');
  expect([
    await regionOf({ region: 'us-west-1' }),
    await regionOf({ provider }, stack),
    await regionOf({ nodeZones: [A] }),
    await regionOf({}),
  ]).toEqual(['us-west-1', 'us-west-2', 'us-east-2', 'eu-west-1']);
});

test('it repeats a request that is throttled, fails or hangs', async () => {
  await ec2.can(
    { action: 'DescribeVpcs', status: 503, code: 'RequestLimitExceeded', times: 1 },
    { action: 'DescribeSubnets', status: 500, code: 'InternalError', times: 1 },
    { action: 'DescribeRouteTables', hang: true, times: 1 },
  );
  expect(lookUp({ lookupTimeout: 16 }).network.vpcId).toBe(vpcId);
});

test.each([
  [
    { action: 'DescribeInternetGateways', status: 403, code: 'UnauthorizedOperation' },
    {},
    'UnauthorizedOperation. It needs credentials that may call',
  ],
  [{ action: 'DescribeRouteTables', body: {} }, {}, 'the answer has no list of RouteTables'],
  [{ action: 'DescribeRouteTables', body: { routeTableSet: [] } }, {}, 'the answer is partial'],
  [{ action: 'DescribeVpcs', hang: true }, { lookupTimeout: 2 }, 'raise lookupTimeout'],
  [
    {},
    { subnetIds: ['subnet-a', 'subnet-gone'] },
    "'subnet-gone' does not exist. Check the ID, the account and the region",
  ],
  [{}, { subnetIds: ['subnet-a', 'subnet-other'] }, 'subnet-a is in vpc-0a, but subnet-other is in vpc-0b'],
])('%#: a denied or partial answer stops the synth, and is not cached', async (answer, props, message) => {
  await ec2.can(answer);
  expect([refusal(() => lookUp(props)), existsSync(contextFile)]).toEqual([expect.stringContaining(message), false]);
});
