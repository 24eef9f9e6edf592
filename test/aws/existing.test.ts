import { existsSync } from 'node:fs';
import { aws_ec2 as ec2, aws_eks_v2 as eks, aws_rds as rds, Fn } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, ENV, newStack, ZONES } from '../support/aws';
import { deployed, type FakeSubnet, synthIn, VPC } from '../support/aws-account';
import { refusal, scratch } from '../support/scratch';

const NINE: FakeSubnet[] = ['Private', 'Public', 'Isolated'].flatMap((kind, row) =>
  ZONES.map((zone, column) => ({
    id: `subnet-${kind.toLowerCase()}-${zone.at(-1)}`,
    zone,
    kind,
    cidr: `10.0.${row * 3 + column}.0/24`,
  })),
);
const IDS = NINE.map(({ id }) => id);
const lookUp =
  (props: any = {}) =>
  (stack) =>
    ClusterNetwork.fromLookup(stack, 'Network', { clusterName: 'test', subnetIds: IDS, lockFile: false, ...props });
const withLB =
  (build, props = {}) =>
  (stack) => {
    const network = build(stack);
    new InternalLB(stack, 'Api', { network, ports: [6443], ...props });
    return network;
  };
const lbSubnets = (out) => out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets;

describe('fromLookup', () => {
  test('the IDs are enough, and the network has exactly those subnets', () => {
    const out = synthIn(
      [...NINE, { id: 'subnet-new', zone: A, kind: 'Private', cidr: '10.0.9.0/24' }],
      withLB(lookUp()),
    );
    const { vpc, layout } = out.built;
    expect(
      vpc.privateSubnets.map((subnet) => [
        subnet.subnetId,
        subnet.availabilityZone,
        subnet.ipv4CidrBlock,
        subnet.routeTable.routeTableId,
      ]),
    ).toEqual(NINE.slice(0, 3).map(({ id, zone, cidr }) => [id, zone, cidr, `rtb-${id}`]));
    expect(layout.subnets.map(({ type }) => type)).toEqual(
      ['private', 'utility', 'isolated'].flatMap((type) => [type, type, type]),
    );
    expect(layout.held).toEqual([{ cidr: '10.0.9.0/24', kind: 'taken', reason: 'taken by subnet-new' }]);
    expect([vpc.vpcId, vpc.vpcCidrBlock]).toEqual([VPC, '10.0.0.0/16']);
    expect(lbSubnets(out)).toEqual(IDS.slice(0, 3));
    expect(out.all('EC2::Subnet')).toEqual([]);
  });

  test('vpcId saves a round', () => {
    expect([synthIn(NINE, lookUp()).rounds, synthIn(NINE, lookUp({ vpcId: VPC })).rounds]).toEqual([3, 2]);
  });

  test('the cache keys are frozen', () => {
    const keys = (props) => {
      const stack = newStack({ env: ENV });
      lookUp({ subnetIds: ['subnet-1'], ...props })(stack);
      return emitted(stack).missing.map(({ key }) => key);
    };
    expect([...keys({}), ...keys({ vpcId: VPC })]).toEqual([
      'cc-api-provider:account=111111111111:exactIdentifier=subnet-1:propertiesToReturn.0=VpcId:region=us-east-2:typeName=AWS$:$:EC2$:$:Subnet',
      'vpc-provider:account=111111111111:filter.vpc-id=vpc-0abc:region=us-east-2:returnAsymmetricSubnets=true',
    ]);
  });

  test('uneven zones are fine, and public subnets that miss the nodes are reported', () => {
    const out = synthIn(
      NINE,
      withLB(lookUp({ subnetIds: ['subnet-private-a', 'subnet-private-b', 'subnet-public-c'] })),
    );
    expect(lbSubnets(out)).toEqual(['subnet-private-a', 'subnet-private-b']);
    expect(out.warning('nodes-without-load-balancer')).toContain(`${A} and ${B}`);
    expect(out.warning('load-balancer-zone-without-nodes')).toContain(C);
  });

  test('a stated role wins over the routes', () => {
    const subnets = { 'subnet-isolated-a': { type: 'private' }, 'subnet-private-a': { type: 'pods' } };
    expect(lbSubnets(synthIn(NINE, withLB(lookUp({ subnets, nodeZones: [A] }))))).toEqual(['subnet-isolated-a']);
  });

  test('public subnets alone hold the nodes', () => {
    expect(lbSubnets(synthIn(NINE, withLB(lookUp({ subnetIds: IDS.slice(3, 5) }))))).toEqual(IDS.slice(3, 5));
  });

  test('zones may be given by ID', () => {
    const out = synthIn(NINE, withLB(lookUp({ nodeZones: ['use2-az1'] })));
    expect(lbSubnets(out)).toEqual(['subnet-private-b']);
    expect(out.built.vpc.selectSubnets().availabilityZones).toEqual([B]);
  });

  test.each([
    [{ subnets: { [IDS[0]]: { zone: B } } }, `subnets.${IDS[0]}.zone is "${B}", but AWS says "${A}"`],
    [
      { subnets: { [IDS[0]]: { cidr: '10.0.5.0/24' } } },
      'subnets.subnet-private-a.cidr is "10.0.5.0/24", but AWS says "10.0.0.0/24"',
    ],
    [{ subnetIds: ['subnet-nope'], vpcId: VPC }, 'subnetIds[0] "subnet-nope" is not in vpc-0abc'],
    [{ subnetIds: [IDS[0], 'subnet-far'] }, `${IDS[0]} is in vpc-0abc, but subnet-far is in vpc-far`],
    [{ subnetIds: [Fn.importValue('Subnet')] }, 'cannot be looked up. Pass the literal ID'],
    [{ subnetIds: Fn.split(',', Fn.importValue('Subnets')) }, 'cannot be looked up'],
    [{ subnetIds: [IDS[0], IDS[0]] }, 'twice'],
    [{ nodeZones: ['us-east-2z'] }, 'nodeZones[0] "us-east-2z" is not one of'],
  ])('%#: refuses what AWS contradicts or cannot answer', (props, message) => {
    const far = { id: 'subnet-far', zone: A, kind: 'Private', cidr: '10.0.0.0/24', vpc: 'vpc-far' };
    expect(refusal(() => synthIn([...NINE, far], lookUp(props)))).toContain(message);
  });

  test('an unknown ID is an error, and so is a stack with no environment', () => {
    expect(synthIn(NINE, lookUp({ subnetIds: ['subnet-nope'] })).errors).toEqual([
      expect.stringContaining('subnet-nope'),
    ]);
    expect(refusal(() => lookUp()(newStack()))).toContain('stack "Stack" has no account or region');
  });

  test('warns of tags and idle zones, with commands and an annotation', () => {
    const out = synthIn(NINE, lookUp({ nodeZones: [A, B] }));
    expect(out.warning('idle-zones-visible')).toContain(
      'aws ec2 create-tags --resources subnet-private-c subnet-public-c subnet-isolated-c ' +
        '--tags Key=kubernetes.io/cluster/no-nodes-in-this-zone,Value=shared',
    );
    expect(out.warning('idle-zones-visible')).toContain('aws-load-balancer-subnets: subnet-private-a,subnet-private-b');
    expect(out.warning('subnet-tags')).toContain(
      '--resources subnet-public-a subnet-public-b --tags Key=kubernetes.io/role/elb,Value=1',
    );
    expect(synthIn(NINE, lookUp({ waivers: { 'subnet-tags': 'They are tagged.' } })).warnings).toEqual([]);
  });
});

