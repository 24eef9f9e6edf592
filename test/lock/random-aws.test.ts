import { cloudFormation } from './support/oracle';
import { synthOnAws } from './support/programs';
import { checkRandomEdits } from './support/properties';

test('on AWS, every edit that is not refused deploys, stops if and only if it does harm, and until then can be undone', () => {
  checkRandomEdits({
    cloud: 'aws',
    synth: synthOnAws,
    judge: (before, after) => cloudFormation(before.templates, after.templates),
    resourcesOf: ({ templates }) => Object.values<any>(templates).map(({ Resources }) => Resources),
    runs: 25,
  });
}, 3_600_000);
