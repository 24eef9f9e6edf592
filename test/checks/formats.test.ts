import { truncateSync } from 'node:fs';
import { cli, saved } from '../support/cli';
import { cluster } from '../support/kops';
import { scratch } from '../support/scratch';
import { balanced, checked, config, idsIn, ref, resource, subnet, template } from '../support/templates';

const YAML = `
AWSTemplateFormatVersion: 2010-09-09
Mappings:
  Ranges: { Vpc: { Start: 10.0.0.0 } }
Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: !Sub ['\${Start}/16', { Start: !FindInMap [Ranges, Vpc, Start] }]
  A:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Vpc
      CidrBlock: !Select [1, !Cidr [!GetAtt Vpc.CidrBlock, 4, 8]]
      AvailabilityZone: !Select [0, !GetAZs '']
  B:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !GetAtt Vpc.VpcId
      CidrBlock: !Join ['.', [10, 0, 1, 0/25]]
      AvailabilityZone: !Select
        - 0
        - Fn::GetAZs: !Ref AWS::Region
  Lb:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Properties:
      SubnetMappings: [{ SubnetId: !Ref A }, { SubnetId: !Sub '\${B}' }]
`;

test('YAML with short tags is read, and its functions are worked out', () => {
  expect(checked(YAML, 'stack.yaml').findings.map(({ message }) => message.split(';')[0])).toEqual([
    'B has the range 10.0.1.0/25, which overlaps the range 10.0.1.0/24 of A',
    'Lb is an application load balancer with subnets only in zone #1, and AWS requires two zones',
    'Lb has A and B, all in zone #1, and AWS allows one subnet a zone',
  ]);
  expect(idsIn(YAML.replace('[1, !Cidr', '[2, !Cidr').replace('- 0', '- 1'), 'stack.yaml')).toEqual([]);
});

test('a zone that is the region and a letter is compared with others of its sort', () => {
  const stack = (letter) =>
    template({
      ...balanced('application', 'AB', 'AB'),
      A: subnet('10.0.0.0/24', { 'Fn::Sub': '${AWS::Region}a' }),
      B: subnet('10.0.1.0/24', { 'Fn::Join': ['', [ref('AWS::Region'), letter]] }),
    });
  expect(['a', 'b'].map((letter) => idsIn(stack(letter)))).toEqual([['needs-two-zones', 'two-subnets-in-zone'], []]);
});

test('references that go in circles are unknown', () => {
  const circle = (other) => subnet({ 'Fn::GetAtt': [other, 'CidrBlock'] }, 'a');
  expect(idsIn(template({ A: circle('B'), B: circle('A') }))).toEqual([]);
  expect(
    idsIn(
      config({ 'subnetwork.nodes': { ip_cidr_range: '${local.a}' } }, { locals: { a: '${local.b}', b: '${local.a}' } }),
    ),
  ).toEqual([]);
});

test("Terraform's locals are followed, and its AWS resources are read", () => {
  const zone = (index) => `\${data.aws_availability_zones.all.names[${index}]}`;
  const stack = (subnets) => ({
    locals: { range: '10.0.0.0/30' },
    data: { aws_availability_zones: { all: {} } },
    resource: {
      aws_vpc: { main: { cidr_block: '10.0.0.0/16' } },
      aws_subnet: {
        a: { vpc_id: '${aws_vpc.main.id}', cidr_block: '10.0.1.0/24', availability_zone: zone(0) },
        b: { vpc_id: '${aws_vpc.main.id}', cidr_block: '10.0.2.0/24', availability_zone: zone(1) },
        tiny: { vpc_id: '${aws_vpc.main.id}', cidr_block: '${local.range}' },
      },
      aws_lb: { api: { load_balancer_type: 'network', internal: true, subnets } },
      aws_lb_target_group: { api: { protocol: 'TCP' } },
      aws_lb_listener: {
        api: {
          load_balancer_arn: '${aws_lb.api.arn}',
          default_action: [{ target_group_arn: '${aws_lb_target_group.api.arn}' }],
        },
      },
      aws_instance: { node: { subnet_id: '${aws_subnet.a.id}' } },
      aws_lb_target_group_attachment: {
        node: { target_group_arn: '${aws_lb_target_group.api.arn}', target_id: '${aws_instance.node.id}' },
      },
    },
  });
  expect(idsIn(stack(['${aws_subnet.a.id}', '${aws_subnet.b.id}']))).toEqual([
    'range-too-small',
    'load-balancer-zone-without-nodes',
    'nlb-hairpin',
  ]);
});

