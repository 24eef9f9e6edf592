// For each prop, the values that an edit may give it, and for the others, why they are left alone.
import type { Program } from './programs';

const [A, B, C] = [...'abc'].map((letter) => `us-east-2${letter}`);
const tier = (type, name = type, prefixLength = 22) => ({ name, type, prefixLength });
const [PRIVATE, UTILITY, PODS] = [tier('private'), tier('utility', 'utility', 24), tier('pods', 'pods', 20)];
const eip = (id, ...zones) => ({ kind: 'elastic-ip', id, zones });
const tgw = (id, ...zones) => ({ kind: 'transit-gateway', id, zones: zones.length > 0 ? zones : undefined });
const route = (kind, id, more = {}) => ({ destination: '192.168.0.0/16', kind, id, ...more });
const certificates = (...ids) =>
  ids.map((id) => ({ certificateArn: `arn:aws:acm:us-east-2:111111111111:certificate/${id}` }));
const logGroup = (name) => ({ logGroupArn: `arn:aws:logs:us-east-2:111111111111:log-group:${name}` });
const natAddress = (name) =>
  `https://www.googleapis.com/compute/v1/projects/demo-project/regions/us-east4/addresses/${name}`;
const group = (name, portName) => ({
  instanceGroup: `https://www.googleapis.com/compute/v1/projects/demo-project/zones/us-east4-a/instanceGroups/${name}`,
  portName,
});
const NEG = 'https://www.googleapis.com/compute/v1/projects/demo-project/zones/us-east4-a/networkEndpointGroups/pods';
const ANYWHERE = { cidr: '0.0.0.0/0' };
const ON_OFF = [true, undefined];
const OFF_ON = [false, undefined];
const GCE_LOGS = {
  flowSampling: 0.1,
  aggregationInterval: 'INTERVAL_1_MIN',
  metadata: 'EXCLUDE_ALL_METADATA',
  filterExpr: 'connection.dest_port == 443',
};

const NETWORK = {
  cidr: ['10.0.0.0/15', '10.4.0.0/16', '10.0.0.0/16'],
  pool: [{ cidr: '10.0.0.0/8' }, { cidr: '10.0.0.0/8', prefixLength: 16, reserved: ['10.9.0.0/16'] }, undefined],
  reserved: [['10.0.224.0/19'], undefined],
  capacity: [{ nodes: 10 }, { nodes: 10, podsPerNode: 16 }, undefined],
  podNetworking: ['overlay', undefined],
  serviceCidr: ['172.21.0.0/16', undefined],
  podCidr: ['100.96.0.0/11', undefined],
  clusterName: ['renamed', 'test'],
  ipv6: ON_OFF,
};
const TIER = {
  minHosts: [100, undefined],
  weight: [2, undefined],
  within: ['10.0.0.0/16', undefined],
};
const BALANCER = {
  targetPorts: [{ 443: 8443 }, undefined],
  host: [9, 8, undefined],
  allowPeers: ON_OFF,
};

