// The guide's code, on the templates that the constructs emit. test/e2e/leaving.e2e.ts has the steps for Terraform.
import { writeFileSync } from 'node:fs';
import { fullDiff } from '@aws-cdk/cloudformation-diff';
import * as cdk from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB } from '../../lib/aws';
import { ENV, ZONES } from '../support/aws';
import { scratch } from '../support/scratch';
import { ROOT, textOf } from './pages';

const { App, aws_ec2: ec2, cloudformation_include: include, Fn, Stack } = cdk;
const [, code] = /```ts\n.*?\n(.*?)```/s.exec(textOf('docs/leaving.md'))!;
const leave = (stack) => new Function('include', 'stack', `${code}; return kept`)(include, stack);

beforeEach(() => process.chdir(scratch()));
afterEach(() => process.chdir(ROOT));

/** The templates of two stacks, as the CLI has them synthesized. */
function synth(env, build) {
  const app = new App({
    outdir: scratch(),
    analyticsReporting: true,
    context: { 'aws:cdk:enable-path-metadata': true },
  });
  const stacks = ['Base', 'Other'].map((id) => new Stack(app, id, { env }));
  build(...stacks);
  const assembly = app.synth();
  return stacks.map(({ stackName }) => assembly.getStackByName(stackName).template);
}

function networkIn(stack, props = {}) {
  return new ClusterNetwork(stack, 'Network', {
    clusterName: 'shop',
    cidr: '10.0.0.0/16',
    zones: ZONES,
    lockFile: false,
    ...props,
  });
}

/** As `cdk diff` does, it leaves out the CDK's record of the constructs in use. */
function differences(before, after) {
  const [a, b] = [before, after].map((template) => {
    const { CDKMetadata: _, ...Resources } = template.Resources;
    return structuredClone({ ...template, Resources });
  });
  const diff = fullDiff(a, b);
  return { count: diff.differenceCount, resources: Object.keys(diff.resources.changes) };
}
const NONE = { count: 0, resources: [] };

describe.each([
  ['an env', ENV],
  ['no env', undefined],
])('a stack with %s', (_, env) => {
  test.each([
    {},
    {
      ipv6: true,
      nodeZones: [ZONES[0]],
      flowLogs: {},
      interfaceEndpoints: ['sts'],
      restrictDefaultSecurityGroup: true,
    },
  ])('is the same from its template: %j', (props) => {
    const [before] = synth(env, (stack) => {
      new InternalLB(stack, 'Api', { network: networkIn(stack, props), ports: [6443] });
    });
    writeFileSync('network.template.json', JSON.stringify(before));
    expect(differences(before, synth(env, leave)[0])).toEqual(NONE);
  });
});

test("your own resources stay in code, in the network's stack and in another", () => {
  const groupIn = (stack, vpc) => new ec2.SecurityGroup(stack, 'Group', { vpc });
  const before = synth(ENV, (...stacks) => {
    const { vpc } = networkIn(stacks[0]);
    for (const stack of stacks) groupIn(stack, vpc);
  });
  writeFileSync('network.template.json', JSON.stringify(before[0]));
  const idOf = (type) => Object.keys(before[0].Resources).find((id) => before[0].Resources[id].Type === type)!;
  const [{ Export }] = Object.values<any>(before[0].Outputs);

  const after = synth(ENV, (base, other) => {
    const kept = leave(base);
    kept.node.tryRemoveChild(idOf('AWS::EC2::SecurityGroup'));
    const vpcIn = (stack, vpcId) => ec2.Vpc.fromVpcAttributes(stack, 'Vpc', { vpcId, availabilityZones: ZONES });
    groupIn(base, vpcIn(base, kept.getResource(idOf('AWS::EC2::VPC')).ref));
    groupIn(other, vpcIn(other, Fn.importValue(Export.Name)));
  });
  expect(before.map((template, index) => differences(template, after[index]))).toEqual([NONE, NONE]);
});
