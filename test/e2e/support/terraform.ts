import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { harmlessReason } from '../../../lib/judge/kinds';
import { reviewed } from '../../review/support';
import { scratch } from '../../support/scratch';
import { NO_STOP, readStop } from '../../support/stops';
import { CLI, ok, run, tool } from './run';

export const QUIET = { CHECKPOINT_DISABLE: '1', DISABLE_VERSION_CHECK: '1' };

export const ENGINES = [
  { title: 'Terraform with provider 6', name: 'terraform' },
  { title: 'OpenTofu with provider 7', name: 'tofu' },
];

/** Where conda-forge put a provider. */
export function providerIn(folder, name) {
  const versions = tool(folder, 'plugins/registry.terraform.io/hashicorp', name);
  const [version] = readdirSync(versions);
  return join(versions, version, readdirSync(join(versions, version))[0]);
}

/**
 * A folder with a state of its own, where `engine` runs against `cloud`: the Compute stand-in, or moto.
 * `launcher` is the command that stands before the engine's own arguments.
 */
export function workspace(engine, cloud, providers = {}, launcher = [tool(engine, 'bin', engine)]) {
  const cwd = scratch();
  // The bindings pin a version that conda-forge lacks. An override takes the one that is installed, and needs no init.
  const overrides = Object.entries({ google: engine, aws: 'aws-provider', ...providers }).map(
    ([name, folder]) => `"hashicorp/${name}" = "${providerIn(folder, name)}"`,
  );
  writeFileSync(join(cwd, 'cli.tfrc'), `provider_installation {\n dev_overrides {\n${overrides.join('\n')}\n}\n}`);
  // Terraform starts each provider several times in a command, and a third of that start is garbage collection.
  const env = { ...cloud.env(), ...QUIET, GOGC: '400', HOME: cwd, TF_CLI_CONFIG_FILE: join(cwd, 'cli.tfrc') };
  const [program, ...leading] = launcher;
  const exec = (command, ...args) => {
    const plain = ['providers', 'state'].includes(command) ? [] : ['-no-color'];
    return run(program, [...leading, command, ...plain, ...args], { cwd, env });
  };

  const plan = async () => {
    await ok(exec('plan', '-out=plan'));
    return ok(exec('show', '-json', 'plan'));
  };

  return {
    cwd,
    exec,
    plan,
    apply: () => exec('apply', '-auto-approve'),
    use(config) {
      const { terraform: { backend, ...terraform } = {} as any, ...rest } =
        typeof config === 'string' ? JSON.parse(readFileSync(config, 'utf8')) : config;
      writeFileSync(join(cwd, 'main.tf.json'), JSON.stringify({ terraform, ...rest }, null, 2));
    },
    useHcl(text) {
      rmSync(join(cwd, 'main.tf.json'), { force: true });
      writeFileSync(join(cwd, 'main.tf'), text.replace(/^\s*backend "local" \{[^}]*\}/m, ''));
    },
    outputs: async () =>
      Object.fromEntries(
        Object.entries<any>(JSON.parse(await ok(exec('output', '-json')))).map(([name, { value }]) => [name, value]),
      ),
    /** What a plan would do, as "action type.name". On AWS, the name is that of the block. */
    async changes() {
      // Most plans here are empty, and showing one would start the provider again.
      const planned = await exec('plan', '-detailed-exitcode', '-out=plan');
      if (planned.code === 0) return [];
      if (planned.code !== 2) await ok(Promise.resolve(planned));
      const shown = JSON.parse(await ok(exec('show', '-json', 'plan')));
      // The library has let this edit through, so an error of `review` would be a false alarm.
      expect(reviewed([shown]).said.filter((line) => line.startsWith('error'))).toEqual([]);
      const { resource_changes: changes = [] } = shown;
      return changes
        .filter(({ mode, change }) => mode === 'managed' && (change.actions[0] !== 'no-op' || change.importing))
        .map(
          ({ type, name, change }) =>
            `${change.importing ? 'import' : change.actions.join('+')} ${type}.${type.startsWith('aws_') ? name : (change.after ?? change.before).name}`,
        );
    },
  };
}

/** By resource type, the schemas of the AWS and Google providers that a workspace has. */
export async function schemasIn(terraform) {
  terraform.use({
    terraform: { required_providers: { aws: { source: 'hashicorp/aws' }, google: { source: 'hashicorp/google' } } },
  });
  const { provider_schemas: providers } = JSON.parse(await ok(terraform.exec('providers', 'schema', '-json')));
  return Object.assign({}, ...Object.values<any>(providers).map((provider) => provider.resource_schemas));
}

/** If `changes` deletes or replaces what cannot go without harm, the stop must say so. plans.e2e.ts checks each name. */
export function expectStopFor(changes: string[], { message }) {
  const unsaid = changes.filter((change) => {
    const [actions, type] = change.split(/[ .]/);
    return (
      actions.includes('delete') &&
      !harmlessReason(type) &&
      !message.includes(actions === 'delete' ? 'is deleted' : 'is replaced')
    );
  });
  expect({ message, unsaid }).toEqual({ message, unsaid: [] });
}

export async function settlesAndDestroys(terraform) {
  expect(await terraform.changes()).toEqual([]);
  await ok(terraform.exec('destroy', '-auto-approve'));
}

/** Has the command write the module of a file into the workspace, and returns what it prints. */
export async function writeModuleIn({ cwd, exec }, file, flags: string[] = [], env = {}) {
  const args = [CLI, 'terraform', '-f', file, '--out', 'network', ...flags];
  const stdout = await ok(run(process.execPath, args, { cwd, env: { CI: '', ...env } }));
  await ok(exec('get'));
  return stdout;
}

/** Writes the module of the workspace's network.yaml. If that stops, it runs the commands in the message first. Returns the stop. */
export async function acceptModuleIn(terraform) {
  const command = (args) => run(process.execPath, [CLI, ...args], { cwd: terraform.cwd, env: { CI: '' } });
  const { code, output } = await command(['terraform', '-f', 'network.yaml', '--out', 'network']);
  const stop = code === 0 ? NO_STOP : readStop(output);
  for (const line of stop.commands) await ok(command(line.split(' ')));
  await writeModuleIn(terraform, 'network.yaml');
  return stop;
}
