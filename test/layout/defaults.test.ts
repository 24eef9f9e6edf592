import { NetworkLayout } from '../../lib';
import { refusal } from '../support/scratch';

const zones = (count) => [...'abcdef'].slice(0, count).map((letter) => `us-east-1${letter}`);
const aws = (cidr, count, props = {}) => NetworkLayout.plan({ cloud: 'aws', cidr, zones: zones(count), ...props });
const gce = (cidr, props = {}) => NetworkLayout.plan({ cloud: 'gce', region: 'us-east4', cidr, ...props });
const prefixes = (layout) =>
  Object.fromEntries(layout.subnets.map(({ tier, cidr }) => [tier, Number(cidr.split('/')[1])]));
const cidrs = (layout, tier) => layout.subnets.filter((subnet) => subnet.tier === tier).map(({ cidr }) => cidr);
const ids = (layout) => layout.findings.map(({ id }) => id);

describe('AWS', () => {
  test.each([
    [16, 1, undefined, 3, 18, 20],
    [16, 2, undefined, 3, 18, 20],
    [16, 3, undefined, 3, 18, 20],
    [16, 1, 1, 1, 17, 18],
    [16, 6, undefined, 6, 19, 21],
    [24, 1, undefined, 2, 26, 27],
    [24, 2, undefined, 2, 26, 27],
    [24, 3, undefined, 3, 26, 28],
    [25, 1, undefined, 1, 26, 27],
    [22, 3, undefined, 3, 24, 26],
    [22, 2, undefined, 3, 24, 26],
  ])('/%i over %i zones (maxZones %s) has room for %i, in /%i and /%i', (prefix, count, maxZones, room, big, small) => {
    const layout = aws(`10.0.0.0/${prefix}`, count, { maxZones });
    expect(prefixes(layout)).toEqual({ private: big, utility: small });
    expect(layout.spareZones).toBe(room - count);
    expect(ids(layout)).toEqual(small === 28 ? ['small-load-balancer-subnet'] : []);
  });

  test('a /24 over three zones', () => {
    const layout = aws('172.31.239.0/24', 3);
    expect(layout.subnets[0]).toStrictEqual({
      name: 'private-us-east-1a',
      tier: 'private',
      type: 'private',
      zone: 'us-east-1a',
      cidr: '172.31.239.0/26',
      usableAddresses: 59,
    });
    expect(cidrs(layout, 'utility')).toEqual(['172.31.239.192/28', '172.31.239.208/28', '172.31.239.224/28']);
    expect(layout.free).toEqual(['172.31.239.240/28']);
  });

  test('both fixes for small utility subnets work', () => {
    expect(aws('172.31.239.0/24', 3).findings[0].message).toContain(
      'use a /23 such as 172.31.238.0/23, or give the tier prefixLength: 27',
    );
    expect(ids(aws('172.31.238.0/23', 3))).toEqual([]);
    const tiers = [
      { name: 'private', type: 'private' },
      { name: 'utility', type: 'utility', prefixLength: 27 },
    ];
    expect(ids(aws('172.31.239.0/24', 3, { tiers }))).toEqual([]);
  });

  test('a range that is too small shows the sum and the smallest that fits', () => {
    expect(refusal(() => aws('10.0.0.64/26', 3))).toBe(
      'cidr 10.0.0.64/26 is too small: private /28 × 3 + utility /28 × 3 = ' +
        '96 addresses, and it has 64; /25 is the smallest range that fits: use 10.0.0.0/25',
    );
    expect(refusal(() => aws('10.0.0.0/26', 1, { maxZones: 3 }))).toContain('or lower maxZones from 3');
    expect(
      refusal(() => aws('10.0.0.0/16', 3, { tiers: [{ name: 'big', type: 'private', prefixLength: 17 }] })),
    ).toContain('Not even /16, the largest range that AWS allows, fits');
  });

  test('default room for growth never causes a refusal', () => {
    expect(aws('10.0.0.0/16', 2, { tiers: [{ name: 'big', type: 'private', prefixLength: 17 }] }).spareZones).toBe(0);
  });

  test('small tiers before a large one are all aligned', () => {
    const tiers = [28, 25, 28].map((prefixLength, index) => ({ name: `t${index}`, type: 'private', prefixLength }));
    expect(aws('10.0.0.0/19', 1, { tiers, maxZones: 1 }).subnets.map(({ cidr }) => cidr)).toEqual([
      '10.0.0.128/28',
      '10.0.0.0/25',
      '10.0.0.144/28',
    ]);
  });

  test('a public tier gets the large share', () => {
    const tiers = [
      { name: 'utility', type: 'utility' },
      { name: 'nodes', type: 'public' },
    ];
    expect(prefixes(aws('10.0.0.0/16', 3, { tiers }))).toEqual({ nodes: 18, utility: 20 });
  });

  test('tiers by weight and by hosts', () => {
    const tiers = [
      { name: 'apps', type: 'private', weight: 4 },
      { name: 'batch', type: 'private' },
      { name: 'fits', type: 'isolated', minHosts: 251 },
      { name: 'spills', type: 'isolated', minHosts: 252 },
    ];
    expect(prefixes(aws('10.0.0.0/16', 3, { tiers }))).toEqual({ apps: 18, batch: 20, fits: 24, spills: 23 });
  });

  test('pins are kept, and the rest is planned around them', () => {
    const tiers = [
      { name: 'private', type: 'private', cidrs: { 'us-east-1a': '10.0.0.0/24', 'us-east-1b': '10.0.1.0/24' } },
      { name: 'utility', type: 'utility' },
    ];
    const layout = aws('10.0.0.0/16', 2, { tiers });
    expect(cidrs(layout, 'private')).toEqual(['10.0.0.0/24', '10.0.1.0/24']);
    expect(cidrs(layout, 'utility')).toEqual(['10.0.3.0/25', '10.0.3.128/25']);
  });

  test('reserved ranges are held once, however they nest', () => {
    const layout = aws('10.0.0.0/16', 3, { reserved: ['10.0.0.0/17', '10.0.1.0/24', '192.168.0.0/16'] });
    expect(layout.held).toEqual([{ cidr: '10.0.0.0/17', kind: 'reserved', reason: 'reserved' }]);
    expect(cidrs(layout, 'private')).toEqual(['10.0.128.0/19', '10.0.160.0/19', '10.0.192.0/19']);
  });

  test('a tier may be in some zones only', () => {
    const tiers = [
      { name: 'private', type: 'private' },
      { name: 'utility', type: 'utility', zones: ['us-east-1c'] },
    ];
    expect(cidrs(aws('10.0.0.0/16', 3, { tiers }), 'utility')).toEqual(['10.0.192.0/19']);
  });

  test.each(['100.64.0.0/16', '198.18.0.0/26'])('pods go in the secondary range %s', (secondary) => {
    const tiers = [
      { name: 'private', type: 'private' },
      { name: 'pods', type: 'pods' },
    ];
    const layout = aws('10.0.0.0/16', 3, { tiers, secondaryCidrs: [secondary] });
    expect(cidrs(layout, 'pods')[0].split('/')[0]).toBe(secondary.split('/')[0]);
  });

  test.each([
    ['172.17.0.0/16', 'docker-range'],
    ['54.0.0.0/16', 'public-range'],
  ])('%s is legal, with a waivable %s', (cidr, id) => {
    expect(ids(aws(cidr, 3))).toEqual([id]);
    expect(ids(aws(cidr, 3, { waivers: { [id]: 'ours' } }))).toEqual([]);
  });
});

