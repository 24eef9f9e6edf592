// test/e2e/hcl.e2e.ts has Terraform itself compare the two formats.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { stringify } from 'yaml';
import { A, B, C } from '../support/aws';
import { cli } from '../support/cli';
import { EVERY_KIND } from '../support/modules';
import { scratch, withEnv } from '../support/scratch';
import { BASE } from '../support/terraform';

const AWS = { cloud: 'aws', ...BASE, flowLogs: true };
const HCL = { ...AWS, format: 'hcl' };

function project() {
  const folder = scratch();
  const [file, out, lock] = ['network.yaml', 'out', 'network.lock.json'].map((name) => join(folder, name));
  const read = (name) => readFileSync(join(out, name), 'utf8');
  return {
    out,
    lock,
    read,
    files: () => readdirSync(out).sort(),
    moves: () => [...read('main.tf').matchAll(/from = (.*)\n +to += (.*)/g)].map(([, from, to]) => `${from} ${to}`),
    write(props, flags = '') {
      writeFileSync(file, stringify(props));
      return cli(`terraform ${flags}`.trim(), ['-f', file, '--out', out]);
    },
  };
}

// A line that changes or goes would replace something in a user's network. Never regenerate this file: add to it.
test('every kind of block keeps the address of the golden file', () => {
  const addresses = Object.values(EVERY_KIND).flatMap(
    (props) => project().write({ ...props, format: 'hcl' }, '--json').json.resources,
  );
  const text = `${[...new Set(addresses)].sort().join('\n')}\n`;
  expect(text).toBe(readFileSync(join(__dirname, 'addresses.txt'), 'utf8'));
});

test('a new module has three files, no hash and no moved block, and says what each output is', () => {
  for (const props of Object.values(EVERY_KIND)) {
    const { write, files, read } = project();
    expect(write({ ...props, format: 'hcl' }).status).toBe(0);
    expect(files()).toEqual(['main.tf', 'outputs.tf', 'variables.tf']);
    expect(read('main.tf')).not.toMatch(/_[0-9A-F]{8}\b|^moved/m);
    expect(read('outputs.tf')).not.toMatch(/^output .*\n(?! {2}description)/m);
  }
});

describe('a module that was JSON', () => {
  test('switches with no stop, moves each resource, and then stays as it is', () => {
    const { write, files, moves } = project();
    const before = write(AWS, '--json').json.resources;
    const { status, err, json } = write(HCL, '--json');
    expect([status, err, files()]).toEqual([0, '', ['main.tf', 'outputs.tf', 'variables.tf']]);
    expect(moves()).toEqual(before.map((address, index) => `${address} ${json.resources[index]}`));
    expect(withEnv({ CI: 'true' }, () => write(HCL, '--check'))).toMatchObject({ status: 0, err: '' });
  });

  test('gets no moved block for what is added later', () => {
    const { write, moves } = project();
    [AWS, HCL].forEach((props) => write(props));
    const before = moves();
    expect([write({ ...HCL, s3Endpoint: true }).status, moves()]).toEqual([0, before]);
  });

  test.each(['only its lock', 'only its files'])('gets its moves from %s', (what) => {
    const { write, moves, out } = project();
    const lockFile = what === 'only its lock' && 'network.lock.json';
    const { resources } = write({ ...AWS, lockFile }, '--json').json;
    for (let run = 0; run < 2; run++) {
      if (lockFile) rmSync(out, { recursive: true });
      write({ ...HCL, lockFile });
      expect(moves().map((move) => move.split(' ')[0])).toEqual(resources);
    }
  });

  test('still stops for a loss in the same edit', () => {
    const { write, files } = project();
    write({ ...AWS, zones: [A, B, C] });
    expect([write(HCL).err, files()]).toEqual([expect.stringContaining('subnet-removed'), ['main.tf.json']]);
  });

  test('moves back', () => {
    const { write, files, read } = project();
    const [hashed, readable] = [AWS, HCL].map((props) => write(props, '--json').json.resources);
    expect([write(AWS).status, files()]).toEqual([0, ['main.tf.json']]);
    expect(JSON.parse(read('main.tf.json')).moved).toEqual(
      readable.map((from, index) => ({ from, to: hashed[index] })),
    );
    expect(write(AWS, '--check').status).toBe(0);
  });

  test('and renamed, moves through each address once', () => {
    const { write, moves, lock } = project();
    write(AWS);
    expect(cli('lock move --network network/network --to network/main', [lock]).status).toBe(0);
    expect(write({ ...HCL, id: 'main' })).toMatchObject({ status: 0, err: '' });
    expect(moves().filter((move) => move.startsWith('aws_vpc.'))).toEqual([
      expect.stringMatching(/^aws_vpc.network_vpc_\w+ aws_vpc.main_vpc_\w+$/),
      expect.stringMatching(/^aws_vpc.main_vpc_\w+ aws_vpc.this$/),
    ]);
  });
});

