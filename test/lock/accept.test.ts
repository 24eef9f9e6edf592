// An edit that does harm stops every synth until it is accepted, and can be undone until then.
import { readFileSync, writeFileSync } from 'node:fs';
import { App, Stack } from 'aws-cdk-lib';
import { InternalLB, UtilitySubnets } from '../../lib/aws';
import { byKey } from '../../lib/core/collections';
import { A, B, C, emitted, newNetwork, newStack } from '../support/aws';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { acceptAll, accepting, stopOf } from '../support/stops';
import { follow, synthOnAws } from './support/programs';

const D = 'us-east-2d';
const PRIVATE = { name: 'private', type: 'private', prefixLength: 22 };

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const lockText = () => readFileSync(lockFile, 'utf8');
const onAws = (network, more = {}) => synthOnAws({ network: { zones: [A, B, C], ...network }, ...more }, lockFile);
const stopOnAws = (network, more?) => stopOf(() => onAws(network, more));
const inCi = (action) => withEnv({ CI: 'true' }, action);

test('a dropped zone stops every synth in the same words, until the command in the message accepts it', () => {
  onAws({});
  const stop = stopOnAws({ zones: [A, B] });
  expect(stop.loss('subnet-removed')).toContain(`${C} (10.0.128.0/18)`);
  expect(stop.losses).toEqual([expect.stringMatching(`^subnet .* is deleted.*The NAT gateway in ${C} is deleted`)]);
  const lock = lockText();
  expect([stopOnAws({ zones: [A, B] }).message, lockText()]).toEqual([stop.message, lock]);
  expect(inCi(() => stopOnAws({ zones: [A, B] }))).toMatchObject({ losses: stop.losses, commands: stop.commands });
  expect(cli('lock show', [lockFile]).out).toMatch(new RegExp(`Not accepted yet.*NAT gateway in ${C} is deleted`, 's'));

  const { out } = cli(stop.commands[0]);
  for (const loss of stop.losses) expect(out).toContain(loss.split('\n')[0]);
  expect(inCi(() => onAws({ zones: [A, B] })).warnings).toEqual([]);
  expect(cli('lock accept', [lockFile]).out).toContain('has nothing to accept');
});

test('a stop in CI records nothing, and its command works once the app has run on a laptop', () => {
  onAws({});
  const lock = lockText();
  const stop = inCi(() => stopOnAws({ nat: 'none' }));
  expect([stop.message, lockText()]).toEqual([expect.stringContaining('first synthesize on your machine'), lock]);
  expect(cli(stop.commands[0])).toMatchObject({ status: 1, err: expect.stringContaining('Synthesize here') });
  stopOnAws({ nat: 'none' });
  acceptAll(stop);
  expect(inCi(() => onAws({ nat: 'none' })).warnings).toEqual([]);
});

test('a lock whose keys a formatter has sorted keeps its pending edit, and passes in CI', () => {
  const sortKeys = () => {
    const sorted = (_, value) => (value && typeof value === 'object' && !Array.isArray(value) ? byKey(value) : value);
    writeFileSync(lockFile, JSON.stringify(JSON.parse(lockText(), sorted), undefined, 4));
  };
  const more = { balancers: { Api: {} } };
  onAws({}, more);
  const stop = stopOnAws({ nat: 'none' }, more);
  sortKeys();
  acceptAll(stop);
  sortKeys();
  expect(inCi(() => onAws({ nat: 'none' }, more)).warnings).toEqual([]);
});

