import { Stack } from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';

/** Subnets that someone else made, by ID alone. It needs credentials: `npx cdk synth Existing -c subnetIds=subnet-1,subnet-2`. */
export class ExistingSubnets extends Stack {
  constructor(scope: Construct, id: string, subnetIds: string[]) {
    super(scope, id, { env: { account: process.env.CDK_DEFAULT_ACCOUNT, region: process.env.CDK_DEFAULT_REGION } });

    const network = ClusterNetwork.fromLookup(this, 'Network', { clusterName: 'existing', subnetIds });
    new InternalLB(this, 'Api', { network, ports: [6443] });
  }
}
