import { readFileSync } from 'node:fs';
import { TerraformOutput, TerraformVariable, Testing } from 'cdktf';
import * as onCdk from '../../lib/aws';
import { ClusterNetwork, InternalLB, NetworkChecks, UtilitySubnets } from '../../lib/aws-terraform';
import * as onGce from '../../lib/gce';
import * as cdk from '../support/aws';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { cluster, group, subnet, yaml } from '../support/kops';
import { refusal, scratch, withEnv } from '../support/scratch';
import { acceptAll, accepting, stopOf } from '../support/stops';
import { follow } from '../lock/support/programs';
import { emitted, nameOf, newNetwork, newStack, Provider, resource } from '../support/terraform';

const { A, B, C } = cdk;
const tier = (type, name = type) => ({ name, type, prefixLength: 22 });
const [PRIVATE, UTILITY] = [tier('private'), tier('utility')];

function build(props = {}, add: any = () => {}, stack = newStack(), id?) {
  const value = add(stack, newNetwork(props, stack, id).network);
  if (value) new TerraformOutput(stack, 'value', { value });
  const out = emitted(stack);
  return {
    ...out,
    value: JSON.parse(
      JSON.stringify(out.config.output?.value?.value ?? null, (_, each) =>
        typeof each === 'string' ? nameOf(each) : each,
      ),
    ),
  };
}
const balancer =
  (props, ...targets) =>
  (stack, network) => {
    const made = new InternalLB(stack, 'api', { network, ports: [443], ...props });
    targets.forEach((target) => made.addTarget(target));
  };

test('it has what an EKS module asks for', () => {
  const tiers = [PRIVATE, UTILITY, tier('pods'), tier('isolated', 'data')];
  const { value, config, warnings } = build({ zones: [A, B, C], nodeZones: [B], tiers }, (stack, network) => {
    new TerraformOutput(stack, 'ids', {
      value: [network.vpcId, network.internetGatewayId, network.natAddresses[B], network.routeTableIds.pods[C]],
    });
    return {
      nodes: network.privateSubnetIds,
      public: network.publicSubnetIds,
      controlPlane: network.multiZoneSubnetIds,
      database: network.multiZoneSubnetIdsOf('data'),
      pods: network.subnetIds.pods,
      nat: network.natGatewayIds,
      utility: network.utilitySubnets.subnetIds,
    };
  });
  expect(value).toEqual({
    nodes: [`private-${B}`],
    public: [`utility-${B}`],
    controlPlane: [`private-${A}`, `private-${B}`],
    database: [`data-${A}`, `data-${B}`],
    pods: { [A]: `pods-${A}`, [B]: `pods-${B}`, [C]: `pods-${C}` },
    nat: { [B]: `utility-${B}` },
    utility: [A, B, C].map((zone) => `utility-${zone}`),
  });
  expect(config.output.ids.value.map((text) => text.replace(/\..*\./, ' '))).toEqual([
    '${aws_vpc id}',
    '${aws_internet_gateway id}',
    '${aws_nat_gateway public_ip}',
    '${aws_route_table id}',
  ]);
  expect(warnings).toEqual([]);
});

test.each([
  ['a provider', (stack) => new Provider(stack, 'us-east-2', 'ohio')],
  ['an alias', () => 'ohio'],
  ['an alias with its type', () => 'aws.ohio'],
])('%s goes on every block', (_, providerIn) => {
  const stack = newStack();
  const props = { provider: providerIn(stack), zones: ['use2-az1'], s3Endpoint: true, flowLogs: true };
  const { resources, config } = build(props, balancer({}, 'i-0a'), stack);
  const blocks = [...Object.values(resources), ...Object.values<any>(config.data?.aws_region ?? {})];
  expect(new Set(blocks.map(({ provider }) => provider))).toEqual(new Set(['aws.ohio']));
});

test("zones must be in the provider's region", () => {
  const stack = newStack();
  new Provider(stack, 'eu-west-1');
  expect(refusal(() => newNetwork({}, stack))).toContain('"us-east-2a" is not in region eu-west-1');
});

