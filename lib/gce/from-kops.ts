import type { Construct } from 'constructs';
import { gceNetworkOf } from '../kubernetes/kops/gce';
import { reporter } from '../synth/framework';
import { checkBuildable, loadCluster } from '../synth/kops';
import { checkManifestRanges } from '../synth/manifest-findings';
import { CDKTF } from './cdktf';
import { ClusterNetwork } from './cluster-network';
import { type ClusterNetworkKopsProps, KOPS_PROPS, KOPS_PROPS_FOR_NEW_SUBNETS } from './props';

export function fromKopsManifest(scope: Construct, id: string, props: ClusterNetworkKopsProps): ClusterNetwork {
  const cluster = loadCluster('gce', props, [...KOPS_PROPS, ...KOPS_PROPS_FOR_NEW_SUBNETS]);
  const findings = checkManifestRanges(cluster);
  const kops = gceNetworkOf(cluster, props.cidr);
  const { planned, listed } = kops;
  const given = {
    ...checkBuildable(kops, props, KOPS_PROPS_FOR_NEW_SUBNETS),
    project: (props.project ?? (listed ?? planned)!.project)!,
  };
  const network = listed
    ? ClusterNetwork.fromLookup(scope, id, { ...listed, ...given })
    : new ClusterNetwork(scope, id, {
        ...planned!,
        ...given,
        reserved: planned!.reserved!.concat(props.reserved ?? []),
      });
  reporter(CDKTF, network, props.waivers)(findings);
  return network;
}
