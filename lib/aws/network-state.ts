import type { NetworkLayout } from '../layout/network-layout';
import type { Subnet } from '../layout/types';
import { type LoadBalancerSubnets, loadBalancerSubnets, type Scheme, spareSubnets } from '../model/aws/discovery';
import { chooseMultiZoneSubnets } from '../model/aws/multi-zone';
import { Choices } from '../model/choices';
import type { AddressClaim } from '../synth/address-claim';
import type { SubnetBuilder } from './build-subnets';
import type { ClusterVpc } from './cluster-vpc';
import type { ClusterNetworkProps } from './props';

/** What a network, its `UtilitySubnets` and its load balancers share. */
export interface NetworkState {
  readonly layout: NetworkLayout;
  readonly vpc: ClusterVpc;
  readonly props: Partial<ClusterNetworkProps>;
  /** The subnets are placeholders, until the CLI has answered a look-up. */
  readonly pending: boolean;
  readonly loadBalancers: Record<Scheme, readonly Subnet[]>;
  readonly multiZone: readonly Subnet[];
  /** Subnets of ours that want a way out and have none yet. */
  stranded: readonly Subnet[];
  /** Present if the network makes subnets of its own. */
  readonly own?: { readonly builder: SubnetBuilder; readonly tenancy: AddressClaim };
}

/** The state of a network whose subnets are not its to make. */
export function referringState(
  layout: NetworkLayout,
  vpc: ClusterVpc,
  props: NetworkState['props'],
  pending: boolean,
): NetworkState {
  const subnets = [...vpc.members.keys()];
  // Listing subnets in another order must not move a load balancer.
  const candidates = subnets
    .filter(({ cidr }) => pending || cidr !== undefined)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const choices = new Choices();
  const loadBalancers: LoadBalancerSubnets = loadBalancerSubnets(candidates, vpc.nodeZones, choices);
  const multiZone = chooseMultiZoneSubnets(
    candidates,
    vpc.nodeZones,
    pending ? undefined : props.controlPlaneZones,
    choices,
  );
  return { layout, vpc, props, pending, loadBalancers, multiZone, stranded: [] };
}

/** The control plane's idle zone comes first, since the lock keeps that one. */
export function spareFor(scheme: Scheme, { vpc, multiZone }: NetworkState): Subnet[] {
  return spareSubnets(scheme, [...multiZone, ...vpc.members.keys()], vpc.nodeZones);
}
