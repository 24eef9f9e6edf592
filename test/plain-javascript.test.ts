import { NetworkLayout } from '../lib';
import * as onAws from '../lib/aws';
import { InternalLB } from '../lib/aws-terraform';
import * as onGce from '../lib/gce';
import { A, emitted, newNetwork, newStack } from './support/aws';
import * as gce from './support/gce';
import { refusal } from './support/scratch';
import * as terraform from './support/terraform';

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

test.each([
  ['natGateways', () => newNetwork({ natGateways: 1 })],
  ['sourceRanges', () => balancer({ sourceRanges: ['10.9.0.0/24'] })],
  ['sourceRanges', () => beside(gce.newNetwork(), onGce.InternalLB, { ports: [1], backends: [], sourceRanges: [] })],
  ['sourceRanges', () => beside(terraform.newNetwork(), InternalLB, { ports: [1], sourceRanges: [] })],
])('%s, which is no prop, is refused: %#', (name, action) => {
  const fix = name === 'natGateways' ? 'did you mean "nat"' : 'remove it. The names here are';
  expect(refusal(action)).toMatch(new RegExp(`^${name} is unknown, so it would have no effect; ${fix}`));
});

test.each([
  [() => balancer({ certificates: ['arn:aws:acm:x'] }), 'certificates[0] "arn:aws:acm:x" has no certificateArn'],
  [() => balancer({ certificates: 'arn:aws:acm:x' }), 'certificates "arn:aws:acm:x" must be a list'],
  [
    () => balancer({ allowedSources: null }),
    'allowedSources is empty, and leaving it out would admit the whole network',
  ],
  [
    () => beside(gce.newNetwork(), onGce.InternalLB, { ports: [1], backends: [], allowedSources: null }),
    'allowedSources is empty, and leaving it out would admit the whole network',
  ],
  [() => newNetwork({ lockFile: true }), 'lockFile true must be text or false'],
  [() => balancer({ hostedZone: 'Z123' }), 'hostedZone "Z123" is not a zone'],
  [() => newNetwork({ flowLogs: 'false' }), 'flowLogs "false" must be true or false'],
])('a value of the wrong type is refused: %#', (action, message) => {
  expect(refusal(action)).toContain(message);
});

test.each(['peers', 'users', 'ingress', 'logs', 'nodeZone'])('a subclass may pass its own prop %s to super', (name) => {
  class OnAws extends onAws.ClusterNetwork {}
  class OnGce extends onGce.ClusterNetwork {}
  const props = { clusterName: 'test', cidr: '10.0.0.0/16', lockFile: false as const, [name]: ['mine'] };
  const [awsStack, gceStack] = [newStack(), gce.newStack()];
  new OnAws(awsStack, 'Network', { ...props, zones: [A] });
  new OnGce(gceStack, 'network', { ...props, ...gce.BASE });
  expect(emitted(awsStack).warning('unknown-prop')).toContain(`${name} is unknown`);
  expect(gce.emitted(gceStack).warning('unknown-prop')).toContain(`${name} is unknown`);
});
