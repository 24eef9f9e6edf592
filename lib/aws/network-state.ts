import { cx_api, FeatureFlags } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { AwsPart, NetworkModel } from '../model/aws/network';
import type { Snapshot } from '../model/snapshot';
import type { AddressClaim } from '../synth/address-claim';
import type { Platform } from '../synth/aws/network-sources';
import { AwsNetworkState, type Environment } from '../synth/aws/network-state';
import { Emitted } from '../synth/emitted';
import { CDK, environmentOf } from './cdk';
import { emitPart } from './emit';
import { placeOf } from './emit/adopted';
import { ClusterVpc } from './emit/cluster-vpc';
import { type AwsConstructs, type UserObjects } from './emit/context';
import { emitUnusedExports, exportsOf } from './exports';
import { lookUp } from './lookup';
import type { ClusterNetworkProps } from './props';
import { type EmittedNetwork, keepRouteIds, routesWithIds } from './route-ids';
import { usersOwnIn } from './users-own';

export function platformOf(scope: Construct): Platform<NetworkState> {
  return {
    framework: CDK,
    scope,
    environment: environmentOf(scope),
    restrictsDefaultGroups: FeatureFlags.of(scope).isEnabled(cx_api.EC2_RESTRICT_DEFAULT_SECURITY_GROUP),
    lookUp: (query) => lookUp(scope, query),
    newState: (props, claim, model) => new NetworkState(scope, props as Partial<ClusterNetworkProps>, claim, model),
  };
}

/** A network's parts, and the aws-cdk-lib constructs made from them. */
export class NetworkState extends AwsNetworkState<Partial<ClusterNetworkProps>> {
  declare public readonly scope: Construct;
  public readonly entryPoint = 'aws';
  public readonly emitted = new Emitted<AwsConstructs>();
  public readonly vpc: ClusterVpc;

  constructor(scope: Construct, props: Partial<ClusterNetworkProps>, claim: AddressClaim, model: NetworkModel) {
    super(CDK, scope, props, claim, model);
    const identity = claim.history.adopted?.identities.vpc;
    const [parent, id] = identity?.path ? placeOf(scope, identity.path) : [scope, 'Vpc'];
    const find = (key: string): unknown => this.emitted.find(key);
    this.vpc = new ClusterVpc(parent, id, model, {
      find,
      selected: this.use.selected,
      internetGatewayId: props.internetGatewayId,
      identity,
    });
  }

  public get ids(): ClusterVpc {
    return this.vpc;
  }

  public add(scope: Construct, part: AwsPart, objects: UserObjects = {}): void {
    this.append(scope, part);
    this.emit(scope, part, objects);
  }

  public emit(scope: Construct, part: AwsPart, objects: UserObjects): void {
    const adopted = scope === this.scope ? this.claim.history.adopted : undefined;
    const utilityScope = this.utilityScope as Construct | undefined;
    emitPart({ scope, part, objects, vpc: this.vpc, emitted: this.emitted, utilityScope, adopted });
    keepRouteIds(this.view(), part);
  }

  public override snapshot(): Snapshot {
    const snapshot = super.snapshot();
    return {
      ...snapshot,
      ...routesWithIds(this.view(), snapshot),
      ...exportsOf(this.view()),
      ...usersOwnIn(this.scope, this.view().deployed),
    };
  }

  public keepExports(): void {
    if (this.claim.recorder.history.deployed) emitUnusedExports(this.view());
  }

  private view(): EmittedNetwork {
    const { emitted, claim } = this;
    return {
      emitted,
      deployed: claim.recorder.history.deployed ?? {},
      ownerName: (construct) => this.ownerName(construct),
    };
  }

  protected environmentOf(scope: Construct): Environment {
    return environmentOf(scope);
  }

  protected constructAt(key: string): Construct | undefined {
    return this.emitted.find(key);
  }
}
