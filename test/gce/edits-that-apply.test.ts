// What Google would refuse or ignore. test/e2e/gce-convergence.e2e.ts applies such edits.
import { readFileSync, writeFileSync } from 'node:fs';
import { Backend } from '../../lib/gce';
import { acceptOnGce, synthOnGce } from '../lock/support/programs';
import { emitted, GROUP, newNetwork } from '../support/gce';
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

test('a live setting that the lock has no value for is left alone, until a prop has stated it', () => {
  const lockFile = scratch('lock.json');
  const program = (network = {}) => ({ network, balancers: { api: { kind: 'proxy', protocol: 'http' } } });
  const settings = ({ all, stop }) => [
    all('network')[0].routing_mode,
    all('subnetwork')[0].stack_type,
    all('router_nat')[0].min_ports_per_vm,
    all('region_backend_service')[0].timeout_sec,
    stop.ids,
  ];
  expect(settings(acceptOnGce(program(), lockFile))).toEqual(['REGIONAL', 'IPV4_ONLY', 64, 30, []]);

  const isDefault = (key) => ['routingMode', 'stackType', 'minPortsPerVm', 'timeoutSec'].includes(key);
  const lock = JSON.parse(readFileSync(lockFile, 'utf8'));
  writeFileSync(
    lockFile,
    JSON.stringify(lock, (key, value) => (isDefault(key) ? undefined : value)),
  );
  const steps = [{}, { routingMode: 'GLOBAL', natMinPortsPerVm: 128 }, {}];
  expect(steps.map((props) => settings(acceptOnGce(program(props), lockFile)))).toEqual([
    [undefined, undefined, undefined, undefined, []],
    ['GLOBAL', undefined, 128, undefined, []],
    ['REGIONAL', undefined, 64, undefined, ['traffic-cut']],
  ]);
});

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test.each([50, 51])('%i backends are held to the quota', (count) => {
  const backends = times(count, (index) => Backend.instanceGroup(`${GROUP}-${index}`));
  expect(synthOnGce({ balancers: { api: { backends } } }, false).warning('quota')).toEqual(
    count > 50 ? expect.stringContaining('gets 51 backends') : undefined,
  );
});

test('more labels than Google allows are refused', () => {
  const withLabels = (count) => {
    const labels = Object.fromEntries(times(count, (index) => [`key${index}`, 'a']));
    return synthOnGce({ network: { labels }, balancers: { api: {} } }, false);
  };
  expect(() => withLabels(65)).toThrow('gets 65 labels, and the limit is 64');
  expect(Object.keys(withLabels(64).all('address')[0].labels)).toHaveLength(64);
});
