import { readFileSync, writeFileSync } from 'node:fs';
import { App, Stack } from 'aws-cdk-lib';
import fc from 'fast-check';
import { addAws, addGce } from '../../examples/estate/stacks';
import { accept, follow } from '../lock/support/programs';
import { A, emitted, newNetwork, newStack } from '../support/aws';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import * as terraform from '../support/terraform';

const POOL = { cidr: '10.0.0.0/8' };
let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

/** Synthesizes networks, by ID, in one stack. */
function synth(networks, name = 'Stack') {
  const stack = newStack({ name });
  const made = Object.entries<any>(networks).map(([id, props]) => {
    const range = { cidr: undefined, pool: props.cidr ? undefined : POOL };
    return [
      id,
      newNetwork({ clusterName: id, zones: [A], lockFile, ...range, ...props }, stack, id).network.layout.cidr,
    ];
  });
  return { ...emitted(stack), ranges: Object.fromEntries(made) };
}
const sized = (prefixLength, cidr = POOL.cidr) => ({ pool: { cidr, prefixLength } });

test('each app, on either cloud and through any emitter, gets a range of its own', () => {
  expect(synth({ a: { pool: { ...POOL, reserved: ['10.0.0.0/14'] } } }).all('EC2::VPC')[0].CidrBlock).toBe(
    '10.4.0.0/16',
  );
  const props = { cidr: undefined, pool: { cidr: '10.4.0.0/14' }, lockFile };
  const onGce = gce.newNetwork(props, gce.newStack());
  gce.emitted(onGce.stack);
  expect(onGce.network.layout.cidr).toBe('10.5.0.0/16');
  expect(
    terraform.emitted(terraform.newNetwork(props, terraform.newStack('other')).stack).all('vpc')[0].cidr_block,
  ).toBe('10.6.0.0/16');
  expect(
    terraform.writeModule({ cloud: 'aws', clusterName: 'module', zones: [A], ...props }).all('vpc')[0].cidr_block,
  ).toBe('10.7.0.0/16');
});

test('what one network reserves is kept free by all, until none lists it', () => {
  synth({ a: { pool: { ...POOL, reserved: ['10.0.0.0/9', '10.129.0.0/16'] } } });
  expect(synth({ b: {} }, 'Second').ranges.b).toBe('10.130.0.0/16');
  expect(cli('lock show', [lockFile]).out).toContain(
    '48% is free, and the largest free block is 10.192.0.0/10\nReserved: 10.0.0.0/9, 10.129.0.0/16',
  );
  synth({ a: {} });
  expect(synth({ c: {} }, 'Third').ranges.c).toBe('10.129.0.0/16');
});

test('a reserved range that is damaged in the lock is refused', () => {
  synth({ a: { pool: { ...POOL, reserved: ['10.0.0.0/14'] } } });
  writeFileSync(lockFile, readFileSync(lockFile, 'utf8').replace('10.0.0.0/14', 'office'));
  expect(refusal(() => synth({ a: {} }))).toContain('has a reservedInPool that is no list of ranges');
});

test('with a capacity it takes the smallest range that fits', () => {
  const capacity = { nodes: 100 };
  const { ranges } = synth({ a: { capacity } });
  const smaller = ranges.a.replace(/\d+$/, (prefix) => Number(prefix) + 1);
  expect(refusal(() => newNetwork({ zones: [A], capacity, cidr: smaller }))).toContain('is too small');
});

test('small ranges are packed together, and stated ones are planned around', () => {
  expect(synth({ old: { cidr: '10.1.0.0/20' }, a: sized(20), b: sized(16), c: sized(18) }).ranges).toEqual({
    old: '10.1.0.0/20',
    a: '10.1.16.0/20',
    b: '10.0.0.0/16',
    c: '10.1.64.0/18',
  });
});

