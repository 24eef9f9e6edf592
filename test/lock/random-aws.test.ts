// On AWS, a synth stops for what @aws-cdk/cloudformation-diff says is deleted or replaced, and claims no more than that.
import { destroyedBetween } from './support/cloudformation-diff';
import { synthOnAws } from './support/programs';
import { checkRandomEdits, testEachProp } from './support/properties';

const engine = {
  cloud: 'aws',
  synth: synthOnAws,
  destroyed: (before, after) => destroyedBetween(before.templates, after.templates),
  resourcesOf: ({ templates }) => Object.values<any>(templates).map(({ Resources }) => Resources),
};

test('a random edit stops for all that it destroys, stops in CI too, and until it is accepted can be undone', () => {
  checkRandomEdits(engine, 15);
}, 3_600_000);

testEachProp(engine);
