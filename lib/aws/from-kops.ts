import type { Construct } from 'constructs';
import { awsNetworkOf } from '../kubernetes/kops/aws';
import { reporter } from '../synth/framework';
import { checkBuildable, loadCluster } from '../synth/kops';
import { checkManifestRanges } from '../synth/manifest-findings';
import { CDK } from './cdk';
import { ClusterNetwork } from './cluster-network';
import { type ClusterNetworkKopsProps, KOPS_PROPS, KOPS_PROPS_FOR_NEW_SUBNETS } from './props';

export function fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
  const cluster = loadCluster('aws', props, [...KOPS_PROPS, ...KOPS_PROPS_FOR_NEW_SUBNETS]);
  const findings = checkManifestRanges(cluster);
  const kops = awsNetworkOf(cluster);
  const given = checkBuildable(kops, props, KOPS_PROPS_FOR_NEW_SUBNETS);
  const network = kops.listed
    ? ClusterNetwork.fromLookup(scope, id, { ...kops.listed, ...given })
    : new ClusterNetwork(scope, id, { ...kops.planned!, ...given });
  reporter(CDK, network, props.waivers)(findings);
  return network;
}
