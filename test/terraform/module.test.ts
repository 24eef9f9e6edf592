import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Ajv from 'ajv';
import { parse, stringify } from 'yaml';
import { accept, follow } from '../lock/support/programs';
import { A, B, C } from '../support/aws';
import { cli } from '../support/cli';
import { useCompute } from '../support/compute';
import * as gce from '../support/gce';
import { scratch, withEnv } from '../support/scratch';
import { BASE, emitted, newNetwork, newStack, writeModule } from '../support/terraform';

const AWS = { cloud: 'aws', ...BASE, lockFile: 'network.lock.json' };
const GCE = { cloud: 'gce', ...gce.BASE, cidr: '10.0.0.0/16', lockFile: 'network.lock.json' };
const EXAMPLES = readdirSync('examples/module').filter((name) => name.endsWith('.yaml'));
const validate = new Ajv().compile(JSON.parse(readFileSync('network.schema.json', 'utf8')));

test.each(EXAMPLES)('the example %s fits the schema and its lock, and gives no warning', (name) => {
  const file = join('examples/module', name);
  expect(validate(parse(readFileSync(file, 'utf8')))).toBe(true);
  const out = scratch();
  expect(withEnv({ CI: 'true' }, () => cli('terraform', ['-f', file, '--out', out]))).toMatchObject({
    status: 0,
    err: '',
  });
  expect(cli('check --json', [join(out, 'main.tf.json')]).json.findings).toEqual([]);
});

test('another cluster can have a lock of the same name in a folder below', () => {
  const [start, folder] = [process.cwd(), join(dirname(writeModule(AWS).file), 'second')];
  mkdirSync(folder);
  process.chdir(folder);
  try {
    expect(writeModule(AWS, { file: 'network.yaml' }).err).toContain('or give lockFile a path that leads to /');
    expect(writeModule({ ...AWS, clusterName: 'second' }, { file: 'network.yaml' }).status).toBe(0);
  } finally {
    process.chdir(start);
  }
});

test('a file that moves to a folder below its lock is refused, even with its module deleted, and the advice works', () => {
  const start = process.cwd();
  process.chdir(dirname(writeModule(AWS).file));
  mkdirSync('envs');
  try {
    const file = 'envs/network.yaml';
    expect(writeModule(AWS, { file }).err).toContain('or give lockFile a path that leads to /');
    const moved = { ...AWS, lockFile: '../network.lock.json' };
    expect(writeModule(moved, { file }).err).toContain('--stack network --to envs-network');
    expect(cli('lock move --stack network --to envs-network').status).toBe(0);
    expect(writeModule(moved, { file })).toMatchObject({ status: 0, err: '' });
  } finally {
    process.chdir(start);
  }
});

test("another environment's --out is refused, with no advice to move its entry", () => {
  const { file } = writeModule(AWS);
  const dev = join(dirname(file), 'dev.yaml');
  const { err } = writeModule({ ...AWS, clusterName: 'dev' }, { file: dev, flags: ['--out', scratch()] });
  expect([err, writeModule({ ...AWS, clusterName: 'dev' }, { file: dev }).err]).toEqual([
    '',
    expect.stringContaining('check -f and --out'),
  ]);
});

test('a module has outputs and variables, and no provider or backend', () => {
  const { config, out } = writeModule({
    ...AWS,
    tags: { team: '${var.team}' },
    loadBalancers: { 'web-api': { ports: [443] } },
  });
  expect(out).toMatch(/main.tf.json is written, with \d+ resources$/m);
  expect(Object.keys(config)).toEqual(['//', 'terraform', 'variable', 'resource', 'output']);
  expect(Object.keys(config.terraform)).toEqual(['required_version', 'required_providers']);
  expect(Object.keys(config.variable).sort()).toEqual([
    'team',
    'web_api_autoscaling_groups',
    'web_api_target_security_groups',
    'web_api_targets',
  ]);
  expect(Object.keys(config.output)).toEqual(
    expect.arrayContaining([
      'vpc_id',
      'subnet_ids',
      'multi_zone_subnet_ids',
      'route_table_ids',
      'nat_addresses',
      'web_api_dns_name',
      'service_annotations',
    ]),
  );
});

