// Networks that were written by hand are adopted with a plan that creates and destroys nothing, and then grow.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { expectSaid, reviewed } from '../review/support';
import * as onAws from '../../lib/aws-terraform';
import { A, B, C } from '../support/aws';
import { useCompute } from '../support/compute';
import { emitted, newStack } from '../support/terraform';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { CLI, ok, run } from './support/run';
import { acceptModuleIn, ENGINES, workspace, writeModuleIn } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

/** Applies one of the hand-written networks as the module `vpc`, and saves its state as state.json. */
async function applyByHand(terraform, cloud) {
  cpSync(join(__dirname, `apps/hand-written-${cloud}.tf`), join(terraform.cwd, 'vpc/main.tf'));
  const provider = cloud === 'aws' ? 'aws' : 'google';
  writeFileSync(
    join(terraform.cwd, 'vpc/versions.tf'),
    `terraform {\nrequired_providers {\n${provider} = { source = "hashicorp/${provider}" }\n}\n}`,
  );
  terraform.useHcl('module "vpc" {\n  source = "./vpc"\n}');
  await ok(terraform.exec('get'));
  await ok(terraform.apply());
  writeFileSync(join(terraform.cwd, 'state.json'), await ok(terraform.exec('show', '-json')));
  return join(terraform.cwd, 'state.json');
}

const adoptIn = ({ cwd }, source, flags: string[] = [], env = {}) =>
  ok(
    run(process.execPath, [CLI, 'adopt', source, '--cluster-name', 'shop', '--lock', 'network.lock.json', ...flags], {
      cwd,
      env,
    }),
  );

/** The steps of the guide. Returns a function that edits network.yaml and writes the module again, past any stop. */
async function takeOver(terraform, source, flags: string[] = [], env = {}) {
  const file = join(terraform.cwd, 'network.yaml');
  writeFileSync(file, await adoptIn(terraform, source, flags, env));
  terraform.useHcl(rootOf());
  writeFileSync(join(terraform.cwd, 'moved.tf'), await writeModuleIn(terraform, file, ['--moved']));
  return async (edit) => {
    const props = parse(readFileSync(file, 'utf8'));
    writeFileSync(file, stringify({ ...props, ...edit(props) }));
    return acceptModuleIn(terraform);
  };
}

/** Each action with its type of resource, and for an update, the arguments that change. Each is listed once. `review` must find nothing in it. */
async function planned(terraform) {
  const plan = JSON.parse(await terraform.plan());
  expectSaid(reviewed([plan]));
  const lines = plan.resource_changes.flatMap(({ type, change: { actions, before, after, importing } }) => {
    const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]);
    if (actions[0] === 'update') return `update ${type} ${Object.keys(after).filter(differs)}`;
    return actions[0] === 'no-op' ? (importing ? `import ${type}` : []) : `${actions.join('+')} ${type}`;
  });
  return [...new Set<string>(lines)].sort();
}

describe('on AWS', () => {
  const TAGS = 'update aws_subnet tags,tags_all';
  const CREATED = ['create aws_route_table_association', 'create aws_subnet'];

  test.each(['terraform', 'tofu'])('%s moves a module into ours, and adds a zone', async (engine) => {
    const terraform = awsWorkspace(engine, moto);
    const edit = await takeOver(terraform, await applyByHand(terraform, 'aws'));
    expect(readFileSync(join(terraform.cwd, 'network.yaml'), 'utf8')).toContain(
      'module.vpc.aws_network_acl.database[0] stays in the cloud',
    );
    expect(await planned(terraform)).toEqual(['forget aws_network_acl', 'import aws_route', TAGS]);
    await ok(terraform.apply());
    const { network } = await terraform.outputs();

    expect((await edit(() => ({ zones: [A, B, C] }))).ids).toEqual(['selection-changed']);
    const growth = await planned(terraform);
    expect(growth).toEqual(expect.arrayContaining(CREATED));
    expect(growth.filter((line) => !line.startsWith('create '))).toEqual([]);
    await ok(terraform.apply());
    expect((await terraform.outputs()).network.subnet_ids.private).toEqual({
      ...network.subnet_ids.private,
      [C]: expect.any(String),
    });
    expect(await planned(terraform)).toEqual([]);
  });

  test('a cdktf stack with a state of its own imports it', async () => {
    const state = await applyByHand(awsWorkspace('terraform', moto), 'aws');
    const terraform = awsWorkspace('terraform', moto);
    const { id, props } = JSON.parse(await adoptIn(terraform, state, ['--import', '--json']));
    const stack = newStack();
    new onAws.ClusterNetwork(stack, id, { ...props, lockFile: join(terraform.cwd, props.lockFile) });
    terraform.use(emitted(stack).config);
    expect((await planned(terraform)).filter((line) => !line.startsWith('import '))).toEqual([TAGS]);
    await ok(terraform.apply());
    expect(await planned(terraform)).toEqual([]);
  });
});

describe.each(ENGINES)('on GCE, $title', ({ name }) => {
  const addsATier = async (terraform, edit) => {
    await ok(terraform.apply());
    await edit(({ tiers }) => ({ tiers: [...tiers, { name: 'cache', type: 'private', prefixLength: 24 }] }));
    expect(await planned(terraform)).toEqual(['create google_compute_subnetwork']);
    await ok(terraform.apply());
    expect(await planned(terraform)).toEqual([]);
  };

  test('moves a module into ours, and adds a tier', async () => {
    const terraform = workspace(name, compute);
    const edit = await takeOver(terraform, await applyByHand(terraform, 'gce'), ['--region', 'us-east4']);
    const before = await compute.resources();
    // The subnet in the other region leaves the state with its module.
    expect(await planned(terraform)).toEqual(['forget google_compute_subnetwork']);
    await addsATier(terraform, edit);
    expect(await compute.resources()).toMatchObject(before);
  });

  test('imports what a look-up finds, and adds a tier', async () => {
    await applyByHand(workspace(name, compute), 'gce');
    const before = await compute.resources();
    const terraform = workspace(name, compute);
    const edit = await takeOver(
      terraform,
      'projects/demo-project/global/networks/shop',
      ['--region', 'us-east4'],
      compute.env(),
    );
    expect(await planned(terraform)).toEqual(
      ['network', 'router', 'router_nat', 'subnetwork'].map((type) => `import google_compute_${type}`),
    );
    await addsATier(terraform, edit);
    expect(await compute.resources()).toMatchObject(before);
  });
});