/** `peering` stands for a call of `peerWith`, `host` for an address, and `apart` for a second stack. */
export const PROPS = {
  aws: {
    network: {
      ...NETWORK,
      zones: [[A, B, C], [C, B, A], [B, C], [A], [B, A], [A, B]],
      podNetworking: ['kubenet', ...NETWORK.podNetworking],
      nodeZones: [[A], [B], [A, B], [B, C], undefined],
      controlPlaneZones: [[A, B], [B, C], undefined],
      nat: ['single', 'regional', 'none', undefined],
      natZones: [[A], [B], undefined],
      egress: [
        [eip('eipalloc-1', A)],
        [eip('eipalloc-1', B)],
        [eip('$One', A), eip('$Two', B)],
        [eip('$Two', A), eip('$One', B)],
        [tgw('tgw-1')],
        [tgw('tgw-2', A)],
        [tgw('$One', A), tgw('$Two', B)],
        [tgw('$Two', A), tgw('$One', B)],
        [{ kind: 'nat-gateway', id: 'nat-1' }],
        [{ kind: 'instance', id: 'i-1', tiers: ['private'] }],
        [{ kind: 'external' }],
        undefined,
      ],
      routes: [
        [route('transit-gateway', 'tgw-1')],
        [route('transit-gateway', 'tgw-1', { tiers: ['utility'] })],
        [route('transit-gateway', 'tgw-2', { destination: '192.168.0.0/17' })],
        [route('transit-gateway', 'tgw-1', { zones: [A] })],
        [route('transit-gateway', 'tgw-1', { privateNat: 'utility' })],
        [route('transit-gateway', 'tgw-1', { destination: 'pl-0a' })],
        [route('transit-gateway', 'tgw-1', { destination: '2001:db8::/32' })],
        [route('peering', 'pcx-1')],
        [route('vpn-gateway', 'vgw-1')],
        [route('vpn-gateway', 'vgw-2')],
        undefined,
      ],
      secondaryCidrs: [['100.64.0.0/16'], ['100.64.0.0/17'], undefined],
      transitGateways: [
        { 'tgw-1': { applianceMode: true } },
        { 'tgw-1': { tier: 'utility' } },
        { 'tgw-1': { attached: true } },
        undefined,
      ],
      loadBalancerTiers: [{ internal: 'private', external: 'utility' }, { internal: 'utility' }, undefined],
      ipamPoolCidrs: [['10.0.0.0/8'], undefined],
      ipamPoolId: ['ipam-pool-1', 'ipam-pool-2', undefined],
      capacity: [
        { nodes: 10, instanceType: 'm5.large' },
        { nodes: 10, instanceType: { interfaces: 3, addressesPerInterface: 10 } },
        ...NETWORK.capacity,
      ],
      maxZones: [4, undefined],
      s3Endpoint: [{ tiers: ['private'] }, ...ON_OFF],
      dynamoDbEndpoint: [{ tiers: ['private'] }, ...ON_OFF],
      interfaceEndpoints: [['sts', 'logs'], ['sts'], undefined],
      endpointPrivateDns: [true, ...OFF_ON],
      endpointZones: [{ sts: [A] }, { sts: [B] }, undefined],
      flowLogs: [
        { retentionDays: 30, kmsKeyArn: 'arn:aws:kms:us-east-2:111111111111:key/logs' },
        { trafficType: 'REJECT' },
        { destination: { bucketArn: 'arn:aws:s3:::logs' } },
        { destination: { bucketArn: 'arn:aws:s3:::more-logs' } },
        { destination: logGroup('flows') },
        { destination: logGroup('flows'), roleArn: 'arn:aws:iam::111111111111:role/logs' },
        { logFormat: ['srcaddr', 'dstaddr'] },
        { maxAggregationInterval: 60 },
        ...ON_OFF,
      ],
      subnetNames: [{ [`private-${B}`]: 'nodes' }, undefined],
      tags: [{ team: 'platform' }, undefined],
      restrictDefaultSecurityGroup: [true, ...OFF_ON],
      clusterTag: ON_OFF,
      karpenterDiscovery: ON_OFF,
    },
    tiers: [PRIVATE, UTILITY, PODS, tier('private', 'batch'), tier('public'), tier('isolated')],
    tier: {
      ...TIER,
      cidrs: [{ [A]: '10.0.200.0/22', [B]: '10.0.204.0/22' }, undefined],
      zones: [[A], undefined],
      ipv6Indexes: [{ [A]: 200, [B]: 201 }, undefined],
      tags: [{ team: 'data' }, undefined],
      networkAcl: [
        { inbound: [ANYWHERE], outbound: [ANYWHERE] },
        {
          inbound: [{ cidr: '10.0.0.0/8', ports: [53], protocol: 'udp', action: 'deny' }, ANYWHERE],
          outbound: [ANYWHERE],
        },
        {
          inbound: [{ tier: 'utility' }],
          outbound: [{ tier: 'utility', ports: ['1024-65535'], protocol: 'tcp', action: 'allow' }],
        },
        undefined,
      ],
      dbSubnetGroup: ON_OFF,
      mapPublicIpOnLaunch: [true, ...OFF_ON],
      assignIpv6AddressOnCreation: [true, ...OFF_ON],
    },
    utility: [
      {},
      { nat: 'single' },
      { nat: 'none' },
      { prefixLength: 25 },
      { cidr: '10.0.208.0/22' },
      { zones: [B] },
      { apart: true },
      undefined,
    ],
    peering: [{ with: 'east' }, { with: 'east', tiers: ['private'] }, { with: 'west' }, undefined],
    balancer: {
      ...BALANCER,
      kind: ['application', undefined],
      tier: ['utility', undefined],
      ports: [[80, 443], [6443], [443]],
      protocol: ['udp', 'tcp-udp', 'https', undefined],
      targetType: ['ip', undefined],
      targets: [['10.0.0.10'], ['10.0.0.11'], ['2001:db8::1'], undefined],
      recordName: ['web', 'api', undefined],
      hostedZone: ['Z2', undefined],
      healthCheck: [{ path: '/readyz' }, { protocol: 'https', port: 8443 }, undefined],
      allowedSources: [['10.0.0.0/8'], ['10.0.0.0/9', '10.128.0.0/9'], [], undefined],
      certificates: [certificates(1), certificates(1, 2), certificates(2), undefined],
      endpointService: [
        { allowedPrincipals: ['arn:aws:iam::222222222222:root'] },
        { allowedPrincipals: ['*'], acceptanceRequired: false },
        undefined,
      ],
      preserveClientIp: ON_OFF,
      apart: ON_OFF,
    },
  },
  gce: {
    network: {
      ...NETWORK,
      project: ['other-project', 'demo-project'],
      hostProject: ['host-project', undefined],
      region: ['us-west1', 'us-east4'],
      networkName: ['main', undefined],
      mtu: [8896, 1500, undefined],
      routingMode: ['GLOBAL', undefined],
      nat: ['all-subnets', 'all-primary-ranges', 'none', undefined],
      webhookPorts: [[8443], [8443, 9443], [9443], undefined],
      natAddresses: [2, 1, [natAddress('given')], undefined],
      natMinPortsPerVm: [128, 32, undefined],
      natMaxPortsPerVm: [1024, 256, undefined],
      natLogging: ['ALL', undefined],
      natName: ['egress', undefined],
      routerName: ['egress', undefined],
      secondaryCidrs: [['100.64.0.0/16'], undefined],
      subnetNames: [{ private: 'nodes' }, { utility: 'edge' }, undefined],
      existingProxyCidr: ['10.9.0.0/23', undefined],
      nodeTags: [['nodes'], undefined],
      labels: [{ team: 'platform' }, undefined],
      flowLogs: [GCE_LOGS, ...ON_OFF],
      firewall: OFF_ON,
      iapSsh: ON_OFF,
    },
    tiers: [
      PRIVATE,
      UTILITY,
      PODS,
      tier('private', 'batch'),
      tier('public'),
      tier('isolated'),
      tier('pods', 'more', 20),
      tier('services'),
      tier('proxy', 'envoy', 24),
      tier('control-plane', 'masters', 28),
      tier('private-services', 'sql', 20),
    ],
    tier: {
      ...TIER,
      cidrs: [{ 'us-east4': '10.0.200.0/22' }, undefined],
      privateGoogleAccess: OFF_ON,
      flowLogs: [GCE_LOGS, ...ON_OFF],
    },
    utility: [
      {},
      { proxySubnet: true },
      { prefixLength: 25 },
      { cidr: '10.0.208.0/22' },
      { subnetNames: { utility: 'front' } },
      undefined,
    ],
    peering: [{ with: 'east' }, { with: 'west' }, undefined],
    balancer: {
      ...BALANCER,
      kind: ['proxy', undefined],
      ports: [[80, 443], [1, 2, 3, 4, 5, 443], [443]],
      protocol: ['udp', 'http', undefined],
      name: ['api', 'front', undefined],
      backends: [
        [group('nodes', 'https')],
        [group('nodes', 'api'), group('more', 'api')],
        [{ neg: NEG }],
        [],
        undefined,
      ],
      healthCheck: [{ path: '/readyz', port: 8080 }, { protocol: 'https', port: 8443 }, undefined],
      allowedSources: [[], ['10.0.0.0/8'], undefined],
      targetTags: [['control-plane'], undefined],
      globalAccess: ON_OFF,
    },
  },
};

