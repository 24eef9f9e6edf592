import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterNetwork, InternalLB } from '../../lib/gce';
import { useCompute } from '../support/compute';
import { BASE, emitted, GROUP, newNetwork, newStack } from '../support/gce';
import { refusal, scratch, withEnv } from '../support/scratch';
import { config as byHand } from '../support/templates';
import { CLI, failure, ok, run, tool } from './support/run';
import { ENGINES, QUIET, settlesAndDestroys, workspace, writeModuleIn } from './support/terraform';

const compute = useCompute();
const output = scratch();
const configOf = (stack) => join(output, 'stacks', stack, 'cdk.tf.json');
const find = async (collection) =>
  Object.entries(await compute.resources())
    .filter(([key]) => key.includes(`/${collection}/`))
    .map(([, resource]) => resource);

beforeAll(() =>
  ok(
    run(tool('cdktf/node_modules/.bin/cdktf'), ['synth', '--output', output], {
      env: { ...QUIET, ...compute.env(), HOME: scratch() },
    }),
  ),
);

test('cdktf synth makes every example', () => {
  expect(readdirSync(join(output, 'stacks'))).toEqual(['custom-mode', 'from-kops', 'gke', 'shared-vpc']);
});

describe.each(ENGINES)('$title', ({ name }) => {
  async function applied(config) {
    const terraform = workspace(name, compute);
    terraform.use(config);
    await ok(terraform.exec('validate'));
    await ok(terraform.apply());
    return terraform;
  }

  async function leavesNothing(terraform) {
    await settlesAndDestroys(terraform);
    expect(await compute.resources()).toEqual({});
  }

  test('custom-mode applies, with a subnetwork in its rule and in gce.conf', async () => {
    const terraform = await applied(configOf('custom-mode'));
    expect(await find('forwardingRules')).toMatchObject([{ subnetwork: expect.stringMatching(/\/utility-staging$/) }]);
    expect(await ok(terraform.exec('output', '-raw', 'gce-conf'))).toContain('subnetwork-name = private-staging\n');
    await leavesNothing(terraform);
  });

  test('shared-vpc applies, with each resource in its project', async () => {
    const terraform = await applied(configOf('shared-vpc'));
    const projectsOf = async (collection) => (await find(collection)).map(({ selfLink }) => selfLink.split('/')[6]);
    expect(await projectsOf('subnetworks')).toEqual(new Array(3).fill('host-project'));
    expect(await projectsOf('forwardingRules')).toEqual(new Array(3).fill('service-project'));
    await leavesNothing(terraform);
  });

  test('from-kops applies, with the manifest as an output', async () => {
    const terraform = await applied(configOf('from-kops'));
    expect(await ok(terraform.exec('output', '-raw', 'kops'))).toContain('"id": "europe-north1-shop-example-com"');
    await leavesNothing(terraform);
  });

  test('custom-mode leaves cdktf for a module with an empty plan, and then takes backends from the root', async () => {
    const lockFile = scratch('lock.json');
    const { stack, network } = newNetwork({ lockFile, frozenLock: false, ipv6: true });
    new InternalLB(stack, 'api', { network, ports: [6443], backends: [] });
    const terraform = await applied(emitted(stack).config);

    const file = scratch('network.yaml');
    const props = { cloud: 'gce', ...BASE, cidr: '10.0.0.0/16', ipv6: true, lockFile, stack: 'stack' };
    writeFileSync(file, JSON.stringify({ ...props, loadBalancers: { api: { ports: [6443], backends: [] } } }));
    terraform.useHcl('');
    const moved = await writeModuleIn(terraform, file, ['--moved']);
    const root = (values) => terraform.useHcl(`module "network" {\n source = "./network"\n ${values}\n}\n${moved}`);
    root('');
    await ok(terraform.exec('get'));
    expect(await terraform.changes()).toEqual([]);

    await compute.group('us-east4-a', 'nodes');
    root(`api_backends = ["${GROUP}"]`);
    await ok(terraform.apply());
    expect(await find('backendServices')).toMatchObject([
      { backends: [{ group: GROUP, balancingMode: 'CONNECTION' }] },
    ]);
    await settlesAndDestroys(terraform);
  });

  test('written as HCL, it applies too, and its outputs are the same text', async () => {
    const stack = newStack();
    const manifest = `# "Quoted", \\n, \${var.x} and %{ if }\n${readFileSync('examples/gce/cluster.yaml', 'utf8')}`;
    const { kubernetes } = ClusterNetwork.fromKopsManifest(stack, 'network', { manifest, lockFile: false });
    const settings = { manifest: kubernetes.kopsManifest(), conf: kubernetes.gceConf() };
    Object.entries(settings).forEach(([id, setting]) => setting.addOutput(id));
    const terraform = workspace(name, compute);
    terraform.useHcl(stack.toHclTerraform().hcl);
    await ok(terraform.apply());
    for (const [id, { text }] of Object.entries(settings))
      expect(await ok(terraform.exec('output', '-raw', id))).toBe(text);
    await leavesNothing(terraform);
  });

  test('check finds the faults in the plan of a stack written by hand, and none in the plan and state of ours', async () => {
    const idsIn = async (input) =>
      JSON.parse((await run(process.execPath, [CLI, 'check', '--json', '-'], { input })).stdout).findings.map(
        ({ id }) => id,
      );
    const terraform = workspace(name, compute);
    terraform.use(
      byHand({
        'network.other': { name: 'other' },
        'forwarding_rule.api': { subnetwork: undefined },
        'region_backend_service.api': { backend: [{ group: '${google_compute_instance_group.nodes.self_link}' }] },
        'subnetwork.far': {
          name: 'far',
          region: 'asia-east1',
          network: '${google_compute_network.net.id}',
          ip_cidr_range: '10.0.1.0/24',
        },
        'firewall.probes': null,
      }),
    );
    expect(await idsIn(await terraform.plan())).toEqual([
      'overlap',
      'no-subnetwork',
      'auto-mode-network',
      'balancing-mode',
      'health-check-firewall',
    ]);

    terraform.use(configOf('shared-vpc'));
    expect(await idsIn(await terraform.plan())).toEqual([]);
    await ok(terraform.apply());
    expect(await idsIn(await ok(terraform.exec('show', '-json')))).toEqual([]);
  });

  test('gke validates and plans; the stand-in has no GKE to apply it to', async () => {
    const terraform = workspace(name, compute);
    terraform.use(configOf('gke'));
    await ok(terraform.exec('validate'));
    expect(await terraform.changes()).toContain('create google_container_cluster.gke');
  });

  test('under a lock, a new tier only adds, and IPv6 and growth replace nothing', async () => {
    const lock = { lockFile: scratch('lock.json'), frozenLock: false };
    const tiers: any[] = ['private', 'pods', 'services', 'utility'].map((type) => ({ name: type, type }));
    const config = (props) => emitted(newNetwork({ ...lock, ...props }).stack).config;
    const terraform = await applied(config({ tiers }));

    tiers.unshift({ name: 'data', type: 'isolated', prefixLength: 19 });
    terraform.use(config({ tiers }));
    expect(await terraform.changes()).toEqual(['create google_compute_subnetwork.data-test']);

    tiers[1].prefixLength = 21;
    terraform.use(config({ tiers, ipv6: true }));
    expect((await terraform.changes()).filter((change) => change.includes('delete'))).toEqual([]);
    await ok(terraform.apply());
    expect((await find('firewalls')).flatMap(({ sourceRanges }) => sourceRanges)).toContainEqual(
      expect.stringMatching(/^2001:db8:/),
    );
  });

  test('a clash over 10.0.32.0/20 stops the synth, and the subnet is then adopted and applied', async () => {
    await compute.network('shared');
    await compute.subnet('shared', 'private-test', '10.0.32.0/20', { description: 'Made by hand' });
    const [{ id }] = await find('subnetworks');
    const config = (props = {}) =>
      withEnv(compute.env(), () => {
        const { stack, network } = newNetwork({
          existingNetwork: 'shared',
          contextFile: scratch('context.json'),
          ...props,
        });
        new InternalLB(stack, 'api', { network, ports: [1, 2, 3, 4, 5, 6], backends: [] });
        return emitted(stack).config;
      });
    expect(refusal(config)).toMatch(/"private-test" exists .* 10\.0\.32\.0\/20, .* 10\.0\.144\.0\/22/);

    const terraform = await applied(config({ adoptSubnets: ['private'] }));
    expect((await find('subnetworks'))[0]).toMatchObject({
      id,
      ipCidrRange: '10.0.32.0/20',
      secondaryIpRanges: [{ rangeName: 'pods-test' }, { rangeName: 'services-test' }],
    });
    terraform.use(config({ adoptSubnets: ['private'] }));
    expect(await terraform.changes()).toEqual([]);
  });

  test('validate rejects a faulty stack that was written without this library', async () => {
    const terraform = workspace(name, compute);
    terraform.use({
      resource: { google_compute_subnetwork: { bad: { name: 'bad', network: 'n', ip_cidr_range: '10.0.0/24' } } },
    });
    expect(await failure(terraform.exec('validate'))).toContain('not a valid IP CIDR range');
  });
});

