// Compares a network's ranges with all that it reaches: its routes, its peers, and the networks on its transit gateways.
import { Cidr } from '../../core/cidr';
import { groupBy } from '../../core/collections';
import { type Finding, warning } from '../../core/findings';
import { isToken, listOf } from '../../core/input';
import { entryKey, type LockEntry } from '../../lock/entry';
import { entryName } from '../../lock/entries';
import { rangesOf } from '../../lock/estate';
import { splitRanges } from '../../model/aws/connections';
import type { NetworkModel } from '../../model/aws/network';
import { defaultServiceRange } from '../../model/aws/service-range';
import {
  clusterRangesOf,
  firstOverlap,
  hiddenRanges,
  type NamedRanges,
  rangesOfPeers,
  reservedRanges,
} from '../../model/connections';
import { kindOf } from '../../model/resources';
import { appState } from '../app-state';
import type { LockSession } from '../lock-session';
import type { AwsNetwork } from './network';

/** A network on a transit gateway, with the ranges that the gateway routes to it. */
interface Attached extends NamedRanges {
  readonly key: string;
  readonly gateway: string;
  readonly blocks: readonly Cidr[];
}

const attachedInApp = appState('transit-gateways', (): Attached[] => []);
const attachedInLocks = appState('locked-transit-gateways', () => new Map<LockSession, Map<string, Attached[]>>());

/** Call it when the network is made. The function that it returns is for when the app is complete. */
export function watchConnections(network: AwsNetwork): () => Finding[] {
  const { scope, entry, props } = network;
  const { routed, pods } = splitRanges(network.model.vpc.ranges, network.model);
  const gateways = gatewaysOf(network.model);
  const self = { key: entryKey(entry.identity), name: entryName(entry.identity), ...withBlocks(routed) };
  attachedInApp(scope).push(...gateways.map((gateway) => ({ ...self, gateway })));

  return () => {
    const { vpc, peers = [], pending } = network.model;
    if (pending) return [];
    const neighbours = gateways
      .flatMap((gateway) => neighboursOn(gateway, network))
      .filter(({ key }) => key !== self.key);
    const reserved = reservedRanges(props.reserved);
    const networks = [
      ...rangesOfPeers(peers),
      ...neighbours.map(({ name, ranges }) => ({ name: `the range of ${name} on the transit gateway`, ranges })),
    ];
    const routes = {
      name: 'a destination in routes',
      ranges: props.routes?.map(({ destination }) => destination).filter((range) => Cidr.tryParse(range)) ?? [],
    };
    // In someone else's VPC, `reserved` marks what others use of it.
    const own = vpc.live ? [] : [{ name: "the VPC's range", ranges: vpc.ranges }];
    // A destination as wide as the pool leads to the pool's other networks. A narrower one leads to a network that the pool does not know.
    const isInPool = (range: string): boolean =>
      props.pool !== undefined && Cidr.parse(range).prefix > Cidr.parse(props.pool.cidr).prefix;
    const assumed = { name: "with no serviceCidr, EKS's Service range", ranges: [defaultServiceRange(vpc.ranges)] };
    return [
      ...overlapsOnGateways(self, neighbours),
      ...hiddenRanges(own, [reserved]),
      ...hiddenRanges(own, [
        { name: 'a destination in routes that pool.reserved lacks', ranges: routes.ranges.filter(isInPool) },
      ]),
      ...hiddenRanges([{ name: 'the pod range', ranges: pods }], networks),
      ...hiddenRanges(clusterRangesOf(props), [
        { name: 'a range of the VPC', ranges: vpc.ranges },
        reserved,
        routes,
        ...networks,
      ]),
      ...hiddenRanges(props.serviceCidr === undefined ? [assumed] : [], [routes, ...rangesOfPeers(peers)]),
    ];
  };
}

function withBlocks(ranges: readonly string[]): Pick<Attached, 'ranges' | 'blocks'> {
  return { ranges, blocks: ranges.map((range) => Cidr.parse(range)) };
}

function gatewaysOf({ resources }: NetworkModel): string[] {
  return Object.values(resources).flatMap((each) =>
    each.kind === 'transit-gateway-attachment' ? each.transitGatewayId : [],
  );
}

/** A network of this app is taken as it is now, and any other as the lock has it. A token means one gateway only within its app. */
function neighboursOn(gateway: string, { scope, entry: { lock } }: AwsNetwork): Attached[] {
  const inApp = attachedInApp(scope).filter((each) => each.gateway === gateway);
  if (!lock || isToken(gateway)) return inApp;
  const locks = attachedInLocks(scope);
  if (!locks.has(lock))
    locks.set(
      lock,
      groupBy(lock.entriesOfOthers().flatMap(attachmentsIn), (each) => each.gateway),
    );
  return inApp.concat(locks.get(lock)!.get(gateway) ?? []);
}

function attachmentsIn(entry: LockEntry): Attached[] {
  return Object.entries(entry.outline ?? {})
    .filter(([key]) => kindOf(key) === 'transit-gateway-attachment')
    .map(([, { fields }]) => ({
      key: entryKey(entry),
      name: entryName(entry),
      gateway: String(fields.transitGatewayId),
      ...withBlocks(splitRanges(rangesOf(entry), entry).routed),
    }));
}

function overlapsOnGateways(self: Pick<Attached, 'ranges' | 'blocks'>, neighbours: readonly Attached[]): Finding[] {
  const clashing = neighbours.filter(({ blocks }) =>
    blocks.some((block) => self.blocks.some((own) => own.overlaps(block))),
  );
  return [...groupBy(clashing, ({ gateway }) => gateway)].map(([gateway, others]) =>
    warning(
      'connected-overlap',
      `${firstOverlap(self.ranges, others[0].ranges)![0]} overlaps ${listOf(others.map(({ name, ranges }) => `${name} (${ranges.join(', ')})`))} on ` +
        `${isToken(gateway) ? 'the same transit gateway' : `transit gateway ${gateway}`}, which can route it to only one of them`,
      'give each a range of its own, as a pool does',
    ),
  );
}
