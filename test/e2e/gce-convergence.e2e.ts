// On GCE, applying A and then B leaves the cloud as applying B alone does.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCompute } from '../support/compute';
import { BASE, GROUP } from '../support/gce';
import { rootOf } from './support/aws-terraform';
import { randomPairs, testEachPropIsGenerated } from './support/convergence';
import { ok } from './support/run';
import { acceptModuleIn, workspace } from './support/terraform';

const compute = useCompute();
const HUB = 'projects/hub-project/global/networks/hub';
const OTHER_GROUP = GROUP.replace(/nodes$/, 'more');
const tiersWith = (more) => [
  { name: 'private', type: 'private', ...more },
  { name: 'pods', type: 'pods' },
  { name: 'utility', type: 'utility' },
];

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
  [{ cidr: undefined, pool: { cidr: '10.0.0.0/8' } }],
  [{ peers: { hub: { network: HUB, ranges: ['10.9.0.0/16'] } } }],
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
  [{ backends: [GROUP, OTHER_GROUP].map((instanceGroup) => ({ instanceGroup, portName: 'https' })) }, { backends: [] }],
  [{ targetTags: ['control-plane'] }],
];

const NOT_GENERATED = {
  'It changes no resource':
    '$schema extends format kubernetes waivers lockFile frozenLock lookups contextFile lookupTimeout preflight serviceCidr podCidr',
  'It says which network this is, or names something, so a change makes another':
    'cloud id stack clusterName project region hostProject network existingNetwork adopted adoptSubnets networkName subnetNames natName routerName name',
  'The lock keeps ranges and addresses on purpose':
    'secondaryCidrs reserved capacity podNetworking utilitySubnets existingProxyCidr address',
  'It needs a tier of its own, whose range the lock keeps': 'webhookPorts',
};

const firstOf = (groups) => Object.assign({}, ...groups.map(([first]) => first));
const PAIRS = [
  [
    [firstOf(NETWORK), { ...firstOf(BALANCER), protocol: undefined }],
    [{}, { kind: 'proxy', protocol: 'http' }],
  ],
  [
    [{ natMaxPortsPerVm: 256 }, { allowedSources: ['10.9.0.0/24'], healthCheck: { path: '/readyz', port: 8080 } }],
    [{}, { kind: 'proxy' }],
  ],
  ...randomPairs(NETWORK, BALANCER, 2),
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

async function addGroups() {
  for (const name of ['nodes', 'more']) await compute.group('us-east4-a', name);
}

test.each(PAIRS)('%j, and then %j', async (first, second) => {
  await addGroups();
  const edited = workspace('terraform', compute);
  await apply(edited, first);
  await apply(edited, second);
  expect(await edited.changes()).toEqual([]);
  const reached = await cloud();

  await compute.reset();
  await addGroups();
  await apply(workspace('terraform', compute), second);
  expect(reached).toEqual(await cloud());
});

testEachPropIsGenerated('gce-new', [...NETWORK, ...BALANCER], NOT_GENERATED);
