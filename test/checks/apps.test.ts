import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ComputeForwardingRule } from '@cdktf/provider-google/lib/compute-forwarding-rule';
import { ComputeNetwork } from '@cdktf/provider-google/lib/compute-network';
import { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import {
  App,
  Aspects,
  aws_autoscaling as autoscaling,
  aws_ec2 as ec2,
  aws_elasticloadbalancingv2 as elb,
  NestedStack,
  Stack,
  Stage,
} from 'aws-cdk-lib';
import { Aspects as TerraformAspects, Testing } from 'cdktf';
import { NetworkChecks } from '../../lib/aws';
import { NetworkChecks as GceChecks } from '../../lib/gce';
import { cli } from '../support/cli';
import * as gce from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { subnet, template } from '../support/templates';

describe('in a CDK app', () => {
  const newApp = (context = {}) =>
    new App({ outdir: scratch(), context: { 'aws:cdk:enable-path-metadata': true, ...context } });
  const reported = (app) =>
    app.node
      .findAll()
      .flatMap(({ node }) =>
        node.metadata.map(({ type, data }) => [node.path, type, /cdk-cluster-network:([\w-]+)\]/.exec(data)?.[1]]),
      )
      .filter(([, , id]) => id)
      .map((parts) => parts.join(' '));

  /** A plain VPC in one stack. In another, an internal NLB in its two zones, with nodes in the first. */
  function addIdleZone(scope) {
    const vpc = new ec2.Vpc(new Stack(scope, 'Net'), 'Vpc');
    const stack = new Stack(scope, 'Web');
    const nodes = new autoscaling.AutoScalingGroup(stack, 'Nodes', {
      vpc,
      vpcSubnets: { subnets: vpc.privateSubnets.slice(0, 1) },
      instanceType: new ec2.InstanceType('m5.large'),
      machineImage: ec2.MachineImage.latestAmazonLinux2023(),
    });
    const balancer = new elb.NetworkLoadBalancer(stack, 'Lb', { vpc });
    balancer.addListener('Api', { port: 443 }).addTargets('Nodes', { port: 443, targets: [nodes] });
    return balancer;
  }
  const addTiny = (scope) => new ec2.CfnSubnet(scope, 'Tiny', { vpcId: 'vpc-1', cidrBlock: '10.0.0.0/30' });

  test.each(['strong', 'weak'])(
    'one line reports on the construct at fault, across %s references, as the command does',
    (strength) => {
      const app = newApp({ '@aws-cdk/core:defaultCrossStackReferences': strength });
      NetworkChecks.addTo(app);
      addIdleZone(app);
      app.synth();
      expect(reported(app)).toEqual([
        'Web/Lb/Resource aws:cdk:warning load-balancer-zone-without-nodes',
        'Web/Lb/Api/NodesGroup/Resource aws:cdk:warning nlb-hairpin',
      ]);
      expect(cli('check --json', [app.outdir]).json.findings.map(({ construct }) => construct)).toEqual([
        'Web/Lb/Resource',
        'Web/Lb/Api/NodesGroup/Resource',
      ]);
    },
  );

  test('stages and nested stacks are checked, and a stale template is not', () => {
    const app = newApp();
    const stage = new Stage(app, 'Prod');
    NetworkChecks.addTo(stage);
    addTiny(new NestedStack(new Stack(stage, 'Net'), 'Inner'));
    expect(app.synth().stacksRecursively[0].messages).toMatchObject([{ level: 'error', id: '/Prod/Net/Inner/Tiny' }]);
    writeFileSync(join(app.outdir, 'Old.template.json'), JSON.stringify(template({ D: subnet('10.0.0.0/24', 'a') })));
    expect(cli('check --json', [app.outdir]).json.findings).toMatchObject([{ construct: 'Prod/Net/Inner/Tiny' }]);
  });

  test('checks on the app cover a stage too, though it is written first', () => {
    const app = newApp();
    NetworkChecks.addTo(app);
    addTiny(Stack.of(addIdleZone(new Stage(app, 'Prod'))));
    const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
    expect(refusal(() => app.synth())).toContain('Prod/Web/Tiny: Tiny has the range 10.0.0.0/30');
    expect(warn).toHaveBeenCalledWith(
      expect.stringMatching(/^Warning at Prod\/Web\/Lb\/Resource: .*zone-without-nodes]$/),
    );
    warn.mockRestore();
  });

  test('checks on a stage leave the other stages as they would be', () => {
    const app = newApp();
    const stacks = ['Dev', 'Prod'].map((id) => {
      const stage = new Stage(app, id);
      NetworkChecks.addTo(stage);
      const stack = Stack.of(addIdleZone(stage));
      Aspects.of(stage).add({
        visit: (node) => node instanceof autoscaling.AutoScalingGroup && node.addUserData('install-agent'),
      });
      return stack;
    });
    const templates = app
      .synth()
      .stacksRecursively.filter(({ id }) => stacks.some(({ artifactId }) => artifactId === id));
    expect(templates.map(({ template }) => JSON.stringify(template).includes('install-agent'))).toEqual([true, true]);
  });

  test('only the scope is checked, and a waiver covers only its own', () => {
    const app = newApp();
    const balancer = addIdleZone(app);
    addTiny(Stack.of(balancer));
    addTiny(app.node.findChild('Net'));
    NetworkChecks.addTo(Stack.of(balancer), { waivers: { 'nlb-hairpin': 'No target calls it' } });
    NetworkChecks.waive(balancer, {
      'load-balancer-zone-without-nodes': 'Nodes are on their way',
      'range-too-small': 'Not here',
    });
    app.synth();
    expect(reported(app)).toEqual(['Web/Tiny aws:cdk:error range-too-small']);
    expect(refusal(() => NetworkChecks.waive(app, { overlap: '' }))).toContain('waivers.overlap "" must be a reason');
  });

  test('checks on each stack, and on the app too, report a fault once', () => {
    const app = newApp();
    NetworkChecks.addTo(app);
    addIdleZone(app);
    app.node.children.filter(Stack.isStack).forEach((stack) => NetworkChecks.addTo(stack));
    addTiny(app.node.findChild('Net'));
    app.synth();
    expect(reported(app).filter((line) => line.includes('Tiny'))).toEqual(['Net/Tiny aws:cdk:error range-too-small']);
  });

  test("in cdk.out, a nested stack gets its parent's values", () => {
    const app = newApp();
    const stack = new Stack(app, 'Net');
    const vpc = new ec2.CfnVPC(stack, 'Vpc', { cidrBlock: '10.0.0.0/16' });
    new ec2.CfnSubnet(new NestedStack(stack, 'Inner'), 'Far', { vpcId: vpc.ref, cidrBlock: '10.9.0.0/24' });
    expect(cli('check --json', [app.synth().directory]).json.findings).toMatchObject([
      { id: 'outside-network', severity: 'error', construct: 'Net/Inner/Far' },
    ]);
  });

  test('the placeholders of a pending look-up are no fault', () => {
    const app = newApp();
    NetworkChecks.addTo(app);
    const stack = new Stack(app, 'Web', { env: { account: '111111111111', region: 'us-east-2' } });
    const vpc = ec2.Vpc.fromLookup(stack, 'Vpc', { vpcId: 'vpc-1' });
    new ec2.CfnSubnet(stack, 'Subnet', { vpcId: vpc.vpcId, cidrBlock: vpc.vpcCidrBlock });
    app.synth();
    expect(reported(app)).toEqual([]);
  });
});

