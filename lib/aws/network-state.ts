import type { Construct } from 'constructs';
import { refuse } from '../core/findings';
import { type LiveVpc, markerOf } from '../model/aws/live';
import { type AwsPart, type NetworkModel, withPart } from '../model/aws/network';
import { selectionsOf } from '../model/aws/selections';
import type { Site } from '../model/aws/subnets';
import type { ResourceBase } from '../model/resources';
import type { Snapshot } from '../model/snapshot';
import type { AddressClaim } from '../synth/address-claim';
import { Emitted } from '../synth/emitted';
import { NetworkParts } from '../synth/network-parts';
import { CDK, environmentOf } from './cdk';
import { emitPart } from './emit';
import { ClusterVpc } from './emit/cluster-vpc';
import { type AwsConstructs, idOf, type UserObjects } from './emit/context';
import { emitUnusedExports, exportsOf } from './exports';
import type { ClusterNetworkProps } from './props';
import { type EmittedNetwork, keepRouteIds, routesWithIds } from './route-ids';

/** What a network shares with its `UtilitySubnets` and its load balancers: its parts, and the constructs made from them. */
export class NetworkState extends NetworkParts<NetworkModel, AwsPart, Partial<ClusterNetworkProps>> {
  public readonly emitted = new Emitted<AwsConstructs>();
  public readonly vpc: ClusterVpc;

  constructor(scope: Construct, props: Partial<ClusterNetworkProps>, claim: AddressClaim, model: NetworkModel) {
    super(CDK, scope, props, claim, model);
    this.vpc = new ClusterVpc(scope, 'Vpc', model, () => idOf(model.vpc.link, this.emitted));
  }

  /** Adds the part of a later construct, and emits it there. */
  public add(scope: Construct, part: AwsPart, objects: UserObjects = {}): void {
    this.append(scope, part);
    this.emit(scope, part, objects);
  }

  public emit(scope: Construct, part: AwsPart, objects: UserObjects): void {
    emitPart({ scope, part, objects, vpc: this.vpc, emitted: this.emitted, utilityScope: this.utilityScope });
    keepRouteIds(this.view(), part);
  }

  public override snapshot(): Snapshot {
    const snapshot = super.snapshot();
    return { ...snapshot, ...routesWithIds(this.view(), snapshot), ...exportsOf(this.view()) };
  }

  public keepExports(): void {
    if (this.claim.recorder.history.snapshots) emitUnusedExports(this.view());
  }

  private view(): EmittedNetwork {
    const { emitted, claim } = this;
    return {
      emitted,
      earlier: claim.recorder.history.snapshots ?? [],
      ownerName: (construct) => this.ownerName(construct),
    };
  }

  protected recordable(): Readonly<Record<string, ResourceBase>> {
    return { ...this.model.resources, ...selectionsOf(this.model) };
  }

  protected constructAt(key: string): Construct | undefined {
    return this.emitted.find(key);
  }

  protected combine(model: NetworkModel, part: AwsPart): NetworkModel {
    return withPart(model, part);
  }
}

/** What a plan needs to know of the construct that it is for. */
export function siteOf(scope: Construct, { origin, history }: AddressClaim, live?: LiveVpc): Site {
  const marker = markerOf(origin.stack, origin.path);
  return { path: scope.node.path, region: environmentOf(scope).region, marker, history, live };
}

/** For a construct's `network` prop, which in plain JavaScript could be anything. */
export function stateOf(network?: { readonly _state: NetworkState }): NetworkState {
  const state = network?._state;
  return state?.framework.cloud === 'aws'
    ? state
    : refuse('missing-value', 'network must be a ClusterNetwork from cdk-cluster-network/aws');
}
