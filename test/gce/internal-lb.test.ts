import { BlockList } from 'node:net';
import { Backend, InternalLB } from '../../lib/gce';
import { backends, emitted, GROUP, linkOf, newNetwork, newStack } from '../support/gce';
import { refusal } from '../support/scratch';

const NEG = GROUP.replace('instanceGroups', 'networkEndpointGroups');

function build(props: any = {}, networkProps: any = {}) {
  const { stack, network } = newNetwork(networkProps);
  new InternalLB(stack, 'api', { network, ports: [6443], backends, ...props });
  return emitted(stack);
}

describe('passthrough', () => {
  test('its address and rule name the utility subnet, and its backends balance by connection', () => {
    const out = build();
    const subnetwork = linkOf(out.named('subnetwork', 'utility-test'));
    const [[address], [service], [check]] = ['address', 'region_backend_service', 'region_health_check'].map(out.all);
    expect(address).toMatchObject({ address_type: 'INTERNAL', subnetwork });
    expect(out.all('forwarding_rule')).toMatchObject([
      {
        load_balancing_scheme: 'INTERNAL',
        subnetwork,
        ip_address: `\${${address.id}.address}`,
        ports: ['6443'],
        backend_service: linkOf(service),
      },
    ]);
    expect(service.backend).toEqual([{ group: GROUP, balancing_mode: 'CONNECTION' }]);
    expect(service.health_checks).toEqual([linkOf(check)]);
    expect(check.tcp_health_check).toEqual({ port: 6443 });
    expect(out.named('subnetwork', 'proxy-test')).toBeUndefined();
  });

  test('the firewall admits probes and the network, on its ports only', () => {
    const out = build({ healthCheck: { port: 8080, path: '/healthz' } });
    expect(out.rule('api-probes')).toMatchObject({
      source_ranges: ['35.191.0.0/16', '130.211.0.0/22'],
      allow: [{ ports: ['8080'] }],
    });
    expect(out.rule('api-clients')).toMatchObject({
      source_ranges: ['10.0.144.0/22', '10.0.0.0/17', '10.0.154.0/24'],
      allow: [{ ports: ['6443'] }],
      target_tags: ['node-test'],
    });
    expect(out.all('region_health_check')[0].http_health_check).toEqual({ port: 8080, request_path: '/healthz' });
  });

  test('no sources means no rule, since an empty one would admit everyone', () => {
    expect(build({ allowedSources: [] }).rule('api-clients')).toBeUndefined();
  });

  test('more than five ports take all ports behind a narrow firewall, and keep the address', () => {
    const out = build({ ports: [1, 2, 3, 4, 5, 6] });
    expect(out.all('forwarding_rule')[0].all_ports).toBe(true);
    expect(out.all('forwarding_rule')[0].ports).toBeUndefined();
    expect(out.rule('api-clients').allow[0].ports).toEqual(['1', '2', '3', '4', '5', '6']);
    expect(out.all('address')).toEqual(build().all('address'));
  });

  test('UDP, global access, a fixed address and NEGs', () => {
    const out = build({ protocol: 'udp', globalAccess: true, address: '10.0.154.2', backends: [Backend.neg(NEG)] });
    expect(out.all('forwarding_rule')[0]).toMatchObject({ ip_protocol: 'UDP', allow_global_access: true });
    expect(out.all('region_backend_service')[0]).toMatchObject({ protocol: 'UDP', backend: [{ group: NEG }] });
    expect(out.all('address')[0].address).toBe('10.0.154.2');
    expect([out.rule('api-clients'), out.rule('api-probes')].map(({ allow }) => allow[0].protocol)).toEqual([
      'udp',
      'tcp',
    ]);
    expect(out.warning('udp-health-check')).toBeDefined();
  });

  test('with no utility subnet, it names the node subnet', () => {
    const out = build({}, { tiers: [{ name: 'private', type: 'private' }] });
    expect(out.all('forwarding_rule')[0].subnetwork).toBe(linkOf(out.named('subnetwork', 'private-test')));
  });
});

