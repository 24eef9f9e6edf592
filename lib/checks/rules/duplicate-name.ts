import { groupBy } from '../../core/collections';
import { error, type Rule, unchecked, warn } from '../rule';

export const DUPLICATE_NAME: Rule = {
  id: 'duplicate-name',
  *check({ names }) {
    const isKnown = ({ name, scope }: (typeof names)[number]): boolean => name !== undefined && scope !== undefined;
    yield* names.filter((each) => !isKnown(each)).map(unchecked);
    for (const namesakes of groupBy(names.filter(isKnown), ({ scope, name }) => `${scope} ${name}`).values()) {
      const first = namesakes.find(({ deployed }) => deployed) ?? namesakes[0];
      for (const other of namesakes.filter((each) => each !== first && !each.deployed)) {
        // Of two stacks, only one may be meant to be deployed.
        const inOneStack = other.at.file === first.at.file;
        yield (inOneStack ? error : warn)(
          other,
          `is named "${other.name}", as ${first.at.resource}${inOneStack ? '' : ` of ${first.at.file}`} is in the same ` +
            'project and place, so GCE refuses the second with a 409',
          'rename one',
        );
      }
    }
  },
};
