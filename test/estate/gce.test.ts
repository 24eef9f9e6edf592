import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InternalLB } from '../../lib/gce';
import { follow } from '../lock/support/programs';
import { useCompute } from '../support/compute';
import { backends, BASE, emitted, newNetwork, newStack } from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { accepting, stopOf } from '../support/stops';
import { resourcesOf, writeModule } from '../support/terraform';

let lockFile;
beforeEach(() => (lockFile = scratch('lock.json')));
const synth = (props) => emitted(newNetwork({ lockFile, ...props }).stack);
const second = ({ stack, network }, props = {}, id = 'second') =>
  newNetwork({ lockFile, network, clusterName: id, cidr: '10.1.0.0/16', ...props }, stack, id).network;
const NODES = ['private', 'pods', 'services'].map((type) => ({ name: type, type }));

describe('a second cluster', () => {
  test('goes in the first network, in free space, and waits for it', () => {
    const first = newNetwork({ lockFile });
    second(first, { region: 'us-west1', cidr: '10.0.0.0/15' });
    const { all, warnings } = emitted(first.stack);
    expect([all('network').length, warnings]).toEqual([1, []]);
    expect(new Set(all('subnetwork').map(({ network }) => network))).toEqual(
      new Set([expect.stringContaining('${google_compute_network.')]),
    );
    expect(new Set(all('subnetwork').map((subnet) => subnet.ip_cidr_range)).size).toBe(4);
  });

  test("shares the region's proxy-only subnet, whichever cluster needs it first", () => {
    const first = newNetwork({ lockFile });
    const network = second(first);
    for (const [id, each] of Object.entries({ b: network, a: first.network }))
      new InternalLB(first.stack, id, { network: each, kind: 'proxy', ports: [443], backends: [] });
    const { all, config } = emitted(first.stack);
    const proxies = Object.entries(resourcesOf(config)).filter(
      ([, { purpose }]) => purpose === 'REGIONAL_MANAGED_PROXY',
    );
    expect(proxies).toHaveLength(1);
    expect(all('forwarding_rule').map((rule) => rule.depends_on)).toEqual([[proxies[0][0]], [proxies[0][0]]]);
  });

  test.each([
    [{ clusterName: BASE.clusterName, region: 'us-west1' }, `such as "${BASE.clusterName}-us-west1"`],
    [{ project: 'other-project' }, 'give that one as hostProject'],
    [{ networkName: 'other' }, 'does not go with network'],
    [{ network: 'shared' }, 'network "shared" must be a ClusterNetwork'],
    [{ network: undefined, networkName: 'shared' }, 'would both make the network "shared"'],
    [{ network: undefined, clusterName: BASE.clusterName, region: 'us-west1' }, 'would both make the firewall rule'],
  ])('with %j is refused', (props, message) => {
    expect(refusal(() => second(newNetwork({ lockFile, networkName: 'shared' }), props))).toContain(message);
  });

  test('has a module too', () => {
    const write = (clusterName, props = {}) => {
      mkdirSync(join(dirname(lockFile), clusterName));
      return writeModule(
        { cloud: 'gce', ...BASE, clusterName, cidr: undefined, pool: { cidr: '10.0.0.0/8' }, lockFile, ...props },
        { file: join(dirname(lockFile), clusterName, 'network.yaml') },
      );
    };
    write('east');
    const { config, err } = write('west', { network: 'east', region: 'us-west1' });
    expect([err, config.resource.google_compute_network, config.output.network_name.value]).toEqual([
      '',
      undefined,
      'east',
    ]);
    expect(Object.values(config.resource.google_compute_subnetwork)).toMatchObject([
      { network: '${var.network_self_link}' },
      {},
    ]);
    const peer = write('build', { peers: { east: { network: '${var.east}' } } });
    expect(Object.values(peer.config.resource.google_compute_network_peering)).toMatchObject([
      { name: 'build-to-east', peer_network: '${var.east}' },
    ]);
  });

  describe('with existingNetwork', () => {
    const compute = useCompute();
    test('must share the proxy-only subnet of another in a network that exists', async () => {
      await compute.network('shared');
      const build = (props = {}) => {
        const stack = newStack();
        for (const [clusterName, cidr, more] of [
          ['one', '10.0.0.0/16'],
          ['two', '10.1.0.0/16', props],
        ] as any) {
          const own = { clusterName, cidr, existingNetwork: 'shared', contextFile: scratch('cache.json'), ...more };
          const { network } = withEnv(compute.env(), () => newNetwork(own, stack, clusterName));
          new InternalLB(stack, `api-${clusterName}`, { network, kind: 'proxy', ports: [1], backends });
        }
        return emitted(stack);
      };
      const [, existingProxyCidr] = /share proxy-one with existingProxyCidr: "(.*)"/.exec(refusal(build))!;
      expect(
        build({ existingProxyCidr })
          .all('subnetwork')
          .filter(({ role }) => role === 'ACTIVE'),
      ).toHaveLength(1);
    });

    test('waits for a network that the app makes, before and after the first apply', async () => {
      const networks = () => {
        const first = newNetwork({ lockFile });
        withEnv(compute.env(), () =>
          second(first, {
            network: undefined,
            existingNetwork: first.network.networkName,
            contextFile: scratch('cache.json'),
          }),
        );
        return [
          ...new Set(
            emitted(first.stack)
              .all('subnetwork')
              .map(({ network }) => network),
          ),
        ];
      };
      const before = networks();
      await compute.network(BASE.clusterName);
      expect([before, networks()]).toEqual([[expect.stringContaining('${google_compute_network.')], before]);
    });
  });
});