describe('the stand-in rejects faulty stacks that were written without this library', () => {
  const place = { project: 'demo-project', region: 'us-east4' };
  const links = 'https://www.googleapis.com/compute/v1/projects/demo-project';
  const network = `${links}/global/networks/plain`;
  const subnetwork = `${links}/regions/us-east4/subnetworks/nodes`;

  test("each for Google's reason", async () => {
    await compute.network('plain');
    await compute.subnet('plain', 'nodes', '10.0.0.0/20');
    const terraform = workspace('terraform', compute);
    terraform.use({
      resource: {
        google_compute_subnetwork: {
          taken: { ...place, name: 'nodes', network, ip_cidr_range: '10.1.0.0/20' },
          overlapping: { ...place, name: 'far', region: 'asia-east1', network, ip_cidr_range: '10.0.1.0/24' },
        },
        google_compute_instance_group: { nodes: { project: place.project, zone: 'us-east4-a', name: 'nodes' } },
        google_compute_region_backend_service: {
          unbalanced: {
            ...place,
            name: 'unbalanced',
            backend: [{ group: '${google_compute_instance_group.nodes.self_link}' }],
          },
        },
        google_compute_forwarding_rule: {
          homeless: { ...place, name: 'homeless', network, load_balancing_scheme: 'INTERNAL' },
          unproxied: { ...place, name: 'unproxied', network, subnetwork, load_balancing_scheme: 'INTERNAL_MANAGED' },
        },
      },
    });
    const errors = await failure(terraform.apply());
    for (const reason of [
      'already exists',
      '10.0.1.0/24 conflicts',
      'must be CONNECTION',
      'custom subnet mode',
      'proxy-only subnetwork is required',
    ]) {
      expect(errors).toContain(reason);
    }
  });

  test('a second plan shows drift', async () => {
    const terraform = workspace('terraform', compute);
    terraform.use({
      resource: {
        google_compute_network: { drifting: { project: place.project, name: 'drifting', description: '${uuid()}' } },
      },
    });
    await ok(terraform.apply());
    expect(await terraform.changes()).toEqual(['delete+create google_compute_network.drifting']);
  });
});
