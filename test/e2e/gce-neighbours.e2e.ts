// Others change a GCE network too: GKE adds ranges, a team connects private services, a second region has its own cluster.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformStack } from 'cdktf';
import { stringify } from 'yaml';
import { acceptOnGce, synthOnGce } from '../lock/support/programs';
import { useCompute } from '../support/compute';
import { applyByHand, planned, takeOver } from './support/adoption';
import { rootOf } from './support/aws-terraform';
import { CLI, failure, ok, run } from './support/run';
import { acceptModuleIn, settlesAndDestroys, workspace, writeModuleIn } from './support/terraform';

const compute = useCompute();
const PLACE = { cloud: 'gce', clusterName: 'shop', project: 'demo-project', region: 'us-east4', cidr: '10.0.0.0/14' };
const REFRESH = { CLUSTER_NETWORK_LOOKUPS: 'refresh' };
const stored = async (path) => (await compute.resources())[`projects/demo-project/${path}`];
const command = ({ cwd }, line) => run(process.execPath, [CLI, ...line.split(' ')], { cwd, env: { CI: '' } });

function moduleIn(terraform) {
  terraform.useHcl(rootOf());
  return (props, env = {}) => {
    writeFileSync(join(terraform.cwd, 'network.yaml'), stringify({ ...PLACE, ...props }));
    return writeModuleIn(terraform, 'network.yaml', [], { ...compute.env(), ...env });
  };
}

const path = 'regions/us-east4/subnetworks/private-shop';
const tiers = ['private', 'pods', 'services'].map((name) => ({ name, type: name, prefixLength: 20 }));
const asGke = async (rangeName, ipCidrRange) => {
  const all = [...(await stored(path)).secondaryIpRanges, { rangeName, ipCidrRange }];
  const mark = (range) =>
    `https://networkconnectivity.googleapis.com/v1/projects/demo-project/locations/global/internalRanges/${range.rangeName}`;
  await compute.patch(path, {
    secondaryIpRanges: all.map((range) => ({ ...range, reservedInternalRange: mark(range) })),
  });
  return (await stored(path)).secondaryIpRanges;
};
const more = [...tiers, { name: 'pods2', type: 'pods', prefixLength: 20 }];
const liveNames = async () => (await stored(path)).secondaryIpRanges.map(({ rangeName }) => rangeName).sort();

test('the ranges that GKE adds and marks stay, also through an edit of ours', async () => {
  const terraform = workspace('tofu', compute);
  const write = moduleIn(terraform);
  await write({ tiers });
  await ok(terraform.apply());
  const marked = await asGke('gke-pods-1', '172.20.0.0/16');
  expect(await terraform.changes()).toEqual([]);

  await expect(write({ tiers: more })).rejects.toThrow(/nobody has accepted.*set preflight: true.*:unseen-ranges]/s);
  expect(await terraform.changes()).toEqual([]);

  const grown = { tiers: more, preflight: true };
  await write(grown, REFRESH);
  await ok(terraform.apply());
  const after = (await stored(path)).secondaryIpRanges;
  expect([after.length, after]).toEqual([4, expect.arrayContaining(marked)]);
  await write(grown, REFRESH);
  const all = await asGke('gke-pods-2', '172.21.0.0/16');
  expect(await terraform.changes()).toEqual([]);

  // Without the look-up, the output no longer has GKE's range, which then seems to be lost.
  const most = [...more, { name: 'pods3', type: 'pods', prefixLength: 20 }];
  await expect(write({ tiers: most })).rejects.toThrow(
    /If GKE added the range .* set preflight: true.*update-refused]/s,
  );
  await write({ tiers: most, preflight: true }, REFRESH);
  await ok(terraform.apply());
  expect(await liveNames()).toEqual(expect.arrayContaining(['gke-pods-1', 'gke-pods-2', 'pods3-shop']));
  await write({ tiers: most, preflight: true }, REFRESH);

  await compute.patch(path, { secondaryIpRanges: all.filter(({ rangeName }) => rangeName !== 'pods2-shop') });
  expect(await failure(terraform.exec('plan'))).toContain('The subnet lacks one of its secondary ranges');
});

