// For each rule that rests on reach or on our emitters' care: what it says, a faulty stack, and its mended twin.
import {
  acl,
  attachment,
  gatewayEndpoint,
  interfaceEndpoint,
  route,
  routed,
  uses,
  viaTransit,
  VpcId,
} from '../support/routed';
import { config, eks, link, ref, resource, subnet } from '../support/templates';

const nodes = (name, more = {}) =>
  routed({
    Nodes: resource('EKS::Nodegroup', { ClusterName: 'shop', Subnets: [name, 'B', 'C'].map(ref) }),
    ...more,
  });
const ENDPOINTS = {
  S3: gatewayEndpoint('s3', 'Isolated'),
  Api: interfaceEndpoint('ecr.api'),
  Dkr: interfaceEndpoint('ecr.dkr'),
  Sts: interfaceEndpoint('sts'),
};
const vpc = (props) => resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', ...props });
const pods = (sources, more = { DependsOn: 'More' } as any) =>
  routed({
    More: resource('EC2::VPCCidrBlock', { VpcId, CidrBlock: '100.64.0.0/16' }),
    Pods: { ...subnet('100.64.0.0/18', 'b'), ...more },
    Group: resource('EC2::SecurityGroup', {
      VpcId,
      SecurityGroupIngress: sources.map((CidrIp) => ({ IpProtocol: 'tcp', FromPort: 443, ToPort: 443, CidrIp })),
    }),
    Sts: interfaceEndpoint('sts', { SecurityGroupIds: [{ 'Fn::GetAtt': ['Group', 'GroupId'] }] }),
  });
const BOTH = [{ 'Fn::GetAtt': 'Vpc.CidrBlock' }, '100.64.0.0/16'];
const dns64 = (more = {}, DependsOn = ['Six']) =>
  routed({
    Six: resource('EC2::VPCCidrBlock', { VpcId, AmazonProvidedIpv6CidrBlock: true }),
    B: {
      ...subnet('10.0.1.0/24', 'b', { Ipv6CidrBlock: { 'Fn::ImportValue': 'range' }, EnableDns64: true }),
      DependsOn,
    },
    Egress: resource('EC2::EgressOnlyInternetGateway', { VpcId }),
    Out6: route('Private', '::/0', { EgressOnlyInternetGatewayId: ref('Egress') }),
    ...more,
  });
const NAT64 = { Nat64: route('Private', '64:ff9b::/96', { NatGatewayId: ref('Nat') }) };
const karpenter = (MapPublicIpOnLaunch) =>
  routed({
    A: subnet('10.0.0.0/24', 'a', { MapPublicIpOnLaunch, Tags: [{ Key: 'karpenter.sh/discovery', Value: 'shop' }] }),
  });
const office = (subnets, more = {}) =>
  routed({ Attachment: attachment(subnets), Office: viaTransit('192.168.0.0/16'), ...more });
const other = (CidrBlock, more) => routed({ Other: vpc({ CidrBlock }), ...more });
const peered = (more = {}) =>
  other('10.1.0.0/16', {
    Peer: resource('EC2::VPCPeeringConnection', { VpcId, PeerVpcId: ref('Other') }),
    Theirs: resource('EC2::RouteTable', { VpcId: ref('Other') }),
    There: route('Private', '10.1.0.0/16', { VpcPeeringConnectionId: ref('Peer') }),
    ...more,
  });
const spoke = (cidr) =>
  other(cidr, {
    Attachment: attachment(['B']),
    Second: resource('EC2::TransitGatewayAttachment', { VpcId: ref('Other'), TransitGatewayId: 'tgw-1' }),
  });
const fixed = (PrivateIPv4Address) =>
  routed({
    Lb: resource('ElasticLoadBalancingV2::LoadBalancer', {
      Type: 'network',
      Scheme: 'internal',
      SubnetMappings: [{ SubnetId: ref('B'), PrivateIPv4Address }],
    }),
  });
