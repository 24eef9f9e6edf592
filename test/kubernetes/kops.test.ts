import { parse } from 'yaml';
import * as aws from '../../lib/aws';
import * as gce from '../../lib/gce';
import { A, B, C, emitted, newStack } from '../support/aws';
import { synthIn, VPC } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import { useCompute } from '../support/compute';
import { emitted as emittedOnGce, newStack as newGceStack } from '../support/gce';
import { cluster, group, subnet, yaml } from '../support/kops';
import { findingsOf, refusal, scratch, withEnv } from '../support/scratch';

const SUBNETS = [
  subnet('Private', A, { cidr: '10.0.64.0/19' }),
  subnet('Private', B),
  subnet('Utility', A),
  subnet('Utility', B),
];
const BASIC = cluster({ networkCIDR: '10.0.0.0/16', subnets: SUBNETS });

function build(manifest, props = {}) {
  const stack = newStack();
  const network = aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile: false, ...props });
  return { network, ...emitted(stack) };
}
const withSubnets = (subnets, spec = {}) => yaml(cluster({ networkCIDR: '10.0.0.0/16', subnets, ...spec }));
const plan = (content) => cli('plan --json -f', [saved(content)]);

describe('on AWS', () => {
  test('a dynamic reference in the manifest does not reach CloudFormation, and its values stay', () => {
    const reference = '{{resolve:secretsmanager:password}}';
    const manifest = `# ${reference}\n${yaml(cluster({ ...BASIC.spec, cloudLabels: { note: reference } }))}`;
    const stack = newStack();
    const network = aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile: false });
    network.kubernetes.kopsManifest().addOutput('Manifest');
    const { Value } = emitted(stack).outputs.Manifest;
    const text = Value['Fn::Join'][1].map((part) => (typeof part === 'string' ? part : 'id')).join('');
    expect([text.includes('{{resolve:'), parse(text).spec.cloudLabels.note]).toEqual([false, reference]);
  });

  test.each([
    ['public-subnetA', 'public-subnetB', 'public'],
    ['SubnetAPublic', 'SubnetBPublic', 'public'],
  ])('%s and %s are one tier, with the logical IDs of two', (first, second, tier) => {
    const manifest = (more) =>
      withSubnets([
        subnet('Public', A, { name: first, cidr: '10.0.0.0/24' }),
        subnet('Public', B, { name: second, ...more }),
      ]);
    const tiersOf = ({ network }) => network.layout.subnets.map((each) => each.tier);
    const [together, apart] = [build(manifest({ cidr: '10.0.1.0/24' })), build(manifest({}))];
    expect([tiersOf(together), new Set(tiersOf(apart)).size]).toEqual([[tier, tier], 2]);
    expect(Object.keys(together.resources)).toEqual(Object.keys(apart.resources));

    // A lock that has them apart keeps them so.
    const lockFile = scratch('lock.json');
    const { cidr } = build(manifest({}), { lockFile }).network.layout.subnets[1];
    expect(tiersOf(build(manifest({ cidr }), { lockFile }))).toEqual(tiersOf(apart));
  });

  test('stated ranges are kept, the rest are planned, and node zones come from the instance groups', () => {
    const manifest = yaml(BASIC, group([A]), group([B], { maxSize: 0 }), group([`utility-${B}`], { role: 'Bastion' }));
    const { network, cidrs, subnet: built } = build(manifest);
    expect(cidrs).toEqual({
      [`private-${A}`]: '10.0.64.0/19',
      [`private-${B}`]: '10.0.0.0/19',
      [`utility-${A}`]: '10.0.96.0/20',
      [`utility-${B}`]: '10.0.112.0/20',
    });
    expect(network.layout.subnets.map(({ name }) => name)).toEqual(SUBNETS.map(({ name }) => name));
    expect(network.layout.nodeZones).toEqual([A]);
    expect(built(`private-${A}`).tags).toMatchObject({ 'kubernetes.io/cluster/shop.example.com': 'shared' });
    expect(built(`private-${B}`).tags).toMatchObject({ 'kubernetes.io/cluster/no-nodes-in-this-zone': 'shared' });
  });

  test.each([
    ['no instance groups', []],
    ['a group that names no subnets', [group([])]],
    ['a group that may scale up', [group([A]), group([B], { minSize: 0, maxSize: 3 })]],
  ])('with %s, every zone has nodes', (_, groups) => {
    expect(build(yaml(BASIC, ...groups)).network.layout.nodeZones).toEqual([A, B]);
  });

  test("another cluster's group is left out, with a warning", () => {
    const { network, warning } = build(
      yaml(BASIC, group([A]), group(['elsewhere'], {}, { 'kops.k8s.io/cluster': 'other' })),
    );
    expect(network.layout.nodeZones).toEqual([A]);
    expect(warning('other-cluster')).toMatch(/manifest:\d+: metadata.labels.kops.k8s.io\/cluster is "other"/);
  });

  test('v1alpha3 gives the same network', () => {
    const spec = {
      cloudProvider: { aws: {} },
      networking: { networkCIDR: '10.0.0.0/16', subnets: SUBNETS, tagSubnets: false },
    };
    const later = build(yaml({ ...cluster(spec), apiVersion: 'kops.k8s.io/v1alpha3' }));
    expect(later.resources).toEqual(build(withSubnets(SUBNETS, { DisableSubnetTags: true })).resources);
    expect(JSON.stringify(later.resources)).not.toContain('cluster/shop');
  });

  test('several subnets of a type in one zone, in additional ranges, each keep their range', () => {
    const subnets = [
      subnet('Public', A),
      subnet('Public', A, { name: `${A}-1`, cidr: '10.1.0.0/17' }),
      subnet('Public', A, { name: 'Batch_Jobs', cidr: '10.1.128.0/17' }),
      subnet('Public', A, { name: 'public' }),
    ];
    const { network, all } = build(withSubnets(subnets, { additionalNetworkCIDRs: ['10.1.0.0/16'] }));
    expect(network.layout.subnets.map(({ tier }) => tier)).toEqual([
      'public',
      'public-1',
      'batch-jobs',
      expect.stringMatching(/^public-\w{8}$/),
    ]);
    expect(network.layout.subnets.slice(1, 3).map(({ cidr }) => cidr)).toEqual(['10.1.0.0/17', '10.1.128.0/17']);
    expect(all('EC2::VPCCidrBlock')).toMatchObject([{ CidrBlock: '10.1.0.0/16' }]);
  });

  test('a DualStack subnet has the /64 that it states', () => {
    const { subnet: built } = build(withSubnets([subnet('DualStack', A, { ipv6CIDR: '/64#1f' })]));
    expect(built(`private-${A}`).Ipv6CidrBlock['Fn::Select'][0]).toBe(31);
  });

  test('each form of egress gives its route', () => {
    const forms = { nat: 'nat-0a', vm: 'i-0a', hub: 'tgw-0a', own: 'External', eip: 'eipalloc-0a' };
    const subnets = [
      ...Object.entries(forms).map(([name, egress]) => subnet('Private', A, { name, egress })),
      subnet('Utility', A),
    ];
    const manifest = withSubnets(subnets, { networkID: VPC });
    const out = synthIn([], (stack) =>
      aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, internetGatewayId: 'igw-0a', lockFile: false }),
    );
    expect(Object.keys(forms).map((name) => out.subnet(`${name}-${A}`).routes)).toMatchObject([
      [{ NatGatewayId: 'nat-0a' }],
      [{ InstanceId: 'i-0a' }],
      [{ TransitGatewayId: 'tgw-0a' }],
      [],
      [{ NatGatewayId: { Ref: out.all('EC2::NatGateway')[0].id } }],
    ]);
    expect(out.all('EC2::NatGateway')).toMatchObject([{ AllocationId: 'eipalloc-0a' }]);
  });

  describe('subnets with an id', () => {
    const subnets = [A, B].map((zone, index) => ({ name: `nodes-${index}`, type: 'Private', id: `subnet-${index}` }));
    const manifest = yaml(cluster({ subnets }), group(['nodes-1']));
    const live = [A, B].map((zone, index) => ({
      id: `subnet-${index}`,
      zone,
      cidr: `10.0.${index}.0/24`,
      kind: 'Isolated',
    }));

    test('need no zone, as the construct looks it up', () => {
      const { built, all } = synthIn(live, (stack) => {
        const network = aws.ClusterNetwork.fromKopsManifest(stack, 'Network', { manifest, lockFile: false });
        new aws.InternalLB(stack, 'Api', { network, ports: [6443] });
        return network;
      });
      expect(built.layout).toMatchObject({
        nodeZones: [B],
        subnets: [{ name: 'nodes-0', zone: A, type: 'private' }, { zone: B }],
      });
      expect(all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets).toEqual(['subnet-1']);
    });

    test('await a look-up in the command, which succeeds', () => {
      const { status, out } = cli('plan -f', [saved(manifest)]);
      expect(status).toBe(0);
      expect(out).toMatch(/nodes-0 +nodes-0 +\? +awaits look-up/);
      expect(out).toContain('await a look-up: nodes-0 (subnet-0), nodes-1 (subnet-1)');
    });

    test('take no prop that would make something', () => {
      expect(refusal(() => build(manifest, { flowLogs: true }))).toContain('flowLogs has no effect');
    });
  });

  test.each([
    [
      { ipv6CIDR: '/64#1' },
      'spec.subnets[0].cidr of "odd" is missing beside ipv6CIDR, and an IPv6-only subnet cannot be built',
    ],
    [{ cidr: '10.0.0.0/24', ipv6CIDR: '2001:db8::/64' }, 'ipv6CIDR of "odd" is "2001:db8::/64"'],
    [{ egress: 'nat-0a' }, 'egress of "odd" is "nat-0a", which a new VPC cannot reach'],
    [{ id: 'subnet-0a' }, `("utility-${A}") has no id and "odd" has one`],
  ])('a subnet with %j is refused by the construct, and shown by the command', (fields, message) => {
    const manifest = withSubnets([subnet('Private', A, { name: 'odd', ...fields }), subnet('Utility', A)]);
    expect(refusal(() => build(manifest))).toContain(message);
    const { status, json } = plan(manifest);
    expect(status).toBe(0);
    expect(json.subnets.map(({ name }) => name)).toEqual(['odd', `utility-${A}`]);
    expect(json.findings[0]).toMatchObject({ id: 'cannot-build', message: expect.stringContaining(message) });
  });

  test.each([
    [{ podCIDR: '10.0.128.0/17' }, 'spec.podCIDR has the range 10.0.128.0/17'],
    [{ serviceClusterIPRange: '10.0.0.0/20' }, 'spec.serviceClusterIPRange has the range 10.0.0.0/20'],
    [{ additionalNetworkCIDRs: ['100.100.0.0/16'] }, 'spec.nonMasqueradeCIDR has the default range 100.64.0.0/10'],
    [{ additionalNetworkCIDRs: ['100.64.0.0/16'], networking: { amazonvpc: {} } }, 'default range 100.64.0.0/13'],
  ])('the overlap in %j is reported', (spec, message) => {
    expect(build(withSubnets(SUBNETS, spec)).warning('cluster-range-overlap')).toContain(message);
    expect(plan(withSubnets(SUBNETS, spec)).json.findings[0].message).toContain(message);
  });

  test('with the VPC CNI, pods are meant to be in the network', () => {
    const env = [{ name: 'ENABLE_PREFIX_DELEGATION', value: 'true' }];
    const spec = {
      nonMasqueradeCIDR: '100.64.0.0/10',
      additionalNetworkCIDRs: ['100.100.0.0/16'],
      networking: { amazonvpc: { env } },
    };
    const { network, warning } = build(withSubnets(SUBNETS, spec));
    expect([network.layout.podNetworking, warning('cluster-range-overlap')]).toEqual(['vpc-cni-prefix', undefined]);
  });

  test('under a lock, a zone that is added to the manifest moves nothing', () => {
    const lockFile = scratch('lock.json');
    const before = build(yaml(BASIC), { lockFile }).resources;
    expect(
      build(withSubnets([subnet('Private', C), subnet('Utility', C), ...SUBNETS]), { lockFile }).resources,
    ).toMatchObject(before);
  });
});

