// Kubernetes' own service controller, on a network that Terraform has applied to the Compute stand-in.
import { useCompute } from '../../support/compute';
import { emitted, newNetwork } from '../../support/gce';
import { ok } from '../support/run';
import { workspace } from '../support/terraform';
import { useCluster } from './cluster';

const ZONE = 'us-east4-a';
const INTERNAL = { 'networking.gke.io/load-balancer-type': 'Internal' };

const compute = useCompute();
const cluster = useCluster(22_000);
let network;

beforeAll(() => cluster.addNode('node-1', ZONE));
beforeEach(async () => {
  const made = newNetwork();
  network = made.network;
  const terraform = workspace('terraform', compute);
  terraform.use(emitted(made.stack).config);
  await ok(terraform.apply());
  await compute.instance(ZONE, 'node-1', network.nodeTags);
});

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
  startWith(network.cloudProviderConfig);
  expect(await subnetOfService('api', INTERNAL)).toEqual(['private-test']);
});

test('without subnetwork-name, as under kOps, it gets a 400, and our annotations cure that', async () => {
  startWith(network.cloudProviderConfig.replace(/^subnetwork-name.*\n/m, ''));
  expect((await cluster.expose('plain', INTERNAL)).error).toMatch(/Error 400: .*subnetwork/);
  expect(await subnetOfService('annotated', network.kubernetes.serviceAnnotations().value)).toEqual(['utility-test']);
});
