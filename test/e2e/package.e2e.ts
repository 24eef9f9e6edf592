// The tarball, installed into empty projects outside the checkout, beside the lowest versions of its peers.
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { blocksOf } from '../docs/pages';
import { scratch } from '../support/scratch';
import { failure, ok, ROOT, run, tool } from './support/run';

const { peerDependencies, version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const floors = (...names) => Object.fromEntries(names.map((name) => [name, peerDependencies[name].replace('^', '')]));
// npm alone gets this machine's settings, which name its registry.
const npm = (cwd, ...args) => ok(run('npm', args, { cwd, env: process.env }));
const node = (cwd, script, env = {}) => run(process.execPath, ['-e', script], { cwd, env });

const tarball = tool(`cdk-cluster-network-${version}.tgz`);

async function project(dependencies = {}, more = {}) {
  const cwd = scratch();
  writeFileSync(
    join(cwd, 'package.json'),
    JSON.stringify({ dependencies: { 'cdk-cluster-network': `file:${tarball}`, ...dependencies }, ...more }),
  );
  await npm(cwd, 'install', '--no-audit', '--no-fund', '--prefer-offline');
  return cwd;
}

/** Programs treat this prop as a `ClusterNetwork`, although it is declared as an interface. */
const SAME_NETWORK_TYPE = `export const toClass = ({ network }: UtilitySubnetsProps): ClusterNetwork => network;
export const toProps = (network: ClusterNetwork): UtilitySubnetsProps => ({ network });`;

/** `misuse` must not compile, or the types could be `any`. */
async function typesResolve(cwd, imports, misuse) {
  const source = `import { NetworkLayout } from 'cdk-cluster-network';\n${imports}\n// @ts-expect-error\nNetworkLayout.plan({});\n// @ts-expect-error\n${misuse}`;
  for (const [module, moduleResolution, ...files] of [
    ['commonjs', 'node10', 'app.ts'],
    ['node16', 'node16', 'app.cts', 'app.mts'],
    ['esnext', 'bundler', 'app.ts'],
  ]) {
    files.forEach((file) => writeFileSync(join(cwd, file), source));
    const compilerOptions = {
      module,
      moduleResolution,
      target: 'es2022',
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      ignoreDeprecations: '6.0',
    };
    writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
    await ok(run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd }));
  }
}

/** A new folder with no node_modules, and in it the app as one file. */
async function bundled(cwd, app) {
  const folder = scratch();
  await build({
    stdin: { contents: app, resolveDir: cwd },
    bundle: true,
    platform: 'node',
    outfile: join(folder, 'bundle.js'),
    logLevel: 'error',
  });
  return folder;
}

const installed = (cwd) =>
  ['aws-cdk-lib', 'cdktf', 'constructs'].filter((name) => existsSync(join(cwd, 'node_modules', name)));
const asModule = (cwd, entryPoint) =>
  ok(
    run(
      process.execPath,
      ['--input-type=module', '-e', `import { InternalLB } from '${entryPoint}'; console.log(InternalLB.name)`],
      { cwd },
    ),
  );

test('the command works with no framework, and each entry point says what it lacks', async () => {
  const cwd = await project();
  expect(installed(cwd)).toEqual([]);
  const command = (...args) => ok(run(join(cwd, 'node_modules/.bin/cluster-network'), args, { cwd }));
  expect(await command('plan', '-f', join(ROOT, 'examples/aws/cluster.yaml'))).toContain('10.5.64.0/19');
  expect(await command('check', join(ROOT, 'examples/aws/cluster.yaml'))).toContain('0 errors');
  for (const name of ['staging', 'gce'])
    await command('terraform', '-f', join(ROOT, `examples/module/${name}.yaml`), '--out', name);
  expect(readFileSync(join(cwd, 'staging/main.tf.json'), 'utf8')).toContain('aws_nat_gateway');
  const input = 'cloud: aws\nclusterName: a\nsubnetIds: [subnet-0a]';
  expect(
    await failure(
      run(join(cwd, 'node_modules/.bin/cluster-network'), ['terraform', '-f', '-', '--out', 'a'], { cwd, input }),
    ),
  ).toContain('run: npm install @aws-sdk/client-ec2@3');
  expect(await failure(node(cwd, "require('cdk-cluster-network/aws')"))).toContain(
    'run: npm install aws-cdk-lib@2 constructs@10',
  );
  expect(await failure(node(cwd, "require('cdk-cluster-network/gce')"))).toContain(
    'run: npm install cdktf@0.21 @cdktf/provider-google@16 constructs@10',
  );
});

