// The steps of docs/kops-running.md, with what kOps itself would do taken from test/support/kops-validation.ts.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { NAME } from '../../support/kops-made';
import { kopsFaults, kopsTags } from '../../support/kops-validation';
import { rootOf } from './aws-terraform';
import { CLI, ok, run } from './run';
import { acceptModuleIn, writeModuleIn } from './terraform';

/** Applies the network, after an edit of the manifest or of network.yaml, and returns the filled manifest. */
export async function deploy(terraform, manifest, edit = {}) {
  const file = join(terraform.cwd, 'network.yaml');
  writeFileSync(join(terraform.cwd, 'cluster.yaml'), manifest);
  writeFileSync(file, stringify({ ...parse(readFileSync(file, 'utf8')), ...edit }));
  await acceptModuleIn(terraform);
  await ok(terraform.apply());
  const filled = (await terraform.outputs()).network.kops_manifest;
  expect(kopsFaults(filled)).toEqual([]);
  return filled;
}

export function startNew(terraform, cloud) {
  writeFileSync(join(terraform.cwd, 'network.yaml'), stringify({ cloud, manifestFile: 'cluster.yaml' }));
  terraform.useHcl(rootOf());
}

/** Adopts `source` into this workspace, as far as the plan. Returns what `adopt` printed. */
export async function startAdoption(terraform, manifest, source, flags: string[] = [], env = {}) {
  const { cwd } = terraform;
  const args = [CLI, 'adopt', source, '--cluster-name', NAME, '--lock', 'network.lock.json', ...flags];
  const printed = await ok(run(process.execPath, args, { cwd, env }));
  writeFileSync(join(cwd, 'cluster.yaml'), manifest);
  writeFileSync(join(cwd, 'network.yaml'), `${printed}\n${/kubernetes: \{.*\}/.exec(printed)![0]}\n`);
  terraform.useHcl(rootOf());
  writeFileSync(join(cwd, 'moved.tf'), await writeModuleIn(terraform, 'network.yaml', ['--moved']));
  return printed;
}

export const finishAdoption = ({ cwd }) => rmSync(join(cwd, 'moved.tf'));

/** Applies a configuration, and returns the file that has its state. */
export async function applied(terraform, config) {
  terraform.use(config);
  await ok(terraform.apply());
  writeFileSync(join(terraform.cwd, 'state.json'), await ok(terraform.exec('show', '-json')));
  return join(terraform.cwd, 'state.json');
}

export async function tagAsKops(moto, manifest) {
  for (const [id, tags] of Object.entries(kopsTags(manifest))) {
    const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
    await moto.call('us-east-2', 'ec2', 'create_tags', { Resources: [id], Tags });
  }
}
