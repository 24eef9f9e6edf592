import { Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** A /24 over three zones: three /26 for nodes and three /28 utility subnets. It warns that load balancers want /27. */
export class SmallRange extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'eu-central-1' } });

    new ClusterNetwork(this, 'Network', {
      clusterName: 'small',
      cidr: '172.31.239.0/24',
      zones: ['eu-central-1a', 'eu-central-1b', 'eu-central-1c'],
      lockFile,
    });
  }
}
