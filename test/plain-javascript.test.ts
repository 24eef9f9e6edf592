import { NetworkLayout } from '../lib';
import * as onAws from '../lib/aws';
import * as onGce from '../lib/gce';
import { A, emitted, newNetwork, newStack } from './support/aws';
import * as gce from './support/gce';
import { refusal } from './support/scratch';

const PRIVATE = { tiers: [{ name: 'private', type: 'private' }] };
const beside = ({ stack, network }, Construct, props) => new Construct(stack, 'it', { network, ...props });
const balancer = (props) => beside(newNetwork(), onAws.InternalLB, { ports: [443], ...props });

test.each([
  ['maxZones', () => NetworkLayout.plan({ cloud: 'aws', cidr: '10.0.0.0/16', zones: [A], maxzones: 2 } as any)],
  ['vpcId', () => newNetwork({ vpcID: 'vpc-0a' })],
  ['nodeZones', () => onAws.ClusterNetwork.fromLookup(newNetwork().stack, 'Old', { nodeZone: A } as any)],
  ['prefixLength', () => beside(newNetwork(PRIVATE), onAws.UtilitySubnets, { prefixlength: 24 })],
  ['allowedSources', () => balancer({ allowedSource: [] })],
  ['existingNetwork', () => gce.newNetwork({ existingnetwork: 'shared' })],
  ['proxySubnet', () => beside(gce.newNetwork(PRIVATE), onGce.UtilitySubnets, { proxySubnets: true })],
  ['globalAccess', () => beside(gce.newNetwork(), onGce.InternalLB, { global_access: true })],
])('a typo of %s is refused', (meant, action) => {
  expect(refusal(action)).toContain(`did you mean "${meant}"?`);
});

test('any other unknown prop is a warning', () => {
  expect(emitted(newNetwork({ natGateways: 1 }).stack).warning('unknown-prop')).toContain(
    'there is no prop "natGateways"',
  );
});

test.each([
  [() => balancer({ certificates: ['arn:aws:acm:x'] }), 'certificate "arn:aws:acm:x" has no certificateArn'],
  [() => balancer({ certificates: 'arn:aws:acm:x' }), 'certificates "arn:aws:acm:x" must be a list'],
  [() => balancer({ hostedZone: 'Z123' }), 'hostedZone "Z123" is not a zone'],
  [() => newNetwork({ flowLogs: 'false' }), 'flowLogs "false" must be true or false'],
])('a value of the wrong type is refused: %#', (action, message) => {
  expect(refusal(action)).toContain(message);
});

test.each(['peers', 'users', 'ingress', 'logs', 'nodeZone'])('a subclass may pass its own prop %s to super', (name) => {
  class OnAws extends onAws.ClusterNetwork {}
  class OnGce extends onGce.ClusterNetwork {}
  const props = { clusterName: 'test', cidr: '10.0.0.0/16', [name]: ['mine'] };
  const [awsStack, gceStack] = [newStack(), gce.newStack()];
  new OnAws(awsStack, 'Network', { ...props, zones: [A] });
  new OnGce(gceStack, 'network', { ...props, ...gce.BASE });
  expect(emitted(awsStack).warning('unknown-prop')).toContain(`there is no prop "${name}"`);
  expect(gce.emitted(gceStack).warning('unknown-prop')).toContain(`there is no prop "${name}"`);
});

test.each(['peers', 'users', 'ingress', 'logs'])('%s is a word of its own, and not a typo', (name) => {
  expect(emitted(newNetwork({ [name]: [] }).stack).warning('unknown-prop')).toContain(`there is no prop "${name}"`);
});
