// How the command words a finding's path for its user: a line of a file, a field of a manifest, or a flag.
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { cli, saved } from '../support/cli';
import { cluster, subnet, yaml } from '../support/kops';
import { subnet as templateSubnet, template } from '../support/templates';

const [A, B] = ['us-east-2a', 'us-east-2b'];
const HEAD = ['cloud: aws', 'clusterName: test', 'cidr: 10.0.0.0/16', `zones: [${A}, ${B}]`];

function terraform(...lines) {
  const file = saved(`${lines.join('\n')}\n`, 'network.yaml');
  const { status, json, err } = cli('terraform --json', ['-f', file, '--out', join(dirname(file), 'out')]);
  return {
    status,
    err,
    file,
    findings: json.findings,
    places: json.findings.map(({ id, path, line }) => [id, path, line]),
  };
}

test('of two routes to one range the second is blamed, and not a tag with the same text', () => {
  const route = (id) => `  - { destination: 192.168.0.0/16, kind: transit-gateway, id: ${id} }`;
  const { places } = terraform(...HEAD, 'tags:', '  note: 192.168.0.0/16', 'routes:', route('tgw-1'), route('tgw-2'));
  expect(places).toEqual([['invalid-route', ['routes', 1, 'destination'], 9]]);
});

test("a peer's region is refused, with its line", () => {
  const { file, findings } = terraform(
    ...HEAD,
    'peers:',
    '  dev:',
    '    vpcId: vpc-1',
    '    ranges: [10.9.0.0/16]',
    '    region: nowhere',
  );
  const fault = '"nowhere" must be an AWS region, such as "us-east-2"';
  expect(findings).toEqual([
    {
      id: 'invalid-value',
      severity: 'error',
      path: ['peers', 'dev', 'region'],
      file,
      line: 9,
      fault,
      message: `${file}:9: peers.dev.region ${fault}`,
    },
  ]);
});

test('one run lists every mistake in a file, and each only once', () => {
  const { status, err, places } = terraform(
    'cloud: aws',
    'clusterName: test',
    'cidr: 10.0.0.0/8',
    `zone: [${A}]`,
    `nodeZones: [${A}]`,
    'nat: singel',
    'loadBalancers:',
    '  api: { ports: [70000] }',
    '  web: { ports: [80], protocol: http }',
  );
  expect([status, err.split('\n').length]).toEqual([1, 5]);
  expect(places.sort((a, b) => a[2] - b[2])).toEqual([
    ['range-too-large', ['cidr'], 3],
    ['invalid-choice', ['zone'], 4],
    ['invalid-choice', ['nat'], 6],
    ['invalid-value', ['loadBalancers', 'api', 'ports', 0], 8],
    ['invalid-choice', ['loadBalancers', 'web', 'protocol'], 9],
  ]);
});

test("a target that its load balancer cannot take is blamed, and not the load balancer's line", () => {
  const { places } = terraform(
    ...HEAD,
    'loadBalancers:',
    '  api:',
    '    ports: [443]',
    '    targets:',
    '      - i-0abc',
    '      - { instanceId: i-1, ipAddress: 10.0.0.9 }',
  );
  expect(places).toEqual([['invalid-value', ['loadBalancers', 'api', 'targets', 1], 10]]);
});

const ON_GCE = ['cloud: gce', 'clusterName: test', 'cidr: 10.0.0.0/16', 'project: demo-project', 'region: us-east4'];
test.each([
  [
    [
      ...ON_GCE,
      'loadBalancers:',
      '  api:',
      '    ports: [443]',
      '    backends:',
      '      - instanceGroup: one',
      '      - instanceGroup: two',
    ],
    [10, 11],
  ],
  [[...HEAD, 'tags:', '  owner: R&D', 'loadBalancers:', '  api: { ports: [443] }'], [6]],
  [
    [
      ...HEAD,
      'loadBalancers:',
      '  api:',
      '    ports: [443]',
      '    addresses:',
      `      ${A}: 10.9.0.1`,
      `      ${B}: 10.9.0.2`,
    ],
    [9, 10],
  ],
  [[...HEAD, 'ipv6: maybe', 'nat: one'].reverse(), [1, 2]],
  [HEAD.map((line) => line.replace('cidr', 'cidrBlock')), [3]],
])('%j has its faults at the lines %j', (lines, expected) => {
  const { findings, err } = terraform(...lines);
  expect(findings.map(({ line }) => line)).toEqual(expected);
  expect(err).not.toContain('did you mean "none"');
});

