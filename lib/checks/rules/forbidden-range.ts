import { cannotAssociate, forbidden } from '../../layout/range-faults';
import { rangeRule } from '../rule';

export const FORBIDDEN_RANGE = rangeRule('forbidden-range', ({ network: { cloud, blocks }, cidr, kind }) => {
  const [primary] = blocks;
  const isSecondary = kind === 'block' && primary && !primary.equals(cidr);
  return forbidden(cloud, cidr) ?? (isSecondary ? cannotAssociate(cidr, [primary]) : undefined);
});
