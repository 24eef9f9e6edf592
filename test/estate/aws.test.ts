import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { App, Stack } from 'aws-cdk-lib';
import { InternalLB } from '../../lib/aws';
import { A, B, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import * as terraform from '../support/terraform';

const TGW = 'tgw-0123456789abcdef0';
const toGateway = (destination = '10.0.0.0/8', more = {}) => ({
  destination,
  kind: 'transit-gateway',
  id: TGW,
  ...more,
});
const WITH_PODS = {
  secondaryCidrs: ['100.64.0.0/16'],
  tiers: ['private', 'pods', 'isolated', 'utility'].map((type) => ({ name: type, type })),
};
let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const synth = (props, name = 'Stack') =>
  emitted(newNetwork({ zones: [A, B], lockFile, ...props }, newStack({ name })).stack);
const having = ({ subnets }, destination) =>
  subnets
    .filter(({ routes }) => routes.some((route) => route.DestinationCidrBlock === destination))
    .map(({ name }) => name)
    .sort();

describe('routes', () => {
  test('reach pod subnets and idle zones, and leave the default route with NAT', () => {
    const out = synth({
      ...WITH_PODS,
      nodeZones: [A],
      routes: [toGateway(), toGateway('192.168.0.0/16', { tiers: ['private', 'isolated'] })],
    });
    const inBoth = (...tiers) => tiers.flatMap((tier) => [`${tier}-${A}`, `${tier}-${B}`]);
    expect(having(out, '10.0.0.0/8')).toEqual(inBoth('pods', 'private'));
    expect(having(out, '192.168.0.0/16')).toEqual(inBoth('isolated', 'pods', 'private'));
    expect(out.natOf(`private-${B}`)).toBe(`utility-${A}`);
    const [attachment] = out.all('EC2::TransitGatewayAttachment');
    expect(out.names(attachment.SubnetIds)).toEqual(inBoth('private'));
    expect(
      out.all('EC2::Route').filter((route) => route.TransitGatewayId && !route.dependsOn.includes(attachment.id)),
    ).toEqual([]);
  });

  test('attach a VPN gateway, under either engine', () => {
    const routes = [
      { destination: '192.168.0.0/16', kind: 'vpn-gateway', id: 'vgw-0abc' },
      { destination: '10.9.0.0/16', kind: 'peering', id: 'pcx-0abc' },
    ];
    const { all, subnet } = synth({ routes });
    expect(all('EC2::VPCGatewayAttachment').map((each) => each.VpnGatewayId)).toContain('vgw-0abc');
    expect(subnet(`private-${A}`).routes).toEqual(
      expect.arrayContaining(
        [{ GatewayId: 'vgw-0abc' }, { VpcPeeringConnectionId: 'pcx-0abc' }].map((each) =>
          expect.objectContaining(each),
        ),
      ),
    );
    const blocks = terraform.emitted(terraform.newNetwork({ routes }).stack);
    expect(blocks.all('route').find((each) => each.gateway_id === 'vgw-0abc').depends_on).toEqual([
      blocks.all('vpn_gateway_attachment')[0].address,
    ]);
  });

  test('are guarded by the lock', () => {
    synth({ routes: [toGateway(), toGateway('192.168.0.0/16')] });
    expect(accepting(() => synth({ routes: [toGateway()] }))).toMatchObject({
      stop: { ids: ['traffic-cut'], losses: [expect.stringContaining('can no longer reach 192.168.0.0/16')] },
      warnings: [],
    });
  });

  test.each([
    [[toGateway('0.0.0.0/0')], 'give that in egress'],
    [[toGateway('10.0.4.0/24')], "inside the VPC's own 10.0.0.0/16"],
    [[toGateway(), toGateway()], 'routes[1].destination 10.0.0.0/8 would be a second route there'],
    [[toGateway(undefined, { id: 'pcx-0abc' })], '"pcx-0abc"'],
    [[toGateway(undefined, { tiers: ['privat'] })], '"privat"'],
    [[toGateway(undefined, { kind: 'tgw' })], '"tgw" is not one of'],
  ])('%j are refused', (routes, message) => {
    expect(refusal(() => synth({ routes }))).toContain(message);
  });
});

describe('a finding', () => {
  test('names the networks of the lock and of the app that overlap on one transit gateway', () => {
    const props = { routes: [toGateway()] };
    expect(synth(props, 'Dev').warnings).toEqual([]);
    expect(synth({ ...props, clusterName: 'prod' }, 'Prod').warning('connected-overlap')).toContain(
      `overlaps Dev/Network (10.0.0.0/16) on transit gateway ${TGW}`,
    );
    const { stack } = newNetwork({ egress: [{ kind: 'transit-gateway', id: TGW }] });
    expect(emitted(newNetwork(props, stack, 'Second').stack).warning('connected-overlap')).toBeDefined();
  });

  test('is not given for pod ranges that are reused and never routed', () => {
    const props = { ...WITH_PODS, routes: [toGateway()] };
    synth(props, 'Dev');
    expect(synth({ ...props, clusterName: 'prod', cidr: '10.1.0.0/16' }, 'Prod').warnings).toEqual([]);
    synth({ clusterName: 'lab', cidr: '100.64.0.0/16', routes: [toGateway()] }, 'Lab');
    expect(synth(props, 'Dev').warning('hidden-range')).toContain(
      'the pod range 100.64.0.0/16 overlaps 100.64.0.0/16, the range of Lab/Network',
    );
  });

  test.each([
    [{ reserved: ['10.0.0.0/17'] }, "the VPC's range 10.0.0.0/16 overlaps 10.0.0.0/17, which is reserved"],
    [{ serviceCidr: '10.100.0.0/16', routes: [toGateway()] }, 'serviceCidr 10.100.0.0/16 overlaps 10.0.0.0/8'],
    [{ podCidr: '192.168.0.0/16', reserved: ['192.168.4.0/24'] }, 'podCidr 192.168.0.0/16 overlaps'],
    [{ routes: [toGateway('172.16.0.0/12')] }, "EKS's Service range 172.20.0.0/16"],
    [{ routes: [toGateway('172.16.0.0/12')], serviceCidr: '192.168.0.0/16' }, undefined],
  ])('says which range %j hides', (props, message) => {
    expect(synth(props).warnings).toEqual(message ? [expect.stringContaining(message)] : []);
  });

  test('is avoided by a new range from a pool, and given for one that is locked', () => {
    const pooled = { cidr: undefined, pool: { cidr: '10.0.0.0/8' } };
    const first = synth({ ...pooled, routes: [toGateway('10.0.0.0/14')] });
    expect([first.all('EC2::VPC')[0].CidrBlock, first.warnings]).toEqual(['10.4.0.0/16', []]);
    const routes = [toGateway('10.0.0.0/14'), toGateway('10.4.0.0/14')];
    expect(synth({ ...pooled, routes }).warning('hidden-range')).toContain('that pool.reserved lacks');
  });
});

describe('peerWith', () => {
  const peered = (env = ENV, second = {}) => {
    const app = new App({ outdir: scratch(), analyticsReporting: false });
    const stackIn = (id, own) => new Stack(app, id, { env: own, crossRegionReferences: true });
    const b = newNetwork(
      { clusterName: 'b', cidr: '10.1.0.0/16', zones: [`${env.region}a`], lockFile, ...second },
      stackIn('B', env),
    );
    const a = newNetwork({ zones: [A], lockFile }, stackIn('A', ENV));
    return { a, b, app };
  };
  const peerRoutes = ({ all }) =>
    all('EC2::Route')
      .filter((route) => route.VpcPeeringConnectionId)
      .map((route) => route.DestinationCidrBlock)
      .sort();

  test('makes routes both ways in one stack, and the lock sees them go', () => {
    const { a, b } = peered();
    a.network.peerWith(b.network);
    const out = emitted(a.stack);
    expect([peerRoutes(out), peerRoutes(emitted(b.stack)), out.warnings]).toEqual([
      ['10.0.0.0/16', '10.1.0.0/16'],
      [],
      [],
    ]);
    expect(out.all('EC2::VPCPeeringConnection')).toHaveLength(1);
    expect(stopOf(() => emitted(peered().a.stack)).message).toContain('the peering with B-Network is deleted');
  });

  test.each([
    ['region', { ...ENV, region: 'eu-west-1' }, { PeerRegion: 'eu-west-1' }],
    ['account', { ...ENV, account: '222222222222' }, { PeerOwnerId: '222222222222', PeerRoleArn: expect.anything() }],
  ])("puts the peer's routes in a stack of its own %s", (_, env, properties) => {
    const { a, b, app } = peered(env);
    a.network.peerWith(b.network);
    const third = app.node.findChild('B-routes-to-A-Network') as Stack;
    expect(emitted(a.stack).all('EC2::VPCPeeringConnection')).toMatchObject([properties]);
    expect([third.environment, peerRoutes(emitted(third)), peerRoutes(emitted(a.stack))]).toEqual([
      b.stack.environment,
      ['10.0.0.0/16'],
      ['10.1.0.0/16'],
    ]);
    expect([third, a.stack].map(({ dependencies }) => dependencies.map(({ node }) => node.id).sort())).toEqual([
      ['A', 'B'],
      ['B'],
    ]);
    if ('PeerRoleArn' in properties) {
      const { RoleName } = emitted(b.stack)
        .all('IAM::Role')
        .find((role) => role.id.includes('Accepter'));
      expect(JSON.stringify(emitted(a.stack).all('EC2::VPCPeeringConnection')[0].PeerRoleArn)).toContain(
        `222222222222:role/${RoleName}`,
      );
    }
  });

  test('under Terraform accepts it in the region and with the provider of the peer', () => {
    const a = terraform.newNetwork({ lockFile });
    new terraform.Provider(a.stack, 'eu-west-1', 'other');
    const b = terraform.newNetwork(
      { lockFile, clusterName: 'b', cidr: '10.1.0.0/16', zones: ['eu-west-1a'], provider: 'other' },
      a.stack,
      'b',
    );
    a.network.peerWith(b.network, { tiers: ['utility'] });
    const { all } = terraform.emitted(a.stack);
    const theirs = { provider: 'aws.other', region: 'eu-west-1' };
    expect(all('vpc_peering_connection')).toMatchObject([
      { peer_region: 'eu-west-1', peer_owner_id: expect.stringContaining('.owner_id') },
    ]);
    expect(all('vpc_peering_connection_accepter')).toMatchObject([{ ...theirs, auto_accept: true }]);
    expect(all('route').filter((route) => route.destination_cidr_block === '10.0.0.0/16')).toMatchObject([theirs]);
    expect(
      all('route')
        .filter((route) => route.destination_cidr_block === '10.1.0.0/16')
        .map(({ address }) => address),
    ).toEqual([A, B].map((zone) => expect.stringContaining(`utility-${zone}`)));
  });

  test('refuses an overlap, a second call, and the network itself', () => {
    const overlapping = peered(ENV, { cidr: '10.0.0.0/17' });
    expect(refusal(() => overlapping.a.network.peerWith(overlapping.b.network))).toContain(
      'its range 10.0.0.0/17 overlaps 10.0.0.0/16',
    );
    const { a, b } = peered();
    a.network.peerWith(b.network);
    expect(refusal(() => b.network.peerWith(a.network))).toContain('are peers already');
    expect(refusal(() => a.network.peerWith(a.network))).toContain('cannot peer with itself');
  });

  test('lets a load balancer admit the peer, if it comes first', () => {
    const { a, b } = peered();
    a.network.peerWith(b.network);
    new InternalLB(b.stack, 'Api', { network: b.network, ports: [443], allowPeers: true });
    expect(
      emitted(b.stack)
        .all('EC2::SecurityGroup')[0]
        .SecurityGroupIngress.map((rule) => rule.CidrIp),
    ).toEqual(['10.1.0.0/16', '10.0.0.0/16']);
    const late = peered();
    new InternalLB(late.b.stack, 'Api', { network: late.b.network, ports: [443], allowPeers: true });
    expect(refusal(() => late.a.network.peerWith(late.b.network))).toContain('call peerWith before you make it');
  });

  test('has a module for each side, which know each other from the lock', () => {
    const write = (name, props = {}) =>
      terraform.writeModule(
        { cloud: 'aws', clusterName: name, pool: { cidr: '10.0.0.0/8' }, zones: [A], lockFile, ...props },
        { file: join(dirname(lockFile), name, 'network.yaml') },
      );
    for (const name of ['dev', 'prod']) mkdirSync(join(dirname(lockFile), name));
    const asking = { peers: { prod: { vpcId: '${var.vpc}' } } };
    expect(write('dev', asking).err).toContain('write that module first');
    write('prod');
    expect(write('dev', asking).config.output.prod_peering_id).toBeDefined();
    const accepting = write('prod', { peers: { dev: { connectionId: '${var.peering}' } } });
    expect(accepting.all('route').filter((route) => route.vpc_peering_connection_id)).toMatchObject([
      { destination_cidr_block: '10.1.0.0/16' },
    ]);
  });
});

test('a load balancer stands behind PrivateLink', () => {
  const endpointService = { allowedPrincipals: ['arn:aws:iam::111122223333:root'] };
  const { stack, network } = newNetwork();
  new InternalLB(stack, 'Api', { network, ports: [443], endpointService });
  expect(
    refusal(() => new InternalLB(stack, 'Web', { network, kind: 'application', ports: [80], endpointService })),
  ).toContain('needs kind "network"');
  const { all } = emitted(stack);
  expect(all('EC2::VPCEndpointService')).toMatchObject([{ AcceptanceRequired: true }]);
  expect(all('EC2::VPCEndpointServicePermissions')[0].AllowedPrincipals).toEqual(endpointService.allowedPrincipals);
  expect(all('ElasticLoadBalancingV2::LoadBalancer')[0].EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic).toBe(
    'off',
  );
});

test('a regional NAT gateway needs no public subnet, and its loss stops the synth', () => {
  const props = { tiers: [{ name: 'private', type: 'private' }], nat: 'regional' };
  const { all, warnings } = synth(props);
  const [gateway] = all('EC2::NatGateway');
  expect([gateway.AvailabilityMode, gateway.SubnetId, gateway.dependsOn, warnings]).toEqual([
    'regional',
    undefined,
    [all('EC2::VPCGatewayAttachment')[0].id],
    [],
  ]);
  expect(all('EC2::Route').map((route) => route.NatGatewayId.Ref)).toEqual([gateway.id, gateway.id]);
  expect(stopOf(() => synth({ ...props, nat: 'none' })).loss('nat-removed')).toMatch(
    /the regional NAT gateway is deleted.*all egress/,
  );
});
