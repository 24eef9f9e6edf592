import { terraform } from './support/oracle';
import { synthOnGce } from './support/programs';
import { checkRandomEdits } from './support/properties';

test('on GCE, every edit that is not refused applies, says what it destroys until that is accepted, and can be undone', () => {
  checkRandomEdits({
    cloud: 'gce',
    synth: synthOnGce,
    judge: (before, after) => terraform(before.config, after.config),
    resourcesOf: ({ config }) => config.resource,
    runs: 60,
  });
}, 3_600_000);
