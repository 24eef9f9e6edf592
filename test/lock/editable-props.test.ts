// The random edits prove nothing about a prop that they never set.
import AWS_TERRAFORM from '../../lib/aws-terraform/shapes.json';
import AWS from '../../lib/aws/shapes.json';
import GCE from '../../lib/gce/shapes.json';
import SCHEMA from '../../network.schema.json';
import { NOT_EDITED, PROPS, STANDS_FOR } from './support/editable-props';

/** Each prop of a shape, as in "tiers.name". Lists and records add nothing to a path. */
function pathsInShape(shape, prefix = ''): string[] {
  const inner = [shape.items, shape.additionalProperties, ...(shape.anyOf ?? [])].filter(
    (each) => typeof each === 'object',
  );
  return [
    ...Object.entries(shape.properties ?? {}).flatMap(([name, each]) => [
      prefix + name,
      ...pathsInShape(each, `${prefix}${name}.`),
    ]),
    ...inner.flatMap((each) => pathsInShape(each, prefix)),
  ];
}

function pathsInValue(value, prefix = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => pathsInValue(each, prefix));
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, each]) => [prefix + name, ...pathsInValue(each, `${prefix}${name}.`)]);
}

test.each([
  ['aws', [AWS, AWS_TERRAFORM]],
  ['gce', [GCE]],
])('on %s, each prop is edited, or has a reason not to be', (cloud, shapes) => {
  const all = new Set([
    ...pathsInShape(SCHEMA.definitions[`${cloud}-new`]),
    ...shapes.flatMap((each) => [
      ...pathsInShape(each.new),
      ...pathsInShape(each.utility, 'utilitySubnets.'),
      ...pathsInShape(each.balancer, 'loadBalancers.'),
    ]),
  ]);
  const { network, tiers, tier, utility, peering, balancer } = PROPS[cloud];
  const edited = pathsInValue({
    ...network,
    // The keys of this mapping are IDs.
    transitGateways: network.transitGateways?.flatMap((each) => Object.values(each ?? {})),
    tiers: [tiers, tier],
    utilitySubnets: utility,
    peers: peering,
    loadBalancers: { ...balancer, [STANDS_FOR[cloud].host]: [] },
  });
  const excused = Object.values(NOT_EDITED[cloud]).join(' ').split(' ');
  const isPartOfExcused = (path) => excused.some((each) => path.startsWith(`${each}.`));
  expect([...all].filter((path) => !edited.includes(path) && !isPartOfExcused(path)).sort()).toEqual(excused.sort());
});
