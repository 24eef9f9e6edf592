// An app can end up with two installed copies of this package, as when a construct library depends on it too.
import { readFileSync } from 'node:fs';
import * as awsCdkLib from 'aws-cdk-lib';
import * as constructs from 'constructs';
import { NetworkError, NetworkLayout } from '../../lib';
import { A, B, emitted, newNetwork, newStack } from '../support/aws';
import { synthIn, VPC } from '../support/aws-account';
import { scratch } from '../support/scratch';

let other;
beforeAll(() => {
  jest.isolateModules(() => {
    jest.doMock('aws-cdk-lib', () => awsCdkLib);
    jest.doMock('constructs', () => constructs);
    other = { ...jest.requireActual('../../lib'), ...jest.requireActual('../../lib/aws') };
  });
});

test('the two copies keep out of each other in one VPC, and share a lock', () => {
  const lockFile = scratch('network.lock.json');
  const props = { cidr: undefined, vpcId: VPC, zones: [A], tiers: [{ name: 'private', type: 'private' }], lockFile };
  const { subnets } = synthIn([], (stack) => {
    newNetwork(props, stack);
    new other.ClusterNetwork(stack, 'Other', { ...props, clusterName: 'other' });
  });
  expect(new Set(subnets.map(({ cidr }) => cidr)).size).toBe(2);
  expect(JSON.parse(readFileSync(lockFile, 'utf8')).networks).toHaveLength(2);
});

test("one copy's load balancer works in the other's network", () => {
  const { stack, network } = newNetwork({ nodeZones: [B] });
  new other.InternalLB(stack, 'Api', { network, ports: [443] });
  const out = emitted(stack);
  expect(out.names(out.all('ElasticLoadBalancingV2::LoadBalancer')[0].Subnets)).toEqual([`private-${B}`]);
});

test('instanceof knows the classes of the other copy', () => {
  expect(other.NetworkLayout).not.toBe(NetworkLayout);
  const { layout } = new other.ClusterNetwork(newStack(), 'It', {
    clusterName: 'a',
    cidr: '10.0.0.0/16',
    zones: [A],
    lockFile: false,
  });
  expect([layout, {}].map((each) => each instanceof NetworkLayout)).toEqual([true, false]);
  expect([new other.NetworkError('a', 'b'), new Error()].map((each) => each instanceof NetworkError)).toEqual([
    true,
    false,
  ]);
});
