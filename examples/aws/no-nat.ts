import { aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** No public subnet and no NAT. AWS services are reached through endpoints, and the rest through a transit gateway. */
export class NoNat extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'eu-west-1' } });

    const hub = new ec2.CfnTransitGateway(this, 'Hub', { description: 'Leads to the egress VPC' });
    new ClusterNetwork(this, 'Network', {
      clusterName: 'private',
      cidr: '10.3.0.0/20',
      zones: ['eu-west-1a', 'eu-west-1b'],
      tiers: [{ name: 'private', type: 'private' }],
      egress: [{ kind: 'transit-gateway', id: hub.ref }],
      interfaceEndpoints: true,
      lockFile,
    });
  }
}
