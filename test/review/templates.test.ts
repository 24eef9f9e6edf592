// Changes to templates that people write by hand. Each harmful one has a twin that is harmless.
import {
  acl,
  attachment,
  gatewayEndpoint,
  interfaceEndpoint,
  route,
  routed,
  table,
  uses,
  viaTransit,
  VpcId,
} from '../support/routed';
import { eks, ref, resource, subnet } from '../support/templates';
import { expectSaid, reviewed } from './support';

const OFFICE = { Attachment: attachment(['B', 'C']), Office: viaTransit('192.168.0.0/16') };
const OPEN = ['out 100 allow 0.0.0.0/0', 'in 100 allow 10.0.0.0/16'];
const REPLIES = 'in 200 allow 0.0.0.0/0 1024-65535';
const nodes = (subnets, more = {}) => ({
  Nodes: resource('EKS::Nodegroup', { ClusterName: 'shop', Subnets: [...subnets].map(ref), ...more }),
});
const balancer = (Type, subnets) => ({
  Lb: resource('ElasticLoadBalancingV2::LoadBalancer', { Type, Scheme: 'internal', Subnets: [...subnets].map(ref) }),
});
const database = (subnets, more = {}) => ({
  Group: resource('RDS::DBSubnetGroup', { SubnetIds: [...subnets].map(ref) }),
  Db: resource('RDS::DBInstance', { DBSubnetGroupName: ref('Group'), ...more }),
});
const group = (CidrIp, port = 22) => ({
  Group: resource('EC2::SecurityGroup', {
    VpcId,
    SecurityGroupIngress: [{ IpProtocol: 'tcp', FromPort: port, ToPort: port, CidrIp }],
  }),
});
const lambda = (subnets) => ({ Fn: resource('Lambda::Function', { VpcConfig: { SubnetIds: [...subnets].map(ref) } }) });
const VM = resource('EC2::Instance', { SubnetId: ref('B') });
const inGroup = (name) => resource('EC2::Instance', { SubnetId: ref('A'), SecurityGroupIds: [ref(name)] });
const PORT: any = { 'Fn::ImportValue': 'port' };
const api = (access) => ({
  Eks: resource('EKS::Cluster', { ResourcesVpcConfig: { SubnetIds: [ref('B'), ref('C')], ...access } }),
});
const mount = (name) => resource('EFS::MountTarget', { FileSystemId: 'fs-1', SubnetId: ref(name) });
const cache = (subnets) => ({
  Group: resource('ElastiCache::SubnetGroup', { SubnetIds: [...subnets].map(ref) }),
  Cache: resource('ElastiCache::ReplicationGroup', { CacheSubnetGroupName: ref('Group') }),
});
const NO_D = { D: undefined, UseD: undefined };
const E = { E: subnet('10.0.4.0/24', 'b') };
const PEER = {
  Peer: resource('EC2::VPCPeeringConnection', { VpcId, PeerVpcId: 'vpc-2' }),
  There: route('Private', '10.1.0.0/16', { VpcPeeringConnectionId: ref('Peer') }),
};
const retained = (definition) => ({ ...definition, DeletionPolicy: 'Retain' });
const { Resources: BASE } = routed();

