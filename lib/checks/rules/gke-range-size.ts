import { addressesIn, prefixFor } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { aliasAddresses } from '../../layout/capacity';
import { prefixForHosts, usableAddresses } from '../../layout/clouds';
import { type GkeCluster, type GkePool, isComplete, known } from '../inventory';
import { error, type Rule, unchecked, type Verdict, warn } from '../rule';

const [LARGEST_FOR_SERVICES, SMALLEST_FOR_SERVICES] = [16, 28];

export const GKE_RANGE_SIZE: Rule = {
  id: 'gke-range-size',
  *check({ gkeClusters }) {
    for (const cluster of gkeClusters) {
      const { pods, services, subnet } = cluster;
      const pools = known(cluster.pools);
      if (services?.prefix && services.prefix > SMALLEST_FOR_SERVICES) {
        yield error(
          cluster,
          `has its Services in ${services.label}, with room for ${addressesIn(services.prefix)} addresses`,
          `GKE takes a /${SMALLEST_FOR_SERVICES} to a /${LARGEST_FOR_SERVICES}, so use one of those`,
        );
      }
      for (const sharing of groupBy(pools, (pool) => pool.pods?.key ?? pool.pods).values()) {
        const [{ pods: range }] = sharing;
        if (!range?.prefix) continue;
        yield* shortfall(cluster, {
          has: `has its pods in ${range.label}`,
          pools: sharing,
          perNode: ({ podsPerNode }) => aliasAddresses(podsPerNode),
          room: addressesIn(range.prefix),
          fix: (addresses) => `use a /${prefixFor(addresses)}, or allow fewer pods on a node`,
        });
      }
      if (subnet?.cidr) {
        yield* shortfall(cluster, {
          has: `has its nodes in ${subnet.at.resource} (${subnet.cidr})`,
          pools,
          perNode: () => 1,
          room: usableAddresses('gce', 'private', subnet.cidr.prefix),
          fix: (addresses) => `use a /${prefixForHosts('gce', 'private', addresses)}`,
        });
      }
      if (
        !subnet?.cidr ||
        !isComplete(cluster.pools) ||
        known([pods, services, ...pools.map((pool) => pool.pods)]).some(({ prefix }) => !prefix)
      )
        yield unchecked(cluster);
    }
  },
};

interface Demand {
  readonly has: string;
  readonly pools: readonly GkePool[];
  readonly room: number;
  perNode(pool: GkePool): number;
  fix(addresses: number): string;
}

/** GKE fails to make nodes that do not fit. Those that an autoscaler may add are only a warning. */
function shortfall(cluster: GkeCluster, { has, pools, room, perNode, fix }: Demand): Verdict[] {
  const sum = (amount: (pool: GkePool) => number): number => pools.reduce((total, pool) => total + amount(pool), 0);
  const [first, most] = [sum((pool) => pool.first * perNode(pool)), sum((pool) => pool.most * perNode(pool))];
  if (most <= room) return [];
  const report = first > room && !cluster.deployed ? error : warn;
  const nodes = `${first === most ? 'its' : 'the'} ${sum((pool) => pool.most)} nodes${first === most ? '' : ' that it can grow to'}`;
  return [report(cluster, `${has}, with room for ${room} addresses, and ${nodes} take ${most}`, fix(most))];
}