describe('proxy', () => {
  test('load balancers share one proxy-only subnet, wait for it, and take no address from it', () => {
    const { stack, network } = newNetwork();
    new InternalLB(stack, 'api', { network, kind: 'proxy', ports: [443], targetPorts: { 443: 6443 }, backends });
    new InternalLB(stack, 'web', {
      network,
      kind: 'proxy',
      protocol: 'http',
      ports: [80],
      backends: [Backend.neg(NEG)],
    });
    const out = emitted(stack);
    const subnetwork = linkOf(out.named('subnetwork', 'utility-test'));
    const proxies = out.all('subnetwork').filter(({ purpose }) => purpose === 'REGIONAL_MANAGED_PROXY');
    expect(proxies).toMatchObject([{ ip_cidr_range: '10.0.152.0/23' }]);
    expect(out.all('address')).toMatchObject([{ subnetwork }, { subnetwork }]);
    expect(out.all('forwarding_rule')).toMatchObject(
      [
        ['443', 'tcp'],
        ['80', 'http'],
      ].map(([port, protocol]) => ({
        load_balancing_scheme: 'INTERNAL_MANAGED',
        port_range: port,
        subnetwork,
        depends_on: [proxies[0].id],
        target: linkOf(out.all(`region_target_${protocol}_proxy`)[0]),
      })),
    );
    expect(out.all('region_backend_service')).toMatchObject([
      {
        port_name: 'api',
        backend: [{ balancing_mode: 'CONNECTION', max_connections_per_instance: 10_000, capacity_scaler: 1 }],
      },
      { protocol: 'HTTP', backend: [{ balancing_mode: 'RATE', max_rate_per_endpoint: 10_000, capacity_scaler: 1 }] },
    ]);
    expect(out.rule('api-clients')).toMatchObject({ source_ranges: ['10.0.152.0/23'], allow: [{ ports: ['6443'] }] });
  });

  test('each port has a rule and a named port of its own', () => {
    const out = build({
      kind: 'proxy',
      ports: [443, 6443],
      backends: [Backend.instanceGroup(GROUP, { portName: { 443: 'web', 6443: 'api' } })],
    });
    expect(out.all('region_backend_service').map((service) => service.port_name)).toEqual(['web', 'api']);
  });

  test('uses the proxy-only subnet that the region has', () => {
    const out = build({ kind: 'proxy' }, { existingProxyCidr: '10.9.0.0/23' });
    expect(out.named('subnetwork', 'proxy-test')).toBeUndefined();
    expect(out.rule('api-clients').source_ranges).toEqual(['10.9.0.0/23']);
  });

  test('may be in another stack than its network', () => {
    const { stack, network } = newNetwork();
    const other = newStack('other', stack.node.root as any);
    new InternalLB(other, 'api', { network, kind: 'proxy', ports: [443], backends });
    const [rule] = emitted(other).all('forwarding_rule');
    expect(rule.subnetwork).toContain('terraform_remote_state');
    expect(rule.depends_on).toBeUndefined();
    expect(emitted(stack).named('subnetwork', 'proxy-test')).toBeDefined();
    expect(refusal(() => new InternalLB(stack, 'api', { network, ports: [443], backends }))).toContain(
      'would both be named "api-test"',
    );
  });
});

test.each([
  [{ ports: [65_536] }, {}, 'ports[0] 65536 must be'],
  [{ kind: 'pass-through' }, {}, 'did you mean "passthrough"?'],
  [{ kind: 'proxy', protocol: 'udp' }, {}, '"udp" is not one of "tcp", "http"'],
  [{ backends: [GROUP] }, {}, 'is not a Backend; use Backend.instanceGroup(selfLink)'],
  [{ backends: [...backends, Backend.neg(NEG)] }, {}, 'mix instance groups and NEGs'],
  [{}, { region: 'us-west1' }, 'is in us-east4, and the load balancer in us-west1'],
  [{ kind: 'proxy', backends: [Backend.instanceGroup(GROUP)] }, {}, 'has no portName for port 6443'],
  [{ kind: 'proxy', allowedSources: [] }, {}, 'cannot be enforced on a proxy load balancer'],
  [{ kind: 'proxy' }, { tiers: [{ name: 'private', type: 'private' }] }, 'needs a proxy-only subnet'],
  [{ kind: 'proxy', address: '10.0.152.10' }, {}, 'use one from 10.0.154.2 to 10.0.154.253'],
  [{ targetPorts: {} }, {}, 'does not change ports'],
])('%#: refuses with a fix', (props, networkProps, message) => {
  expect(refusal(() => build(props, networkProps))).toContain(message);
});

test('a backend is a self link of a group', () => {
  expect(Backend.instanceGroup(GROUP.slice(GROUP.indexOf('projects/'))).selfLink).toBe(GROUP);
  expect(refusal(() => Backend.instanceGroup('nodes'))).toContain('selfLink "nodes" must be a self link');
  expect(refusal(() => Backend.instanceGroup(GROUP.replace('Groups', 'GroupManagers')))).toContain(
    'instanceGroup attribute',
  );
});

describe('two load balancers on one port', () => {
  const { stack, network } = newNetwork();
  const add = (id, allowedSources) => new InternalLB(stack, id, { network, ports: [443], backends, allowedSources });
  const balancers = { admin: add('admin', ['10.9.0.0/24']), web: add('web', ['10.0.0.0/8']), shut: add('shut', []) };
  const out = emitted(stack);
  const addressOf = (id) => `\${${out.named('address', `${id}-test`).id}.address}/32`;

  /** Google applies the matching rule with the lowest priority number, and at a tie, one that denies. */
  function admits(id, client) {
    const [first] = out
      .all('firewall')
      .filter(({ destination_ranges }) => destination_ranges?.includes(addressOf(id)) ?? true)
      .filter(({ source_ranges }) => source_ranges.some((range) => contains(range, client)))
      .sort((a, b) => (a.priority ?? 1000) - (b.priority ?? 1000) || (a.deny ? -1 : 1));
    return first?.allow !== undefined;
  }
  function contains(range, address) {
    const list = new BlockList();
    list.addSubnet(range.split('/')[0], Number(range.split('/')[1]));
    return list.check(address);
  }

  test.each([
    ['10.9.0.5', ['admin', 'web']],
    ['10.200.0.5', ['web']],
    [network.nodeSubnet.cidr.split('/')[0], ['web']],
    ['192.168.0.5', []],
    ['35.191.0.5', ['admin', 'web', 'shut']],
  ])('a client at %s reaches %j', (client, ids) => {
    expect(Object.keys(balancers).filter((id) => admits(id, client))).toEqual(ids);
  });

  test('list their deny rules apart, for whoever manages the firewall', () => {
    expect(network.firewallDenyRules).toHaveLength(3);
    expect(network.firewallRules.length + 3).toBe(out.all('firewall').length);
  });
});

test('a prop that does not exist is refused', () => {
  expect(refusal(() => build({ sourceRanges: ['10.9.0.0/24'] }))).toContain('sourceRanges is unknown');
});
