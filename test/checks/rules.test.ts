import { RULES } from '../../lib/checks/rules';
import { IDLE_TAG } from '../../lib/model/aws/tags';
import { cluster, group, subnet as kopsSubnet } from '../support/kops';
import { balanced, checked, config, eks, link, ref, resource, subnet, template } from '../support/templates';
import { REACH_CASES } from './reach-cases';

const withRange = (cidr) => template({ D: subnet(cidr, 'a') });
const block = (CidrBlock) => ({ More: resource('EC2::VPCCidrBlock', { VpcId: ref('Vpc'), CidrBlock }) });
const tagged = (cidr, zone, Key) => subnet(cidr, zone, { Tags: [{ Key, Value: 'shared' }] });
const nodegroup = (...subnets) => ({
  Nodes: resource('EKS::Nodegroup', { ClusterName: 'shop', Subnets: subnets.map(ref) }),
});
const classic = (subnets) => ({
  Lb: resource('ElasticLoadBalancing::LoadBalancer', { Subnets: subnets.map(ref), Instances: [ref('Vm')] }),
  Vm: resource('EC2::Instance', { SubnetId: ref('A') }),
});
const byId = (cidr, id) => subnet(cidr, undefined, { AvailabilityZoneId: id });
const internal = (group = {}) => template(balanced('network', 'A', 'A', { balancer: { Scheme: 'internal' }, group }));
const addresses = (Id) =>
  template({ ...balanced('network', 'A', 'A', { group: { TargetType: 'ip', Targets: [{ Id }] } }), Nodes: undefined });
const kops = (spec, ...groups) => [
  cluster({ subnets: ['us-east-2a', 'us-east-2b'].map((zone) => kopsSubnet('Public', zone)), ...spec }),
  ...groups,
];

const second = (fields) =>
  config({
    'subnetwork.other': {
      name: 'other',
      network: 'net',
      region: 'asia-east1',
      ip_cidr_range: '10.1.0.0/20',
      ...fields,
    },
  });
const secondary = (ip_cidr_range) => second({ secondary_ip_range: [{ range_name: 'pods', ip_cidr_range }] });
const backend = (fields, service = {}) =>
  config({
    'region_backend_service.api': { backend: [{ group: link('instance_group.nodes'), ...fields }], ...service },
  });
const PROXY_ONLY = {
  name: 'proxy',
  network: link('network.net'),
  ip_cidr_range: '10.9.0.0/23',
  purpose: 'REGIONAL_MANAGED_PROXY',
};
const proxied = (proxy, edits = {}) =>
  config({
    'forwarding_rule.api': { load_balancing_scheme: 'INTERNAL_MANAGED' },
    'subnetwork.proxy': proxy && { ...PROXY_ONLY, ...proxy },
    ...edits,
  });
const crossRegion = (purpose) =>
  config({
    'global_forwarding_rule.web': { load_balancing_scheme: 'INTERNAL_MANAGED', subnetwork: link('subnetwork.nodes') },
    'subnetwork.proxy': { ...PROXY_ONLY, purpose },
  });
const HTTP = { load_balancing_scheme: 'INTERNAL_MANAGED', protocol: 'HTTP' };

const peered = (CidrBlock) =>
  template({
    Other: resource('EC2::VPC', { CidrBlock }),
    Peer: resource('EC2::VPCPeeringConnection', { VpcId: ref('Vpc'), PeerVpcId: ref('Other') }),
  });
/** `net` is peered with one network for each range. */
const peers = (...ranges) =>
  config(
    Object.assign(
      {},
      ...ranges.map((ip_cidr_range, index) => ({
        [`network.n${index}`]: { name: `n${index}`, auto_create_subnetworks: false },
        [`subnetwork.s${index}`]: { name: `s${index}`, network: link(`network.n${index}`), ip_cidr_range },
        [`network_peering.p${index}`]: { network: link('network.net'), peer_network: link(`network.n${index}`) },
      })),
    ),
  );
