// On GCE, applying A and then B leaves the cloud as applying B alone does. Set CONVERGE_RUNS and EDIT_SEED to search further.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { useCompute } from '../support/compute';
import { BASE, GROUP } from '../support/gce';
import { rootOf } from './support/aws-terraform';
import { ok, ROOT } from './support/run';
import { acceptModuleIn, workspace } from './support/terraform';

const compute = useCompute();
const tiersWith = (more) => [
  { name: 'private', type: 'private', ...more },
  { name: 'pods', type: 'pods' },
  { name: 'utility', type: 'utility' },
];

/** Each entry is some props that go together. A prop set has at most one entry of each group. */
const NETWORK = [
  [{ natAddresses: 1 }, { natAddresses: 2 }],
  [{ natMinPortsPerVm: 128 }, { natMinPortsPerVm: 64, natMaxPortsPerVm: 1024 }, { natMaxPortsPerVm: 256 }],
  [
    { natLogging: 'ALL' },
    { nat: 'none', natAddresses: undefined, natMinPortsPerVm: undefined, natMaxPortsPerVm: undefined },
  ],
  [{ ipv6: true }],
  [{ flowLogs: true }],
  [{ mtu: 8896 }],
  [{ routingMode: 'GLOBAL' }],
  [{ labels: { team: 'platform' } }],
  [{ iapSsh: true }, { firewall: false }],
  [{ nodeTags: ['workers'] }],
  [{ tiers: tiersWith({ privateGoogleAccess: false }) }, { tiers: tiersWith({ flowLogs: true }) }],
];
const BALANCER = [
  [
    { kind: 'proxy', targetPorts: { 443: 8443 } },
    { kind: 'proxy', protocol: 'http' },
    { protocol: 'udp' },
    { allowedSources: ['10.9.0.0/24'] },
    { allowPeers: true },
  ],
  [{ ports: [1, 2, 3, 4, 5, 443] }],
  [{ healthCheck: { path: '/readyz', port: 8080 } }],
  [{ globalAccess: true }],
  [{ targetTags: ['control-plane'] }],
];

const NOT_GENERATED = {
  'It changes no resource':
    '$schema kubernetes waivers lockFile frozenLock lookups contextFile lookupTimeout preflight serviceCidr podCidr',
  'It says which network this is, or names something, so a change makes another':
    'cloud id stack clusterName project region hostProject network existingNetwork adopted adoptSubnets networkName subnetNames natName routerName name',
  'The lock keeps ranges and addresses on purpose':
    'cidr pool secondaryCidrs reserved capacity podNetworking utilitySubnets existingProxyCidr address',
  'It only adds or removes whole resources or list entries': 'peers backends',
};

const someOf = (groups) =>
  fc
    .tuple(...groups.map((group) => fc.option(fc.constantFrom(...group), { freq: 2 })))
    .map((parts) => Object.assign({}, ...parts));
const propSet = fc.tuple(someOf(NETWORK), someOf(BALANCER));
const firstOf = (groups) => Object.assign({}, ...groups.map(([first]) => first));
const search = { seed: Number(process.env.EDIT_SEED ?? 13), numRuns: Number(process.env.CONVERGE_RUNS ?? 2) };
const PAIRS = [
  [
    [firstOf(NETWORK), { ...firstOf(BALANCER), protocol: undefined }],
    [{}, { kind: 'proxy', protocol: 'http' }],
  ],
  [
    [{ natMaxPortsPerVm: 256 }, { allowedSources: ['10.9.0.0/24'], healthCheck: { path: '/readyz', port: 8080 } }],
    [{}, { kind: 'proxy' }],
  ],
  ...fc.sample(fc.tuple(propSet, propSet), search),
];

async function apply(terraform, [network, api]) {
  const backends = [{ instanceGroup: GROUP, portName: 'api' }];
  const props = { cloud: 'gce', ...BASE, cidr: '10.0.0.0/16', tiers: tiersWith({}), ...network };
  writeFileSync(
    join(terraform.cwd, 'network.yaml'),
    JSON.stringify({ ...props, loadBalancers: { api: { ports: [443], backends, ...api } } }),
  );
  terraform.useHcl(rootOf());
  await acceptModuleIn(terraform);
  await ok(terraform.apply());
}

/** The cloud, without what Google picks, the generation in a name, and values that mean the same as none. */
async function cloud() {
  const isNothing = (key, value) =>
    ['id', 'fingerprint', 'labelFingerprint'].includes(key) ||
    ['false', '""', '[]', '{}', '{"enable":false}'].includes(JSON.stringify(value)) ||
    (key === 'mtu' && value === 1460) ||
    /^Generation \d+$/.test(key === 'description' ? value : '') ||
    value?.enable === false;
  const text = JSON.stringify(await compute.resources(), (key, value) => (isNothing(key, value) ? undefined : value));
  return JSON.parse(
    text.replace(/203\.0\.113\.\d+|2001:db8:\w+/g, 'picked').replace(/(api-test|nat-test)-\d+-\w+(?=")/g, '$1'),
  );
}

test.each(PAIRS)('%j, and then %j', async (first, second) => {
  await compute.group('us-east4-a', 'nodes');
  const edited = workspace('terraform', compute);
  await apply(edited, first);
  await apply(edited, second);
  expect(await edited.changes()).toEqual([]);
  const reached = await cloud();

  await compute.reset();
  await compute.group('us-east4-a', 'nodes');
  await apply(workspace('terraform', compute), second);
  expect(reached).toEqual(await cloud());
});

test('each prop of a new network is in a generator, or has a reason not to be', () => {
  const { definitions } = JSON.parse(readFileSync(join(ROOT, 'network.schema.json'), 'utf8'));
  const { loadBalancers, ...network } = definitions['gce-new'].properties;
  const generated = Object.keys(Object.assign({}, ...[...NETWORK, ...BALANCER].flat()));
  const all = Object.keys({ ...network, ...loadBalancers.additionalProperties.properties });
  expect(all.filter((name) => !generated.includes(name)).sort()).toEqual(
    Object.values(NOT_GENERATED).join(' ').split(' ').sort(),
  );
});
