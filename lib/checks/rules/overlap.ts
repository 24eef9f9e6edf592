import { overlapping } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { AUTO_MODE_RANGE } from '../../model/gce/live';
import { isReadable, type Range } from '../inventory';
import { error, hasRange, type Rule, unchecked } from '../rule';

const isSubnet = (kind: Range['kind']): boolean => kind === 'subnet' || kind === 'proxy';

export const OVERLAP: Rule = {
  id: 'overlap',
  *check({ ranges }) {
    const inNetworks = ranges.filter(({ kind }) => kind !== 'cluster');
    // A range in a network that nothing identifies may have neighbours among the other ranges.
    const isPlaced = ({ network }: Range): boolean => !network.unidentified || inNetworks.length === 1;
    yield* inNetworks.filter((range) => range.text === undefined || !isPlaced(range)).map(unchecked);

    const readable = inNetworks.filter(isReadable);
    for (const [network, own] of groupBy(readable, (range) => range.network)) {
      const subnets = own.filter(({ kind }) => kind !== 'block');
      const scope = network.cloud === 'gce' ? ', as ranges must be in a network, across regions' : '';
      for (const [outer, inner] of [subnets, own.filter(({ kind }) => kind === 'block')].flatMap(overlapping)) {
        yield error(
          inner,
          `${hasRange(inner)}, which overlaps the ${outer.label ?? 'range'} ${outer.text} of ${outer.at.resource}`,
          `make them disjoint${scope}`,
        );
      }
      // A deployed subnet in that range is one of the automatic ones, imported.
      if (!network.mode?.startsWith('auto') || network.deployed) continue;
      for (const range of subnets.filter(({ kind, cidr }) => isSubnet(kind) && cidr.overlaps(AUTO_MODE_RANGE))) {
        yield error(
          range,
          `${hasRange(range)}, which overlaps ${AUTO_MODE_RANGE}, kept by an auto-mode network for its own subnets`,
          'move it, or set auto_create_subnetworks = false',
        );
      }
    }
  },
};
