// Networks that were written by hand are adopted with a plan that creates and destroys nothing, and then grow.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as onAws from '../../lib/aws-terraform';
import { A, B, C } from '../support/aws';
import { useCompute } from '../support/compute';
import { emitted, newStack } from '../support/terraform';
import { adoptIn, applyByHand, planned, takeOver } from './support/adoption';
import { awsWorkspace } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { ENGINES, workspace } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

describe('on AWS', () => {
  const TAGS = 'update aws_subnet tags,tags_all';
  const CREATED = ['create aws_route_table_association', 'create aws_subnet'];

  test.each(['terraform', 'tofu'])('%s moves a module into ours, and adds a zone', async (engine) => {
    const terraform = awsWorkspace(engine, moto);
    const edit = await takeOver(terraform, await applyByHand(terraform, 'aws'));
    expect(readFileSync(join(terraform.cwd, 'network.yaml'), 'utf8')).toContain('networkAcl:');
    expect(await planned(terraform)).toEqual(['import aws_route', TAGS]);
    await ok(terraform.apply());
    const { network } = await terraform.outputs();

    expect((await edit(() => ({ zones: [A, B, C] }))).ids).toEqual(['selection-changed']);
    const growth = await planned(terraform);
    expect(growth).toEqual(expect.arrayContaining(CREATED));
    // The new database subnet joins the ACL of the others.
    expect(growth.filter((line) => !line.startsWith('create '))).toEqual(['update aws_network_acl subnet_ids']);
    await ok(terraform.apply());
    expect((await terraform.outputs()).network.subnet_ids.private).toEqual({
      ...network.subnet_ids.private,
      [C]: expect.any(String),
    });
    const inDatabaseTier = Object.values((await terraform.outputs()).network.subnet_ids.database);
    const Filters = [{ Name: 'association.subnet-id', Values: inDatabaseTier }];
    const { NetworkAcls } = await moto.call('us-east-2', 'ec2', 'describe_network_acls', { Filters });
    expect([inDatabaseTier.length, NetworkAcls.map(({ IsDefault }) => IsDefault)]).toEqual([3, [false]]);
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
    // The subnet in the other region moves to the root module.
    expect(await planned(terraform)).toEqual([]);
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
