import { placementGuard } from '../cdktf/placement-guard';
import type { GceNetwork } from '../terraform/gce/network';

export const guardPlacements = placementGuard<GceNetwork>(
  'gce',
  /^google_(container_(cluster|node_pool)|compute_router_nat|service_networking_connection)$/,
  (configs, networks) => {
    const { gceMemberFaults }: typeof import('../synth/member-faults') = require('../synth/member-faults');
    const subnetPaths = ({ emitted }: GceNetwork): string[] =>
      emitted.keys().flatMap((key) => (key.startsWith('subnet') ? emitted.find(key)!.node.path : []));
    return gceMemberFaults(configs, networks.map(subnetPaths));
  },
);