test('a variable where a list is needed is a token', () => {
  expect(terraform(...HEAD, 'nodeZones: ${var.zones}').places).toEqual([['token', ['nodeZones'], 5]]);
});

describe('a manifest', () => {
  const manifest = (spec) =>
    yaml(cluster({ networkCIDR: '10.0.0.0/16', subnets: [subnet('Private', A), subnet('Utility', A)], ...spec }));

  test('has the faults of all its subnets listed at once', () => {
    const text = manifest({ subnets: [subnet('private', A), subnet('utility', B)] });
    expect(cli('plan --json -f', [saved(text)]).json.findings.map(({ path }) => path)).toEqual([
      ['spec', 'subnets', 0, 'type'],
      ['spec', 'subnets', 1, 'type'],
    ]);
  });

  test('of 34 kB can be inline, with a warning', () => {
    const text = manifest({
      networkCIDR: '172.17.0.0/16',
      notes: Array.from({ length: 2000 }, (_, index) => `note number ${index}`),
    });
    expect(text.length).toBeGreaterThan(34_000);
    const { status, findings } = terraform(stringify({ cloud: 'aws', manifest: text }));
    expect([status, findings.find(({ id }) => id === 'docker-range').path]).toEqual([0, ['spec', 'networkCIDR']]);
  });

  test("has its own field blamed for the planner's refusal", () => {
    const zones = [A, B, 'us-east-2c'];
    const text = manifest({ networkCIDR: '10.0.0.0/27', subnets: zones.map((zone) => subnet('Private', zone)) });
    const [{ id, path, line }] = cli('plan --json -f', [saved(text)]).json.findings;
    expect([id, path, text.split('\n')[line - 1].trim()]).toEqual([
      'does-not-fit',
      ['spec', 'networkCIDR'],
      'networkCIDR: 10.0.0.0/27',
    ]);
  });
});

test('plan names each flag at fault', () => {
  const { err } = cli(
    'plan --cloud aws --cidr 10.0.0.0/16 --zones a,b --node-zones c --pods-per-node 0 --secondary-cidr 100.64.0.0',
  );
  expect(
    err
      .split('\n')
      .map((line) => line.split(' ', 3).slice(1).join(' '))
      .sort(),
  ).toEqual(['--node-zones "c"', '--pods-per-node 0', '--secondary-cidr "100.64.0.0"']);
});

test('plan names the tier at fault, and the flag that gives it a range', () => {
  const plan = (flags) => cli(`plan --cloud aws --cidr 10.0.0.0/16 --zones a,b --tier private ${flags}`);
  expect(plan('--tier db:isolated:/30').err).toContain('--tier db: prefixLength 30 must be');
  expect(plan('--tier more:private@10.1.0.0/16').err).toContain('--secondary-cidr');
  expect(plan('--tier more:private@10.1.0.0/16 --secondary-cidr 10.1.0.0/16').status).toBe(0);
});

test('SARIF describes each rule, and doubles the braces in a message', () => {
  const [{ tool, results }] = JSON.parse(
    cli('check --sarif', [saved(template({ D: templateSubnet('{0}', 'a') }))]).out,
  ).runs;
  expect(results[0].message.text).toContain('has "{{0}}", which is not an IPv4 range');
  for (const { fullDescription, help } of tool.driver.rules) {
    expect(fullDescription.text).toMatch(/^[A-Z][^`]{10,}\.$/);
    expect(help.text.length).toBeGreaterThan(fullDescription.text.length);
    expect(help.markdown).not.toContain('.md');
  }
});
