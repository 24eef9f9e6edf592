import { aws_ec2 as ec2, aws_eks_v2 as eks, aws_s3 as s3 } from 'aws-cdk-lib';
import { InternalLB, UtilitySubnets } from '../../lib/aws';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { refusal } from '../support/scratch';

const PRIVATE = { name: 'private', type: 'private' };
const UTILITY = { name: 'utility', type: 'utility' };
const build = (props) => emitted(newNetwork(props).stack);
const ipv6Index = (subnet) => subnet.Ipv6CidrBlock['Fn::Select'][0];

describe('pod subnets', () => {
  const props = { tiers: [PRIVATE, UTILITY, { name: 'pods', type: 'pods' }], secondaryCidrs: ['100.64.0.0/16'] };

  test('wait for their range, leave through NAT, and have no role tag', () => {
    const out = build(props);
    const [association] = out.all('EC2::VPCCidrBlock');
    expect(association.CidrBlock).toBe('100.64.0.0/16');
    expect(out.subnet(`pods-${B}`)).toMatchObject({ cidr: '100.64.64.0/18', dependsOn: [association.id] });
    expect(out.subnet(`private-${B}`).dependsOn).toEqual([]);
    expect(out.natOf(`pods-${B}`)).toBe(`utility-${B}`);
    expect(Object.keys(out.subnet(`pods-${B}`).tags).filter((key) => key.startsWith('kubernetes.io'))).toEqual([]);
  });

  test('Karpenter finds only the node subnets of node zones', () => {
    const { subnets } = build({ ...props, karpenterDiscovery: true, nodeZones: [A, B] });
    expect(subnets.filter(({ tags }) => tags['karpenter.sh/discovery'] === 'test').map(({ name }) => name)).toEqual([
      `private-${A}`,
      `private-${B}`,
    ]);
  });
});

describe('IPv6', () => {
  test('each subnet has a /64 of its own, and the right way out', () => {
    const out = build({ ipv6: true, tiers: [PRIVATE, UTILITY, { name: 'data', type: 'isolated' }] });
    const route6 = (name) => out.subnet(name).routes.find((route) => route.DestinationIpv6CidrBlock === '::/0');
    expect(new Set(out.subnets.map(ipv6Index)).size).toBe(9);
    expect(out.subnet(`private-${A}`)).toMatchObject({
      AssignIpv6AddressOnCreation: true,
      dependsOn: [out.all('EC2::VPCCidrBlock')[0].id],
    });
    expect(route6(`private-${A}`).EgressOnlyInternetGatewayId).toEqual({
      Ref: out.all('EC2::EgressOnlyInternetGateway')[0].id,
    });
    expect(route6(`utility-${A}`).dependsOn).toEqual([out.all('EC2::VPCGatewayAttachment')[0].id]);
    expect(route6(`data-${A}`)).toBeUndefined();
  });

  test('appending a zone keeps each /64, even without a lock', () => {
    expect(build({ ipv6: true }).resources).toMatchObject(build({ ipv6: true, zones: [A, B] }).resources);
  });

  test('utility subnets that stand alone take other /64s', () => {
    const { stack, network } = newNetwork({ ipv6: true, tiers: [PRIVATE] });
    new UtilitySubnets(stack, 'Utility', { network });
    expect(emitted(stack).subnets.map(ipv6Index)).toEqual([0, 1, 2, 255, 254, 253]);
  });
});

describe('egress', () => {
  test('Elastic IPs that exist', () => {
    const out = build({ zones: [A, B], egress: [{ kind: 'elastic-ip', id: 'eipalloc-1', zones: [B] }] });
    expect(out.all('EC2::NatGateway')[1].AllocationId).toBe('eipalloc-1');
    expect(out.all('EC2::EIP')).toHaveLength(1);
  });

  test('a transit gateway is attached in each zone before it is routed to', () => {
    const out = build({ egress: [{ kind: 'transit-gateway', id: 'tgw-1' }] });
    const [attachment] = out.all('EC2::TransitGatewayAttachment');
    expect(out.names(attachment.SubnetIds)).toEqual([A, B, C].map((zone) => `private-${zone}`));
    expect(out.subnet(`private-${C}`).routes).toMatchObject([
      { TransitGatewayId: 'tgw-1', dependsOn: [attachment.id] },
    ]);
    expect(out.all('EC2::NatGateway')).toEqual([]);
  });

  test('egress that is managed elsewhere makes no route', () => {
    const out = build({ egress: [{ kind: 'external', zones: [B] }] });
    expect(out.subnet(`private-${B}`).routes).toEqual([]);
    expect(out.subnet(`utility-${B}`).isPublic).toBe(true);
    expect(
      build({ egress: [{ kind: 'external', tiers: ['private', 'utility'] }] }).all('EC2::InternetGateway'),
    ).toEqual([]);
  });

  test.each([
    [{ kind: 'elastic-ip', id: 'eipalloc-1' }, `would serve the NAT gateways of ${A} and ${B}`],
    [{ kind: 'elastic-ip', id: 'eipalloc-1', zones: [C] }, 'would serve no NAT gateway'],
    [{ kind: 'nat-gateway', id: 'nat-1' }, 'belongs to another VPC than this new one'],
    [{ kind: 'transit-gateway', id: 'nat-1' }, '"nat-1" must be an ID that starts with "tgw-"'],
    [{ kind: 'external', tiers: ['nodes'] }, 'egress[0].tiers[0] "nodes" is not one of'],
  ])('refuses %j', (rule, message) => {
    expect(refusal(() => newNetwork({ nodeZones: [A, B], egress: [rule] }))).toContain(message);
  });

  test('an address is refused where there is no NAT gateway at all', () => {
    const egress = [{ kind: 'elastic-ip', id: 'eipalloc-1' }];
    expect(refusal(() => newNetwork({ nat: 'none', egress }))).toContain('as those are in no zone');
  });

  test('endpoints for a cluster with no NAT', () => {
    const out = build({ nat: 'none', interfaceEndpoints: true, nodeZones: [A] });
    const endpoints = out.all('EC2::VPCEndpoint');
    expect(endpoints[0].VpcEndpointType).toBe('Gateway');
    expect(endpoints[0].RouteTableIds).toHaveLength(6);
    expect(endpoints.map(({ ServiceName }) => ServiceName['Fn::Join'][1].at(-1).slice(1))).toEqual([
      's3',
      'autoscaling',
      'ec2',
      'ecr.api',
      'ecr.dkr',
      'eks-auth',
      'elasticloadbalancing',
      'logs',
      'sts',
    ]);
    expect(out.names(endpoints[1].SubnetIds)).toEqual([`private-${A}`]);
    expect(out.all('EC2::SecurityGroup')[0].SecurityGroupIngress).toMatchObject([
      { CidrIp: '10.0.0.0/16', FromPort: 443 },
    ]);
    expect(build({ s3Endpoint: true }).all('EC2::VPCEndpoint')).toHaveLength(1);
  });
});