/** The props that each of the words above sets. */
export const STANDS_FOR = {
  aws: { host: 'addresses' },
  gce: { host: 'address' },
};

const ON_BOTH = {
  'Only a module has it, and hcl.test.ts or extends.test.ts changes it': 'extends format',
  'It changes no resource':
    '$schema kubernetes waivers lockFile frozenLock lookups contextFile lookupTimeout loadBalancers.waivers ' +
    'utilitySubnets.waivers utilitySubnets.lockFile utilitySubnets.frozenLock',
  'It says which entry of the lock this is, and renames.test.ts changes that':
    'cloud id stack utilitySubnets.id utilitySubnets.network loadBalancers.network',
};

export const NOT_EDITED = {
  aws: {
    ...ON_BOTH,
    'It says where the stack deploys': 'region provider',
    'It changes only tags, and hcl.test.ts changes it': 'cdkTags',
    'It is for a VPC that is made elsewhere, which needs a look-up':
      'vpcId internetGatewayId adopted utilitySubnets.internetGatewayId utilitySubnets.routeSubnetIds',
    'A module states it of its peer, while peerWith reads it from the other network':
      'peers.vpcId peers.connectionId peers.ranges peers.region peers.ownerId',
    "It names a host of the user's, which is attached as an address is":
      'loadBalancers.targets.autoScalingGroupName loadBalancers.targets.instanceId loadBalancers.targets.ipAddress ' +
      'loadBalancers.targets.securityGroupIds',
  },
  gce: {
    ...ON_BOTH,
    'It is for a network that is made elsewhere, or it starts a look-up':
      'network existingNetwork preflight adopted adoptSubnets utilitySubnets.adoptSubnets',
    'A module states it of its peer, while peerWith reads it from the other network': 'peers.network peers.ranges',
    'It is only for AWS': 'tiers.zones tiers.ipv6Indexes capacity.instanceType',
  },
};

