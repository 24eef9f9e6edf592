import { terraform } from './support/oracle';
import { synthOnGce } from './support/programs';
import { checkRandomEdits } from './support/properties';

test('on GCE, every edit that is not refused applies, stops if and only if it does harm, and until then can be undone', () => {
  checkRandomEdits({
    cloud: 'gce',
    synth: synthOnGce,
    judge: (before, after) => terraform(before.config, after.config),
    // This flag is no property of a subnet. It stays after an undo, to remove a range that may have been applied.
    resourcesOf: ({ config }) =>
      JSON.parse(
        JSON.stringify(config.resource, (key, value) =>
          key === 'send_secondary_ip_range_if_empty' ? undefined : value,
        ),
      ),
    runs: 60,
  });
}, 3_600_000);
