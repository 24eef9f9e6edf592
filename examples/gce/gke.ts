import { ContainerCluster } from '@cdktf/provider-google/lib/container-cluster';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { ClusterNetwork } from 'cdk-cluster-network/gce';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** The network under a GKE cluster. */
export class Gke extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GoogleProvider(this, 'google', { project: 'demo-project' });

    const network = new ClusterNetwork(this, 'network', {
      clusterName: 'gke',
      project: 'demo-project',
      region: 'us-central1',
      cidr: '10.8.0.0/16',
      capacity: { nodes: 200, podsPerNode: 32 },
      lockFile,
    });

    new ContainerCluster(this, 'cluster', {
      name: network.clusterName,
      location: 'us-central1',
      initialNodeCount: 1,
      network: network.networkSelfLink,
      subnetwork: network.nodeSubnet.selfLink,
      ipAllocationPolicy: {
        clusterSecondaryRangeName: network.podsRangeName,
        servicesSecondaryRangeName: network.servicesRangeName,
      },
      defaultMaxPodsPerNode: network.layout.podsPerNode,
      nodeConfig: { tags: network.nodeTags },
      privateClusterConfig: { enablePrivateNodes: true },
    });
  }
}
