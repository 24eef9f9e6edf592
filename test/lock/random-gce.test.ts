// What an edit destroys on GCE is checked against real plans, in test/e2e/plans.e2e.ts.
import { synthOnGce } from './support/programs';
import { checkRandomEdits, testEachProp } from './support/properties';

const engine = {
  cloud: 'gce',
  synth: synthOnGce,
  // This flag is no property of a subnet. It stays after an undo, to remove a range that may have been applied.
  resourcesOf: ({ config }) =>
    JSON.parse(
      JSON.stringify(config.resource, (key, value) => (key === 'send_secondary_ip_range_if_empty' ? undefined : value)),
    ),
};

test('a random edit that stops does so in CI too, and until it is accepted can be undone', () => {
  checkRandomEdits(engine, 30);
}, 3_600_000);

testEachProp(engine);