describe('GCE', () => {
  test.each([
    [14, 15, 20, 20, 24, 23, 512],
    [16, 17, 20, 22, 24, 23, 128],
    [20, 21, 24, 26, 28, 26, 8],
  ])('/%i', (prefix, pods, services, nodes, utility, proxy, maxNodes) => {
    const layout = gce(`10.0.0.0/${prefix}`);
    expect(prefixes(layout)).toEqual({ pods, services, private: nodes, utility });
    expect(layout.held.map(({ cidr, kind }) => [kind, Number(cidr.split('/')[1])])).toEqual([
      ['growth', nodes],
      ['set-aside', proxy],
    ]);
    expect(layout.maxNodes).toBe(maxNodes);
    expect(ids(layout)).toEqual(maxNodes === 8 ? ['few-nodes'] : []);
  });

  test('secondary ranges name their subnet and lose no addresses, and the node subnet can double', () => {
    const layout = gce('10.0.0.0/16');
    expect(layout.subnets.slice(0, 2)).toStrictEqual([
      { name: 'private', tier: 'private', type: 'private', cidr: '10.0.144.0/22', usableAddresses: 1020 },
      { name: 'pods', tier: 'pods', type: 'pods', cidr: '10.0.0.0/17', usableAddresses: 32768, parent: 'private' },
    ]);
    expect(layout.held[0].cidr).toBe('10.0.148.0/22');
  });

  test('under an overlay, nodes take the half that pods would have', () => {
    const layout = gce('10.0.0.0/16', { podNetworking: 'overlay' });
    expect(prefixes(layout)).toEqual({ private: 17, utility: 24 });
    expect(layout.maxNodes).toBe(32764);
  });

  test('a pod range of /24 holds one node', () => {
    const layout = gce('10.0.0.0/16', {
      tiers: [
        { name: 'private', type: 'private' },
        { name: 'pods', type: 'pods', prefixLength: 24 },
      ],
    });
    expect(layout.maxNodes).toBe(1);
    expect(layout.findings[0].message).toContain('only 1 node fits at 110 pods a node');
  });

  test('room for a proxy-only subnet never causes a refusal', () => {
    expect(gce('10.0.0.0/27').subnets).toHaveLength(4);
  });
});

