import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../support/scratch';
import { ok, run, tool } from './run';

export const QUIET = { CHECKPOINT_DISABLE: '1', DISABLE_VERSION_CHECK: '1' };

export const ENGINES = [
  { title: 'Terraform with provider 6', name: 'terraform' },
  { title: 'OpenTofu with provider 7', name: 'tofu' },
];

/** A folder with a state of its own, where `engine` runs against the Compute stand-in. */
export function workspace(engine, compute) {
  const cwd = scratch();
  const versions = tool(engine, 'plugins/registry.terraform.io/hashicorp/google');
  const [version] = readdirSync(versions);
  const [platform] = readdirSync(join(versions, version));
  // The bindings pin a version that conda-forge lacks. An override takes the one that is installed, and needs no init.
  writeFileSync(
    join(cwd, 'cli.tfrc'),
    `provider_installation { dev_overrides { "hashicorp/google" = "${join(versions, version, platform)}" } }`,
  );
  const env = { ...compute.env(), ...QUIET, HOME: cwd, TF_CLI_CONFIG_FILE: join(cwd, 'cli.tfrc') };
  const exec = (command, ...args) => run(tool(engine, 'bin', engine), [command, '-no-color', ...args], { cwd, env });

  const plan = async () => {
    await ok(exec('plan', '-out=plan'));
    return ok(exec('show', '-json', 'plan'));
  };

  return {
    exec,
    plan,
    apply: () => exec('apply', '-auto-approve'),
    use(config) {
      const { terraform: { backend, ...terraform } = {} as any, ...rest } =
        typeof config === 'string' ? JSON.parse(readFileSync(config, 'utf8')) : config;
      writeFileSync(join(cwd, 'main.tf.json'), JSON.stringify({ terraform, ...rest }, null, 2));
    },
    useHcl: (text) => writeFileSync(join(cwd, 'main.tf'), text.replace(/^\s*backend "local" \{[^}]*\}/m, '')),
    /** What a plan would do, as "action type.name". */
    async changes() {
      const { resource_changes: changes = [] } = JSON.parse(await plan());
      return changes
        .filter(({ mode, change }) => mode === 'managed' && (change.actions[0] !== 'no-op' || change.importing))
        .map(
          ({ type, change }) =>
            `${change.importing ? 'import' : change.actions.join('+')} ${type}.${(change.after ?? change.before).name}`,
        );
    },
  };
}
