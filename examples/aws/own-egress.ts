import { aws_ec2 as ec2, Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** One NAT gateway, with an address that outlives it. The routes of the `inspected` tier are made elsewhere. */
export class OwnEgress extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'eu-west-2' } });

    const address = new ec2.CfnEIP(this, 'Address', { domain: 'vpc' });
    new ClusterNetwork(this, 'Network', {
      clusterName: 'partner',
      cidr: '10.6.0.0/20',
      zones: ['eu-west-2a', 'eu-west-2b'],
      tiers: [
        { name: 'private', type: 'private' },
        { name: 'inspected', type: 'private', prefixLength: 24 },
        { name: 'utility', type: 'utility' },
      ],
      nat: 'single',
      egress: [
        { kind: 'elastic-ip', id: address.attrAllocationId },
        { kind: 'external', tiers: ['inspected'] },
      ],
      lockFile,
    });
  }
}
