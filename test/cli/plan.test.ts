import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NetworkLayout } from '../../lib';
import { A, B, C, emitted, newNetwork } from '../support/aws';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { scratch } from '../support/scratch';

const SMALL = 'plan --cloud aws --cidr 172.31.239.0/24 --zones a,b,c';

test('it prints a table, a map, the free blocks, the spare zones and the findings', () => {
  const { status, out, err } = cli(SMALL);
  expect([status, err]).toEqual([0, '']);
  expect(out).toContain('private-b  private  b     172.31.239.64/26       59\n');
  expect(out).toContain(`\nutility  ${'·'.repeat(48)}${'█'.repeat(12)}····   19%\n`);
  expect(out).toContain('Free:\n  172.31.239.240/28\n');
  expect(out).toContain('No more zones of this size fit.');
  expect(out).toMatch(/\nwarning: tier "utility" has \/28 subnets.*\[small-load-balancer-subnet\]$/);
  expect(cli(SMALL, ['--waive', 'small-load-balancer-subnet=no load balancers']).out).not.toContain('warning');
});

test('--json is the layout that the library plans from the same input', () => {
  const { json } = cli(
    'plan --json --cloud aws --cidr 10.0.0.0/16 --secondary-cidr 100.64.0.0/16 --zones a,b --node-zones a --max-zones 4 --ipv6',
    '--tier private:2x --tier web:public --tier data:isolated:500,pods:/19 --reserved 10.0.0.0/20',
    '--nodes 20 --pods-per-node 50 --pod-networking vpc-cni-prefix',
  );
  const layout = NetworkLayout.plan({
    cloud: 'aws',
    cidr: '10.0.0.0/16',
    secondaryCidrs: ['100.64.0.0/16'],
    zones: ['a', 'b'],
    nodeZones: ['a'],
    maxZones: 4,
    ipv6: true,
    tiers: [
      { name: 'private', type: 'private', weight: 2 },
      { name: 'web', type: 'public' },
      { name: 'data', type: 'isolated', minHosts: 500 },
      { name: 'pods', type: 'pods', prefixLength: 19 },
    ],
    reserved: ['10.0.0.0/20'],
    capacity: { nodes: 20, podsPerNode: 50 },
    podNetworking: 'vpc-cni-prefix',
  });
  expect(json).toEqual({ ...layout });
});

test.each([
  ['--cloud aws --zones a,b,c --tier private:/24 --tier utility:/27', '10.0.0.0/22'],
  ['--cloud aws --zones a,b --tier private:1000 --reserved 10.0.0.0/16', '10.1.0.0/21'],
  ['--cloud aws --zones a,b --tier private:1000 --reserved 10.0.0.0/8', '172.16.0.0/21'],
  ['--cloud gce --region us-east4 --nodes 500', '10.0.0.0/14'],
])('with %s and no --cidr, the smallest range is %s', (flags, cidr) => {
  const prefix = Number(cidr.split('/')[1]);
  expect(cli('plan', flags).out).toContain(`/${prefix} is the smallest range that fits.\n\n${cidr} on`);
  expect(cli('plan', flags, '--cidr', cidr.replace(/\d+$/, String(prefix + 1))).status).toBe(1);
});

test('a refusal is status 1, on stderr, and with --json also a finding', () => {
  const { status, err, json } = cli('plan --cloud aws --cidr 10.0.0.5/16 --zones a --json');
  const [fault, fix] = ['10.0.0.5/16 has host bits set', 'use 10.0.0.0/16'];
  const message = `--cidr ${fault}; ${fix}`;
  expect([status, err, json]).toEqual([
    1,
    `error: ${message} [host-bits]`,
    { findings: [{ id: 'host-bits', severity: 'error', path: ['cidr'], fault, fix, message }] },
  ]);
});

test.each([
  ['plot', '"plot" is not a command'],
  ['plan', 'give --cloud aws or --cloud gce'],
  ['plan --cloud azure', '--cloud "azure" must be aws or gce'],
  ['plan --cloud aws --cidr 10.0.0.0/16', 'give --zones'],
  ['plan --cloud gce --cidr 10.0.0.0/16', 'give --region'],
  ['plan --cloud aws --zones a', 'give --cidr, or sizes'],
  ['plan --cidr', "'--cidr <value>' argument missing"],
  ['plan --colour', "Unknown option '--colour'"],
  ['plan cluster.yaml', 'give a manifest with -f'],
  ['plan -f cluster.yaml --zones a', '--zones cannot go with -f'],
  [`${SMALL} --nodes many`, '--nodes "many" must be a whole number'],
  [`${SMALL} --tier a:b:c`, 'must be NAME[:TYPE][:SIZE]'],
  [`${SMALL} --waive quota`, 'needs an id and a reason'],
  [`${SMALL} --network x`, 'go with --lock'],
])('%s is wrong usage', (line, message) => {
  expect(cli(line)).toMatchObject({ status: 2, out: '', err: expect.stringContaining(message) });
});

test.each(['--help', 'plan --help', 'check -h', 'lock --help'])('%s has examples', (line) => {
  expect(cli(line)).toMatchObject({ status: 0, out: expect.stringMatching(/Usage:.*Examples:\n {2}cluster-network/s) });
});

