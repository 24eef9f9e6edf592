// Random pairs of prop sets. Set CONVERGE_RUNS and EDIT_SEED to search further.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { ROOT } from './run';

/** Each entry of a group is some props that go together. A prop set has at most one entry of each group. */
export function randomPairs(network, balancer, runs) {
  const someOf = (groups) =>
    fc
      .tuple(...groups.map((group) => fc.option(fc.constantFrom(...group), { freq: 2 })))
      .map((parts) => Object.assign({}, ...parts));
  const propSet = fc.tuple(someOf(network), someOf(balancer));
  const search = { seed: Number(process.env.EDIT_SEED ?? 13), numRuns: Number(process.env.CONVERGE_RUNS ?? runs) };
  return fc.sample(fc.tuple(propSet, propSet), search);
}

/** `reasons` says why some props are in no group. */
export function testEachPropIsGenerated(form, groups, reasons) {
  test('each prop of a new network is in a generator, or has a reason not to be', () => {
    const { definitions } = JSON.parse(readFileSync(join(ROOT, 'network.schema.json'), 'utf8'));
    const { loadBalancers, ...network } = definitions[form].properties;
    const generated = Object.keys(Object.assign({}, ...groups.flat()));
    const all = new Set(Object.keys({ ...network, ...loadBalancers.additionalProperties.properties }));
    expect([...all].filter((name) => !generated.includes(name)).sort()).toEqual(
      Object.values(reasons).join(' ').split(' ').sort(),
    );
  });
}
