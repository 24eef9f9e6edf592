// `review` on the plans that Terraform and OpenTofu make for edits of a network which is applied to the Compute stand-in.
import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectSaid } from '../review/support';
import { useCompute } from '../support/compute';
import { reviewedPlan } from './support/review';
import { ok } from './support/run';
import { ENGINES, workspace } from './support/terraform';

const compute = useCompute();

const [NODES, TOOLS, DATA] = ['nodes', 'tools', 'data'].map((key) => `google_compute_subnetwork.sub["${key}"]`);
const ALL = ['ALL_IP_RANGES'];
const CIDRS = { nodes: '10.0.0.0/20', tools: '10.1.0.0/24', data: '10.2.0.0/24' };

// Each row has a harmful edit, what is said of it, and a harmless one.
// prettier-ignore
const EDITS: [string, object, string[], object?][] = [
  ['the NAT stops covering a subnet', { nat_covers: { nodes: ALL } }, [`warning traffic-cut: ${TOOLS} can no longer reach the internet. This is because no Cloud NAT covers the range`], { nat_covers: { nodes: ALL, tools: ALL, data: ALL } }],
  ['the NAT stops covering the pods', { nat_covers: { nodes: ['PRIMARY_IP_RANGE'], tools: ALL } }, [`warning traffic-cut: ${NODES} (range "pods") can no longer reach the internet…That affects google_container_cluster.gke`], { nat_covers: { nodes: ALL, tools: ['PRIMARY_IP_RANGE'] } }],
  ['the NAT gets another address', { addresses: ['two'] }, [`warning nat-removed: …${NODES} reaches the internet from another address: google_compute_address.nat["two"] in place of google_compute_address.nat["one"] and`], { addresses: ['three', 'one'] }],
  ['a rule denies everyone', { denied: ['0.0.0.0/0'] }, [`warning traffic-cut: …no longer lets Google's health checks in to VMs with "nodes" on port 80`], { denied: ['198.51.100.0/24'] }],
  ["a cluster's range goes", { ranges: { spare: '10.5.0.0/16' } }, [`error still-in-use: google_container_cluster.gke uses the secondary range "pods" of ${NODES}`, `warning subnet-removed: ${NODES} loses its secondary range "pods" (10.4.0.0/16)`], { ranges: { pods: '10.4.0.0/16', spare: '10.5.0.0/16', more: '10.6.0.0/16' } }],
  ['a subnet with no NAT loses Private Google Access', { google_access: { nodes: true, tools: true, data: false } }, [`warning traffic-cut: ${DATA} can no longer reach Google's APIs. This is because the subnet has Private Google Access off`], { google_access: { nodes: true, tools: false, data: true } }],
  ["the health checks' rule goes", { probe_rules: {} }, [`warning resource-removed: …the traffic that it allows is dropped. google_compute_network.net["shop"] no longer lets Google's health checks in to VMs with "nodes" on port 80`], { probe_rules: { wider: ['80-90'] } }],
  ['a rule opens', { ssh_from: '0.0.0.0/0' }, ['warning traffic-opened: google_compute_network.net["shop"] now lets the whole internet in to VMs with "bastion" on TCP port 22']],
  ['a route goes', { routes: { lab: '192.168.9.0/24' } }, [`warning traffic-cut: ${DATA} can no longer reach 192.168.0.0/16`], { routes: { office: '192.168.0.0/16' } }],
  ['the other network stops peering', { peerings: { out: ['shop', 'far'] } }, [`warning resource-removed: google_compute_network_peering.peer["back"] is deleted…${DATA} can no longer reach the peered network google_compute_network.net["far"]`]],
  ['a subnet moves while the NAT lists it', { cidrs: { ...CIDRS, tools: '10.9.0.0/24' } }, [`error still-in-use: google_compute_router_nat.nat still uses ${TOOLS}`, `warning subnet-removed: ${TOOLS} (10.1.0.0/24) is replaced`], { cidrs: { ...CIDRS, tools: '10.1.0.0/23' } }],
];

/** The stand-in has no GKE, so the cluster is put in the state by hand. The provider still plans it. */
function addCluster({ cwd }) {
  const file = join(cwd, 'terraform.tfstate');
  const state = JSON.parse(readFileSync(file, 'utf8'));
  const attributes = {
    id: 'projects/demo-project/locations/us-east4/clusters/gke',
    name: 'gke',
    location: 'us-east4',
    network: 'projects/demo-project/global/networks/shop',
    subnetwork: 'projects/demo-project/regions/us-east4/subnetworks/nodes',
    ip_allocation_policy: [{ cluster_secondary_range_name: 'pods' }],
  };
  const instances = [{ schema_version: 2, attributes }];
  state.resources.push({
    mode: 'managed',
    type: 'google_container_cluster',
    name: 'gke',
    provider: state.resources[0].provider,
    instances,
  });
  writeFileSync(file, JSON.stringify(state));
  appendFileSync(
    join(cwd, 'main.tf'),
    'resource "google_container_cluster" "gke" {\nname = "gke"\nlifecycle {\nignore_changes = all\n}\n}\n',
  );
}

describe.each(ENGINES)('$title', ({ name }) => {
  let terraform;
  beforeAll(async () => {
    await compute.reset();
    terraform = workspace(name, compute);
    cpSync(join(__dirname, 'apps/reviewed-gce.tf'), join(terraform.cwd, 'main.tf'));
    expectSaid(await reviewedPlan(terraform));
    await ok(terraform.exec('apply', 'plan'));
    addCluster(terraform);
  });

  test('no edit is no change', async () => {
    expect(await reviewedPlan(terraform)).toMatchObject({ changes: [], findings: [], unchecked: [] });
  });

  // Each plan takes seconds, so Terraform gets only the edits that would fail.
  const edits = name === 'tofu' ? EDITS : EDITS.filter(([, , [first]]) => first.startsWith('error'));
  test.each(edits.map(([title, harmful, said, harmless]) => ({ title, harmful, said, harmless })))(
    '$title',
    async ({ harmful, said, harmless }) => {
      expectSaid(await reviewedPlan(terraform, harmful), ...said);
      if (harmless) expectSaid(await reviewedPlan(terraform, harmless));
    },
  );
});
