// Stacks written by hand, with none of this library's constructs.
import { cli, saved } from './cli';

export const ref = (Ref) => ({ Ref });
export const resource = (type, Properties, more = {}) => ({ Type: `AWS::${type}`, Properties, ...more });
export const subnet = (CidrBlock, zone, more = {}) =>
  resource('EC2::Subnet', {
    VpcId: ref('Vpc'),
    CidrBlock,
    AvailabilityZone: typeof zone === 'string' ? `us-east-2${zone}` : zone,
    ...more,
  });

/** A VPC with subnets A, B and C in three zones, and some more resources. */
export const template = (resources = {}, sections = {}) => ({
  Resources: {
    Vpc: resource('EC2::VPC', { CidrBlock: '10.0.0.0/16', EnableDnsHostnames: true }),
    A: subnet('10.0.0.0/24', 'a'),
    B: subnet('10.0.1.0/24', 'b'),
    C: subnet('10.0.2.0/24', 'c'),
    ...resources,
  },
  ...sections,
});

const refs = (subnets) => (typeof subnets === 'string' ? [...subnets].map(ref) : subnets);

/** A load balancer in some subnets, before an Auto Scaling group in others. */
export const balanced = (Type, subnets, nodeSubnets, { balancer = {}, group = {} } = {}) => ({
  Lb: resource('ElasticLoadBalancingV2::LoadBalancer', { Type, Subnets: refs(subnets), ...balancer }),
  Group: resource('ElasticLoadBalancingV2::TargetGroup', {
    VpcId: ref('Vpc'),
    Protocol: Type === 'network' ? 'TCP' : 'HTTP',
    ...group,
  }),
  Listener: resource('ElasticLoadBalancingV2::Listener', {
    LoadBalancerArn: ref('Lb'),
    DefaultActions: [{ Type: 'forward', TargetGroupArn: ref('Group') }],
  }),
  Nodes: resource('AutoScaling::AutoScalingGroup', {
    VPCZoneIdentifier: refs(nodeSubnets),
    TargetGroupARNs: [ref('Group')],
  }),
});

export const eks = (subnets) =>
  resource('EKS::Cluster', { Name: 'shop', ResourcesVpcConfig: { SubnetIds: refs(subnets) } });

export const link = (address) => `\${google_compute_${address}.id}`;

/** A sound internal load balancer on a custom-mode network. `edits` are by `type.name`, and null removes one. */
export function config(edits = {}, sections = {}) {
  const network = link('network.net');
  const sound = {
    'network.net': { name: 'net', auto_create_subnetworks: false },
    'subnetwork.nodes': { name: 'nodes', network, ip_cidr_range: '10.0.0.0/20' },
    'instance_group.nodes': { name: 'nodes', zone: 'us-east4-a', network },
    'region_health_check.api': { name: 'api', tcp_health_check: { port: 6443 } },
    'region_backend_service.api': {
      name: 'api',
      protocol: 'TCP',
      health_checks: [link('region_health_check.api')],
      backend: [{ group: link('instance_group.nodes'), balancing_mode: 'CONNECTION' }],
    },
    'address.api': { name: 'api', address_type: 'INTERNAL', subnetwork: link('subnetwork.nodes') },
    'forwarding_rule.api': {
      name: 'api',
      load_balancing_scheme: 'INTERNAL',
      network,
      subnetwork: link('subnetwork.nodes'),
      ip_address: link('address.api'),
      backend_service: link('region_backend_service.api'),
    },
    'firewall.probes': {
      name: 'probes',
      network,
      source_ranges: ['35.191.0.0/16'],
      allow: [{ protocol: 'tcp', ports: ['6000-7000'] }],
    },
  };
  const resources: any = {};
  for (const address of Object.keys({ ...sound, ...edits }).filter((key) => edits[key] !== null)) {
    const [type, name] = address.split('.');
    (resources[`google_compute_${type}`] ??= {})[name] = { ...sound[address], ...edits[address] };
  }
  return JSON.parse(
    JSON.stringify({
      provider: { google: [{ project: 'demo-project', region: 'us-east4' }] },
      resource: resources,
      ...sections,
    }),
  );
}

export const checked = (content, name = 'stack.json') => cli('check --json', [saved(content, name)]).json;
export const idsIn = (content, name?) => checked(content, name).findings.map(({ id }) => id);