describe('on GCE', () => {
  const compute = useCompute();
  const nodes = { name: 'us-east4', type: 'Private', region: 'us-east4' };
  const onGce = (spec) => yaml(cluster({ cloudProvider: 'gce', project: 'demo-project', subnets: [nodes], ...spec }));
  function buildOnGce(spec, props = {}) {
    const stack = newGceStack();
    const network = gce.ClusterNetwork.fromKopsManifest(stack, 'network', {
      manifest: onGce(spec),
      lockFile: false,
      ...props,
    });
    return { network, ...emittedOnGce(stack) };
  }

  test("a subnet with no CIDR gets kOps's size, and with kopsNames, kOps's names", () => {
    const { ranges, all, network } = buildOnGce({}, { kopsNames: true });
    expect(ranges).toEqual({ 'us-east4-shop-example-com': '10.0.0.0/20' });
    expect(all('network')[0].name).toBe('shop-example-com');
    expect(network.nodeTags).toContain('shop-example-com-k8s-io-role-node');
  });

  test('with alias ranges, what is stated is kept and the rest is planned', () => {
    expect(buildOnGce({ networking: { gce: {} }, podCIDR: '172.16.0.0/14' }).ranges).toEqual({
      'shop-example-com-us-east4-a522ddee': '10.1.0.0/19',
      'pods-shop-example-com': '172.16.0.0/14',
      'services-shop-example-com': '10.0.0.0/16',
    });
  });

  test('an overlay pod range is kept clear, and External egress makes no NAT', () => {
    const { ranges, all } = buildOnGce({ podCIDR: '10.0.0.0/14', subnets: [{ ...nodes, egress: 'External' }] });
    expect([Object.values(ranges), all('router_nat')]).toEqual([['10.4.0.0/20'], []]);
  });

  test('subnets with ids are looked up, and a range that GCE contradicts is refused', async () => {
    await compute.network('shared');
    await compute.subnet('shared', 'theirs', '10.7.0.0/20');
    await compute.subnet('shared', 'edge', '10.8.0.0/24');
    const look = (cidr?) => {
      const subnets = [
        { ...nodes, id: 'theirs', cidr },
        { name: 'utility', type: 'Utility', region: 'us-east4', id: 'edge' },
      ];
      return withEnv(compute.env(), () =>
        buildOnGce({ networkID: 'shared', subnets }, { contextFile: scratch('context.json') }),
      );
    };
    const { network, addresses } = look();
    expect([network.nodeSubnet.cidr, addresses]).toEqual(['10.7.0.0/20', []]);
    expect(network.kubernetes.serviceAnnotations().text).toContain('internal-load-balancer-subnet: edge');
    expect(refusal(() => look('10.0.32.0/20'))).toContain(
      'manifest:13: spec.subnets[0].cidr is "10.0.32.0/20", but GCE says "10.7.0.0/20"',
    );
  });

  test('a manifest of one cloud is refused by the construct of the other', () => {
    expect(refusal(() => build(onGce({})))).toContain(
      'spec.cloudProvider is gce; import ClusterNetwork from cdk-cluster-network/gce',
    );
  });
});