describe('capacity', () => {
  test.each([
    ['overlay', 110, 25],
    ['vpc-cni', 29, 20],
    ['vpc-cni', 58, 19],
    ['vpc-cni-prefix', 110, 18],
  ])('sizes AWS node subnets for 100 nodes with %s at %i pods: /%i', (podNetworking, podsPerNode, prefix) => {
    const layout = aws('10.0.0.0/16', 3, { podNetworking, capacity: { nodes: 100, podsPerNode } });
    expect(prefixes(layout).private).toBe(Math.min(prefix, 26));
    expect(layout.maxNodes).toBeGreaterThanOrEqual(100);
  });

  test.each([
    [8, 28],
    [32, 26],
    [64, 25],
    [110, 24],
    [256, 23],
  ])('GCE gives a node with %i pods a /%i', (podsPerNode, perNode) => {
    const layout = gce('10.0.0.0/14', { capacity: { nodes: 64, podsPerNode } });
    expect(prefixes(layout)).toMatchObject({ pods: perNode - 6, private: 25 });
    expect(layout.maxNodes).toBe(64);
  });

  test('only node zones count', () => {
    expect(aws('10.0.0.0/16', 3).maxNodes).toBe(3 * 545);
    expect(aws('10.0.0.0/16', 3, { nodeZones: ['us-east-1a'] }).maxNodes).toBe(545);
  });

  test('a range that is too small is refused, with one that fits', () => {
    const capacity = { nodes: 500 };
    expect(refusal(() => gce('10.0.0.0/16', { capacity }))).toContain(
      '/14 is the smallest range that fits: use 10.0.0.0/14',
    );
    expect(gce('10.0.0.0/14', { capacity }).maxNodes).toBeGreaterThanOrEqual(500);
    expect(refusal(() => aws('10.0.0.0/20', 3, { capacity }))).toContain('/17 is the smallest range that fits');
  });

  test('a stated size that is too small is refused, with the size that is needed', () => {
    const tiers = [{ name: 'private', type: 'private', prefixLength: 24 }];
    expect(refusal(() => aws('10.0.0.0/16', 3, { tiers, capacity: { nodes: 100 } }))).toContain(
      'holds 24 at 29 pods a node: tier "private" has 10.0.0.0/24 and needs a /21',
    );
  });
});