test("a user's text is not evaluated, in JSON or in HCL, and a token is", () => {
  const stack = newStack();
  const team = new TerraformVariable(stack, 'team', {}).stringValue;
  const { all } = build({ tags: { 'a "${b}"': '%{ if }\n\\', team, Name: 'mine' } }, undefined, stack);
  expect(all('vpc')[0].tags).toEqual({ 'a "$${b}"': '%%{ if }\n\\', team: '${var.team}', Name: 'mine' });
  expect(Testing.synthHcl(stack)).toContain('"a \\"$${b}\\"" = "%%{ if }\\n\\\\"');
});

describe('a load balancer', () => {
  test('takes each kind of target once, and opens its security groups', () => {
    const targets = [
      'i-0a',
      'i-0a',
      { autoScalingGroupName: 'nodes', securityGroupIds: ['sg-0a'] },
      { instanceId: 'i-0b', securityGroupIds: ['sg-0a'] },
    ];
    const { all } = build({}, balancer({ targetPorts: { 443: 30443 } }, ...targets));
    expect(all('lb_target_group_attachment').map(({ target_id }) => target_id)).toEqual(['i-0a', 'i-0b']);
    expect(all('autoscaling_attachment')).toMatchObject([{ autoscaling_group_name: 'nodes' }]);
    expect(all('vpc_security_group_ingress_rule').filter((rule) => rule.security_group_id === 'sg-0a')).toMatchObject([
      { from_port: 30443, referenced_security_group_id: expect.stringContaining('api_security-group') },
    ]);
  });

  test('reaches an address outside the VPC, and an IPv6 one', () => {
    const outside = build({}, balancer({ targetType: 'ip' }, '192.168.0.9'));
    expect(outside.all('lb_target_group_attachment')).toMatchObject([
      { target_id: '192.168.0.9', availability_zone: 'all' },
    ]);
    expect(outside.all('vpc_security_group_egress_rule').map(({ cidr_ipv4 }) => cidr_ipv4)).toContain('192.168.0.9/32');
    const { all } = build({ ipv6: true }, balancer({ targetType: 'ip' }, '2001:db8::1'));
    expect(all('lb_target_group')).toMatchObject([{ ip_address_type: 'ipv6' }]);
  });

  test('ends TLS with every certificate, and has a record', () => {
    const certificates = [1, 2].map((id) => `arn:aws:acm:us-east-2:111111111111:certificate/${id}`);
    const { all } = build({}, balancer({ certificates, hostedZone: 'Z1', recordName: 'api' }));
    expect([...all('lb_listener'), ...all('lb_listener_certificate')].map((each) => each.certificate_arn)).toEqual(
      certificates,
    );
    expect(all('route53_record')).toMatchObject([{ zone_id: 'Z1', name: 'api', type: 'A' }]);
  });

  test.each([
    [balancer({ certificates: [{ certificateArn: 'arn:aws:acm' }] }), 'must be an ARN'],
    [balancer({ hostedZone: 'example.com' }), `"example.com" must be a hosted zone's ID`],
    [balancer({}, '10.0.0.9'), 'set targetType: "ip"'],
    [balancer({}, { instanceId: 'i-0a', ipAddress: '10.0.0.9' }), 'must have exactly one of'],
    [balancer({}, { instanceID: 'i-0a' }), 'did you mean "instanceId"'],
    [balancer({}, { autoScalingGroupName: 'arn:aws:autoscaling' }), 'and not its ARN'],
  ])('%#: refuses what AWS would', (add, message) => {
    expect(refusal(() => build({}, add))).toContain(message);
  });
});

test('flow logs go to a new log group, to one that exists, or to a bucket', () => {
  const made = (flowLogs) => {
    const { all } = build({ flowLogs });
    return [all('flow_log')[0].log_destination_type, all('cloudwatch_log_group').length, all('iam_role').length];
  };
  expect(made(true)).toEqual(['cloud-watch-logs', 1, 1]);
  expect(made({ destination: { logGroupArn: 'arn:aws:logs:us-east-2:1:log-group:a' } })).toEqual([
    'cloud-watch-logs',
    0,
    1,
  ]);
  expect(made({ destination: { bucketArn: 'arn:aws:s3:::logs' } })).toEqual(['s3', 0, 0]);
  expect(refusal(() => made({ trafficType: 'all' }))).toContain('"ALL", "ACCEPT", "REJECT"');
});

