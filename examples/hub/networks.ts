// A hub and two spokes on one transit gateway. These props work under the AWS CDK and under cdktf alike.
import type { AclRule, AwsTier } from 'cdk-cluster-network/aws';

const zones = ['us-east-2a', 'us-east-2b'];
/** The company's networks, which have routes to each VPC's first range, and none to 100.64.0.0/10. */
const COMPANY = '10.0.0.0/8';
const NODES = '100.64.0.0/10';
const TRANSIT: AwsTier = { name: 'transit', type: 'isolated', prefixLength: 28 };
const REPLIES: AclRule['ports'] = ['1024-65535'];

/** Every spoke leaves for the internet through the hub, which has the only public subnets. */
export function hub(gatewayId: string) {
  return {
    clusterName: 'hub',
    cidr: '10.10.0.0/24',
    zones,
    tiers: [
      { name: 'transit', type: 'private', prefixLength: 27 },
      { name: 'utility', type: 'utility', prefixLength: 27 },
    ] satisfies AwsTier[],
    transitGateways: { [gatewayId]: { tier: 'transit', applianceMode: true } },
    routes: [COMPANY, NODES].map(
      (destination) =>
        ({ destination, kind: 'transit-gateway', id: gatewayId, tiers: ['transit', 'utility'] }) as const,
    ),
    serviceCidr: '172.20.0.0/16',
    podNetworking: 'overlay',
    flowLogs: { retentionDays: 90 },
  } as const;
}

/** Nodes and pods have a range that nobody routes to, and reach the company from the small one that is routed. */
export function spoke(name: string, cidr: string, nodeCidr: string, gatewayId: string) {
  const tiers: AwsTier[] = [
    { name: 'nodes', type: 'private', within: nodeCidr },
    { name: 'routable', type: 'isolated', prefixLength: 26 },
    {
      name: 'data',
      type: 'isolated',
      prefixLength: 27,
      dbSubnetGroup: true,
      networkAcl: {
        inbound: [{ tier: 'nodes', ports: [5432] }, { tier: 'data' }],
        outbound: [{ tier: 'nodes', ports: REPLIES }, { tier: 'data' }],
      },
    },
    TRANSIT,
  ];
  const gateway = { kind: 'transit-gateway', id: gatewayId } as const;
  return {
    clusterName: `${name}-spoke`,
    cidr,
    secondaryCidrs: [nodeCidr],
    zones,
    tiers,
    nat: 'none',
    egress: [gateway],
    transitGateways: { [gatewayId]: { tier: 'transit' } },
    routes: [{ ...gateway, destination: COMPANY, privateNat: 'routable' }],
    loadBalancerTiers: { internal: 'routable' },
    flowLogs: { retentionDays: 90 },
  } as const;
}

export const SPOKES = [
  ['production', '10.11.0.0/23', '100.64.0.0/16'],
  ['staging', '10.12.0.0/23', '100.65.0.0/16'],
] as const;