test.each([
  ['fromLookup', lookUp({ nodeZones: [A] })],
  [
    'vpcId',
    (stack, lockFile) =>
      new ClusterNetwork(stack, 'Network', {
        lockFile: false,
        clusterName: 'test',
        vpcId: VPC,
        zones: [A, B],
        nodeZones: [A],
        cidr: '172.31.0.0/20',
        internetGatewayId: 'igw-1',
        lockFile,
      }),
  ],
])('the first pass of %s throws nowhere, and writes no lock', (mode, build) => {
  const stack = newStack({ env: ENV });
  const lockFile = scratch('lock.json');
  const network = build(stack, lockFile);
  const { vpc } = network;
  const utility =
    mode === 'vpcId'
      ? network.utilitySubnets!
      : new UtilitySubnets(stack, 'Utility', { network, internetGatewayId: 'igw-1', lockFile });
  new eks.Cluster(stack, 'Eks', { version: eks.KubernetesVersion.V1_34, vpc });
  new rds.DatabaseInstance(stack, 'Db', {
    engine: rds.DatabaseInstanceEngine.POSTGRES,
    vpc,
    vpcSubnets: network.multiZoneSubnets,
  });
  new ec2.BastionHostLinux(stack, 'Bastion', { vpc, subnetSelection: { subnets: utility.subnets } });
  new InternalLB(stack, 'Web', { network, kind: 'application', ports: [80] });
  new InternalLB(stack, 'Api', { network, ports: [443], addresses: { [A]: '172.31.0.9' } });
  const out = emitted(stack);
  expect(vpc.selectSubnets().isPendingLookup).toBe(true);
  expect(out.missing).not.toEqual([]);
  expect([out.errors, out.warnings, existsSync(lockFile)]).toEqual([[], [], false]);
});

