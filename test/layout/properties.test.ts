import fc from 'fast-check';
import { NetworkError, NetworkLayout } from '../../lib';

const OPTIONS = { seed: 20261225, numRuns: 1500 };
const ZONES = [...'abcdefghijkl'].map((letter) => `us-east-1${letter}`);

// The oracle's arithmetic is its own, so that it shares no mistake with the planner's.
const size = (prefix) => 2 ** (32 - prefix);
const format = (start, prefix) => `${[24, 16, 8, 0].map((shift) => (start >>> shift) & 255).join('.')}/${prefix}`;
function span(cidr) {
  const [address, prefix] = cidr.split('/');
  const start = address.split('.').reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return { start, end: start + size(prefix), prefix: Number(prefix) };
}
const overlap = (a, b) => a.start < b.end && b.start < a.end;

function tryPlan(props) {
  try {
    return NetworkLayout.plan(props);
  } catch (error) {
    if (error instanceof NetworkError && ['does-not-fit', 'overlap', 'capacity'].includes(error.id)) return undefined;
    throw error;
  }
}

function anyProps(cloud, largest, smallest, { maxTiers = 6, maxZones = 8 } = {}) {
  const floor = cloud === 'aws' ? 28 : 29;
  return fc
    .tuple(fc.integer({ min: largest, max: smallest }), fc.nat(), fc.constantFrom(0x0a000000, 0xf0000000))
    .chain(([prefix, seed, base]) => {
      const start = base + ((seed * size(prefix)) % size(8));
      const block = fc
        .tuple(fc.integer({ min: Math.min(prefix + 1, floor), max: floor }), fc.nat())
        .map(([bits, index]) => format(start + ((index * size(bits)) % size(prefix)), bits));
      const sizing = fc.oneof(
        fc.constant({}),
        fc.record({ prefixLength: fc.integer({ min: Math.min(prefix + 1, floor), max: floor }) }),
        fc.record({ minHosts: fc.integer({ min: 1, max: Math.ceil(size(prefix) / 8) }) }),
        fc.record({ weight: fc.double({ min: 0.01, max: 100, noNaN: true }) }),
        block.map((cidr) => ({ cidrs: { [cloud === 'aws' ? ZONES[0] : 'us-east4']: cidr } })),
      );
      const type = fc.constantFrom(
        'private',
        'public',
        'utility',
        'isolated',
        'pods',
        ...(cloud === 'gce' ? ['services'] : []),
      );
      return fc
        .record({
          tiers: fc.array(fc.tuple(type, sizing), { minLength: 1, maxLength: maxTiers }).map((tiers) =>
            tiers.map(([kind, fields], index) => ({
              name: `t${index}`,
              type: index === 0 ? 'private' : kind,
              ...fields,
            })),
          ),
          reserved: fc.array(block, { maxLength: 3 }),
          count: fc.integer({ min: 1, max: maxZones }),
        })
        .map(({ count, ...props }): any => ({
          cloud,
          cidr: format(start, prefix),
          ...props,
          ...(cloud === 'aws' ? { zones: ZONES.slice(0, count) } : { region: 'us-east4' }),
        }));
    });
}

const wide = fc.oneof(anyProps('aws', 16, 27), anyProps('gce', 9, 27));
const placed = (layout) => Object.fromEntries(layout.subnets.map(({ name, cidr }) => [name, cidr]));

/** Runs a property on the inputs that have a layout, and fails if too few of them do. */
function forLayouts(arbitrary, check) {
  let planned = 0;
  fc.assert(
    fc.property(arbitrary, (props) => {
      const layout = tryPlan(props);
      if (layout && check(props, layout) !== false) planned++;
    }),
    OPTIONS,
  );
  expect(planned).toBeGreaterThan(OPTIONS.numRuns / 10);
}

test('subnets, held and free ranges are aligned, and tile the range exactly', () => {
  forLayouts(wide, (props, layout) => {
    const blocks = [...layout.subnets.map(({ cidr }) => cidr), ...layout.held.map(({ cidr }) => cidr), ...layout.free]
      .map(span)
      .sort((a, b) => a.start - b.start);
    const range = span(props.cidr);
    expect(blocks.filter(({ start, prefix }) => start % size(prefix) !== 0)).toEqual([]);
    expect([...blocks.map(({ start }) => start), range.end]).toEqual([range.start, ...blocks.map(({ end }) => end)]);
  });
});

test('every subnet is there, as its tier asks and its cloud allows, and off the reserved ranges', () => {
  forLayouts(wide, (props, layout) => {
    expect(layout.subnets).toHaveLength(props.tiers.length * (props.zones?.length ?? 1));
    for (const subnet of layout.subnets) {
      const tier = props.tiers.find(({ name }) => name === subnet.tier);
      const block = span(subnet.cidr);
      expect(block.prefix).toBe(tier.prefixLength ?? block.prefix);
      expect(subnet.cidr).toBe(tier.cidrs?.[subnet.zone ?? props.region] ?? subnet.cidr);
      expect(subnet.usableAddresses).toBeGreaterThanOrEqual(tier.minHosts ?? 1);
      expect(block.prefix).toBeLessThanOrEqual(props.cloud === 'aws' ? 28 : 29);
      expect(props.reserved.filter((cidr) => overlap(span(cidr), block))).toEqual([]);
    }
  });
});

