import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { AwsEmitters } from './context';

export const ENDPOINT_EMITTERS: AwsEmitters<'gateway-endpoint' | 'interface-endpoint'> = {
  'gateway-endpoint': ({ service, subnets }, { scope, vpc }) =>
    new ec2.GatewayVpcEndpoint(scope, `${service.toUpperCase()}Endpoint`, {
      vpc,
      service: new ec2.GatewayVpcEndpointAwsService(service),
      subnets: [vpc.selection(subnets)],
    }),

  'interface-endpoint': ({ service, privateDns, subnets, securityGroup }, { scope, vpc, emitted }) =>
    new ec2.InterfaceVpcEndpoint(scope, `Endpoint-${service}`, {
      vpc,
      service: new ec2.InterfaceVpcEndpointAwsService(service),
      privateDnsEnabled: privateDns,
      subnets: vpc.selection(subnets),
      securityGroups: [emitted.get(securityGroup)],
      // The model has every rule of the security group, so the CDK must add none.
      open: false,
    }),
};
