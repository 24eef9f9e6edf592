import { readFileSync } from 'node:fs';
import { App, NestedStack, Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import * as onAws from '../../lib/aws';
import * as onGce from '../../lib/gce';
import { A, B, emitted, newNetwork } from '../support/aws';
import { deployed, synthIn, VPC } from '../support/aws-account';
import { cli, saved } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { follow } from './support/programs';

const tier = (type, name = type, prefixLength = 22) => ({ name, type, prefixLength });
const PRIVATE = tier('private');

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

test.each([
  [Construct, NestedStack, 'moves from stack "Stack" to nested stack "Parent"'],
  [NestedStack, Construct, 'moves from nested stack "Parent" to stack "Stack"'],
])('a parent that becomes a nested stack, or stops being one, is refused: %#', (Before, After, message) => {
  const synth = (Parent) => {
    const stack = new Stack(new App({ outdir: scratch() }), 'Stack');
    newNetwork({ lockFile }, new Parent(stack, 'Parent'));
    return emitted(stack);
  };
  synth(Before);
  expect(refusal(() => synth(After))).toContain(`${message}, which would replace subnets`);
  expect(synth(Before).warnings).toEqual([]);
});

describe('a renamed construct on AWS, once it is carried over,', () => {
  const withoutTags = ({ resources }) =>
    JSON.parse(JSON.stringify(resources, (key, value) => (key === 'Tags' ? undefined : value)));

  test('keeps every logical ID, through a second rename and back', () => {
    const synth = (id) => {
      const { stack, network } = newNetwork(
        { lockFile, tiers: [PRIVATE], ipv6: true, flowLogs: true, interfaceEndpoints: ['sts'] },
        undefined,
        id,
      );
      new onAws.UtilitySubnets(stack, 'Edge', { network });
      new onAws.InternalLB(stack, 'Api', { network, ports: [1] });
      return emitted(stack);
    };
    const before = synth('Network');
    for (const id of ['Second', 'Third', 'Network']) {
      const old = saved(readFileSync(lockFile, 'utf8'), 'old.json');
      follow(
        refusal(() => synth(id)),
        'move',
      );
      const after = withEnv({ CI: 'true' }, () => synth(id));
      expect([withoutTags(after), after.warnings]).toEqual([withoutTags(before), []]);
      expect(cli('lock diff --json', [old, lockFile]).json.networks).toEqual([]);
    }
  });

  test('still knows its subnets in a VPC that exists', () => {
    const props = { lockFile, cidr: undefined, vpcId: VPC, internetGatewayId: 'igw-1', zones: [A, B] };
    const before = synthIn([], (stack) => newNetwork(props, stack));
    expect(cli('lock move --to Stack/Renamed', [lockFile]).status).toBe(0);
    const after = synthIn(deployed(before), (stack) => newNetwork(props, stack, 'Renamed'));
    expect(deployed(after)).toEqual(deployed(before));
  });
});

describe('a renamed cdktf stack', () => {
  const synth = (name, tiers, more = {}) => {
    const { stack, network } = gce.newNetwork({ lockFile, tiers, ...more }, gce.newStack(name));
    new onGce.InternalLB(stack, 'early', { network, kind: 'passthrough', ports: [1], backends: gce.backends });
    return gce.emitted(stack);
  };
  const resourcesOf = ({ config }) =>
    JSON.parse(JSON.stringify(config.resource, (key, value) => (key === '//' ? undefined : value)));
  const GROWN = [PRIVATE, tier('isolated', 'data', 20), tier('utility')];

  test('is refused, and once it is carried over, has the same resources', () => {
    synth('old', [PRIVATE]);
    const before = synth('old', GROWN);
    const message = refusal(() => synth('new', GROWN));
    expect(message).toContain('in stack "old", which seems to have been renamed "new"');
    follow(message, 'move');
    const after = withEnv({ CI: 'true' }, () => synth('new', GROWN));
    expect([resourcesOf(after), after.config.moved, after.warnings]).toEqual([resourcesOf(before), undefined, []]);
  });

  test('is a new stack if it is for another cluster or project', () => {
    synth('old', [PRIVATE]);
    synth('other-cluster', GROWN, { clusterName: 'other' });
    synth('other-project', GROWN, { project: 'other-project' });
    expect(JSON.parse(readFileSync(lockFile, 'utf8')).networks).toHaveLength(3);
  });
});

test.each([
  [
    '--network Stack/Network --to Other/Network',
    1,
    'must start with "Stack/", since resources cannot leave their stack',
  ],
  ['--network Stack/Network --to Stack/Second', 1, 'has Stack/Second already'],
  ['--stack Stack --to Other', 1, 'has no cdktf stack "Stack"'],
  ['--network Stack/Network', 2, 'give the new name with --to'],
])('lock move %s leaves the file alone', (flags, status, message) => {
  emitted(newNetwork({ lockFile }, newNetwork({ lockFile }).stack, 'Second').stack);
  const lock = readFileSync(lockFile, 'utf8');
  expect(cli('lock move', [lockFile], flags)).toMatchObject({ status, err: expect.stringContaining(message) });
  expect(readFileSync(lockFile, 'utf8')).toBe(lock);
});
