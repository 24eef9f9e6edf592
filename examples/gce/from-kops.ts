import { join } from 'node:path';
import { GoogleProvider } from '@cdktf/provider-google/lib/provider';
import { ClusterNetwork } from 'cdk-cluster-network/gce';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** The network of a kOps manifest. The outputs go back into that manifest, and onto its Services. */
export class FromKops extends TerraformStack {
  constructor(scope: Construct, id: string) {
    super(scope, id);
    new GoogleProvider(this, 'google', { project: 'demo-project' });

    const network = ClusterNetwork.fromKopsManifest(this, 'network', {
      manifestFile: join(__dirname, 'cluster.yaml'),
      lockFile,
    });
    network.kubernetes.kops().addOutput('kops');
    network.kubernetes.serviceAnnotations().addOutput('service-annotations');
  }
}