test('an AWS app works with no cdktf', async () => {
  const cwd = await project(floors('aws-cdk-lib', 'constructs'));
  expect(installed(cwd)).toEqual(['aws-cdk-lib', 'constructs']);
  const app = `
    const { App, Stack } = require('aws-cdk-lib');
    const { ClusterNetwork, InternalLB, NetworkChecks } = require('cdk-cluster-network/aws');
    const app = new App({ outdir: 'cdk.out' });
    NetworkChecks.addTo(app);
    const stack = new Stack(app, 'Stack');
    const props = { clusterName: 'shop', cidr: '10.0.0.0/16', zones: ['us-east-2a', 'us-east-2b'], lockFile: 'lock.json', frozenLock: false };
    new InternalLB(stack, 'Api', { network: new ClusterNetwork(stack, 'Network', props), ports: [6443] });
    console.log(JSON.stringify(app.synth().stacks[0].template));`;
  expect(await ok(node(cwd, app))).toMatch(/"10\.0\.64\.0\/18".*"Scheme":"internal"/);
  expect(readFileSync(join(cwd, 'lock.json'), 'utf8')).toContain('10.0.64.0/18');
  expect(await ok(node(await bundled(cwd, app), "require('./bundle')"))).toContain('"Scheme":"internal"');
  expect(await asModule(cwd, 'cdk-cluster-network/aws')).toBe('InternalLB\n');
  await typesResolve(
    cwd,
    `import { ClusterNetwork, UtilitySubnetsProps } from 'cdk-cluster-network/aws';
${SAME_NETWORK_TYPE}`,
    'ClusterNetwork.prototype.vpc.vpcId = "";',
  );
  await lockOutlastsUpgrade(cwd);
});

