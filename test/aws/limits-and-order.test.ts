// What AWS would refuse halfway through a deploy.
import { aws_rds as rds, Fn } from 'aws-cdk-lib';
import { TerraformVariable } from 'cdktf';
import { InternalLB } from '../../lib/aws';
import { acceptOnAws, synthOnAws } from '../lock/support/programs';
import { A, B, emitted, newNetwork } from '../support/aws';
import { refusal, scratch } from '../support/scratch';
import * as terraform from '../support/terraform';

const idsOf = ({ templates }, type) =>
  Object.entries<any>(templates.Stack.Resources).flatMap(([id, { Type }]) => (Type === `AWS::${type}` ? id : []));
const routeTo = (id, index = 0) => ({ destination: `172.${16 + index * 2}.0.0/16`, kind: 'transit-gateway', id });

test('more tags than a subnet can have beside ours are refused, and the count in the message is enough', () => {
  const withTags = (length) =>
    newNetwork({ tags: Object.fromEntries(Array.from({ length }, (_, index) => [`key${index}`, 'a'])) });
  expect(refusal(() => withTags(48))).toContain('52 tags with ours, and AWS allows 50; remove 2');
  expect(Math.max(...emitted(withTags(46).stack).subnets.map(({ Tags }) => Tags.length))).toBe(50);
});

test.each([
  [15, undefined],
  [16, expect.stringContaining('gets 64 rules')],
])('four ports for %i ranges are held to the quota of rules', (length, warning) => {
  const { stack, network } = newNetwork();
  const allowedSources = Array.from({ length }, (_, index) => `192.168.${index}.0/24`);
  new InternalLB(stack, 'Api', { network, ports: [1, 2, 3, 4], allowedSources });
  expect(emitted(stack).warning('quota')).toEqual(warning);
});

test.each([
  [5, []],
  [6, [expect.stringContaining('gets 6 transit gateways, and the limit is 5')]],
])('%i transit gateways are held to the limit', (length, errors) => {
  const routes = Array.from({ length }, (_, index) => routeTo(`tgw-${index}`, index));
  expect(emitted(newNetwork({ routes }).stack).errors).toEqual(errors);
});

test.each([
  [499, undefined],
  [500, expect.stringContaining('gets 501 routes')],
])('%i routes beside the default one are held to the quota', (length, warning) => {
  const routes = Array.from({ length }, (_, index) => ({
    ...routeTo('tgw-1'),
    destination: `192.168.${index >> 1}.${(index % 2) * 128}/25`,
  }));
  expect(terraform.emitted(terraform.newNetwork({ zones: [A], routes }).stack).warning('quota')).toEqual(warning);
});

test('a target group that goes from IPv6 to IPv4 targets is replaced, which stops', () => {
  const lockFile = scratch('lock.json');
  const withTarget = (address) =>
    acceptOnAws(
      {
        network: { ipv6: true },
        balancers: { api: { targetType: 'ip' } },
        use: ({ node }) => node.scope.node.findChild('api').addTarget(address),
      },
      lockFile,
    ).stop.ids;
  expect(['2001:db8::1', '2001:db8::2', '10.0.0.10'].map(withTarget)).toEqual([[], [], ['load-balancer-changed']]);
});

describe('a transit gateway', () => {
  test('that is imported twice has one attachment, and two that are imported have two', () => {
    const attachments = (...names) =>
      emitted(newNetwork({ routes: names.map((name, index) => routeTo(Fn.importValue(name), index)) }).stack).all(
        'EC2::TransitGatewayAttachment',
      );
    expect([attachments('a', 'a').length, attachments('a', 'b').length]).toEqual([1, 2]);
  });

  test('whose variable is read twice has one attachment', () => {
    const stack = terraform.newStack();
    const variable = new TerraformVariable(stack, 'gateway', {});
    terraform.newNetwork({ routes: [0, 1].map((index) => routeTo(variable.stringValue, index)) }, stack);
    expect(terraform.emitted(stack).all('ec2_transit_gateway_vpc_attachment')).toHaveLength(1);
  });

  test('keeps its attachment when its ID is respelt, there and back', () => {
    const lockFile = scratch('lock.json');
    const deploys = ['$One', 'tgw-1', 'tgw-1', '$One'].map((id) =>
      acceptOnAws({ network: { egress: [{ kind: 'transit-gateway', id }] } }, lockFile),
    );
    expect(new Set(deploys.flatMap((out) => idsOf(out, 'EC2::TransitGatewayAttachment'))).size).toBe(1);
    expect(deploys[1].stop.message).toContain('only another way to write the same value, it stays');
  });
});

test('NAT gateways in subnets that something else routes still get an internet gateway, and wait for it', () => {
  const out = emitted(newNetwork({ egress: [{ kind: 'external', tiers: ['utility'] }] }).stack);
  const [{ id }] = out.all('EC2::VPCGatewayAttachment');
  expect(out.all('EC2::NatGateway').map(({ dependsOn }) => dependsOn.includes(id))).toEqual([true, true, true]);
  expect(out.subnet(`utility-${A}`).routes).toEqual([]);
});

test("a dual-stack network's load balancer that goes from UDP to TCP stays on IPv4", () => {
  const lockFile = scratch('lock.json');
  const program = (protocol) => ({ network: { ipv6: true }, balancers: { Api: { protocol } } });
  const typeOf = (out) =>
    out.templates.Stack.Resources[idsOf(out, 'ElasticLoadBalancingV2::LoadBalancer')[0]].Properties.IpAddressType ??
    'ipv4';
  expect(['udp', 'tcp', 'tcp'].map((protocol) => typeOf(acceptOnAws(program(protocol), lockFile)))).toEqual([
    'ipv4',
    'ipv4',
    'ipv4',
  ]);
  expect(typeOf(synthOnAws(program('tcp'), false))).toBe('dualstack');
});

test('a database in one zone is sent to its own tier', () => {
  const tiers = [
    { name: 'private', type: 'private' },
    { name: 'data', type: 'isolated' },
  ];
  const synth = (subnetsOf) => {
    const { stack, network } = newNetwork({ zones: [A, B], nodeZones: [A], nat: 'none', tiers });
    new rds.SubnetGroup(stack, 'Data', { vpc: network.vpc, description: 'Data', vpcSubnets: subnetsOf(network) });
    return emitted(stack).errors;
  };
  for (const subnets of [{ subnetGroupName: 'data' }, undefined])
    expect(refusal(() => synth(() => subnets))).toContain('multiZoneSubnetsOf("data")');
  expect(synth((network) => network.multiZoneSubnetsOf('data'))).toEqual([]);
});

test('the loss of TLS is said even if the load balancer is replaced too', () => {
  const file = scratch('network.yaml');
  const certificates = ['arn:aws:acm:us-east-2:111111111111:certificate/1'];
  const write = (api, more = {}) =>
    terraform.writeModule(
      { cloud: 'aws', ...terraform.BASE, ...more, loadBalancers: { api: { ports: [443], ...api } } },
      { file },
    );
  write({ certificates });
  expect(write({}, { nodeZones: [A] }).err).toMatch(/with no encryption.*Load balancer api is replaced/s);
});

test('under Terraform, a health check over HTTP states the statuses that pass', () => {
  const loadBalancers = {
    api: { ports: [1], healthCheck: { path: '/' } },
    tcp: { ports: [2] },
    web: { ports: [3], kind: 'application' },
  };
  const groups = terraform.writeModule({ cloud: 'aws', ...terraform.BASE, loadBalancers }).all('lb_target_group');
  expect(groups.map(({ health_check }) => health_check.matcher)).toEqual(['200-399', undefined, '200']);
});
