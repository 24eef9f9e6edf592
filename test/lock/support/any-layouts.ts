// Props for the planner, from a seed. The choices are few, so that tiers often compete for room and for a capacity.
import fc from 'fast-check';
import { ZONES } from '../../support/aws';

const sometimes = (arbitrary, freq = 2) => fc.option(arbitrary, { nil: undefined, freq });
const seldom = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const block = fc
  .tuple(fc.nat(3), fc.integer({ min: 22, max: 28 }))
  .map(([index, prefix]) => `10.0.${4 * index}.0/${prefix}`);

function anyTiers(cloud) {
  const onGce = ['services', 'proxy', 'private-services'];
  const types = [
    'private',
    'private',
    'public',
    'utility',
    'isolated',
    'pods',
    'pods',
    ...(cloud === 'gce' ? onGce : []),
  ];
  const size = fc.oneof(
    { weight: 4, arbitrary: fc.constant({}) },
    fc.record({ prefixLength: fc.integer({ min: 20, max: 28 }) }),
    fc.record({ minHosts: fc.integer({ min: 1, max: 600 }) }),
    fc.record({ weight: fc.constantFrom(0.25, 1, 4) }),
    block.map((cidr) => ({ cidrs: { [cloud === 'aws' ? ZONES[0] : 'us-east4']: cidr } })),
  );
  return fc
    .array(fc.tuple(fc.constantFrom(...types), size), { minLength: 1, maxLength: 5 })
    .map((tiers) =>
      tiers.map(([type, fields], index) => ({ name: `t${index}`, type: index === 0 ? 'private' : type, ...fields })),
    );
}

/** Two versions of one network's props. The second has another capacity, and may have other tiers and zones. */
export function anyEdit(cloud) {
  const capacity = sometimes(
    fc.record({
      nodes: fc.integer({ min: 1, max: 11 }).chain((bits) => fc.integer({ min: 2 ** (bits - 1), max: 2 ** bits })),
      podsPerNode: sometimes(fc.constantFrom(8, 30, 110)),
    }),
    5,
  );
  const version = fc.record({
    capacity,
    tierCount: fc.integer({ min: 1, max: 6 }),
    reserved: seldom(fc.array(block, { minLength: 1, maxLength: 2 })),
    ...(cloud === 'aws' && { zones: fc.subarray(ZONES, { minLength: 1 }) }),
  });
  const common = fc.record({
    cidr: fc.integer({ min: cloud === 'aws' ? 16 : 12, max: 22 }).map((prefix) => `10.0.0.0/${prefix}`),
    tiers: anyTiers(cloud),
    ipv6: fc.boolean(),
    secondaryCidrs: seldom(fc.constant(['100.64.0.0/18'])),
    podNetworking: seldom(fc.constantFrom('overlay', cloud === 'aws' ? 'vpc-cni-prefix' : 'alias')),
    ...(cloud === 'aws' ? { maxZones: seldom(fc.constantFrom(3, 4)) } : { region: fc.constant('us-east4') }),
  });
  return fc
    .tuple(common, version, version)
    .map(([props, ...versions]) =>
      versions.map(({ tierCount, ...own }): any => ({ ...props, ...own, tiers: props.tiers.slice(0, tierCount) })),
    );
}
