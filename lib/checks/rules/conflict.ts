import { groupBy } from '../../core/collections';
import { holdingsOf } from '../../judge/holdings';
import { nameOf } from '../../resources/resource';
import { error, type Rule } from '../rule';

/** Ranges and names have rules of their own. */
export const CONFLICT: Rule = {
  id: 'conflict',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      const held = resources.all
        .flatMap((holder) => holdingsOf(holder, resources).map((holding) => ({ ...holding, holder })))
        .filter(({ range, within }) => !range && !within.includes(undefined));
      for (const rivals of groupBy(held, ({ kind, within }) => [kind, ...within].join('\n')).values()) {
        const first = rivals.find(({ holder }) => holder.deployed) ?? rivals[0];
        for (const { holder, title } of rivals.filter((each) => each !== first && !each.holder.deployed)) {
          const other = holder === first.holder ? 'twice' : `as ${nameOf(first.holder)} does`;
          yield error(holder, `takes ${title}, ${other}, and the cloud refuses the second`, 'keep only one of the two');
        }
      }
    }
  },
};
