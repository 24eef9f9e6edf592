// What joins a VPC to other networks.
import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import { refuse } from '../../core/findings';
import type { AwsEmitters } from './context';

export const CONNECTION_EMITTERS: AwsEmitters<
  'vpn-attachment' | 'peering' | 'peering-accepter' | 'regional-nat-gateway' | 'endpoint-service'
> = {
  'vpn-attachment': ({ vpnGatewayId }, { scope, vpc }) =>
    new ec2.CfnVPCGatewayAttachment(scope, 'VpnAttachment', { vpcId: vpc.vpcId, vpnGatewayId }),

  peering: ({ peerVpcId, peerRegion, peerOwnerId }, { scope, vpc, objects }) =>
    new ec2.CfnVPCPeeringConnection(scope, 'Connection', {
      vpcId: vpc.vpcId,
      peerVpcId,
      peerRegion,
      peerOwnerId,
      peerRoleArn: objects.peerRoleArn,
    }),

  'peering-accepter': () => refuse('invalid-value', 'CloudFormation accepts a peering from the side that asks for it'),

  // The oldest aws-cdk-lib that we support has no prop for a regional gateway.
  'regional-nat-gateway': (_, { scope, vpc }) => {
    const gateway = new ec2.CfnNatGateway(scope, 'RegionalNatGateway', { subnetId: '' });
    gateway.addPropertyDeletionOverride('SubnetId');
    gateway.addPropertyOverride('VpcId', vpc.vpcId);
    gateway.addPropertyOverride('AvailabilityMode', 'regional');
    return gateway;
  },

  'endpoint-service': ({ loadBalancer, allowedPrincipals, acceptanceRequired }, { scope, emitted }) => {
    const service = new ec2.CfnVPCEndpointService(scope, 'EndpointService', {
      networkLoadBalancerArns: [emitted.get(loadBalancer).loadBalancerArn],
      acceptanceRequired,
    });
    new ec2.CfnVPCEndpointServicePermissions(scope, 'EndpointPermissions', {
      serviceId: service.ref,
      allowedPrincipals: [...allowedPrincipals],
    });
    return service;
  },
};