const tags = (length) => routed({ Vpc: vpc({ Tags: Array.from({ length }, (_, Key) => ({ Key, Value: 'x' })) }) });
const services = (ServiceIpv4Cidr) =>
  routed({ Eks: resource('EKS::Cluster', { ...eks('BC').Properties, KubernetesNetworkConfig: { ServiceIpv4Cidr } }) });

const nat = (fields = {}) => ({
  name: 'nat',
  router: '${google_compute_router.router.name}',
  nat_ip_allocate_option: 'AUTO_ONLY',
  source_subnetwork_ip_ranges_to_nat: 'ALL_SUBNETWORKS_ALL_IP_RANGES',
  ...fields,
});
const withNat = (edits) => config({ 'router.router': { name: 'router', network: link('network.net') }, ...edits });
const listing = (...ranges) => ({
  source_subnetwork_ip_ranges_to_nat: 'LIST_OF_SUBNETWORKS',
  subnetwork: [{ name: link('subnetwork.nodes'), source_ip_ranges_to_nat: ranges, secondary_ip_range_names: ['pods'] }],
});
const PODS = { secondary_ip_range: [{ range_name: 'pods', ip_cidr_range: '10.4.0.0/14' }] };
function gke(fields, edits = {}) {
  const stack = withNat({ 'subnetwork.nodes': PODS, ...edits });
  stack.resource.google_container_cluster = { gke: { name: 'gke', subnetwork: link('subnetwork.nodes'), ...fields } };
  return stack;
}
const PRIVATE = { private_cluster_config: { enable_private_nodes: true } };
const named = (cluster_secondary_range_name) => gke({ ip_allocation_policy: { cluster_secondary_range_name } });
const PROXY = {
  name: 'proxy',
  network: link('network.net'),
  ip_cidr_range: '10.9.0.0/23',
  purpose: 'REGIONAL_MANAGED_PROXY',
  role: 'ACTIVE',
};
const proxied = (more = {}) =>
  config({ 'subnetwork.proxy': PROXY, 'forwarding_rule.api': { load_balancing_scheme: 'INTERNAL_MANAGED', ...more } });
const peering = (from, to) => ({ name: from, network: link(`network.${from}`), peer_network: link(`network.${to}`) });
const gcePeers = (more = {}) =>
  config({
    'network.far': { name: 'far', auto_create_subnetworks: false },
    'network_peering.out': peering('net', 'far'),
    ...more,
  });
const ports = (count) => config({ 'forwarding_rule.api': { ports: Array.from({ length: count }, (_, n) => 80 + n) } });
const dynamic = (min_ports_per_vm) =>
  withNat({ 'router_nat.nat': nat({ enable_dynamic_port_allocation: true, min_ports_per_vm }) });

