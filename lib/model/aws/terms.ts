// What users of each engine call the network's subnets, so that advice names something that they have.
import type { Engine } from '../resources';
import type { SubnetKind } from './live';

export interface Terms {
  readonly multiZone: string;
  multiZoneOf(tier: string): string;
  /** The subnets of a kind that are in the node zones. */
  selected(kind: SubnetKind): string;
  /** The subnets of a public tier that are in the node zones. */
  publicTier(tier: string): string;
  /** How to name subnets so that no later edit changes them. */
  readonly pin: string;
  /** How to turn off the built-in node pools of Auto Mode. */
  readonly noNodePools: string;
}

/** What the constructs have as members, a module has as outputs. `name` is what the root module calls it. */
export function moduleTerms(name: string): Terms {
  return {
    ...TERMS.Terraform,
    multiZone: `module.${name}.multi_zone_subnet_ids`,
    selected: (kind) => `the subnets in module.${name}.${kind.toLowerCase()}_subnet_ids`,
    pin: `take its subnets from module.${name}.subnet_ids, by tier and zone`,
  };
}

export const TERMS: Readonly<Record<Engine, Terms>> = {
  CloudFormation: {
    multiZone: 'network.multiZoneSubnets',
    multiZoneOf: (tier) => `network.multiZoneSubnetsOf("${tier}")`,
    selected: (kind) => `the ${kind.toLowerCase()} subnets that network.vpc selects`,
    publicTier: (tier) => `{ subnetGroupName: "${tier}" }`,
    pin: 'name its subnets with subnetGroupName and availabilityZones',
    noNodePools: 'compute: { nodePools: [] }',
  },
  Terraform: {
    multiZone: 'network.multiZoneSubnetIds',
    multiZoneOf: (tier) => `network.multiZoneSubnetIdsOf("${tier}")`,
    selected: (kind) => `the subnets in network.${kind.toLowerCase()}SubnetIds`,
    publicTier: () => 'network.publicSubnetIds',
    pin: 'take its subnets from network.subnetIds, by tier and zone',
    noNodePools: 'node_pools = [] in compute_config',
  },
};