test('a kOps manifest goes there and back', () => {
  const stack = newStack();
  const manifest = `# Ours.\n${yaml(cluster({ networkCIDR: '10.0.0.0/16', subnets: [subnet('Private', A), subnet('Utility', A)] }), group([A]))}`;
  ClusterNetwork.fromKopsManifest(stack, 'network', { manifest, provider: 'ohio', lockFile: false })
    .kubernetes.kopsManifest()
    .addOutput('manifest');
  expect(emitted(stack).config.output.manifest.value).toMatch(
    /^# Ours.*id: "?\$\{aws_subnet\..*networkID: "?\$\{aws_vpc\./s,
  );
});

describe('what is put in its subnets', () => {
  const eks =
    (select, more = {}) =>
    (stack, network) => {
      resource(stack, 'aws_eks_cluster', { vpc_config: { subnet_ids: network[select] }, ...more });
    };

  test('is refused in one zone, with advice that works', () => {
    expect(refusal(() => build({ nodeZones: [A] }, eks('privateSubnetIds')))).toContain(
      'give it network.multiZoneSubnetIds',
    );
    expect(build({ nodeZones: [A] }, eks('multiZoneSubnetIds')).warnings).toEqual([]);
  });

  test('is told of Auto Mode in an idle zone', () => {
    const autoMode = (node_pools) =>
      build({ nodeZones: [A] }, eks('multiZoneSubnetIds', { compute_config: { enabled: true, node_pools } }));
    expect(autoMode(['system']).warning('auto-mode-in-idle-zone')).toContain('set node_pools = [] in compute_config');
    expect(autoMode([]).warnings).toEqual([]);
  });

  test('NetworkChecks find a fault in any resource', () => {
    const stack = newStack();
    NetworkChecks.addTo(stack.node.root);
    resource(stack, 'aws_subnet', { vpc_id: 'vpc-1', cidr_block: '10.0.0.0/30' });
    expect(refusal(() => emitted(stack))).toContain('range-too-small');
  });
});

test('each entry point names the right one for the app that it is in', () => {
  expect(refusal(() => newNetwork({}, cdk.newStack() as any))).toContain('import it from cdk-cluster-network/aws');
  expect(refusal(() => cdk.newNetwork({}, newStack() as any))).toContain(
    'for AWS from cdk-cluster-network/aws-terraform',
  );
  const { stack, network } = newNetwork();
  expect(refusal(() => new onCdk.InternalLB(stack, 'api', { network, ports: [1] } as any))).toContain(
    'from cdk-cluster-network/aws',
  );
  expect(
    refusal(() => onGce.ClusterNetwork.fromKopsManifest(stack, 'other', { manifestFile: 'examples/aws/cluster.yaml' })),
  ).toContain('network/aws');
});

