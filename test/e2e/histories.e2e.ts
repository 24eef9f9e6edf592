// Seeded git histories of a GCE module. Real Terraform plans and applies each deploy, to a stand-in that refuses what Google refuses.
import { useCompute } from '../support/compute';
import { asModules } from '../support/front-ends';
import { BASE, GROUP } from '../support/gce';
import { expectVariety, newCounts, playHistory, searchOf, type World } from '../support/histories';
import { ok } from './support/run';
import { workspace } from './support/terraform';

const compute = useCompute();
const tier = (name, type = name, prefixLength = 22) => ({ name, type, prefixLength });
const TIERS = [tier('private'), tier('utility')];
const [DATA, CACHE, BATCH] = [tier('data', 'isolated'), tier('cache', 'isolated', 23), tier('batch', 'private')];
const api = (more = {}) => ({ api: { ports: [443], backends: [GROUP], ...more } });

const CHOICES = {
  tiers: [[], [DATA], [DATA, CACHE], [BATCH], [CACHE, BATCH]].map((more) => [...TIERS, ...more]),
  nat: [undefined, 'none'],
  iapSsh: [undefined, true],
  loadBalancers: [undefined, api(), api({ ports: [443, 8443] })],
};

/** Each of these goes only with its NAT or its load balancer. */
const PARTS = /_(router|health_check|backend_service)$/;

/** The words that a message about the loss of this resource has. */
function wordsFor(type, name): RegExp {
  if (type === 'google_compute_router_nat') return /Cloud NAT/;
  return new RegExp(type === 'google_compute_firewall' && name.startsWith('api-') ? 'api-test' : name);
}

function onGce(): World {
  const terraform = workspace('terraform', compute);
  return {
    synth: asModules,
    start: { cloud: 'gce', ...BASE, cidr: '10.0.0.0/16', tiers: TIERS, loadBalancers: api() },
    choices: CHOICES,
    async plan(config) {
      terraform.use(config);
      const { resource_changes: changes } = JSON.parse(await terraform.plan());
      const losses = changes
        .filter(({ type, change }) => change.actions.includes('delete') && !PARTS.test(type))
        .map(({ type, address, change }) => ({ what: address, words: wordsFor(type, change.before.name) }));
      const opens = changes.some(({ type, change }) => type.endsWith('_firewall') && change.actions[0] !== 'no-op');
      return { losses, matters: losses.length > 0 || opens };
    },
    deploy: () => ok(terraform.exec('apply', 'plan')),
  };
}

const { seeds, deploys } = searchOf(1, 12);
const counts = newCounts();
afterAll(() => expectVariety(counts));

test.each(seeds)(
  'no apply of main fails or loses what nobody accepted, and no stop is needless: seed %i',
  async (seed) => {
    await compute.group('us-east4-a', 'nodes');
    expect(await playHistory(onGce(), seed, deploys, counts)).toEqual([]);
  },
);
