import { distinct, groupBy, memoized } from '../../core/collections';
import { listOf } from '../../core/input';
import { routesIn } from '../../reach/aws-tables';
import { samplesOf } from '../../reach/destination';
import { Peerings } from '../../reach/gce';
import type { NetworkPath, SubnetReach } from '../../reach/reach';
import { findSubnets } from '../../resources/consumers';
import { nameOf, type Resource } from '../../resources/resource';
import { GCE_NETWORK, GCE_PEERING, isA, NAT_GATEWAY, PEERING, ROUTE, ROUTE_TABLE, VPC } from '../../resources/types';
import type { Written } from '../inventory';
import { type Rule, type Verdict, warn } from '../rule';

export const DEAD_ROUTE: Rule = {
  id: 'dead-route',
  *check({ stacks }) {
    for (const stack of stacks) {
      yield* obstructed(stack);
      if (!stack.resources.mayHaveMore) yield* oneWayPeerings(stack);
    }
  },
};

function* obstructed({ resources, awsSubnets }: Written): Iterable<Verdict> {
  const closed = new Set(awsSubnets.flatMap(({ isPublic, subnet }) => (isPublic ? [] : subnet)));
  const isInClosedSubnet = (nat: Resource): boolean => closed.has(findSubnets(nat, resources)[0]!);
  const byProfile = memoized<string, NetworkPath[]>();
  const pathsOf = ({ profile, destinations, path }: SubnetReach): NetworkPath[] =>
    byProfile(profile, () =>
      samplesOf(destinations)
        .map(path)
        .filter(({ end, obstacle }) => end === 'nowhere' && obstacle),
    );
  const blocked = awsSubnets
    .flatMap((subnet) => pathsOf(subnet).map((path) => ({ subnet, path })))

    // A NAT gateway with no way out has a rule of its own.
    .filter(({ path }) => !path.through.some((each) => isA(each, NAT_GATEWAY) && isInClosedSubnet(each)));
  for (const [route, some] of groupBy(blocked, ({ path }) =>
    path.through.find((each) => isA(each, ROUTE, ROUTE_TABLE)),
  )) {
    const [names, reasons] = [some.map(({ subnet }) => subnet.name), some.map(({ path }) => path.obstacle)].map(
      distinct,
    );
    const fix = 'give the attachment a subnet in each zone that routes to it, and use only gateways of this VPC';
    if (route) yield warn(route, `takes the traffic of ${listOf(names)} nowhere, since ${listOf(reasons)}`, fix);
  }
}

function* oneWayPeerings({ resources }: Written): Iterable<Verdict> {
  const peerings = new Peerings(resources);
  for (const peering of resources.ofType(...GCE_PEERING)) {
    const peer = resources.find(peering.props.get('peer_network'), peering, ...GCE_NETWORK);
    const own = resources.find(peering.props.get('network'), peering, ...GCE_NETWORK);
    if (peer && own && !peer.deployed && !peerings.from([peer.address, own.address]))
      yield warn(
        peering,
        `stays inactive, since ${nameOf(peer)} has no peering with ${nameOf(own)}`,
        'add that one too',
      );
  }

  const routes = resources.ofType(...ROUTE, ...ROUTE_TABLE).flatMap(routesIn);
  const byPeering = groupBy(routes, ({ props, resource }) => {
    const id = props.get('vpc_peering_connection_id');
    return id.absent ? 'none' : resources.find(id, resource, ...PEERING);
  });
  for (const peering of byPeering.has(undefined) ? [] : resources.ofType(...PEERING)) {
    const sides = ['vpc_id', 'peer_vpc_id'].map((key) => resources.find(peering.props.get(key), peering, ...VPC));
    const routed = (byPeering.get(peering) ?? []).map(({ props, resource }) => {
      const table = isA(resource, ROUTE)
        ? resources.find(props.get('route_table_id'), resource, ...ROUTE_TABLE)
        : resource;
      return table && resources.find(table.props.get('vpc_id'), table, ...VPC);
    });
    const silent = sides.filter((vpc) => !routed.includes(vpc));
    if (![...sides, ...routed].includes(undefined) && silent.length === 1)
      yield warn(
        peering,
        `has no route from ${nameOf(silent[0]!)}, so replies never come back`,
        'add routes on that side too',
      );
  }
}
