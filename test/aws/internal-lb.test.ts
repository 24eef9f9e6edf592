import {
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2_targets as targets,
  aws_route53 as route53,
  Stack,
} from 'aws-cdk-lib';
import { InternalLB } from '../../lib/aws';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { refusal } from '../support/scratch';

const machine = {
  instanceType: new ec2.InstanceType('m5.large'),
  machineImage: ec2.MachineImage.latestAmazonLinux2023(),
};
const certificates = [{ certificateArn: 'arn:aws:acm:us-east-2:111111111111:certificate/1' }];

function setUp(props: any = {}, networkProps: any = {}) {
  const { stack, network } = newNetwork({ nodeZones: [A], ...networkProps });
  const lb = new InternalLB(stack, 'Api', { network, ports: [6443], ...props });
  const read = () => {
    const out = emitted(stack);
    const [balancer] = out.all('ElasticLoadBalancingV2::LoadBalancer');
    const group = out.resources[balancer.SecurityGroups[0]['Fn::GetAtt'][0]].Properties;
    return {
      ...out,
      balancer,
      listeners: out.all('ElasticLoadBalancingV2::Listener'),
      targetGroups: out.all('ElasticLoadBalancingV2::TargetGroup'),
      ingress: (group.SecurityGroupIngress ?? []).map(
        (rule) => `${rule.IpProtocol} ${rule.FromPort} ${rule.CidrIp ?? 'IPv6'}`,
      ),
    };
  };
  return { stack, network, lb, read };
}

test('is an internal NLB in the node zones, with a listener and a target group a port, open to the VPC', () => {
  const out = setUp({ ports: [6443, 22623] }, { nodeZones: [A, C], secondaryCidrs: ['100.64.0.0/16'] }).read();
  expect(out.balancer).toMatchObject({ Scheme: 'internal', Type: 'network' });
  expect(out.names(out.balancer.Subnets)).toEqual([`private-${A}`, `private-${C}`]);
  expect(
    out.listeners.map(({ Port, DefaultActions }) => [
      Port,
      out.resources[DefaultActions[0].TargetGroupArn.Ref].Properties.Port,
    ]),
  ).toEqual([
    [6443, 6443],
    [22623, 22623],
  ]);
  expect(out.targetGroups[0]).toMatchObject({ HealthCheckProtocol: 'TCP', HealthCheckIntervalSeconds: 10 });
  expect(out.ingress).toEqual([
    'tcp 6443 10.0.0.0/16',
    'tcp 6443 100.64.0.0/16',
    'tcp 22623 10.0.0.0/16',
    'tcp 22623 100.64.0.0/16',
  ]);
});

test('sits in public node subnets if there are no private ones', () => {
  const out = setUp({}, { tiers: [{ name: 'nodes', type: 'public' }] }).read();
  expect(out.names(out.balancer.Subnets)).toEqual([`nodes-${A}`]);
});

test('a target can call its own load balancer, and admits it on the traffic and health ports', () => {
  const { stack, network, lb, read } = setUp({ healthCheck: { protocol: 'https', path: '/readyz', port: 10250 } });
  lb.addTarget(new autoscaling.AutoScalingGroup(stack, 'Nodes', { vpc: network.vpc, ...machine }));
  const out = read();
  expect(out.targetGroups[0].TargetGroupAttributes).toContainEqual({
    Key: 'preserve_client_ip.enabled',
    Value: 'false',
  });
  expect(out.targetGroups[0]).toMatchObject({
    HealthCheckProtocol: 'HTTPS',
    HealthCheckPath: '/readyz',
    HealthCheckPort: '10250',
  });
  expect(out.all('AutoScaling::AutoScalingGroup')[0].TargetGroupARNs).toEqual([{ Ref: out.targetGroups[0].id }]);
  expect(out.all('EC2::SecurityGroupIngress').map((rule) => [rule.FromPort, rule.SourceSecurityGroupId])).toEqual([
    [6443, out.balancer.SecurityGroups[0]],
    [10250, out.balancer.SecurityGroups[0]],
  ]);
});