/** A program with one of nearly everything, so that most edits have something to replace. */
export const FULL: Record<string, Program> = {
  aws: {
    network: {
      zones: [A, B],
      tiers: [PRIVATE, UTILITY],
      ipv6: true,
      flowLogs: true,
      s3Endpoint: true,
      interfaceEndpoints: ['sts'],
      routes: [route('transit-gateway', 'tgw-1')],
    },
    peering: { with: 'east' },
    balancers: {
      api: { recordName: 'api', targetType: 'ip', endpointService: { allowedPrincipals: ['*'] } },
      web: { kind: 'application', certificates: certificates(1, 2) },
    },
    nodeGroup: true,
  },
  gce: {
    network: { tiers: [PRIVATE, PODS, UTILITY], natAddresses: 1, flowLogs: true, iapSsh: true },
    peering: { with: 'east' },
    balancers: {
      api: { allowedSources: ['10.9.0.0/24'] },
      web: { kind: 'proxy', protocol: 'http' },
      tcp: { kind: 'proxy' },
    },
  },
};

const PLAIN = { network: { tiers: [PRIVATE, UTILITY] }, balancers: { api: {} } };
const withNetwork = (props) => ({ ...PLAIN, network: { ...PLAIN.network, ...props } });
const BARE = { network: { ...PLAIN.network, ipv6: true } };
const withApi = (api) => ({ ...PLAIN, balancers: { api } });

/** A program in which a prop can be edited, for those that the full one refuses. */
export const START_FOR: Record<string, Record<string, Program | undefined>> = {
  aws: {
    ipv6: BARE,
    'loadBalancers.tier': withApi({ kind: 'application' }),
    'tiers.weight': BARE,
    'tiers.cidrs': BARE,
    'tiers.zones': BARE,
    'tiers.ipv6Indexes': BARE,
    'tiers.networkAcl': {
      ...FULL.aws,
      network: { ...FULL.aws.network, transitGateways: { 'tgw-1': { tier: 'private' } } },
    },
    zones: { ...PLAIN, nodes: true },
    nodeZones: { ...PLAIN, nodes: true },
    egress: PLAIN,
    ipamPoolId: PLAIN,
    ipamPoolCidrs: withNetwork({ ipamPoolId: 'ipam-pool-1', secondaryCidrs: ['10.1.0.0/16'] }),
    tiers: { network: PLAIN.network, nodeGroup: true },
    'loadBalancers.kind': PLAIN,
    'loadBalancers.protocol': PLAIN,
    utilitySubnets: withNetwork({ tiers: [PRIVATE] }),
  },
  gce: {
    utilitySubnets: withNetwork({ tiers: [PRIVATE] }),
    nat: PLAIN,
    webhookPorts: withNetwork({ tiers: [PRIVATE, tier('control-plane', 'masters', 28)] }),
    existingProxyCidr: PLAIN,
    'loadBalancers.kind': PLAIN,
    'loadBalancers.targetPorts': withApi({ kind: 'proxy' }),
  },
};

/** The planner refuses to replace every subnet until the network is released, and AWS refuses another address. */
export const ALWAYS_REFUSED = {
  aws: ['cidr', 'loadBalancers.host'],
  gce: ['clusterName', 'hostProject', 'region', 'networkName'],
};

/** Where a sequence of random edits starts. */
export const STARTS: Record<string, Program[]> = {
  aws: [
    { network: { zones: [A, B], tiers: [PRIVATE, UTILITY] }, balancers: { api: {} }, nodes: true },
    { network: { zones: [A, B], tiers: [PRIVATE] }, utility: {}, balancers: { api: { host: 8, recordName: 'api' } } },
    { network: { zones: [A, B], tiers: [PRIVATE, UTILITY], egress: [eip('$One', A), eip('$Two', B)] } },
    {
      network: { zones: [A, B], tiers: [PRIVATE, PODS] },
      utility: { apart: true },
      balancers: { api: { apart: true } },
    },
  ],
  gce: [
    { network: { tiers: [PRIVATE, PODS, UTILITY] }, balancers: { api: { host: 8 } } },
    { network: { tiers: [PRIVATE, tier('private', 'batch'), UTILITY] }, balancers: { api: { kind: 'proxy' } } },
    { network: { tiers: [PRIVATE, PODS] }, utility: {}, balancers: { api: { kind: 'proxy', protocol: 'http' } } },
  ],
};
