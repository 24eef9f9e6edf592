import fc from 'fast-check';
import { NetworkError, NetworkLayout } from '../../lib';
import { Cidr, overlapping } from '../../lib/core/cidr';
import * as aws from '../support/aws';
import * as gce from '../support/gce';
import { scratch } from '../support/scratch';
import { accepting } from '../support/stops';

const ZONES = [...'abcde'].map((letter) => `us-east-2${letter}`);
const POOL = ['private', 'utility', 'isolated', 'pods', 'public', 'private', 'utility'].map((type, index) => ({
  name: `${type}${index}`,
  type,
}));

const toggle = (list, item, at, same = (a, b) => a === b) =>
  list.some((other) => same(other, item))
    ? list.filter((other) => !same(other, item))
    : list.toSpliced(at % (list.length + 1), 0, item);

/** Each edit is a function from props to props. */
function edits(cloud) {
  const zonal = [
    fc
      .tuple(fc.constantFrom(...ZONES), fc.nat())
      .map(([zone, at]) => (props) => ({ ...props, zones: toggle(props.zones, zone, at) })),
    fc.constant((props) => ({ ...props, zones: props.zones.toReversed() })),
  ];
  const edit = fc.oneof(
    fc.tuple(fc.constantFrom(...POOL), fc.nat()).map(([tier, at]) => (props) => ({
      ...props,
      tiers: toggle(props.tiers, tier, at, (a, b) => a.name === b.name),
    })),
    fc.tuple(fc.nat(), fc.option(fc.integer({ min: 18, max: 27 }))).map(([at, prefix]) => (props) => ({
      ...props,
      tiers: props.tiers.map((tier, index) =>
        index === at % props.tiers.length ? { ...tier, prefixLength: prefix ?? undefined } : tier,
      ),
    })),
    fc.constant((props) => ({ ...props, tiers: props.tiers.toReversed() })),
    fc.constantFrom('10.0.0.0/16', '10.0.0.0/17', '10.1.0.0/16').map((cidr) => (props) => ({ ...props, cidr })),
    fc.nat(255).map((octet) => (props) => ({ ...props, reserved: [`10.0.${octet}.0/24`] })),
    fc.constant((props) => ({ ...props, ipv6: !props.ipv6 })),
    ...(cloud === 'aws' ? [...zonal, ...zonal] : []),
  );
  return fc.array(edit, { minLength: 4, maxLength: 10 });
}

const start = (cloud): any => ({
  cidr: '10.0.0.0/16',
  tiers: POOL.slice(0, 2),
  ...(cloud === 'aws' ? { zones: ZONES.slice(1, 3) } : { region: 'us-east4' }),
});

/** Applies each edit that is not refused, and has `compare` judge it. */
function walk(cloud, numRuns, newBuilder, compare) {
  const count = { accepted: 0, refused: 0 };
  fc.assert(
    fc.property(edits(cloud), (sequence) => {
      const build = newBuilder();
      let props = start(cloud);
      let before = build(props);
      for (const edit of sequence) {
        let after;
        try {
          after = build(edit(props), before);
        } catch (error) {
          if (!(error instanceof NetworkError)) throw error;
          count.refused++;
          continue;
        }
        compare(before, after);
        count.accepted++;
        [props, before] = [edit(props), after];
      }
    }),
    { seed: 5, numRuns },
  );
  expect(Math.min(count.accepted, count.refused)).toBeGreaterThan(numRuns / 2);
}

test.each(['aws', 'gce'])(
  'on %s, each edit keeps every surviving subnet and reuses no range, or is refused',
  (cloud) => {
    walk(
      cloud,
      600,
      () => (props, previous) => NetworkLayout.plan({ cloud, ...props, previous }),
      (before, after) => {
        for (const subnet of after.subnets) {
          const earlier = before.subnets.find(({ name }) => name === subnet.name);
          if (!earlier) continue;
          const grows = cloud === 'gce' && !subnet.parent && Cidr.parse(subnet.cidr).contains(Cidr.parse(earlier.cidr));
          expect(subnet).toMatchObject(grows ? { name: earlier.name } : earlier);
        }
        const gone = [...before.subnets, ...before.retired].filter(
          ({ name }) => !after.subnets.some((subnet) => subnet.name === name),
        );
        expect(after.retired).toEqual(expect.arrayContaining(gone));
        expect(
          overlapping([...after.subnets, ...after.retired].map(({ cidr }) => ({ cidr: Cidr.parse(cidr) }))),
        ).toEqual([]);
        expect(after.diff(before).replaced).toEqual([]);
      },
    );
  },
);

test.each(['single', 'per-zone'])(
  'through a lock file, surviving AWS subnets keep their logical IDs and NAT gateways (%s)',
  (nat) => {
    const newBuilder =
      (lockFile = scratch('lock.json')) =>
      (props) =>
        accepting(() => aws.emitted(aws.newNetwork({ ...props, nat, lockFile }).stack));
    walk('aws', 20, newBuilder, (before, after) => {
      for (const { name, id, cidr, Ipv6CidrBlock } of before.subnets.filter((subnet) => after.subnet(subnet.name))) {
        expect(after.subnet(name)).toMatchObject({ id, cidr, ...(Ipv6CidrBlock && { Ipv6CidrBlock }) });
      }
      const stillNeeded = after.all('EC2::NatGateway').length >= before.all('EC2::NatGateway').length;
      for (const gateway of before
        .all('EC2::NatGateway')
        .filter(({ SubnetId }) => stillNeeded && SubnetId.Ref in after.resources)) {
        expect(after.resources[gateway.id]?.Properties.AllocationId).toEqual(gateway.AllocationId);
      }
    });
  },
);

test('through a lock file, surviving GCE subnets keep their Terraform addresses', () => {
  const newBuilder =
    (lockFile = scratch('lock.json')) =>
    (props) =>
      accepting(() => gce.emitted(gce.newNetwork({ ...props, lockFile }).stack));
  walk('gce', 40, newBuilder, (before, after) => {
    for (const subnet of before.all('subnetwork').filter(({ name }) => name in after.ranges)) {
      expect(after.named('subnetwork', subnet.name).id).toBe(subnet.id);
      expect(Cidr.parse(after.ranges[subnet.name]).contains(Cidr.parse(subnet.ip_cidr_range))).toBe(true);
    }
  });
});

test('a diff says what is kept, added, retired and replaced', () => {
  const plan = (zones) =>
    NetworkLayout.plan({ cloud: 'aws', cidr: '10.0.0.0/16', zones, tiers: [{ name: 'n', type: 'private' }] });
  const { kept, added, retired, replaced } = plan(['a', 'c', 'd']).diff(plan(['a', 'b', 'c']));
  expect([kept[0].after.name, added[0].name, retired[0].name]).toEqual(['n-a', 'n-d', 'n-b']);
  expect(replaced).toMatchObject([{ before: { name: 'n-c', cidr: '10.0.128.0/18' }, after: { cidr: '10.0.64.0/18' } }]);
});