test("a user's text is never evaluated, unless it is a whole variable", () => {
  const tags = { a: '${file("x")}', b: 'env-${var.env}', c: '${TfToken[TOKEN.0]}', d: '${var.env}' };
  expect(writeModule({ ...AWS, tags }).all('vpc')[0].tags).toMatchObject({
    a: '$${file("x")}',
    b: 'env-$${var.env}',
    c: '$${TfToken[TOKEN.0]}',
    d: '${var.env}',
  });
  expect(writeModule({ ...AWS, tags }).err).toMatch(
    /^warning: network.yaml:\d+: tags.b "env-\$\{var.env\}" stays text.*literal-expression/,
  );
});

test('on GCE the backends of the variable are of the sort that the file has', () => {
  const service = (options) =>
    Object.values<any>(
      writeModule({ ...GCE, loadBalancers: { api: { ports: [443], ...options } } }).config.resource
        .google_compute_region_backend_service,
    )[0];
  expect(service({ backends: [] }).dynamic.backend).toEqual({
    for_each: '${var.api_backends}',
    content: { group: '${backend.value}', balancing_mode: 'CONNECTION' },
  });
  expect(service({ kind: 'proxy' }).dynamic.backend.content).toHaveProperty('max_connections_per_endpoint');
  expect(service({ kind: 'proxy', backends: [{ instanceGroup: '${var.group}', portName: 'api' }] })).toMatchObject({
    port_name: 'api',
    backend: [{ group: '${var.group}' }],
    dynamic: { backend: { content: { max_connections_per_instance: 10_000 } } },
  });
});

test.each(['aws', 'gce'])('a kOps manifest for %s gives the filled manifest as an output', (cloud) => {
  const lock = scratch('lock.json');
  const { config, status } = writeModule(readFileSync(`examples/${cloud}/cluster.yaml`), { flags: ['--lock', lock] });
  expect([status, existsSync(lock)]).toEqual([0, true]);
  expect(config.output.kops_manifest.value).toMatch(/kind: Cluster.*networkID/s);
});

