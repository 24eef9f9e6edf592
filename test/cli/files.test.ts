// Files as people really save them. Each gives the result of a clean one, or a message that names the cause.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { adopt } from '../adopt/support';
import { cli, saved } from '../support/cli';
import { cluster, subnet, yaml } from '../support/kops';
import { scratch } from '../support/scratch';
import { BASE, writeModule } from '../support/terraform';

const NETWORK = stringify({ cloud: 'aws', ...BASE });
const NBSP = '\u00a0';
const templateWith = (properties, top = '') => `${top}
Resources:
  Vpc: { Type: AWS::EC2::VPC, Properties: { CidrBlock: 10.0.0.0/16 } }
  Nodes:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Vpc
      CidrBlock: 10.0.0.0/20
      AvailabilityZone: us-east-2a
      ${properties}
`;
const findingOf = (...words) => cli(...words, '--json').json.findings[0];

describe('a template', () => {
  test('can close a bracket in the column of its key, or before it', () => {
    const conditions = `Conditions:\n  Large: { "Fn::Not": [\n    !Equals [a, b]\n  ] }\n  Small: !Or [\n!Condition Large, !Condition Large\n]`;
    expect(cli('check', [saved(templateWith('', conditions))])).toMatchObject({ status: 0, err: '' });
  });

  test.each([
    ['yes', true],
    ['On', true],
    ['true', true],
    ['no', false],
  ])('with MapPublicIpOnLaunch: %s is adopted as CloudFormation reads it', (word, meaning) => {
    const { props } = adopt(saved(templateWith(`MapPublicIpOnLaunch: ${word}`)));
    expect(props.tiers[0].mapPublicIpOnLaunch ?? false).toBe(meaning);
  });

  test.each(['1.10', '012345678901', '0x1F', '1e3', '12345678901234567890', '2025-01-01', '"yes"'])(
    'keeps the spelling of a tag whose value is %s',
    (value) => {
      const { props } = adopt(saved(templateWith(`Tags: [{ Key: note, Value: ${value} }]`)));
      expect(JSON.stringify(props)).toContain(`"note":"${value.replaceAll('"', '')}"`);
    },
  );
});

describe('network.yaml', () => {
  test.each([
    ['s3Endpoint: yes', 's3Endpoint: true'],
    ['s3Endpoint: "true"', 's3Endpoint: true'],
    ['flowLogs: off', ''],
    [
      'tiers: [{ name: a, type: private, prefixLength: "20" }]',
      'tiers: [{ name: a, type: private, prefixLength: 20 }]',
    ],
    [
      'tags: { country: no, version: 1.10, cost: 12, on: True }',
      'tags: { country: "no", version: "1.10", cost: "12", "on": "True" }',
    ],
  ])('with %s gives what the clean file does', (line, clean) => {
    const [odd, expected] = [line, clean].map((each) => writeModule(`${NETWORK}${each}\n`));
    expect([odd.status, odd.resources]).toEqual([0, expected.resources]);
  });

  const ZOE = `${NETWORK}tags: { owner: Zoë }\n`;
  test.each([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${ZOE}`)],
    ['UTF-16 with a mark', Buffer.from(`\uFEFF${ZOE}`, 'utf16le')],
  ])('is read as %s', (_, bytes) => {
    expect(writeModule(bytes).all('vpc')[0].tags.owner).toBe('Zoë');
  });

  test.each([
    ['Windows-1252', Buffer.from(ZOE, 'latin1'), /network.yaml:7: this is not UTF-8 text.*Windows-1252/],
    ['UTF-16 with no mark', Buffer.from(NETWORK, 'utf16le'), /network.yaml:1: this is not UTF-8 text.*UTF-16/],
    ['a no-break space after a colon', NETWORK.replace('cidr: ', `cidr:${NBSP}`), /network.yaml:3: .*no-break space/],
    ['one that indents a key', `${NETWORK}tags:\n${NBSP}${NBSP}team: a\n`, /network.yaml:8: .*no-break space/],
    ['one after a value', NETWORK.replace('/16', `/16${NBSP}`), /"10.0.0.0\/16\\u00a0"/],
    ['one after a value', NETWORK.replace('cloud: aws', `cloud: aws${NBSP}`), /network.yaml:1: .*no-break space/],
    ['one after a bracket', `${NETWORK}reserved: []${NBSP}\n`, /network.yaml:7: .*no-break space/],
    ['a Markdown fence', `\`\`\`yaml\n${NETWORK}\`\`\`\n`, /network.yaml:1: .*Markdown code fence/],
    ['the end of one', `${NETWORK}\`\`\`\n`, /network.yaml:7: .*Markdown code fence/],
    ['a NUL in lockFile', `${NETWORK}lockFile: "a\\0b"\n`, /has a NUL character/],
  ])('with %s is refused, with the cause', (_, content, message) => {
    expect(writeModule(content)).toMatchObject({ status: 1, err: expect.stringMatching(message) });
  });

  test('can have a no-break space inside a value', () => {
    expect(writeModule(`${NETWORK}tags: { note: 10${NBSP}km }\n`).all('vpc')[0].tags.note).toBe(`10${NBSP}km`);
  });
});