// Each row has the resources before, a harmful edit, what is said of it, and a harmless edit.
// prettier-ignore
const CASES: [string, object, object, string[], object][] = [
  ['the public route under a NAT gateway goes', nodes('BC'), { Out: undefined },
    ['warning traffic-cut: A can no longer reach the internet. The same goes for B and C. That affects Nodes. This is because Nat has no way to an internet gateway. The deploy deletes Out'],
    { Out: undefined, Low: route('Public', '0.0.0.0/1', { GatewayId: ref('Gateway') }), High: route('Public', '128.0.0.0/1', { GatewayId: ref('Gateway') }) }],
  ['the internet gateway is detached', {}, { Attached: undefined, Out: route('Public', '0.0.0.0/0', { GatewayId: ref('Gateway') }) },
    ['error still-in-use: Attached cannot be taken off its VPC, which AWS refuses while that has the public address of Nat', 'warning traffic-cut: A can no longer reach the internet. The same goes for B and C…The deploy deletes Attached'], { Gateway: resource('EC2::InternetGateway', { Tags: [{ Key: 'a', Value: 'b' }] }) }],
  ['a subnet falls back to the main table', {}, { UseC: undefined }, ['warning traffic-cut: C can no longer reach the internet. The deploy deletes UseC'], { UseD: undefined }],
  ['an isolated subnet gets a route to the internet gateway', {}, { Leak: route('Isolated', '0.0.0.0/0', { GatewayId: ref('Gateway') }) },
    ['warning traffic-opened: D becomes public…The deploy adds Leak'], { Leak: route('Isolated', '0.0.0.0/0', { NatGatewayId: ref('Nat') }) }],
  ['an address is replaced', {}, { Address: undefined, Other: BASE.Address, Nat: resource('EC2::NatGateway', { SubnetId: ref('A'), AllocationId: { 'Fn::GetAtt': 'Other.AllocationId' } }) },
    ['warning nat-removed: Nat is replaced for its new AllocationId…B reaches the internet from another address: Other in place of Address. The same goes for C'],
    { Second: table(), UseC: uses('C', 'Second'), Again: route('Second', '0.0.0.0/0', { NatGatewayId: ref('Nat') }) }],
  ['a route goes, and only the NAT gateway is wider', { ...OFFICE, Wide: viaTransit('172.16.0.0/12'), Lab: viaTransit('172.20.0.0/16') }, { Office: undefined },
    ['warning traffic-cut: B can no longer reach 192.168.0.0/16. The same goes for C. The deploy deletes Office'], { Lab: undefined }],
  ['a route to a prefix list goes', { Attachment: OFFICE.Attachment, List: viaTransit('pl-1') }, { List: undefined }, ['warning traffic-cut: B can no longer reach pl-1'], { More: viaTransit('pl-2') }],
  ['an attachment loses a zone that routes to it', { ...OFFICE, Attachment: attachment(['A', 'B', 'C']) }, { Attachment: attachment(['A', 'B']) },
    ['warning traffic-cut: C can no longer reach 192.168.0.0/16. This is because Attachment has no subnet in us-east-2c. The deploy changes Attachment'], { Attachment: attachment(['B', 'C']) }],
  ['a route moves to another gateway', OFFICE, { Office: viaTransit('192.168.0.0/16', 'tgw-2') },
    ['warning traffic-cut: B now reaches 192.168.0.0/16 by a route that takes that traffic from tgw-1 to tgw-2, so its open connections are cut'], { Lab: viaTransit('172.16.0.0/16', 'tgw-2') }],
  ['a peering goes', PEER, { Peer: undefined, There: undefined }, ['warning resource-removed: Peer is deleted, so the two networks no longer reach each other. B can no longer reach 10.1.0.0/16. The same goes for C. The deploy deletes There'],
    { There: route('Private', '10.0.0.0/8', { VpcPeeringConnectionId: ref('Peer') }) }],
  ['an endpoint leaves a table', { S3: gatewayEndpoint('s3', 'Private', 'Isolated') }, { S3: gatewayEndpoint('s3', 'Private') },
    ['warning traffic-cut: D can no longer reach the s3 endpoint. The deploy changes S3'], { S3: gatewayEndpoint('s3', 'Private', 'Isolated', 'Public') }],
  ['an endpoint loses its private DNS', { Sts: interfaceEndpoint('sts') }, { Sts: interfaceEndpoint('sts', { PrivateDnsEnabled: false }) },
    ['warning traffic-cut: A can no longer reach the private DNS name of the sts endpoint (that traffic goes over the internet instead). The same goes for B and C. D can no longer reach the private DNS name of the sts endpoint. Sts loses its private DNS'], { Sts: interfaceEndpoint('sts', { SubnetIds: [ref('B'), ref('C')] }) }],
  ['an ACL starts to drop replies', acl(['B'], ...OPEN, REPLIES), { Rulein200: undefined },
    ['warning traffic-cut: B can no longer reach the internet. This is because Acl drops the replies, which come to ports 32768-60999. The deploy deletes Rulein200'],
    acl(['B'], 'in 50 deny 198.51.100.7/32', ...OPEN, 'in 200 allow 0.0.0.0/0 32768-65535')],
  ["the ACL of a NAT gateway's subnet drops its replies", acl(['A'], ...OPEN, REPLIES), acl(['A'], ...OPEN, 'in 200 allow 0.0.0.0/0 32768-65535'),
    ['warning traffic-cut: B can no longer reach the internet. The same goes for C. This is because Acl drops the replies, which come to ports 1024-65535'], acl(['A'], ...OPEN, REPLIES, 'out 90 allow 10.0.0.0/16')],
  ['an ACL comes between two subnets', acl(['D'], OPEN[0], 'in 1 allow 10.0.1.0/24 5432', 'in 2 allow 10.0.2.0/24 5432'), { Rulein2: undefined },
    ['warning traffic-cut: D can no longer be reached from C. The deploy deletes Rulein2'], acl(['D'], OPEN[0], 'in 1 allow 10.0.2.0/24 5432', 'in 2 allow 10.0.1.0/24 5432')],
  ['an ACL lets another subnet in', acl(['D'], OPEN[0], 'in 1 allow 10.0.1.0/24 5432'), acl(['D'], OPEN[0], 'in 1 allow 10.0.0.0/23 5432'),
    ['warning traffic-opened: D can now be reached from A on port 5432'], acl(['D'], OPEN[0], 'in 1 allow 10.0.1.0/24 5432', 'in 2 deny 10.0.0.0/23 5432')],
  ['an ACL opens a port of a public subnet', acl(['A'], ...OPEN, REPLIES), acl(['A'], ...OPEN, REPLIES, 'in 1 allow 0.0.0.0/0 22'),
    ['warning traffic-opened: A can now be reached from the internet on port 22'], acl(['A'], ...OPEN, REPLIES, 'in 1 allow 192.168.0.0/16 22')],
  ['a security group opens', group('10.0.0.0/8'), group('0.0.0.0/0'), ['warning traffic-opened: Group now lets the whole internet in on TCP port 22'], group('10.0.0.0/7')],
  ["a node group's subnets change", nodes('BC'), { ...nodes('BCE'), ...E, UseE: uses('E', 'Private') }, ['warning consumer-replaced: Nodes is replaced for its new Subnets, and so is every node in it'], nodes('BC', { ScalingConfig: { MaxSize: 9 } })],
  ["a cluster's zones change", { Eks: eks('BC') }, { Eks: eks('BCD') },
    ['error eks-zones-changed: Eks would go from us-east-2b and us-east-2c to us-east-2a, us-east-2b and us-east-2c, and EKS refuses'], { ...E, Eks: eks('EC') }],
  ['a network load balancer swaps a subnet within a zone', balancer('network', 'BC'), { ...E, ...balancer('network', 'EC') },
    ['error load-balancer-changed: Lb would get another subnet in us-east-2b'], balancer('network', 'BCD')],
  ['a load balancer changes its type', balancer('network', 'BC'), balancer('application', 'BC'), ['warning load-balancer-changed: Lb is replaced for its new Type, so its DNS name and its addresses stop working'], {}],
  ['a subnet gets a range that overlaps its old one', {}, { D: subnet('10.0.3.0/25', 'a') },
    ['error would-replace: D cannot get the range 10.0.3.0/25, which is still held by the one that it replaces. This is because CloudFormation makes new resources before it deletes old ones', 'warning subnet-removed: D (10.0.3.0/24) is replaced for its new CidrBlock'],
    { D: subnet('10.0.3.0/24', 'a', { Tags: [{ Key: 'team', Value: 'data' }] }) }],
  ['a route gets a new logical ID', {}, { ViaNat: undefined, Renamed: BASE.ViaNat },
    ['error would-replace: Renamed cannot get the route to 0.0.0.0/0 in Private, which is still held by ViaNat…If it has only moved or has a new name, keep its old stack and logical ID'],
    { Private: undefined, Second: table(), UseB: uses('B', 'Second'), UseC: uses('C', 'Second'), ViaNat: undefined, Renamed: route('Second', '0.0.0.0/0', { NatGatewayId: ref('Nat') }) }],
  ['a NAT gateway moves with its address', { E: subnet('10.0.4.0/24', 'b'), UseE: uses('E', 'Public') }, { Nat: resource('EC2::NatGateway', { ...BASE.Nat.Properties, SubnetId: ref('E') }) },
    ['error would-replace: Nat cannot get the address Address, which is still held by the one that it replaces', 'warning nat-removed: Nat is replaced for its new SubnetId'], {}],
  ['a named resource is replaced', nodes('BC', { NodegroupName: 'main' }), nodes('B', { NodegroupName: 'main' }),
    ['error would-replace: Nodes cannot get the name "main", which is still held by the one that it replaces', 'warning consumer-replaced: Nodes is replaced', 'warning idle-zones-visible: C'], {}],
  ['a retained subnet keeps its range', { D: retained(BASE.D) }, { ...NO_D, E: subnet('10.0.3.0/24', 'a') },
    ['error would-replace: E cannot get the range 10.0.3.0/24, which is still held by D. This is because the old resource is retained'], NO_D],
  ['a subnet goes from under a function', lambda('BD'), { ...NO_D, ...lambda('B') }, ['warning subnet-removed: D (10.0.3.0/24) is deleted. Fn has to move out of D'], lambda('B')],
  ['a subnet goes from under a retained instance', { Vm: retained(resource('EC2::Instance', { SubnetId: ref('D') })) }, { ...NO_D, Vm: undefined },
    ['error still-in-use: Vm is still in D as the deploy deletes it', 'warning subnet-removed: D'], { Vm: undefined }],
  ["a database's own subnet leaves its group", database('BCD', { AvailabilityZone: 'us-east-2a' }), database('BC', { AvailabilityZone: 'us-east-2a' }),
    ['error still-in-use: Db is a database that stays in D'], database('BD', { AvailabilityZone: 'us-east-2a' })],
  ['a database gets a new logical ID', database('BC'), { Db: undefined, Main: database('BC').Db },
    ['warning consumer-replaced: Db is deleted, and its data is not carried over. If it has only moved or has a new name'], database('BC', { DBInstanceClass: 'db.t3.large' })],
  ['an instance gets a new logical ID', { Vm: VM }, { Vm: undefined, Box: VM }, ['warning consumer-replaced: Vm is deleted, and whatever is on it is lost'], { Vm: undefined }],
  ["an instance's address goes", { Vm: VM, Ip: resource('EC2::EIP', { InstanceId: ref('Vm') }) }, { Ip: undefined }, ['warning address-changed: Ip is deleted, so Vm loses its public address'], { Ip: undefined, Vm: undefined }],
  ['a function moves to an isolated subnet', { ...OFFICE, ...lambda('B') }, lambda('BD'), ['warning traffic-cut: Fn moves into D, where it can no longer reach the internet and 192.168.0.0/16'], lambda('C')],
  ['a function moves to a public subnet', lambda('B'), lambda('A'), ['warning traffic-cut: Fn moves into A, where it can no longer reach the internet'], { Fn: undefined }],
  ['an instance gets a new group that is open', { ...group('10.0.0.0/8'), Vm: inGroup('Group') }, { Open: group('0.0.0.0/0').Group, Vm: inGroup('Open') },
    ['warning traffic-opened: Vm now lets the whole internet in on TCP port 22'], { Open: group('0.0.0.0/0').Group, Other: inGroup('Open') }],
  ['a group opens a port that is not known yet', group('10.0.0.0/8', PORT), group('0.0.0.0/0', PORT), ['warning traffic-opened: Group now lets the whole internet in on a port that is known only at the deploy'], group('10.0.0.0/7', PORT)],
  ["a cluster's API becomes public", api({ EndpointPublicAccess: false }), api({}), ['warning traffic-opened: Eks now lets the whole internet reach its API'], api({ PublicAccessCidrs: ['203.0.113.0/24'] })],
  ['a further range hides a peer', PEER, { More: resource('EC2::VPCCidrBlock', { VpcId, CidrBlock: '10.1.0.0/16' }) },
    ['warning traffic-cut: B can no longer reach 10.1.0.0/16…those addresses become a range of its own VPC'], { More: resource('EC2::VPCCidrBlock', { VpcId, CidrBlock: '10.2.0.0/16' }) }],
  ['the internet gateway gets a new logical ID', {}, { Gateway: undefined, Igw: BASE.Gateway, Attached: resource('EC2::VPCGatewayAttachment', { VpcId, InternetGatewayId: ref('Igw') }), Out: route('Public', '0.0.0.0/0', { GatewayId: ref('Igw') }) },
    ['error still-in-use: Attached cannot be taken off its VPC'], {}],
  ['a mount target gets a new logical ID', { Mount: mount('B') }, { Mount: undefined, Again: mount('B') }, ["error would-replace: Again cannot get its file system's place in us-east-2b"], { Again: mount('C') }],
  ['a cache loses every subnet of its group', cache('B'), cache('C'), ['error still-in-use: Cache is a cache that stays in B'], cache('BC')],
  ['a resource changes its type', {}, { Isolated: resource('EC2::NetworkAcl', { VpcId }), UseD: undefined }, ['error update-refused: Isolated changes its type from AWS::EC2::RouteTable'], {}],
  ['a fault of check comes in, beside one that was there', { E: subnet('10.0.0.0/25', 'a') }, { F: subnet('10.0.1.0/25', 'b') }, ['error overlap: F has the range 10.0.1.0/25, which overlaps'], { F: subnet('10.0.9.0/25', 'b') }],
];

