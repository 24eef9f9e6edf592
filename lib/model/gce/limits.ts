// From Google's pages of quotas for VPC, Cloud NAT and Cloud Load Balancing.
import type { Limit } from '../limits';
import type { GceResource } from './resources';

export const GCE_LIMITS: readonly Limit<GceResource>[] = [
  {
    what: 'peerings',
    most: 25,
    fix: 'put some clusters in one network',
    count: ({ kind }) => kind === 'peering' && ['the network', 1],
  },
  {
    what: 'subnets',
    most: 50,
    fix: 'have fewer private tiers',
    count: (nat) => nat.kind === 'nat' && [`Cloud NAT ${nat.name}`, nat.subnetwork?.length ?? 0],
  },
  {
    what: 'backends',
    most: 50,
    fix: 'give fewer and larger groups',
    count: (service) =>
      service.kind === 'backend-service' && [`backend service ${service.name}`, service.backend.length],
  },
  {
    what: 'labels',
    most: 64,
    isFixed: true,
    fix: 'remove some',
    count: (each) => 'labels' in each && [`${each.kind} ${each.name}`, Object.keys(each.labels ?? {}).length],
  },
];
