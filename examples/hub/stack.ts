// The gateway's own route tables keep production and staging apart: each spoke knows only the hub, which knows both.
import { aws_ec2 as ec2, Stack, Validations } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';
import { hub, spoke, SPOKES } from './networks';

export class HubAndSpokes extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    const gateway = new ec2.CfnTransitGateway(this, 'Gateway', {
      defaultRouteTableAssociation: 'disable',
      defaultRouteTablePropagation: 'disable',
    }).ref;
    const [hubTable, spokeTable] = ['HubTable', 'SpokeTable'].map(
      (name) => new ec2.CfnTransitGatewayRouteTable(this, name, { transitGatewayId: gateway }).ref,
    );
    const associate = (network: ClusterNetwork, transitGatewayRouteTableId: string): string => {
      const [transitGatewayAttachmentId] = Object.values(network.transitGatewayAttachmentIds);
      new ec2.CfnTransitGatewayRouteTableAssociation(this, `${network.node.id}Association`, {
        transitGatewayAttachmentId,
        transitGatewayRouteTableId,
      });
      return transitGatewayAttachmentId;
    };

    const toHub = associate(new ClusterNetwork(this, 'Hub', { ...hub(gateway), lockFile }), hubTable);
    new ec2.CfnTransitGatewayRoute(this, 'ToHub', {
      transitGatewayRouteTableId: spokeTable,
      destinationCidrBlock: '0.0.0.0/0',
      transitGatewayAttachmentId: toHub,
    });
    for (const [name, cidr, nodeCidr] of SPOKES) {
      const network = new ClusterNetwork(this, name, { ...spoke(name, cidr, nodeCidr, gateway), lockFile });
      new ec2.CfnTransitGatewayRouteTablePropagation(this, `${name}Propagation`, {
        transitGatewayAttachmentId: associate(network, spokeTable),
        transitGatewayRouteTableId: hubTable,
      });
      Validations.of(network).acknowledge({
        id: 'AwsSolutions-VPC3',
        reason: 'The ACL keeps everything but nodes and pods from the databases, whatever their security groups say.',
      });
      // Without this, the hub would pass traffic from one spoke on to the other.
      for (const destinationCidrBlock of [cidr, nodeCidr])
        new ec2.CfnTransitGatewayRoute(this, `Blackhole${destinationCidrBlock}`, {
          transitGatewayRouteTableId: spokeTable,
          destinationCidrBlock,
          blackhole: true,
        });
    }
  }
}