describe('the output of terraform show -json', () => {
  const instance = (address, values) => ({ address, mode: 'managed', type: address.split('.').at(-2), values });

  test('for a plan, a dynamic block that is unknown may be the firewall rule', () => {
    const resources = [
      instance('google_compute_network.net', { name: 'net', auto_create_subnetworks: false }),
      instance('google_compute_region_backend_service.api', {
        network: 'net',
        health_checks: ['api'],
        backend: [{ balancing_mode: 'CONNECTION' }],
      }),
      instance('google_compute_firewall.probes', { network: 'net', source_ranges: ['35.191.0.0/16'] }),
    ];
    const plan = (after_unknown) => ({
      format_version: '1.2',
      planned_values: { root_module: { resources } },
      resource_changes: [{ address: resources[2].address, change: { after_unknown } }],
      configuration: { root_module: { resources: [{ address: resources[2].address, expressions: {} }] } },
    });
    expect([idsIn(plan({})), idsIn(plan({ allow: true }))]).toEqual([['health-check-firewall'], []]);
  });

  test('for state, resources are matched by ID, in modules too', () => {
    const subnets = ['a', 'b'].map((name, index) =>
      instance(`module.net.aws_subnet.${name}`, {
        id: `subnet-${name}`,
        vpc_id: 'vpc-1',
        cidr_block: `10.0.${index}.0/24`,
        availability_zone: 'us-east-2a',
      }),
    );
    const cluster = instance('aws_eks_cluster.main', { vpc_config: [{ subnet_ids: ['subnet-a', 'subnet-b'] }] });
    const state = {
      format_version: '1.0',
      values: { root_module: { resources: [cluster], child_modules: [{ resources: subnets }] } },
    };
    expect(checked(state).findings).toMatchObject([{ id: 'needs-two-zones', resource: 'aws_eks_cluster.main' }]);
  });

  test.each([
    ['a subnet of a new VPC', undefined, ['aws_subnet.a.id', 'aws_subnet.a'], ['needs-two-zones']],
    ['that and a variable that the plan lacks', undefined, ['aws_subnet.a.id', 'aws_subnet.a', 'var.more'], []],
    ['a splat', undefined, ['aws_subnet.a'], ['needs-two-zones']],
    ['that and a variable with an ID', undefined, ['aws_subnet.a.id', 'aws_subnet.a', 'var.old'], []],
    ['a local', undefined, ['local.subnets'], []],
    ['a subnet of a VPC that exists, maybe beside literal IDs', 'vpc-1', ['aws_subnet.a.id', 'aws_subnet.a'], []],
  ])('for a plan, a list that is made from %s', (_, vpc_id, references, ids) => {
    const resources = [
      instance('aws_subnet.a', { vpc_id, cidr_block: '10.0.0.0/24', availability_zone: 'us-east-2a' }),
      instance('aws_lb.web', {}),
    ];
    const plan = {
      format_version: '1.2',
      variables: { old: { value: 'subnet-1' } },
      planned_values: { root_module: { resources } },
      resource_changes: [{ address: 'aws_lb.web', change: { after_unknown: { subnets: true, subnet_mapping: true } } }],
      configuration: {
        root_module: { resources: [{ address: 'aws_lb.web', expressions: { subnets: { references } } }] },
      },
    };
    expect(idsIn(plan)).toEqual(ids);
  });
});

