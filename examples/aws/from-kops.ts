import { join } from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { ClusterNetwork } from 'cdk-cluster-network/aws';
import type { Construct } from 'constructs';
import { lockFile } from '../lock';

/** The network of a kOps manifest. The outputs go back into that manifest, and onto its Services. */
export class FromKops extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, { env: { region: 'eu-north-1' } });

    const network = ClusterNetwork.fromKopsManifest(this, 'Network', {
      manifestFile: join(__dirname, 'cluster.yaml'),
      lockFile,
    });
    network.kubernetes.kops().addOutput('Kops');
    network.kubernetes.serviceAnnotations().addOutput('ServiceAnnotations');
  }
}