describe('in a cdktf app', () => {
  function faulty(options?) {
    const first = gce.newStack('first');
    GceChecks.addTo(first.node.root, options);
    const stack = gce.newStack('second', first.node.root as any);
    const { id } = new ComputeNetwork(stack, 'net', { name: 'net', autoCreateSubnetworks: false });
    new ComputeForwardingRule(stack, 'api', { name: 'api', network: id, loadBalancingScheme: 'INTERNAL' });
    new ComputeNetwork(stack, 'other', { name: 'other' });
    return stack;
  }

  test('one line stops the synth at the construct at fault', () => {
    expect(refusal(() => gce.emitted(faulty()))).toMatch(
      /\[second\/api\] google_compute_forwarding_rule.api is an internal forwarding rule with no subnetwork.*\[cdk-cluster-network:no-subnetwork\]/,
    );
  });

  test.each([
    ['Testing.synth', (stack) => Testing.synth(stack, true)],
    ['Testing.fullSynth', (stack) => Testing.fullSynth(stack)],
  ])('%s reports a fault, with the checks on the app, the stack or a resource', (_, synth) => {
    for (const depth of [0, 1, 2]) {
      const stack = gce.newStack('stack', Testing.app());
      const tiny = new ComputeSubnetwork(stack, 'tiny', { name: 'tiny', network: 'net', ipCidrRange: '10.0.0.0/30' });
      GceChecks.addTo(tiny.node.scopes[depth]);
      expect(refusal(() => synth(stack))).toMatch(/\[stack\/tiny\].*10.0.0.0\/30.*range-too-small/);
    }
  });

  test('a waived error lets it through, with its warnings', () => {
    expect(gce.emitted(faulty({ waivers: { 'no-subnetwork': 'A test' } })).warnings).toEqual([
      expect.stringContaining('other is in auto mode by default'),
    ]);
  });

  test('a stack is judged after its aspects, and with the stacks that it refers to', () => {
    const first = gce.newStack('first');
    GceChecks.addTo(first.node.root);
    const second = gce.newStack('second', first.node.root as any);
    const network = new ComputeNetwork(second, 'net', { name: 'net' });
    TerraformAspects.of(second).add({ visit: () => (network.autoCreateSubnetworks = false) });
    const third = gce.newStack('third', first.node.root as any);
    new ComputeForwardingRule(third, 'api', { name: 'api', network: network.id, loadBalancingScheme: 'INTERNAL' });
    expect(refusal(() => gce.emitted(third))).toContain(
      '[third/api] google_compute_forwarding_rule.api is an internal',
    );
    expect(network.node.metadata.filter(({ type }) => type === '@cdktf/warn')).toEqual([]);
  });

  test('the command finds the same in cdktf.out, and in the folder of one stack', () => {
    const stack = withEnv({ CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS: 'true' }, faulty);
    gce.emitted(stack);
    const { outdir } = stack.node.root as any;
    for (const path of [outdir, join(outdir, 'stacks/second')]) {
      expect(cli('check --json', [path]).json.findings).toMatchObject([
        { id: 'no-subnetwork', construct: 'second/api' },
        { id: 'auto-mode-network' },
      ]);
    }
  });
});

test('the checks of the other framework are refused, with the right import', () => {
  expect(refusal(() => NetworkChecks.addTo(gce.newStack().node.root))).toContain(
    'import it from cdk-cluster-network/gce',
  );
  expect(refusal(() => GceChecks.addTo(new App()))).toContain('import it from cdk-cluster-network/aws');
});