// prettier-ignore
export const REACH_CASES: [string, string, object, object][] = [
  ['nodes-without-egress', 'warning: Nodes has nodes in D, with no way to the internet and no endpoint for ecr.api, ecr.dkr, s3 and sts, so they cannot join', nodes('D'), nodes('D', ENDPOINTS)],
  ['nodes-without-egress', 'no endpoint for s3, so', nodes('D', { ...ENDPOINTS, S3: gatewayEndpoint('s3', 'Private') }), nodes('D', { UseD: uses('D', 'Private') })],
  ['nodes-without-egress', 'warning: google_container_cluster.gke has private nodes in google_compute_subnetwork.nodes, which has no Cloud NAT', gke(PRIVATE), gke(PRIVATE, { 'router_nat.nat': nat() })],
  ['nodes-without-egress', 'no Private Google Access', gke(PRIVATE, { 'router_nat.nat': nat(listing('LIST_OF_SECONDARY_IP_RANGES')) }), gke(PRIVATE, { 'subnetwork.nodes': { private_ip_google_access: true } })],
  ['nat-without-internet', 'warning: Nat is in A, which has no route to an internet gateway', routed({ Out: undefined }), routed()],
  ['conflict', 'error: Second takes the route to 0.0.0.0/0 in Private, as ViaNat does', routed({ Second: route('Private', '0.0.0.0/0', { TransitGatewayId: 'tgw-1' }) }), routed({ Second: route('Isolated', '0.0.0.0/0', { TransitGatewayId: 'tgw-1' }) })],
  ['conflict', 'error: Two takes the attachment of Vpc to tgw-1, as One does', routed({ One: attachment(['B']), Two: attachment(['C']) }), routed({ One: attachment(['B']), Two: attachment(['C'], 'tgw-2') })],
  ['conflict', 'Again takes the route table of B, as UseB does', routed({ Again: uses('B', 'Public') }), routed()],
  ['conflict', 'Two takes the private DNS name of sts in Vpc', routed({ One: interfaceEndpoint('sts'), Two: interfaceEndpoint('sts') }), routed({ One: interfaceEndpoint('sts'), Two: interfaceEndpoint('sts', { PrivateDnsEnabled: false }) })],
  ['conflict', 'takes the NAT of google_compute_subnetwork.nodes, as google_compute_router_nat.one does', withNat({ 'router_nat.one': nat(), 'router_nat.two': nat(listing('PRIMARY_IP_RANGE')) }), withNat({ 'router_nat.one': nat(listing('LIST_OF_SECONDARY_IP_RANGES')), 'router_nat.two': nat(listing('PRIMARY_IP_RANGE')) })],
  ['dns-hostnames-off', 'error: Sts has private DNS in Vpc, which has DNS hostnames off', routed({ Vpc: vpc({}), Sts: interfaceEndpoint('sts') }), routed({ Vpc: vpc({}), Sts: interfaceEndpoint('sts', { PrivateDnsEnabled: false }) })],
  ['dns-hostnames-off', 'warning: Eks is in Vpc, which has DNS support off, so its nodes cannot register', routed({ Vpc: vpc({ EnableDnsHostnames: true, EnableDnsSupport: false }), Eks: eks('BC') }), routed({ Eks: eks('BC') })],
  ['endpoint-shuts-out-pods', "warning: Sts admits the VPC's first range, 10.0.0.0/16, and not the pods in Pods; have its security group allow TCP port 443 from 100.64.0.0/16", pods(BOTH.slice(0, 1)), pods(BOTH)],
  ['endpoint-hides-oidc', 'warning: Eks has private DNS for EKS', routed({ Eks: interfaceEndpoint('eks') }), routed({ Eks: interfaceEndpoint('eks-auth') })],
  ['eks-service-range', 'error: Eks has the Service range 100.64.0.0/16, which is outside 10.0.0.0/8, 172.16.0.0/12 and 192.168.0.0/16, and EKS takes no other; use a range in one of those, such as 10.100.0.0/16', services('100.64.0.0/16'), services('10.100.0.0/16')],
  ['gke-missing-range', 'error: google_container_cluster.gke names the secondary range "pod", which google_compute_subnetwork.nodes does not have; add it there, or use one of "pods"', named('pod'), named('pods')],
  ['dns64-without-nat64', 'warning: B has DNS64, and no route takes 64:ff9b::/96 to a NAT gateway', dns64(), dns64(NAT64)],
  ['karpenter-in-public-subnet', 'warning: A is tagged karpenter.sh/discovery', karpenter(false), karpenter(true)],
  ['dead-route', 'warning: Office takes the traffic of C nowhere, since Attachment has no subnet in us-east-2c', office(['B']), office(['B', 'C'])],
  ['dead-route', 'warning: Peer has no route from Other', peered(), peered({ Back: route('Theirs', '10.0.0.0/16', { VpcPeeringConnectionId: ref('Peer') }) })],
  ['dead-route', 'stays inactive, since google_compute_network.far has no peering', gcePeers(), gcePeers({ 'network_peering.back': peering('far', 'net') })],
  ['acl-drops-replies', 'warning: Acl lets connections to the internet out, and drops their replies, so none works from B; allow inbound TCP on ports 1024-65535', routed(acl(['B'], 'out 1 allow 0.0.0.0/0', 'in 1 allow 10.0.0.0/16')), routed(acl(['B'], 'out 1 allow 0.0.0.0/0', 'in 1 deny 0.0.0.0/0 3389', 'in 2 allow 0.0.0.0/0 1024-65535'))],
  ['acl-drops-replies', 'so none works from B and C', routed(acl(['A'], 'out 1 allow 0.0.0.0/0', 'in 1 allow 10.0.0.0/16', 'in 2 allow 0.0.0.0/0 32768-65535')), routed(acl(['A'], 'out 1 allow 0.0.0.0/0', 'in 1 allow 10.0.0.0/16', 'in 2 allow 0.0.0.0/0 1024-65535'))],
  ['missing-dependency', 'warning: Pods needs More, and nothing makes it wait for that, so its first deploy can fail; add More to its DependsOn', pods(BOTH, {}), pods(BOTH)],
  ['missing-dependency', 'B needs Six', dns64(NAT64, []), dns64(NAT64)],
  ['missing-dependency', 'Office needs Attachment', office(['B', 'C'], { Office: route('Private', '192.168.0.0/16', { TransitGatewayId: 'tgw-1' }) }), office(['B', 'C'])],
  ['missing-dependency', 'add google_compute_subnetwork.proxy to its depends_on', proxied(), proxied({ depends_on: ['google_compute_subnetwork.proxy'] })],
  ['connected-overlap', 'warning: Second attaches Other (10.0.0.0/20) to the transit gateway of Vpc (10.0.0.0/16)', spoke('10.0.0.0/20'), spoke('10.1.0.0/20')],
  ['refused-setting', 'error: Vpc has 52 tags, and AWS allows 50; remove 2', tags(52), tags(50)],
  ['refused-setting', 'Office routes 10.0.128.0/17 out of Vpc', office(['B', 'C'], { Office: viaTransit('10.0.128.0/17') }), office(['B', 'C'], { Office: viaTransit('10.0.0.0/8') })],
  ['refused-setting', 'Attachment has a subnet in us-east-2-chi-1a', office(['B', 'C', 'E'], { E: subnet('10.0.9.0/24', '-chi-1a') }), office(['B', 'C'], { E: subnet('10.0.9.0/24', '-chi-1a') })],
  ['refused-setting', 'Lb has the address 10.0.1.3, which B cannot give out; use one from 10.0.1.4 to 10.0.1.254', fixed('10.0.1.3'), fixed('10.0.1.4')],
  ['refused-setting', 'use one from 10.0.0.2 to 10.0.15.253', config({ 'address.api': { address: '10.1.0.2' } }), config({ 'address.api': { address: '10.0.0.2' } })],
  ['refused-setting', 'Own has private DNS for S3, which AWS refuses while Vpc has no gateway endpoint', routed({ Own: interfaceEndpoint('s3') }), routed({ Own: interfaceEndpoint('s3'), S3: ENDPOINTS.S3 })],
  ['docker-range', "warning: Other has the range 172.17.0.0/20, which overlaps Docker's bridge", other('172.17.0.0/20', {}), other('172.18.0.0/20', {})],
  ['docker-range', 'nodes has the range 172.16.0.0/12', config({ 'subnetwork.nodes': { ip_cidr_range: '172.16.0.0/12' } }), config()],
  ['refused-setting', 'lists 6 ports, and Google allows 5', ports(6), ports(5)],
  ['refused-setting', 'has both IPv4 and IPv6 sources', config({ 'firewall.probes': { source_ranges: ['35.191.0.0/16', '2600:2d00:1:b029::/64'] } }), config()],
  ['refused-setting', 'has min_ports_per_vm = 100, which must be a power of two when ports are dynamic; use 128', dynamic(100), dynamic(128)],
  ['refused-setting', 'is a proxy-only subnet with flow logs', config({ 'subnetwork.proxy': { ...PROXY, log_config: { flow_sampling: 1 } } }), config({ 'subnetwork.proxy': PROXY })],
];
