// The steps of docs/leaving.md for a module. Every cdktf test here already runs Terraform on a copy of a stack's JSON.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { A } from '../support/aws';
import { useCompute } from '../support/compute';
import { awsWorkspace, rootOf } from './support/aws-terraform';
import { useMoto } from './support/moto';
import { ok } from './support/run';
import { workspace, writeModuleIn } from './support/terraform';

const moto = useMoto();
const compute = useCompute();

test.each([
  ['aws', () => awsWorkspace('terraform', moto), { zones: [A] }],
  ['gce', () => workspace('tofu', compute), { project: 'demo-project', region: 'us-east4' }],
])('on %s, the module alone has an empty plan', async (cloud, open, props) => {
  const terraform = open();
  const pathOf = (file) => join(terraform.cwd, file);
  writeFileSync(pathOf('network.yaml'), stringify({ cloud, clusterName: 'shop', cidr: '10.0.0.0/16', ...props }));
  terraform.useHcl(rootOf());
  await writeModuleIn(terraform, 'network.yaml');
  await ok(terraform.apply());

  for (const file of ['network.yaml', 'network.lock.json']) rmSync(pathOf(file));
  const module = readFileSync(pathOf('network/main.tf.json'), 'utf8').replace(/^ *"\/\/".*\n/m, '');
  writeFileSync(pathOf('network/main.tf.json'), module);
  expect([readdirSync(pathOf('network')), module.includes('cluster-network terraform')]).toEqual([
    ['main.tf.json'],
    false,
  ]);
  expect(await terraform.changes()).toEqual([]);
});
