// Programs written against the first release, on AWS. Never edit one: its fixture is what that release emitted.
import {
  aws_autoscaling as autoscaling,
  aws_certificatemanager as acm,
  aws_ec2 as ec2,
  aws_rds as rds,
  aws_route53 as route53,
  aws_s3 as s3,
  CfnParameter,
  NestedStack,
  Stack,
  Stage,
} from 'aws-cdk-lib';
import { ClusterNetwork, InternalLB, NetworkChecks, UtilitySubnets } from 'cdk-cluster-network/aws';
import { A, B, C, ENV } from '../support/aws';
import { type FakeSubnet, VPC } from '../support/aws-account';
import { cluster, group, subnet, yaml } from '../support/kops';

const lockFile = 'network.lock.json';
const tier = (type, more = {}) => ({ name: type, type, ...more });
const [PRIVATE, UTILITY] = [tier('private'), tier('utility')];

/** What the look-ups find. */
export const ACCOUNT: FakeSubnet[] = ['Private', 'Public', 'Isolated'].flatMap((kind, row) =>
  [A, B].map((zone, column) => ({
    id: `subnet-${kind.toLowerCase()}-${zone.at(-1)}`,
    zone,
    kind,
    cidr: `10.0.${row * 2 + column}.0/24`,
  })),
);

const planned = (scope, props = {}, id = 'Network') =>
  new ClusterNetwork(scope, id, { clusterName: 'shop', cidr: '10.0.0.0/16', zones: [A, B], lockFile, ...props });
const lookedUp = (scope, props = {}) =>
  ClusterNetwork.fromLookup(scope, 'Network', {
    clusterName: 'shop',
    subnetIds: ACCOUNT.map(({ id }) => id),
    ...props,
  });
const fromManifest = (scope, documents, props = {}) =>
  ClusterNetwork.fromKopsManifest(scope, 'Network', { manifest: yaml(...documents), lockFile, ...props });
const parameter = (stack, id) => new CfnParameter(stack, id).valueAsString;
const machine = {
  instanceType: new ec2.InstanceType('m5.large'),
  machineImage: ec2.MachineImage.genericLinux({ [ENV.region]: 'ami-0a' }),
};

/** What a program can read from a network. */
function read(network) {
  const { vpc, kubernetes, layout } = network;
  const ids = (subnets) => subnets.map(({ subnetId }) => subnetId);
  return {
    layout,
    zones: vpc.availabilityZones,
    listed: [vpc.publicSubnets, vpc.privateSubnets, vpc.isolatedSubnets].map(ids),
    selected: vpc.selectSubnets().subnetIds,
    utility: network.utilitySubnets && ids(network.utilitySubnets.subnets),
    kops: kubernetes.kops().value,
    service: kubernetes.serviceAnnotations().value,
  };
}