describe('new subnets in a VPC that exists', () => {
  const DEFAULT_VPC: FakeSubnet[] = ZONES.map((zone, index) => ({
    id: `subnet-${index}`,
    zone,
    kind: 'Public',
    cidr: `172.31.${index * 16}.0/20`,
  }));
  const inVpc =
    (props: any = {}, id = 'Network') =>
    (stack) =>
      new ClusterNetwork(stack, id, {
        lockFile: false,
        clusterName: 'test',
        vpcId: VPC,
        zones: [A, B],
        internetGatewayId: 'igw-1',
        ...props,
      });
  const run = (build, more: FakeSubnet[] = [], name?) =>
    synthIn([...DEFAULT_VPC, ...more], build, { cidr: '172.31.0.0/16', name });

  test('take at most /20 and /24 of the free space, route through the given gateway, and carry the cluster tag', () => {
    const out = run(inVpc());
    expect(out.cidrs).toEqual({
      [`private-${A}`]: '172.31.48.0/20',
      [`private-${B}`]: '172.31.64.0/20',
      [`utility-${A}`]: '172.31.96.0/24',
      [`utility-${B}`]: '172.31.97.0/24',
    });
    expect(out.subnet(`utility-${A}`)).toMatchObject({
      VpcId: VPC,
      routes: [{ GatewayId: 'igw-1' }],
      tags: { 'kubernetes.io/cluster/test': 'shared' },
    });
    expect([...out.all('EC2::VPC'), ...out.all('EC2::InternetGateway')]).toEqual([]);
    expect(out.warning('idle-zones-visible')).toContain('--resources subnet-2 ');
  });

  test('stay inside cidr', () => {
    expect(run(inVpc({ cidr: '172.31.239.0/24' })).cidrs[`private-${B}`]).toBe('172.31.239.64/26');
    expect(run(inVpc({ cidr: '100.64.0.0/24', secondaryCidrs: ['100.64.0.0/16'] })).cidrs[`private-${A}`]).toBe(
      '100.64.0.0/26',
    );
  });

  test('may leave through a NAT gateway that exists', () => {
    const out = run(
      inVpc({
        tiers: [{ name: 'private', type: 'private' }],
        internetGatewayId: undefined,
        egress: [{ kind: 'nat-gateway', id: 'nat-1' }],
      }),
    );
    expect(out.subnet(`private-${B}`).routes).toMatchObject([{ NatGatewayId: 'nat-1' }]);
  });

  test.each([
    [
      { internetGatewayId: undefined },
      'internetGatewayId is missing: public subnet utility-us-east-2a routes through it',
    ],
    [{ cidr: '10.0.0.0/20' }, 'cidr 10.0.0.0/20 is outside vpc-0abc, which has 172.31.0.0/16'],
    [{ cidr: '172.31.0.0/24' }, 'lies inside 172.31.0.0/20, which is taken by subnet-0'],
    [{ ipv6: true }, "which of the VPC's /64s are free, and no look-up tells that"],
  ])('refuse %j', (props, message) => {
    expect(refusal(() => run(inVpc(props)))).toContain(message);
  });

  test.each([
    ['without a lock', () => ({})],
    ['with a lock', () => ({ lockFile: scratch('lock.json') })],
    ['by zone ID', () => ({ zones: ['use2-az1', 'use2-az2'] })],
  ])('do not move once they are deployed and looked up, %s', (_, makeProps) => {
    const props = makeProps();
    const first = run(inVpc(props));
    const newcomer = { id: 'subnet-late', zone: A, kind: 'Private', cidr: '172.31.80.0/20' };
    expect(run(inVpc(props), [...deployed(first), newcomer]).resources).toEqual(first.resources);
    expect(run(inVpc({ ...props, clusterName: 'renamed' }), deployed(first)).cidrs).toEqual(first.cidrs);
  });

  test('a live subnet is not resized', () => {
    const tiers = [
      { name: 'private', type: 'private', prefixLength: 22 },
      { name: 'utility', type: 'utility' },
    ];
    expect(refusal(() => run(inVpc({ tiers }), deployed(run(inVpc()))))).toContain(
      `private-${A} (172.31.48.0/20): its size changes to /22`,
    );
  });

  test("another cluster's subnets are not ours, whether deployed or in the same app", () => {
    const other = run(inVpc({ clusterName: 'other' }), [], 'Other');
    const ours = run(inVpc(), deployed(other));
    expect(ours.cidrs[`private-${A}`]).toBe('172.31.80.0/20');
    const both = run((stack) => [inVpc()(stack), inVpc({ clusterName: 'other' }, 'Other')(stack)]);
    expect(new Set(both.subnets.map(({ cidr }) => cidr)).size).toBe(8);
  });
});