describe('--lock', () => {
  function locked() {
    const lockFile = scratch('lock.json');
    emitted(newNetwork({ zones: [A, C], secondaryCidrs: ['100.64.0.0/16'], lockFile }).stack);
    return lockFile;
  }

  test('shows what would change, and writes nothing', () => {
    const file = locked();
    const before = readFileSync(file, 'utf8');
    expect(cli('plan --lock', [file]).out).toContain(
      'Against the lock: 4 subnets kept, 0 added, 0 retired, 0 replaced',
    );
    const { out } = cli('plan --lock', [file], `--zones ${A},${B}`);
    expect(out).toContain('10.0.0.0/16 and 100.64.0.0/16 on AWS');
    expect(out).toContain(`  +  private-${B}  10.0.128.0/18\n`);
    expect(out).toContain(`  -  private-${C}  10.0.64.0/18 is retired\n`);
    expect(out).toContain('A lock has no reserved ranges');
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  test('refuses what a synth would', () => {
    const { status, err } = cli('plan --lock', [locked()], '--tier private:/20 --tier utility');
    expect(status).toBe(1);
    expect(err).toContain(`private-${A} (10.0.0.0/18): its size changes to /20`);
    expect(err).toContain(`--subnet private-${A} --subnet private-${C}`);
  });

  test('on GCE, keeps the names, and shows growth in place', () => {
    const lockFile = scratch('lock.json');
    gce.emitted(gce.newNetwork({ lockFile }).stack);
    const { out } = cli('plan --lock', [lockFile], '--tier private:/21,pods,services,utility');
    expect(out).toContain(
      '4 subnets kept, 0 added, 0 retired, 0 replaced\n  ~  private-test  10.0.144.0/22 grows to 10.0.144.0/21',
    );
  });
});

describe('--svg', () => {
  function drawn(...line) {
    const file = scratch('map.svg');
    expect(cli(...line, ['--svg', file]).status).toBe(0);
    return readFileSync(file, 'utf8');
  }

  test('draws blocks in proportion, for light and dark pages', () => {
    const svg = drawn(SMALL);
    const widths = [...svg.matchAll(/<rect class="cut" fill.*? width="(.*?)"/g)].map(([, width]) => Number(width));
    expect(widths).toEqual([210, 210, 210, 52.5, 52.5, 52.5]);
    expect(svg).toContain('prefers-color-scheme: dark');
  });

  test('names a /24 in a /8, and draws nothing too thin to see', () => {
    const svg = drawn('plan --cloud gce --region us-east4 --cidr 10.0.0.0/8');
    expect(svg).toMatch(/>utility<\/text>\n<text[^>]*>10\.[\d.]+\/24</);
    expect(Math.min(...[...svg.matchAll(/ width="(.*?)"/g)].map(([, width]) => Number(width)))).toBe(2);
  });

  test('overwrites an earlier picture, and no other file', () => {
    const [picture, input] = [saved(drawn(SMALL), 'map.svg'), saved('networks: []')];
    expect(cli(SMALL, ['--svg', picture]).status).toBe(0);
    expect(cli(SMALL, ['--svg', input])).toMatchObject({ status: 1, err: expect.stringContaining('would be lost') });
    expect(readFileSync(input, 'utf8')).toBe('networks: []');
  });

  test('keeps markup in a name as text', () => {
    const lockFile = scratch('lock.json');
    emitted(newNetwork({ lockFile }).stack);
    const edited = scratch('lock.json');
    writeFileSync(edited, readFileSync(lockFile, 'utf8').replace(`"private-${A}"`, '"<script>&\\n"'));
    expect(drawn('plan --lock', [edited])).toContain('>&#60;script&#62;&#38; </text>');
  });

  test('in the README is what the command draws', () => {
    const svg = drawn(`plan --cloud aws --cidr 10.0.0.0/16 --zones ${A},${B}`);
    expect(readFileSync(join(__dirname, '../../docs/address-map.svg'), 'utf8')).toBe(svg);
  });
});

describe('as a process', () => {
  const tsx = join(__dirname, '../../node_modules/.bin/tsx');
  const spawn = (args, input?) =>
    spawnSync(tsx, [join(__dirname, '../../lib/cli/main.ts'), ...args], { input, encoding: 'utf8' });

  test('it reads standard input', () => {
    const { status, stdout } = spawn(
      ['plan', '-f', '-'],
      readFileSync(join(__dirname, '../../examples/aws/cluster.yaml')),
    );
    expect([status, stdout]).toEqual([0, expect.stringContaining('10.5.64.0/19')]);
  });

  test('it has a version, and fails with no stack trace', () => {
    expect(spawn(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
    expect(spawn(['plan', '-f', '-'], 'a: 1')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^error: stdin has no kOps Cluster.*\n$/),
    });
  });
});

test('a tier can be planned within a further range', () => {
  const { json } = cli(
    'plan --json --cloud aws --cidr 10.0.0.0/19 --zones a --secondary-cidr 10.1.0.0/16 --tier private --tier more:private:/20@10.1.0.0/16',
  );
  expect(json.subnets).toContainEqual(expect.objectContaining({ name: 'more-a', cidr: '10.1.0.0/20' }));
});

test('as many zones fit as it says, and no more', () => {
  const plan = (count) =>
    cli(
      `plan --cloud aws --cidr 10.0.0.0/16 --tier private:/19 --tier utility:/24 --zones ${[...'abcdefgh'.slice(0, count)]}`,
    );
  expect(plan(3).out).toContain('4 more zones fit.');
  expect([plan(7).out, plan(8).status]).toEqual([expect.stringContaining('No more zones of this size fit.'), 1]);
});