/** Each peering of a stack gets the one that the other network needs. */
function bothWays(stack) {
  const peerings = stack.resource.google_compute_network_peering;
  for (const [name, { network, peer_network }] of Object.entries<any>(peerings))
    peerings[`${name}-back`] = { network: peer_network, peer_network: network };
  return stack;
}
/** A is public, and B and C are private. */
const routed = (more, mapsAddresses = false) =>
  template({
    A: subnet('10.0.0.0/24', 'a', { MapPublicIpOnLaunch: mapsAddresses }),
    Gateway: resource('EC2::InternetGateway', {}),
    ...Object.fromEntries(
      Object.entries({ A: { GatewayId: ref('Gateway') }, B: { NatGatewayId: 'nat-1' } }).flatMap(([name, target]) => [
        [`Table${name}`, resource('EC2::RouteTable', { VpcId: ref('Vpc') })],
        [
          `Route${name}`,
          resource('EC2::Route', { RouteTableId: ref(`Table${name}`), DestinationCidrBlock: '0.0.0.0/0', ...target }),
        ],
        [
          `Use${name}`,
          resource('EC2::SubnetRouteTableAssociation', { SubnetId: ref(name), RouteTableId: ref(`Table${name}`) }),
        ],
      ]),
    ),
    UseC: resource('EC2::SubnetRouteTableAssociation', { SubnetId: ref('C'), RouteTableId: ref('TableB') }),
    ...more,
  });
const launched = (AssociatePublicIpAddress) =>
  routed({
    Launch: resource('EC2::LaunchTemplate', {
      LaunchTemplateData: { NetworkInterfaces: [{ AssociatePublicIpAddress }] },
    }),
    Nodes: resource('AutoScaling::AutoScalingGroup', {
      VPCZoneIdentifier: [...'ABC'].map(ref),
      LaunchTemplate: { LaunchTemplateId: ref('Launch') },
      Tags: [{ Key: 'kubernetes.io/cluster/shop' }],
    }),
  });
const eksWith = (properties, more = {}) =>
  template({ Eks: resource('EKS::Cluster', { ...eks('AB').Properties, ...properties }), ...more });
const services = (ServiceIpv4Cidr) => eksWith({ KubernetesNetworkConfig: { ServiceIpv4Cidr } });
const autoMode = (NodePools) =>
  eksWith({ ComputeConfig: { Enabled: true, NodePools } }, { B: tagged('10.0.1.0/24', 'b', IDLE_TAG), C: undefined });
const taggedFor = (name) =>
  eksWith(
    {},
    Object.fromEntries(
      [...'AB'].map((id, index) => [id, tagged(`10.0.${index}.0/24`, 'ab'[index], `kubernetes.io/cluster/${name}`)]),
    ),
  );
const endpoint = (subnets) =>
  template({
    D: subnet('10.0.3.0/24', 'a'),
    Sts: resource('EC2::VPCEndpoint', { VpcEndpointType: 'Interface', SubnetIds: [...subnets].map(ref) }),
  });

const NAMED = { cluster_secondary_range_name: 'pods', services_secondary_range_name: 'services' };
/** A regional cluster for each set of fields, on a subnet with a /20 for pods. */
function gke(clusters, pool?, servicesRange = '10.5.0.0/20') {
  const secondary_ip_range = Object.entries({ pods: '10.4.0.0/20', more: '10.6.0.0/20', services: servicesRange }).map(
    ([range_name, ip_cidr_range]) => ({ range_name, ip_cidr_range }),
  );
  const stack = config({ 'subnetwork.nodes': { secondary_ip_range } });
  const usual = {
    location: 'us-east4',
    subnetwork: link('subnetwork.nodes'),
    initial_node_count: 1,
    ip_allocation_policy: NAMED,
  };
  stack.resource.google_container_cluster = Object.fromEntries(
    [clusters].flat().map((fields, index) => [`c${index}`, { name: `c${index}`, ...usual, ...fields }]),
  );
  if (pool)
    stack.resource.google_container_node_pool = { pool: { cluster: '${google_container_cluster.c0.id}', ...pool } };
  return stack;
}
const ownRange = (pod_ipv4_cidr_block) => ({
  network_config: { create_pod_range: true, pod_range: 'new', pod_ipv4_cidr_block },
});
const controlPlane = (master_ipv4_cidr_block) => gke({ private_cluster_config: { master_ipv4_cidr_block } });
const podBlock = (cluster_ipv4_cidr_block) => gke({ ip_allocation_policy: { cluster_ipv4_cidr_block } });
const privateServices = (address, prefix_length) =>
  config({
    'global_address.sql': { name: 'sql', purpose: 'VPC_PEERING', network: link('network.net'), address, prefix_length },
  });

