// Parameters, conditions and nested stacks.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cli, saved } from '../support/cli';
import { scratch } from '../support/scratch';
import { balanced, config, ref, resource, subnet, template } from '../support/templates';

const text = (Default?, more = {}) => ({ Type: 'String', Default, ...more });
const equals = (name, value) => ({ 'Fn::Equals': [ref(name), value] });
const said = ({ json }) => json.findings.map(({ severity, id, resource }) => `${severity} ${id} ${resource}`);
const run = (stack, ...flags) => cli('check --json', [saved(stack, 'stack.json')], flags);

describe('a parameter', () => {
  const Parameters = { First: text('10.0.8.0/24'), Second: text('10.0.8.0/25'), Third: text('10.0.9.0/24') };
  const stack = template(
    { D: subnet(ref('First'), 'a'), E: subnet({ 'Fn::Sub': '${Second}' }, 'a'), F: subnet(ref('Third'), 'a') },
    { Parameters },
  );

  test('at its default gives a warning, which names just the defaults that it rests on', () => {
    const { status, json } = run(stack);
    expect([status, json.unchecked]).toEqual([0, []]);
    expect(json.findings).toMatchObject([
      {
        severity: 'warning',
        message:
          'E has the range 10.0.8.0/25, which overlaps the range 10.0.8.0/24 of D; make them disjoint. ' +
          'This rests on the defaults of First and Second',
        restsOn: [
          { kind: 'default', name: 'First' },
          { kind: 'default', name: 'Second' },
        ],
      },
    ]);
    expect(cli('check', [saved(stack)]).out).toContain('give --parameter KEY=VALUE or --parameters FILE');
  });

  test('that is given settles the finding, one way or the other', () => {
    expect(said(run(stack, '--parameter', 'Second=10.0.10.0/24'))).toEqual([]);
    expect(run(stack, '--parameter', 'Second=10.0.8.0/26').json.findings[0].message).toMatch(/the default of First$/);
    expect(said(run(stack, '--parameter', 'Second=10.0.8.0/26', '--parameter', 'First=10.0.8.0/24'))).toEqual([
      'error overlap E',
    ]);
  });

  test.each([
    ["the CLI's list", [{ ParameterKey: 'Second', ParameterValue: '10.1.0.0/24' }]],
    ['a list of pairs', ['Second=10.1.0.0/24']],
    ["CodePipeline's", { Parameters: { Second: '10.1.0.0/24' }, Tags: {} }],
    ["Git sync's", 'template-file-path: stack.json\nparameters:\n  Second: 10.1.0.0/24\n'],
    ['a mapping, in UTF-16', Buffer.from('\uFEFF{\r\n\t"Second": "10.1.0.0/24"\r\n}', 'utf16le')],
  ])('comes from a file: %s', (_, content) => {
    expect(said(run(stack, '--parameters', saved(content)))).toEqual(['error outside-network E']);
    expect(said(run(stack, '--parameters', saved(content), '--parameter', 'Second=10.0.10.0/24'))).toEqual([]);
  });

  test('that keeps its previous value, or is in Systems Manager, is unknown', () => {
    expect(said(run(stack, '--parameters', saved([{ ParameterKey: 'Second', UsePreviousValue: true }])))).toEqual([]);
    const stored = { ...Parameters, Second: { Type: 'AWS::SSM::Parameter::Value<String>', Default: '/vpc/range' } };
    expect(said(run({ ...stack, Parameters: stored }))).toEqual([]);
  });

  test.each([
    [
      ['--parameter', 'Secnod=x'],
      'no stack here has the parameter "Secnod"; give one of First, Second, Third and Size',
    ],
    [['--parameter', 'Size=Large'], 'the parameter Size cannot be "Large"; give one of small and large'],
    [['--parameters', saved([{ Key: 'Second' }])], ':1: [0] is { Key: \'Second\' }; write { "ParameterKey"'],
    [['--parameters', saved('Second=10.1.0.0/24')], 'must be a list of { ParameterKey, ParameterValue }'],
  ])('%j is refused', (flags, message) => {
    const sized = {
      ...stack,
      Parameters: { ...Parameters, Size: text('small', { AllowedValues: ['small', 'large'] }) },
    };
    expect(run(sized, ...flags)).toMatchObject({ status: 1, err: expect.stringContaining(message) });
  });

  test('feeds lists, mappings and Fn::Cidr, and the region can be given too', () => {
    const cut = template(
      {
        Vpc: resource('EC2::VPC', { CidrBlock: { 'Fn::FindInMap': ['Ranges', ref('AWS::Region'), 'Vpc'] } }),
        D: subnet({ 'Fn::Select': [0, { 'Fn::Cidr': [{ 'Fn::Select': [1, ref('Ranges')] }, 4, ref('Bits')] }] }, 'a'),
      },
      {
        Mappings: { Ranges: { 'us-east-2': { Vpc: '10.0.0.0/21' } } },
        Parameters: {
          Ranges: { Type: 'CommaDelimitedList', Default: 'none, 10.0.8.0/24' },
          Bits: { Type: 'Number', Default: 3 },
        },
      },
    );
    expect(said(run(cut))).toEqual(['warning range-too-small D']);
    expect(said(run(cut, '--parameter', 'AWS::Region=us-east-2', '--parameter', 'Bits=4'))).toEqual([
      'warning outside-network D',
    ]);
  });

  test('that lists zones has a different one at each position', () => {
    const zoned = (index) =>
      template(
        {
          ...balanced('application', 'AB', 'AB'),
          A: subnet('10.0.0.0/24', { 'Fn::Select': [0, ref('Zones')] }),
          B: subnet('10.0.1.0/24', { 'Fn::Select': [index, ref('Zones')] }),
        },
        { Parameters: { Zones: { Type: 'List<AWS::EC2::AvailabilityZone::Name>' } } },
      );
    expect(run(zoned(0)).json.findings[0].message).toContain('subnets only in Zones #1');
    expect(said(run(zoned(1)))).toEqual([]);
  });

  test('is a variable, in a Terraform configuration', () => {
    const stack = config(
      { 'subnetwork.nodes': { ip_cidr_range: '${var.range}' } },
      { variable: { range: { default: '10.0.0.0/30' } } },
    );
    expect(said(run(stack))).toEqual(['warning range-too-small google_compute_subnetwork.nodes']);
    expect(said(run(stack, '--parameter', 'range=10.0.0.0/20'))).toEqual([]);
  });
});