describe('the command', () => {
  const faulty = template({
    ...balanced('network', 'AB', 'A'),
    D: subnet('10.0.3.0/30', 'a'),
    E: subnet(ref('Given'), 'a'),
  });

  test('says what, where and the fix, and counts what it could not check', () => {
    const file = saved(faulty, 'stack.json');
    const { status, out } = cli('check', [file]);
    expect(status).toBe(1);
    expect(out).toContain(
      `${file}\n  error: D has the range 10.0.3.0/30, which is smaller than /28, the smallest range that AWS allows; use a /28 or larger, such as 10.0.3.0/28 [range-too-small]\n`,
    );
    expect(out).toMatch(
      /\n1 error, 1 warning\n2 resources could not be checked in full, for values that the files do not have: E and Lb. /,
    );
  });

  test('passes with warnings, and with what is waived', () => {
    const { status, out } = cli('check', [saved(faulty), '--waive', 'range-too-small=a test of the alarm']);
    expect([status, out]).toEqual([0, expect.stringContaining('0 errors, 1 warning, 1 waived')]);
  });

  test('reads several files, each as a stack of its own', () => {
    const alone = { Resources: { A: subnet('10.0.0.0/24', 'a', { VpcId: ref('Given') }) } };
    expect(cli('check --json', [saved(alone), saved(alone), saved(faulty)]).json.findings).toHaveLength(2);
  });

  test('passes a template with no network in it', () => {
    expect(checked({ Resources: { Bucket: resource('S3::Bucket', {}) } })).toEqual({
      findings: [],
      unchecked: [],
      waived: 0,
    });
  });

  test.each([
    ['an empty file', () => saved(''), 'is in no known format'],
    ['other JSON', () => saved({ name: 'package' }, 'package.json'), 'is in no known format'],
    ['a Kubernetes object', () => saved('apiVersion: v1\nkind: Service'), 'is in no known format'],
    [
      'HCL',
      () => saved('# A VPC\nresource "aws_vpc" "main" {\n  tags = { a: 1 }\n}\n', 'main.tf'),
      'give the output of `terraform show -json`',
    ],
    ['the output of terraform validate', () => saved({ format_version: '1.0', valid: false }), 'is in no known format'],
    ['a file that only has a provider', () => saved({ provider: { name: 'aws' } }), 'is in no known format'],
    ['a raw state file', () => saved({ version: 4, resources: [] }), 'is in no known format'],
    ['JSON that is cut short', () => saved('{"Resources": {', 'stack.json'), 'is not valid JSON'],
    ['an empty folder', () => scratch(), 'is not a cdk.out or cdktf.out folder'],
    ['a missing file', () => scratch('absent'), 'does not exist'],
    [
      'deep JSON',
      () => saved(`{"Resources":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 'a.json'),
      'the limit is 500 levels',
    ],
    [
      'YAML that aliases make deep',
      () => saved(`- &a0 x\n${Array.from({ length: 600 }, (_, n) => `- &a${n + 1} [*a${n}]\n`).join('')}`),
      'the limit is 500 levels',
    ],
    ['dense YAML', () => saved(`Resources: [${'1,'.repeat(2_000_000)}]`), 'more than the limit of a million keys'],
    ['a large YAML file', () => saved(`#${'x'.repeat(5 * 2 ** 20)}`), 'larger than the limit of 5 MB'],
  ])('refuses %s', (_, path, message) => {
    expect(cli('check', [path()])).toMatchObject({ status: 1, out: '', err: expect.stringContaining(message) });
  });

  test('refuses a file past 50 MB', () => {
    const file = saved('{}', 'large.json');
    truncateSync(file, 50 * 2 ** 20 + 1);
    expect(cli('check', [file]).err).toContain('larger than the limit of 50 MB');
  });

  test.each([
    ['check', 'give a file or folder'],
    ['check a --waive overlap', 'needs an id and a reason'],
    ['check a --waive overlaps=why', '"overlaps" is not a rule'],
  ])('takes %s for wrong usage', (line, message) => {
    expect(cli(line)).toMatchObject({ status: 2, err: expect.stringContaining(message) });
  });
});

test('a kOps manifest needs no name to be checked', () => {
  const manifest = cluster({
    networkCIDR: '10.0.0.0/16',
    subnets: [{ name: 'a', type: 'Private', zone: 'us-east-2a', cidr: '10.1.0.0/20' }],
  });
  expect(idsIn({ ...manifest, metadata: {} })).toEqual(['outside-network']);
});

describe('an eksctl ClusterConfig', () => {
  const found = (body) =>
    checked(
      `apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: { name: shop, region: "\${AWS_REGION}" }\n${body}`,
      'cluster.yaml',
    ).findings.map(({ id, line, resource }) => `${id} ${line} ${resource}`);
  const listed = (second) => `vpc:
  cidr: 10.0.0.0/16
  subnets:
    private:
      us-east-2a: { cidr: 10.0.0.0/20 }
      other: ${second}`;

  test.each([
    [listed('{ az: us-east-2b, cidr: 10.0.16.0/20 }'), []],
    [listed('{ az: us-east-2b, cidr: 10.0.8.0/21 }'), ['overlap 9 vpc.subnets.private.other.cidr']],
    [listed('{ az: us-east-2b, cidr: 10.1.0.0/20 }'), ['outside-network 9 vpc.subnets.private.other.cidr']],
    [listed('{ id: subnet-1, az: us-east-2b, cidr: 10.1.0.0/20 }'), []],
    [listed('{ az: us-east-2a }'), ['needs-two-zones 3 cluster shop']],
    [listed('{ az: "${ZONE}", cidr: "${RANGE}" }'), []],
    ['availabilityZones: [us-east-2a, us-east-2-chi-1a]', ['zone-without-eks 3 cluster shop']],
    ['kubernetesNetworkConfig: { serviceIPv4CIDR: 192.168.0.0/20 }', ['eks-service-range 3 cluster shop']],
    ['kubernetesNetworkConfig: { serviceIPv4CIDR: 192.168.0.0/20 }\nvpc: { cidr: 10.0.0.0/16 }', []],
    [
      'availabilityZones: [us-east-2a, us-east-2b]\nnodeGroups: [{ availabilityZones: [us-east-2a] }]',
      ['idle-zones-visible 4 availabilityZones[1]'],
    ],
    ['availabilityZones: [us-east-2a, us-east-2b]\nmanagedNodeGroups: [{ name: all }]', []],
  ])('%s', (body, findings) => expect(found(body)).toEqual(findings));
});

test('an eksctl cluster that makes its own VPC leaves nothing unchecked', () => {
  const text =
    'apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: { name: shop }\nmanagedNodeGroups: [{ name: nodes }]\n';
  expect(checked(text, 'cluster.yaml')).toEqual({ findings: [], unchecked: [], waived: 0 });
});