test.each([
  [
    { networkId: 'vpc-1', subnets: [subnet('Private', 'us-east-2a')] },
    'spec.networkId is no field, since case matters; write "networkID"',
  ],
  [{ subnets: [subnet('Private', 'us-east-2a', { CIDR: '10.0.0.0/20' })] }, 'spec.subnets[0].CIDR is no field'],
])('a manifest with a key in the wrong case is refused: %#', (spec, message) => {
  const file = saved(yaml(cluster({ networkCIDR: '10.0.0.0/16', ...spec })));
  for (const command of ['plan -f', 'check']) expect(findingOf(command, [file]).message).toContain(message);
});

test('a plan of a later format is refused', () => {
  const file = saved({ format_version: '2.0', planned_values: { root_module: {} } }, 'plan.json');
  expect([findingOf('check', [file]).id, adopt(file).findings[0].id]).toEqual(['newer-format', 'newer-format']);
});

test('an empty file of parameters is refused, and one with {} is not', () => {
  const template = saved(templateWith(''));
  expect(findingOf('check', [template, '--parameters', saved('')]).id).toBe('invalid-parameters');
  expect(cli('check', [template, '--parameters', saved('{}')]).status).toBe(0);
});

describe('input past a limit', () => {
  const INPUTS = {
    'a million brackets': () => saved(`Resources: ${'['.repeat(990_000)}`),
    'a million dashes': () => saved(`${'- '.repeat(490_000)}a`),
    '1,000 levels of YAML': () =>
      saved(Array.from({ length: 1000 }, (_, depth) => `${' '.repeat(depth)}a:`).join('\n')),
    '48 MB of nested JSON': () => saved('['.repeat(24e6) + ']'.repeat(24e6), 'input.json'),
    '48 MB of empty lists': () => saved(`[${'[],'.repeat(16e6)}[]]`, 'input.json'),
  };
  const COMMANDS = ['check', 'plan -f', 'adopt --cluster-name a --lock LOCK', 'terraform --out OUT -f'];
  const run = (command, file) =>
    findingOf(command.replace('LOCK', scratch('lock.json')).replace('OUT', scratch()), [file]).id;

  test.each(Object.keys(INPUTS))('%s is refused by every command', (name) => {
    const file = INPUTS[name]();
    const commands = name.startsWith('48') ? [...COMMANDS, 'lock show'] : COMMANDS;
    expect(commands.map((command) => run(command, file))).toEqual(commands.map(() => 'limit'));
  });

  test('a name of 200 kB is refused', () => {
    const name = '{{'.repeat(100_000);
    const manifest = saved(yaml({ ...cluster({}), metadata: { name } }));
    const network = saved(stringify({ cloud: 'aws', ...BASE, clusterName: name }));
    expect([run('plan -f', manifest), run('check', manifest), run(COMMANDS[3], network)]).toEqual([
      'limit',
      'limit',
      'limit',
    ]);
  });

  test.each(Object.keys(INPUTS))('%s takes under 2 s of CPU and 512 MB', (name) => {
    const script = `const { run } = require('./lib/cli/run'); require('./lib/cli/check');
      const start = process.cpuUsage();
      run(['check', process.argv[1]], { out() {}, err() {} });
      console.log(JSON.stringify([process.cpuUsage(start).user / 1e6, process.resourceUsage().maxRSS / 1024]))`;
    const { stdout } = spawnSync(process.execPath, ['--import', 'tsx', '-e', script, INPUTS[name]()], {
      cwd: join(__dirname, '../..'),
      encoding: 'utf8',
    });
    const [seconds, megabytes] = JSON.parse(stdout);
    expect(seconds).toBeLessThan(2);
    expect(megabytes).toBeLessThan(512);
  });
});