test('adding, reordering and removing networks moves none, and reuses no range', () => {
  const steps = fc.array(fc.shuffledSubarray([...'abcde'], { minLength: 1 }), { minLength: 2, maxLength: 4 });
  const property = fc.property(steps, (all) => {
    lockFile = scratch('lock.json');
    const seen = {};
    for (const ids of all) {
      const { ranges } = accepting(() =>
        synth(Object.fromEntries(ids.map((id) => [id, sized(16 + (id.charCodeAt(0) % 3))]))),
      );
      expect(ranges).toEqual(Object.fromEntries(ids.map((id) => [id, (seen[id] ??= ranges[id])])));
    }
    expect(new Set(Object.values<string>(seen).map((range) => range.split('/')[0])).size).toBe(
      Object.keys(seen).length,
    );
  });
  fc.assert(property, { seed: 17, numRuns: 10 });
});

test('a full pool says what is in it, and its advice works', () => {
  const small = sized(16, '10.0.0.0/15');
  synth({ a: small, b: small });
  expect(stopOf(() => synth({ a: small })).loss('network-removed')).toMatch(/Stack\/b .* its NAT addresses/);
  accept(lockFile);
  expect(refusal(() => synth({ a: small, c: small }))).toContain(
    '10.0.0.0/16  Stack/a\n  10.1.0.0/16  Stack/b (retired)',
  );
  expect(cli('lock release --network Stack/b --all', [lockFile]).status).toBe(0);
  expect(synth({ a: small, c: small }).ranges.c).toBe('10.1.0.0/16');
  expect(synth({ a: {}, c: {}, d: {} }).ranges).toEqual({ a: '10.0.0.0/16', c: '10.1.0.0/16', d: '10.2.0.0/16' });
});

test('a live network joins the pool with its range, and a change of size is refused', () => {
  const { resources } = synth({ a: { cidr: '10.9.0.0/16' } });
  expect(synth({ a: {} })).toMatchObject({ resources, warnings: [] });
  follow(
    refusal(() => synth({ a: sized(18) })),
    'release',
  );
  expect(synth({ a: sized(18) }).ranges.a).toBe('10.0.0.0/18');
});

test('a range that is stated later is refused while the other can move, and warned of after that', () => {
  const stated = { cidr: '10.0.0.0/16' };
  expect(refusal(() => synth({ a: {}, b: stated }))).toContain('make Stack/b first');
  expect(synth({ b: stated, a: {} }).ranges.a).toBe('10.1.0.0/16');
  expect(synth({ c: { cidr: '10.1.0.0/17' } }, 'Other').warning('pool-overlap')).toContain(
    'that Stack/a has from pool',
  );
});

test('a second stack for a cluster of one name stops, unless it has a name of its own', () => {
  const inStack = (name, clusterName = 'shop') =>
    terraform.emitted(
      terraform.newNetwork({ clusterName, cidr: undefined, pool: POOL, lockFile }, terraform.newStack(name)).stack,
    );
  inStack('dev');
  expect(stopOf(() => inStack('qa')).ids).toEqual(['stack-renamed']);
  expect(inStack('qa', 'qa').all('vpc')[0].cidr_block).toBe('10.1.0.0/16');
  expect(readFileSync(lockFile, 'utf8')).not.toContain('pending');
});

test("a new range keeps out of Docker's, unless the pool has nothing else", () => {
  const pool = { cidr: '172.16.0.0/12', reserved: ['172.16.0.0/16'] };
  expect(synth({ a: { pool } })).toMatchObject({ ranges: { a: '172.18.0.0/16' }, warnings: [] });
  expect(refusal(() => synth({ b: { pool: { ...pool, cidr: '172.16.0.0/15' } } }, 'Two'))).toContain(
    "172.17.0.0/16  Docker's bridge",
  );
  expect(synth({ b: sized(20, '172.17.0.0/16') }, 'Two').ranges.b).toBe('172.17.0.0/20');
});

