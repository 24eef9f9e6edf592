import { App, aws_rds as rds, NestedStack, Stack, Stage } from 'aws-cdk-lib';
import { ClusterNetwork } from '../../lib/aws';
import { A, B, emitted, newNetwork } from '../support/aws';
import { synthIn } from '../support/aws-account';
import { refusal, scratch } from '../support/scratch';

const database = (scope, { vpc }, vpcSubnets?) =>
  new rds.SubnetGroup(scope, 'Data', { vpc, vpcSubnets, description: 'Data' });
const FAULT =
  /Data\/Default is a DB subnet group with subnets only in us-east-2a.*multiZoneSubnets.*\[cdk-cluster-network:needs-two-zones\]/;

test('each stage is guarded when it is synthesized, as a pipeline does it', () => {
  const app = new App({ outdir: scratch() });
  const synthStage = (name, select) => {
    const stage = new Stage(app, name);
    const { stack, network } = newNetwork({ nodeZones: [A] }, new Stack(stage, 'Stack'));
    database(stack, network, select(network));
    return stage.synth();
  };
  expect(synthStage('First', (network) => network.multiZoneSubnets).stacks).toHaveLength(1);
  expect(refusal(() => synthStage('Second', () => undefined))).toMatch(FAULT);
});

describe.each([
  ['a nested stack', (stack) => [stack, new NestedStack(stack, 'Inner')]],
  ['the parent of a nested network', (stack) => [new NestedStack(stack, 'Inner'), stack]],
  ['a sibling nested stack', (stack) => [new NestedStack(stack, 'One'), new NestedStack(stack, 'Two')]],
])('a DB subnet group in %s', (_, scopesIn) => {
  function synth(select) {
    const stack = new Stack(new App({ outdir: scratch() }), 'Stack');
    const [home, scope] = scopesIn(stack);
    const { network } = newNetwork({ nodeZones: [A] }, home);
    database(scope, network, select(network));
    return emitted(stack);
  }

  test('is refused in one zone, and passes with the advice', () => {
    expect(refusal(() => synth(() => undefined))).toMatch(FAULT);
    expect(synth((network) => network.multiZoneSubnets).errors).toEqual([]);
  });
});

test('a looked-up network is guarded too', () => {
  const live = [A, B].map((zone, index) => ({
    id: `subnet-${index}`,
    zone,
    cidr: `10.0.${index}.0/24`,
    kind: 'Private',
  }));
  const build = (select) => (stack) => {
    const props = { clusterName: 'test', subnetIds: ['subnet-0', 'subnet-1'], nodeZones: [A] };
    const network = ClusterNetwork.fromLookup(stack, 'Network', { ...props, lockFile: false });
    database(stack, network, select(network));
  };
  expect(
    refusal(() =>
      synthIn(
        live,
        build(() => undefined),
      ),
    ),
  ).toMatch(FAULT);
  expect(
    synthIn(
      live,
      build((network) => network.multiZoneSubnets),
    ).all('RDS::DBSubnetGroup'),
  ).toMatchObject([{ SubnetIds: ['subnet-0', 'subnet-1'] }]);
});
