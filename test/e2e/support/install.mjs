// Installs the pinned tools into .tools/, once. A tool that cannot be had fails the suite.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const conda =
  (...packages) =>
  (folder) => [
    'micromamba',
    'create',
    '--yes',
    '--quiet',
    '--override-channels',
    '--channel',
    'conda-forge',
    '--prefix',
    folder,
    ...packages,
  ];
// No install script is needed, and cdktf-cli's would fetch a binary from outside the registry.
const npm =
  (...packages) =>
  (folder) => ['npm', 'install', '--ignore-scripts', '--no-audit', '--prefix', folder, ...packages];

const TOOLS = {
  aws: conda('python=3.12', 'moto=5.1.22', 'flask=3', 'flask-cors=6', 'cfn-lint=1.47.1'),
  terraform: conda('terraform=1.15.5', 'terraform-provider-google=6.49.2'),
  tofu: conda('opentofu=1.11.5', 'terraform-provider-google=7.33.0'),
  terragrunt: conda('terragrunt=1.0.6'),
  'aws-provider': conda('terraform-provider-aws=6.46.0'),
  // The oldest providers that a module can ask for. conda-forge lacks Google's 6.0.0 and 6.28.
  'google-6.0': conda('terraform-provider-google=6.0.1'),
  'google-6.29': conda('terraform-provider-google=6.29.0'),
  'google-6.37': conda('terraform-provider-google=6.37.0'),
  'aws-6.0': conda('terraform-provider-aws=6.0.0'),
  'aws-6.24': conda('terraform-provider-aws=6.24.0'),
  // The last release of Kubernetes on conda-forge that has the AWS and GCE cloud providers built in.
  kubernetes: conda('kubernetes-server=1.25.3', 'etcd=3.4'),
  cdktf: npm('cdktf-cli@0.21.0'),
};

export default function install() {
  mkdirSync('.tools', { recursive: true });
  for (const [name, commandFor] of Object.entries(TOOLS)) {
    const folder = resolve('.tools', name);
    const [command, ...args] = commandFor(folder);
    const stamp = join(folder, '.installed');
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === args.join(' ')) continue;

    console.log(`\nInstalling ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    const { error, status } = spawnSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });
    if (error?.code === 'ENOENT') {
      throw new Error(
        `The end-to-end suite needs ${command} on PATH. To get micromamba, see ` +
          'https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
      );
    }
    if (status !== 0) throw new Error(`Could not install ${name}. Try it by hand: ${command} ${args.join(' ')}`);
    writeFileSync(stamp, args.join(' '));
  }
}

if (resolve(process.argv[1]) === fileURLToPath(import.meta.url)) install();