test.each(CASES)('%s', (_, before, harmful, said, harmless) => {
  expectSaid(reviewed([routed(before), routed({ ...before, ...harmful })]), ...said);
  expectSaid(reviewed([routed(before), routed({ ...before, ...harmless })]));
  expect(reviewed([routed(before), routed(before)])).toMatchObject({ changes: [], findings: [], unchecked: [] });
});

test('two causes give two findings', () => {
  const before = { ...OFFICE, S3: gatewayEndpoint('s3', 'Private') };
  const { findings } = reviewed([routed(before), routed({ ...before, Office: undefined, S3: undefined })]);
  expect(findings.map(({ message }) => /reach (.*?)\. /.exec(message)![1])).toEqual([
    'the s3 endpoint (that traffic goes over the internet instead)',
    '192.168.0.0/16',
  ]);
});

test('the two deploys that a clash advises are each free of errors', () => {
  const [first, last] = [routed(NO_D), routed({ D: subnet('10.0.3.0/25', 'a') })];
  expect([reviewed([routed(), first]).status, reviewed([first, last]).status]).toEqual([0, 0]);
});

describe('what cannot be told is no finding, and is counted', () => {
  const imported = (name) => ({ 'Fn::ImportValue': name });
  const elsewhere = resource('EC2::Route', {
    RouteTableId: 'rtb-1',
    DestinationCidrBlock: '10.9.0.0/16',
    TransitGatewayId: 'tgw-1',
  });
  const transitRoute = resource('EC2::TransitGatewayRoute', { DestinationCidrBlock: '10.9.0.0/16' });
  // prettier-ignore
  test.each([
    ['a range that is imported from elsewhere', { D: subnet(imported('one'), 'a') }, { D: subnet(imported('two'), 'a') }, 'subnet-removed D'],
    ['a zone that was known by its place', { D: subnet('10.0.3.0/24', { 'Fn::Select': [0, { 'Fn::GetAZs': '' }] }) }, { D: BASE.D }, 'subnet-removed D'],
    ['a gateway that is written in another way', OFFICE, { Office: viaTransit('192.168.0.0/16', imported('hub') as any) }, 'traffic-cut Office'],
    ["a route in another stack's table", { Far: elsewhere }, { Far: undefined }, 'traffic-cut Far'],
    ["a transit gateway's own route", { Far: transitRoute }, { Far: undefined }, 'all Far'],
    ["an endpoint's policy", { Sts: interfaceEndpoint('sts') }, { Sts: interfaceEndpoint('sts', { PolicyDocument: { Statement: [] } }) }, 'all Sts'],
    ['a load balancer that leaves a zone', balancer('network', 'BC'), balancer('network', 'B'), 'all Lb'],
    ['a block on public access', {}, { Block: resource('EC2::VPCBlockPublicAccessOptions', {}) }, 'all Block'],
    ['a rule that denies one port of many', acl(['A'], OPEN[0], 'in 9 allow 0.0.0.0/0'), acl(['A'], OPEN[0], 'in 1 deny 0.0.0.0/0 3389', 'in 9 allow 0.0.0.0/0'), 'traffic-cut A'],
    ['an ACL that names its ports for the first time', {}, acl(['B'], OPEN[0], 'in 1 allow 0.0.0.0/0 443', REPLIES), 'traffic-cut B'],
    ['a nested stack that is not read', {}, { Inner: resource('CloudFormation::Stack', { TemplateURL: 'https://example.com/a.yaml' }) }, 'all Inner'],
  ])('%s', (_, before, edit, doubt) => {
    const result = reviewed([routed(before), routed({ ...before, ...edit })]);
    expect(result.said).toEqual([]);
    expect(result.doubts).toContain(doubt);
    expect(result.unchecked.filter(({ reason }) => !reason)).toEqual([]);
  });

  test('a database whose zone is not stated may or may not be in a subnet that goes', () => {
    const result = reviewed([routed(database('BCD')), routed({ ...NO_D, ...database('BC') })]);
    expectSaid(result, 'warning subnet-removed: …Db loses D, and the deploy fails if it runs there');
    expect(result.doubts).toContain('still-in-use Db');
  });

  test('a mapping by region is compared by what it holds', () => {
    const mapped = (Range) =>
      routed(
        { D: subnet({ 'Fn::FindInMap': ['Ranges', ref('AWS::Region'), 'Range'] }, 'a') },
        { Mappings: { Ranges: { 'us-east-2': { Range } } } },
      );
    const versions = [mapped('10.0.3.0/24'), mapped('10.0.9.0/24')];
    expect(reviewed([versions[0], versions[0]]).doubts).toEqual([]);
    expect(reviewed(versions)).toMatchObject({ said: [], doubts: ['all D'] });
    expectSaid(reviewed(versions, '--parameter', 'AWS::Region=us-east-2'), 'warning subnet-removed: D');
  });
});