describe('while Terraform sets the whole list, a plan that would remove a range of GKE fails', () => {
  const ADVICE =
    /would remove gke-1 from the secondary ranges of subnet private-shop.*preflight: true.*LOOKUPS=refresh/;
  const refusedPlan = async (terraform) => (await failure(terraform.apply())).replace(/\s+/g, ' ');

  test.each([
    ['terraform', 'hcl'],
    ['tofu', 'json'],
  ])('under %s, as %s, and the advice keeps it', async (engine, format) => {
    const terraform = workspace(engine, compute);
    const write = moduleIn(terraform);
    // The edit is accepted before the first apply, so the subnet is not there to be read.
    await write({ format, tiers });
    await expect(write({ format, tiers: more })).rejects.toThrow(':unseen-ranges]');
    await acceptModuleIn(terraform);
    await ok(terraform.exec('fmt', '-check', 'network'));
    await ok(terraform.apply());
    expect(await terraform.changes()).toEqual([]);

    await asGke('gke-1', '172.20.0.0/16');
    expect(await refusedPlan(terraform)).toMatch(ADVICE);
    await write({ format, tiers: more, preflight: true }, REFRESH);
    await ok(terraform.apply());
    expect(await liveNames()).toEqual(['gke-1', 'pods-shop', 'pods2-shop', 'services-shop']);
  });

  test('also if the look-up is old, and a range of ours can still be removed', async () => {
    const terraform = workspace('terraform', compute);
    const write = moduleIn(terraform);
    await write({ tiers: more, preflight: true }, REFRESH);
    await ok(terraform.apply());
    await write({ tiers: more, preflight: true }, REFRESH);
    await asGke('gke-1', '172.20.0.0/16');

    await expect(write({ tiers, preflight: true })).rejects.toThrow(':subnet-removed]');
    await acceptModuleIn(terraform);
    expect(await refusedPlan(terraform)).toMatch(ADVICE);
    await write({ tiers, preflight: true }, REFRESH);
    await ok(terraform.apply());
    expect(await liveNames()).toEqual(['gke-1', 'pods-shop', 'services-shop']);

    await ok(command(terraform, 'lock release --retired'));
    await write({ tiers, preflight: true }, REFRESH);
    await asGke('gke-2', '172.21.0.0/16');
    await settlesAndDestroys(terraform);
  });

  test.each(['JSON', 'HCL'])('under cdktf, as %s', async (format) => {
    const terraform = workspace('terraform', compute);
    const lockFile = join(terraform.cwd, 'network.lock.json');
    const network = { clusterName: 'shop', cidr: PLACE.cidr };
    synthOnGce({ network: { ...network, tiers } }, lockFile);
    const grown = acceptOnGce({ network: { ...network, tiers: more } }, lockFile);
    if (format === 'JSON') terraform.use(grown.config);
    else terraform.useHcl(TerraformStack.of(grown.network).toHclTerraform().hcl);
    await ok(terraform.apply());

    await asGke('gke-1', '172.20.0.0/16');
    expect(await refusedPlan(terraform)).toMatch(ADVICE);
    expect(await liveNames()).toContain('gke-1');
  });
});

