import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { checkPropNames } from '../core/input';
import type { NetworkLayout } from '../layout/network-layout';
import type { PeeringOptions } from '../model/aws/connections';
import { multiZoneSubnetsOf, requireMultiZoneSubnets } from '../model/aws/multi-zone';
import { findingsOfWhole, linksOf } from '../model/aws/network';
import { hasUtilityTier } from '../model/aws/utility-subnets';
import { namesIn } from '../model/resources';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { ofExistingSubnets, ofKopsManifest, ofNewSubnets, type Platform } from '../synth/aws/network-sources';
import { stateOf } from '../synth/network-parts';
import { checkFramework } from './cdk';
import type { IClusterVpc } from './emit/cluster-vpc';
import { type NetworkState, platformOf } from './network-state';
import { peer } from './peering';
import { PROP_NAMES } from './prop-names';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from './props';
import { guardPlacements } from './placement-guard';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

type NetworkSource = (platform: Platform<NetworkState>) => NetworkState;

/** The network under a Kubernetes cluster on AWS: a VPC or a part of one, with subnets, routes and discovery tags. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. Their IDs are enough: the rest is looked up, and cached in cdk.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    checkPropNames(props, PROP_NAMES.ClusterNetworkLookupProps);
    return new ClusterNetwork(scope, id, (platform) => ofExistingSubnets(platform, props));
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, (platform) => ofKopsManifest(platform, props));
  }

  public readonly clusterName: string;
  public readonly vpc: IClusterVpc;
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public readonly _state: NetworkState;

  /** Makes subnets in a new VPC, or with `vpcId`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, source: NetworkSource);
  constructor(scope: Construct, id: string, input: ClusterNetworkProps | NetworkSource) {
    super(scope, id);
    checkFramework(this, 'ClusterNetwork');
    const isSource = typeof input === 'function';
    const unknownProps = isSource
      ? []
      : checkPropNames(input, PROP_NAMES.ClusterNetworkProps, new.target !== ClusterNetwork);
    const platform = platformOf(this);
    const state = (this._state = isSource ? input(platform) : ofNewSubnets(platform, input));
    const { model, props } = state;
    const report = state.reporter(this);
    report([...unknownProps, ...model.findings]);

    this.clusterName = model.clusterName;
    this.vpc = state.vpc;
    this.kubernetes = new KubernetesSettings(state);
    if (hasUtilityTier(model)) new UtilitySubnets(this, 'Utility', { network: this });
    state.emit(this, model, { flowLogOptions: typeof props.flowLogs === 'object' ? props.flowLogs : undefined });

    guardPlacements(state);
    this.node.addValidation({
      validate: () => {
        report(findingsOfWhole(state.model));
        state.keepExports();
        return [];
      },
    });
  }

  public get layout(): NetworkLayout {
    return this._state.layout;
  }

  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._state.utilityScope as UtilitySubnets | undefined;
  }

  public get multiZoneSubnets(): ec2.SubnetSelection {
    const { vpc, model, use } = this._state;
    use.multiZone = true;
    return vpc.selection(linksOf(requireMultiZoneSubnets(model, this.node.path)));
  }

  public get natAddresses(): Readonly<Record<string, string>> {
    const { model, emitted } = this._state;
    return Object.fromEntries(
      Object.entries(model.resources).flatMap(([ref, resource]) =>
        resource.kind === 'nat-gateway' && typeof resource.address !== 'string'
          ? [[namesIn({ ref })[0], emitted.get(resource.address).ref]]
          : [],
      ),
    );
  }

  public peerWith(other: IClusterNetwork, options?: PeeringOptions): void {
    peer(this._state, stateOf('aws', other), options);
  }

  public multiZoneSubnetsOf(tier: string): ec2.SubnetSelection {
    const { vpc, model, use } = this._state;
    use.multiZone = true;
    return vpc.selection(linksOf(multiZoneSubnetsOf(model, tier, this.node.path)));
  }
}
