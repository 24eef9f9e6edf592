import { listOf, quote } from '../../core/input';
import { rangesOf } from '../../reach/gce-ranges';
import { findSubnets, rangeNamesOf } from '../../resources/consumers';
import { nameOf } from '../../resources/resource';
import { GKE_CLUSTER, GKE_NODE_POOL } from '../../resources/types';
import { error, type Rule, unchecked } from '../rule';

export const GKE_MISSING_RANGE: Rule = {
  id: 'gke-missing-range',
  *check({ stacks }) {
    for (const { resources } of stacks) {
      for (const user of resources.ofType(...GKE_CLUSTER, ...GKE_NODE_POOL)) {
        // A deployed cluster reports the ranges that GKE has made for it, which a subnet's configuration need not list.
        const wanted = user.deployed ? [] : rangeNamesOf(user);
        const [subnet] = findSubnets(user, resources);
        const names = subnet
          ? rangesOf(subnet).flatMap(({ secondary }) => (secondary ? [secondary.name] : []))
          : [undefined];
        const missing = wanted.filter((name) => !names.includes(name));
        if (missing.length === 0) continue;
        yield names.includes(undefined)
          ? unchecked(user)
          : error(
              user,
              `names the secondary range ${listOf(missing.map(quote))}, which ${nameOf(subnet!)} does not have`,
              names.length > 0 ? `add it there, or use one of ${listOf(names.map(quote))}` : 'add it there',
            );
      }
    }
  },
};