test('the order of tiers moves nothing', () => {
  forLayouts(wide, (props, layout) => {
    expect(placed(NetworkLayout.plan({ ...props, tiers: props.tiers.toReversed() }))).toEqual(placed(layout));
  });
});

test('as many zones as the layout says can be appended, and nothing moves', () => {
  const extras = fc.record({
    more: fc.option(fc.nat(4)),
    nodes: fc.option(fc.integer({ min: 1, max: 60 }), { freq: 2 }),
  });
  const growing = fc
    .tuple(anyProps('aws', 16, 24, { maxZones: 3, maxTiers: 4 }), extras)
    .map(([props, { more, nodes }]) => ({
      ...props,
      maxZones: more === null ? undefined : props.zones.length + more,
      capacity: { nodes: nodes ?? undefined },
    }));
  forLayouts(growing, (props, layout) => {
    for (let added = 1; added <= layout.spareZones; added++) {
      const grown = NetworkLayout.plan({ ...props, zones: ZONES.slice(0, props.zones.length + added) });
      expect(placed(grown)).toMatchObject(placed(layout));
      expect(grown.spareZones).toBe(layout.spareZones - added);
    }
    return layout.spareZones > 0;
  });
});

test('a layout planned again from itself is the same', () => {
  forLayouts(wide, (props, layout) => {
    expect(NetworkLayout.plan({ ...props, previous: JSON.parse(JSON.stringify(layout)) }).subnets).toEqual(
      layout.subnets,
    );
  });
});

/** Tries every position for every block, in the order given. */
function bruteForce(range, prefixes, used) {
  const dead = new Set();
  const search = (index, taken) => {
    if (index === prefixes.length) return true;
    const state = `${index} ${taken.map(({ start, end }) => `${start}-${end}`).sort()}`;
    if (dead.has(state)) return false;
    dead.add(state);
    for (let start = range.start; start + size(prefixes[index]) <= range.end; start += size(prefixes[index])) {
      const block = { start, end: start + size(prefixes[index]) };
      if (!taken.some((other) => overlap(other, block)) && search(index + 1, [...taken, block])) return true;
    }
    return false;
  };
  return search(0, used);
}

test('a layout is refused only if brute force finds none', () => {
  const verdicts = { true: 0, false: 0 };
  const small = fc.oneof(
    anyProps('aws', 25, 27, { maxTiers: 3, maxZones: 3 }),
    anyProps('gce', 26, 28, { maxTiers: 5 }),
  );
  fc.assert(
    fc.property(small, (props) => {
      const pins = props.tiers.flatMap(({ cidrs = {} }) => Object.values(cidrs).map(span));
      const used = [...pins, ...props.reserved.map(span)];
      const prefixes = props.tiers.flatMap((tier) => {
        const kept = props.cloud === 'aws' ? 5 : ['pods', 'services'].includes(tier.type) ? 0 : 4;
        let prefix = tier.prefixLength ?? (props.cloud === 'aws' ? 28 : 29);
        while (size(prefix) - kept < (tier.minHosts ?? 0)) prefix--;
        return new Array((props.zones?.length ?? 1) - (tier.cidrs ? 1 : 0)).fill(prefix);
      });
      const exists =
        pins.every((pin) => used.every((other) => other === pin || !overlap(pin, other))) &&
        bruteForce(span(props.cidr), prefixes, used);
      verdicts[`${exists}`]++;
      expect(tryPlan(props) !== undefined).toBe(exists);
    }),
    OPTIONS,
  );
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(200);
});

test('default private subnets are as large as brute force can make them', () => {
  forLayouts(
    anyProps('aws', 24, 26, { maxZones: 3 }).map((props) => ({
      ...props,
      tiers: undefined,
      maxZones: props.zones.length,
    })),
    (props, layout) => {
      const larger = props.zones.map(() => span(layout.subnets[0].cidr).prefix - 1);
      expect(bruteForce(span(props.cidr), [...larger, ...props.zones.map(() => 28)], props.reserved.map(span))).toBe(
        false,
      );
    },
  );
});

test('the range that a refusal names fits, and the next smaller one does not', () => {
  let named = 0;
  fc.assert(
    fc.property(wide, (props) => {
      let wider;
      try {
        NetworkLayout.plan(props);
      } catch (error: any) {
        wider = /smallest range that fits: use ([\d./]+)/.exec(error.message)?.[1];
      }
      if (!wider) return;
      named++;
      const prefix = span(wider).prefix + 1;
      const { start } = span(props.cidr);
      expect(tryPlan({ ...props, cidr: wider })).toBeDefined();
      expect(tryPlan({ ...props, cidr: format(start - (start % size(prefix)), prefix) })).toBeUndefined();
    }),
    OPTIONS,
  );
  expect(named).toBeGreaterThan(100);
});