/** Each program is a list of steps: the first version, then edits of it. They share one folder, and so one lock. */
export const AWS_PROGRAMS: Record<string, ((stack: Stack) => unknown)[]> = {
  defaults: [(stack) => read(planned(stack, { zones: [A, B, C], lockFile: undefined }))],
  'small-range': [(stack) => read(planned(stack, { cidr: '172.31.239.0/24', zones: [A, B, C], nat: 'single' }))],
  edits: [
    { zones: [B], maxZones: 3 },
    { zones: [A, B], nat: 'single' },
    { zones: [A, B], nat: 'single', ipv6: true, tiers: [tier('isolated', { prefixLength: 26 }), UTILITY, PRIVATE] },
    { zones: [A], ipv6: true },
  ].map((props) => (stack) => read(planned(stack, props))),
  'every-tier': [
    (stack) => {
      const network = planned(stack, {
        nodeZones: [B],
        secondaryCidrs: ['100.64.0.0/16'],
        tiers: [PRIVATE, tier('public', { zones: [B] }), tier('pods'), tier('isolated', { minHosts: 50 }), UTILITY],
        podNetworking: 'vpc-cni-prefix',
        capacity: { nodes: 20 },
        reserved: ['10.0.0.0/20'],
        subnetNames: { [`private-${B}`]: 'nodes' },
        ipv6: true,
        clusterTag: true,
        karpenterDiscovery: true,
        tags: { team: 'platform' },
      });
      const { kubernetes } = network;
      kubernetes.kops().addOutput('Kops');
      kubernetes.eksctl().addOutput('Eksctl');
      kubernetes.eniConfigs({ securityGroupIds: ['sg-0a'] }).addOutput('Eni');
      kubernetes.ingressAnnotations({ scheme: 'internet-facing' }).addOutput('Ingress');
      return read(network);
    },
  ],
  'zone-ids': [
    (stack) => {
      const network = planned(stack, { zones: ['use2-az2', 'use2-az1'], nodeZones: ['use2-az1'] });
      new InternalLB(stack, 'Api', { network, ports: [443] });
      return read(network);
    },
  ],
  'local-zone': [(stack) => read(planned(stack, { zones: [A, 'us-east-2-cmh-1a'] }))],
  'public-only': [(stack) => read(planned(stack, { tiers: [tier('public')], ipv6: true }))],
  'nat-in-node-subnets': [(stack) => read(planned(stack, { zones: [A], tiers: [PRIVATE, tier('public')] }))],
  endpoints: [
    (stack) => read(planned(stack, { tiers: [tier('isolated')], interfaceEndpoints: true, flowLogs: true })),
    (stack) => {
      const bucket = s3.Bucket.fromBucketName(stack, 'Logs', 'logs');
      const flowLogs = { destination: ec2.FlowLogDestination.toS3(bucket), trafficType: ec2.FlowLogTrafficType.REJECT };
      const props = { secondaryCidrs: ['10.1.0.0/16'], interfaceEndpoints: ['ssm'], s3Endpoint: false, flowLogs };
      return read(planned(stack, { tiers: [tier('isolated')], ...props }));
    },
  ],
  'elastic-ips': [
    (stack) => {
      const ids = ['eipalloc-0a', parameter(stack, 'Address')];
      const egress = [A, B].map((zone, index) => ({ kind: 'elastic-ip', id: ids[index], zones: [zone] }));
      return read(planned(stack, { egress }));
    },
  ],
  'transit-gateways': [
    (stack) => {
      const egress = [
        { kind: 'external', tiers: ['utility', 'batch'] },
        { kind: 'transit-gateway', id: 'tgw-0a', zones: [A] },
        { kind: 'transit-gateway', id: parameter(stack, 'Gateway') },
      ];
      const tiers = [PRIVATE, tier('private', { name: 'batch', zones: [A] }), tier('utility', { zones: [A] })];
      return read(planned(stack, { egress, tiers, ipv6: true }));
    },
  ],
  'no-egress': [(stack) => read(planned(stack, { zones: [A], tiers: [PRIVATE], ipv6: true }))],
  'standalone-utility': [
    (stack) => {
      const network = planned(stack, { tiers: [PRIVATE], nodeZones: [B], ipv6: true, tags: { team: 'platform' } });
      const { layout } = new UtilitySubnets(stack, 'Edge', { network, prefixLength: 24 });
      const outside = network.kubernetes.serviceAnnotations({ scheme: 'internet-facing' }).value;
      // The first release listed the new subnets' ranges as free in `network.layout`, so only their own is pinned.
      return { ...read(network), layout, outside };
    },
  ],
  'utility-beside-public': [
    (stack) => {
      const network = planned(stack, { tiers: [tier('public', { name: 'utility', zones: [A], prefixLength: 20 })] });
      return { ...read(network), layout: new UtilitySubnets(stack, 'Edge', { network }).layout };
    },
  ],
  'across-stacks': [
    (stack) => {
      const network = planned(stack, { tiers: [PRIVATE], nodeZones: [A] });
      const other = new Stack(stack.node.root, 'Other', { env: ENV });
      new UtilitySubnets(other, 'Edge', { network, nat: 'single', cidr: '10.0.240.0/20' });
      new InternalLB(other, 'Api', { network, ports: [6443] });
      new rds.SubnetGroup(other, 'Data', { vpc: network.vpc, vpcSubnets: network.multiZoneSubnets, description: 'x' });
    },
  ],
  'stage-and-nested-stack': [
    (stack) => {
      const outer = new Stack(new Stage(stack.node.root, 'Prod', { env: ENV }), 'Outer');
      new InternalLB(outer, 'Api', { network: planned(new NestedStack(outer, 'Inner'), { zones: [A] }), ports: [1] });
    },
  ],
  'network-load-balancers': [
    (stack) => {
      const network = planned(stack, { nat: 'none', tiers: [PRIVATE], ipv6: true, tags: { team: 'platform' } });
      const { vpc } = network;
      const hostedZone = new route53.PrivateHostedZone(stack, 'Zone', { vpc, zoneName: 'shop.internal' });
      const api = new InternalLB(stack, 'Api', {
        network,
        ports: [443, 6443],
        targetPorts: { 443: 30443 },
        healthCheck: { path: '/readyz', protocol: 'https', port: 6443 },
        certificates: [acm.Certificate.fromCertificateArn(stack, 'Tls', parameter(stack, 'Arn'))],
        hostedZone,
        recordName: 'api',
      });
      api.addTarget(new autoscaling.AutoScalingGroup(stack, 'Nodes', { vpc, ...machine }));
      api.addTarget(new ec2.Instance(stack, 'Node', { vpc, ...machine }));
      const dns = new InternalLB(stack, 'Dns', {
        network,
        ports: [53],
        protocol: 'tcp-udp',
        targetType: 'ip',
        addresses: { [A]: '10.0.0.53' },
        allowedSources: ['192.168.0.0/16', parameter(stack, 'Office')],
      });
      for (const address of ['10.0.0.9', parameter(stack, 'Target')]) dns.addTarget(address);
      new InternalLB(stack, 'Proxy', { network, ports: [3128], targetType: 'ip' }).addTarget('172.16.0.9');
      new InternalLB(stack, 'Syslog', { network, ports: [514], protocol: 'udp', allowedSources: [] });
      return [api.dnsName, dns.dnsName, Object.keys(api.targetGroups)];
    },
  ],
  'application-load-balancers': [
    (stack) => {
      const network = planned(stack, { nodeZones: [B], nat: 'none', tiers: [PRIVATE] });
      const certificates = [{ certificateArn: 'arn:aws:acm:us-east-2:111111111111:certificate/a' }];
      new InternalLB(stack, 'Web', { network, kind: 'application', ports: [80], targetType: 'ip' });
      new InternalLB(stack, 'Tls', { network, kind: 'application', ports: [443], protocol: 'https', certificates });
    },
  ],
  'looked-up': [
    (stack) => {
      const network = lookedUp(stack, { nodeZones: [A], subnets: { 'subnet-isolated-a': { type: 'pods' } } });
      new InternalLB(stack, 'Web', { network, kind: 'application', ports: [80] });
      return { ...read(network), eni: network.kubernetes.eniConfigs().text };
    },
  ],
  'looked-up-by-zone-id': [(stack) => read(lookedUp(stack, { vpcId: VPC, nodeZones: ['use2-az1'] }))],
  'utility-beside-looked-up': [
    (stack) => {
      const network = lookedUp(stack, { subnetIds: ['subnet-isolated-a', 'subnet-isolated-b', 'subnet-public-a'] });
      const props = { internetGatewayId: 'igw-0a', routeSubnetIds: ['subnet-isolated-b'], lockFile };
      const { layout } = new UtilitySubnets(stack, 'Edge', { network, ...props });
      return { ...read(network), layout };
    },
  ],
  'existing-vpc': [
    (stack) => {
      const inVpc = { vpcId: VPC, cidr: undefined, internetGatewayId: 'igw-0a', zones: [A] };
      planned(stack, { ...inVpc, s3Endpoint: true });
      const egress = [
        { kind: 'nat-gateway', id: 'nat-0a', zones: [A] },
        { kind: 'instance', id: 'i-0a' },
      ];
      return read(planned(stack, { ...inVpc, clusterName: 'batch', zones: [A, B], tiers: [PRIVATE], egress }, 'Batch'));
    },
  ],
  kops: [
    (stack) => {
      const subnets = [
        subnet('DualStack', A, { cidr: '10.5.64.0/19', ipv6CIDR: '/64#a', egress: 'eipalloc-0a' }),
        subnet('Private', B),
        subnet('Utility', A),
      ];
      return read(fromManifest(stack, [cluster({ networkCIDR: '10.5.0.0/16', subnets }), group([A])]));
    },
  ],
  'kops-with-ids': [
    (stack) => {
      const subnets = [
        subnet('Private', A, { id: 'subnet-private-a' }),
        subnet('Utility', A, { id: 'subnet-public-a' }),
      ];
      return read(fromManifest(stack, [cluster({ networkID: VPC, subnets })]));
    },
  ],
  checks: [
    (stack) => {
      NetworkChecks.addTo(stack.node.root, { waivers: { overlap: 'Not deployed together' } });
      new ec2.CfnSubnet(stack, 'Odd', { vpcId: 'vpc-1', cidrBlock: '10.0.0.1/24' });
      new ec2.CfnSubnet(stack, 'Tiny', { vpcId: 'vpc-1' }).addPropertyOverride('CidrBlock', '10.0.0.0/30');
    },
  ],
};
