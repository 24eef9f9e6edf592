// Findings as a program gets them, and advice that is followed to see that it works.
import { App, aws_ec2 as ec2, aws_s3 as s3, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { ClusterNetwork } from '../lib/aws';
import { adopt, withVpc } from './adopt/support';
import { A, B, emitted, ENV, newNetwork, newStack } from './support/aws';
import { cli } from './support/cli';
import { findingsOf, refusal, scratch } from './support/scratch';

test('a construct is refused for all the faults in its props at once', () => {
  const findings = findingsOf(() =>
    newNetwork({ cidr: '10.0.0.5/16', nat: 'many', zones: [A, B], nodeZones: ['us-east-2z'] }),
  );
  expect(findings.map(({ id, path }) => [id, path]).sort()).toEqual([
    ['host-bits', ['cidr']],
    ['invalid-choice', ['nat']],
    ['invalid-choice', ['nodeZones', 0]],
  ]);
});

test("the CDK's flow log options are checked, and the advice works", () => {
  const stack = newStack();
  const bucket = new s3.Bucket(stack, 'Logs');
  const findings = findingsOf(() =>
    newNetwork({ flowLogs: { destination: bucket, trafficType: 'all' } }, stack, 'Wrong'),
  );
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^flowLogs.trafficType "all" .*did you mean "ALL"/),
    expect.stringMatching(
      /^flowLogs.destination \(the construct Stack\/Logs\) .*ec2.FlowLogDestination.toS3\(bucket\)/,
    ),
  ]);
  newNetwork({ flowLogs: { destination: ec2.FlowLogDestination.toS3(bucket), trafficType: 'ALL' } }, stack);
  expect(emitted(stack).all('EC2::FlowLog')).toHaveLength(1);
});

test("a waiver's reason can have a token in it", () => {
  const stack = newStack();
  newNetwork({ cidr: '172.17.0.0/16', waivers: { 'docker-range': `No node in ${stack.region} runs Docker` } }, stack);
  expect(emitted(stack).warning('docker-range')).toBeUndefined();
});

test('a network that is in no stack is refused as such', () => {
  expect(findingsOf(() => newNetwork({}, new App() as any))[0].id).toBe('no-stack');
});

test('two peers with pods in one range are told of a range that works', () => {
  const peer = (podRange) => {
    const stack = newStack({ env: ENV });
    const [a, b] = ['100.64.0.0/16', podRange].map((range, index) => {
      const tiers = [
        { name: 'nodes', type: 'private' },
        { name: 'utility', type: 'utility' },
        { name: 'pods', type: 'pods', within: range },
      ];
      return newNetwork(
        { clusterName: `c${index}`, cidr: `10.${index}.0.0/16`, secondaryCidrs: [range], tiers },
        stack,
        `N${index}`,
      ).network;
    });
    a.peerWith(b);
    return emitted(stack);
  };
  const [{ id, fix }] = findingsOf(() => peer('100.64.0.0/16'));
  expect(id).toBe('peers-overlap');
  expect(peer(/Give one of them (\S+)/.exec(fix)![1]).all('EC2::VPCPeeringConnection')).toHaveLength(1);
});

test('a unit test of an adopted network is told of two ways that work', () => {
  const { id, props } = adopt(withVpc({ maxAzs: 2 }).directory);
  const unitTest = (stackName, path, edit) => {
    const stack = new Stack(new App(), stackName, { env: ENV });
    new ClusterNetwork(stack, path, { ...props, ...edit });
    return Object.keys(Template.fromStack(stack).findResources('AWS::EC2::VPC'));
  };
  expect(refusal(() => unitTest('Test', id, { lockFile: false }))).toContain(
    'In a unit test, pass adopted: false and lockFile: false',
  );
  expect(unitTest('Test', id, { adopted: false, lockFile: false })).toHaveLength(1);

  const [, stackName, path] = /name the stack "(.*?)" and the network "(.*?)"/.exec(
    refusal(() => unitTest('Test', id, {})),
  )!;
  expect(unitTest(stackName, path, {})).toEqual(['Vpc8378EB38']);
});

test('the refusal of a rename has an id, and its first command keeps every resource', () => {
  const lockFile = scratch('lock.json');
  const synth = (id) => emitted(newNetwork({ lockFile }, newStack(), id).stack);
  const before = synth('Old');
  const message = refusal(() => synth('New'));
  expect(message).toMatch(/lock move .*lock release .*--all\n\[cdk-cluster-network:would-replace\]$/s);
  expect(cli(/npx cluster-network (.*)/.exec(message)![1]).status).toBe(0);
  expect(Object.keys(synth('New').resources).sort()).toEqual(Object.keys(before.resources).sort());
});

test.each(['Base/Vpc', 'Base/Network', 'Base/Vpc8378EB38', 'Vpc8378EB38'])(
  '--network %s names one network to adopt and to lock',
  (name) => {
    const app = new App({ outdir: scratch() });
    new ec2.Vpc(new Stack(app, 'Base'), 'Vpc');
    new ec2.Vpc(new Stack(app, 'Other'), 'Second');
    const { status, lockFile } = adopt(app.synth().directory, `--network ${name}`);
    const shown = cli(`lock show --network ${name}`, [lockFile]);
    expect([status, shown.status, shown.out]).toEqual([0, 0, expect.stringContaining('Base/Network')]);
    expect(cli(`lock release --all --network ${name}`, [lockFile]).out).toContain('Released from Base/Network');
  },
);
