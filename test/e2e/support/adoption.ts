// The steps of docs/adopting.md for Terraform.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, stringify } from 'yaml';
import { expectSaid, reviewed } from '../../review/support';
import { rootOf } from './aws-terraform';
import { CLI, ok, run } from './run';
import { acceptModuleIn, writeModuleIn } from './terraform';

/** Applies one of the hand-written networks as the module `vpc`, and saves its state as state.json. */
export async function applyByHand(terraform, cloud, root = 'module "vpc" {\n  source = "./vpc"\n}') {
  cpSync(join(__dirname, `../apps/hand-written-${cloud}.tf`), join(terraform.cwd, 'vpc/main.tf'));
  const provider = cloud === 'aws' ? 'aws' : 'google';
  writeFileSync(
    join(terraform.cwd, 'vpc/versions.tf'),
    `terraform {\nrequired_providers {\n${provider} = { source = "hashicorp/${provider}" }\n}\n}`,
  );
  terraform.useHcl(root);
  await ok(terraform.exec('get'));
  await ok(terraform.apply());
  writeFileSync(join(terraform.cwd, 'state.json'), await ok(terraform.exec('show', '-json')));
  return join(terraform.cwd, 'state.json');
}

export const adoptIn = ({ cwd }, source, flags: string[] = [], env = {}) =>
  ok(
    run(process.execPath, [CLI, 'adopt', source, '--cluster-name', 'shop', '--lock', 'network.lock.json', ...flags], {
      cwd,
      env,
    }),
  );

/** The steps of the guide. Returns a function that edits network.yaml and writes the module again, past any stop. */
export async function takeOver(terraform, source, flags: string[] = [], env = {}, root = rootOf()) {
  const file = join(terraform.cwd, 'network.yaml');
  writeFileSync(file, await adoptIn(terraform, source, flags, env));
  terraform.useHcl(root);
  writeFileSync(join(terraform.cwd, 'moved.tf'), await writeModuleIn(terraform, file, ['--moved']));
  return async (edit) => {
    const props = parse(readFileSync(file, 'utf8'));
    writeFileSync(file, stringify({ ...props, ...edit(props) }));
    return acceptModuleIn(terraform);
  };
}

/** Each action with its type of resource, and for an update, the arguments that change. Each is listed once. `review` must find nothing in it. */
export async function planned(terraform) {
  const plan = JSON.parse(await terraform.plan());
  expectSaid(reviewed([plan]));
  const lines = plan.resource_changes.flatMap(({ type, change: { actions, before, after, importing } }) => {
    const differs = (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]);
    if (actions[0] === 'update') return `update ${type} ${Object.keys({ ...before, ...after }).filter(differs)}`;
    return actions[0] === 'no-op' ? (importing ? `import ${type}` : []) : `${actions.join('+')} ${type}`;
  });
  return [...new Set<string>(lines)].sort();
}
