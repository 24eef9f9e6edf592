import { TerraformVariable } from 'cdktf';
import fc from 'fast-check';
import { InternalLB, UtilitySubnets } from '../../lib/gce';
import { deriveName, kopsName } from '../../lib/model/gce/names';
import { backends, emitted, linkOf, newNetwork, newStack } from '../support/gce';
import { refusal } from '../support/scratch';

const PRIVATE = { name: 'private', type: 'private' };

test('makes a custom-mode network with a node subnet, its secondary ranges and a utility subnet', () => {
  const out = emitted(newNetwork().stack);
  const [network] = out.all('network');
  expect(network).toMatchObject({ name: 'test', project: 'demo-project', auto_create_subnetworks: false });
  expect(out.ranges).toEqual({
    'private-test': '10.0.144.0/22',
    'pods-test': '10.0.0.0/17',
    'services-test': '10.0.128.0/20',
    'utility-test': '10.0.154.0/24',
  });
  for (const subnet of out.all('subnetwork')) {
    expect(subnet).toMatchObject({
      network: linkOf(network),
      region: 'us-east4',
      private_ip_google_access: true,
      description: 'Managed by cdk-cluster-network for cluster test',
      lifecycle: { ignore_changes: ['description'] },
    });
  }
});

test('NAT covers the private subnets with their pod ranges, and no others', () => {
  const tiers = [PRIVATE, { name: 'edge', type: 'public' }, { name: 'data', type: 'isolated' }];
  const out = emitted(newNetwork({ tiers }).stack);
  expect(out.all('router_nat')).toMatchObject([
    {
      source_subnetwork_ip_ranges_to_nat: 'LIST_OF_SUBNETWORKS',
      subnetwork: [
        { name: linkOf(out.named('subnetwork', 'private-test')), source_ip_ranges_to_nat: ['ALL_IP_RANGES'] },
      ],
    },
  ]);
  expect(emitted(newNetwork({ nat: 'none' }).stack).all('router')).toEqual([]);
});

test('the firewall admits nodes and pods to nodes, and nothing else', () => {
  expect(emitted(newNetwork().stack).all('firewall')).toMatchObject([
    {
      direction: 'INGRESS',
      source_ranges: ['10.0.144.0/22', '10.0.0.0/17'],
      target_tags: ['node-test'],
      allow: [{ protocol: 'all' }],
    },
  ]);
  expect(emitted(newNetwork({ iapSsh: true }).stack).rule('ssh')).toMatchObject({
    source_ranges: ['35.235.240.0/20'],
    allow: [{ protocol: 'tcp', ports: ['22'] }],
  });
});

test('an overlay cluster has no secondary ranges', () => {
  const { stack, network } = newNetwork({ podNetworking: 'overlay' });
  expect(Object.keys(emitted(stack).ranges)).toEqual(['private-test', 'utility-test']);
  expect(network.podsRangeName).toBeUndefined();
});

test('gce.conf names the network, the node subnet and each node tag', () => {
  expect(newNetwork({ nodeTags: ['nodes', 'masters'] }).network.cloudProviderConfig).toBe(`[global]
project-id = demo-project
network-name = test
subnetwork-name = private-test
node-tags = nodes
node-tags = masters
multizone = true
`);
});

test('the project and a node tag may be Terraform variables', () => {
  const stack = newStack();
  const value = (name) => new TerraformVariable(stack, name, {}).stringValue;
  newNetwork({ project: value('project'), nodeTags: [value('tag')] }, stack);
  expect(emitted(stack).all('firewall')[0]).toMatchObject({ project: '${var.project}', target_tags: ['${var.tag}'] });
  expect(refusal(() => newNetwork({ cidr: value('cidr') }, stack, 'other'))).toContain('is a token');
});

test('Shared VPC puts each resource in its project', () => {
  const { stack, network } = newNetwork({ hostProject: 'host-project' });
  new InternalLB(stack, 'api', { network, ports: [443], kind: 'proxy', backends });
  const out = emitted(stack);
  const typesIn = (project) =>
    Object.entries<any>(out.config.resource)
      .filter(([, resources]) => Object.values<any>(resources).every((resource) => resource.project === project))
      .map(([type]) => type.replace('google_compute_', ''));
  expect(typesIn('host-project')).toEqual(['firewall', 'network', 'router', 'router_nat', 'subnetwork']);
  expect(typesIn('demo-project')).toEqual([
    'address',
    'forwarding_rule',
    'region_backend_service',
    'region_health_check',
    'region_target_tcp_proxy',
  ]);
  expect(network.cloudProviderConfig).toContain('project-id = demo-project\nnetwork-project-id = host-project\n');
  expect(out.rule('probes').allow).toEqual([{ protocol: 'tcp', ports: ['10256', '30000-32767'] }]);
});

test('firewall rules can be switched off, and read as data', () => {
  const { stack, network } = newNetwork({ firewall: false });
  new InternalLB(stack, 'api', { network, ports: [443], backends });
  expect(emitted(stack).all('firewall')).toEqual([]);
  expect(network.firewallRules.map(({ name, ports }) => [name.split('-test')[0], ports])).toEqual([
    ['internal', undefined],
    ['api-probes', ['443']],
    ['api-clients', ['443']],
  ]);
});

