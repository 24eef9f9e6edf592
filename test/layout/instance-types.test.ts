import { NetworkLayout } from '../../lib';
import { cli } from '../support/cli';
import { refusal } from '../support/scratch';

const NODES = { name: 'private', type: 'private', prefixLength: 20 };
const plan = (capacity, more = {}) =>
  NetworkLayout.plan({ cloud: 'aws', cidr: '10.0.0.0/16', zones: ['a'], tiers: [NODES], capacity, ...more } as any);

/** The addresses that a node ends up with, by the VPC CNI's own steps as pods start one by one. */
function taken(interfaces, addresses, pods) {
  let attached = 1;
  const pool = () => attached * (addresses - 1);
  for (let running = 0; running <= pods; running++)
    while (pool() - running < addresses - 1 && pool() < Math.max(pods, 110) && attached < interfaces) attached++;
  return attached * addresses;
}

test.each([
  ['m5.xlarge', 30, 60],
  ['m5.16xlarge', 110, 150],
  ['m5.4xlarge', 1, 60],
  ['t3.medium', 17, 18],
])('a node of %s with %i pods takes %i addresses', (instanceType, podsPerNode, addresses) => {
  expect(plan({ instanceType, podsPerNode })).toMatchObject({ maxNodes: Math.floor(4091 / addresses), instanceType });
});

test.each([
  [3, 10],
  [4, 15],
  [8, 30],
  [15, 50],
  [24, 64],
])('%i interfaces of %i hold what the CNI would leave room for', (interfaces, addressesPerInterface) => {
  for (const podsPerNode of [1, 9, 14, 15, 28, 29, 30, 58, 110, 250]) {
    const { maxNodes } = plan({ instanceType: { interfaces, addressesPerInterface }, podsPerNode });
    expect(maxNodes).toBe(Math.floor(4091 / taken(interfaces, addressesPerInterface, podsPerNode)));
  }
});

test("with pod subnets, the node's own interface holds no pods", () => {
  const tiers = [NODES, { name: 'pods', type: 'pods', prefixLength: 20 }];
  expect(plan({ instanceType: 'm5.xlarge' }, { tiers })).toMatchObject({
    podsPerNode: 44,
    maxNodes: Math.floor(4091 / 45),
  });
});

test('with no type it says what it assumes, keeps its ranges, and warns; the fix makes room', () => {
  const tiers = [{ name: 'private', type: 'private' }];
  const short = plan({ nodes: 100, podsPerNode: 30 }, { tiers });
  expect(short).toMatchObject({ maxNodes: 68, instanceType: 'm5.xlarge', subnets: [{ cidr: '10.0.0.0/20' }] });
  expect(short.findings).toMatchObject([
    { id: 'capacity-short', message: expect.stringContaining('set capacity.instanceType: "m5.xlarge"') },
  ]);
  expect(plan({ nodes: 100, podsPerNode: 30, instanceType: 'm5.xlarge' }, { tiers })).toMatchObject({
    maxNodes: 136,
    findings: [],
  });
});

test('what cannot work is said', () => {
  expect(plan({ instanceType: 'm5.large', podsPerNode: 30 }).findings[0].message).toContain(
    'm5.large has addresses for 29',
  );
  for (const instanceType of ['p5.48xlarge', 't3a.small', 'c6in.metal'])
    expect(refusal(() => plan({ instanceType }))).toContain('give { interfaces, addressesPerInterface }');
  expect(refusal(() => plan({ instanceType: 'm5.xlarge', nodes: 100 }))).toContain('but the layout holds 68');
  expect(
    refusal(() => plan({ instanceType: 'm5.large' }, { cloud: 'gce', zones: undefined, region: 'us-east4' })),
  ).toContain('no meaning on GCE');
});

test('the command takes the type', () => {
  const { out } = cli(
    'plan --cloud aws --cidr 10.0.0.0/16 --zones a --tier private:/20 --instance-type m5.xlarge --pods-per-node 30',
  );
  expect(out).toContain('Room for 68 nodes at 30 pods each (vpc-cni on m5.xlarge)');
});
