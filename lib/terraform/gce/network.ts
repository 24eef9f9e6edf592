// What can be added to a network on GCE, under cdktf or in a module.
import type { Waivers } from '../../core/findings';
import { NetworkLayout } from '../../layout/network-layout';
import type { Plan } from '../../layout/planner';
import { checkBackends } from '../../model/gce/backend';
import { type LoadBalancerModel, planLoadBalancer } from '../../model/gce/load-balancer';
import type { GceLoadBalancerOptions } from '../../model/gce/load-balancer-options';
import { type GcePart, withPart } from '../../model/gce/network';
import { layoutToLock } from '../../model/gce/subnet-layout';
import { planUtilitySubnets, type UtilityOptions } from '../../model/gce/utility-subnets';
import type { ChoiceRecord } from '../../model/choices';
import { kindOf, refTo } from '../../model/resources';
import { locate } from '../../synth/framework';
import { guard } from '../../synth/guard';
import type { UtilityLockOptions } from '../../synth/lock-options';
import { currentLayout, openUtilityEntry, report, setUtilityScope, wholeHistory } from '../../synth/network';
import type { OpenEntry } from '../../synth/open-entry';
import type { Scope } from '../../synth/scope';
import { takeOver } from '../adopted';
import { attributeOf, emitBlocks } from '../emit';
import { CONNECTION_BLOCKS } from './connection-blocks';
import { fleetAround, type GceNetwork, proxyOwnerIn, proxySubnetOf, withAllPeers } from './fleet';
import { LOAD_BALANCER_BLOCKS } from './load-balancer-blocks';
import { NETWORK_BLOCKS } from './network-blocks';
import { takeNames } from './unique-names';

export type { GceNetwork };

const BLOCKS = { ...NETWORK_BLOCKS, ...CONNECTION_BLOCKS, ...LOAD_BALANCER_BLOCKS };

export function emitPart(network: GceNetwork, scope: Scope, part: GcePart): void {
  takeNames(network, scope, part);
  const { framework, emitted, utilityScope, entry } = network;
  const adopted = scope === network.scope ? entry.history.adopted : undefined;
  emitBlocks(BLOCKS, part, { framework, scope, emitted, utilityScope, adopted });
  if (adopted) takeOver(framework, entry, part, emitted);
}

/** Adds the part of a later construct, and emits it there. */
export function addPart(network: GceNetwork, scope: Scope, part: GcePart, waivers?: Waivers): void {
  report(network, scope, part.findings, waivers);
  network.partScopes.add(scope);
  network.model = withPart(network.model, part);
  emitPart(network, scope, part);
}

/** Plans and emits the `UtilitySubnets` at `scope`, and returns the layout that its subnets are in. */
export function addUtilitySubnets(
  network: GceNetwork,
  scope: Scope,
  props: UtilityOptions & UtilityLockOptions,
): NetworkLayout {
  setUtilityScope(network, scope, 'the utility and proxy tiers');
  // A network with a utility tier has planned these subnets itself, and emits them in this construct.
  if (network.model.utility) return currentLayout(network);

  const entry = openUtilityEntry(network, scope, props);
  const inputs = { networkPath: network.scope.node.path, reserved: network.props.reserved, history: entry.history };
  const { part, layout, choices } = planUtilitySubnets(network.model, props, inputs);
  guardSubnets(network, entry, layout, () => choices, props.waivers);
  addPart(network, scope, part, props.waivers);
  return NetworkLayout.of(layout, { ...network.props.waivers, ...props.waivers });
}

export function addLoadBalancer(network: GceNetwork, scope: Scope, props: GceLoadBalancerOptions): LoadBalancerModel {
  checkBackends(props.backends, network.model.settings.region);
  if (props.kind === 'proxy') borrowProxySubnet(network);
  const balancer = planLoadBalancer(withAllPeers(network), props, {
    path: scope.node.path,
    pathInStack: locate(network.framework, scope).path,
    networkPath: network.scope.node.path,
    history: wholeHistory(network),
  });
  addPart(network, scope, balancer, props.waivers);
  return balancer;
}

/** Has the cluster that holds the room for the region's proxy-only subnet make it, so that our load balancer can wait for it. */
function borrowProxySubnet(network: GceNetwork): void {
  const { sharedNetwork, settings } = network.model;
  const owner = sharedNetwork?.proxySubnet && proxyOwnerIn(fleetAround(network), settings.region);
  if (!owner) return;
  const { ref } = refTo('subnetwork', proxySubnetOf(owner)!.name);
  if (!owner.emitted.find(ref)) {
    const { subnet, resource } = owner.model.utility!.spareProxySubnet!;
    addPart(owner, owner.utilityScope!, {
      resources: { [ref]: resource },
      subnets: [subnet],
      firewallRules: [],
      choices: {},
      findings: [],
    });
  }
  network.emitted.set(ref, owner.emitted.find(ref)!);
}

/** Has the lock keep the subnets of the network, or of its standalone utility subnets. A looked-up network has no `layout`. */
export function guardSubnets(
  network: GceNetwork,
  entry: OpenEntry,
  layout: Plan | undefined,
  choices: () => ChoiceRecord,
  waivers?: Waivers,
): void {
  guard(network, {
    entry,
    layout,
    waivers,
    losses: entry === network.entry ? network.model.losses : undefined,
    plan: () => ({
      ...(layout ? { ...layout, ...layoutToLock(layout, network.model, entry.history) } : { subnets: [], retired: [] }),
      choices: choices(),
    }),
  });
}

/** What other resources ask of the network's further ranges and addresses. */
export function rangeAttributes({ model: { layout, resources }, emitted }: GceNetwork): {
  secondaryRanges: Record<string, string>;
  controlPlaneCidr?: string;
  natAddresses: string[];
  privateServicesPeering?: string;
} {
  const attributes = (kind: string, name: string): string[] =>
    Object.keys(resources).flatMap((ref) => (kindOf(ref) === kind ? attributeOf(emitted, { ref }, name) : []));
  return {
    secondaryRanges: Object.fromEntries(
      layout.subnets.flatMap(({ name, cidr, parent }) => (parent ? [[name, cidr!]] : [])),
    ),
    controlPlaneCidr: layout.subnets.find(({ type }) => type === 'control-plane')?.cidr,
    natAddresses: attributes('nat-address', 'address'),
    privateServicesPeering: attributes('services-connection', 'peering').at(0),
  };
}
