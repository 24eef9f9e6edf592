// The old module is called in the ways that teams do. Nothing is created, nothing is destroyed, and nothing leaves the state.
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { argumentsIn, READ_ONLY } from '../../lib/adopt/state-arguments';
import { useCompute } from '../support/compute';
import { adoptIn, applyByHand, planned, takeOver } from './support/adoption';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { CLI, failure, ok, run } from './support/run';
import { acceptModuleIn, schemasIn, workspace } from './support/terraform';
import { terragruntUnit } from './support/terragrunt';

const moto = useMoto();
const compute = useCompute();

const ON_AWS = ['import aws_route', 'update aws_subnet tags,tags_all', 'update terraform_data input,output'];
/** No prop can state an ACL that two tiers share. */
const SHARED_ACL = `resource "aws_network_acl" "shared" {
  vpc_id     = aws_vpc.this[0].id
  subnet_ids = concat(aws_subnet.public[*].id, aws_subnet.private[*].id)
}`;
const app = (name) => join(__dirname, 'apps', name);
const countIn = async ({ exec }) => (await ok(exec('state', 'list'))).trim().split('\n').length;

/** The plan has only `expected`, the state then has `imported` more resources, and the next plan is empty. */
async function expectClean(terraform, expected: string[], imported = 0) {
  const before = await countIn(terraform);
  await ok(terraform.exec('fmt', '-check', '-diff', 'shop-kept.tf', 'moved.tf'));
  expect(await planned(terraform)).toEqual(expected);
  await ok(terraform.apply());
  expect([await countIn(terraform), await terraform.changes()]).toEqual([before + imported, []]);
}

async function stateOf({ cwd, exec, apply }) {
  await ok(apply());
  writeFileSync(join(cwd, 'state.json'), await ok(exec('show', '-json')));
  return 'state.json';
}

test('on AWS, a module with ACLs, a subnet group and DHCP options, under for_each and an aliased provider', async () => {
  const terraform = awsWorkspace('terraform', moto);
  cpSync(app('beside-the-network.tf'), join(terraform.cwd, 'vpc/more.tf'));
  const provider = `provider "aws" {\nalias = "west"\nregion = "us-east-2"\nskip_credentials_validation = true\nskip_metadata_api_check = true\n}\n`;
  const call = 'providers = { aws = aws.west }\nsource';
  // The default provider is in another region, where none of this would be found.
  writeFileSync(
    join(terraform.cwd, 'moto.tf.json'),
    readFileSync(join(terraform.cwd, 'moto.tf.json'), 'utf8').replace('us-east-2', 'eu-west-1'),
  );
  const state = await applyByHand(
    terraform,
    'aws',
    `${provider}module "vpc" {\nfor_each = { "a.b" = 1 }\n${call} = "./vpc"\n}`,
  );
  await takeOver(terraform, state, ['--provider', 'aws.west'], {}, provider + rootOf().replace('source', call));
  await expectClean(terraform, ON_AWS, 2);
});

test('on AWS, as the root module of a Terragrunt unit', async () => {
  const unit = terragruntUnit(moto);
  const { cwd } = unit;
  const inNetwork = (name) => join(cwd, 'network', name);
  mkdirSync(join(cwd, 'old'));
  for (const name of ['hand-written-aws.tf', 'beside-the-network.tf']) cpSync(app(name), join(cwd, 'old', name));
  writeFileSync(join(cwd, 'old/shared-acl.tf'), SHARED_ACL);
  unit.useSource('old');
  const state = await stateOf(unit);

  unit.useSource('network');
  const handOver = async (flags) => {
    writeFileSync(join(cwd, 'network.yaml'), await adoptIn(unit, state, flags));
    const args = [CLI, 'terraform', '-f', 'network.yaml', '--out', 'network', '--moved'];
    const moved = await ok(run(process.execPath, args, { cwd, env: { CI: '' } }));
    writeFileSync(inNetwork('moved.tf'), moved);
  };
  await handOver([]);
  const tofu = awsWorkspace('tofu', moto);
  cpSync(join(cwd, 'network'), tofu.cwd, { recursive: true });
  for (const { exec } of [unit, tofu])
    expect(await failure(exec('plan'))).toContain('delete the lock and the module, and adopt again with --root');
  for (const file of ['network.lock.json', 'network']) rmSync(join(cwd, file), { recursive: true });
  await handOver(['--root']);
  renameSync(join(cwd, 'shop-kept.tf'), inNetwork('shop-kept.tf'));
  await expectClean(unit, ON_AWS, 2);

  const file = join(cwd, 'network.yaml');
  const props = parse(readFileSync(file, 'utf8'));
  writeFileSync(file, stringify({ ...props, zones: [...props.zones, 'us-east-2c'] }));
  await acceptModuleIn(unit);
  const growth = await unit.changes();
  expect(growth).toContainEqual(expect.stringMatching(/^create aws_subnet/));
  expect(growth.filter((change) => change.includes('delete'))).toEqual([]);
  await ok(unit.apply());
  const { resource_changes: settled } = JSON.parse(await unit.plan());
  expect(settled.filter(({ change }) => change.actions[0] !== 'no-op')).toEqual([]);
  const { subnet_ids: subnets } = await unit.outputs();
  expect(settled.find(({ address }) => address === 'aws_network_acl.shared').change.after.subnet_ids.sort()).toEqual(
    [subnets.public, subnets.private].flatMap(Object.values).sort(),
  );
});