describe('peerWith', () => {
  const pair = (props = {}) => {
    const first = newNetwork({ lockFile });
    return { ...first, other: second(first, { network: undefined, ...props }) };
  };

  test('makes both sides, which a load balancer can admit, and the lock sees them go', () => {
    const { stack, network, other } = pair();
    network.peerWith(other);
    new InternalLB(stack, 'api', { network, ports: [443], backends, allowPeers: true });
    const { all } = emitted(stack);
    const [one, two] = all('network_peering');
    expect([one.network, one.peer_network]).toEqual([two.peer_network, two.network]);
    expect(all('firewall').find(({ name }) => name.includes('clients')).source_ranges).toContain(other.nodeSubnet.cidr);
    expect(stopOf(() => emitted(pair().stack)).loss('resource-removed')).toContain('no longer reach each other');
  });

  test('keeps both sides when the network that made them is moved', () => {
    const build = (id) => {
      const first = newNetwork({ lockFile }, newStack(), id);
      first.network.peerWith(second(first, { network: undefined }));
      return emitted(first.stack);
    };
    const [, theirs] = build('old').all('network_peering');
    follow(
      refusal(() => build('new')),
      'move',
    );
    const { config, warnings } = build('new');
    expect([warnings, config.moved.map(({ from }) => from)]).toEqual([[], expect.arrayContaining([theirs.id])]);
  });

  test('refuses an overlap, even with a second cluster, and clusters of one network', () => {
    const { stack, network, other } = pair();
    const guest = second({ stack, network }, {}, 'third');
    expect(refusal(() => network.peerWith(other))).toMatch(/its range 10\.1\.\S+ overlaps 10\.1\./);
    expect(refusal(() => network.peerWith(guest))).toContain('are in one network');
  });

  test('goes in one stack when the networks are in two, and warns of a Service range that hides the peer', () => {
    const first = newNetwork({ lockFile, serviceCidr: '10.1.0.0/16' });
    const other = second({ stack: newStack('other', first.stack.node.root as any), network: undefined });
    first.network.peerWith(other);
    const { all, warning } = emitted(first.stack);
    expect(all('network_peering')).toHaveLength(2);
    expect(warning('hidden-range')).toContain('the range of peer other/second');
  });
});