describe('files as people save them', () => {
  const documents = [BASIC, group([A])];
  const text = yaml(...documents);
  const withAnchors = text
    .replace(
      `- name: ${A}\n      type: Private\n      zone: ${A}`,
      `- &first\n      name: ${A}\n      type: Private\n      zone: &zone ${A}`,
    )
    .replace(`type: Utility\n      zone: ${A}`, 'type: Utility\n      zone: *zone')
    .replace(`- name: ${B}\n      type: Private`, `- <<: *first\n      cidr: null\n      name: ${B}`);

  test.each([
    ['another order', yaml(...documents.toReversed())],
    ['a JSON list', JSON.stringify(documents, undefined, '\t')],
    ['a List object', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: documents })],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['byte order marks', `\uFEFF${text.replace('---\n', '\uFEFF---\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['comments and empty documents', `---\n# {{ none }}\n---\n${text}---\n...\n`],
    ['other kinds of object', `${text}---\napiVersion: v1\nkind: ConfigMap\ndata: { script: "{{ x }} $HOME" }\n`],
    ['anchors and merge keys', withAnchors],
    ['a merge key with nothing after it', text.replace('  networkCIDR', '  <<: # *shared\n  networkCIDR')],
    ['two merge keys', withAnchors.replace('- <<: *first', '- <<: { cidr: null }\n      <<: *first')],
    ['one anchor used a thousand times', `${text}---\nkind: Other\na: &a x\nb: [${'*a, '.repeat(1000)}]\n`],
    ['UTF-16, big-endian', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ])('%s gives the same result', (_, content) => {
    expect(content).not.toBe(text);
    const [{ json }, plain] = [plan(content), plan(text)];
    expect([json.subnets, json.nodeZones]).toEqual([plain.json.subnets, [A]]);
  });

  test('so do separate files', () => {
    const manifestFile = documents.map((document) => saved(yaml(document)));
    expect(build(undefined, { manifestFile }).network.layout.nodeZones).toEqual([A]);
    expect(
      cli(
        'plan --json',
        manifestFile.flatMap((file) => ['-f', file]),
      ).json.nodeZones,
    ).toEqual([A]);
  });

  const bomb = ['a: &a0 [x, x]', ...Array.from({ length: 40 }, (_, n) => `b${n}: &a${n + 1} [*a${n}, *a${n}]`)].join(
    '\n',
  );
  test.each([
    [text.replace('type: Utility', 'type: Utilty'), ':17: spec.subnets[2].type "Utilty" is not one of'],
    [
      text.replace('10.0.64.0/19', '10.0.64.1/19'),
      ':12: spec.subnets[0].cidr has the range 10.0.64.1/19, which has host bits set; use 10.0.64.0/19',
    ],
    [
      text.replace('10.0.64.0/19', '10.9.0.0/19'),
      ":12: spec.subnets[0].cidr has the range 10.9.0.0/19, which is outside its VPC's 10.0.0.0/16",
    ],
    [text.replace('10.0.64.0/19', '[1]'), ':12: spec.subnets[0].cidr must be text, not [ 1 ]'],
    [text.replace(`      zone: ${B}\n`, ''), ':13: spec.subnets[1].zone is missing'],
    [
      text.replace(`zone: ${B}`, 'zone: eu-west-1a'),
      ':15: spec.subnets[1].zone "eu-west-1a" is not in one region with "us-east-2a"',
    ],
    [text.replace(`    - ${A}`, '    - nowhere'), ':30: spec.subnets[0] "nowhere" is not one of'],
    [text.replace(`name: ${B}`, `name: ${A}`), `:13: spec.subnets[1].name is "${A}", as an earlier subnet's is`],
    [text.replace(`name: ${B}`, 'name: "a\\"\\n<b>"'), ':13: spec.subnets[1].name "a\\"\\n<b>" must be letters'],
    [text.replace('cidr: 10.0.64.0/19', 'egress: igw-1'), ':12: spec.subnets[0].egress is "igw-1"; use External'],
    [
      text.replace('cloudProvider: aws', 'cloudProvider: azure'),
      ':6: spec.cloudProvider is "azure", and only aws and gce are supported',
    ],
    [text.replace('v1alpha2', 'v1alpha1'), ':1: apiVersion "kops.k8s.io/v1alpha1" is not one of'],
    [
      text.replace('shop.example.com', '{{ .name }}'),
      ':4: the line has "name: {{ .name }}", so this is an unrendered template',
    ],
    [
      text.replace('  subnets:', '  {{- range .zones }}\n  subnets:'),
      ':8: the line has "{{- range .zones }}", so this is an unrendered',
    ],
    [text.replace('10.0.0.0/16', '${CIDR}'), ':7: spec.networkCIDR has "${CIDR}", so this is an unrendered template'],
    [
      text.replace('  networkCIDR', '  cloudProvider: aws\n  networkCIDR'),
      ':7: the key "cloudProvider" is there twice',
    ],
    [text.replace('  networkCIDR', '\tnetworkCIDR'), ':7: this is not valid YAML'],
    [yaml(BASIC, cluster(BASIC.spec, 'other')), 'is of a second Cluster, "other"'],
    [yaml(group([A])), ' has no kOps Cluster'],
    ['', ' has no kOps Cluster'],
    ['a: &a [*a]', ':1: the alias *a has no anchor that ends before it'],
    ['a: &a x\nb: { <<: *a }', ':2: this is not valid YAML: Merge sources must be maps'],
    [withAnchors.replace('type: Utility', 'type: *zone'), ':19: spec.subnets[2].type "us-east-2a" is not one of'],
    [bomb, 'aliases expand to millions of values'],
    ['['.repeat(50_000), /nested too deeply|not valid YAML/],
    [`${text}#${'x'.repeat(5 * 2 ** 20)}`, ' is larger than the limit of 5 MB'],
  ])('bad file %# is refused by the construct and the command', (content, message) => {
    const manifestFile = saved(content);
    const { status, err } = cli('plan -f', [manifestFile]);
    const [{ id, message: ofConstruct }] = findingsOf(() => build(undefined, { manifestFile }));
    expect([status, err]).toEqual([1, `error: ${ofConstruct} [${id}]`]);
    expect(err).toContain(manifestFile);
    expect(err).toMatch(message);
  });

  test.each([
    [{ manifest: undefined }, 'give either manifestFile'],
    [{ manifest: 'cluster.yaml' }, 'for a path, use manifestFile'],
    [{ manifest: undefined, manifestFile: 'absent.yaml' }, 'absent.yaml does not exist'],
    [{ zones: [A] }, 'zones is unknown'],
  ])('the props %j are refused', (props, message) => {
    expect(refusal(() => build(text, props))).toContain(message);
  });
});

describe('a manifest is held to the limits of props', () => {
  const many = (length, make) => Array.from({ length }, (_, index) => make(index));
  test.each([
    [64, { subnets: many(70, (n) => subnet('Public', 'us-east-2a', { name: `t${n}`, cidr: `10.0.${n}.0/24` })) }],
    [49, { additionalNetworkCIDRs: many(55, (n) => `10.${n + 2}.0.0/16`) }],
    [32, { subnets: many(40, (n) => subnet('Public', `us-east-2-x${n}`)) }],
  ])('of %i', (limit, spec) => {
    const manifest = yaml(cluster({ networkCIDR: '10.0.0.0/16', subnets: [subnet('Public', 'us-east-2a')], ...spec }));
    const make = () => aws.ClusterNetwork.fromKopsManifest(newStack(), 'Network', { manifest, lockFile: false });
    expect(refusal(make)).toContain(`the limit is ${limit}`);
  });
});