describe('a connection to private services', () => {
  const CONNECTED = `
    resource "google_compute_global_address" "sql" {
      project = "demo-project"
      name = "sql"
      description = "For Cloud SQL"
      purpose = "VPC_PEERING"
      address_type = "INTERNAL"
      address = "10.0.0.0"
      prefix_length = 20
      network = "https://www.googleapis.com/compute/v1/projects/demo-project/global/networks/shop"
      depends_on = [module.vpc]
    }
    resource "google_service_networking_connection" "sql" {
      network = "projects/demo-project/global/networks/shop"
      service = "servicenetworking.googleapis.com"
      reserved_peering_ranges = [google_compute_global_address.sql.name]
    }
    module "vpc" { source = "./vpc" }`;
  const CACHE = { name: 'cache', type: 'private-services', prefixLength: 24 };
  const ranges = async () => (await stored('global/networks/shop')).peerings[0].reservedPeeringRanges.sort();

  test.each(['its state', 'a look-up'])('is adopted from %s, and a new range joins it', async (source) => {
    const old = workspace('terraform', compute);
    const state = await applyByHand(old, 'gce', CONNECTED);
    const [terraform, from] =
      source === 'its state'
        ? [old, state]
        : [workspace('terraform', compute), 'projects/demo-project/global/networks/shop'];
    const edit = await takeOver(terraform, from, ['--region', 'us-east4'], compute.env());
    // After an import, the provider only notes in the state that the address has no labels.
    const noted = source === 'its state' ? [] : ['update google_compute_global_address terraform_labels'];
    expect((await planned(terraform)).filter((line) => !line.startsWith('import'))).toEqual(noted);
    await ok(terraform.apply());
    await edit(({ tiers }) => ({ tiers: [...tiers, CACHE] }));
    await ok(terraform.apply());
    expect([await ranges(), await terraform.changes()]).toEqual([['cache-shop', 'sql'], []]);
  });

  test('that someone else manages gains our range, which keeps clear of theirs', async () => {
    await applyByHand(workspace('terraform', compute), 'gce', CONNECTED);
    const terraform = workspace('tofu', compute);
    const tiers = [{ name: 'private', type: 'private', prefixLength: 20 }, CACHE];
    await moduleIn(terraform)({ existingNetwork: 'shop', nat: 'none', podNetworking: 'overlay', tiers });
    await ok(terraform.apply());
    expect([await ranges(), await terraform.changes()]).toEqual([['cache-shop', 'sql'], []]);
    expect((await stored('regions/us-east4/subnetworks/private-shop')).ipCidrRange).not.toBe('10.0.0.0/20');
  });
});

test('a second region is adopted once the first is applied, and a NAT for all subnets can be narrowed', async () => {
  const terraform = workspace('terraform', compute);
  const { cwd } = terraform;
  const edit = await takeOver(terraform, await applyByHand(terraform, 'gce'), ['--region', 'us-east4']);
  const adoptWest = (name) =>
    command(terraform, `adopt state.json --region us-west1 --cluster-name ${name} --lock network.lock.json`);
  expect(await failure(adoptWest('west'))).toContain('apply it, and then adopt us-west1 from the new state');
  await ok(terraform.apply());
  const before = await compute.resources();

  writeFileSync(join(cwd, 'state.json'), await ok(terraform.exec('show', '-json')));
  expect(await failure(adoptWest('shop'))).toContain('--cluster-name shop-us-west1');
  writeFileSync(join(cwd, 'west.yaml'), await ok(adoptWest('west')));
  expect(readFileSync(join(cwd, 'west.yaml'), 'utf8')).toContain('Remove the adopted resources of the root module');
  rmSync(join(cwd, 'shop-kept.tf'));
  writeFileSync(
    join(cwd, 'moved.tf'),
    await ok(command(terraform, 'terraform -f west.yaml --out west --module west --moved')),
  );
  terraform.useHcl(
    `${rootOf()}\nmodule "west" {\nsource = "./west"\nnetwork_self_link = module.network.network_self_link\n}`,
  );
  await ok(terraform.exec('get'));
  expect(await planned(terraform)).toEqual([]);
  await ok(terraform.apply());
  expect(await compute.resources()).toEqual(before);

  const withVault = ({ tiers }) => ({ tiers: [...tiers, { name: 'vault', type: 'isolated', prefixLength: 24 }] });
  await expect(edit(withVault)).rejects.toThrow(/set nat: .{1,2}single.{1,2} in place of/);
  expect((await edit(() => ({ nat: 'single' }))).message).toContain('now serves only the subnets that it lists');
  await ok(terraform.apply());
  const [nat, second] = (await stored('regions/us-east4/routers/shop-router')).nats;
  expect([nat.subnetworks.map(({ name }) => name.split('/').at(-1)).sort(), second]).toEqual([
    ['shop-data', 'shop-nodes'],
    undefined,
  ]);
});
