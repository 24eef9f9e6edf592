import { AUTO_MODE_RANGE } from '../../model/gce/live';
import { type Rule, unchecked, warn } from '../rule';

export const AUTO_MODE_NETWORK: Rule = {
  id: 'auto-mode-network',
  *check({ networks }) {
    for (const { cloud, at, mode } of networks) {
      if (cloud !== 'gce' || !at) continue;
      if (mode === undefined) yield unchecked({ at });
      if (mode !== 'auto-by-default') continue;
      yield warn(
        { at },
        `is in auto mode by default, so it gets a subnet of ${AUTO_MODE_RANGE} in every region`,
        'set ' +
          'auto_create_subnetworks = false before the first apply, or to true if you mean it: a later change replaces the network',
      );
    }
  },
};