describe('accepting covers exactly what was shown', () => {
  beforeEach(() => onAws({}));

  test('a further edit stops again, for its own losses alone', () => {
    acceptAll(stopOnAws({ zones: [A, B] }));
    const { losses } = stopOnAws({ zones: [A] });
    expect([losses.some((loss) => loss.includes(B)), losses.some((loss) => loss.includes(C))]).toEqual([true, false]);
  });

  test('the command of an earlier message does not accept a later edit', () => {
    const [earlier] = stopOnAws({ zones: [A, B] }).commands;
    stopOnAws({ zones: [A] });
    expect(cli(earlier)).toMatchObject({ status: 1, err: expect.stringContaining('nothing is accepted') });
    expect(stopOnAws({ zones: [A] }).ids).toContain('subnet-removed');
  });

  test('an edit that is made between the message and the command is not accepted with it', () => {
    acceptAll(stopOnAws({ zones: [A, B] }));
    expect(stopOnAws({ zones: [A, B], nat: 'none' }).ids).toEqual(['nat-removed']);
  });

  test('a waiver does not end a stop', () => {
    expect(stopOnAws({ nat: 'none', waivers: { 'nat-removed': 'No allow lists' } }).ids).toEqual(['nat-removed']);
  });

  test('the ranges of a dropped zone cannot be freed for another until then', () => {
    const before = onAws({}).network.layout.subnets.filter(({ zone }) => zone === C);
    const stop = stopOnAws({ zones: [A, B] });
    const refused = cli('lock release --retired', [lockFile]);
    expect(refused).toMatchObject({ status: 1, err: expect.stringContaining(stop.commands[0]) });
    const { subnets } = accepting(() => onAws({ zones: [A, B, D] })).network.layout;
    expect(subnets.filter(({ cidr }) => before.some((old) => old.cidr === cidr))).toEqual([]);
  });

  test('the command that accepts says how to free them, which then works', () => {
    const { out } = cli(stopOnAws({ zones: [A, B] }).commands[0]);
    onAws({ zones: [A, B] });
    follow(out, 'release');
    expect(onAws({ zones: [A, B, D] }).network.layout.subnets).toContainEqual(
      expect.objectContaining({ zone: D, cidr: '10.0.128.0/18' }),
    );
  });
});

describe('two networks in one lock', () => {
  function synth(nat) {
    const app = new App({ outdir: scratch() });
    for (const id of ['Dev', 'Production']) newNetwork({ lockFile, clusterName: id, nat: nat[id] }, new Stack(app, id));
    return app.synth();
  }
  beforeEach(() => synth({}));
  const both = () => stopOf(() => synth({ Dev: 'none', Production: 'none' }));

  test('each get a command, which accepts only its own loss', () => {
    const [dev, production] = both().commands;
    expect(dev).toContain('--network Dev/Network');
    acceptAll({ commands: [dev] });
    expect(both().commands).toEqual([production]);
  });

  test('are listed by a command that names neither, which accepts nothing', () => {
    const { commands } = both();
    const lock = lockText();
    const { status, err } = cli('lock accept', [lockFile]);
    expect([status, lockText()]).toEqual([1, lock]);
    for (const command of commands) expect(err).toContain(command);
  });
});

describe('an undo', () => {
  test.each([
    ['a tier', { nat: 'single' }, undefined],
    ['standalone utility subnets', { tiers: [PRIVATE] }, { nat: 'single' }],
  ])('restores the templates and the lock exactly, with the only NAT gateway in %s', (_, props, utility) => {
    const before = onAws(props, { utility });
    const lock = lockText();
    expect(stopOnAws({ ...props, zones: [B, C] }, { utility }).message).toContain(`NAT gateway in ${A} is deleted`);
    const undone = onAws(props, { utility });
    expect([undone.templates, undone.warnings, lockText()]).toEqual([before.templates, [], lock]);
  });

  test('also drops what was added while the synth was stopped, since that was never deployed', () => {
    onAws({});
    stopOnAws({ nat: 'none' }, { balancers: { Api: {} } });
    expect(onAws({}).warnings).toEqual([]);
  });

  test('of an accepted edit leaves the gateway where it now is', () => {
    onAws({ nat: 'single' });
    const gatewaysOf = ({ templates }) => Object.keys(templates.Stack.Resources).filter((id) => /natgateway/i.test(id));
    const moved = gatewaysOf(accepting(() => onAws({ nat: 'single', zones: [B, C] })));
    expect([moved.length, gatewaysOf(onAws({ nat: 'single' }))]).toEqual([1, moved]);
  });

  test('of a harmless edit stops, since that edit may be deployed', () => {
    onAws({ zones: [A, B] });
    onAws({});
    expect(stopOnAws({ zones: [A, B] }).ids).toEqual(['subnet-removed']);
  });
});