/** Writes a lock with the project's aws-cdk-lib, and then gives the project the newest. */
async function lockOutlastsUpgrade(cwd) {
  const app = `
    const { App, Stack, aws_ec2: ec2, aws_eks: eks, aws_lambda: lambda, aws_rds: rds } = require('aws-cdk-lib');
    const { ClusterNetwork, InternalLB } = require('cdk-cluster-network/aws');
    const app = new App({ outdir: 'upgraded.out', context: { '@aws-cdk/aws-ec2:restrictDefaultSecurityGroup': true } });
    const [stack, other] = ['Stack', 'Other'].map((id) => new Stack(app, id));
    const network = new ClusterNetwork(stack, 'Network', {
      clusterName: 'shop', cidr: '10.0.0.0/16', zones: ['us-east-2a', 'us-east-2b'], lockFile: 'upgraded.json',
      ipv6: true, flowLogs: true, s3Endpoint: true, interfaceEndpoints: ['sts'],
    });
    const { vpc } = network;
    new InternalLB(stack, 'Api', { network, ports: [6443], endpointService: { allowedPrincipals: ['*'] } });
    new InternalLB(other, 'Web', { network, ports: [80], kind: 'application' });
    const kubectlLayer = lambda.LayerVersion.fromLayerVersionArn(other, 'Kubectl', 'arn:aws:lambda:us-east-2:111111111111:layer:kubectl:1');
    new eks.Cluster(other, 'Cluster', { vpc, clusterName: 'shop', version: eks.KubernetesVersion.V1_31, kubectlLayer });
    new rds.DatabaseInstance(other, 'Db', { vpc, engine: rds.DatabaseInstanceEngine.POSTGRES });
    app.synth();
    console.log(require('aws-cdk-lib/package.json').version);`;
  const lock = () => readFileSync(join(cwd, 'upgraded.json'), 'utf8');
  const oldVersion = await ok(node(cwd, app, { CI: '' }));
  const written = lock();
  expect(written).toContain('AWS::EKS::Nodegroup');

  for (const name of ['aws-cdk-lib', 'constructs']) {
    rmSync(join(cwd, 'node_modules', name), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  expect(await ok(node(cwd, app, { CI: 'true', CDK_VALIDATION: 'false' }))).not.toBe(oldVersion);
  expect(lock()).toBe(written);
}

describe('an AWS app for Terraform', () => {
  const appOf = (library, more = '') => `
    const { App, TerraformOutput, TerraformStack } = require('${library}');
    const { ClusterNetwork, InternalLB, NetworkChecks } = require('cdk-cluster-network/aws-terraform');
    const app = new App({ outdir: 'cdktf.out' });
    NetworkChecks.addTo(app);
    const [stack, other] = ['stack', 'other'].map((id) => new TerraformStack(app, id));
    const props = { clusterName: 'shop', cidr: '10.0.0.0/16', zones: ['us-east-2a', 'us-east-2b'], ipv6: true, lockFile: 'lock.json', frozenLock: false };
    ${more}
    const network = new ClusterNetwork(stack, 'network', props);
    new InternalLB(other, 'api', { network, ports: [6443] });
    new TerraformOutput(stack, 'vpc', { value: network.vpcId });
    app.synth();`;
  const configIn = (cwd, stack, file = 'cdk.tf.json') =>
    readFileSync(join(cwd, 'cdktf.out/stacks', stack, file), 'utf8');

  test.each([
    ['cdktf', floors('cdktf', 'constructs')],
    ['cdktn', { cdktn: '0.24.0', constructs: '~10.6.0' }],
  ])('works with only %s, as JSON, as HCL and bundled', async (library, dependencies) => {
    const cwd = await project(dependencies);
    expect(installed(cwd)).toEqual(library === 'cdktf' ? ['cdktf', 'constructs'] : ['constructs']);
    for (const [folder, script] of [
      [cwd, appOf(library)],
      [await bundled(cwd, appOf(library)), "require('./bundle')"],
    ]) {
      await ok(node(folder, script));
      expect(configIn(folder, 'stack')).toMatch(/cidrsubnet\(aws_vpc\.\S+\.ipv6_cidr_block, 8, 0\)/);
      expect(configIn(folder, 'other')).toContain('data.terraform_remote_state');
      expect(readFileSync(join(folder, 'lock.json'), 'utf8')).toContain('load-balancer/other/api');
    }
    await ok(node(cwd, appOf(library), { SYNTH_HCL_OUTPUT: 'true' }));
    expect(configIn(cwd, 'stack', 'cdk.tf')).toContain('cidr_block = "10.0.64.0/18"');

    // Its own unit tests never write the lock.
    const unitTest = appOf(library).replace("new App({ outdir: 'cdktf.out' })", `require('${library}').Testing.app()`);
    await ok(node(cwd, unitTest.replace('lock.json', 'unwritten.json')));
    expect(existsSync(join(cwd, 'unwritten.json'))).toBe(false);
    await typesResolve(
      cwd,
      `import { ClusterNetwork, UtilitySubnetsProps } from 'cdk-cluster-network/aws-terraform';\n${SAME_NETWORK_TYPE}`,
      'ClusterNetwork.prototype.privateSubnetIds.push(1);',
    );
  });

  test("works beside the AWS provider's bindings, and takes an alias from them", async () => {
    const cwd = await project({ ...floors('cdktf', 'constructs'), '@cdktf/provider-aws': '21.22.1' });
    const providers = `const { AwsProvider } = require('@cdktf/provider-aws/lib/provider');
      [props.provider] = [stack, other].map((scope) => new AwsProvider(scope, 'aws', { alias: 'ohio', region: 'us-east-2' }));`;
    await ok(node(cwd, appOf('cdktf', providers)));
    expect(Object.values(JSON.parse(configIn(cwd, 'other')).resource.aws_lb)).toMatchObject([{ provider: 'aws.ohio' }]);
    expect(await failure(node(cwd, appOf('cdktf', providers.replace('us-east-2', 'us-west-2'))))).toContain(
      'is not in region us-west-2',
    );
    await typesResolve(
      cwd,
      `import { AwsProvider } from '@cdktf/provider-aws/lib/provider/index.js';
      import { ClusterNetworkProps } from 'cdk-cluster-network/aws-terraform';
      export const given = (provider: AwsProvider): ClusterNetworkProps['provider'] => provider;`,
      "export const wrong: ClusterNetworkProps['provider'] = 1;",
    );
  });
});

describe('a GCE app', () => {
  const app = `
    const { GoogleProvider } = require('@cdktf/provider-google/lib/provider');
    const { App, TerraformStack } = require('cdktf');
    const { ClusterNetwork, InternalLB, NetworkChecks } = require('cdk-cluster-network/gce');
    const app = new App({ outdir: 'cdktf.out' });
    NetworkChecks.addTo(app);
    const stack = new TerraformStack(app, 'stack');
    new GoogleProvider(stack, 'google');
    const props = { clusterName: 'shop', project: 'demo-project', region: 'us-east4', cidr: '10.0.0.0/16', lockFile: 'lock.json', frozenLock: false };
    new InternalLB(stack, 'api', { network: new ClusterNetwork(stack, 'network', props), ports: [6443], backends: [] });
    app.synth();`;

  async function synthesizes(cwd, script = app) {
    await ok(node(cwd, script));
    const { resource } = JSON.parse(readFileSync(join(cwd, 'cdktf.out/stacks/stack/cdk.tf.json'), 'utf8'));
    expect(Object.values(resource.google_compute_forwarding_rule)).toMatchObject([
      { subnetwork: expect.stringContaining('subnet-utility') },
    ]);
    expect(readFileSync(join(cwd, 'lock.json'), 'utf8')).toContain('utility-shop');
  }

  test('works with no aws-cdk-lib', async () => {
    const cwd = await project(floors('cdktf', '@cdktf/provider-google', 'constructs'));
    expect(installed(cwd)).toEqual(['cdktf', 'constructs']);
    await synthesizes(cwd);
    await synthesizes(await bundled(cwd, app), "require('./bundle')");
    expect(await asModule(cwd, 'cdk-cluster-network/gce')).toBe('InternalLB\n');
    await typesResolve(
      cwd,
      `import { ClusterNetwork, UtilitySubnetsProps } from 'cdk-cluster-network/gce';
${SAME_NETWORK_TYPE}`,
      'ClusterNetwork.prototype.nodeSubnet.resource!.name = 1;',
    );
  });

  test('works with cdktf as an alias of cdktn, as the manual installs it', async () => {
    const { dependencies, overrides } = JSON.parse(
      blocksOf('docs/gce.md').find(({ language }) => language === 'json')!.text,
    );
    const cwd = await project(dependencies, { overrides });
    expect(await ok(node(cwd, "console.log(require('cdktf/package.json').name)"))).toBe('cdktn\n');
    await synthesizes(cwd);
  });
});
