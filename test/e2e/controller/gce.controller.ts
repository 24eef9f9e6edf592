// Kubernetes' own service controller, on a network that Terraform has applied to the Compute stand-in.
import { useCompute } from '../../support/compute';
import { emitted, newNetwork } from '../../support/gce';
import { cluster as kopsCluster, yaml } from '../../support/kops';
import { configOf, DASHED, gceManifest, gceResources, NAME } from '../../support/kops-made';
import { documentsOf, gceConfAfterBoot } from '../../support/kops-validation';
import { applied, deploy, startAdoption, startNew } from '../support/kops';
import { ok } from '../support/run';
import { workspace } from '../support/terraform';
import { useCluster } from './cluster';

const ZONE = 'us-east4-a';
const INTERNAL = { 'networking.gke.io/load-balancer-type': 'Internal' };

const compute = useCompute();
const cluster = useCluster(22_000);

beforeAll(() => cluster.addNode('node-1', ZONE));

async function applyNetwork(props = {}) {
  const { stack, network } = newNetwork(props);
  const terraform = workspace('terraform', compute);
  terraform.use(emitted(stack).config);
  await ok(terraform.apply());
  await compute.instance(ZONE, 'node-1', network.nodeTags);
  return network;
}

function startWith(config) {
  const env = compute.env();
  cluster.startController('gce', `${config}api-endpoint = ${env.GOOGLE_COMPUTE_CUSTOM_ENDPOINT}\n`, {
    GCE_METADATA_HOST: env.GCE_METADATA_HOST,
  });
}

async function subnetOfService(name, annotations) {
  const { ingress, error } = await cluster.expose(name, annotations);
  expect(error).toBeUndefined();
  const rules = Object.values(await compute.resources()).filter(({ IPAddress }) => IPAddress === ingress!.ip);
  return rules.map(({ subnetwork }) => subnetwork.split('/').at(-1));
}

test('with our gce.conf, an internal Service gets a forwarding rule in the node subnet', async () => {
  startWith((await applyNetwork()).cloudProviderConfig);
  expect(await subnetOfService('api', INTERNAL)).toEqual(['private-test']);
});

test('without subnetwork-name it gets a 400, and our annotations cure that', async () => {
  const network = await applyNetwork();
  startWith(network.cloudProviderConfig.replace(/^subnetwork-name.*\n/m, ''));
  expect((await cluster.expose('plain', INTERNAL)).error).toMatch(/Error 400: .*subnetwork/);
  expect(await subnetOfService('annotated', network.kubernetes.serviceAnnotations().value)).toEqual(['utility-test']);
});

describe("under kOps, on the gce.conf that the manifest's hook leaves", () => {
  /** That file names no network, so the controller asks the metadata server. */
  async function startUnderKops(manifest, networkName) {
    await compute.can({
      match: 'network-interfaces/0/network',
      status: 200,
      body: `projects/1/networks/${networkName}`,
    });
    startWith(gceConfAfterBoot(manifest));
  }
  const addNode = () => compute.instance(ZONE, 'node-1', [`${DASHED}-k8s-io-role-node`]);

  test("a new cluster's internal Service needs no annotation", async () => {
    const terraform = workspace('terraform', compute);
    startNew(terraform, 'gce');
    const filled = await deploy(terraform, gceManifest({}, false));
    const { networkID, subnets } = documentsOf(filled)[0].spec;
    await addNode();
    await startUnderKops(filled, networkID);
    expect(await subnetOfService('api', INTERNAL)).toEqual([subnets[0].id]);
  });

  test.each([
    ['gets a 400 before its network is adopted', false],
    ['needs none after', true],
  ])("a running cluster's %s", async (_, isAdopted) => {
    await applied(workspace('terraform', compute), configOf(gceResources));
    await addNode();
    if (!isAdopted) {
      await startUnderKops(gceManifest(), DASHED);
      return expect((await cluster.expose('api', INTERNAL)).error).toMatch(/Error 400: .*subnetwork/);
    }
    const network = workspace('terraform', compute);
    await startAdoption(network, gceManifest(), `projects/demo-project/global/networks/${DASHED}`, [], compute.env());
    await startUnderKops(await deploy(network, gceManifest()), DASHED);
    expect(await subnetOfService('api', INTERNAL)).toEqual([`us-east4-${DASHED}`]);
  });

  test("in a Shared VPC, the rule is in the host project's subnet", async () => {
    const network = await applyNetwork({
      clusterName: NAME,
      hostProject: 'host',
      nodeTags: [`${DASHED}-k8s-io-role-node`],
    });
    await startUnderKops(yaml(kopsCluster(network.kubernetes.kops().value)), network.networkName);
    expect(await subnetOfService('api', INTERNAL)).toEqual([network.nodeSubnet.name]);
    const [rule] = Object.values(await compute.resources()).filter(({ IPAddress }) => IPAddress);
    expect([rule.selfLink, rule.subnetwork]).toEqual([
      expect.stringContaining('/demo-project/'),
      expect.stringContaining('/host/'),
    ]);
  });
});
