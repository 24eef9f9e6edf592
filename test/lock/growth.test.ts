// A cluster that runs out of addresses gains a range, with nothing replaced.
import { Stack } from 'aws-cdk-lib';
import { A, B } from '../support/aws';
import { cli } from '../support/cli';
import { refusal, scratch } from '../support/scratch';
import { findingsBetween } from './support/deploys';
import { acceptOnGce, synthOnAws, synthOnGce } from './support/programs';

const [PRIVATE, PODS, SERVICES, UTILITY] = ['private', 'pods', 'services', 'utility'].map((type) => ({
  name: type,
  type,
}));

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));

describe('on GCE', () => {
  const synth = (network) => synthOnGce({ network }, lockFile);
  const tiersIn = (message) =>
    [...message.matchAll(/\{ name: "(\w+)", type: "(\w+)" \}/g)].map(([, name, type]) => ({ name, type }));

  test.each([
    [200, { cidr: '10.0.0.0/14', capacity: { nodes: 100 } }, undefined],
    [500, {}, '100.64.0.0/14'],
  ])('a capacity of %i is met by the tier that the refusal names', (nodes, props, within) => {
    const before = synth(props);
    const message = refusal(() => synth({ ...props, capacity: { nodes } }));
    expect(message).not.toMatch(/remove|release/);
    const tiers = [...tiersIn(message).map((tier) => ({ ...tier, within })), PRIVATE, PODS, SERVICES, UTILITY];
    const secondaryCidrs = within && [within];
    const after = acceptOnGce({ network: { ...props, capacity: { nodes }, secondaryCidrs, tiers } }, lockFile);

    expect([findingsBetween(before, after), after.warnings, after.stop.ids]).toEqual([[], [], ['unseen-ranges']]);
    // The node subnet grows in place if it must.
    expect(after.ranges).toMatchObject({ ...before.ranges, 'private-test': expect.any(String) });
    expect(after.network.layout.maxNodes).toBeGreaterThanOrEqual(nodes);
    expect(after.network.podsRangeNames).toEqual(['pods-test', 'pods2-test']);
    expect(after.network.kubernetes.gkeIpAllocation().value).toEqual({
      clusterSecondaryRangeName: 'pods-test',
      servicesSecondaryRangeName: 'services-test',
      additionalPodRangesConfig: { podRangeNames: ['pods2-test'] },
    });
    expect(after.rule('internal').source_ranges).toContain(after.ranges['pods2-test']);
  });

  test('nodes that outgrow their subnet and the block beside it get a second one, which kOps is told of', () => {
    const props = { podNetworking: 'overlay', capacity: { nodes: 100 } };
    const before = synth(props);
    const more = { ...props, capacity: { nodes: 2000 } };
    const after = synth({ ...more, tiers: [PRIVATE, UTILITY, ...tiersIn(refusal(() => synth(more)))] });
    expect(findingsBetween(before, after)).toEqual([]);
    expect(after.network.layout.maxNodes).toBeGreaterThanOrEqual(2000);
    expect(after.network.kubernetes.kops().value.subnets.map(({ id }) => id)).toContain('private2-test');
  });
});

describe('on AWS', () => {
  const START = { secondaryCidrs: ['100.64.0.0/16'], tiers: [PRIVATE, PODS, UTILITY], maxZones: 2 };
  const synth = (network) => synthOnAws({ network, balancers: { Api: {} } }, lockFile);
  const resolved = ({ network }, value) => JSON.stringify(Stack.of(network).resolve(value));

  test('a second pod tier gets ENIConfigs of its own, and can become the default', () => {
    const before = synth(START);
    const after = synth({
      ...START,
      secondaryCidrs: ['100.64.0.0/16', '100.65.0.0/16'],
      tiers: [...START.tiers, { name: 'more', type: 'pods', within: '100.65.0.0/16' }],
    });
    expect([findingsBetween(before, after), after.warnings]).toEqual([[], []]);
    const tiersByName = (options?) =>
      Object.fromEntries(
        after.network.kubernetes
          .eniConfigs(options)
          .value.map(({ metadata, spec }) => [metadata.name, /2[ab](\w+)Subnet/.exec(resolved(after, spec))![1]]),
      );
    expect(tiersByName()).toEqual({ [A]: 'pods', [B]: 'pods', [`${A}-more`]: 'more', [`${B}-more`]: 'more' });
    expect(tiersByName({ tier: 'more' })).toMatchObject({ [A]: 'more', [B]: 'more' });
    expect(refusal(() => tiersByName({ tier: 'private' }))).toContain('tier "private" is not one of "pods", "more"');
  });

  test('a second node tier in a new range holds the rest of a capacity, and kOps and eksctl are told of it', () => {
    const props = { cidr: '10.0.0.0/22', podNetworking: 'overlay' };
    const before = synth(props);
    const after = synth({
      ...props,
      capacity: { nodes: 5000 },
      secondaryCidrs: ['10.2.0.0/16'],
      tiers: [PRIVATE, UTILITY, { name: 'more', type: 'private', within: '10.2.0.0/16' }],
    });
    expect([findingsBetween(before, after), after.ids]).toEqual([[], []]);
    expect(after.network.layout.maxNodes).toBeGreaterThanOrEqual(5000);
    const { kubernetes } = after.network;
    for (const { value } of [kubernetes.kops(), kubernetes.eksctl()])
      expect(resolved(after, value)).toMatch(/10.2.0.0\/16.*more-us-east-2b/);
  });

  test('a refused resize offers no range that two zones would share', () => {
    const sized = (prefixLength) => ({ tiers: [{ ...PRIVATE, prefixLength }, UTILITY] });
    synth(sized(24));
    expect(refusal(() => synth(sized(22))).match(/[\d.]+\/22/)).toBeNull();
  });

  test.each([
    ['--tier data:isolated:/24', { added: 2, retired: 0 }],
    ['--tier private --tier data:isolated:/24', { added: 2, retired: 2 }],
  ])('plan --lock %s', (flags, counts) => {
    synth({});
    const { added, retired } = cli('plan --json --lock', [lockFile], flags).json.changes;
    expect({ added: added.length, retired: retired.length }).toEqual(counts);
  });
});
