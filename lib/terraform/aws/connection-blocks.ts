// What joins a VPC to other networks.
import { type AwsBlocks, inUse, tagsOf } from './blocks';

export const CONNECTION_BLOCKS: AwsBlocks<
  'vpn-attachment' | 'peering' | 'peering-accepter' | 'regional-nat-gateway' | 'endpoint-service'
> = {
  'vpn-attachment': ({ vpc, vpnGatewayId }, { add, attribute, scope }) =>
    add(scope, 'vpn-attachment', {
      type: 'aws_vpn_gateway_attachment',
      arguments: { vpcId: attribute(vpc, 'id'), vpnGatewayId },
    }),

  peering: ({ vpc, peerVpcId, peerRegion, peerOwnerId }, context) =>
    context.add(context.scope, 'connection', {
      type: 'aws_vpc_peering_connection',
      arguments: {
        vpcId: context.attribute(vpc, 'id'),
        peerVpcId,
        peerRegion,
        peerOwnerId,
        tags: tagsOf(context, context.scope.node.id),
      },
    }),

  // In one account both blocks stand for one connection, so its tags are left to the first.
  'peering-accepter': ({ connectionId }, { add, scope }) =>
    add(scope, 'accepter', {
      type: 'aws_vpc_peering_connection_accepter',
      arguments: { vpcPeeringConnectionId: connectionId, autoAccept: true },
      lifecycle: { ignoreChanges: ['tags', 'tags_all'] },
    }),

  'regional-nat-gateway': ({ vpc }, context) =>
    context.add(
      context.scope,
      'regional-nat-gateway',
      inUse('aws_nat_gateway', {
        vpcId: context.attribute(vpc, 'id'),
        availabilityMode: 'regional',
        tags: tagsOf(context),
      }),
    ),

  'endpoint-service': ({ loadBalancer, allowedPrincipals, acceptanceRequired }, context) =>
    context.add(context.scope, 'endpoint-service', {
      type: 'aws_vpc_endpoint_service',
      arguments: {
        networkLoadBalancerArns: [context.attribute(loadBalancer, 'arn')],
        allowedPrincipals,
        acceptanceRequired,
        tags: tagsOf(context, context.scope.node.id),
      },
    }),
};