test("someone else's file is not overwritten, and not deleted", () => {
  const { write, out, read, files } = project();
  mkdirSync(out);
  writeFileSync(join(out, 'outputs.tf'), '# Mine.');
  expect([write(HCL).err, files()]).toEqual([
    expect.stringContaining('outputs.tf was not written by this command'),
    ['outputs.tf'],
  ]);
  expect([write(AWS).status, read('outputs.tf')]).toEqual([0, '# Mine.']);
});

test('a switch whose lock cannot be written leaves the old module', () => {
  const { write, files, read, lock } = project();
  write(AWS);
  const before = read('main.tf.json');
  const { sync } = writeFileAtomic;
  const spy = jest.spyOn(writeFileAtomic, 'sync').mockImplementation((file, text) => {
    if (file === lock) throw new Error('ENOSPC');
    sync(file, text);
  });
  const { err } = write(HCL);
  spy.mockRestore();
  expect([err, files(), read('main.tf.json')]).toEqual([expect.stringContaining('ENOSPC'), ['main.tf.json'], before]);
});

test('--check names the file that is out of date, and takes the line ends of Windows', () => {
  const { write, out, read, files } = project();
  write(HCL);
  for (const name of files()) writeFileSync(join(out, name), read(name).replaceAll('\n', '\r\n'));
  expect(write(HCL, '--check').status).toBe(0);
  rmSync(join(out, 'variables.tf'));
  expect(write(HCL, '--check').err).toContain('variables.tf is missing');
});

test('a module whose lock has lost its entry is not changed', () => {
  const { write, lock, out } = project();
  write(HCL);
  expect(cli('lock release --network network/network --all', [lock]).status).toBe(0);
  const edited = { ...HCL, cidr: '10.1.0.0/16' };
  expect(write(edited).err).toMatch(/no longer has stack "network".*To start over, delete .*main.tf/s);
  rmSync(join(out, 'main.tf'));
  expect(write(edited).status).toBe(0);
});

test('two blocks of one readable name are refused', () => {
  const props = { ...HCL, interfaceEndpoints: ['sts'], loadBalancers: { endpoints: { ports: [443] } } };
  expect(project().write(props).err).toContain('would both be aws_security_group.endpoints');
});

test('cdkTags: false leaves no aws-cdk tag, on utility subnets of their own either, and needs no acceptance', () => {
  const { write, read } = project();
  const props = { ...HCL, tiers: [{ name: 'private', type: 'private' }], utilitySubnets: {} };
  write(props);
  expect(read('main.tf').match(/aws-cdk:/g)).toHaveLength(8);
  expect(write({ ...props, cdkTags: false })).toMatchObject({ status: 0, err: '' });
  expect(read('main.tf').match(/aws-cdk:|cluster-network:subnet-group/g)).toEqual(
    Array(4).fill('cluster-network:subnet-group'),
  );
});
