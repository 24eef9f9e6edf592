// Files that, between them, make every kind of block that a module can have.
import { A, B } from './aws';
import { BASE, GROUP } from './gce';

const aws = { cloud: 'aws', clusterName: 'test', cidr: '10.0.0.0/16', zones: [A, B] };
const gce = { cloud: 'gce', ...BASE, cidr: '10.0.0.0/16' };
const tier = (type, more = {}) => ({ name: type, type, ...more });
const gateway = { kind: 'transit-gateway', id: '${var.gateway}' };

export const EVERY_KIND = {
  aws: {
    ...aws,
    secondaryCidrs: ['100.64.0.0/16'],
    ipv6: true,
    tiers: [
      tier('private'),
      tier('pods'),
      tier('utility'),
      tier('isolated', {
        dbSubnetGroup: true,
        networkAcl: { inbound: [{ tier: 'private' }], outbound: [{ tier: 'private' }] },
      }),
    ],
    routes: [{ ...gateway, destination: '172.16.0.0/16', tiers: ['pods'], privateNat: 'private' }],
    flowLogs: true,
    interfaceEndpoints: ['s3', 'ecr.api'],
    peers: {
      tools: { vpcId: 'vpc-0123456789abcdef0', ranges: ['10.1.0.0/16'] },
      hub: { connectionId: 'pcx-0123456789abcdef0', ranges: ['10.2.0.0/16'] },
    },
    loadBalancers: {
      api: { ports: [443], endpointService: { allowedPrincipals: ['*'] }, hostedZone: 'Z1', recordName: 'api' },
      web: { kind: 'application', ports: [80], targetType: 'ip', targets: ['10.0.0.9'] },
    },
    kubernetes: { kops: true, eksctl: true, ingressAnnotations: true, eniConfigs: true, subnetSelectorTerms: true },
  },
  'aws with a regional NAT': {
    ...aws,
    nat: 'regional',
    tiers: [tier('private')],
    utilitySubnets: {},
    routes: [{ kind: 'vpn-gateway', id: 'vgw-0123456789abcdef0', destination: '172.16.0.0/16' }],
  },
  gce: {
    ...gce,
    ipv6: true,
    natAddresses: 1,
    flowLogs: true,
    iapSsh: true,
    tiers: ['private', 'pods', 'services', 'utility', 'proxy', 'control-plane', 'private-services'].map((type) =>
      tier(type),
    ),
    peers: { tools: { network: '${var.tools}', ranges: ['10.1.0.0/16'] } },
    loadBalancers: {
      api: { ports: [443], allowedSources: ['10.9.0.0/24'] },
      tcp: { kind: 'proxy', ports: [443], backends: [{ instanceGroup: GROUP, portName: 'api' }] },
      web: { kind: 'proxy', protocol: 'http', ports: [80] },
    },
    kubernetes: { kops: true, gkeIpAllocation: true },
  },
};