test('on GCE, a counted module, inside one that stays', async () => {
  const terraform = workspace('terraform', compute);
  const platform = (more) =>
    writeFileSync(
      join(terraform.cwd, 'platform/main.tf'),
      `resource "google_compute_network" "other" {\nproject = "demo-project"\nname = "other"\nauto_create_subnetworks = false\n}\n${more}`,
    );
  const root = 'module "platform" {\nsource = "./platform"\n}\n';
  mkdirSync(join(terraform.cwd, 'platform'));
  platform('module "vpc" {\ncount = 1\nsource = "../vpc"\n}');
  const state = await applyByHand(terraform, 'gce', root);
  platform('');
  await takeOver(terraform, state, ['--region', 'us-east4', '--network', 'shop'], {}, root + rootOf());
  expect(readFileSync(join(terraform.cwd, 'network.yaml'), 'utf8')).toContain(
    'Remove module.platform.module.vpc[0] from',
  );
  await expectClean(terraform, []);
});

test('on GCE, a state that google-beta made', async () => {
  const terraform = workspace('terraform', compute);
  const { cwd } = terraform;
  // google-beta is not among the tools. Terraform tells providers apart by their addresses, so google stands in for it.
  const settings = readFileSync(join(cwd, 'cli.tfrc'), 'utf8');
  const [line, folder] = /"hashicorp\/google" = "(.*)"/.exec(settings)!;
  mkdirSync(join(cwd, 'beta'));
  const binary = readdirSync(folder).find((name) => name.startsWith('terraform-provider-google'))!;
  symlinkSync(join(folder, binary), join(cwd, 'beta/terraform-provider-google-beta'));
  writeFileSync(join(cwd, 'cli.tfrc'), settings.replace(line, `${line}\n"hashicorp/google-beta" = "${cwd}/beta"`));
  const source = readFileSync(app('hand-written-gce.tf'), 'utf8');
  terraform.useHcl('module "vpc" {\nsource = "./vpc"\n}');
  mkdirSync(join(cwd, 'vpc'));
  writeFileSync(join(cwd, 'vpc/main.tf'), source.replace(/^resource .*/gm, '$&\nprovider = google-beta'));
  await ok(terraform.exec('get'));

  await takeOver(terraform, await stateOf(terraform), ['--region', 'us-east4']);
  const types = ['network', 'router', 'router_nat', 'subnetwork'];
  await expectClean(
    terraform,
    ['forget', 'import'].flatMap((action) => types.map((type) => `${action} google_compute_${type}`)),
  );
});

test("what we leave out as read-only is what the providers' schemas say", async () => {
  const schemas = await schemasIn(workspace('tofu', compute));
  for (const [type, names] of Object.entries(READ_ONLY)) {
    const attributes = Object.entries<any>(schemas[type].block.attributes);
    const readOnly = attributes.filter(([, { optional, required }]) => !optional && !required).map(([name]) => name);
    const listed = names.split(' ');
    const stated = Object.keys(argumentsIn(type, Object.fromEntries(readOnly.map((name) => [name, 'x']))));
    expect({ type, stated, wrong: listed.filter((name) => !readOnly.includes(name)) }).toEqual({
      type,
      stated: [],
      wrong: [],
    });
  }
});
