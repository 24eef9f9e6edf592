// A stop needs no flag, holds wherever the network is in its app, and leaves nothing that could be deployed.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Annotations, App, NestedStack, pipelines, Stack, Stage } from 'aws-cdk-lib';
import { Annotations as AnnotationsOf, Match } from 'aws-cdk-lib/assertions';
import { App as TerraformApp } from 'cdktf';
import { InternalLB } from '../../lib/aws';
import { announcements } from '../support/announcements';
import { A, B, C, emitted, ENV, newNetwork, newStack } from '../support/aws';
import { synthIn, VPC } from '../support/aws-account';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { acceptAll, stopOf } from '../support/stops';

const ROOT = join(__dirname, '../..');
const LOCK = 'network.lock.json';
beforeEach(() => process.chdir(scratch()));
afterEach(() => process.chdir(ROOT));

const addNetwork = (stack, props = {}) => newNetwork({ lockFile: undefined, ...props }, stack);
const deployable = (folder) =>
  readdirSync(folder, { recursive: true }).filter((file) => /(template|manifest|tf)\.json$/.test(String(file)));

describe('under the CDK', () => {
  /** Every synth goes to one folder, as the CLI's do. */
  function synth(place, props = {}) {
    const app = new App({ outdir: 'cdk.out' });
    place(app, (stack) => addNetwork(stack, props).network);
    return app.synth();
  }

  test.each([
    ['a stack', (app, add) => add(new Stack(app, 'Stack'))],
    ['a stage', (app, add) => add(new Stack(new Stage(app, 'Prod'), 'Stack'))],
    ['a nested stack', (app, add) => add(new NestedStack(new Stack(app, 'Stack'), 'Nested'))],
    [
      'a pipeline',
      (app, add) => {
        const stack = new Stack(app, 'Pipeline', { env: ENV });
        const input = pipelines.CodePipelineSource.connection('shop/infra', 'main', { connectionArn: 'arn:source' });
        const synth = new pipelines.ShellStep('Synth', { input, commands: ['npx cdk synth'] });
        const stage = new Stage(stack, 'Prod', { env: ENV });
        add(new Stack(stage, 'Stack'));
        new pipelines.CodePipeline(stack, 'Pipeline', { synth }).addStage(stage);
      },
    ],
    [
      'a stack whose warnings are acknowledged',
      (app, add) => Annotations.of(add(new Stack(app, 'Stack'))).acknowledgeWarning('cdk-cluster-network:nat-removed'),
    ],
  ])('a loss in %s stops, and leaves no template', (_, place) => {
    synth(place);
    expect(deployable('cdk.out')).not.toEqual([]);
    const stop = stopOf(() => synth(place, { nat: 'none' }));
    expect([stop.ids, deployable('cdk.out')]).toEqual([['nat-removed'], []]);
    acceptAll(stop);
    expect(synth(place, { nat: 'none' }).stacksRecursively.length).toBeGreaterThan(0);
  });

  test('an error in another stack, which would not keep this one from being deployed, hides no loss', () => {
    synth((app, add) => add(new Stack(app, 'Stack')));
    const beside = (app, add) => {
      add(new Stack(app, 'Stack'));
      Annotations.of(new Stack(app, 'Broken')).addError('broken');
    };
    expect(stopOf(() => synth(beside, { nat: 'none' })).ids).toEqual(['nat-removed']);
  });

  test('placeholders are not judged, so the CLI can answer a look-up again', () => {
    const subnets = [A, B].map((zone, index) => ({
      id: `subnet-${index}`,
      zone,
      cidr: `10.0.${index}.0/24`,
      kind: 'Private',
    }));
    const tiers = [{ name: 'more', type: 'isolated', prefixLength: 24 }];
    const build = (stack) => addNetwork(stack, { cidr: undefined, vpcId: VPC, zones: [A, B], tiers });
    const { cidrs } = synthIn(subnets, build);
    expect(synthIn(subnets, build)).toMatchObject({ cidrs, rounds: 2 });
  });

  test('a renamed stage stops, and the name that the message gives keeps the network', () => {
    const inStage = (name, stackName?) => (app, add) => {
      const stack = new Stack(new Stage(app, name), 'Stack', { stackName });
      new InternalLB(stack, 'Api', { network: add(stack), ports: [443] });
    };
    const idsIn = ({ stacksRecursively: [{ stackName, template }] }: any) => [
      stackName,
      Object.keys(template.Resources),
    ];
    const before = idsIn(synth(inStage('Prod')));
    const message = stopOf(() => synth(inStage('Live'))).loss('stack-renamed')!;
    expect(message).toContain('makes a second network');
    const [, stackName] = /stackName: "(.*?)"/.exec(message)!;
    expect(idsIn(synth(inStage('Live', stackName)))).toEqual(before);
  });

  test('a unit test is told of the loss in a warning, and the lock is left alone', () => {
    synth((app, add) => add(new Stack(app, 'Stack')));
    const lock = readFileSync(LOCK, 'utf8');
    const { stack } = addNetwork(new Stack(new App(), 'Stack'), { nat: 'none' });
    const warnings = AnnotationsOf.fromStack(stack).findWarning('*', Match.anyValue());
    expect([JSON.stringify(warnings), readFileSync(LOCK, 'utf8')]).toEqual([
      expect.stringContaining('nat-removed'),
      lock,
    ]);
  });
});

test('under cdktf, a loss leaves no configuration of any stack', () => {
  function synth(props = {}) {
    const app = new TerraformApp({ outdir: 'cdktf.out', stackTraces: false });
    gce.newStack('first', app);
    return gce.emitted(gce.newNetwork({ lockFile: undefined, ...props }, gce.newStack('second', app)).stack);
  }
  synth();
  const stop = stopOf(() => synth({ nat: 'none' }));
  expect(deployable('cdktf.out').filter((file) => file !== 'manifest.json')).toEqual([]);
  acceptAll(stop);
  expect(synth({ nat: 'none' }).all('router_nat')).toEqual([]);
});

describe('the default lock', () => {
  const synth = (props = {}) => emitted(addNetwork(newStack(), props).stack);

  test('keeps every subnet when a zone is put in front, and is announced once', () => {
    const { cidrs } = synth({ zones: [B, C] });
    expect(synth({ zones: [A, B, C] }).cidrs).toMatchObject(cidrs);
    expect(announcements).toEqual([expect.stringContaining(`Stack/Network is new in ${LOCK}: commit that file`)]);
  });

  test('is not made with lockFile: false, and subnets then move', () => {
    const { cidrs } = synth({ zones: [B, C], lockFile: false });
    expect(synth({ zones: [A, B, C], lockFile: false }).cidrs).not.toMatchObject(cidrs);
    expect(existsSync(LOCK)).toBe(false);
  });

  test.each([
    ['CodeBuild', { CODEBUILD_BUILD_ARN: 'arn:build' }],
    ['Azure Pipelines', { TF_BUILD: 'True' }],
    ['TeamCity', { TEAMCITY_VERSION: '2025.1' }],
    ['Jenkins', { JENKINS_URL: 'http://localhost', BUILD_ID: '1' }],
    ['GitHub Actions', { CI: 'true' }],
  ])('is frozen in %s', (_, env) => {
    expect(refusal(() => withEnv(env, synth))).toContain(`lock file ${LOCK} is missing`);
    expect(existsSync(LOCK)).toBe(false);
    synth();
    expect(withEnv(env, synth).warnings).toEqual([]);
  });

  test('is written where CI is false', () => {
    withEnv({ CI: 'false' }, synth);
    expect(existsSync(LOCK)).toBe(true);
  });
});