describe('parameters', () => {
  const optional = (definition) => ({ ...definition, Condition: 'HasNat' });
  const stack = (Default) =>
    routed(
      { Nat: optional(BASE.Nat), ViaNat: optional(BASE.ViaNat) },
      {
        Parameters: { Egress: { Type: 'String', Default } },
        Conditions: { HasNat: { 'Fn::Equals': [ref('Egress'), 'on'] } },
      },
    );
  const CUT = 'warning nat-removed: Nat is deleted…B has no other way out, so all egress to the internet is lost';

  test('have their defaults, and no other scenario is tried', () => {
    expectSaid(reviewed([stack('on'), stack('off')]), CUT);
    expectSaid(
      reviewed([stack('off'), { ...stack('off'), Resources: routed({ Nat: undefined, ViaNat: undefined }).Resources }]),
    );
  });

  test('--parameter is for both versions, and --old-parameter for the deployed one', () => {
    expectSaid(reviewed([stack('on'), stack('off')], '--parameter', 'Egress=on'));
    expectSaid(reviewed([stack('off'), stack('off')], '--old-parameter', 'Egress=on'), CUT);
    expectSaid(reviewed([stack('on'), stack('on')], '--parameter', 'Egress=off', '--old-parameter', 'Egress=on'), CUT);
  });

  test('one that no stack has is refused', () => {
    expect(reviewed([stack('on'), stack('on')], '--old-parameter', 'Egres=on').err).toContain(
      'no stack here has the parameter "Egres"; give one of Egress',
    );
  });
});
