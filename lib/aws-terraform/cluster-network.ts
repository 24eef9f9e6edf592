import { Construct } from 'constructs';
import { frameworkOf } from '../cdktf/framework';
import { checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import type { PeeringOptions } from '../model/aws/connections';
import type { SubnetKind } from '../model/aws/live';
import { multiZoneSubnetsOf, requireMultiZoneSubnets } from '../model/aws/multi-zone';
import { selectedSubnets } from '../model/aws/selections';
import { hasUtilityTier } from '../model/aws/utility-subnets';
import { textOf } from '../model/resources';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { ofExistingSubnets, ofKopsManifest, ofNewSubnets, type Platform } from '../synth/aws/network-sources';
import { stateOf } from '../synth/network-parts';
import { attributesOf, type ByTierAndZone, idsOf } from '../terraform/aws/attributes';
import { type NetworkState, platformOf } from '../terraform/aws/network-state';
import type {
  ClusterNetworkKopsProps,
  ClusterNetworkLookupProps,
  ClusterNetworkProps,
  ProviderOptions,
} from '../terraform/aws/props';
import { guardPlacements } from './placement-guard';
import { PROP_NAMES } from './prop-names';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

type NetworkSource = (platform: Platform<NetworkState>) => NetworkState;

/** The network under a Kubernetes cluster on AWS: a VPC or a part of one, with subnets, routes and discovery tags. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. Their IDs are enough: the rest is looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    checkPropNames(props, PROP_NAMES.ClusterNetworkLookupProps);
    return new ClusterNetwork(scope, id, props, (platform) => ofExistingSubnets(platform, props));
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, (platform) => ofKopsManifest(platform, props));
  }

  public readonly clusterName: string;
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public readonly _state: NetworkState;

  /** Makes subnets in a new VPC, or with `vpcId`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: ProviderOptions, source: NetworkSource);
  constructor(scope: Construct, id: string, props: ProviderOptions, source?: NetworkSource) {
    super(scope, id);
    const framework = frameworkOf(this, 'aws-terraform', 'ClusterNetwork');
    const unknownProps = source
      ? []
      : checkPropNames(props, PROP_NAMES.ClusterNetworkProps, new.target !== ClusterNetwork);
    const platform = platformOf(framework, this, props);
    const state = (this._state = source?.(platform) ?? ofNewSubnets(platform, props as ClusterNetworkProps));
    const { model } = state;
    state.reporter(this)([...unknownProps, ...model.findings]);

    this.clusterName = model.clusterName;
    this.kubernetes = new KubernetesSettings(state);
    if (hasUtilityTier(model)) new UtilitySubnets(this, 'utility', { network: this });
    guardPlacements(framework.library, this, state);
  }

  public get layout(): NetworkLayout {
    return this._state.layout;
  }

  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._state.utilityScope as UtilitySubnets | undefined;
  }

  public get multiZoneSubnetIds(): string[] {
    this._state.use.multiZone = true;
    return idsOf(this._state, requireMultiZoneSubnets(this._state.model, this.node.path));
  }

  public peerWith(other: IClusterNetwork, options?: PeeringOptions): void {
    this._state.peerWith(stateOf('aws-terraform', other), options);
  }

  public multiZoneSubnetIdsOf(tier: string): string[] {
    this._state.use.multiZone = true;
    return idsOf(this._state, multiZoneSubnetsOf(this._state.model, tier, this.node.path));
  }

  public get vpcId(): string {
    return attributesOf(this._state).vpcId;
  }

  public get vpcCidrs(): string[] {
    return attributesOf(this._state).vpcCidrs;
  }

  public get vpcIpv6Cidr(): string | undefined {
    return attributesOf(this._state).vpcIpv6Cidr;
  }

  public get internetGatewayId(): string | undefined {
    return attributesOf(this._state).internetGatewayId;
  }

  public get defaultSecurityGroupId(): string | undefined {
    return attributesOf(this._state).defaultSecurityGroupId;
  }

  public get subnetIds(): ByTierAndZone {
    return attributesOf(this._state).subnetIds;
  }

  public get routeTableIds(): ByTierAndZone {
    return attributesOf(this._state).routeTableIds;
  }

  public get privateSubnetIds(): string[] {
    return select(this._state, 'Private');
  }

  public get publicSubnetIds(): string[] {
    return select(this._state, 'Public');
  }

  public get isolatedSubnetIds(): string[] {
    return select(this._state, 'Isolated');
  }

  public get natGatewayIds(): Readonly<Record<string, string>> {
    return attributesOf(this._state).natGatewayIds;
  }

  public get natAddresses(): Readonly<Record<string, string>> {
    return attributesOf(this._state).natAddresses;
  }
}

/** Notes that the app may build on these subnets, so that the lock stops an edit which changes them. */
function select(state: NetworkState, kind: SubnetKind): string[] {
  const subnets = selectedSubnets(state.model, kind);
  for (const { link } of subnets) state.use.selected.add(textOf(link));
  return idsOf(state, subnets);
}
