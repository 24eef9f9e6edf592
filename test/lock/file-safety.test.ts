// Which synths write the lock, and what happens when several do at once or from another place.
import { execFile } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { App, Stack, Stage, Validations } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Testing } from 'cdktf';
import { InternalLB } from '../../lib/aws';
import { A, B, C, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { answer, VPC } from '../support/aws-account';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';

const ROOT = join(__dirname, '../..');
let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
afterEach(() => process.chdir(ROOT));
const lockText = () => readFileSync(lockFile, 'utf8');
const synth = (props = {}, stack?) => emitted(newNetwork({ lockFile, ...props }, stack).stack);

describe.each(['', 'true'])('a unit test, with CI=%j,', (CI) => {
  const inCi = (action) => withEnv({ CI }, action);

  test.each(['Stack', 'Other'])('of a CDK stack called %s passes, and writes nothing', (name) => {
    synth({ nat: 'single' });
    const lock = lockText();
    const template = inCi(() =>
      Template.fromStack(newNetwork({ lockFile, nat: 'single', zones: [B] }, new Stack(new App(), name)).stack),
    );
    // The stack that has an entry is planned on top of it.
    template.hasResourceProperties('AWS::EC2::Subnet', {
      CidrBlock: name === 'Stack' ? '10.0.64.0/18' : '10.0.0.0/18',
    });
    expect(lockText()).toBe(lock);
  });

  test('of a stack in a stage, with no lock yet, makes none', () => {
    inCi(() => Template.fromStack(newNetwork({ lockFile }, new Stack(new Stage(new App(), 'Prod'), 'Stack')).stack));
    expect(existsSync(lockFile)).toBe(false);
  });

  test.each([
    ['Testing.synth', (stack) => Testing.synth(stack, true)],
    ['Testing.fullSynth', (stack) => Testing.fullSynth(stack)],
    ["Testing.app's synth", (stack) => stack.node.root.synth()],
  ])('with %s passes, under any stack name, and writes nothing', (_, run) => {
    gce.emitted(gce.newNetwork({ lockFile }).stack);
    const lock = lockText();
    for (const name of ['stack', 'test'])
      inCi(() => run(gce.newNetwork({ lockFile, nat: 'none' }, gce.newStack(name, Testing.app())).stack));
    expect(lockText()).toBe(lock);
  });
});

test('an app that the CLI gives its folder writes the lock, even if that folder is temporary', () => {
  const { outdir } = new App();
  withEnv({ CDK_OUTDIR: outdir }, () => synth({}, new Stack(new App({ autoSynth: false }), 'Stack')));
  expect(lockText()).toContain('10.0.0.0/18');
});

test('under CI, a new load balancer needs a new lock, and new tags or a new health check do not', () => {
  const build = ({ ids, ...props }: any, healthCheck?) => {
    const { stack, network } = newNetwork({ lockFile, ...props });
    for (const id of ids) new InternalLB(stack, id, { network, ports: [1], healthCheck });
    return emitted(stack);
  };
  build({ ids: ['Api'] });
  const lock = lockText();
  withEnv({ CI: 'true' }, () => {
    build({ ids: ['Api'], tags: { build: '42' } }, { path: '/readyz' });
    expect(refusal(() => build({ ids: ['Api', 'Web'] }))).toContain('is out of date for Stack/Network');
  });
  expect(lockText()).toBe(lock);
});

test.each([true, false])(
  'under the CLI, a policy plugin with success %s decides whether the lock is written',
  (success) => {
    const stack = newStack({ context: { '@aws-cdk/core:failSynthOnValidationErrors': false } });
    const violations = success ? [] : [{ ruleName: 'No', description: 'No', violatingResources: [] }];
    Validations.of(stack.node.root).addPlugins({ name: 'policy', validate: () => ({ success, violations }) });
    synth({}, stack);
    expect(existsSync(lockFile)).toBe(success);
  },
);

describe('synths at the same time', () => {
  test('in four processes lose no entry', async () => {
    const script = `
      const { App, TerraformStack } = require('cdktf');
      const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
      const { ClusterNetwork } = require('./lib/gce');
      const [name, lockFile, outdir] = process.argv.slice(1);
      const apps = Array.from({ length: 10 }, (_, index) => {
        const stack = new TerraformStack(new App({ outdir }), name + index);
        new GoogleProvider(stack, 'google');
        new ClusterNetwork(stack, 'network', { clusterName: name + index, project: 'demo-project', region: 'us-east4', cidr: '10.0.0.0/16', lockFile });
        return stack.node.root;
      });
      // Every process starts to write only once all four are ready.
      const { readdirSync, writeFileSync } = require('node:fs');
      writeFileSync(outdir + '/../' + name + '.ready', '');
      while (readdirSync(outdir + '/..').filter((file) => file.endsWith('.ready')).length < 4);
      apps.forEach((app) => app.synth());`;
    const folder = scratch();
    const run = (name) =>
      promisify(execFile)(process.execPath, ['--import', 'tsx', '-e', script, name, lockFile, join(folder, name)], {
        env: process.env,
        timeout: 100_000,
      });
    await Promise.all([...'abcd'].map(run));
    expect(JSON.parse(lockText()).networks).toHaveLength(40);
    expect(readdirSync(dirname(lockFile))).toEqual(['lock.json']);
  }, 120_000);

  test('never take one range twice: the second is told to run again, and then gets another', () => {
    const props = { cidr: undefined, vpcId: VPC, zones: [A], tiers: [{ name: 'private', type: 'private' }], lockFile };
    const [query] = emitted(newNetwork(props, newStack({ env: ENV })).stack).missing;
    const context = { [query.key]: answer(query, [], '10.0.0.0/16') };
    const plan = (name) => newNetwork({ ...props, clusterName: name }, newStack({ env: ENV, context, name })).stack;
    const [one, two] = [plan('One'), plan('Two')];
    const first = emitted(one);
    expect(refusal(() => emitted(two))).toMatch(
      /10.0.0.0\/20 is now taken by private-us-east-2a of One\/Network.*synthesize again/,
    );
    expect(emitted(plan('Two')).cidrs).not.toEqual(first.cidrs);
  });

  test("do not overwrite each other's edit of one network", () => {
    synth();
    const [one, two] = ['s3Endpoint', 'flowLogs'].map((prop) => newNetwork({ lockFile, [prop]: true }).stack);
    emitted(one);
    const lock = lockText();
    expect(refusal(() => emitted(two))).toContain('something else has written the entry of Stack/Network');
    expect(lockText()).toBe(lock);
  });

  test('take over from one that died while it wrote', () => {
    mkdirSync(`${lockFile}.lock`);
    utimesSync(`${lockFile}.lock`, 0, 0);
    synth();
    expect(readdirSync(dirname(lockFile))).toEqual(['lock.json']);
  });
});

test('a synth from a subfolder is refused, and with an absolute path it moves nothing', () => {
  process.chdir(dirname(lockFile));
  const before = synth({ lockFile: 'lock.json', zones: [C, A] });
  mkdirSync('infra');
  process.chdir('infra');
  expect(refusal(() => synth({ lockFile: 'lock.json', zones: [A, C] }))).toContain(`but ${lockFile} has`);
  expect(readdirSync('.')).toEqual([]);
  expect(synth({ zones: [A, C] }).cidrs).toEqual(before.cidrs);
  // Another network is free to start a lock of its own there.
  synth({ lockFile: 'lock.json' }, newStack({ name: 'Other' }));
  expect(readdirSync('.')).toEqual(['lock.json']);
});

test('a link to a lock that does not exist yet is followed', () => {
  const link = scratch('link.json');
  symlinkSync(lockFile, link);
  synth({ lockFile: link });
  expect([lstatSync(link).isSymbolicLink(), lockText()]).toEqual([true, expect.stringContaining('10.0.0.0/18')]);
});