describe('the lock', () => {
  let lockFile;
  beforeEach(() => (lockFile = scratch('lock.json')));
  const edit = (props = {}, add?, stack?, id?) =>
    build({ lockFile, tiers: [PRIVATE, UTILITY], ...props }, add, stack, id);

  test('keeps every block when a zone is put in front, and stops for one that goes until that is accepted', () => {
    const before = edit({ zones: [B, C] }).resources;
    expect(edit({ zones: [A, B, C], nodeZones: [B, C] }).resources).toMatchObject(before);
    const dropped = () => edit({ zones: [A, B] });
    expect(stopOf(dropped).loss('subnet-removed')).toContain(`subnet private-${C}`);
    acceptAll(withEnv({ CI: 'true' }, () => stopOf(dropped)));
    expect(dropped().warnings).toEqual([]);
  });

  test('a route keeps its address when it passes from utility subnets to a transit gateway', () => {
    const routes = (props) =>
      accepting(() =>
        edit(
          { tiers: [PRIVATE], zones: [A], ...props },
          (stack, network) => void new UtilitySubnets(stack, 'edge', { network }),
        ),
      )
        .all('route')
        .filter(({ gateway_id }) => !gateway_id);
    const [{ address, nat_gateway_id }] = routes({});
    expect(nat_gateway_id).toContain('edge_utility');
    expect(routes({ egress: [{ kind: 'transit-gateway', id: 'tgw-1' }] })).toMatchObject([
      { address, transit_gateway_id: 'tgw-1' },
    ]);
  });

  test('a network load balancer gains a zone in place, and is replaced when it loses one', () => {
    const withZones = (nodeZones, props = {}) =>
      accepting(() => edit({ zones: [A, B, C], nodeZones }, balancer(props)));
    withZones([A]);
    expect(withZones([A, B]).stop.loss('load-balancer-changed')).toBeUndefined();
    const moved = withZones([B, C]);
    expect(moved.stop.loss('load-balancer-changed')).toContain('load balancer api is replaced');
    expect(moved.all('lb')).toMatchObject([{ name_prefix: 'g2-' }]);
  });

  test('a replacement that needs a fixed address of the old one is refused, with steps that work', () => {
    const fixed = balancer({ addresses: { [A]: '10.0.0.9' } });
    edit({}, fixed);
    expect(refusal(() => edit({ nodeZones: [A] }, fixed))).toContain(
      'Terraform makes new resources before it deletes old ones. Undo the edit, or take two steps. First remove the InternalLB',
    );
    expect(accepting(edit).stop.ids).toEqual(['load-balancer-changed']);
    expect(accepting(() => edit({ nodeZones: [A] }, fixed)).all('lb')).toHaveLength(1);
  });

  test('a renamed construct, stack or cluster keeps its subnets and their marker', () => {
    const subnets = ({ all }) => all('subnet').map(({ cidr_block, tags }) => [cidr_block, tags['aws-cdk:subnet-name']]);
    edit({ zones: [B] }, balancer({}));
    const before = subnets(edit({}, balancer({})));
    const renamed = (stack, id, props = {}) => edit(props, balancer({}), newStack(stack), id);
    for (const [stack, id] of [
      ['stack', 'main'],
      ['production', 'main'],
    ]) {
      follow(
        refusal(() => renamed(stack, id)),
        'move',
      );
      const out = renamed(stack, id);
      expect([subnets(out), out.warnings]).toEqual([before, []]);
      expect(out.config.moved).toContainEqual({
        from: expect.stringMatching(/^aws_vpc.network_vpc/),
        to: out.all('vpc')[0].address,
      });
    }
    expect(subnets(renamed('production', 'main', { clusterName: 'shop' }))).toEqual(before);
  });

  test('is shared with GCE, and notices a network that leaves a stack of both', () => {
    const both = (withAws) => {
      const { stack } = gce.newNetwork({ lockFile }, gce.newStack(), 'google-network');
      if (withAws) newNetwork({ lockFile }, stack);
      return emitted(stack);
    };
    expect(both(true).warnings).toEqual([]);
    expect(stopOf(() => both(false)).loss('network-removed')).toContain('stack/network');
  });

  test("refuses the entry of a CloudFormation stack, and `lock diff` reads Terraform's", () => {
    edit();
    const old = saved(readFileSync(lockFile));
    accepting(() => edit({ nat: 'single' }));
    expect(cli('lock diff', [old, lockFile]).out).toContain(`the NAT gateway in ${B}`);
    expect(refusal(() => cdk.newNetwork({ lockFile }, cdk.newStack({ name: 'stack' }), 'network'))).toContain(
      'moves from Terraform to CloudFormation',
    );
  });
});

test('certificates and a health check over HTTP cannot go in one apply, and can in two', () => {
  const lockFile = scratch('lock.json');
  const synth = (props) => {
    const { stack, network } = newNetwork({ lockFile });
    new InternalLB(stack, 'api', { network, ports: [443], ...props });
    return emitted(stack);
  };
  const healthCheck = { path: '/readyz' };
  synth({ healthCheck, certificates: ['arn:aws:acm:us-east-2:111111111111:certificate/1'] });
  expect(refusal(() => synth({}))).toContain('make one of those edits and apply it');
  const [plain, overTcp] = [{ healthCheck }, {}].map((props) => accepting(() => synth(props)));
  const [before, after] = [plain, overTcp].map(({ all }) => all('lb_target_group')[0].address);
  expect(plain.all('lb_listener')[0].lifecycle).toEqual({ replace_triggered_by: [`${before}.name_prefix`] });
  expect(after).not.toBe(before);
});
