// Each test pins something that we rely on and a framework does not promise. If one fails after an upgrade, mend the
// file that it names.
import { App, aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Testing } from 'cdktf';
import { Construct } from 'constructs';
import { CDK } from '../../lib/aws/cdk';
import { VpcBase } from '../../lib/aws/emit/vpc-base';
import { CDKTF } from '../../lib/gce/cdktf';
import { validateEachStack } from '../../lib/cdktf/stack-validation';
import { afterSynth } from '../../lib/synth/after-synth';
import { nameAt } from '../../lib/terraform/addresses';
import { emitted, newNetwork } from '../support/aws';
import * as gce from '../support/gce';
import { refusal, scratch } from '../support/scratch';

describe('lib/synth/after-synth.ts', () => {
  const apps = [
    ['aws-cdk-lib', () => new Stack(new App({ outdir: scratch() }), 'Stack')],
    ['cdktf', () => gce.newStack()],
  ] as const;

  test.each(apps)('%s: the action runs after a synth that passes, and not after one that fails', (_, newStack) => {
    const [good, bad] = [newStack(), newStack()];
    const [action, onError] = [jest.fn(), jest.fn()];
    for (const stack of [good, bad]) afterSynth(stack.node.root, action, onError);
    bad.node.addValidation({ validate: () => ['a fault'] });
    expect(refusal(() => (bad.node.root as App).synth())).toContain('a fault');
    expect(action).not.toHaveBeenCalled();
    (good.node.root as App).synth();
    expect(action).toHaveBeenCalledTimes(1);
    expect(onError).toHaveBeenCalledTimes(1);
  });

  test('a CDK app that synthesizes itself at exit goes through app.synth', () => {
    const once = jest.spyOn(process, 'once').mockImplementation(() => process);
    const app = new App({ outdir: scratch(), autoSynth: true });
    const [, atExit] = once.mock.calls.find(([event]) => event === 'beforeExit')!;
    once.mockRestore();
    const action = jest.fn();
    afterSynth(app, action);
    atExit();
    expect(action).toHaveBeenCalledWith(expect.objectContaining({ directory: app.outdir }));
  });
});

describe('lib/aws/emit/vpc-base.ts', () => {
  class Bare extends VpcBase {
    publicSubnets = [];
    privateSubnets = [];
    isolatedSubnets = [];
  }

  test('the base class is one that ec2.Vpc extends, and makes no resources', () => {
    const stack = new Stack();
    new Bare(stack, 'Vpc', false);
    expect(ec2.Vpc.prototype).toBeInstanceOf(Object.getPrototypeOf(VpcBase));
    expect(Template.fromStack(stack).toJSON().Resources).toBeUndefined();
  });

  test('it reads the two fields that we set', () => {
    expect(new Bare(new Stack(), 'Vpc', false, 'vgw-1').vpnGatewayId).toBe('vgw-1');
    const select = (pending) => new Bare(new Stack(), 'Vpc', pending).selectSubnets({ subnetGroupName: 'absent' });
    expect(select(true)).toMatchObject({ isPendingLookup: true });
    expect(refusal(() => select(false))).toContain('absent');
  });

  test('ec2.Vpc still has the method that restricts the default security group', () => {
    const { stack } = newNetwork({ restrictDefaultSecurityGroup: true });
    expect(Object.values<any>(emitted(stack).resources).map(({ Type }) => Type)).toContain(
      'Custom::VpcRestrictDefaultSG',
    );
  });

  test('network.vpc has every member of a VPC that the CDK imports', () => {
    const { stack, network } = newNetwork();
    const imported = ec2.Vpc.fromVpcAttributes(stack, 'Other', { vpcId: 'vpc-1', availabilityZones: ['a'] });
    const members = [imported, Object.getPrototypeOf(imported)].flatMap(Object.getOwnPropertyNames);
    // `cidr` is a private field of the imported class.
    expect(members.filter((name) => !(name in network.vpc) && !/^(_|cidr$)/.test(name))).toEqual([]);
  });
});

describe('lib/cdktf/stack-validation.ts', () => {
  test.each([
    ['app.synth', (stack) => stack.node.root.synth()],
    ['Testing.synth', (stack) => Testing.synth(stack, true)],
    ['Testing.fullSynth', (stack) => Testing.fullSynth(stack)],
  ])('%s validates a stack that was made after the validation was added, once', (_, synth) => {
    const app = Testing.app({ outdir: scratch() });
    const validate = jest.fn(() => ['a fault']);
    validateEachStack(CDKTF.library, app, validate);
    expect(refusal(() => synth(gce.newStack('later', app)))).toContain('a fault');
    expect(validate).toHaveBeenCalledTimes(1);
  });
});

test.each(['a', 'a b/c.d', 'network/Default', 'my-vpc/vpc/Resource', `${'long'.repeat(70)}/x`])(
  'lib/terraform/addresses.ts names a block at %s as cdktf does',
  (path) => {
    const stack = gce.newStack();
    const { node } = path.split('/').reduce((scope, id) => new Construct(scope, id), stack as Construct);
    expect(nameAt(path)).toBe(stack.getLogicalId(node));
  },
);

describe('lib/synth/output-folder.ts', () => {
  test('each framework still names the folder of an app that was given none as we expect', () => {
    expect([new App(), new App({ outdir: scratch() })].map(CDK.hasOutputFolder)).toEqual([false, true]);
    expect([Testing.app(), Testing.app({ outdir: scratch() })].map(CDKTF.hasOutputFolder)).toEqual([false, true]);
  });
});
