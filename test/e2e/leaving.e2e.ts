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
  writeFileSync(
    pathOf('network.yaml'),
    stringify({ cloud, format: 'hcl', clusterName: 'shop', cidr: '10.0.0.0/16', ...props }),
  );
  terraform.useHcl(rootOf());
  await writeModuleIn(terraform, 'network.yaml');
  await ok(terraform.apply());

  for (const file of ['network.yaml', 'network.lock.json']) rmSync(pathOf(file));
  const files = readdirSync(pathOf('network')).map((name) => pathOf(`network/${name}`));
  for (const file of files) writeFileSync(file, readFileSync(file, 'utf8').replace(/^(#.*\n)+/, ''));
  expect(files.map((file) => readFileSync(file, 'utf8').includes('cluster-network terraform'))).toEqual([
    false,
    false,
    false,
  ]);
  expect(await terraform.changes()).toEqual([]);
});