test('a target may be in another stack', () => {
  const { stack, network, lb } = setUp();
  const other = new Stack(stack.node.root, 'Nodes');
  lb.addTarget(new autoscaling.AutoScalingGroup(other, 'Nodes', { vpc: network.vpc, ...machine }));
  expect(emitted(other).all('AutoScaling::AutoScalingGroup')[0].TargetGroupARNs).toHaveLength(1);
});

test('instance and IP targets', () => {
  const instances = setUp();
  instances.lb.addTarget(new ec2.Instance(instances.stack, 'Node', { vpc: instances.network.vpc, ...machine }));
  expect(instances.read().targetGroups[0].Targets).toEqual([
    { Id: { Ref: instances.read().all('EC2::Instance')[0].id } },
  ]);

  const addresses = setUp({ targetType: 'ip' });
  ['10.0.0.10', '192.168.0.10'].forEach((address) => addresses.lb.addTarget(address));
  expect(addresses.read().targetGroups[0].Targets).toEqual([
    { Id: '10.0.0.10' },
    { Id: '192.168.0.10', AvailabilityZone: 'all' },
  ]);
  expect(refusal(() => setUp().lb.addTarget('10.0.0.10'))).toContain('set targetType: "ip"');
  expect(refusal(() => addresses.lb.addTarget('10.0.0'))).toContain('"10.0.0" is not an IPv4 address');
});

test.each([
  ['instance', (stack, place) => new autoscaling.AutoScalingGroup(stack, 'It', place)],
  ['instance', (stack, place) => new ec2.Instance(stack, 'It', place)],
  ['instance', (stack, place) => new targets.InstanceTarget(new ec2.Instance(stack, 'It', place))],
  ['ip', () => '10.0.64.10'],
  ['ip', () => new targets.IpTarget('10.0.64.10')],
])('%#: a target in a zone that it does not cover is refused', (targetType, make) => {
  const { stack, network, lb } = setUp({ targetType });
  const target = make(stack, { vpc: network.vpc, vpcSubnets: { availabilityZones: [B] }, ...machine });
  expect(refusal(() => lb.addTarget(target))).toContain(
    `is in ${B}, but the load balancer is only in ${A} and would send it nothing`,
  );
});

test('UDP keeps client addresses, and warns of its TCP health check', () => {
  const out = setUp({ ports: [53], protocol: 'udp', allowedSources: ['10.1.0.0/16'] }).read();
  expect(out.listeners[0].Protocol).toBe('UDP');
  expect(out.targetGroups[0].TargetGroupAttributes).toContainEqual({
    Key: 'preserve_client_ip.enabled',
    Value: 'true',
  });
  expect(out.ingress).toEqual(['udp 53 10.1.0.0/16']);
  expect(out.warning('udp-health-check')).toContain('must also accept TCP on port 53');
});

test('fixed addresses, no sources, and a private record', () => {
  const { stack, network } = newNetwork({ nodeZones: [A, B] });
  const hostedZone = new route53.PrivateHostedZone(stack, 'Zone', { vpc: network.vpc, zoneName: 'test.internal' });
  new InternalLB(stack, 'Api', {
    network,
    ports: [443],
    addresses: { [A]: '10.0.0.4' },
    allowedSources: [],
    hostedZone,
    recordName: 'api',
  });
  const out = emitted(stack);
  const [balancer] = out.all('ElasticLoadBalancingV2::LoadBalancer');
  expect(
    balancer.SubnetMappings.map((mapping) => [...out.names([mapping.SubnetId]), mapping.PrivateIPv4Address]),
  ).toEqual([
    [`private-${A}`, '10.0.0.4'],
    [`private-${B}`, undefined],
  ]);
  expect(balancer.Subnets).toBeUndefined();
  expect(out.all('EC2::SecurityGroup')[0].SecurityGroupIngress).toBeUndefined();
  expect(out.all('Route53::RecordSet')).toMatchObject([{ Name: 'api.test.internal.', Type: 'A' }]);
  expect(JSON.stringify(out.all('Route53::RecordSet')[0].AliasTarget)).toContain(balancer.id);
});

