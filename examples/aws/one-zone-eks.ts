import { aws_eks_v2 as eks, Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** Nodes and Service load balancers in one zone. The control plane borrows a second, and skips use1-az3, which EKS refuses. */
export class OneZoneEks extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'us-east-1' } });

    const network = new ClusterNetwork(this, 'Network', {
      clusterName: 'dev',
      cidr: '10.1.0.0/16',
      zones: ['use1-az1', 'use1-az3', 'use1-az4'],
      nodeZones: ['use1-az1'],
      lockFile,
    });

    const cluster = new eks.Cluster(this, 'Cluster', {
      clusterName: network.clusterName,
      version: eks.KubernetesVersion.V1_34,
      vpc: network.vpc,
      vpcSubnets: [network.multiZoneSubnets],
      defaultCapacityType: eks.DefaultCapacityType.NODEGROUP,
      defaultCapacity: 0,
    });
    cluster.addNodegroupCapacity('Nodes');
  }
}
