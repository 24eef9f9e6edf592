import { aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { REGION } from '../../model/aws/endpoint-services';
import type { AwsEmitters } from './context';

export const ENDPOINT_EMITTERS: AwsEmitters<'gateway-endpoint' | 'interface-endpoint'> = {
  'gateway-endpoint': ({ service, subnets }, { scope, vpc }) =>
    new ec2.GatewayVpcEndpoint(scope, `${service.toUpperCase()}Endpoint`, {
      vpc,
      service: new ec2.GatewayVpcEndpointAwsService(service),
      subnets: [vpc.selection(subnets)],
    }),

  'interface-endpoint': (
    { service, serviceName, serviceRegion, privateDns, subnets, securityGroup },
    { scope, vpc, emitted },
  ) => {
    const endpoint = new ec2.InterfaceVpcEndpoint(scope, `Endpoint-${service}`, {
      vpc,
      service: new ec2.InterfaceVpcEndpointService(serviceName.replace(REGION, () => Stack.of(scope).region)),
      privateDnsEnabled: privateDns,
      subnets: vpc.selection(subnets),
      securityGroups: [emitted.get(securityGroup)],
      // The model has every rule of the security group, so the CDK must add none.
      open: false,
    });
    // Older versions of aws-cdk-lib have no prop for it.
    if (serviceRegion)
      (endpoint.node.defaultChild as ec2.CfnVPCEndpoint).addPropertyOverride('ServiceRegion', serviceRegion);
    return endpoint;
  },
};
