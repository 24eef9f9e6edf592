// Damaged input gives a result or a finding, and never an internal error. Set FUZZ_RUNS and EDIT_SEED to search further.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'yaml';
import { cli, saved } from '../support/cli';
import { acl, attachment, gatewayEndpoint, routed, viaTransit } from '../support/routed';
import { scratch } from '../support/scratch';
import { writeModule } from '../support/terraform';

const SEARCH = { numRuns: Number(process.env.FUZZ_RUNS ?? 150), seed: Number(process.env.EDIT_SEED ?? 13) };
const TIMEOUT = 60_000 + SEARCH.numRuns * 200;
const textOf = (path) => readFileSync(join(__dirname, '../..', path), 'utf8');

function expectNoCrash(...words) {
  const { json, err } = cli(...words, '--json');
  expect([
    words,
    json?.findings?.find(({ id }) => id === 'internal'),
    /is not a function|Cannot read prop/.test(err),
  ]).toEqual([words, undefined, false]);
}

const madeOf = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 10 }).map((some) => some.join(''));
const range = fc.oneof(
  madeOf('10', '0', '256', '.', '.0.0', '/', '/16', '/33', '-1', ' ', '::', '1e3', '0x1', '٣'),
  fc.tuple(fc.ipV4(), fc.nat(34)).map((parts) => parts.join('/')),
);
const zone = madeOf('us-east-2', 'a', 'b', 'use1-az', '1', '-', '-wl1-', 'mci-1', ',', ' ', 'A', '__proto__');
const word = fc.oneof(
  range,
  zone,
  fc.constantFrom('', 'Vpc', 'Nodes', 'Stage', 'Small', 'constructor', 'AWS::Region', '${Vpc}', '${'),
);
const FUNCTIONS =
  'Sub Join Select Split Cidr GetAZs GetAtt If FindInMap ImportValue Equals Not And Or Length ForEach::a'.split(' ');
const { junk } = fc.letrec<any>((tie) => ({
  junk: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.constantFrom(null, true, 0, 1, -1, 1.5, 1e21, {}, [])),
    fc.array(tie('junk'), { maxLength: 3 }),
    fc
      .tuple(fc.constantFrom('Ref', 'Condition', 'references', ...FUNCTIONS.map((name) => `Fn::${name}`)), tie('junk'))
      .map(([name, value]) => ({ [name]: value })),
  ),
}));

function pathsIn(value, path: string[] = []): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => [[...path, key], ...pathsIn(part, [...path, key])]);
}

/** The document as JSON, with up to three of its values replaced or taken out. */
function damaged(document) {
  const edit = fc.tuple(fc.constantFrom(...pathsIn(document)), fc.option(junk, { nil: undefined }));
  return fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = structuredClone(document);
    for (const [path, value] of edits) {
      const parent = path.slice(0, -1).reduce((part, key) => part?.[key], copy);
      if (typeof parent === 'object' && parent !== null && path.at(-1)! in parent)
        parent[path.at(-1)!] = structuredClone(value);
    }
    return JSON.stringify(copy);
  });
}

const subnet = (CidrBlock, AvailabilityZone) => ({
  Type: 'AWS::EC2::Subnet',
  Properties: { VpcId: { Ref: 'Vpc' }, CidrBlock, AvailabilityZone },
});
const TEMPLATE = {
  Parameters: { Stage: { Type: 'String', Default: 'test', AllowedValues: ['test', 'live'] } },
  Mappings: { Ranges: { test: { Vpc: '10.0.0.0/16' } } },
  Conditions: { Small: { 'Fn::Not': [{ 'Fn::Equals': [{ Ref: 'Stage' }, 'live'] }] } },
  Resources: {
    Vpc: { Type: 'AWS::EC2::VPC', Properties: { CidrBlock: { 'Fn::FindInMap': ['Ranges', { Ref: 'Stage' }, 'Vpc'] } } },
    Nodes: subnet(
      { 'Fn::Select': [0, { 'Fn::Cidr': [{ 'Fn::GetAtt': ['Vpc', 'CidrBlock'] }, 4, 8] }] },
      { 'Fn::Select': [0, { 'Fn::GetAZs': '' }] },
    ),
    Data: subnet(
      { 'Fn::If': ['Small', { 'Fn::Join': ['.', ['10.0.9', '0/24']] }, '10.0.8.0/23'] },
      { 'Fn::Sub': '${AWS::Region}b' },
    ),
    Lb: {
      Type: 'AWS::ElasticLoadBalancingV2::LoadBalancer',
      Condition: 'Small',
      Properties: { Subnets: [{ Ref: 'Nodes' }, { Ref: 'Data' }] },
    },
  },
};

const planned = (type, name, values, module = '') => ({
  address: `${module}${type}.${name}`,
  mode: 'managed',
  type,
  name,
  values,
});
const PLAN = {
  format_version: '1.2',
  planned_values: {
    root_module: {
      resources: [planned('aws_vpc', 'main', { cidr_block: '10.0.0.0/16' })],
      child_modules: [
        {
          address: 'module.a',
          resources: [
            planned('aws_subnet', 'nodes', { cidr_block: '10.0.0.0/24', availability_zone: 'us-east-2a' }, 'module.a.'),
          ],
        },
      ],
    },
  },
  resource_changes: [
    { address: 'module.a.aws_subnet.nodes', change: { actions: ['create'], after_unknown: { vpc_id: true } } },
  ],
  configuration: {
    root_module: {
      module_calls: {
        a: {
          expressions: { vpc: { references: ['aws_vpc.main.id', 'aws_vpc.main'] } },
          module: {
            outputs: { id: { expression: { references: ['aws_subnet.nodes.id'] } } },
            resources: [{ address: 'aws_subnet.nodes', expressions: { vpc_id: { references: ['var.vpc'] } } }],
          },
        },
      },
    },
  },
};

