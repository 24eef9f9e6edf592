import { join } from 'node:path';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { ClusterNetwork } from 'cdk-cluster-network/gce';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** The network of a kOps manifest. One output is the manifest to give to kOps, and the other goes on its Services. */
export class FromKops extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GoogleProvider(this, 'google', { project: 'demo-project' });

    const network = ClusterNetwork.fromKopsManifest(this, 'network', {
      manifestFile: join(__dirname, 'cluster.yaml'),
      lockFile,
      // The lock has this network under kOps's names, and so it keeps them. A new one gets others, and needs no waiver.
      waivers: { 'kops-deletes-network': 'The network is deleted together with its one cluster' },
    });
    network.kubernetes.kopsManifest().addOutput('kops');
    network.kubernetes.serviceAnnotations().addOutput('service-annotations');
  }
}
