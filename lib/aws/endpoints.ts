import { aws_ec2 as ec2 } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { Endpoints } from '../model/aws/endpoints';
import type { NetworkState } from './network-state';

export function addEndpoints(
  scope: Construct,
  { vpc, loadBalancers }: NetworkState,
  { s3, services }: Endpoints,
): void {
  if (s3) {
    const subnets = [{ subnets: [...vpc.members.values()] }];
    new ec2.GatewayVpcEndpoint(scope, 'S3Endpoint', { vpc, service: ec2.GatewayVpcEndpointAwsService.S3, subnets });
  }
  if (services.length === 0) return;

  const group = new ec2.SecurityGroup(scope, 'Endpoints', {
    vpc,
    description: 'VPC interface endpoints',
    allowAllOutbound: false,
  });
  for (const range of vpc.ranges) group.addIngressRule(ec2.Peer.ipv4(range), ec2.Port.tcp(443));
  for (const service of services) {
    new ec2.InterfaceVpcEndpoint(scope, `Endpoint-${service}`, {
      vpc,
      service: new ec2.InterfaceVpcEndpointAwsService(service),
      subnets: { subnets: vpc.subnetsOf(loadBalancers.internal) },
      securityGroups: [group],
      open: false,
    });
  }
}