const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), SEARCH);

test(
  'ranges and zones',
  () => {
    holds(fc.tuple(fc.constantFrom('aws', 'gce'), range, range, zone), ([cloud, cidr, reserved, zones]) => {
      const place = cloud === 'aws' ? `--zones=${zones}` : '--region=us-east4';
      expectNoCrash('plan', [`--cloud=${cloud}`, `--cidr=${cidr}`, `--reserved=${reserved}`, place]);
      expectNoCrash('plan', [`--cloud=${cloud}`, '--cidr=10.0.0.0/16', place]);
    });
  },
  TIMEOUT,
);

test.each([
  ['intrinsic functions', TEMPLATE],
  ['plan references', PLAN],
  ['a kOps manifest', parse(textOf('examples/aws/cluster.yaml').split(/^---$/m)[0])],
])(
  '%s',
  (_, document) => {
    expect(cli('check', [saved(document)]).err).toBe('');
    holds(damaged(document), (text) => {
      expectNoCrash('check', [saved(text)]);
      expectNoCrash('adopt --cluster-name shop', [saved(text), '--lock', scratch('lock.json')]);
    });
  },
  TIMEOUT,
);

const inState = (type, name, values) => ({
  address: `${type}.${name}`,
  mode: 'managed',
  type,
  values: { id: name, ...values },
});
const DEPLOYED = [
  inState('aws_vpc', 'vpc', { cidr_block: '10.0.0.0/16' }),
  inState('aws_subnet', 'a', { vpc_id: 'vpc', cidr_block: '10.0.0.0/24', availability_zone: 'us-east-2a' }),
  inState('aws_route_table', 'table', { vpc_id: 'vpc', route: [{ cidr_block: '0.0.0.0/0', nat_gateway_id: 'nat' }] }),
  inState('aws_route_table_association', 'use', { subnet_id: 'a', route_table_id: 'table' }),
  inState('aws_nat_gateway', 'nat', { subnet_id: 'a', allocation_id: 'eipalloc-1' }),
  inState('google_compute_subnetwork', 'nodes', {
    network: 'net',
    secondary_ip_range: [{ range_name: 'pods', ip_cidr_range: '10.4.0.0/14' }],
  }),
  inState('google_compute_firewall', 'probes', {
    network: 'net',
    source_ranges: ['35.191.0.0/16'],
    allow: [{ protocol: 'tcp', ports: ['80'] }],
  }),
];
const ACTIONS = [['no-op'], ['create', 'delete'], ['update'], ['update'], ['no-op'], ['update'], ['update']];
const CHANGING = {
  format_version: '1.2',
  planned_values: { root_module: { resources: DEPLOYED } },
  resource_changes: DEPLOYED.map(({ values, ...resource }, index) => ({
    ...resource,
    change: {
      actions: ACTIONS[index],
      before: values,
      after: {},
      replace_paths: [['cidr_block']],
      before_sensitive: { id: index === 4 },
    },
  })),
};
const ROUTED = routed(
  {
    ...acl(['B'], 'out 1 allow 0.0.0.0/0', 'in 1 allow 0.0.0.0/0 1024-65535'),
    Attachment: attachment(['B']),
    Office: viaTransit('192.168.0.0/16'),
    S3: gatewayEndpoint('s3', 'Private'),
  },
  { Outputs: { Id: { Value: { Ref: 'B' }, Export: { Name: 'b' } } } },
);

test.each([
  ['a routed template', ROUTED],
  ['a template with functions', TEMPLATE],
  ['a plan', CHANGING],
])(
  'a review of %s',
  (_, document) => {
    holds(damaged(document), (text) => {
      const files =
        document === CHANGING
          ? [[saved(text)]]
          : [
              [saved(document), saved(text)],
              [saved(text), saved(document)],
            ];
      for (const each of files)
        expect([text, cli('review --markdown', each).err]).toEqual([text, expect.not.stringContaining('[internal]')]);
    });
  },
  TIMEOUT,
);

test.each(['aws', 'gce'])(
  'a lock on %s',
  (cloud) => {
    const folder = `test/release/fixtures/be1d35e/modules/${cloud}`;
    const [input, lock] = ['network.yaml', 'network.lock.json'].map((name) => textOf(`${folder}/${name}`));
    // The upgrade stops, so the lock gains a pending edit too.
    const withEdit = saved(lock, 'lock.json');
    const writeWith = (file) =>
      writeModule(input, { file: join(file, '../network.yaml'), flags: ['--lock', file, '--json'] });
    writeWith(withEdit);
    expect(readFileSync(withEdit, 'utf8')).toContain('"pending"');
    holds(damaged(JSON.parse(readFileSync(withEdit, 'utf8'))), (text) => {
      const file = saved(text, 'lock.json');
      expectNoCrash('lock show', [file]);
      expectNoCrash('lock diff', [withEdit, file]);
      expectNoCrash('lock accept', [saved(text, 'lock.json')]);
      expect(writeWith(file).json.findings.filter(({ id }) => id === 'internal')).toEqual([]);
    });
  },
  TIMEOUT,
);