test('an application load balancer borrows an idle zone, and may end TLS', () => {
  const out = setUp({ kind: 'application', ports: [443], targetPorts: { 443: 8080 }, certificates }).read();
  expect(out.balancer).toMatchObject({ Scheme: 'internal', Type: 'application' });
  expect(out.names(out.balancer.Subnets)).toEqual([`private-${A}`, `private-${B}`]);
  expect(out.listeners).toMatchObject([
    { Port: 443, Protocol: 'HTTPS', Certificates: [{ CertificateArn: certificates[0].certificateArn }] },
  ]);
  expect(out.targetGroups).toMatchObject([{ Port: 8080, Protocol: 'HTTP', HealthCheckPath: '/' }]);
  expect(out.ingress).toEqual(['tcp 443 10.0.0.0/16']);
  expect(setUp({ kind: 'application', ports: [8443] }).read().listeners[0].Protocol).toBe('HTTP');
});

test('on a dual-stack network it is dual-stack', () => {
  const out = setUp({}, { ipv6: true }).read();
  expect(out.balancer.IpAddressType).toBe('dualstack');
  expect(out.ingress).toEqual(['tcp 6443 10.0.0.0/16', 'tcp 6443 IPv6']);
});

test.each([
  [{ ports: [] }, {}, 'ports is empty'],
  [{ ports: [0] }, {}, 'ports[0] 0 must be a whole number from 1 to 65535'],
  [{ ports: ['443'] }, {}, 'ports[0] "443" must be a number'],
  [{ ports: [443, 443] }, {}, 'ports[1] 443 is there twice'],
  [{ kind: 'Application' }, {}, 'did you mean "application"?'],
  [{ protocol: 'http' }, {}, 'protocol "http" is not one of'],
  [{ targetPorts: { 80: 8080 } }, {}, 'targetPorts.80 names nothing that is there; use one of "6443"'],
  [{ allowedSources: ['10.0.0.1/8'] }, {}, 'has host bits set; use 10.0.0.0/8'],
  [{ addresses: { [A]: '10.0.0.3' } }, {}, 'use one from 10.0.0.4 to 10.0.63.254'],
  [{ protocol: 'udp', preserveClientIp: false }, {}, 'AWS keeps it on for UDP'],
  [{ protocol: 'udp', certificates }, {}, 'certificates are not possible'],
  [{ recordName: 'api' }, {}, 'give hostedZone'],
  [{ network: undefined }, {}, 'network undefined must be a ClusterNetwork'],
  [{ kind: 'application' }, { zones: [A] }, `add a second zone to zones and keep nodeZones: ["${A}"]`],
  [{ kind: 'application' }, { cidr: '10.0.0.0/25' }, '(10.0.0.0/28) is too small for an application load balancer'],
  [{ kind: 'application', addresses: {} }, {}, 'is not possible on an application load balancer'],
])('refuses %j on %j', (props, networkProps, message) => {
  expect(refusal(() => setUp(props, networkProps))).toContain(message);
});

test('an address outside the VPC can be reached, unless it is public', () => {
  const { stack, network } = newNetwork();
  const balancer = new InternalLB(stack, 'Api', { network, ports: [443], targetType: 'ip' });
  expect(refusal(() => balancer.addTarget('8.8.8.8'))).toContain('8.8.8.8/32 is a public address');
  balancer.addTarget('192.168.1.5');
  expect(emitted(stack).all('EC2::SecurityGroup')[0].SecurityGroupEgress).toContainEqual(
    expect.objectContaining({ CidrIp: '192.168.1.5/32', FromPort: 443 }),
  );
});