describe('an error gives the file, line and field', () => {
  const HEAD = `cloud: aws\nclusterName: test\ncidr: 10.0.0.0/16\nzones:\n  - ${A}\n  - ${B}\n`;
  test.each([
    ['', 'network.yaml is empty'],
    ['cloud: azure', ':1: cloud "azure" is not one of "aws", "gce"'],
    ['clusterName: test', ':1: cloud is missing; give aws or gce'],
    [`${HEAD}nodezones: []`, ':7: nodezones is unknown, so it would have no effect; did you mean "nodeZones"?'],
    [`${HEAD}ipv6: maybe`, ':7: ipv6 "maybe" must be true or false'],
    [`${HEAD}tags:\n  cost: [12]`, ':8: tags.cost [ 12 ] must be text'],
    [`${HEAD}tiers:\n  - name: a`, ':8: tiers[0].type is missing'],
    [`${HEAD}nat: singel`, ':7: nat "singel" is not one of'],
    [`${HEAD}---\n${HEAD}`, ':8: the document is a second one'],
    [`${HEAD}tags: [a`, 'this is not valid YAML'],
    [`${HEAD}tags: { env: \${var.env} }`, 'put a value that has ${…} in quotes'],
    [HEAD.replace('/16', '/8'), ':3: cidr 10.0.0.0/8 is larger than /16'],
    [HEAD.replace(B, 'eu-west-1a'), ':6: zones[1] "eu-west-1a" is not in one region with "us-east-2a"'],
    [`${HEAD}nodeZones:\n  - ${A}\n  - ${C}`, `:9: nodeZones[1] "${C}"`],
    [`${HEAD}capacity:\n  podsPerNode: 0`, ':8: capacity.podsPerNode 0 must be'],
    [`${HEAD}tiers:\n  - { name: a, type: private }\n  - { name: b, type: utility, prefixLength: 30 }`, ':9: tiers[1]'],
    [HEAD.replace('10.0.0.0/16', '${var.cidr}'), ':3: cidr "${var.cidr}" is a token'],
    [`${HEAD}tags:\n  a: \${var.source}`, ':8: tags.a is "${var.source}", and Terraform keeps that name'],
    [
      `${HEAD}loadBalancers:\n  api:\n    ports:\n      - 1\n      - 70000`,
      ':11: loadBalancers.api.ports[1] 70000 must be',
    ],
    [
      `${HEAD}loadBalancers:\n  network: { ports: [1] }`,
      ':8: loadBalancers.network: two things would both be called "network"',
    ],
    [`${HEAD}kubernetes:\n  eniConfigs: true`, ':8: kubernetes.eniConfigs: an ENIConfig needs a pod subnet'],
  ])('%#', (text, message) => {
    const result = writeModule(text);
    expect(result).toMatchObject({ status: 1, text: undefined, err: expect.stringContaining(message) });
  });

  test('and so does a warning', () => {
    expect(writeModule(HEAD.replace('10.0.0.0', '172.17.0.0')).err).toMatch(
      /warning: network.yaml:3: cidr 172.17.0.0\/16 overlaps .*docker-range/,
    );
  });

  test('an editor refuses the same keys', () => {
    expect([validate(AWS), validate({ ...AWS, nodezones: [] }), validate({ ...GCE, zones: [A] })]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

test.each([
  ['Windows line ends and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['JSON', (text) => JSON.stringify({ $schema: 'network.schema.json', ...parse(text) })],
  ['a key with no value', (text) => `---\n${text}tiers:\n`],
])('a file with %s gives the same module', (_, save) => {
  expect(writeModule(save(stringify(AWS))).text).toBe(writeModule(AWS).text);
});

describe('the lock', () => {
  let file;
  beforeEach(() => (file = scratch('network.yaml')));
  const run = (props = {}, ...flags) => writeModule({ ...AWS, ...props }, { file, flags });

  function runAccepting(props = {}) {
    follow(run(props, '--json').json.findings[0].message, 'accept');
    return run(props);
  }

  test('lies beside the file, keeps subnets, and stops until an edit is accepted', () => {
    const before = run({ zones: [B] }).all('subnet');
    expect(existsSync(join(dirname(file), 'network.lock.json'))).toBe(true);
    expect(runAccepting().all('subnet')).toEqual(expect.arrayContaining(before));
    const { json } = run({ zones: [A] }, '--json');
    follow(json.findings.find(({ id }) => id === 'subnet-removed').message, 'accept');
    expect(run({ zones: [A] }).err).toBe('');
  });

  test('a refused edit leaves the module as it was', () => {
    const { text } = run();
    expect(run({ cidr: '10.1.0.0/16' })).toMatchObject({ status: 1, text });
  });

  test('--check fails while the module or the lock is stale, and writes nothing', () => {
    expect(run({}, '--check')).toMatchObject({ status: 1, text: undefined, err: expect.stringContaining('lock file') });
    const { text, module } = run();
    writeFileSync(module, text!.replaceAll('\n', '\r\n'));
    expect(run({}, '--check')).toMatchObject({ status: 0, out: expect.stringContaining('is up to date') });
    const stale = run({ tags: { team: 'a' } }, '--check');
    expect([stale.status, stale.err, stale.all('vpc')[0].tags.team]).toEqual([
      1,
      expect.stringContaining('main.tf.json is out of date'),
      undefined,
    ]);
    expect(withEnv({ CI: 'true' }, () => run({ s3Endpoint: true })).err).toMatch(
      /is not written in CI.*; run this on your machine/,
    );
    expect(run({ s3Endpoint: true }, '--check').err).toMatch(
      /out of date for network\/network, .*; run this without --check/,
    );
  });

  test('follows a file and a cluster that are renamed together', () => {
    run({ zones: [B] });
    const ranges = ({ all }) => all('subnet').map(({ cidr_block }) => cidr_block);
    const before = runAccepting();
    const renamed = () => writeModule({ ...AWS, clusterName: 'stg' }, { file: join(dirname(file), 'stg.yaml') });
    expect(renamed()).toMatchObject({ status: 1, text: before.text });
    follow(renamed().err.replace(/network.lock.json --stack/, `${dirname(file)}/$&`), 'move');
    expect(ranges(renamed())).toEqual(ranges(before));
  });

  test('follows a manifest that gets a network.yaml, and judges the new props', () => {
    const flags = ['--lock', join(dirname(file), 'network.lock.json')];
    const manifest = { file: join(dirname(file), 'cluster.yaml') };
    const text = readFileSync('examples/gce/cluster.yaml');
    expect(writeModule(text, manifest)).toMatchObject({ status: 0, err: '' });
    const wrapped = () => writeModule({ cloud: 'gce', manifestFile: 'cluster.yaml', kopsNames: true }, { file, flags });
    follow(wrapped().err.replace(/network.lock.json --stack/, `${dirname(file)}/$&`), 'move');
    expect(wrapped()).toMatchObject({ status: 1, err: expect.stringContaining('would replace subnets') });
  });

  test('serves several files, and follows one that is renamed', () => {
    const inFolder = (name, props) => {
      mkdirSync(join(dirname(file), name), { recursive: true });
      return writeModule(
        { ...AWS, lockFile: '../network.lock.json', ...props },
        { file: join(dirname(file), name, 'network.yaml') },
      );
    };
    inFolder('dev', { zones: [B] });
    inFolder('dev', {});
    accept(join(dirname(file), 'network.lock.json'));
    const { resources } = inFolder('dev', {});
    expect(inFolder('prod', { clusterName: 'prod', cidr: '10.1.0.0/16' }).err).toBe('');
    follow(inFolder('test', {}).err.replace('../', `${dirname(file)}/`), 'move');
    expect(inFolder('test', {}).resources).toEqual(resources);
  });

  test("of a cdktf stack is taken over with the stack's name and the construct's path", () => {
    const lockFile = join(dirname(file), 'network.lock.json');
    const inStack = (zones) => emitted(newNetwork({ lockFile, zones }, newStack('production'), 'Main').stack);
    inStack([B]);
    const { resources } = inStack([A, B]);
    // Only a module has outputs that the lock must watch.
    const lockText = () =>
      JSON.parse(readFileSync(lockFile, 'utf8'), (key, value) => (key.startsWith('output.') ? undefined : value));
    const lock = lockText();
    expect(run({}, '--moved')).toMatchObject({
      status: 1,
      err: expect.stringContaining('stack: production, id: Main'),
    });
    const taken = run({ stack: 'production', id: 'Main' }, '--moved', '--module', 'main');
    expect([taken.resources, taken.err, lockText()]).toEqual([resources, '', lock]);
    for (const address of Object.keys(resources))
      expect(taken.out).toContain(`from = ${address}\n  to   = module.main.${address}\n`);
  });
});

test('a main.tf.json of someone else is not overwritten', () => {
  const file = scratch('network.yaml');
  cpSync('package.json', join(dirname(file), 'out/main.tf.json'));
  expect(writeModule(AWS, { file })).toMatchObject({
    status: 1,
    text: readFileSync('package.json', 'utf8'),
    err: expect.stringContaining('would be lost'),
  });
});

describe('on a GCE network that exists', () => {
  const compute = useCompute();
  beforeEach(async () => {
    await compute.network('shared');
    await compute.subnet('shared', 'private-test', '10.9.0.0/22');
  });
  const run = (props) => withEnv(compute.env(), () => writeModule({ ...GCE, ...props }));

  test('a subnet is used as it is, and the answer is cached beside the file', () => {
    const { config, file } = run({
      cidr: undefined,
      network: 'shared',
      subnetwork: 'private-test',
      utilitySubnets: { cidr: '10.8.0.0/22' },
    });
    expect(config.output.node_subnet.value).toMatchObject({ name: 'private-test', cidr: '10.9.0.0/22' });
    expect(Object.keys(config.output.subnets.value)).toEqual(['private', 'utility']);
    expect(existsSync(join(dirname(file), 'cluster-network.context.json'))).toBe(true);
  });

  test('an import is given for the root module, which alone can have one', () => {
    const { config, err } = run({ existingNetwork: 'shared', adoptSubnets: ['private'] });
    expect(config.import).toBeUndefined();
    expect(err).toMatch(
      /import \{\n {2}to = module.network.google_compute_subnetwork.\S+\n {2}id = "projects\/.*\/private-test"/,
    );
  });
});

test("a stop names the module's outputs, and not the members of a construct", () => {
  const props = {
    cloud: 'aws',
    clusterName: 'shop',
    cidr: '10.0.0.0/16',
    zones: ['us-east-2a', 'us-east-2b'],
    lockFile: 'lock.json',
  };
  const { file } = writeModule(props);
  const { err, text } = writeModule({ ...props, nodeZones: ['us-east-2a'] }, { file, flags: ['--module', 'vpc'] });
  const named = [...err.matchAll(/(?:module\.vpc\.|module's output )(\w+)/g)].map(([, name]) => name);
  expect(named).toContain('private_subnet_ids');
  expect(Object.keys(JSON.parse(text!).output)).toEqual(expect.arrayContaining(named));
});
