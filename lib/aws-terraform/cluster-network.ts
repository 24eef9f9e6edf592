import { Construct } from 'constructs';
import { frameworkOf } from '../cdktf/framework';
import { checkConstructProps } from '../core/props';
import type { NetworkLayout } from '../layout/network-layout';
import type { ByName, ByTierAndZone, ByZoneAndTier } from '../model/aws/attributes';
import type { PeeringOptions } from '../model/aws/connections';
import { multiZoneSubnetsOf, requireMultiZoneSubnets } from '../model/aws/multi-zone';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { assembleNetwork, rulesOfForm } from '../synth/aws/assemble';
import { currentLayout, type Form, requireNetwork, report } from '../synth/network';
import { attributesOf, idsOf } from '../terraform/aws/attributes';
import { peer } from '../terraform/aws/peering';
import { type TerraformNetwork, terraformPlatform } from '../terraform/aws/platform';
import { checkFlowLogs } from '../terraform/aws/user-values';
import type { ClusterNetworkKopsProps, ClusterNetworkLookupProps, ClusterNetworkProps } from '../terraform/aws/props';
import { guardPlacements } from './placement-guard';
import SHAPES from './shapes.json';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

/** The network under a Kubernetes cluster on AWS: a VPC or a part of one, with subnets, routes and discovery tags. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. Their IDs are enough: the rest is looked up, and cached in cluster-network.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'lookup');
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'kops');
  }

  public readonly clusterName: string;
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public _state: TerraformNetwork;

  /** Makes subnets in a new VPC, or with `vpcId`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: object, form: Form);
  constructor(scope: Construct, id: string, given: object, form: Form = 'new') {
    super(scope, id);
    const framework = frameworkOf(this, 'aws-terraform', 'ClusterNetwork');
    const rules = [...rulesOfForm(form, 'Terraform'), checkFlowLogs];
    const [props, warnings] = checkConstructProps(SHAPES[form], given, rules, new.target !== ClusterNetwork);
    const network = (this._state = assembleNetwork(
      terraformPlatform(framework, this, props),
      form,
      props,
      (planned) => {
        this._state = planned;
        new UtilitySubnets(this, 'utility', { network: this });
      },
    ));
    report(network, this, warnings);
    guardPlacements(framework.library, this, network);

    this.clusterName = network.model.clusterName;
    this.kubernetes = new KubernetesSettings(network);
  }

  public get layout(): NetworkLayout {
    return currentLayout(this._state);
  }

  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._state.utilityScope as UtilitySubnets | undefined;
  }

  public get multiZoneSubnetIds(): string[] {
    return idsOf(this._state, requireMultiZoneSubnets(this._state.model, this.node.path));
  }

  public peerWith(other: IClusterNetwork, options?: PeeringOptions): void {
    peer(this._state, requireNetwork('aws-terraform', other, 'other'), options);
  }

  public multiZoneSubnetIdsOf(tier: string): string[] {
    return idsOf(this._state, multiZoneSubnetsOf(this._state.model, tier, this.node.path));
  }

  public get vpcId(): string {
    return attributesOf(this._state).vpcId;
  }

  public get vpcArn(): string | undefined {
    return attributesOf(this._state).vpcArn;
  }

  public get vpcCidr(): string {
    return attributesOf(this._state).vpcCidr;
  }

  public get vpcCidrs(): string[] {
    return attributesOf(this._state).vpcCidrs;
  }

  public get vpcIpv6Cidr(): string | undefined {
    return attributesOf(this._state).vpcIpv6Cidr;
  }

  public get defaultSecurityGroupId(): string | undefined {
    return attributesOf(this._state).defaultSecurityGroupId;
  }

  public get privateSubnetIds(): string[] {
    return attributesOf(this._state).privateSubnetIds;
  }

  public get publicSubnetIds(): string[] {
    return attributesOf(this._state).publicSubnetIds;
  }

  public get isolatedSubnetIds(): string[] {
    return attributesOf(this._state).isolatedSubnetIds;
  }

  public get natAddresses(): ByName {
    return attributesOf(this._state).natAddresses;
  }

  public get subnetIds(): ByTierAndZone {
    return attributesOf(this._state).subnetIds;
  }

  public get subnetIdsByZone(): ByZoneAndTier {
    return attributesOf(this._state).subnetIdsByZone;
  }

  public get subnetCidrs(): ByTierAndZone {
    return attributesOf(this._state).subnetCidrs;
  }

  public get subnetCidrsByZone(): ByZoneAndTier {
    return attributesOf(this._state).subnetCidrsByZone;
  }

  public get routeTableIds(): ByTierAndZone {
    return attributesOf(this._state).routeTableIds;
  }

  public get distinctRouteTableIds(): ByName {
    return attributesOf(this._state).distinctRouteTableIds;
  }

  public get internetGatewayId(): string | undefined {
    return attributesOf(this._state).internetGatewayId;
  }

  public get egressOnlyGatewayId(): string | undefined {
    return attributesOf(this._state).egressOnlyGatewayId;
  }

  public get natGatewayIds(): ByName {
    return attributesOf(this._state).natGatewayIds;
  }

  public get regionalNatGatewayId(): string | undefined {
    return attributesOf(this._state).regionalNatGatewayId;
  }

  public get privateNatGatewayIds(): ByName {
    return attributesOf(this._state).privateNatGatewayIds;
  }

  public get transitGatewayAttachmentIds(): ByName {
    return attributesOf(this._state).transitGatewayAttachmentIds;
  }

  public get gatewayEndpointIds(): ByName {
    return attributesOf(this._state).gatewayEndpointIds;
  }

  public get interfaceEndpointIds(): ByName {
    return attributesOf(this._state).interfaceEndpointIds;
  }

  public get networkAclIds(): ByName {
    return attributesOf(this._state).networkAclIds;
  }

  public get dbSubnetGroupNames(): ByName {
    return attributesOf(this._state).dbSubnetGroupNames;
  }
}
