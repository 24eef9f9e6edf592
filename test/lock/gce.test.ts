import { existsSync, readFileSync } from 'node:fs';
import { InternalLB } from '../../lib/gce';
import { backends, emitted, newNetwork, newStack } from '../support/gce';
import { refusal, scratch } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';

const [PRIVATE, PODS, SERVICES, UTILITY] = ['private', 'pods', 'services', 'utility'].map((type) => ({
  name: type,
  type,
}));

let lockFile;
let before;
const synth = (props = {}, id?) => emitted(newNetwork({ lockFile, ...props }, undefined, id).stack);
const deploy = (props) => accepting(() => synth(props));
beforeEach(() => {
  lockFile = scratch('network.lock.json');
  before = synth();
});

test('a node tier put first, or a wider cidr, changes no subnet', () => {
  const after = synth({
    cidr: '10.0.0.0/15',
    tiers: [{ name: 'batch', type: 'private' }, UTILITY, SERVICES, PODS, PRIVATE],
  });
  expect(after.config.resource.google_compute_subnetwork).toMatchObject(
    before.config.resource.google_compute_subnetwork,
  );
  expect(after.addresses).toEqual(expect.arrayContaining(before.addresses));
});

test('IPv6, flow logs and a capacity move nothing', () => {
  const after = synth({ ipv6: true, flowLogs: true, capacity: { nodes: 20 } });
  expect(after.ranges).toEqual(before.ranges);
  expect(after.addresses).toEqual(expect.arrayContaining(before.addresses));
});

test('a primary range grows in place, into the block held for it and no further', () => {
  const sized = (prefixLength) => ({ tiers: [{ ...PRIVATE, prefixLength }, PODS, SERVICES, UTILITY] });
  expect(synth(sized(21)).ranges).toEqual({ ...before.ranges, 'private-test': '10.0.144.0/21' });
  expect(refusal(() => synth(sized(20)))).toContain('cannot grow over utility-test');
  expect(refusal(() => synth(sized(22)))).toContain('private-test (10.0.144.0/21): its size changes to /22');
});

test.each([
  [
    { clusterName: 'renamed' },
    'clusterName changes from "test" to "renamed", which would replace subnets that may be in use:\n  pods-test',
  ],
  [{ region: 'us-west1' }, 'region changes from "us-east4" to "us-west1"'],
  [{ networkName: 'other' }, 'network changes from "test" to "other"'],
  [{ subnetNames: { utility: 'other' } }, 'utility-test (10.0.154.0/24): it would be renamed other'],
  [{ cidr: '10.1.0.0/16' }, '10.0.0.0/17 is outside 10.1.0.0/16'],
  [{ capacity: { nodes: 200 } }, 'pods-test (10.0.0.0/17): its size changes to /16'],
  [
    { tiers: [PRIVATE, PODS, { name: 'more', type: 'pods' }, UTILITY] },
    'take two steps: add the new tier and apply, then remove the old one',
  ],
])('%j is refused', (props, message) => {
  expect(refusal(() => synth(props))).toContain(message);
});

test('the two-step swap of a secondary range works, and the last one can be removed', () => {
  const more = { name: 'more', type: 'pods' };
  expect(deploy({ tiers: [PRIVATE, PODS, more, SERVICES, UTILITY] }).stop.ids).toEqual(['unseen-ranges']);
  const swapped = deploy({ tiers: [PRIVATE, more, SERVICES, UTILITY] });
  expect(Object.keys(swapped.ranges)).not.toContain('pods-test');
  expect(swapped.stop.ids).toEqual(['subnet-removed']);
  expect(
    deploy({ tiers: [PRIVATE, UTILITY] }).named('subnetwork', 'private-test').send_secondary_ip_range_if_empty,
  ).toBe(true);
});

test('a renamed construct is refused, and another project stops', () => {
  expect(refusal(() => synth({}, 'renamed'))).toContain('renamed or moved to stack/renamed');
  expect(stopOf(() => synth({ project: 'other-project', cidr: '10.1.0.0/16' })).loss('project-changed')).toContain(
    'a state of its own',
  );
});

test('the proxy-only subnet is locked while a load balancer needs it, and retired after', () => {
  const withProxy = (props = {}) => {
    const { stack, network } = newNetwork({ lockFile, ...props });
    new InternalLB(stack, 'api', { network, kind: 'proxy', ports: [443], backends });
    return emitted(stack).ranges['proxy-test'];
  };
  const range = withProxy();
  const tiers = [PRIVATE, PODS, SERVICES, UTILITY, { name: 'data', type: 'isolated', prefixLength: 23 }];
  expect(withProxy({ tiers })).toBe(range);
  expect(deploy({ tiers }).stop.loss('subnet-removed')).toContain(`proxy-test (${range})`);
  expect(JSON.parse(readFileSync(lockFile, 'utf8')).networks[0].retired).toMatchObject([{ cidr: range }]);
  expect(withProxy({ tiers })).toBe(range);
});

test('a synth that a later stack fails writes nothing', () => {
  const file = scratch('lock.json');
  const { stack } = newNetwork({ lockFile: file });
  newStack('later', stack.node.root as any).node.addValidation({ validate: () => ['no'] });
  refusal(() => emitted(stack));
  expect(existsSync(file)).toBe(false);
});
