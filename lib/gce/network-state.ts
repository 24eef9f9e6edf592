import type { ComputeSubnetwork } from '@cdktf/provider-google/lib/compute-subnetwork';
import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { secondaryRangesOf } from '../model/gce/change-rules';
import { type GcePart, type NetworkModel, type NetworkSubnet, withPart } from '../model/gce/network';
import type { ResourceBase } from '../model/resources';
import type { AddressClaim } from '../synth/address-claim';
import { appState } from '../synth/app-state';
import { Emitted } from '../synth/emitted';
import { type InheritedProps, NetworkParts } from '../synth/network-parts';
import { CDKTF } from './cdktf';
import { emitPart } from './emit';
import { type GceConstructs, selfLink } from './emit/context';

/** A subnet to put things in. */
export interface Subnetwork {
  /** Its name in GCE. */
  readonly name: string;
  /** Its primary range. */
  readonly cidr: string;
  /** For the `subnetwork` of other resources. If the subnet is new, this makes them wait for it. */
  readonly selfLink: string;
  /** Its Terraform resource. Absent if the subnet was looked up. */
  readonly resource?: ComputeSubnetwork;
}

/** By `PROJECT/NETWORK/REGION`. */
const proxySubnetsInApp = appState('proxy-subnets', () => new Map<string, { name: string; cidr: string }>());

/** What a network shares with its `UtilitySubnets` and its load balancers: its parts, and the constructs made from them. */
export class NetworkState extends NetworkParts<NetworkModel, GcePart, InheritedProps> {
  public readonly emitted = new Emitted<GceConstructs>();
  private readonly subnetworks = new Map<string, Subnetwork>();

  constructor(scope: Construct, props: InheritedProps, claim: AddressClaim, model: NetworkModel) {
    super(CDKTF, scope, props, claim, model);
  }

  /** Adds the part of a later construct, and emits it there. */
  public add(scope: Construct, part: GcePart): void {
    this.append(scope, part);
    this.emit(scope, part);
  }

  public emit(scope: Construct, part: GcePart): void {
    part.subnets.filter(({ type }) => type === 'proxy').forEach((subnet) => this.claimProxySubnet(subnet));
    emitPart(part, { scope, emitted: this.emitted, utilityScope: this.utilityScope });
  }

  /** The subnet as users see it. They get the same object each time. */
  public subnetwork({ name, cidr, link }: NetworkSubnet): Subnetwork {
    if (!this.subnetworks.has(name)) {
      const made = typeof link === 'string' ? {} : { resource: this.emitted.get(link) };
      this.subnetworks.set(name, { name, cidr, selfLink: selfLink(link, this.emitted), ...made });
    }
    return this.subnetworks.get(name)!;
  }

  protected recordable(): Readonly<Record<string, ResourceBase>> {
    const { resources, layout } = this.model;
    return { ...resources, ...secondaryRangesOf(layout) };
  }

  protected constructAt(key: string): Construct | undefined {
    return this.emitted.find(key);
  }

  protected combine(model: NetworkModel, part: GcePart): NetworkModel {
    return withPart(model, part);
  }

  /** Two clusters of one app may share a network, and each one's model knows only its own proxy-only subnet. */
  private claimProxySubnet({ name, cidr }: NetworkSubnet): void {
    const { settings, networkName } = this.model;
    const key = `${settings.hostProject}/${networkName}/${settings.region}`;
    const other = proxySubnetsInApp(this.scope).get(key);
    if (other) {
      refuse(
        'duplicate',
        `${name} would be a second proxy-only subnet of network "${networkName}" in ${settings.region}, and GCE allows one; ` +
          `share ${other.name} with existingProxyCidr: "${other.cidr}"`,
      );
    }
    proxySubnetsInApp(this.scope).set(key, { name, cidr });
  }
}

/** For a construct's `network` prop, which in plain JavaScript could be anything. */
export function stateOf(network?: { readonly _state: NetworkState }): NetworkState {
  const state = network?._state;
  return state?.framework.cloud === 'gce'
    ? state
    : refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/gce');
}