describe('Cloud NAT', () => {
  test('has fixed addresses, dynamic ports and logs', () => {
    const { all } = synth({ natAddresses: 2, natMaxPortsPerVm: 4096, natLogging: 'ERRORS_ONLY' });
    expect(all('address')).toMatchObject(
      [1, 2].map(() => ({ address_type: 'EXTERNAL', lifecycle: { create_before_destroy: true } })),
    );
    expect(all('router_nat')).toMatchObject([
      {
        nat_ip_allocate_option: 'MANUAL_ONLY',
        nat_ips: [1, 2].map((number) => expect.stringContaining(`nat-address-${number}`)),
        min_ports_per_vm: 32,
        max_ports_per_vm: 4096,
        enable_dynamic_port_allocation: true,
        log_config: { enable: true, filter: 'ERRORS_ONLY' },
      },
    ]);
  });

  test('stops when traffic stops leaving from an address, or starts to leave from another', () => {
    synth({});
    expect(accepting(() => synth({ natAddresses: 1 })).stop.ids).toEqual(['nat-removed']);
    expect(accepting(() => synth({ natAddresses: 2 })).stop.loss('address-changed')).toContain('allow list');
    expect(stopOf(() => synth({ natAddresses: 1 })).loss('nat-removed')).toMatch(/NAT address nat2-\S+ is deleted/);
    expect(accepting(() => synth({ natAddresses: ['egress'] })).all('router_nat')[0].nat_ips).toEqual([
      expect.stringMatching(/regions\/us-east4\/addresses\/egress$/),
    ]);
  });

  test('refuses an address that another NAT has, or that Terraform would delete', () => {
    const first = newNetwork({ lockFile, natAddresses: 1 });
    expect(refusal(() => second(first, { natAddresses: ['nat1-test'] }))).toContain(
      'would both use the NAT address nat1-test',
    );
    synth({ natAddresses: 1 });
    expect(refusal(() => synth({ natAddresses: ['nat1-test'] }))).toContain('give a count');
  });

  test.each([
    [{ natAddresses: 0 }, 'natAddresses 0'],
    [{ natAddresses: ['203.0.113.7'] }, '"203.0.113.7"'],
    [{ natAddresses: 2, nat: 'none' }, 'needs a Cloud NAT'],
    [{ natMinPortsPerVm: 100, natMaxPortsPerVm: 4096 }, 'use 128'],
    [{ natLogging: true }, 'natLogging true must be "ERRORS_ONLY" or'],
  ])('refuses %j', (props, message) => {
    expect(refusal(() => synth(props))).toContain(message);
  });
});

test("Google's ranges are planned like any other, and private services are connected", () => {
  const tiers = [...NODES, { name: 'sql', type: 'private-services' }, { name: 'gke', type: 'control-plane' }];
  const first = newNetwork({ lockFile, tiers });
  const { all, config } = emitted(first.stack);
  const { cidr } = first.network.layout.subnets.find(({ tier }) => tier === 'sql')!;
  expect(all('global_address').map((each) => [`${each.address}/${each.prefix_length}`, each.purpose])).toEqual([
    [cidr, 'VPC_PEERING'],
  ]);
  expect(Object.values(config.resource.google_service_networking_connection)).toMatchObject([
    { reserved_peering_ranges: [expect.stringContaining('range-sql')] },
  ]);
  expect([first.network.controlPlaneCidr, all('subnetwork').length]).toEqual([expect.stringMatching(/\/28$/), 1]);
  expect(refusal(() => second(first, { tiers }))).toContain('a second connection to private services');
  expect(stopOf(() => synth({ tiers: NODES })).message).toMatch(/the connection to private services is deleted/i);
  expect(
    refusal(() => newNetwork({ tiers: [...NODES, { name: 'gke', type: 'control-plane', prefixLength: 24 }] })),
  ).toContain('only a /28');
});