test('a range that another network took while an edit was pending is not accepted', () => {
  synth({ a: {} }, 'Old');
  const { commands } = stopOf(() => synth({ a: {} }, 'New'));
  expect(synth({ b: {} }, 'Third').ranges.b).toBe('10.1.0.0/16');
  expect(cli(commands[0])).toMatchObject({ status: 1, err: expect.stringContaining('which Third/b has now taken') });
  expect(accepting(() => synth({ a: {} }, 'New')).ranges.a).toBe('10.2.0.0/16');
});

test('two synths at once never take one range', () => {
  const [first, second] = ['one', 'two'].map(
    (name) =>
      newNetwork(
        { clusterName: name, cidr: undefined, pool: POOL, lockFile },
        new Stack(new App({ outdir: scratch() }), name),
      ).stack,
  );
  emitted(first);
  expect(refusal(() => emitted(second))).toContain('which one/Network has now taken');
});

test.each([
  [{ lockFile: false }, 'pool needs a lock'],
  [{ pool: POOL, cidr: '10.0.0.0/16' }, 'keep one'],
  [sized(8), 'pool.prefixLength 8'],
  [{ pool: { cidr: '10.0.0.1/8' } }, 'use 10.0.0.0/8'],
  [{ pool: { ...POOL, size: 16 } }, 'pool.size is unknown'],
  [{ pool: '10.0.0.0/8' }, '"10.0.0.0/8"'],
])('%j is refused', (props, message) => {
  expect(refusal(() => synth({ a: props }))).toContain(message);
});

test('the range is claimed from an IPAM pool, which under Terraform cannot change', () => {
  const ipamPoolId = 'ipam-pool-0123456789abcdef0';
  const { all } = synth({ a: { ipamPoolId } });
  expect(all('EC2::IPAMAllocation')).toMatchObject([
    { Cidr: '10.0.0.0/16', IpamPoolId: ipamPoolId, id: all('EC2::VPC')[0].dependsOn[0] },
  ]);
  const inTerraform = (props) =>
    terraform.emitted(terraform.newNetwork({ lockFile, cidr: undefined, pool: POOL, ...props }).stack);
  expect(inTerraform({ ipamPoolId }).all('vpc')).toMatchObject([
    { cidr_block: '10.1.0.0/16', ipv4_ipam_pool_id: ipamPoolId },
  ]);
  expect(refusal(() => inTerraform({}))).toContain('to none, which replaces the VPC');
});

test('lock show lists the estate by range, and draws it', () => {
  synth({ b: sized(20), a: { cidr: '172.16.0.0/16' }, 'c<d': { clusterName: 'c' } });
  const svg = scratch('map.svg');
  const { out } = cli('lock show', [lockFile, '--svg', svg]);
  expect(
    out
      .split('\n')
      .slice(1, 4)
      .map((line) => line.split(/ +/)),
  ).toEqual([
    ['10.0.0.0/20', 'Stack/b', 'b', 'AWS', 'any/us-east-2', 'pool'],
    ['10.1.0.0/16', 'Stack/c<d', 'c', 'AWS', 'any/us-east-2', 'pool'],
    ['172.16.0.0/16', 'Stack/a', 'a', 'AWS', 'any/us-east-2', 'stated'],
  ]);
  expect(readFileSync(svg, 'utf8')).toMatch(/3 networks.*Stack\/c&#60;d.*172.16.0.0\/12/s);
});

test('the example fits its lock, and gives no warning', () => {
  const app = terraform.newStack().node.root as any;
  const stacks = withEnv({ CI: 'true' }, () => [addAws(app), addGce(app)]);
  expect(stacks.map((stack) => terraform.emitted(stack).warnings)).toEqual([[], []]);
});

test('a reserved range that takes in a network is refused, also after one that lies inside it', () => {
  synth({ a: {} });
  const reserved = ['10.0.1.0/24', '10.0.0.0/14'];
  expect(refusal(() => synth({ a: { pool: { ...POOL, reserved } } }))).toContain(
    'is in 10.0.0.0/14, which is now reserved',
  );
});