describe('a network that leaves its stack', () => {
  function synth(...withNetwork) {
    const app = new App({ outdir: scratch() });
    const stacks = ['One', 'Two'].map((id) => new Stack(app, id));
    for (const stack of stacks.filter(({ node }) => withNetwork.includes(node.id)))
      newNetwork({ lockFile, clusterName: stack.node.id }, stack);
    return stacks.map(emitted);
  }

  test("stops the app, though it was the stack's only one, until it is accepted", () => {
    synth('One', 'Two');
    const stop = stopOf(() => synth('Two'));
    expect(stop.loss('network-removed')).toContain('One/Network is no longer in its stack');
    expect(inCi(() => stopOf(() => synth('Two'))).losses).toEqual(stop.losses);
    acceptAll(stop);
    expect(synth('Two').flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(JSON.parse(lockText()).networks).toMatchObject([
      { stack: 'One', accepted: [{ of: 'network-removed' }] },
      { stack: 'Two' },
    ]);
    expect(cli('lock show', [lockFile]).out).not.toContain('One/');
  });

  test('can be put back', () => {
    synth('One', 'Two');
    const lock = lockText();
    stopOf(() => synth('Two'));
    synth('One', 'Two');
    expect(lockText()).toBe(lock);
  });

  test('stops under cdktf too', () => {
    const synthGce = (both) => {
      const one = gce.newStack('one');
      if (both) gce.newNetwork({ lockFile, clusterName: 'one' }, one);
      return gce.emitted(gce.newNetwork({ lockFile }, gce.newStack('two', one.node.root as any)).stack);
    };
    synthGce(true);
    expect(stopOf(() => synthGce(false)).loss('network-removed')).toContain('one/network is no longer in its stack');
  });

  test('has its ranges retired if its VPC stays', () => {
    const synthWith = (id?) => {
      const { stack, network } = newNetwork({ lockFile, tiers: [PRIVATE], nat: 'none' }, newStack());
      if (id) new UtilitySubnets(stack, id, { network, prefixLength: 24 });
      return emitted(stack);
    };
    const before = synthWith('Old');
    acceptAll(stopOf(synthWith));
    expect(synthWith().warnings).toEqual([]);
    expect(synthWith('New').cidrs[`utility-${A}`]).not.toBe(before.cidrs[`utility-${A}`]);
  });
});

test('a stack that this run of the app does not make keeps its load balancer in the lock', () => {
  onAws({}, { balancers: { Api: { apart: true } } });
  expect(emitted(newNetwork({ lockFile }).stack).warnings).toEqual([]);
  expect(stopOnAws({}).loss('load-balancer-changed')).toContain('load balancer Other/Api is deleted');
});

test('a renamed stack cannot take the address that the old one has, until that is released', () => {
  const inStack = (name) => {
    const { stack, network } = newNetwork({ lockFile });
    new InternalLB(new Stack(stack.node.root, name), 'Api', { network, ports: [1], addresses: { [A]: '10.0.0.8' } });
    return emitted(stack);
  };
  inStack('Old');
  expect(cli('lock show', [lockFile]).out).toContain('Stack Old has resources in this network');
  const message = refusal(() => inStack('New'));
  expect(message).toContain('New/Api cannot get the address 10.0.0.8, which is still held by load balancer Old/Api');
  follow(message, 'release');
  expect(inStack('New').warnings).toEqual([]);
  expect(cli('lock release --stack Old', [lockFile]).err).toContain('it has those of New');
});