describe('a condition', () => {
  const Conditions = {
    IsProd: equals('Stage', 'prod'),
    IsDev: equals('Stage', 'dev'),
    IsNotProd: { 'Fn::Not': [{ Condition: 'IsProd' }] },
    IsLarge: equals('Size', 'large'),
  };
  const on = (Condition, cidr) => ({ ...subnet(cidr, 'a'), Condition });
  const stack = (resources, stage?) =>
    template(resources, { Conditions, Parameters: { Stage: text(stage), Size: text() } });

  test('does not excuse a subnet that is wrong whenever it is made', () => {
    const tiny = { D: on('IsProd', '10.0.8.0/30') };
    expect([undefined, 'prod', 'dev'].flatMap((stage) => said(run(stack(tiny, stage))))).toEqual([
      'error range-too-small D',
      'error range-too-small D',
      'warning range-too-small D',
    ]);
    expect(run(stack(tiny, 'dev')).json.findings[0].message).toMatch(/rests on the condition IsProd being true$/);
    expect(run(stack(tiny), '--parameter', 'Stage=dev').json).toEqual({ findings: [], unchecked: [], waived: 0 });
  });

  test.each([
    ['IsDev', []],
    ['IsNotProd', []],
    ['IsProd', ['error overlap E']],
    ['IsLarge', ['warning overlap E']],
  ])('beside IsProd, a subnet of the same range on %s gives %j', (other, findings) => {
    for (const stage of [undefined, 'prod']) {
      const result = run(stack({ D: on('IsProd', '10.0.8.0/24'), E: on(other, '10.0.8.0/24') }, stage));
      expect([said(result), result.json.unchecked]).toEqual([findings, []]);
    }
  });

  test('chooses the branch of Fn::If', () => {
    const second = { 'Fn::If': ['IsProd', ref('B'), ref('AWS::NoValue')] };
    const resources = balanced('application', [ref('A'), second], 'A');
    expect(said(run(stack(resources, 'prod')))).toEqual([]);
    expect(said(run(stack(resources, 'dev')))).toEqual(['warning needs-two-zones Lb']);
    expect(said(run(stack(resources, 'prod'), '--parameter', 'Stage=dev'))).toEqual(['error needs-two-zones Lb']);
  });

  test('does not make a fault of the default that turns a resource off', () => {
    const optional = template(
      { D: on('HasRange', ref('Range')) },
      { Parameters: { Range: text('none') }, Conditions: { HasRange: { 'Fn::Not': [equals('Range', 'none')] } } },
    );
    expect(run(optional).json).toMatchObject({
      findings: [],
      unchecked: expect.arrayContaining([expect.objectContaining({ id: 'overlap' })]),
    });
  });

  test('that doubles at each of 60 levels is worked out at once', () => {
    const chain = Array.from({ length: 60 }, (_, n) => [
      `C${n + 1}`,
      { 'Fn::And': [{ Condition: `C${n}` }, { Condition: `C${n}` }] },
    ]);
    const deep = template(
      { D: on('C20', '10.0.8.0/30'), E: on('C60', '10.0.9.0/24') },
      { Conditions: { C0: { 'Fn::Equals': [1, 1] }, ...Object.fromEntries(chain) } },
    );
    expect(said(run(deep))).toEqual(['error range-too-small D']);
  });
});

