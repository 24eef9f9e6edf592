// What Google would refuse or ignore. test/e2e/gce-convergence.e2e.ts applies such edits.
import { acceptOnGce, synthOnGce } from '../lock/support/programs';
import { emitted, newNetwork } from '../support/gce';
import { scratch } from '../support/scratch';

test('an internal forwarding rule names its network tier', () => {
  const { all } = synthOnGce({ balancers: { api: {}, web: { kind: 'proxy' } } }, false);
  expect(all('forwarding_rule').map(({ network_tier }) => network_tier)).toEqual(['PREMIUM', 'PREMIUM']);
});

test('a NAT with no addresses says so, since the provider would keep the old ones', () => {
  expect(synthOnGce({}, false).all('router_nat')).toMatchObject([
    { nat_ips: [], min_ports_per_vm: 64, enable_dynamic_port_allocation: false },
  ]);
});

test('each change of the MTU stops, and one that is taken out goes back to the default', () => {
  const lockFile = scratch('lock.json');
  const steps = [undefined, 1460, 8896, undefined, undefined].map((mtu) => acceptOnGce({ network: { mtu } }, lockFile));
  expect(steps.map(({ all, stop }) => [all('network')[0].mtu, stop.ids])).toEqual([
    [undefined, []],
    [1460, []],
    [8896, ['traffic-cut']],
    [1460, ['traffic-cut']],
    [1460, []],
  ]);
  expect(steps[2].stop.message).toContain('Stop every VM');
});

test("a peering waits for its network's connection to private services", () => {
  const tiers = ['private', 'private-services'].map((type) => ({ name: type, type }));
  const { stack, network } = newNetwork({ tiers });
  network.peerWith(newNetwork({ clusterName: 'other', cidr: '10.1.0.0/16' }, stack, 'other').network);
  const connection = [expect.stringMatching(/^google_service_networking_connection\./)];
  expect(
    emitted(stack)
      .all('network_peering')
      .map(({ depends_on }) => depends_on),
  ).toEqual([undefined, connection]);
});
