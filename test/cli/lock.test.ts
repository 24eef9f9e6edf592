import { readFileSync } from 'node:fs';
import { A, B, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { cli, saved } from '../support/cli';
import { refusal, scratch } from '../support/scratch';
import { accepting } from '../support/stops';

const synth = (lockFile, props = {}, stack = newStack()) =>
  emitted(newNetwork({ zones: [A, B], lockFile, ...props }, stack).stack);
const deploy = (lockFile, props) => accepting(() => synth(lockFile, props));
const suggested = (message) => cli(/npx cluster-network (.*)/.exec(message)![1]);
function locked() {
  const file = scratch('lock.json');
  synth(file);
  return file;
}

test('show lists each subnet and choice', () => {
  const file = locked();
  deploy(file, { zones: [A] });
  const { out } = cli('lock show', [file]);
  expect(out).toContain('Stack/Network in any/us-east-2: cluster test, 10.0.0.0/16');
  expect(out).toMatch(/private-us-east-2b +private +us-east-2b +10.0.64.0\/18 +retired/);
  expect(cli('lock show --json', [file]).json.networks[0].subnets).toHaveLength(2);
});

test('the command that a refusal suggests lets a subnet be replaced, clear of its old range', () => {
  const file = locked();
  const tiers = [
    { name: 'private', type: 'private', prefixLength: 20 },
    { name: 'utility', type: 'utility' },
  ];
  const { status, out } = suggested(refusal(() => synth(file, { tiers })));
  expect([status, out]).toEqual([0, expect.stringContaining(`private-${A} (10.0.0.0/18)`)]);
  expect(deploy(file, { tiers }).cidrs).toMatchObject({
    [`private-${A}`]: '10.0.128.0/20',
    [`utility-${A}`]: '10.0.192.0/20',
  });
});

test('the one for a new cidr forgets that network, and no other', () => {
  const file = scratch('lock.json');
  const inAccount = (account, props = {}) => synth(file, props, newStack({ env: { ...ENV, account } }));
  ['111111111111', '222222222222'].forEach((account) => inAccount(account));
  suggested(refusal(() => inAccount('222222222222', { cidr: '10.1.0.0/16' })));
  expect(JSON.parse(readFileSync(file, 'utf8')).networks).toMatchObject([{ account: '111111111111' }]);
  expect(inAccount('222222222222', { cidr: '10.1.0.0/16' }).cidrs[`private-${A}`]).toBe('10.1.0.0/18');

  const { status, err } = cli('lock release --all', [file]);
  expect([status, err]).toEqual([
    1,
    expect.stringContaining('has 2 networks; choose one:\n  --network Stack/Network --env 111111111111/us-east-2'),
  ]);
});

test('--retired frees the ranges', () => {
  const file = locked();
  deploy(file, { zones: [A] });
  expect(cli('lock release --retired', [file]).status).toBe(0);
  expect(synth(file, { zones: [A, 'us-east-2c'] }).cidrs['private-us-east-2c']).toBe('10.0.64.0/18');
});

test.each([
  ['release --subnet private-us-east-2x', 1, 'subnet "private-us-east-2x" is not one of'],
  ['release --all --network Other', 1, 'has no Other; it has:\n  --network Stack/Network'],
  ['release --retired', 1, 'has no retired range'],
  ['release', 2, 'say what to release'],
  ['release --all --retired', 2, 'say what to release'],
  ['show --all', 2, 'go with release'],
  ['drop', 2, 'give show, diff, accept, release or move, not "drop"'],
])('%s leaves the file alone', (line, status, message) => {
  const file = locked();
  const before = readFileSync(file, 'utf8');
  expect(cli('lock', line, [file])).toMatchObject({ status, err: expect.stringContaining(message) });
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test('a missing, corrupt or newer lock is refused by name', () => {
  const error = (file) => cli('lock release --all', [file]).err;
  expect(error('absent.json')).toContain('absent.json does not exist');
  expect(error(saved('{', 'lock.json'))).toContain('lock.json is corrupt');
  expect(error(saved({ version: 4 }, 'lock.json'))).toContain('lock.json has format 4');
});

test('show --svg does not overwrite the lock', () => {
  const lockFile = locked();
  const lock = readFileSync(lockFile, 'utf8');
  expect(cli('lock show', [lockFile, '--svg', lockFile]).err).toContain('would be lost');
  expect(readFileSync(lockFile, 'utf8')).toBe(lock);
});