describe('a nested stack', () => {
  const nested = (TemplateURL, Parameters?, more?) =>
    resource('CloudFormation::Stack', { TemplateURL, Parameters }, more);
  const output = (id, name) => ({ 'Fn::GetAtt': `${id}.Outputs.${name}` });
  const network = template(
    { B: subnet(ref('Range'), ref('Zone')) },
    {
      Parameters: { Range: text('10.0.1.0/24'), Zone: text('us-east-2b') },
      Outputs: { Subnets: { Value: { 'Fn::Join': [',', [ref('A'), ref('B'), ref('AWS::NoValue')]] } } },
    },
  );
  const web = {
    Parameters: { Subnets: { Type: 'List<AWS::EC2::Subnet::Id>' } },
    Resources: { Lb: resource('ElasticLoadBalancingV2::LoadBalancer', { Subnets: ref('Subnets') }) },
  };
  function checkFamily(root, ...given) {
    const folder = scratch();
    for (const [name, body] of Object.entries({
      'root.json': root,
      'parts/network.json': network,
      'parts/web.json': web,
    })) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), JSON.stringify(body));
    }
    const { findings } = cli(
      'check --json',
      ['root.json', ...given].map((name) => join(folder, name)),
    ).json;
    return findings.map(({ severity, id, nestedStack, resource }) => `${severity} ${id} ${nestedStack}/${resource}`);
  }

  test("gets its parent's values, each time that it is deployed", () => {
    const Resources = {
      Good: nested('parts/network.json'),
      Bad: nested('./parts/network.json', { Range: '10.0.0.0/25' }),
      Unsure: nested('parts/network.json', { Range: ref('Given') }),
      Off: nested('parts/network.json', { Range: '10.0.0.0/25' }, { Condition: 'Never' }),
      Itself: nested('root.json'),
    };
    const root = {
      Resources,
      Parameters: { Given: text('10.0.1.0/30') },
      Conditions: { Never: { 'Fn::Equals': [1, 2] } },
    };
    expect(checkFamily(root)).toEqual(['error overlap Bad/B', 'warning range-too-small Unsure/B']);
  });

  test('that is not found is said to be unchecked', () => {
    const { status, err } = run({
      Resources: { Net: nested('gone.json'), Web: nested('https://example.com/web.json') },
    });
    expect([status, err.replace(/note: \S+ /g, '').split('\n')]).toEqual([
      0,
      [
        'the nested stack Net is not checked; there is no template at "gone.json"',
        'the nested stack Web is not checked; give its template, and no other file with that name',
      ],
    ]);
  });

  test('in S3 is matched with a file that is given, and passes its outputs to a sibling', () => {
    const url = (name) => ({ 'Fn::Sub': `https://\${Bucket}.s3.amazonaws.com/\${Prefix}parts/${name}.json` });
    const root = (Zone) => ({
      Resources: {
        Net: nested(url('network'), { Zone }),
        Web: nested(url('web'), { Subnets: output('Net', 'Subnets') }),
      },
    });
    const parts = ['parts/web.json', 'parts/network.json'];
    expect(checkFamily(root('us-east-2a'), ...parts)).toEqual([
      'error needs-two-zones Web/Lb',
      'error two-subnets-in-zone Web/Lb',
    ]);
    expect(checkFamily(root('us-east-2b'), ...parts)).toEqual([]);
    expect(checkFamily(root('us-east-2a'))).toEqual([]);
  });
});

describe('two subnets that overlap by their defaults, of which one is off by default,', () => {
  const not = (condition) => ({ 'Fn::Not': [condition] });
  test.each([
    ['if one parameter decides both', not(equals('Zones', '1')), equals('Zones', '3'), ['warning overlap E']],
    [
      'if its own range has a part in that',
      equals('Zones', '2'),
      { 'Fn::And': [equals('More', 'yes'), not(equals('Second', ''))] },
      ['warning overlap E'],
    ],
    ['but not if they exclude each other', equals('Zones', '2'), equals('Zones', '3'), []],
  ])('are a warning %s', (_, HasD, HasE, expected) => {
    const Parameters = { First: text('10.0.8.0/24'), Second: text('10.0.8.0/25'), Zones: text('2'), More: text('no') };
    const subnets = {
      D: { ...subnet(ref('First'), 'a'), Condition: 'HasD' },
      E: { ...subnet(ref('Second'), 'a'), Condition: 'HasE' },
    };
    expect(said(run(template(subnets, { Parameters, Conditions: { HasD, HasE } })))).toEqual(expected);
  });
});
