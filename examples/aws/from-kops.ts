import { join } from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** The network of a kOps manifest. One output is the manifest to give to kOps, and the other goes on its Services. */
export class FromKops extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'eu-north-1' } });

    const network = ClusterNetwork.fromKopsManifest(this, 'Network', {
      manifestFile: join(__dirname, 'cluster.yaml'),
      lockFile,
    });
    network.kubernetes.kopsManifest().addOutput('Kops');
    network.kubernetes.serviceAnnotations().addOutput('ServiceAnnotations');
  }
}
