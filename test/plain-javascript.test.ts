import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NetworkLayout } from '../lib';
import * as onAws from '../lib/aws';
import { PROP_NAMES as AWS_NAMES } from '../lib/aws/prop-names';
import * as onGce from '../lib/gce';
import { PROP_NAMES as GCE_NAMES } from '../lib/gce/prop-names';
import { PROP_NAMES } from '../lib/layout/network-layout';
import { A, emitted, newNetwork } from './support/aws';
import * as gce from './support/gce';
import { refusal } from './support/scratch';

const PRIVATE = { tiers: [{ name: 'private', type: 'private' }] };
const beside = ({ stack, network }, Construct, props) => new Construct(stack, 'it', { network, ...props });
const balancer = (props) => beside(newNetwork(), onAws.InternalLB, { ports: [443], ...props });

test('the lists of prop names are those of the API report', () => {
  const sections = readFileSync(join(__dirname, '../api-report.txt'), 'utf8').split('\n# ');
  [{ NetworkLayoutProps: PROP_NAMES }, AWS_NAMES, GCE_NAMES].forEach((lists, index) => {
    for (const [type, names] of Object.entries(lists)) {
      const [, members] = new RegExp(`^interface ${type}\\n((?: .*\\n)+)`, 'm').exec(sections[index])!;
      expect(names.trim().split(/\s+/)).toEqual(members.match(/(?<=^ {2})\w+/gm));
    }
  });
});

test.each([
  ['maxZones', () => NetworkLayout.plan({ cloud: 'aws', cidr: '10.0.0.0/16', zones: [A], maxzones: 2 } as any)],
  ['vpcId', () => newNetwork({ vpcID: 'vpc-0a' })],
  ['nodeZones', () => onAws.ClusterNetwork.fromLookup(newNetwork().stack, 'Old', { nodeZone: A } as any)],
  ['prefixLength', () => beside(newNetwork(PRIVATE), onAws.UtilitySubnets, { prefixlength: 24 })],
  ['allowedSources', () => balancer({ allowedSource: [] })],
  ['existingNetwork', () => gce.newNetwork({ existingnetwork: 'shared' })],
  ['proxySubnet', () => beside(gce.newNetwork(PRIVATE), onGce.UtilitySubnets, { proxySubnets: true })],
  ['globalAccess', () => beside(gce.newNetwork(), onGce.InternalLB, { global_access: true })],
])('a slip for %s is refused', (meant, action) => {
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
