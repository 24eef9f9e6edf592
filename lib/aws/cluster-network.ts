import type { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { checkConstructProps } from '../core/props';
import type { NetworkLayout } from '../layout/network-layout';
import {
  type ByName,
  type ByTierAndZone,
  type ByZoneAndTier,
  type CommonAttributes,
  commonAttributes,
} from '../model/aws/attributes';
import type { PeeringOptions } from '../model/aws/connections';
import { multiZoneSubnetsOf, requireMultiZoneSubnets } from '../model/aws/multi-zone';
import { linksOf } from '../model/aws/network';
import { namesIn } from '../model/resources';
import { KubernetesSettings } from '../synth/aws/kubernetes';
import { assembleNetwork, rulesOfForm } from '../synth/aws/assemble';
import { currentLayout, type Form, requireNetwork, report } from '../synth/network';
import { checkFramework } from './cdk';
import type { IClusterVpc } from './emit/cluster-vpc';
import { idOf } from './emit/context';
import { type CdkNetwork, cdkPlatform } from './platform';
import { peer } from './peering';
import { isPlainVpc, peerWithVpc } from './vpc-peering';
import SHAPES from './shapes.json';
import {
  type ClusterNetworkKopsProps,
  type ClusterNetworkLookupProps,
  type ClusterNetworkProps,
  FLOW_LOG_RULES,
} from './props';
import { guardPlacements } from './placement-guard';
import { type IClusterNetwork, UtilitySubnets } from './utility-subnets';

/** The network under a Kubernetes cluster on AWS: a VPC or a part of one, with subnets, routes and discovery tags. */
export class ClusterNetwork extends Construct implements IClusterNetwork {
  /** A network of subnets that exist. Their IDs are enough: the rest is looked up, and cached in cdk.context.json. */
  public static fromLookup(scope: Construct, id: string, props: ClusterNetworkLookupProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'lookup');
  }

  /** The network that a kOps manifest describes. If its subnets have IDs they are looked up, and otherwise made. */
  public static fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
    return new ClusterNetwork(scope, id, props, 'kops');
  }

  public readonly clusterName: string;
  public readonly vpc: IClusterVpc;
  public readonly kubernetes: KubernetesSettings;

  /** @internal */
  public _state: CdkNetwork;

  /** Makes subnets in a new VPC, or with `vpcId`, in the free space of one that exists. */
  constructor(scope: Construct, id: string, props: ClusterNetworkProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: object, form: Form);
  constructor(scope: Construct, id: string, given: object, form: Form = 'new') {
    super(scope, id);
    checkFramework(this, 'ClusterNetwork');
    const [props, warnings] = checkConstructProps(
      SHAPES[form],
      given,
      [...rulesOfForm(form, 'CloudFormation'), ...FLOW_LOG_RULES],
      new.target !== ClusterNetwork,
    );
    const network = (this._state = assembleNetwork(cdkPlatform(this), form, props, (planned) => {
      this._state = planned;
      new UtilitySubnets(this, 'Utility', { network: this });
    }));
    report(network, this, warnings);
    guardPlacements(network);

    this.clusterName = network.model.clusterName;
    this.vpc = network.vpc;
    this.kubernetes = new KubernetesSettings(network);
  }

  public get layout(): NetworkLayout {
    return currentLayout(this._state);
  }

  public get utilitySubnets(): UtilitySubnets | undefined {
    return this._state.utilityScope as UtilitySubnets | undefined;
  }

  public get multiZoneSubnets(): ec2.SubnetSelection {
    const { vpc, model } = this._state;
    return vpc.selection(linksOf(requireMultiZoneSubnets(model, this.node.path)));
  }

  public get natAddresses(): ByName {
    const { model, emitted } = this._state;
    return Object.fromEntries(
      Object.entries(model.resources).flatMap(([ref, resource]) =>
        resource.kind === 'nat-gateway' && typeof resource.address !== 'string'
          ? [[namesIn({ ref })[0], emitted.get(resource.address).ref]]
          : [],
      ),
    );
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

  public peerWith(other: IClusterNetwork | ec2.IVpc, options?: PeeringOptions): void {
    if (isPlainVpc(other)) peerWithVpc(this._state, other, options);
    else peer(this._state, requireNetwork('aws', other, 'other'), options);
  }

  public multiZoneSubnetsOf(tier: string): ec2.SubnetSelection {
    const { vpc, model } = this._state;
    return vpc.selection(linksOf(multiZoneSubnetsOf(model, tier, this.node.path)));
  }
}

function attributesOf({ model, emitted, props }: CdkNetwork): CommonAttributes {
  return commonAttributes(model, (link) => idOf(link, emitted), props.internetGatewayId);
}
