// A module's folder stands for a live network, so the command writes it only when that is safe, and never halfway.
import fs, { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { A, B, C } from '../support/aws';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { scratch } from '../support/scratch';
import { acceptAll, readStop } from '../support/stops';
import { BASE, writeModule } from '../support/terraform';

const ROOT = join(__dirname, '../..');
const [LOCK, MODULE] = ['network.lock.json', 'out/main.tf.json'];
const AWS = { cloud: 'aws', ...BASE, zones: [B, C] };
const GCE = { cloud: 'gce', ...gce.BASE, cidr: '10.0.0.0/16' };

beforeEach(() => process.chdir(scratch()));
afterEach(() => process.chdir(ROOT));

const run = (content, ...flags) => writeModule(content, { file: './network.yaml', flags });
const lockText = () => readFileSync(LOCK, 'utf8');

test.each([[[]], [['--strict']], [['--check']]])('a loss fails with %j, and the module stays as it is', (flags) => {
  const { text } = run(AWS);
  const stopped = run({ ...AWS, nat: 'none' }, ...flags);
  expect([stopped.status, stopped.text, readStop(stopped.err).ids]).toEqual([1, text, ['nat-removed']]);
});

test('--strict fails on a warning, and writes nothing', () => {
  const { status, text, err } = run({ ...AWS, cidr: '172.17.0.0/16' }, '--strict');
  expect([status, text, existsSync(LOCK), err]).toEqual([1, undefined, false, expect.stringContaining('docker-range')]);
});

test.each([
  [AWS, { region: 'us-east-2' }, { region: 'us-west-2', zones: ['us-west-2a', 'us-west-2b'] }],
  [GCE, {}, { project: 'other-project' }],
  [GCE, {}, { region: 'us-west1' }],
])('a module that moves to another region or project never passes: %#', (base, from, to) => {
  const { text } = run({ ...base, ...from });
  for (let attempt = 0; attempt < 2; attempt++)
    expect(run({ ...base, ...to })).toMatchObject({
      status: 1,
      text,
      err: expect.stringMatching(/destroys|would replace/),
    });
});

test('a new project stops for that alone', () => {
  run(GCE);
  expect(readStop(run({ ...GCE, project: 'other-project' }).err).ids).toEqual(['project-changed']);
});

describe('a module that was written with a lock is not written again', () => {
  const grown = { ...AWS, zones: [A, B, C] };
  let text;
  beforeEach(() => ({ text } = run(AWS)));

  test.each([
    [{ lockFile: 'netwrok.lock.json' }, 'and this run has'],
    [{ lockFile: false }, 'lockFile is now false'],
  ])('with %j', (props, message) => {
    expect(run({ ...grown, ...props })).toMatchObject({ status: 1, text, err: expect.stringContaining(message) });
    expect(existsSync('netwrok.lock.json')).toBe(false);
  });

  test('once that lock is deleted, unless the module is deleted too, as the message says', () => {
    rmSync(LOCK);
    expect(run(grown)).toMatchObject({
      status: 1,
      text,
      err: expect.stringContaining(`To start over, delete ${MODULE}`),
    });
    rmSync(MODULE);
    expect(run(grown).status).toBe(0);
  });
});

test.each([undefined, false])('two networks cannot share one --out, with lockFile: %s', (lockFile) => {
  const { text } = run({ ...AWS, lockFile });
  const other = writeModule({ ...AWS, clusterName: 'other', cidr: '10.1.0.0/16', lockFile }, { file: './other.yaml' });
  expect(other).toMatchObject({ status: 1, text, err: expect.stringContaining('give it an --out of its own') });
});

describe('a module that had no lock', () => {
  let before;
  beforeEach(() => (before = run({ ...AWS, lockFile: false })));

  test('gets one if nothing else changes, and is then guarded', () => {
    expect(run(AWS)).toMatchObject({
      status: 0,
      resources: before.resources,
      out: expect.stringContaining('is new in'),
    });
    expect(readStop(run({ ...AWS, nat: 'none' }).err).ids).toEqual(['nat-removed']);
  });

  test('stops if it is edited at the same time, until that is accepted', () => {
    const grown = { ...AWS, zones: [A, B, C] };
    const { text, err } = run(grown);
    const stop = readStop(err);
    expect([text, stop.loss('subnet-removed')]).toEqual([
      before.text,
      expect.stringContaining('is replaced for its new cidr_block'),
    ]);
    acceptAll(stop);
    expect(run(grown).all('subnet')).toHaveLength(6);
  });
});

describe('a write that fails changes neither file', () => {
  test('when it is the module', () => {
    run(AWS);
    const lock = lockText();
    writeFileSync('network.yaml', stringify({ ...AWS, s3Endpoint: true }));
    rmSync('out', { recursive: true });
    writeFileSync('out', '');
    const { status, err } = cli('terraform -f network.yaml --out out');
    expect([status, err, lockText()]).toEqual([1, expect.stringContaining('out/main.tf: ENOTDIR'), lock]);
  });

  test('when it is the lock', () => {
    const { text } = run(AWS);
    const lock = lockText();
    const { renameSync } = fs;
    const rename = jest.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
      if (String(to).endsWith(LOCK)) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
      renameSync(from, to);
    });
    const failed = run({ ...AWS, s3Endpoint: true });
    rename.mockRestore();
    expect([failed.status, failed.err, failed.text, lockText()]).toEqual([
      1,
      expect.stringContaining(LOCK),
      text,
      lock,
    ]);
  });
});

describe('a list whose last item is commented out', () => {
  const withEmpty = (base, key) =>
    `${stringify(base)}loadBalancers:\n  api:\n    ports: [443]\n    ${key}:\n      # - gone\n`;

  test.each([
    [AWS, 'allowedSources'],
    [AWS, 'certificates'],
    [GCE, 'allowedSources'],
    [GCE, 'targetTags'],
  ])('is refused, with its line: %#', (base, key) => {
    expect(run(withEmpty(base, key))).toMatchObject({
      status: 1,
      text: undefined,
      err: expect.stringMatching(new RegExp(`network.yaml:\\d+: loadBalancers.api.${key}.* (is empty|has no value)`)),
    });
  });
});

test.each([
  [{}, 1],
  [{ restrictDefaultSecurityGroup: false }, 0],
])("with %j, %i resource takes the rules out of the VPC's default security group", (props, length) => {
  expect(run({ ...AWS, ...props }).all('default_security_group')).toHaveLength(length);
});

test('the command that ends a refusal can be pasted whole', () => {
  run(AWS);
  const [, command] = /npx cluster-network (.*)/.exec(run({ ...AWS, cidr: '10.1.0.0/16' }).err)!;
  expect(cli(command)).toMatchObject({ status: 0, out: expect.stringContaining('give the network a new ID too') });
});

test('a module with a new range and a new id is judged against its last text, and nothing in it would fail', () => {
  run(AWS);
  writeFileSync('old.json', readFileSync(LOCK));
  cli('lock release --all');
  const replaced = { ...AWS, cidr: '10.1.0.0/16', id: 'second' };
  const stop = readStop(run(replaced).err);
  expect(stop.ids).toContain('network-removed');
  expect(stop.ids).not.toContain('would-replace');
  acceptAll(stop);
  expect(run(replaced).status).toBe(0);
  const [, command] = /npx cluster-network (.*)/.exec(cli('lock diff old.json', [LOCK]).out)!;
  expect([cli(command).status, cli('lock diff old.json', [LOCK]).status]).toEqual([0, 0]);
});
