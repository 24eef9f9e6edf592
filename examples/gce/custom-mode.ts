import { ComputeInstanceGroup } from '@cdktf/provider-google/lib/compute-instance-group';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { Backend, ClusterNetwork, InternalLB } from 'cdk-cluster-network/gce';
import { TerraformOutput, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** A custom-mode network whose load balancer and gce.conf both name a subnetwork. */
export class CustomMode extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GoogleProvider(this, 'google', { project: 'demo-project' });

    const network = new ClusterNetwork(this, 'network', {
      clusterName: 'staging',
      project: 'demo-project',
      region: 'us-east4',
      cidr: '10.0.0.0/16',
      lockFile,
    });

    const controlPlane = new ComputeInstanceGroup(this, 'control-plane', {
      name: 'control-plane',
      zone: 'us-east4-a',
      network: network.networkSelfLink,
    });
    new InternalLB(this, 'api', { network, ports: [6443], backends: [Backend.instanceGroup(controlPlane.selfLink)] });

    new TerraformOutput(this, 'gce-conf', { value: network.cloudProviderConfig });
  }
}