describe('UtilitySubnets beside looked-up subnets', () => {
  const subnetIds = ['subnet-private-a', 'subnet-isolated-a', 'subnet-isolated-b'];
  const add =
    (props = {}) =>
    (stack) =>
      new UtilitySubnets(stack, 'Utility', {
        network: lookUp({ subnetIds, subnets: { 'subnet-isolated-b': { type: 'private' } } })(stack),
        internetGatewayId: 'igw-1',
        ...props,
      });

  test('take free space, and leave route tables alone', () => {
    const out = synthIn(NINE, add());
    expect(out.cidrs).toEqual({ [`utility-${A}`]: '10.0.9.0/24', [`utility-${B}`]: '10.0.10.0/24' });
    expect(out.built.subnets).toHaveLength(2);
    expect(out.all('EC2::Route').map(({ GatewayId }) => GatewayId)).toEqual(['igw-1', 'igw-1']);
    expect(out.all('EC2::NatGateway')).toEqual([]);
  });

  test('route the tables that they are asked to, and still do once the look-up sees those routes', () => {
    const build = add({ routeSubnetIds: ['subnet-isolated-b'] });
    const first = synthIn(NINE, build);
    expect(first.all('EC2::Route').filter((route) => route.NatGatewayId)).toMatchObject([
      { RouteTableId: 'rtb-subnet-isolated-b' },
    ]);
    const routed = NINE.map((subnet) => (subnet.id === 'subnet-isolated-b' ? { ...subnet, kind: 'Private' } : subnet));
    expect(synthIn([...routed, ...deployed(first)], build).resources).toEqual(first.resources);
    expect(refusal(() => synthIn(NINE, add({ routeSubnetIds: ['subnet-private-a'] })))).toContain(
      'has a default route already',
    );
  });
});