/** The rule, what it says of the faulty stack, that stack, and its mended twin. */
const CASES: [string, string, object, object][] = [
  ...REACH_CASES,
  [
    'invalid-cidr',
    'error: D has "10.0.3/24", which is not an IPv4 range',
    withRange('10.0.3/24'),
    withRange('10.0.3.0/24'),
  ],
  [
    'host-bits',
    'warning: D has the range 10.0.3.9/24, which has host bits set; use 10.0.3.0/24',
    withRange('10.0.3.9/24'),
    withRange('10.0.3.0/24'),
  ],
  [
    'host-bits',
    'error: google_compute_subnetwork.other has the secondary range 10.2.0.1/16',
    secondary('10.2.0.1/16'),
    secondary('10.2.0.0/16'),
  ],
  [
    'range-too-small',
    'error: D has the range 10.0.3.0/30, which is smaller than /28',
    withRange('10.0.3.0/30'),
    withRange('10.0.3.0/28'),
  ],
  [
    'range-too-small',
    'the smallest proxy-only subnet that GCE allows',
    proxied({ ip_cidr_range: '10.9.0.0/27' }),
    proxied({ ip_cidr_range: '10.9.0.0/26' }),
  ],
  [
    'range-too-large',
    'error: Vpc has the range 10.0.0.0/8, which is larger than /16',
    template({ Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/8' }) }),
    template(),
  ],
  [
    'forbidden-range',
    'overlaps 169.254.0.0/16, which GCE forbids',
    secondary('169.254.0.0/20'),
    secondary('100.64.0.0/20'),
  ],
  [
    'forbidden-range',
    'error: More has the range 192.168.0.0/16, which cannot be added',
    template(block('192.168.0.0/16')),
    template(block('100.64.0.0/16')),
  ],
  [
    'outside-network',
    "error: D has the range 10.1.0.0/24, which is outside its VPC's 10.0.0.0/16",
    withRange('10.1.0.0/24'),
    template({ D: { ...subnet('10.1.0.0/24', 'a'), DependsOn: 'More' }, ...block('10.1.0.0/16') }),
  ],
  [
    'overlap',
    'error: D has the range 10.0.1.128/25, which overlaps the range 10.0.1.0/24 of B',
    withRange('10.0.1.128/25'),
    withRange('10.0.3.128/25'),
  ],
  [
    'overlap',
    'secondary range 10.0.8.0/21, which overlaps the range 10.0.0.0/20 of google_compute_subnetwork.nodes',
    secondary('10.0.8.0/21'),
    secondary('10.0.16.0/21'),
  ],
  [
    'overlap',
    'across regions',
    second({ ip_cidr_range: '10.0.0.0/24' }),
    second({ ip_cidr_range: '10.0.0.0/24', network: 'another' }),
  ],
  [
    'overlap',
    'kept by an auto-mode network',
    config({
      'network.net': { auto_create_subnetworks: true },
      'subnetwork.nodes': { ip_cidr_range: '10.150.0.0/16' },
    }),
    config({ 'subnetwork.nodes': { ip_cidr_range: '10.150.0.0/16' } }),
  ],
  [
    'cluster-range-overlap',
    "warning: [0].spec.podCIDR has the range 172.20.0.0/17, which overlaps the network's",
    kops({ podCIDR: '172.20.0.0/17' }),
    kops({ podCIDR: '100.96.0.0/11' }),
  ],
  [
    'small-load-balancer-subnet',
    'error: Lb is in B (10.0.1.0/28)',
    template({ ...balanced('application', 'AB', 'AB'), B: subnet('10.0.1.0/28', 'b') }),
    template({ ...balanced('application', 'AB', 'AB'), B: subnet('10.0.1.0/27', 'b') }),
  ],
  [
    'small-load-balancer-subnet',
    'warning: Lb is in B',
    template({ ...balanced('network', 'B', 'B'), B: subnet('10.0.1.0/28', 'b') }),
    template(balanced('network', 'B', 'B')),
  ],
  [
    'load-balancer-zone-without-nodes',
    'warning: Lb is in us-east-2b and us-east-2c, but its targets are only in us-east-2a',
    template(balanced('network', 'ABC', 'A')),
    template(balanced('network', 'A', 'A')),
  ],
  [
    'load-balancer-zone-without-nodes',
    'but for one that makes its second zone',
    template(balanced('application', 'ABC', 'A')),
    template(balanced('application', 'AB', 'A')),
  ],
  ['load-balancer-zone-without-nodes', 'Lb is in us-east-2b', template(classic(['A', 'B'])), template(classic(['A']))],
  [
    'target-outside-load-balancer',
    'error: Lb has the target Nodes, which is in us-east-2c, but the load balancer is only in us-east-2a and us-east-2b',
    template(balanced('network', 'AB', 'ABC')),
    template(balanced('network', 'ABC', 'ABC')),
  ],
  [
    'target-outside-load-balancer',
    'the target 10.0.1.9, which is in us-east-2b',
    addresses('10.0.1.9'),
    addresses('10.0.0.9'),
  ],
  [
    'needs-two-zones',
    'error: Lb is an application load balancer with subnets only in us-east-2a',
    template(balanced(undefined, 'A', 'A')),
    template(balanced(undefined, 'AB', 'A')),
  ],
  [
    'needs-two-zones',
    'error: Eks is an EKS cluster with subnets only in us-east-2a',
    template({ Eks: eks('AD'), D: subnet('10.0.3.0/24', 'a') }),
    template({ Eks: eks('AB') }),
  ],
  [
    'zone-without-eks',
    'with a subnet in use1-az3',
    template({ Eks: eks('AD'), D: byId('10.0.3.0/24', 'use1-az3') }),
    template({ Eks: eks('AD'), D: byId('10.0.3.0/24', 'use1-az4') }),
  ],
  [
    'two-subnets-in-zone',
    'error: Lb has A and D, all in us-east-2a',
    template({ ...balanced('network', 'AD', 'A'), D: subnet('10.0.3.0/24', 'a') }),
    template(balanced('network', 'A', 'A')),
  ],
  [
    'idle-zones-visible',
    'warning: C is in us-east-2c, and nodes are only in us-east-2a and us-east-2b',
    template(nodegroup('A', 'B')),
    template({ ...nodegroup('A', 'B'), C: tagged('10.0.2.0/24', 'c', 'kubernetes.io/cluster/none') }),
  ],
  [
    'idle-zones-visible',
    'C is in us-east-2c',
    template({ ...nodegroup('A', 'B'), C: tagged('10.0.2.0/24', 'c', 'kubernetes.io/cluster/shop') }),
    template({ ...nodegroup('A', 'B'), C: tagged('10.0.2.0/24', 'c', 'karpenter.sh/discovery') }),
  ],
  [
    'load-balancer-without-subnet',
    'error: [0].spec.api.loadBalancer is internal, so kOps needs a subnet of type Private',
    kops({ api: { loadBalancer: { type: 'Internal' } } }),
    kops({ api: { loadBalancer: { type: 'Public' } } }),
  ],
  [
    'load-balancer-without-subnet',
    'error: [0].spec.topology.bastion.loadBalancer is public, so kOps needs a subnet of type Public or Utility',
    kops({ subnets: [kopsSubnet('Private', 'us-east-2a')] }, group([], { role: 'Bastion' })),
    kops(
      { subnets: ['Private', 'Utility'].map((type) => kopsSubnet(type, 'us-east-2a')) },
      group([], { role: 'Bastion' }),
    ),
  ],
  ['idle-zones-visible', 'kOps tags every subnet that it lists', kops({}, group(['us-east-2a'])), kops({}, group([]))],
  [
    'nlb-hairpin',
    'warning: Group preserves client addresses behind the internal load balancer Lb',
    internal(),
    internal({ TargetGroupAttributes: [{ Key: 'preserve_client_ip.enabled', Value: 'false' }] }),
  ],
  [
    'nlb-hairpin',
    'Group preserves',
    internal({ TargetType: 'ip', TargetGroupAttributes: [{ Key: 'preserve_client_ip.enabled', Value: true }] }),
    internal({ TargetType: 'ip' }),
  ],
  [
    'no-subnetwork',
    'error: google_compute_forwarding_rule.api is an internal forwarding rule with no subnetwork',
    config({ 'forwarding_rule.api': { subnetwork: undefined } }),
    config({ 'forwarding_rule.api': { subnetwork: undefined }, 'network.net': { auto_create_subnetworks: true } }),
  ],
  [
    'no-subnetwork',
    'error: google_compute_forwarding_rule.api',
    config({ 'forwarding_rule.api': { subnetwork: undefined, network: undefined } }),
    config({ 'forwarding_rule.api': { network: undefined } }),
  ],
  [
    'no-subnetwork',
    'error: google_compute_address.api is an internal address with no subnetwork',
    config({ 'address.api': { subnetwork: undefined } }),
    config(),
  ],
  [
    'no-subnetwork',
    'warning: google_compute_address.spare',
    config({ 'address.spare': { address_type: 'INTERNAL' } }),
    config({ 'address.spare': { address_type: 'INTERNAL', purpose: 'IPSEC_INTERCONNECT' } }),
  ],
  [
    'auto-mode-network',
    'warning: google_compute_network.net is in auto mode by default',
    config({ 'network.net': { auto_create_subnetworks: undefined } }),
    config({ 'network.net': { auto_create_subnetworks: true } }),
  ],
  [
    'balancing-mode',
    'error: google_compute_region_backend_service.api has a backend with the balancing mode UTILIZATION, by default',
    backend({}),
    { ...backend({}), terraform: { required_providers: { google: { version: '5.45.0' } } } },
  ],
  [
    'balancing-mode',
    'set balancing_mode = "RATE"',
    backend({ balancing_mode: 'CONNECTION' }, HTTP),
    backend({ balancing_mode: 'UTILIZATION' }, HTTP),
  ],
  [
    'health-check-firewall',
    'allow TCP port 6443 from 35.191.0.0/16 and 130.211.0.0/22',
    config({ 'firewall.probes': null }),
    config(),
  ],
  [
    'health-check-firewall',
    'warning: google_compute_region_backend_service.api has a health check',
    config({ 'firewall.probes': { allow: { protocol: 'tcp', ports: [80] } } }),
    config({ 'firewall.probes': { allow: { protocol: 'all' } } }),
  ],
  [
    'health-check-firewall',
    'has a health check',
    config({ 'firewall.probes': { source_ranges: ['10.0.0.0/8'] } }),
    config({ 'firewall.probes': { source_ranges: ['0.0.0.0/0'], network: 'net' } }),
  ],
  [
    'no-proxy-subnet',
    'error: google_compute_forwarding_rule.api is a proxy load balancer, and google_compute_network.net has no proxy-only subnet in us-east4',
    proxied(null),
    proxied({}),
  ],
  ['no-proxy-subnet', 'in us-east4', proxied({ region: 'asia-east1' }), proxied({ region: 'us-east4' })],
  [
    'no-proxy-subnet',
    'for cross-region use; add a /23 with purpose = "GLOBAL_MANAGED_PROXY"',
    crossRegion('REGIONAL_MANAGED_PROXY'),
    crossRegion('GLOBAL_MANAGED_PROXY'),
  ],
  [
    'proxy-subnet-address',
    'error: google_compute_address.api takes its address from the proxy-only subnet',
    proxied({}, { 'address.api': { subnetwork: link('subnetwork.proxy') } }),
    proxied({}),
  ],
  [
    'proxy-subnet-address',
    'google_compute_address.api takes',
    proxied({}, { 'address.api': { address: '10.9.0.9' } }),
    proxied({}, { 'address.api': { address: '10.0.0.9' } }),
  ],
  [
    'peers-overlap',
    'error: Peer peers Vpc with Other, whose range 10.0.128.0/17 overlaps 10.0.0.0/16 of Vpc',
    peered('10.0.128.0/17'),
    peered('10.1.0.0/16'),
  ],
  [
    'peers-overlap',
    'whose range 10.0.1.0/24 overlaps 10.0.0.0/20 of google_compute_subnetwork.nodes',
    peers('10.0.1.0/24'),
    bothWays(peers('10.1.0.0/24')),
  ],
  [
    'peers-overlap',
    'google_compute_subnetwork.s0, in another peer',
    peers('10.1.0.0/24', '10.1.0.0/24'),
    bothWays(peers('10.1.0.0/24', '10.2.0.0/24')),
  ],
  [
    'zone-without-eks',
    'with a subnet in us-east-2-wl1-chi-wlz-1',
    template({ Eks: eks('ABD'), D: subnet('10.0.3.0/24', '-wl1-chi-wlz-1') }),
    template({ Eks: eks('AB'), D: subnet('10.0.3.0/24', '-wl1-chi-wlz-1') }),
  ],
  ['two-subnets-in-zone', 'error: Sts has A and D, all in us-east-2a', endpoint('ABD'), endpoint('AB')],
  [
    'public-load-balancer-in-private-subnet',
    'warning: Lb faces the internet, which cannot reach it in B and C',
    routed(balanced('network', 'ABC', 'ABC')),
    routed(balanced('network', 'A', 'A')),
  ],
  [
    'public-load-balancer-in-private-subnet',
    'or make it internal',
    routed(balanced('application', 'BC', 'BC')),
    routed(balanced('application', 'BC', 'BC', { balancer: { Scheme: 'internal' } })),
  ],
  [
    'eks-service-range',
    "error: Eks has the Service range 10.0.64.0/20, which overlaps the VPC's 10.0.0.0/16, and EKS refuses that; use a range outside the VPC, such as 10.100.0.0/16",
    services('10.0.64.0/20'),
    services('10.100.0.0/16'),
  ],
  ['eks-service-range', 'is not between /12 and /24', services('172.20.0.0/25'), services('172.20.0.0/24')],
  [
    'auto-mode-in-idle-zone',
    'warning: Eks is in Auto Mode, whose built-in node pools start nodes in all of its subnets, and so in the idle us-east-2b',
    autoMode(['system']),
    autoMode([]),
  ],
  [
    'nodes-without-public-address',
    'error: Nodes has nodes in the public A, where they get no public address',
    routed(nodegroup(...'ABC')),
    routed(nodegroup(...'ABC'), true),
  ],
  ['nodes-without-public-address', 'warning: Nodes has nodes in the public A', launched(undefined), launched(true)],
  [
    'subnets-of-another-cluster',
    'warning: Eks is named "shop", but its subnets are all tagged for "store", so Kubernetes finds none for its load balancers; tag those that it may use kubernetes.io/cluster/shop=shared',
    taggedFor('store'),
    taggedFor('shop'),
  ],
  [
    'gke-shared-range',
    'error: google_container_cluster.c0 has the secondary range "pods" for both pods and Services',
    gke({ ip_allocation_policy: { ...NAMED, services_secondary_range_name: 'pods' } }),
    gke({ ip_allocation_policy: { cluster_secondary_range_name: 'pods' } }),
  ],
  [
    'gke-shared-range',
    'warning: google_container_cluster.c1 uses the secondary range "pods", as the pods of google_container_cluster.c0 do',
    gke([{}, {}]),
    gke([{}, { ip_allocation_policy: { ...NAMED, cluster_secondary_range_name: 'more' } }]),
  ],
  [
    'gke-range-size',
    'error: google_container_cluster.c0 has its pods in the secondary range "pods", with room for 4096 addresses, and its 18 nodes take 4608; use a /19, or allow fewer pods',
    gke({ initial_node_count: 6 }),
    gke({ initial_node_count: 6, default_max_pods_per_node: 64 }),
  ],
  [
    'gke-range-size',
    'warning: google_container_cluster.c0 has its pods in the secondary range "pods", with room for 4096 addresses, and the 17 nodes that it can grow to take 4352',
    gke({}, { autoscaling: { total_max_node_count: 14 } }),
    gke({}, { autoscaling: { total_max_node_count: 13 } }),
  ],
  ['gke-range-size', 'has its pods in the pod range /23', podBlock('/23'), podBlock('/22')],
  [
    'gke-range-size',
    'has its Services in the secondary range "services", with room for 8 addresses',
    gke({}, undefined, '10.5.0.0/29'),
    gke({}, undefined, '10.5.0.0/28'),
  ],
  [
    'gke-range-size',
    'has its nodes in google_compute_subnetwork.nodes (10.0.0.0/20), with room for 4092 addresses',
    gke({}, { node_count: 1400, ...ownRange('10.128.0.0/11') }),
    gke({}, { node_count: 1300, ...ownRange('10.128.0.0/11') }),
  ],
  [
    'gke-range-size',
    'has its pods in the secondary range "more"',
    gke({}, { node_count: 6, network_config: { pod_range: 'more' } }),
    gke({}, { node_count: 5, network_config: { pod_range: 'more' } }),
  ],
  [
    'overlap',
    "overlaps the node pool's pod range 10.0.0.0/18",
    gke({}, { node_count: 1, ...ownRange('10.0.0.0/18') }),
    gke({}, { node_count: 1, ...ownRange('10.8.0.0/18') }),
  ],
  [
    'overlap',
    'error: google_container_cluster.c0 has the control plane range 10.4.0.0/28, which overlaps the secondary range',
    controlPlane('10.4.0.0/28'),
    controlPlane('172.16.0.0/28'),
  ],
  [
    'overlap',
    'overlaps the pod range 10.0.0.0/16 of google_container_cluster.c0',
    podBlock('10.0.0.0/16'),
    podBlock('10.8.0.0/16'),
  ],
  [
    'overlap',
    'google_compute_global_address.sql has the private services range 10.0.8.0/24',
    privateServices('10.0.8.0', 24),
    privateServices('10.8.0.0', 24),
  ],
  [
    'range-too-small',
    'control plane range 172.16.0.0/29, which is smaller than /28',
    controlPlane('172.16.0.0/29'),
    controlPlane('172.16.0.0/28'),
  ],
  [
    'range-too-large',
    'the one size that GKE takes; use 172.16.0.0/28',
    controlPlane('172.16.0.0/24'),
    controlPlane('172.16.0.0/28'),
  ],
  [
    'small-private-services-range',
    'warning: google_compute_global_address.sql has the private services range 10.8.0.0/26',
    privateServices('10.8.0.0', 26),
    privateServices('10.8.0.0', 24),
  ],
  [
    'duplicate-name',
    'error: google_compute_subnetwork.other is named "nodes", as google_compute_subnetwork.nodes is',
    second({ name: 'nodes', region: 'us-east4' }),
    second({ name: 'nodes' }),
  ],
  [
    'duplicate-name',
    'google_compute_firewall.more is named "probes"',
    config({ 'firewall.more': { name: 'probes' } }),
    config({ 'firewall.more': { name: 'probes', project: 'other-project' } }),
  ],
];

test.each(CASES)('%s says "%s", and nothing of the mended twin', (id, said, faulty, mended) => {
  const own = checked(faulty).findings.filter((finding) => finding.id === id);
  expect(own.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([expect.stringContaining(said)]);
  expect(checked(mended).findings).toEqual([]);
});

test('every rule has a case', () => {
  const ids = RULES.map(({ id }) => id);
  expect(new Set(CASES.map(([id]) => id))).toEqual(new Set(ids));
});

const Parameters = { Given: { Type: 'String' } };
const remote = '${data.terraform_remote_state.other.outputs.value}';

test.each<[string, string, object]>([
  ['a parameter with no value', 'invalid-cidr', template({ D: subnet(ref('Given'), 'a') }, { Parameters })],
  ['the same', 'overlap', template({ D: subnet(ref('Given'), 'a') }, { Parameters })],
  [
    'a peer that is made elsewhere',
    'peers-overlap',
    template({ Peer: resource('EC2::VPCPeeringConnection', { VpcId: ref('Vpc'), PeerVpcId: 'vpc-1' }) }),
  ],
  ['routes that are made elsewhere', 'public-load-balancer-in-private-subnet', template(balanced('network', 'A', 'A'))],
  [
    'a route through a firewall',
    'public-load-balancer-in-private-subnet',
    routed({
      ...balanced('network', 'B', 'B'),
      RouteB: resource('EC2::Route', {
        RouteTableId: ref('TableB'),
        DestinationCidrBlock: '0.0.0.0/0',
        VpcEndpointId: 'vpce-1',
      }),
    }),
  ],
  [
    'a launch template that is made elsewhere',
    'nodes-without-public-address',
    routed({ Nodes: resource('EKS::Nodegroup', { Subnets: [...'ABC'].map(ref), LaunchTemplate: { Id: 'lt-1' } }) }),
  ],
  ["a node pool's size", 'gke-range-size', gke({}, { node_count: '${var.nodes}' })],
  ['a name', 'duplicate-name', second({ name: '${var.name}' })],
  ["a VPC's range", 'outside-network', template({ D: subnet('10.1.0.0/24', 'a'), ...block(ref('Given')) })],
  ['an imported subnet', 'needs-two-zones', template({ Eks: eks([ref('A'), { 'Fn::ImportValue': 'subnet' }]) })],
  ['a list of subnets', 'target-outside-load-balancer', template(balanced('network', ref('Given'), 'ABC'))],
  [
    'Fn::If',
    'needs-two-zones',
    template(balanced('application', [ref('A'), { 'Fn::If': ['Maybe', ref('B'), ref('AWS::NoValue')] }], 'A')),
  ],
  [
    'a zone name beside a zone ID',
    'target-outside-load-balancer',
    template({ ...balanced('network', 'A', 'D'), D: byId('10.0.3.0/24', 'use2-az1') }),
  ],
  [
    'targets that are registered elsewhere',
    'load-balancer-zone-without-nodes',
    template({ ...balanced('network', 'ABC', 'A'), Nodes: undefined }),
  ],
  ['a loop that makes resources', 'all', template({ 'Fn::ForEach::Ranges': [], D: subnet('10.1.0.0/24', 'a') })],
  [
    'a nested stack',
    'outside-network',
    template({ Inner: resource('CloudFormation::Stack', {}), D: subnet('10.1.0.0/24', 'a') }),
  ],
  ['a variable', 'invalid-cidr', secondary('${var.pods}')],
  ['a counted subnet', 'invalid-cidr', second({ count: '${var.n}', ip_cidr_range: '10.0.0.0/20' })],
  [
    'a network that is made elsewhere',
    'no-subnetwork',
    config({ 'forwarding_rule.api': { subnetwork: undefined, network: 'theirs' } }),
  ],
  [
    'its firewall',
    'health-check-firewall',
    config({ 'firewall.probes': null, 'instance_group.nodes': { network: remote } }),
  ],
  ['a firewall on an unknown network', 'health-check-firewall', config({ 'firewall.probes': { network: remote } })],
  [
    'a firewall policy',
    'health-check-firewall',
    config({ 'firewall.probes': null, 'network_firewall_policy_rule.all': {} }),
  ],
  [
    'a dynamic block',
    'balancing-mode',
    config({ 'region_backend_service.api': { backend: undefined, dynamic: { backend: {} } } }),
  ],
  ['a module', 'no-proxy-subnet', { ...proxied(null), module: { subnets: { source: './subnets' } } }],
  ["a subnet's purpose", 'no-proxy-subnet', proxied({ purpose: '${var.purpose}' })],
])('what rests on %s is not a finding, and is counted', (_, id, stack) => {
  const { findings, unchecked } = checked(stack);
  expect(findings).toEqual([]);
  expect(unchecked.map((each) => each.id)).toContain(id);
});

test.each<[string, object]>([
  [
    'one range in two VPCs',
    template({
      Other: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16' }),
      D: subnet('10.0.0.0/24', 'a', { VpcId: ref('Other') }),
    }),
  ],
  [
    'one range in two VPCs that are parameters',
    {
      Resources: {
        A: subnet('10.0.0.0/24', 'a', { VpcId: ref('One') }),
        B: subnet('10.0.0.0/24', 'a', { VpcId: ref('Two') }),
      },
    },
  ],
  ['one network name in two projects', second({ project: 'other-project', ip_cidr_range: '10.0.0.0/20' })],
  ['a group in one zone, with no sign of Kubernetes', template(balanced('network', 'A', 'A'))],
  [
    'a group whose cluster tag is unknown',
    template({
      ...nodegroup('A'),
      More: resource('AutoScaling::AutoScalingGroup', {
        VPCZoneIdentifier: [...'ABC'].map(ref),
        Tags: [{ Key: ref('Given') }],
      }),
    }),
  ],
  [
    'a Fargate profile in the other zones',
    template({
      ...nodegroup('A'),
      Pods: { Type: 'Custom::AWSCDK-EKS-FargateProfile', Properties: { Config: { subnets: [...'BC'].map(ref) } } },
    }),
  ],
  [
    'a global backend service that balances by utilization',
    config({ 'backend_service.web': { backend: [{ group: link('instance_group.nodes') }] } }),
  ],
  ['UDP, which must preserve addresses', internal({ Protocol: 'UDP' })],
  ['an ALB in a Local Zone', template({ ...balanced('application', 'D', 'D'), D: subnet('10.0.3.0/24', '-lax-1a') })],
  ['an IPv6-only subnet', template({ D: subnet(undefined, 'a', { Ipv6Native: true }) })],
  ['an external forwarding rule', config({ 'forwarding_rule.web': { name: 'web' } })],
])('%s is no fault', (_, stack) => {
  expect(checked(stack).findings).toEqual([]);
});