describe('zone IDs', () => {
  const zones = ['use1-az1', 'use1-az3', 'use1-az4', 'use1-az6'];
  const controlPlane = (props) => {
    const { stack, network } = newNetwork({ zones, ...props });
    return emitted(stack).names(stack.resolve(network.multiZoneSubnets.subnets!.map(({ subnetId }) => subnetId)));
  };

  test('are emitted as IDs, and never passed on as names', () => {
    const { stack, network } = newNetwork({ zones });
    new ec2.Instance(stack, 'Node', {
      vpc: network.vpc,
      vpcSubnets: { availabilityZones: ['use1-az4'] },
      instanceType: new ec2.InstanceType('m5.large'),
      machineImage: ec2.MachineImage.latestAmazonLinux2023(),
    });
    const out = emitted(stack);
    const subnet = out.subnet('private-use1-az4');
    expect([subnet.AvailabilityZoneId, subnet.AvailabilityZone]).toEqual(['use1-az4', undefined]);
    expect(out.all('EC2::Instance')[0].AvailabilityZone).toEqual({ 'Fn::GetAtt': [subnet.id, 'AvailabilityZone'] });
  });

  test('the control plane avoids the zone that EKS refuses, or takes a stated subset', () => {
    expect(controlPlane({ nodeZones: ['use1-az1'] })).toEqual(['private-use1-az1', 'private-use1-az4']);
    expect(controlPlane({ nodeZones: ['use1-az3'] })).toEqual(['private-use1-az1', 'private-use1-az4']);
    expect(controlPlane({ controlPlaneZones: ['use1-az6', 'use1-az4'] })).toEqual([
      'private-use1-az4',
      'private-use1-az6',
    ]);
    expect(refusal(() => controlPlane({ controlPlaneZones: ['use1-az1', 'use1-az3'] }))).toContain(
      '"use1-az3", where EKS does not run',
    );
  });

  test('a cluster left in that zone is refused', () => {
    const { stack, network } = newNetwork({ zones });
    new eks.Cluster(stack, 'Cluster', { version: eks.KubernetesVersion.V1_34, vpc: network.vpc });
    expect(refusal(() => emitted(stack))).toContain(
      'with a subnet in use1-az3, where EKS does not run; give it network.multiZoneSubnets',
    );
  });
});

test('flow logs, to CloudWatch or where the user says', () => {
  expect(build({ flowLogs: true }).all('EC2::FlowLog')).toMatchObject([
    { ResourceType: 'VPC', LogDestinationType: 'cloud-watch-logs' },
  ]);
  const { stack } = newNetwork();
  newNetwork({ flowLogs: { destination: ec2.FlowLogDestination.toS3(new s3.Bucket(stack, 'Logs')) } }, stack, 'Logged');
  expect(emitted(stack).all('EC2::FlowLog')).toMatchObject([{ LogDestinationType: 's3' }]);
});

test('interface endpoints with no subnet to be in are refused', () => {
  const props = { tiers: [{ name: 'utility', type: 'utility' }], interfaceEndpoints: ['sts'] };
  expect(refusal(() => newNetwork(props))).toContain('need a subnet in a node zone; add a tier of type "private"');
});

test('tags reach the network and its load balancers', () => {
  const { stack, network } = newNetwork({ tags: { team: 'platform' } });
  new InternalLB(stack, 'Api', { network, ports: [443] });
  const out = emitted(stack);
  for (const type of ['EC2::VPC', 'EC2::Subnet', 'EC2::NatGateway', 'ElasticLoadBalancingV2::LoadBalancer']) {
    expect(out.all(type)[0].Tags).toContainEqual({ Key: 'team', Value: 'platform' });
  }
});

test('natAddresses has the address of each gateway, by zone, as under Terraform', () => {
  const { stack, network } = newNetwork({ nodeZones: [A, B] });
  const { resources } = emitted(stack);
  const addresses = Object.entries<any>(stack.resolve(network.natAddresses));
  expect(
    addresses.map(([zone, { Ref }]) => [zone, resources[Ref].Type, Ref.includes(zone.replaceAll('-', ''))]),
  ).toEqual([
    [A, 'AWS::EC2::EIP', true],
    [B, 'AWS::EC2::EIP', true],
  ]);
});