test('ipv6 makes subnets dual-stack, with a rule of its own, and leaves the network as it was', () => {
  const out = emitted(newNetwork({ ipv6: true }).stack);
  expect(out.named('subnetwork', 'private-test')).toMatchObject({
    stack_type: 'IPV4_IPV6',
    ipv6_access_type: 'EXTERNAL',
  });
  expect(out.rule('internal6').source_ranges).toEqual([
    expect.stringMatching(/^\$\{data\..*\.external_ipv6_prefix\}$/),
  ]);
  expect(out.all('network')).toEqual(emitted(newNetwork().stack).all('network'));
});

test('flow logs and labels go where GCE takes them', () => {
  const { stack, network } = newNetwork({ flowLogs: { flowSampling: 0.1 }, labels: { team: 'platform' } });
  new InternalLB(stack, 'api', { network, ports: [443], kind: 'proxy', backends });
  const out = emitted(stack);
  expect(out.named('subnetwork', 'private-test').log_config).toMatchObject({ flow_sampling: 0.1 });
  expect(out.named('subnetwork', 'proxy-test').log_config).toBeUndefined();
  expect([...out.all('address'), ...out.all('forwarding_rule')].map(({ labels }) => labels)).toEqual([
    { team: 'platform' },
    { team: 'platform' },
  ]);
});

test.each([
  [{ project: 'My Project' }, 'project "My Project" must be a project ID'],
  [{ clusterName: 'a"\nb' }, 'clusterName "a\\"\\nb" must be'],
  [{ nodeTags: [] }, 'nodeTags is empty'],
  [{ nodeTags: ['a;b'] }, 'nodeTags[0] "a;b" must be'],
  [{ nat: 'per-zone' }, 'nat "per-zone" is not one of "single", "none"'],
  [{ labels: { Team: 'a' } }, 'labels.Team "Team" must be'],
  [{ tiers: [{ name: 'utility', type: 'utility' }] }, 'has none for nodes'],
  [{ tiers: [{ name: 'nodes', type: 'privat' }] }, 'did you mean "private"?'],
  [{ subnetNames: { private: 'My.Subnet' } }, 'subnetNames.private "My.Subnet" must be'],
  [{ adoptSubnets: ['private'] }, 'set existingNetwork'],
  [{ flowLogs: { flowSampling: 2 } }, 'flowSampling 2 must be'],
  [{ flowLogs: { aggregationInterval: 'INTERVAL_5_SECS' } }, 'aggregationInterval "INTERVAL_5_SECS" is not one of'],
])('refuses %j before it emits', (props, message) => {
  const stack = newStack();
  expect(refusal(() => newNetwork(props, stack))).toContain(message);
  expect(stack.node.tryFindChild('network')!.node.children).toEqual([]);
});

describe('UtilitySubnets', () => {
  test('a second is refused', () => {
    const { stack, network } = newNetwork();
    expect(refusal(() => new UtilitySubnets(stack, 'more', { network }))).toContain('has utility subnets already');
  });

  test('standing alone, it takes free space and gives load balancers their addresses', () => {
    const { stack, network } = newNetwork({ tiers: [PRIVATE] });
    new UtilitySubnets(stack, 'utility', { network, proxySubnet: true });
    new InternalLB(stack, 'api', { network, ports: [443], backends });
    const out = emitted(stack);
    expect(out.ranges).toEqual({
      'private-test': '10.0.0.0/17',
      'proxy-test': '10.0.128.0/23',
      'utility-test': '10.0.130.0/24',
    });
    expect(out.all('address')[0].subnetwork).toBe(linkOf(out.named('subnetwork', 'utility-test')));
  });

  test('a listed proxy tier is always made', () => {
    const out = emitted(newNetwork({ tiers: [PRIVATE, { name: 'envoy', type: 'proxy' }] }).stack);
    expect(out.named('subnetwork', 'envoy-test')).toMatchObject({ purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' });
  });
});

describe('names', () => {
  const VALID = /^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/;

  test('are valid, and differ for different clusters and labels', () => {
    const cluster = fc.stringMatching(/^(x{58})?[aA1][a.\-_]{0,6}$/);
    const input = fc.tuple(cluster, fc.constantFrom('a', 'a-a', 'private', 'x'.repeat(63)));
    const owners = new Map();
    fc.assert(
      fc.property(input, ([name, label]) => {
        const derived = deriveName(name, label);
        expect([derived, deriveName(name), kopsName(name, label)].filter((each) => !VALID.test(each))).toEqual([]);
        expect(owners.get(derived) ?? `${name} ${label}`).toBe(`${name} ${label}`);
        owners.set(derived, `${name} ${label}`);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });

  test('of secondary ranges are those that kOps expects', () => {
    expect(newNetwork({ clusterName: 'a.example.com' }).network.podsRangeName).toBe('pods-a-example-com');
    expect(kopsName('minimal-gce-with-a-very-very-very-very-very-long-name.example.com', 'us-test1')).toBe(
      'us-test1-minimal-gce-with-a-very-very-very-very-very-lon-96dqvi',
    );
  });

  test('of every resource are valid and distinct under a long cluster name', () => {
    const { stack, network } = newNetwork({ clusterName: `${'long.'.repeat(40)}com`, iapSsh: true });
    new InternalLB(stack, 'api', { network, ports: [443, 6443], kind: 'proxy', backends });
    new InternalLB(stack, 'Api_2', { network, ports: [443], backends });
    for (const resources of Object.values<any>(emitted(stack).config.resource)) {
      const names = Object.values<any>(resources).map(({ name }) => name);
      expect([...new Set(names)].filter((name) => VALID.test(name))).toEqual(names);
    }
  });
});
